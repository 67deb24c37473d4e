#include "scene/maps.h"

#include <inttypes.h>

#include "base/embedded.h"
#include "scene/camera.h"
#include "texture/environment.h"
#include "texture/prepare.h"

static const char *first(const PathList *list)
{
    return list->count ? list->items[0] : NULL;
}

/* The file that the user named for a map, or NULL. Heights win over a finished normal map. */
static const char *map_path(Map map, const Settings *settings)
{
    const char *const paths[MAP_COUNT] = {
        [MAP_HEIGHTS] = first(&settings->heights),
        [MAP_NORMALS] = settings->heights.count ? NULL : first(&settings->normals),
        [MAP_COLOR] = first(&settings->colors),
        [MAP_ENVIRONMENT] = first(&settings->environments),
        [MAP_DUDV] = settings->dudv,
        [MAP_ENV2D] = settings->env2d,
    };
    return paths[map];
}

char *map_recipe(Map map, const Scene *scene, const Settings *settings, Error *error)
{
    const char *path = map_path(map, settings);
    const int dudv = settings_technique(settings) == TECHNIQUE_DUDV;
    if (path)
        return text_format(error, "file %s", path);
    switch (map) {
    case MAP_HEIGHTS:
        return text_format(error, "%d", settings->normals.count > 0);
    case MAP_NORMALS:
        return text_format(error, "%" PRIu64 " %a", scene->maps[MAP_HEIGHTS].serial,
                           settings->bump.depth);
    case MAP_DUDV:
        return text_format(error, "%" PRIu64, dudv ? scene->maps[MAP_NORMALS].serial : 0);
    case MAP_ENV2D:
        return text_format(error, "%d %" PRIu64 " %a %a", dudv, scene->maps[MAP_ENVIRONMENT].serial,
                           settings->env_yaw, settings->env_pitch);
    default:
        return text_format(error, "default");
    }
}

static bool built_in_load(const char *prefix, const char *name, Texture *texture, Error *error)
{
    const Embedded *file = embedded_find(prefix, name, ".raw");
    return file ? texture_decode(file->path, file->data, file->size, &(ReadParams){0}, texture,
                                 error)
                : FAIL(error, "%s%s.raw was missing when this program was built", prefix, name);
}

static bool room_load(Texture *cube, Error *error)
{
    static const char *const faces[CUBE_FACES] = {"px", "nx", "py", "ny", "pz", "nz"};
    *cube = (Texture){.faces = CUBE_FACES, .levels = 1};
    for (int i = 0; i < CUBE_FACES; i++) {
        Texture face = {0};
        if (!built_in_load("data/room_", faces[i], &face, error))
            return false;
        cube->images[i][0] = face.images[0][0];
    }
    return true;
}

static bool map_read(Map map, const char *path, const Settings *settings, Texture *texture,
                     Error *error)
{
    ReadParams params = settings->read;
    params.prefer_color = map != MAP_HEIGHTS;
    params.dxt5nm = params.dxt5nm && map == MAP_NORMALS;
    if (map == MAP_ENVIRONMENT)
        return environment_load(path, &params, 0, texture, error);
    return texture_load(path, &params, texture, error) &&
           (texture->faces == 1 || FAIL(error, "%s: is a cube map, which only --env takes", path));
}

static bool map_prepare(Map map, const Settings *settings, Texture *texture, Error *error)
{
    switch (map) {
    case MAP_NORMALS:
        return prepare_normals(texture, settings->bump.y, error);
    case MAP_COLOR:
        return prepare_color(texture, error);
    case MAP_ENVIRONMENT:
    case MAP_ENV2D:
        return prepare_environment(texture, settings->exposure, error);
    case MAP_DUDV:
        return prepare_dudv(texture, error);
    default:
        return true;
    }
}

/* The map when no file is named for it. */
static bool map_derive(Map map, const Scene *scene, const Settings *settings, Texture *texture,
                       Error *error)
{
    const bool dudv = settings_technique(settings) == TECHNIQUE_DUDV;
    const mat3s eye_to_cube = camera_eye_to_cube(settings);
    switch (map) {
    case MAP_HEIGHTS:
        return settings->normals.count || built_in_load("data/", height_names[0], texture, error);
    case MAP_NORMALS:
        if (!scene->maps[MAP_HEIGHTS].faces)
            return FAIL(error, "there are no heights to make normals from");
        return prepare_normals_from_heights(&scene->maps[MAP_HEIGHTS].images[0][0], &settings->bump,
                                            texture, error);
    case MAP_ENVIRONMENT:
        return room_load(texture, error) && map_prepare(map, settings, texture, error);
    case MAP_DUDV:
        return !dudv || prepare_dudv_from_normals(&scene->maps[MAP_NORMALS], texture, error);
    case MAP_ENV2D:
        return !dudv || prepare_sphere_map(&scene->maps[MAP_ENVIRONMENT],
                                           (const float *)eye_to_cube.raw, texture, error);
    default:
        return true;
    }
}

bool map_make(Map map, const Scene *scene, const Settings *settings, Texture *texture, Error *error)
{
    const char *path = map_path(map, settings);
    if (!path)
        return map_derive(map, scene, settings, texture, error);

    const int height = choices_find((Choices)CHOICES(height_names), path);
    if (map == MAP_HEIGHTS && height >= 0)
        return built_in_load("data/", height_names[height], texture, error);
    if (map == MAP_COLOR && text_same(path, color_names[0]))
        return prepare_chart(texture, error);
    return map_read(map, path, settings, texture, error) &&
           (map_prepare(map, settings, texture, error) || FAIL_IN(error, path));
}
