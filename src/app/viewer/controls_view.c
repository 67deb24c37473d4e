/* The controls that choose how the scene is seen and drawn, and the window's commands. */
#include <math.h>
#include <string.h>

#include "app/commands.h"
#include "app/picture.h"
#include "app/viewer/controls.h"

static Caption spin_change(const Controls *controls, int step)
{
    Motion *motion = &((Viewer *)controls->state)->motion;
    if (step)
        motion_toggle_spin(motion, controls->settings, system_seconds());
    return caption_of(motion->spinning ? "on" : "off");
}

static Caption distance_change(const Controls *controls, int step)
{
    if (step)
        viewer_zoom(controls->state, step);
    return caption_of("%.3g", viewer_settings(controls->state).distance);
}

static void view_reset(void *state, int step)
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

static Caption samples_change(const Controls *controls, int step)
{
    const int given = ((const Viewer *)controls->state)->given->settings.samples;
    int *samples = &controls->settings->samples;
    if (step)
        *samples = *samples > 1 ? 1 : given > 1 ? given : DEFAULT_SAMPLES;
    return caption_of("%d", *samples);
}

static Caption side_caption(const Viewer *viewer, int kind)
{
    if (kind == RENDERER_MISTAKEN)
        return caption_of("%s", viewer->mistake_names);
    const bool built_in =
        viewer->now.renderer.shaders && viewer->shader_files[kind].paths.count == 0;
    return caption_of("%s%s", renderer_kinds[kind].name, built_in ? ", not your shaders" : "");
}

/* In a split picture, this changes the right side, unless that shows mistakes. */
Caption renderer_change(const Controls *controls, int step)
{
    Viewer *viewer = controls->state;
    const bool split = viewer->right_kind >= 0;
    int *kind = split && !viewer->mistaken ? &viewer->right_kind : &viewer->now.renderer.kind;
    if (step)
        *kind = viewer_next_renderer(viewer, *kind, step);
    const Caption left = side_caption(viewer, viewer->now.renderer.kind);
    return split ? caption_of("%s | %s", left.text, side_caption(viewer, viewer->right_kind).text)
                 : left;
}

static Caption split_change(const Controls *controls, int step)
{
    Viewer *viewer = controls->state;
    if (step) {
        viewer->split.divider = 0.5f;
        viewer->right_kind = viewer->right_kind >= 0 ? -1
                             : viewer->mistaken
                                 ? RENDERER_MISTAKEN
                                 : viewer_next_renderer(viewer, viewer->now.renderer.kind, step);
    }
    return caption_of(viewer->right_kind >= 0 ? "on" : "off");
}

static void shaders_reload(void *state, int step)
{
    (void)step;
    Viewer *viewer = state;
    if (!viewer->now.renderer.shaders)
        overlay_say(&viewer->overlay, "start with --shaders DIR to edit the shaders");
    viewer_load_shaders(viewer, true);
}

/* Prints the options. With Shift, it also saves them as a file. */
static void options_print(void *state, int step)
{
    Viewer *viewer = state;
    const Arguments defaults = arguments_default();
    Arguments shown = viewer->now;
    shelves_apply(viewer->shelves, &shown.settings);
    shown.settings.scene = -1; /* the scene's values are written out, so its name is not needed */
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
    const Caption name = name_not_taken("options");
    Error error;
    Outputs outputs = {0};
    FILE *file = outputs_open(&outputs, name.text, &error);
    if (file)
        options_write(file, view_groups, &shown, &defaults, QUOTE_FOR_FILE);
    overlay_say_saved(&viewer->overlay, outputs_finish(&outputs, file != NULL, &error), name.text,
                      &error);
}

static void screenshot_save(void *state, int step)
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

static void panel_toggle(void *state, int step)
{
    (void)step;
    overlay_toggle_panel(&((Viewer *)state)->overlay);
}

/* clang-format off */
const Binding view_rows[] = {
    {"spin", "Space", "spin the object, or stop it", {' '}, .change = spin_change},
    {"distance", NULL, "move closer or further away", {0}, .change = distance_change},
    {"fov", NULL, "the field of view, in degrees", {0}, STEPS(fov, 5, 5, 175)},
    {"pan right", NULL, "move the object sideways", {0}, STEPS(pan[0], 0.1, -DISTANCE_LIMIT, DISTANCE_LIMIT)},
    {"pan up", NULL, "move the object up or down", {0}, STEPS(pan[1], 0.1, -DISTANCE_LIMIT, DISTANCE_LIMIT)},
    {"reset", "Home", "reset the view, light and strength", {KEY_HOME}, .command = view_reset},
    {0},
};

const Binding drawing_rows[] = {
    {"view", "V", "the picture, or one step towards it", {'v'}, CYCLES(view, view_names)},
    SAMPLER_ROWS(NULL, 0),
    {"samples", "A", "one sample a pixel, or many", {'a'}, .change = samples_change},
    {"renderer", "Tab", "the next renderer", {'\t'}, .change = renderer_change},
    {"split", "X", "two renderers side by side", {'x'}, .change = split_change},
    {0},
};

const Binding window_rows[] = {
    {"screenshot", "S", "save a screenshot", {'s'}, .command = screenshot_save},
    {"print options", "P", "print the command; Shift saves it", {'p'}, .command = options_print},
    {"reload shaders", "R", "reload the shaders", {'r'}, .command = shaders_reload},
    WINDOW_ROWS(panel_toggle),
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
