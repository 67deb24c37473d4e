/* What each key does. */
#include <math.h>
#include <string.h>

#include "app/commands.h"
#include "app/picture.h"
#include "app/viewer/viewer.h"
#include "app/window/window.h"
#include "texture/heights.h"

/* What the keys that only cycle through a table of names have in common. */
#define CYCLING_KEY(name, field, table)                                                            \
    static void name##_act(void *state, int step)                                                  \
    {                                                                                              \
        Settings *settings = &((Viewer *)state)->now.settings;                                     \
        settings->field = choices_step((Choices)CHOICES(table), (int)settings->field, step);       \
    }                                                                                              \
    static void name##_describe(const void *state, char *text, size_t size)                        \
    {                                                                                              \
        const int index = (int)((const Viewer *)state)->now.settings.field;                        \
        snprintf(text, size, "%s", choices_name((Choices)CHOICES(table), index));                  \
    }

static const char *const terraces_names[] = {
    [TERRACES_SMOOTH] = "smoothed", [TERRACES_KEEP] = "kept", NULL};
static const char *const green_names[] = {
    [NORMAL_Y_UP] = "up, as in OpenGL", [NORMAL_Y_DOWN] = "down, as in Direct3D", NULL};

CYCLING_KEY(terraces, bump.terraces, terraces_names)
CYCLING_KEY(green, bump.y, green_names)
CYCLING_KEY(combine, combine, combine_names)
CYCLING_KEY(filter, sampler.filter, filter_names)
CYCLING_KEY(wrap, sampler.wrap, wrap_names)
CYCLING_KEY(view, view, view_names)

static const Settings *settings_of(const void *state)
{
    return &((const Viewer *)state)->now.settings;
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
}

static void shape_describe(const void *state, char *text, size_t size)
{
    const Settings *settings = settings_of(state);
    snprintf(text, size, "%s",
             settings->mesh ? path_name(settings->mesh) : shape_names[settings->shape]);
}

static void technique_act(void *state, int step)
{
    Settings *settings = &((Viewer *)state)->now.settings;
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
    Settings *settings = &((Viewer *)state)->now.settings;
    settings->technique =
        settings_technique(settings) == TECHNIQUE_DUDV ? TECHNIQUE_REFLECT : TECHNIQUE_DUDV;
}

static void shelf_step(void *state, ShelfKind kind, int step)
{
    Shelf *shelf = &((Viewer *)state)->shelves[kind];
    shelf->picked = (shelf->picked + step + shelf->count) % shelf->count;
}

static void shelf_describe(const void *state, ShelfKind kind, char *text, size_t size)
{
    static const char *const unnamed[SHELF_COUNT] = {"the mesh's own", "none", "room"};
    const Shelf *shelf = &((const Viewer *)state)->shelves[kind];
    const char *path = shelf->items[shelf->picked].path;
    snprintf(text, size, "%s", !path ? unnamed[kind] : *path_name(path) ? path_name(path) : path);
}

static void bumps_act(void *state, int step)
{
    shelf_step(state, SHELF_BUMPS, step);
}

static void bumps_describe(const void *state, char *text, size_t size)
{
    shelf_describe(state, SHELF_BUMPS, text, size);
}

static void color_act(void *state, int step)
{
    shelf_step(state, SHELF_COLORS, step);
}

static void color_describe(const void *state, char *text, size_t size)
{
    shelf_describe(state, SHELF_COLORS, text, size);
}

static void room_act(void *state, int step)
{
    shelf_step(state, SHELF_ROOMS, step);
}

static void room_describe(const void *state, char *text, size_t size)
{
    shelf_describe(state, SHELF_ROOMS, text, size);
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
    const ShelfItem picked = shelf->items[shelf->picked];
    if (!picked.path && scene->mesh.texture_count > 0 &&
        scene->parts[0].normal_map != &scene->maps[MAP_NORMALS])
        return scene->mesh.texture_count /*HH*/;
    return !picked.is_normal_map && !(heights->faces && texture_holds_normals(heights));
}

static void depth_act(void *state, int step)
{
    NormalParams *bump = &((Viewer *)state)->now.settings.bump;
    if (bumps_have_depth(state))
        bump->depth = number_step(bump->depth, step,
                                  fabsf(((Viewer *)state)->home.bump.depth) < 0.01f ? 0.001 : 0.01);
    else
        bump->scale = (float)(round(bump->scale * 4) + step) / 4;
}

static void depth_describe(const void *state, char *text, size_t size)
{
    const NormalParams *bump = &settings_of(state)->bump;
    const bool deep = bumps_have_depth(state);
    snprintf(text, size, deep ? "depth %g" : "scale %g", (deep ? bump->depth : bump->scale) + 0.0);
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
    snprintf(text, size, "%.3g,%.3g,%.3g,%.3g", m[0], m[1], m[2], m[3]);
}

static void pause_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    viewer->paused = !viewer->paused;
}

static void pause_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%s", ((const Viewer *)state)->paused ? "paused" : "running");
}

static void samples_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    const int given = viewer->given->settings.samples;
    int *samples = &viewer->now.settings.samples;
    *samples = *samples > 1 ? 1 : given > 1 ? given : DEFAULT_SAMPLES;
}

static void samples_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%d", settings_of(state)->samples);
}

static void spin_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    motion_toggle_spin(&viewer->motion, &viewer->now.settings, system_seconds());
}

static void home_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    Settings *settings = &viewer->now.settings;
    const Settings *given = &viewer->home;
    for (int i = 0; i < 3; i++)
        settings->rotate[i] = given->rotate[i];
    settings->distance = given->distance;
    settings->env_yaw = given->env_yaw;
    settings->env_pitch = given->env_pitch;
    settings->bump.depth = given->bump.depth;
    settings->bump.scale = given->bump.scale;
    memcpy(settings->bump_matrix, given->bump_matrix, sizeof settings->bump_matrix);
    viewer->motion = (Motion){0};
}

static void renderer_act(void *state, int step)
{
    Viewer *viewer = state;
    int *kind = viewer->right_kind >= 0 && !viewer->mistaken ? &viewer->right_kind
                                                             : &viewer->now.renderer.kind;
    *kind = viewer_next_renderer(viewer, *kind, step);
}

static void renderer_append(const Viewer *viewer, int kind, char *text, size_t size)
{
    const bool built_in =
        viewer->now.renderer.shaders && viewer->shader_files[kind].paths.count == 0;
    text_append(text, size, "%s%s%s", *text ? " | " : "", renderer_kinds[kind].name,
                built_in ? ", not your shaders" : "");
}

static void renderer_describe(const void *state, char *text, size_t size)
{
    const Viewer *viewer = state;
    *text = '\0';
    renderer_append(viewer, viewer->now.renderer.kind, text, size);
    if (viewer->right_kind == RENDERER_MISTAKEN)
        text_append(text, size, " | %s", viewer->mistake_names);
    else if (viewer->right_kind >= 0)
        renderer_append(viewer, viewer->right_kind, text, size);
}

static void split_act(void *state, int step)
{
    Viewer *viewer = state;
    viewer->split.divider = 0.5f;
    viewer->right_kind = viewer->right_kind >= 0 ? -1
                         : viewer->mistaken
                             ? RENDERER_MISTAKEN
                             : viewer_next_renderer(viewer, viewer->now.renderer.kind, step);
}

static void reload_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    if (!viewer->now.renderer.shaders)
        overlay_say(&viewer->overlay, "start with --shaders DIR to edit the shaders");
    viewer_load_shaders(viewer, true);
}

/* With Shift it also saves them. */
static void print_act(void *state, int step)
{
    Viewer *viewer = state;
    const Arguments defaults = arguments_default();
    Arguments shown = viewer->now;
    shelves_apply(viewer->shelves, &shown.settings);
    shown.settings.scene = -1; /* its values are all there */
    shown.renderer.debug = false;
    if (viewer->shader_files[shown.renderer.kind].paths.count == 0)
        shown.renderer.shaders = NULL;

    fputs("embm", stdout);
    options_write(stdout, view_groups, &shown, &defaults, QUOTE_FOR_SHELL);
    putchar('\n');
    fflush(stdout);
    overlay_say(&viewer->overlay, "printed the command line; Shift+P saves it as a file");
    if (step > 0)
        return;

    viewer_refresh(viewer);
    shown.settings = viewer_settings(viewer);
    char name[32];
    name_not_taken("options", name, sizeof name);
    Error error;
    Outputs outputs = {0};
    FILE *file = outputs_open(&outputs, name, &error);
    if (file)
        options_write(file, view_groups, &shown, &defaults, QUOTE_FOR_FILE);
    overlay_say_saved(&viewer->overlay, outputs_finish(&outputs, file != NULL, &error), name,
                      &error);
}

static void screenshot_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    Error error;
    Image picture = {0};
    viewer_refresh(viewer);
    overlay_save_picture(&viewer->overlay,
                         picture_of_scene(viewer_renderer(viewer), &viewer->scene,
                                          &viewer->now.settings, &picture, &error),
                         &picture, &error);
}

static void help_act(void *state, int step)
{
    (void)step;
    Overlay *overlay = &((Viewer *)state)->overlay;
    overlay->help = !overlay->help;
}

void viewer_describe(const Viewer *viewer, char *text, size_t size)
{
    void (*const describers[])(const void *state, char *text, size_t size) = {
        shape_describe, bumps_describe, technique_describe, material_describe, renderer_describe};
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
    text_append(text, size, "%s", viewer->paused ? ", paused" : "");
}

const Binding viewer_bindings[] = {
    {"drag", .meaning = "turn the object; flick to spin it"},
    {"arrows", .meaning = "turn the object"},
    {"right drag", .meaning = "look around the room"},
    {"wheel", .meaning = "zoom"},
    {"Space", "spin or stop", {' '}, .act = spin_act},
    {"Home", "reset the view and the bumps' strength", {KEY_HOME}, .act = home_act},
    {"N", "scene", {'n'}, scene_act, scene_describe},
    {"Z", "clock", {'z'}, pause_act, pause_describe},
    {"O", "object", {'o'}, shape_act, shape_describe},
    {"B", "bump map", {'b'}, bumps_act, bumps_describe},
    {"+ -", "bump strength", {'+', '-'}, depth_act, depth_describe},
    {"K", "terraces", {'k'}, terraces_act, terraces_describe},
    {"Y", "normal map's y", {'y'}, green_act, green_describe},
    {"C", "colour map", {'c'}, color_act, color_describe},
    {"0 to 9", .meaning = "pick a colour map, or else a bump map"},
    {"E", "environment", {'e'}, room_act, room_describe},
    {"M", "material", {'m'}, material_act, material_describe},
    {"T", "technique", {'t'}, technique_act, technique_describe},
    {"D", "du/dv or true", {'d'}, dudv_act, technique_describe},
    {". ,", "bump matrix", {'.', ','}, matrix_act, matrix_describe},
    {"G", "combiner", {'g'}, combine_act, combine_describe},
    {"F", "filter", {'f'}, filter_act, filter_describe},
    {"W", "wrap", {'w'}, wrap_act, wrap_describe},
    {"V", "view", {'v'}, view_act, view_describe},
    {"A", "samples a pixel", {'a'}, samples_act, samples_describe},
    {"Tab", "renderer", {'\t'}, renderer_act, renderer_describe},
    {"X", "split between two renderers", {'x'}, .act = split_act},
    {"R", "reload the shaders", {'r'}, .act = reload_act},
    {"P", "print the command line; Shift saves it", {'p'}, .act = print_act},
    {"S", "save a screenshot", {'s'}, .act = screenshot_act},
    {"F11", "full screen", {KEY_F11}, .act = act_full_screen},
    {"H", "help; Shift + a letter steps backwards", {'h', '?'}, .act = help_act},
    {"Esc, Q", "quit", {KEY_ESCAPE, 'q'}, .act = act_quit},
    {0},
};

void view_list_keys(void (*entry)(const char *key, const char *meaning))
{
    for (const Binding *row = viewer_bindings; row->name; row++)
        entry(row->name, row->meaning);
}
