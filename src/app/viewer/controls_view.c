/* The controls that choose how the scene is seen and drawn, and the window's commands. */
#include <math.h>
#include <string.h>

#include "app/commands.h"
#include "app/picture.h"
#include "app/viewer/controls.h"

CYCLING_SETTING(filter, sampler.filter, filter_names)
CYCLING_SETTING(wrap, sampler.wrap, wrap_names)
CYCLING_SETTING(view, view, view_names)
STEPPING_SETTING(fov, fov, 5.0, 5, 175)
STEPPING_SETTING(pan_right, pan[0], 0.1, -DISTANCE_LIMIT, DISTANCE_LIMIT)
STEPPING_SETTING(pan_up, pan[1], 0.1, -DISTANCE_LIMIT, DISTANCE_LIMIT)

static void spin_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    motion_toggle_spin(&viewer->motion, &viewer->now.settings, system_seconds());
}

static void spin_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%s", ((const Viewer *)state)->motion.spinning ? "on" : "off");
}

static void distance_act(void *state, int step)
{
    viewer_zoom(state, step);
}

static void distance_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%.3g", viewer_settings(state).distance);
}

static void home_act(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    Settings *settings = &viewer->now.settings;
    const Settings *given = &viewer->home;
    memcpy(settings->rotate, given->rotate, sizeof settings->rotate);
    memcpy(settings->pan, given->pan, sizeof settings->pan);
    memcpy(settings->light, given->light, sizeof settings->light);
    settings->distance = given->distance;
    settings->fov = given->fov;
    settings->exposure = given->exposure;
    settings->env_yaw = given->env_yaw;
    settings->env_pitch = given->env_pitch;
    settings->bump.depth = given->bump.depth;
    settings->bump.scale = given->bump.scale;
    memcpy(settings->bump_matrix, given->bump_matrix, sizeof settings->bump_matrix);
    viewer->motion.spinning = false;
}

static void anisotropy_act(void *state, int step)
{
    anisotropy_step(&settings_of(state)->sampler.anisotropy, step);
}

static void anisotropy_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%d", settings_of(state)->sampler.anisotropy);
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

void viewer_describe_renderer(const void *state, char *text, size_t size)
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

static void split_describe(const void *state, char *text, size_t size)
{
    snprintf(text, size, "%s", ((const Viewer *)state)->right_kind >= 0 ? "on" : "off");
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

    int size[2]; /* as a screen of the usual density shows it */
    for (int i = 0; i < 2; i++)
        size[i] = (int)ceilf((float)shown.settings.size[i] / window_scale());
    memcpy(shown.settings.size, size, sizeof size);

    fputs("embm", stdout);
    options_write(stdout, view_groups, &shown, &defaults, QUOTE_FOR_SHELL);
    putchar('\n');
    fflush(stdout);
    overlay_say(&viewer->overlay, "printed the command line; Shift+P saves it as a file");
    if (step > 0)
        return;

    viewer_refresh(viewer);
    shown.settings = viewer_settings(viewer);
    memcpy(shown.settings.size, size, sizeof size);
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
    overlay_save_picture(
        &viewer->overlay,
        scene_suit_renderer(&viewer->scene, viewer_renderer(viewer)->show != NULL, &error) &&
            picture_of_scene(viewer_renderer(viewer), &viewer->scene, &viewer->now.settings,
                             &picture, &error),
        &picture, &error);
}

static void panel_act(void *state, int step)
{
    (void)step;
    overlay_toggle_panel(&((Viewer *)state)->overlay);
}

/* clang-format off */
const Binding view_rows[] = {
    {"spin", "Space", "spin the object, or stop it", {' '}, spin_act, spin_describe},
    {"distance", NULL, "move closer or further away", {0}, distance_act, distance_describe},
    {"fov", NULL, "the field of view, in degrees", {0}, fov_act, fov_describe},
    {"pan right", NULL, "move the object sideways", {0}, pan_right_act, pan_right_describe},
    {"pan up", NULL, "move the object up or down", {0}, pan_up_act, pan_up_describe},
    {"reset", "Home", "reset the view, light and strength", {KEY_HOME}, .act = home_act},
    {0},
};

const Binding drawing_rows[] = {
    {"view", "V", "the picture, or one step towards it", {'v'}, view_act, view_describe},
    {"filter", "F", "the next texture filter", {'f'}, filter_act, filter_describe},
    {"anisotropy", NULL, "taps along a slanted footprint", {0}, anisotropy_act, anisotropy_describe},
    {"wrap", "W", "the next wrap mode", {'w'}, wrap_act, wrap_describe},
    {"samples", "A", "one sample a pixel, or many", {'a'}, samples_act, samples_describe},
    {"renderer", "Tab", "the next renderer", {'\t'}, renderer_act, viewer_describe_renderer},
    {"split", "X", "two renderers side by side", {'x'}, split_act, split_describe},
    {0},
};

const Binding window_rows[] = {
    {"screenshot", "S", "save a screenshot", {'s'}, .act = screenshot_act},
    {"print options", "P", "print the command; Shift saves it", {'p'}, .act = print_act},
    {"reload shaders", "R", "reload the shaders", {'r'}, .act = reload_act},
    {"full screen", "F11", "fill the screen, or go back", {KEY_F11}, .act = act_full_screen},
    {"hide panel", "H, F1", "show or hide the panel", {'h', '?'}, .act = panel_act},
    {"quit", "Esc, Q", "quit", {KEY_ESCAPE, 'q'}, .act = act_quit},
    {0},
};

const Binding mouse_rows[] = {
    {"turn", "drag, arrows", .meaning = "turn the object; a flick spins it"},
    {"pan", "Shift+drag", .meaning = "pan; so does a middle drag"},
    {"look", "right drag", .meaning = "look around the room"},
    {"light", "Shift+right drag", .meaning = "move the light"},
    {"zoom", "wheel", .meaning = "move closer or further away"},
    {"pick a map", "0 to 9", .meaning = "pick a colour map, or else a bump map"},
    {"step back", "Shift+key", .meaning = "step backwards through a list"},
    {0},
};

const Section viewer_sections[] = {
    {"SCENE", scene_rows}, {"BUMPS", bump_rows}, {"EFFECT", effect_rows}, {"CAMERA", view_rows},
    {"DRAWING", drawing_rows}, {"WINDOW", window_rows}, {"MOUSE AND KEYS", mouse_rows}, {0},
};
/* clang-format on */

void view_list_keys(void (*entry)(const char *key, const char *meaning))
{
    keys_list(viewer_sections, entry);
}
