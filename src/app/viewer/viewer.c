#include "app/viewer/viewer.h"

#include <string.h>

#include "app/commands.h"
#include "app/window/window.h"
#include "mistakes/catalogue.h"
#include "mistakes/painter.h"

void viewer_change(Viewer *viewer)
{
    viewer->changed = true;
    window_redraw(0);
}

void viewer_begin_scene(Viewer *viewer, const Settings *settings)
{
    viewer->home = *settings;
    memcpy(viewer->home.size, viewer->now.settings.size, sizeof viewer->home.size);
    viewer->now.settings = viewer->home;
    shelves_fill(viewer->shelves, settings);
    viewer->motion = (Motion){.clock = settings->time};
    viewer->stale = true;
}

Settings viewer_settings(const Viewer *viewer)
{
    Settings settings = viewer->now.settings;
    shelves_apply(viewer->shelves, &settings);
    settings_spell_out(&settings, &viewer->scene.mesh);
    return settings;
}

void viewer_refresh(Viewer *viewer)
{
    if (!viewer->stale)
        return;
    viewer->stale = false;
    shelves_apply(viewer->shelves, &viewer->now.settings);
    Error error;
    const bool ok = scene_update(&viewer->scene, &viewer->now.settings, &error);
    overlay_complain(&viewer->overlay, PROBLEM_FILES, ok ? NULL : &error);

    char title[sizeof viewer->title];
    viewer_describe(viewer, title, sizeof title);
    if (strcmp(title, viewer->title) != 0)
        window_set_title(memcpy(viewer->title, title, sizeof title));
}

Renderer *viewer_renderer(Viewer *viewer)
{
    Renderer *renderer = viewer->renderers[viewer->now.renderer.kind];
    if (viewer->right_kind < 0)
        return renderer;
    const int right = viewer->right_kind;
    return split_between(&viewer->split, renderer,
                         right == RENDERER_MISTAKEN ? viewer->mistaken : viewer->renderers[right]);
}

const char *viewer_side_name(const Viewer *viewer, bool right)
{
    if (viewer->right_kind == RENDERER_MISTAKEN)
        return right ? viewer->mistake_names : "correct";
    return renderer_kinds[right ? viewer->right_kind : viewer->now.renderer.kind].name;
}

void viewer_zoom(Viewer *viewer, int notches)
{
    viewer->now.settings.distance = viewer_settings(viewer).distance;
    motion_zoom(&viewer->now.settings, (float)notches);
}

void viewer_resize(Viewer *viewer, int width, int height)
{
    int *size = viewer->now.settings.size;
    viewer->stale = viewer->stale || width != size[0] || height != size[1];
    size[0] = width;
    size[1] = height;
}

static bool shaders_load(Viewer *viewer, int kind, Error *error)
{
    const char *folder = viewer->now.renderer.shaders;
    watch_begin(&viewer->shader_files[kind]);
    const bool ok = renderer_load_shaders(viewer->renderers[kind], kind, folder, error);
    watch_end();
    return ok;
}

/* Every open renderer reloads its shaders, so that an error in any of them stays on show. */
void viewer_load_shaders(Viewer *viewer, bool always)
{
    bool due = always && viewer->now.renderer.shaders;
    for (int kind = 0; kind < RENDERER_COUNT; kind++)
        due = due || watch_changed(&viewer->shader_files[kind]);
    if (!due)
        return;
    bool ok = true;
    Error error;
    for (int kind = 0; kind < RENDERER_COUNT; kind++)
        if (viewer->shader_files[kind].paths.count > 0)
            ok = shaders_load(viewer, kind, &error) && ok;
    overlay_complain(&viewer->overlay, PROBLEM_SHADER, ok ? NULL : &error);
    if (ok)
        overlay_say(&viewer->overlay, "shaders reloaded");
    viewer_change(viewer);
}

/* A renderer whose dialect the user's shaders are not in keeps the built-in ones. */
static bool renderer_ready(Viewer *viewer, int kind)
{
    if (viewer->renderers[kind])
        return true;
    Error error;
    const RendererSettings *settings = &viewer->now.renderer;
    viewer->renderers[kind] = renderer_open(kind, settings->debug, window_context, &error);
    if (!viewer->renderers[kind])
        return false;
    if (settings->shaders && renderer_takes_shaders(kind, settings->shaders, &error) &&
        !shaders_load(viewer, kind, &error))
        overlay_complain(&viewer->overlay, PROBLEM_SHADER, &error);
    return true;
}

int viewer_next_renderer(Viewer *viewer, int kind, int step)
{
    do
        kind = choices_step((Choices)CHOICES(renderer_kinds), kind, step);
    while (!renderer_ready(viewer, kind));
    return kind;
}

bool viewer_hand_over(Viewer *viewer, const Error *error)
{
    int *kind = &viewer->now.renderer.kind;
    if (!renderer_may_change(&viewer->given->renderer) || *kind == RENDERER_CPU ||
        !renderer_ready(viewer, RENDERER_CPU))
        return false;
    overlay_say(&viewer->overlay, CPU_TAKES_OVER(error));
    *kind = RENDERER_CPU;
    viewer->stale = true; /* for the title */
    viewer_change(viewer);
    return true;
}

static void on_poll(void *state)
{
    Viewer *viewer = state;
    viewer_load_shaders(viewer, false);
    if (scene_files_changed(&viewer->scene)) {
        viewer->stale = true;
        viewer_change(viewer);
    }
    if (overlay_poll(&viewer->overlay)) {
        viewer->overlay_changed = true;
        window_redraw(0);
    }
}

static void on_close(void *state)
{
    Viewer *viewer = state;
    for (int kind = 0; kind < RENDERER_COUNT; kind++) {
        renderer_close(viewer->renderers[kind]);
        viewer->renderers[kind] = NULL;
        watch_free(&viewer->shader_files[kind]);
    }
    renderer_close(viewer->mistaken);
    viewer->mistaken = NULL;
}

static bool viewer_open(Viewer *viewer, Error *error)
{
    RendererSettings *settings = &viewer->now.renderer;
    const int *size = viewer->now.settings.size;
    const bool named = settings->kind >= 0 || settings->shaders;
    if (!window_open("embm", size[0], size[1], error))
        return false;
    Watch shader_files = {0};
    watch_begin(&shader_files);
    Renderer *renderer = renderer_open_chosen(settings, window_context, error);
    watch_end();
    if (!renderer) {
        watch_free(&shader_files);
        return false;
    }
    viewer->shader_files[settings->kind] = shader_files;
    viewer->renderers[settings->kind] = renderer;
    if (!named && settings->kind != RENDERER_LEGACY)
        overlay_say(&viewer->overlay, "%s; using renderer %s", error->message,
                    renderer_kinds[settings->kind].name);
    return true;
}

/* The picture begins split, with the mistakes on the right. */
static bool mistakes_show(Viewer *viewer, uint64_t mistakes, Error *error)
{
    viewer->mistaken = mistaken_renderer_create(mistakes, error);
    viewer->right_kind = RENDERER_MISTAKEN;
    viewer->split.divider = 0.5f;
    char names[256];
    choices_join((Choices)CHOICES(catalogue), mistakes, ", ", names, sizeof names);
    snprintf(viewer->mistake_names, sizeof viewer->mistake_names, "wrong: %.56s", names);
    return viewer->mistaken != NULL;
}

const OptionGroup view_groups[] = {
    SCENE_GROUPS, RENDERER_GROUPS, {"Porting", mistake_options, 0}, {0}};

Status view_run(void *arguments, const TextList *operands, Error *error)
{
    (void)operands;
    Viewer viewer = {
        .given = arguments,
        .right_kind = -1,
        .overlay = {.panel = {.controls = {viewer_sections, &viewer, &viewer.now.settings}},
                    .hint = "Drag to turn it. Right-click or press H for the panel"},
        .changed = true,
    };
    Arguments *given = arguments;
    bool ok = catalogue_accept(given->mistakes, &given->settings, error) &&
              command_begin_window(given, &viewer.scene, error);
    viewer.now = *viewer.given;
    viewer_begin_scene(&viewer, &viewer.given->settings);
    ok = ok && (!given->mistakes || mistakes_show(&viewer, given->mistakes, error)) &&
         viewer_open(&viewer, error);
    if (ok)
        window_run(&(WindowClient){&viewer, viewer_draw, viewer_take_key, viewer_take_button,
                                   viewer_take_move, on_poll, on_close});
    on_close(&viewer);
    split_free(&viewer.split);
    scene_free(&viewer.scene);
    parsed_free(&viewer.scene_names);
    return ok ? STATUS_OK : STATUS_ERROR;
}
