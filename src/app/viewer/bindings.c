/* What each key does. */
#include <math.h>

#include "app/commands.h"
#include "app/viewer/viewer.h"
#include "app/window/window.h"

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

CYCLING_KEY(material, material, materials)
CYCLING_KEY(filter, sampler.filter, filter_names)
CYCLING_KEY(wrap, sampler.wrap, wrap_names)
CYCLING_KEY(view, view, view_names)

static const Settings *settings_of(const void *state)
{
    return &((const Viewer *)state)->now.settings;
}

/* A user's mesh comes after the last shape. */
static void shape_act(void *state, int step)
{
    Viewer *viewer = state;
    Settings *settings = &viewer->now.settings;
    const char *mesh = viewer->given->settings.mesh;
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
    static const char *const unnamed[SHELF_COUNT] = {"the mesh's own", "none", "the library"};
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

/* In steps of 0.01 up to 0.1, of 0.1 up to 1 and so on, through zero to dents. */
static void depth_act(void *state, int step)
{
    float *depth = &((Viewer *)state)->now.settings.bump.depth;
    const double ahead = fabs(*depth + 0.001 * step);
    const double stride = ahead < 0.1 ? 0.01 : ahead < 1 ? 0.1 : 1;
    *depth = (float)fmin(fmax((round(*depth / stride) + step) * stride, -10), 10);
}

static void depth_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%g%s", settings_of(state)->bump.depth + 0.0,
             settings_of(state)->normals.count && !settings_of(state)->heights.count
                 ? ", for heights only"
                 : "");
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
    const Settings *given = &viewer->given->settings;
    for (int i = 0; i < 3; i++)
        settings->rotate[i] = given->rotate[i];
    settings->distance = given->distance;
    settings->env_yaw = given->env_yaw;
    settings->env_pitch = given->env_pitch;
    settings->bump.depth = given->bump.depth;
    viewer->motion = (Motion){0};
}

static void renderer_act(void *state, int step)
{
    Viewer *viewer = state;
    int *kind = viewer->right_kind >= 0 ? &viewer->right_kind : &viewer->now.renderer.kind;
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
    if (viewer->right_kind >= 0)
        renderer_append(viewer, viewer->right_kind, text, size);
}

static void split_act(void *state, int step)
{
    Viewer *viewer = state;
    viewer->split.divider = 0.5f;
    viewer->right_kind = viewer->right_kind >= 0
                             ? -1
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
    shown.renderer.debug = false;
    if (viewer->shader_files[shown.renderer.kind].paths.count == 0)
        shown.renderer.shaders = NULL;

    fputs("embm", stdout);
    options_write(stdout, scene_groups, &shown, &defaults, QUOTE_FOR_SHELL);
    putchar('\n');
    fflush(stdout);
    overlay_say(&viewer->overlay, "printed the command line; Shift+P saves it as a file");
    if (step > 0)
        return;

    char name[32];
    name_not_taken("options", name, sizeof name);
    Error error;
    Outputs outputs = {0};
    FILE *file = outputs_open(&outputs, name, &error);
    if (file)
        options_write(file, scene_groups, &shown, &defaults, QUOTE_FOR_FILE);
    overlay_say_saved(&viewer->overlay, outputs_finish(&outputs, file != NULL, &error), name,
                      &error);
}

static void screenshot_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    Error error;
    Image picture = {0};
    overlay_save_picture(&viewer->overlay, viewer_picture(viewer, &picture, &error), &picture,
                         &error);
}

static void help_act(void *state, int step)
{
    (void)step;
    Overlay *overlay = &((Viewer *)state)->overlay;
    overlay->help = !overlay->help;
}

const Binding viewer_bindings[] = {
    {"drag", .meaning = "turn the object; flick to spin it"},
    {"arrows", .meaning = "turn the object"},
    {"right drag", .meaning = "look around the room"},
    {"wheel", .meaning = "zoom"},
    {"Space", "spin or stop", {' '}, .act = spin_act},
    {"Home", "reset the view and the depth", {KEY_HOME}, .act = home_act},
    {"O", "object", {'o'}, shape_act, shape_describe},
    {"B", "bump map", {'b'}, bumps_act, bumps_describe},
    {"+ -", "bump depth", {'+', '-'}, depth_act, depth_describe},
    {"C", "colour map", {'c'}, color_act, color_describe},
    {"0 to 9", .meaning = "pick a colour map, or else a bump map"},
    {"E", "environment", {'e'}, room_act, room_describe},
    {"M", "material", {'m'}, material_act, material_describe},
    {"T", "technique", {'t'}, technique_act, technique_describe},
    {"D", "du/dv or true", {'d'}, dudv_act, technique_describe},
    {"F", "filter", {'f'}, filter_act, filter_describe},
    {"W", "wrap", {'w'}, wrap_act, wrap_describe},
    {"V", "view", {'v'}, view_act, view_describe},
    {"A", "samples at rest", {'a'}, samples_act, samples_describe},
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
