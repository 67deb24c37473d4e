#include "files/scene/scene.h"

#include <stdlib.h>
#include <string.h>

#include "texture/heights.h"

/* As bytes, so that NaN equals NaN. */
static bool bytes_same(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static bool origin_is_current(const Origin *origin, const char *path, const Recipe *recipe)
{
    const bool same_path =
        path && origin->path ? strcmp(path, origin->path) == 0 : path == origin->path;
    return origin->tried && same_path && bytes_same(&origin->recipe, recipe, sizeof *recipe) &&
           !watch_changed(&origin->files);
}

static bool origin_succeeded(const Origin *origin, Error *error)
{
    return !*origin->failure.message || FAIL(error, "%s", origin->failure.message);
}

static void origin_free(Origin *origin)
{
    free(origin->path);
    watch_free(&origin->files);
    *origin = (Origin){0};
}

/* Starts an attempt, which origin_end() must end even if this fails. */
static bool origin_begin(Origin *origin, const char *path, const Recipe *recipe, Error *error)
{
    origin_free(origin);
    origin->tried = true;
    memcpy(&origin->recipe, recipe, sizeof *recipe);
    watch_begin(&origin->files);
    origin->path = path ? text_format(error, "%s", path) : NULL;
    return origin->path || !path;
}

/* Returns `ok`. */
static bool origin_end(Origin *origin, bool ok, const Error *error)
{
    watch_end();
    if (!ok)
        origin->failure = *error;
    return ok;
}

bool scene_suit_renderer(Scene *scene, bool only_gl, Error *error)
{
    enum { LARGE = 4096 * 4096 };
    Texture *normals = &scene->maps[MAP_NORMALS];
    Image *level = &normals->images[0][0];
    const Texture *heights = &scene->maps[MAP_HEIGHTS];
    const Origin *origin = &scene->map_origins[MAP_NORMALS];
    if (only_gl && level->data && level->width * level->height > LARGE && !origin->path &&
        !*origin->failure.message && !texture_holds_normals(heights)) {
        scene->normal_source = (NormalSource){&heights->images[0][0], origin->recipe.bump};
        scene->normal_source.params.y = NORMAL_Y_UP;
        normals->source = &scene->normal_source;
        free(level->data);
        level->data = NULL;
    } else if (!only_gl && normals->source) {
        level->data = memory_alloc((uint64_t)level->height, image_row_size(level), error);
        if (!level->data)
            return false;
        normals_make_rows(normals->source, 0, level);
        normals->source = NULL;
    }
    return true;
}

/* Whether the environment needs nothing but another exposure. */
static bool only_exposure_changed(const Origin *origin, const char *path, const Recipe *wanted)
{
    Recipe recipe;
    memcpy(&recipe, wanted, sizeof recipe);
    recipe.exposure = origin->recipe.exposure;
    return !*origin->failure.message && origin_is_current(origin, path, &recipe);
}

static bool environment_expose(Scene *scene, const char *path, const Recipe *recipe, Error *error)
{
    Origin *origin = &scene->map_origins[MAP_ENVIRONMENT];
    Texture texture = {0};
    const bool ok = (scene->unexposed.faces ||
                     map_read(MAP_ENVIRONMENT, path, &recipe->read, &scene->unexposed, error)) &&
                    texture_copy(&scene->unexposed, &texture, error) &&
                    prepare_environment(&texture, recipe->exposure, error);
    texture_free(ok ? &scene->maps[MAP_ENVIRONMENT] : &texture);
    if (ok) {
        scene->maps[MAP_ENVIRONMENT] = texture;
        origin->recipe.exposure = recipe->exposure;
    }
    return ok;
}

bool scene_update_map(Scene *scene, Map map, const Settings *settings, Error *error)
{
    Origin *origin = &scene->map_origins[map];
    const char *path = map_path(map, settings, &scene->mesh);
    Recipe recipe;
    map_recipe(map, path, settings, scene->maps, &recipe);
    if (origin_is_current(origin, path, &recipe))
        return origin_succeeded(origin, error);
    if (map == MAP_ENVIRONMENT && only_exposure_changed(origin, path, &recipe))
        return environment_expose(scene, path, &recipe, error);
    if (map == MAP_ENVIRONMENT)
        texture_free(&scene->unexposed);

    /* A discarded first level of normals needs the old heights, and du/dv needs that level. */
    if ((map == MAP_HEIGHTS || map == MAP_DUDV) && !scene_suit_renderer(scene, false, error))
        return false;
    Texture texture = {0};
    const bool ok = origin_begin(origin, path, &recipe, error) &&
                    map_make(map, path, &recipe, scene->maps, &texture, error);
    texture_free(ok ? &scene->maps[map] : &texture);
    if (ok) {
        scene->maps[map] = texture;
        scene->maps[map].serial = texture.faces ? serial_next() : 0;
    }
    return origin_end(origin, ok, error);
}

/* Loading a large mesh is slow, so it is repeated only if the mesh would get other maps. */
static bool mesh_maps_are_stale(const Scene *scene, const MeshParams *wanted)
{
    const MeshParams *had = &scene->mesh_params;
    const bool bumpy = mesh_has_bumps(&scene->mesh);
    const bool same_bumps = bytes_same(&had->normals, &wanted->normals, sizeof had->normals);
    return had->maps_only != wanted->maps_only || had->byte_order != wanted->byte_order ||
           (had->skip_color_maps && !wanted->skip_color_maps) ||
           (!wanted->skip_normal_maps && (had->skip_normal_maps || (bumpy && !same_bumps)));
}

static bool mesh_update(Scene *scene, const Settings *settings, Error *error)
{
    static const Recipe none;
    const MeshParams params = {
        .skip_normal_maps = settings_name_bumps(settings),
        .skip_color_maps = settings->colors.count > 0,
        .maps_only = settings->mesh_materials == MESH_MATERIALS_MAPS,
        .normals = settings->bump,
        .byte_order = settings->read.byte_order,
    };
    Origin *origin = &scene->mesh_origin;
    const char *path = settings->mesh ? settings->mesh : shape_names[settings->shape];
    if (origin_is_current(origin, path, &none) &&
        !(settings->mesh && mesh_maps_are_stale(scene, &params)))
        return origin_succeeded(origin, error);

    scene->mesh_params = params;
    Mesh mesh = {0};
    const bool ok = origin_begin(origin, path, &none, error) &&
                    (settings->mesh ? mesh_load(path, &params, &mesh, error)
                                    : mesh_of_shape(settings->shape, &mesh, error));
    Part *parts = ok ? memory_alloc((size_t)mesh.part_count, sizeof *parts, error) : NULL;
    mesh_free(parts ? &scene->mesh : &mesh);
    if (parts) {
        free(scene->parts);
        scene->mesh = mesh;
        scene->parts = parts;
    }
    return origin_end(origin, parts != NULL, error);
}

static void level_maps_free(Scene *scene)
{
    for (int i = 0; i < scene->level_map_count; i++)
        texture_free(&scene->level_maps[i]);
    free(scene->level_maps);
    scene->level_maps = NULL;
    scene->level_map_count = 0;
}

static bool same_shape(const Texture *a, const Texture *b)
{
    return a->levels == b->levels && a->images[0][0].width == b->images[0][0].width &&
           a->images[0][0].height == b->images[0][0].height;
}

/* The lod view draws a stand-in texture in which each mipmap level is one colour, and so shows
 * which level the sampler chooses. The stand-in has the size of the colour map, or else of the
 * normal map. */
static bool level_maps_update(Scene *scene, const Settings *settings, Error *error)
{
    const int count = settings->view == VIEW_LOD ? scene->mesh.texture_count + 1 : 0;
    if (count != scene->level_map_count)
        level_maps_free(scene);
    if (count == 0)
        return true;
    if (!scene->level_maps)
        scene->level_maps = memory_zeroed((size_t)count, sizeof(Texture), error);
    if (!scene->level_maps)
        return false;
    scene->level_map_count = count;
    for (Part *part = scene->parts; part < scene->parts + scene->mesh.part_count; part++) {
        const Texture *shown = part->color_map ? part->color_map : part->normal_map;
        const bool is_scenes =
            shown == &scene->maps[MAP_COLOR] || shown == &scene->maps[MAP_NORMALS];
        Texture *levels = &scene->level_maps[is_scenes ? 0 : 1 + (shown - scene->mesh.textures)];
        if (!same_shape(levels, shown)) {
            texture_free(levels);
            if (!prepare_level_colors(shown, levels, error)) {
                texture_free(levels);
                return false;
            }
        }
        part->color_map = levels;
    }
    return true;
}

_Static_assert(MAP_HEIGHTS < MAP_NORMALS && MAP_NORMALS < MAP_DUDV && MAP_ENVIRONMENT < MAP_ENV2D,
               "each map is updated after the map that it may be derived from");

bool scene_update(Scene *scene, const Settings *settings, Error *error)
{
    /* The first failure is the one to report. A complete scene goes on to the other maps. */
    const bool complete = scene->maps[MAP_ENVIRONMENT].faces > 0;
    Error later;
    bool ok = mesh_update(scene, settings, error);
    for (Map map = 0; (ok || complete) && map < MAP_COUNT; map++)
        ok = scene_update_map(scene, map, settings, ok ? error : &later) && ok;
    if (!ok && !complete)
        return false;
    for (int i = 0; i < scene->mesh.part_count; i++)
        scene->parts[i] = part_compose(&scene->mesh.parts[i], settings, scene->maps);
    return level_maps_update(scene, settings, ok ? error : &later) && ok;
}

bool scene_files_changed(const Scene *scene)
{
    for (Map map = 0; map < MAP_COUNT; map++)
        if (watch_changed(&scene->map_origins[map].files))
            return true;
    return watch_changed(&scene->mesh_origin.files);
}

Frame scene_frame(const Scene *scene, const Settings *settings)
{
    return frame_compose(settings, &scene->mesh, scene->parts, scene->maps);
}

void scene_free(Scene *scene)
{
    for (Map map = 0; map < MAP_COUNT; map++) {
        texture_free(&scene->maps[map]);
        origin_free(&scene->map_origins[map]);
    }
    texture_free(&scene->unexposed);
    level_maps_free(scene);
    mesh_free(&scene->mesh);
    free(scene->parts);
    origin_free(&scene->mesh_origin);
    *scene = (Scene){0};
}
