/* The controls that choose what is drawn: the object, its maps, the room and the technique. */
#include <math.h>

#include <cglm/struct.h>

#include "app/viewer/controls.h"
#include "scene/camera.h"
#include "texture/heights.h"

static const char *const terraces_names[] = {
    [TERRACES_SMOOTH] = "smoothed", [TERRACES_KEEP] = "kept", NULL};
static const char *const green_names[] = {[NORMAL_Y_UP] = "up", [NORMAL_Y_DOWN] = "down", NULL};

CYCLING_SETTING(terraces, bump.terraces, terraces_names)
CYCLING_SETTING(green, bump.y, green_names)
CYCLING_SETTING(combine, combine, combine_names)
CYCLING_SETTING(coords, env_coords, env_coords_names)
STEPPING_SETTING(exposure, exposure.stops, 0.5, -32, 32)

/* The command line's scene comes first, and then the built-in ones. */
static void scene_act(void *state, int step)
{
    Viewer *viewer = state;
    const int count = choices_count((Choices)CHOICES(scene_names)) + 1;
    const int next = (viewer->home.scene + 1 + step + count) % count - 1;
    Arguments arguments = arguments_default();
    Parsed names = {0};
    Error error;
    if (next == viewer->given->settings.scene) {
        arguments = *viewer->given;
    } else if (next >= 0 && !arguments_default_to_scene(&arguments, scene_groups, scene_names[next],
                                                        &names, &error)) {
        overlay_complain(&viewer->overlay, PROBLEM_FILES, &error);
        parsed_free(&names);
        return;
    }
    arguments.settings.scene = next;
    arguments.settings.samples = viewer->now.settings.samples;
    viewer_begin_scene(viewer, &arguments.settings);
    parsed_free(&viewer->scene_names);
    viewer->scene_names = names;
}

static void scene_describe(const void *state, char *text, size_t size)
{
    const Viewer *viewer = state;
    const int scene = viewer->home.scene;
    snprintf(text, size, "%s",
             scene >= 0                          ? scene_names[scene]
             : viewer->given->settings.scene < 0 ? "as started"
                                                 : "the default");
}

/* A user's mesh comes after the last shape. */
static void shape_act(void *state, int step)
{
    Viewer *viewer = state;
    Settings *settings = &viewer->now.settings;
    const char *mesh = viewer->home.mesh;
    const int shapes = choices_count((Choices)CHOICES(shape_names)), count = shapes + !!mesh;
    const int next = ((settings->mesh ? shapes : (int)settings->shape) + step + count) % count;
    settings->mesh = next == shapes ? mesh : NULL;
    settings->shape = (Shape)(next % shapes);

    /* Each shape has a tiling that suits it. A scene's tiling and distance suit only its own. */
    const Settings *home = &viewer->home;
    const bool foreign =
        home->scene >= 0 && (settings->mesh != mesh || (!mesh && settings->shape != home->shape));
    if (home->scene >= 0)
        settings->distance = foreign ? NAN : home->distance;
    for (int i = 0; i < 2; i++) {
        settings->tiles[i] = foreign ? NAN : home->tiles[i];
        settings->bump_tiles[i] = home->bump_tiles[i];
    }
}

static void shape_describe(const void *state, char *text, size_t size)
{
    const Settings *settings = settings_of(state);
    snprintf(text, size, "%s",
             settings->mesh ? path_name(settings->mesh) : shape_names[settings->shape]);
}

static void material_act(void *state, int step)
{
    Viewer *viewer = state;
    viewer->now.settings.material =
        choices_step((Choices)CHOICES(materials), viewer_settings(viewer).material, step);
    for (int i = 0; i < 3; i++) /* a built-in scene's colours would hide every material's */
        if (viewer->home.scene >= 0)
            viewer->now.settings.ambient[i] = viewer->now.settings.diffuse[i] =
                viewer->now.settings.specular[i] = NAN;
}

static void material_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%s", materials[viewer_settings(state).material].name);
}

static void shelf_step(void *state, ShelfKind kind, int step)
{
    Shelf *shelf = &((Viewer *)state)->shelves[kind];
    shelf->picked = (shelf->picked + step + shelf->count) % shelf->count;
}

static bool own_bumps_show(const Viewer *viewer)
{
    const Settings shown = viewer_settings(viewer);
    return settings_use_own_bumps(&shown, &viewer->scene.mesh);
}

const char *viewer_shelf_name(const Viewer *viewer, ShelfKind kind)
{
    const Shelf *shelf = &viewer->shelves[kind];
    const Settings *settings = &viewer->now.settings;
    const char *path = kind == SHELF_BUMPS && settings_use_dudv_file(settings)
                           ? settings->dudv
                           : shelf->items[shelf->picked].path;
    if (path)
        return *path_name(path) ? path_name(path) : path;
    const Mesh *mesh = &viewer->scene.mesh;
    bool own = kind == SHELF_BUMPS && own_bumps_show(viewer);
    for (int i = 0; kind == SHELF_COLORS && i < mesh->part_count; i++)
        own = own || mesh->parts[i].color_map;
    return own ? "the mesh's own" : kind == SHELF_BUMPS ? height_names[0] : "none";
}

/* A mesh without bumps begins with the studs, which are also the next on its shelf. */
static void bumps_act(void *state, int step)
{
    if (settings_use_dudv_file(settings_of(state)))
        return;
    const char *before = viewer_shelf_name(state, SHELF_BUMPS);
    shelf_step(state, SHELF_BUMPS, step);
    if (viewer_shelf_name(state, SHELF_BUMPS) == before)
        shelf_step(state, SHELF_BUMPS, step);
}

static void bumps_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%s", viewer_shelf_name(state, SHELF_BUMPS));
}

static void color_act(void *state, int step)
{
    shelf_step(state, SHELF_COLORS, step);
}

static void color_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%s", viewer_shelf_name(state, SHELF_COLORS));
}

static void room_act(void *state, int step)
{
    shelf_step(state, SHELF_ROOMS, step);
}

static void room_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%s", viewer_shelf_name(state, SHELF_ROOMS));
}

static void pause_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    viewer->motion.paused = !viewer->motion.paused;
}

static void pause_describe(const void *state, char *text, size_t size)
{
    const bool paused = ((const Viewer *)state)->motion.paused;
    snprintf(text, size, "%s",
             paused                                 ? "paused"
             : motion_has_clock(settings_of(state)) ? "running"
                                                    : "unused");
}

static void matrix_act(void *state, int step)
{
    float *matrix = ((Viewer *)state)->now.settings.bump_matrix;
    const float factor = step > 0 ? 1.25f : 0.8f;
    for (int i = 0; i < 4; i++)
        matrix[i] = fminf(fmaxf(matrix[i] * factor, -1000), 1000);
}

static void matrix_describe(const void *state, char *text, size_t size)
{
    const float *m = settings_of(state)->bump_matrix;
    snprintf(text, size, "%.2g,%.2g,%.2g,%.2g", m[0], m[1], m[2], m[3]);
}

/* In steps of `least` up to ten times that, then in steps ten times as long, and through zero. */
static float number_step(float number, int step, double least)
{
    const double ahead = fabs(number + least / 10 * step);
    const double stride = ahead < 10 * least    ? least
                          : ahead < 100 * least ? 10 * least
                                                : 100 * least;
    return (float)fmin(fmax((round(number / stride) + step) * stride, -10), 10);
}

/* A finished normal map has no depth, so its strength is its scale. */
static bool bumps_have_depth(const Viewer *viewer)
{
    const Scene *scene = &viewer->scene;
    const Texture *heights = &scene->maps[MAP_HEIGHTS];
    const Shelf *shelf = &viewer->shelves[SHELF_BUMPS];
    if (own_bumps_show(viewer))
        return scene->mesh.has_heights;
    return !shelf->items[shelf->picked].is_normal_map &&
           !(heights->faces && texture_holds_normals(heights));
}

static void depth_act(void *state, int step)
{
    NormalParams *bump = &((Viewer *)state)->now.settings.bump;
    if (settings_use_dudv_file(settings_of(state)))
        matrix_act(state, step);
    else if (bumps_have_depth(state))
        bump->depth = number_step(bump->depth, step,
                                  fabsf(((Viewer *)state)->home.bump.depth) < 0.01f ? 0.001 : 0.01);
    else
        bump->scale = (roundf(bump->scale * 4) + (float)step) / 4;
}

static void depth_describe(const void *state, char *text, size_t size)
{
    const NormalParams *bump = &settings_of(state)->bump;
    const bool deep = bumps_have_depth(state);
    if (settings_use_dudv_file(settings_of(state)))
        matrix_describe(state, text, size);
    else
        snprintf(text, size, deep ? "depth %g" : "scale %g",
                 (deep ? bump->depth : bump->scale) + 0.0);
}

/* A bump map with a tiling of its own keeps in step with the other maps. */
static void tiles_act(void *state, int step)
{
    Settings *settings = settings_of(state);
    const Settings shown = viewer_settings(state);
    const float factor = step > 0 ? 2 : 0.5f;
    for (int i = 0; i < 2; i++) {
        settings->tiles[i] = glm_clamp(shown.tiles[i] * factor, 1.0f / 512, 4096);
        if (!isnan(shown.bump_tiles[i]))
            settings->bump_tiles[i] = glm_clamp(shown.bump_tiles[i] * factor, 1.0f / 512, 4096);
    }
}

static void tiles_describe(const void *state, char *text, size_t size)
{
    const Settings shown = viewer_settings(state);
    const float *tiles = isnan(shown.bump_tiles[0]) ? shown.tiles : shown.bump_tiles;
    snprintf(text, size, "%gx%g", tiles[0], tiles[1]);
}

static void technique_act(void *state, int step)
{
    Settings *settings = settings_of(state);
    settings->technique =
        choices_step((Choices)CHOICES(technique_names), settings_technique(settings), step);
}

static void technique_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%s", technique_names[settings_technique(settings_of(state))]);
}

static void dudv_act(void *state, int step)
{
    (void)step;
    Settings *settings = settings_of(state);
    settings->technique =
        settings_technique(settings) == TECHNIQUE_DUDV ? TECHNIQUE_REFLECT : TECHNIQUE_DUDV;
}

static void dudv_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%s",
             settings_technique(settings_of(state)) == TECHNIQUE_DUDV ? "on" : "off");
}

static void light_step(void *state, int axis, int step)
{
    const Settings shown = viewer_settings(state);
    vec2s degrees = GLMS_VEC2_ZERO_INIT;
    degrees.raw[axis] = 10 * (float)step;
    camera_move_light(&shown, degrees, settings_of(state)->light);
}

static void light_describe(const void *state, int axis, char *text, size_t size)
{
    const Settings shown = viewer_settings(state);
    snprintf(text, size, "%ld deg", lroundf(camera_light_angles(&shown).raw[axis]));
}

static void light_right_act(void *state, int step)
{
    light_step(state, 0, step);
}

static void light_right_describe(const void *state, char *text, size_t size)
{
    light_describe(state, 0, text, size);
}

static void light_up_act(void *state, int step)
{
    light_step(state, 1, step);
}

static void light_up_describe(const void *state, char *text, size_t size)
{
    light_describe(state, 1, text, size);
}

void viewer_describe(const Viewer *viewer, char *text, size_t size)
{
    void (*const describers[])(const void *state, char *text,
                               size_t size) = {shape_describe, bumps_describe, technique_describe,
                                               material_describe, viewer_describe_renderer};
    snprintf(text, size, "embm");
    if (viewer->home.scene >= 0)
        text_append(text, size, " %s", scene_names[viewer->home.scene]);
    for (size_t i = 0; i < COUNT_OF(describers); i++) {
        char part[64];
        describers[i](viewer, part, sizeof part);
        text_append(text, size, "%s %s", i ? "," : ":", part);
    }
    if (viewer->now.settings.view != VIEW_SHADED)
        text_append(text, size, ", %s view", view_names[viewer->now.settings.view]);
    text_append(text, size, "%s", viewer->motion.paused ? ", paused" : "");
}

/* clang-format off */
const Binding scene_rows[] = {
    {"scene", "N", "the next built-in scene", {'n'}, scene_act, scene_describe},
    {"object", "O", "the next shape, or your mesh", {'o'}, shape_act, shape_describe},
    {"material", "M", "the next material", {'m'}, material_act, material_describe},
    {"colour", "C", "the next colour map", {'c'}, color_act, color_describe},
    {"room", "E", "the next environment", {'e'}, room_act, room_describe},
    {"exposure", "] [", "brighten or darken the room, in stops", {']', '['}, exposure_act, exposure_describe},
    {"clock", "Z", "pause the scene's time, or let it run", {'z'}, pause_act, pause_describe},
    {0},
};

const Binding bump_rows[] = {
    {"bump map", "B", "the next bump map", {'b'}, bumps_act, bumps_describe},
    {"strength", "+ -", "deeper or shallower bumps", {'+', '-'}, depth_act, depth_describe},
    {"tiles", NULL, "how often the maps repeat", {0}, tiles_act, tiles_describe},
    {"terraces", "K", "smooth the steps between grey levels", {'k'}, terraces_act, terraces_describe},
    {"green", "Y", "which way a normal map's green points", {'y'}, green_act, green_describe},
    {0},
};

const Binding effect_rows[] = {
    {"technique", "T", "the next technique", {'t'}, technique_act, technique_describe},
    {"du/dv", "D", "du/dv, or the true reflection", {'d'}, dudv_act, dudv_describe},
    {"matrix", ". ,", "a stronger or weaker bump matrix", {'.', ','}, matrix_act, matrix_describe},
    {"coords", NULL, "the coordinates that du and dv shift", {0}, coords_act, coords_describe},
    {"combiner", "G", "the next way to combine the reflection", {'g'}, combine_act, combine_describe},
    {"light right", NULL, "move the light around the object", {0}, light_right_act, light_right_describe},
    {"light up", NULL, "move the light over the object", {0}, light_up_act, light_up_describe},
    {0},
};
/* clang-format on */
