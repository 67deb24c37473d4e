#include "scene/scene.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/camera.h"
#include "scene/maps.h"
#include "texture/prepare.h"

/* Takes the recipe over, and says whether the thing must be made again. */
static bool origin_renew(Origin *origin, char *recipe)
{
    const bool stale =
        !origin->recipe || strcmp(origin->recipe, recipe) != 0 || watch_changed(&origin->files);
    free(origin->recipe);
    origin->recipe = recipe;
    return stale;
}

static bool origin_is_sound(const Origin *origin, Error *error)
{
    return !*origin->failure.message || FAIL(error, "%s", origin->failure.message);
}

static void origin_begin(Origin *origin)
{
    *origin->failure.message = '\0';
    watch_begin(&origin->files);
}

/* Returns `ok`. */
static bool origin_end(Origin *origin, bool ok, const Error *error)
{
    watch_end();
    if (!ok)
        origin->failure = *error;
    return ok;
}

static void origin_free(Origin *origin)
{
    free(origin->recipe);
    watch_free(&origin->files);
}

static bool bumps_named(const Settings *settings)
{
    return settings->heights.count > 0 || settings->normals.count > 0;
}

bool scene_update_map(Scene *scene, Map map, const Settings *settings, Error *error)
{
    Origin *origin = &scene->map_origins[map];
    char *recipe = map_recipe(map, scene, settings, error);
    if (!recipe || !origin_renew(origin, recipe))
        return recipe && origin_is_sound(origin, error);

    Texture texture = {0};
    origin_begin(origin);
    const bool ok = origin_end(origin, map_make(map, scene, settings, &texture, error), error);
    texture_free(ok ? &scene->maps[map] : &texture);
    if (ok) {
        scene->maps[map] = texture;
        scene->maps[map].serial = serial_next();
    }
    return ok;
}

/* Loading a large mesh is slow, so it is done again only for maps that it would now have. */
static bool mesh_maps_are_stale(const Scene *scene, const MeshParams *wanted)
{
    const MeshParams *had = &scene->mesh_params;
    bool bumpy = false;
    for (int i = 0; i < scene->mesh.part_count; i++)
        bumpy = bumpy || scene->mesh.parts[i].normal_map;
    return (had->skip_color_maps && !wanted->skip_color_maps) ||
           (!wanted->skip_normal_maps &&
            (had->skip_normal_maps || (bumpy && had->normals.depth != wanted->normals.depth)));
}

static bool mesh_update(Scene *scene, const Settings *settings, Error *error)
{
    const MeshParams params = {
        .skip_normal_maps = bumps_named(settings),
        .skip_color_maps = settings->colors.count > 0,
        .normals = settings->bump,
    };
    char *recipe = settings->mesh ? text_format(error, "file %s", settings->mesh)
                                  : text_format(error, "%d", settings->shape);
    if (!recipe)
        return false;
    if (!origin_renew(&scene->mesh_origin, recipe) &&
        !(settings->mesh && mesh_maps_are_stale(scene, &params)))
        return origin_is_sound(&scene->mesh_origin, error);

    scene->mesh_params = params;
    Mesh mesh = {0};
    origin_begin(&scene->mesh_origin);
    const bool ok = settings->mesh ? mesh_load(settings->mesh, &params, &mesh, error)
                                   : mesh_of_shape(settings->shape, &mesh, error);
    Part *parts = ok ? memory_alloc((size_t)mesh.part_count, sizeof *parts, error) : NULL;
    mesh_free(parts ? &scene->mesh : &mesh);
    if (parts) {
        free(scene->parts);
        scene->mesh = mesh;
        scene->parts = parts;
    }
    return origin_end(&scene->mesh_origin, parts != NULL, error);
}

static void parts_assign(Scene *scene, const Settings *settings)
{
    for (int i = 0; i < scene->mesh.part_count; i++) {
        Part part = scene->mesh.parts[i];
        if (!part.normal_map || bumps_named(settings))
            part.normal_map = &scene->maps[MAP_NORMALS];
        if (scene->maps[MAP_COLOR].faces)
            part.color_map = &scene->maps[MAP_COLOR];
        scene->parts[i] = part;
    }
}

static void level_maps_free(Scene *scene)
{
    for (int i = 0; i < scene->level_map_count; i++)
        texture_free(&scene->level_maps[i]);
    free(scene->level_maps);
    scene->level_maps = NULL;
    scene->level_map_count = 0;
}

/* The lod view is the colour view of a stand-in whose levels are plain colours, so what it shows
 * is the sampler's own choice. The stand-in is for the colour map, or else for the normal map. */
static bool level_maps_update(Scene *scene, const Settings *settings, Error *error)
{
    char *recipe = text_format(error, "%d %" PRIu64 " %" PRIu64 " %" PRIu64, settings->view,
                               scene->mesh.serial, scene->maps[MAP_COLOR].serial,
                               scene->maps[MAP_NORMALS].serial);
    if (!recipe)
        return false;
    if (origin_renew(&scene->level_maps_origin, recipe))
        level_maps_free(scene);
    if (settings->view != VIEW_LOD)
        return true;

    const int count = scene->mesh.texture_count + 1;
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
        if (!levels->serial && !prepare_level_colors(shown, levels, error)) {
            texture_free(levels);
            return false;
        }
        part->color_map = levels;
    }
    return true;
}

bool scene_update(Scene *scene, const Settings *settings, Error *error)
{
    /* The first failure is the one to report. A whole scene goes on with what it has. */
    const bool whole = scene->parts != NULL;
    Error later;
    bool ok = true;
    for (Map map = 0; (ok || whole) && map < MAP_COUNT; map++)
        ok = scene_update_map(scene, map, settings, ok ? error : &later) && ok;
    if (!ok && !whole)
        return false;
    ok = mesh_update(scene, settings, ok ? error : &later) && ok;
    parts_assign(scene, settings);
    return scene->parts && level_maps_update(scene, settings, ok ? error : &later) && ok;
}

bool scene_files_changed(const Scene *scene)
{
    for (Map map = 0; map < MAP_COUNT; map++)
        if (watch_changed(&scene->map_origins[map].files))
            return true;
    return watch_changed(&scene->mesh_origin.files);
}

static vec3s color_or(const float given[3], vec3s otherwise)
{
    return isnan(given[0]) ? otherwise : (vec3s){{given[0], given[1], given[2]}};
}

/* Rounded here, since drivers differ on a value such as 0.3 that lies between two bytes. */
static vec3s background_color(const float given[3])
{
    vec3s color = color_or(given, (vec3s){{0, 0, 0}});
    for (int i = 0; i < 3; i++)
        color.raw[i] = rintf(color.raw[i] * 255) / 255;
    return color;
}

static Dudv dudv_of(const Scene *scene, const Settings *settings)
{
    Dudv dudv = {
        .map = &scene->maps[MAP_DUDV],
        .picture = &scene->maps[MAP_ENV2D],
        .coords = settings->env_coords,
        .luminance = {0, 1},
    };
    memcpy(dudv.matrix, settings->bump_matrix, sizeof dudv.matrix);
    if (dudv.map->has_luminance)
        memcpy(dudv.luminance, settings->luminance, sizeof dudv.luminance);
    return dudv;
}

Frame scene_frame(const Scene *scene, const Settings *settings)
{
    const Material *material = &materials[settings->material].material;
    Frame frame = {
        .light = {{4, 5, 6}},
        .material = {material->ambient, color_or(settings->diffuse, material->diffuse),
                     color_or(settings->specular, material->specular)},
        .technique = settings_technique(settings),
        .view = settings->view,
        .mesh = &scene->mesh,
        .parts = scene->parts,
        .tiles = isnan(settings->tiles[0]) ? scene->mesh.tiles
                                           : (vec2s){{settings->tiles[0], settings->tiles[1]}},
        .affine = settings->affine,
        .sampler = settings->sampler,
        .environment = &scene->maps[MAP_ENVIRONMENT],
        .plain_background = !isnan(settings->background[0]),
        .background_color = background_color(settings->background),
        .dudv = dudv_of(scene, settings),
    };
    if (frame.technique == TECHNIQUE_DUDV && !(frame.dudv.map->faces && frame.dudv.picture->faces))
        frame.technique = TECHNIQUE_REFLECT; /* scene_update() has said why */
    camera_place(settings, &frame);
    return frame;
}

void scene_free(Scene *scene)
{
    for (Map map = 0; map < MAP_COUNT; map++) {
        texture_free(&scene->maps[map]);
        origin_free(&scene->map_origins[map]);
    }
    level_maps_free(scene);
    mesh_free(&scene->mesh);
    free(scene->parts);
    origin_free(&scene->mesh_origin);
    origin_free(&scene->level_maps_origin);
    *scene = (Scene){0};
}
