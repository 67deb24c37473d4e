/* The controls that choose what is drawn: the object, its maps, the room and the technique. */
#include <math.h>

#include <cglm/struct.h>

#include "app/viewer/controls.h"
#include "scene/camera.h"
#include "texture/heights.h"

static const char *const terraces_names[] = {
    [TERRACES_SMOOTH] = "smoothed", [TERRACES_KEEP] = "kept", NULL};

/* The command line's scene comes first, and then the built-in ones. */
static void scene_step(Viewer *viewer, int step)
{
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

static Caption scene_change(const Controls *controls, int step)
{
    Viewer *viewer = controls->state;
    if (step)
        scene_step(viewer, step);
    return caption_of("%s", viewer->home.scene >= 0             ? scene_names[viewer->home.scene]
                            : viewer->given->settings.scene < 0 ? "as started"
                                                                : "the default");
}

/* A user's mesh comes after the last shape. */
static void shape_step(Settings *settings, const Settings *home, int step)
{
    const char *mesh = home->mesh;
    const int shapes = choices_count((Choices)CHOICES(shape_names)), count = shapes + !!mesh;
    const int next = ((settings->mesh ? shapes : (int)settings->shape) + step + count) % count;
    settings->mesh = next == shapes ? mesh : NULL;
    settings->shape = (Shape)(next % shapes);

    /* A scene's tiling and distance suit only its own shape. Other shapes get their defaults. */
    const bool another =
        home->scene >= 0 && (settings->mesh != mesh || (!mesh && settings->shape != home->shape));
    if (home->scene >= 0)
        settings->distance = another ? NAN : home->distance;
    for (int i = 0; i < 2; i++) {
        settings->tiles[i] = another ? NAN : home->tiles[i];
        settings->bump_tiles[i] = home->bump_tiles[i];
    }
}

static Caption shape_change(const Controls *controls, int step)
{
    Settings *settings = controls->settings;
    if (step)
        shape_step(settings, &((Viewer *)controls->state)->home, step);
    return caption_of("%s",
                      settings->mesh ? path_name(settings->mesh) : shape_names[settings->shape]);
}

static Caption material_change(const Controls *controls, int step)
{
    const Viewer *viewer = controls->state;
    Settings *settings = controls->settings;
    const int material =
        choices_step((Choices)CHOICES(materials), viewer_settings(viewer).material, step);
    if (step)
        settings->material = material;

    /* A built-in scene's colours would hide every material's. */
    for (int i = 0; i < 3 && step && viewer->home.scene >= 0; i++)
        settings->ambient[i] = settings->diffuse[i] = settings->specular[i] = NAN;
    return caption_of("%s", materials[material].name);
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

static Caption shelf_change(Viewer *viewer, ShelfKind kind, int step)
{
    Shelf *shelf = &viewer->shelves[kind];
    shelf->picked = (shelf->picked + step + shelf->count) % shelf->count;
    return caption_of("%s", viewer_shelf_name(viewer, kind));
}

/* A mesh without a bump map shows the studs, so the studs that follow on its shelf are skipped. */
static Caption bumps_change(const Controls *controls, int step)
{
    Viewer *viewer = controls->state;
    step = settings_use_dudv_file(controls->settings) ? 0 : step;
    const char *before = viewer_shelf_name(viewer, SHELF_BUMPS);
    shelf_change(viewer, SHELF_BUMPS, step);
    return shelf_change(viewer, SHELF_BUMPS,
                        viewer_shelf_name(viewer, SHELF_BUMPS) == before ? step : 0);
}

static Caption color_change(const Controls *controls, int step)
{
    return shelf_change(controls->state, SHELF_COLORS, step);
}

static Caption room_change(const Controls *controls, int step)
{
    return shelf_change(controls->state, SHELF_ROOMS, step);
}

static Caption pause_change(const Controls *controls, int step)
{
    Motion *motion = &((Viewer *)controls->state)->motion;
    motion->paused ^= step != 0;
    return caption_of(motion->paused                         ? "paused"
                      : motion_has_clock(controls->settings) ? "running"
                                                             : "unused");
}

static Caption matrix_change(const Controls *controls, int step)
{
    float *m = controls->settings->bump_matrix;
    for (int i = 0; i < 4 && step; i++)
        m[i] = glm_clamp(m[i] * (step > 0 ? 1.25f : 0.8f), -1000, 1000);
    return caption_of("%.2g,%.2g,%.2g,%.2g", m[0], m[1], m[2], m[3]);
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

static Caption strength_change(const Controls *controls, int step)
{
    const Viewer *viewer = controls->state;
    NormalParams *bump = &controls->settings->bump;
    if (settings_use_dudv_file(controls->settings))
        return matrix_change(controls, step);
    if (!bumps_have_depth(viewer)) {
        bump->scale = step ? (roundf(bump->scale * 4) + (float)step) / 4 : bump->scale;
        return caption_of("scale %g", bump->scale + 0.0);
    }
    if (step)
        bump->depth =
            number_step(bump->depth, step, fabsf(viewer->home.bump.depth) < 0.01f ? 0.001 : 0.01);
    return caption_of("depth %g", bump->depth + 0.0);
}

/* A bump map with a tiling of its own keeps in step with the other maps. */
static Caption tiles_change(const Controls *controls, int step)
{
    Settings *settings = controls->settings, shown = viewer_settings(controls->state);
    const bool own = !isnan(shown.bump_tiles[0]);
    for (int i = 0; i < 2 && step; i++) {
        settings->tiles[i] = shown.tiles[i] =
            glm_clamp(ldexpf(shown.tiles[i], step), 1.0f / 512, 4096);
        if (own)
            settings->bump_tiles[i] =
                glm_clamp(ldexpf(shown.bump_tiles[i], step), 1.0f / 512, 4096);
    }
    const float *tiles = own ? settings->bump_tiles : shown.tiles;
    return caption_of("%gx%g", tiles[0], tiles[1]);
}

static Caption technique_change(const Controls *controls, int step)
{
    Settings *settings = controls->settings;
    if (step)
        settings->technique =
            choices_step((Choices)CHOICES(technique_names), settings_technique(settings), step);
    return caption_of("%s", technique_names[settings_technique(settings)]);
}

static Caption dudv_change(const Controls *controls, int step)
{
    const bool on = (settings_technique(controls->settings) == TECHNIQUE_DUDV) != (step != 0);
    if (step)
        controls->settings->technique = on ? TECHNIQUE_DUDV : TECHNIQUE_REFLECT;
    return caption_of(on ? "on" : "off");
}

static Caption light_change(const Controls *controls, int axis, int step)
{
    Settings shown = viewer_settings(controls->state);
    vec2s degrees = GLMS_VEC2_ZERO_INIT;
    degrees.raw[axis] = 10 * (float)step;
    if (step)
        camera_move_light(&shown, degrees, controls->settings->light);
    shown = viewer_settings(controls->state);
    return caption_of("%ld deg", lroundf(camera_light_angles(&shown).raw[axis]));
}

static Caption light_right_change(const Controls *controls, int step)
{
    return light_change(controls, 0, step);
}

static Caption light_up_change(const Controls *controls, int step)
{
    return light_change(controls, 1, step);
}

void viewer_describe(const Viewer *viewer, char *text, size_t size)
{
    const Controls *controls = &viewer->overlay.panel.controls;
    const int scene = viewer->home.scene;
    snprintf(text, size, "embm%s%s: %.63s, %.63s, %.16s, %.16s, %.63s", scene >= 0 ? " " : "",
             scene >= 0 ? scene_names[scene] : "", shape_change(controls, 0).text,
             bumps_change(controls, 0).text, technique_change(controls, 0).text,
             material_change(controls, 0).text, renderer_change(controls, 0).text);
    if (viewer->now.settings.view != VIEW_SHADED)
        text_append(text, size, ", %s view", view_names[viewer->now.settings.view]);
    text_append(text, size, "%s", viewer->motion.paused ? ", paused" : "");
}

/* clang-format off */
const Binding scene_rows[] = {
    {"scene", "N", "the next built-in scene", {'n'}, .change = scene_change},
    {"object", "O", "the next shape, or your mesh", {'o'}, .change = shape_change},
    {"material", "M", "the next material", {'m'}, .change = material_change},
    {"colour", "C", "the next colour map", {'c'}, .change = color_change},
    {"room", "E", "the next environment", {'e'}, .change = room_change},
    {"exposure", "] [", "brighten or darken the room, in stops", {']', '['}, STEPS(exposure.stops, 0.5, -32, 32)},
    {"clock", "Z", "pause the scene's time, or let it run", {'z'}, .change = pause_change},
    {0},
};

const Binding bump_rows[] = {
    {"bump map", "B", "the next bump map", {'b'}, .change = bumps_change},
    {"strength", "+ -", "deeper or shallower bumps", {'+', '-'}, .change = strength_change},
    {"tiles", NULL, "how often the maps repeat", {0}, .change = tiles_change},
    {"terraces", "K", "smooth the steps between grey levels", {'k'}, CYCLES(bump.terraces, terraces_names)},
    {"green", "Y", "which way a normal map's green points", {'y'}, CYCLES(bump.y, normal_y_names)},
    {0},
};

const Binding effect_rows[] = {
    {"technique", "T", "the next technique", {'t'}, .change = technique_change},
    {"du/dv", "D", "du/dv, or the true reflection", {'d'}, .change = dudv_change},
    {"matrix", ". ,", "a stronger or weaker bump matrix", {'.', ','}, .change = matrix_change},
    {"coords", NULL, "the coordinates that du and dv shift", {0}, CYCLES(env_coords, env_coords_names)},
    {"combiner", "G", "the next way to combine the reflection", {'g'}, CYCLES(combine, combine_names)},
    {"light right", NULL, "move the light around the object", {0}, .change = light_right_change},
    {"light up", NULL, "move the light over the object", {0}, .change = light_up_change},
    {0},
};
/* clang-format on */
