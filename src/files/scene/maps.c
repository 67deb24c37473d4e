#include "files/scene/maps.h"

#include <string.h>

#include "base/embedded.h"
#include "files/sky/environment.h"
#include "files/sky/faces.h"
#include "scene/backdrop.h"
#include "scene/camera.h"
#include "texture/cube_faces.h"
#include "texture/guess.h"
#include "texture/heights.h"

static const char *first_or(const PathList *list, const char *otherwise)
{
    return list->count ? list->items[0] : otherwise;
}

const char *map_path(Map map, const Settings *settings, const Mesh *mesh)
{
    /* If the settings name both heights and a normal map, the heights are used. */
    const char *normals = settings->heights.count ? NULL : first_or(&settings->normals, NULL);
    const char *const paths[MAP_COUNT] = {
        [MAP_HEIGHTS] =
            normals ? NULL : first_or(&settings->heights, settings_default_heights(settings, mesh)),
        [MAP_NORMALS] = normals,
        [MAP_COLOR] = first_or(&settings->colors, NULL),
        [MAP_GLOSS] = settings->gloss,
        [MAP_ENVIRONMENT] = first_or(&settings->environments, environment_names[0]),
        [MAP_DUDV] = settings->dudv,
        [MAP_ENV2D] = settings->env2d,
    };
    return paths[map];
}

static void derived_recipe(Map map, const Settings *settings, const Texture maps[MAP_COUNT],
                           Recipe *recipe)
{
    const bool dudv = settings_technique(settings) == TECHNIQUE_DUDV;
    const bool on_screen = settings->env_coords == COORDS_SCREEN;
    if (map == MAP_NORMALS) {
        recipe->source = maps[MAP_HEIGHTS].serial;
    } else if (map == MAP_DUDV && dudv) {
        recipe->source = maps[MAP_NORMALS].serial;
    } else if (map == MAP_ENV2D && dudv) {
        recipe->source = maps[MAP_ENVIRONMENT].serial;
        recipe->to_cube =
            on_screen ? camera_screen_to_cube(settings) : camera_eye_to_cube(settings);
        if (on_screen)
            memcpy(recipe->size, settings->size, sizeof recipe->size);
    }
}

void map_recipe(Map map, const char *path, const Settings *settings, const Texture maps[MAP_COUNT],
                Recipe *recipe)
{
    memset(recipe, 0, sizeof *recipe); /* the padding too, since recipes are compared as bytes */
    if (map == MAP_NORMALS)
        recipe->bump = settings->bump;
    if (map == MAP_HEIGHTS) { /* only these, so that a new depth does not smooth terraces again */
        recipe->bump.from = settings->bump.from;
        recipe->bump.y = settings->bump.y;
        recipe->bump.edge = settings->bump.edge;
        recipe->bump.terraces = settings->bump.terraces;
        memcpy(recipe->bump.range, settings->bump.range, sizeof recipe->bump.range);
    }
    if (!path) {
        derived_recipe(map, settings, maps, recipe);
        return;
    }
    memcpy(&recipe->read, &settings->read, sizeof recipe->read);
    recipe->read.prefer_color = map != MAP_HEIGHTS && map != MAP_GLOSS;
    if (map != MAP_HEIGHTS && map != MAP_NORMALS && map != MAP_DUDV) {
        recipe->read.dxt5nm = false;
        recipe->read.ati2_order = ATI2_XY;
    }
    if (map == MAP_ENVIRONMENT || map == MAP_ENV2D)
        recipe->exposure = settings->exposure;
    if (map == MAP_DUDV) {
        recipe->encoding = settings->dudv_encoding;
        recipe->bump.bits = settings->bump.bits;
    }
}

static bool data_decode(const char *name, const char *suffix, bool color, Texture *texture,
                        Error *error)
{
    const Embedded *file = embedded_find("data/", name, suffix);
    return file ? texture_decode(file->path, file->data, file->size,
                                 &(ReadParams){.prefer_color = color}, texture, error)
                : FAIL(error, "data/%s%s was missing when this program was built", name, suffix);
}

static bool built_in_cube(const char *name, Texture *cube, Error *error)
{
    Texture faces[CUBE_FACES] = {0};
    bool ok = true;
    for (int face = 0; ok && face < CUBE_FACES; face++) {
        char suffix[16];
        snprintf(suffix, sizeof suffix, "_%s.raw", face_name(face));
        ok = data_decode(name, suffix, true, &faces[face], error);
    }
    ok = ok && cube_faces_join(faces, cube, error);
    for (int face = 0; face < CUBE_FACES; face++)
        texture_free(&faces[face]);
    return ok;
}

/* The built-in name that `path` spells in any letter case, or NULL. */
static const char *built_in_name(Map map, const char *path)
{
    const char *const *const lists[MAP_COUNT] = {[MAP_HEIGHTS] = height_names,
                                                 [MAP_COLOR] = color_names,
                                                 [MAP_GLOSS] = gloss_names,
                                                 [MAP_ENVIRONMENT] = environment_names};
    const int index = choices_find((Choices){lists[map], sizeof *lists[map]}, path);
    return index >= 0 ? lists[map][index] : NULL;
}

bool map_read(Map map, const char *path, const ReadParams *params, Texture *texture, Error *error)
{
    const char *name = built_in_name(map, path);
    if (map == MAP_ENVIRONMENT)
        return name ? built_in_cube(name, texture, error)
                    : environment_load(path, params, 0, texture, error);
    if (!name)
        return texture_load(path, params, texture, error) &&
               (texture->faces == 1 ||
                FAIL(error, "%s: is a cube map, which only --env takes", path));
    if (strcmp(name, "test") == 0)
        return prepare_chart(texture, error);
    if (strcmp(name, "none") == 0) /* one black texel */
        return texture_decode("none.raw", (const uint8_t[]){0}, 1, NULL, texture, error);
    return data_decode(name, ".raw", params->prefer_color, texture, error);
}

static bool map_prepare(Map map, const char *path, const Recipe *recipe, Texture *texture,
                        Error *error)
{
    switch (map) {
    case MAP_HEIGHTS:
        return (built_in_name(map, path) ? heights_prepare : bumps_prepare)(texture, &recipe->bump,
                                                                            path, error);
    case MAP_NORMALS:
        return normals_review(texture, recipe->bump.y, path, error) &&
               prepare_normals(texture, &recipe->bump, error);
    case MAP_ENVIRONMENT:
    case MAP_ENV2D:
        return prepare_environment(texture, recipe->exposure, error);
    case MAP_DUDV:
        if (!texture->is_signed && recipe->encoding == DUDV_BIASED &&
            map_guess(texture).is_signed) {
            notice("%s: its floats are read as du and dv from -1 to 1", path);
            texture->is_signed = true;
        }
        return prepare_dudv(texture, recipe->encoding, recipe->bump.bits, error);
    default:
        return prepare_color(texture, error);
    }
}

static bool normals_derive(const Texture *heights, const NormalParams *params, Texture *normals,
                           Error *error)
{
    return texture_holds_normals(heights)
               ? texture_copy(heights, normals, error) && prepare_normals(normals, params, error)
               : prepare_normals_from_heights(&heights->images[0][0], params, normals, error);
}

bool map_make(Map map, const char *path, const Recipe *recipe, const Texture maps[MAP_COUNT],
              Texture *texture, Error *error)
{
    if (path)
        return map_read(map, path, &recipe->read, texture, error) &&
               (map_prepare(map, path, recipe, texture, error) || FAIL_IN(error, path));
    if (map == MAP_NORMALS)
        return recipe->source ? normals_derive(&maps[MAP_HEIGHTS], &recipe->bump, texture, error)
                              : FAIL(error, "there are no heights to make normals from");
    if (!recipe->source)
        return true;
    if (map == MAP_DUDV)
        return prepare_dudv_from_normals(&maps[MAP_NORMALS], texture, error);
    const Texture *cube = &maps[MAP_ENVIRONMENT];
    return recipe->size[0]
               ? backdrop_make(cube, recipe->to_cube, recipe->size, texture, error)
               : prepare_sphere_map(cube, (const float *)recipe->to_cube.raw, texture, error);
}
