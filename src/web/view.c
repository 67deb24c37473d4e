/* The scene on show: loading it from a command line, and drawing it. */
#include <string.h>

#include "app/legend.h"
#include "base/console.h"
#include "mistakes/catalogue.h"
#include "mistakes/painter.h"
#include "render/supersample.h"
#include "web/web.h"

Page page;

const OptionGroup view_groups[] = {
    SCENE_GROUPS, {"Renderer", renderer_options, 0}, {"Porting", mistake_options, 0}, {0}};

const char *const map_option_names[MAP_COUNT] = {
    [MAP_HEIGHTS] = "--height", [MAP_NORMALS] = "--normal",  [MAP_COLOR] = "--color",
    [MAP_GLOSS] = "--gloss",    [MAP_ENVIRONMENT] = "--env", [MAP_DUDV] = "--dudv",
    [MAP_ENV2D] = "--env2d",
};

bool page_report(bool ok, const Error *error)
{
    if (!ok)
        console_error("embm", error);
    return ok;
}

Settings page_settings(void)
{
    Settings settings = page.now;
    settings_spell_out(&settings, &page.scene.mesh);
    settings_resolve(&settings, &page.scene.mesh);
    settings.scene = page.now.scene;
    return settings;
}

/* If the error is that of a file in the scene, puts the file's option before it. */
static void origin_blame(const Origin *origin, const char *option, Error *error)
{
    if (strcmp(origin->failure.message, error->message) != 0)
        return;
    *error = origin->failure;
    error_prefix(error, option);
}

/* After a failure the scene may hold some of the new maps, until a command line succeeds. */
Status view_run(void *arguments, const TextList *operands, Error *error)
{
    (void)operands;
    Arguments *given = arguments;
    Parsed *parsed = (Parsed *)given->parsed;
    memset(parsed->typed, 0, sizeof parsed->typed); /* the page marks idle options itself */
    if (!catalogue_accept(given->mistakes, &given->settings, error) ||
        !command_begin_window(given, &page.scene, error)) {
        origin_blame(&page.scene.mesh_origin, "--mesh", error);
        for (Map map = 0; map < MAP_COUNT; map++)
            origin_blame(&page.scene.map_origins[map], map_option_names[map], error);
        return STATUS_ERROR;
    }

    /* The settings outlive the command, so the page takes over the paths that they point to. */
    parsed_free(&page.parsed);
    page.parsed = *parsed;
    *parsed = (Parsed){0};
    page.given = *given;
    page.given.parsed = &page.parsed;
    page.now = given->settings;
    page.motion.clock = page.now.time;
    return STATUS_OK;
}

static void renderer_drop(void)
{
    renderer_close(page.renderer);
    page.renderer = NULL;
    page.display = (Display){0};
}

int web_open_renderer(void)
{
    static uint64_t mistakes;
    static bool wants_cpu;
    const bool needs_cpu = page.given.renderer.kind == RENDERER_CPU || page.given.mistakes ||
                           page.now.sampler.wrap == WRAP_BORDER || /* which WebGL lacks */
                           page.now.env_wrap == WRAP_BORDER;
    if (mistakes != page.given.mistakes || wants_cpu != needs_cpu)
        renderer_drop();
    mistakes = page.given.mistakes;
    wants_cpu = needs_cpu;

    Error error;
    for (int kind = wants_cpu ? RENDERER_CPU : RENDERER_ES; !page.renderer && kind <= RENDERER_CPU;
         kind++) {
        page.kind = kind;
        page.renderer = mistakes ? mistaken_renderer_create(mistakes, &error)
                                 : renderer_open(kind, false, context_create_off_screen, &error);
    }
    page_report(page.renderer != NULL, &error);
    return page.kind;
}

void web_use_shaders(const char *folder)
{
    Error error;
    if (!folder)
        renderer_drop();
    if (web_open_renderer() == RENDERER_ES && folder)
        page_report(renderer_load_shaders(page.renderer, RENDERER_ES, folder, &error), &error);
}

void web_present(EffectStep step, bool paused)
{
    page.step = step;
    page.motion.paused = paused;
    page.changed = true;
}

/* A GL renderer's picture is on its canvas already, unless it needs the lod view's legend. */
static bool picture_send(const Frame *frame, Error *error)
{
    if (page.renderer->show && frame->view != VIEW_LOD) {
        js_image("picture", NULL, 0, 0);
        return true;
    }
    Image *picture = page.renderer->read(page.renderer, error);
    if (!picture)
        return false;
    legend_draw(picture, frame);
    uint8_t *texels = picture->data;
    const size_t size = image_row_size(picture) * (size_t)picture->height;
    for (size_t alpha = 3; alpha < size; alpha += 4)
        texels[alpha] = UINT8_MAX;
    js_image("picture", texels, picture->width, picture->height);
    return true;
}

static bool moving_frame_draw(const Frame *frame, Error *error)
{
    const int samples = pace_samples(&page.display.pace, page.now.samples);
    const double start = system_seconds();
    if (!picture_present(page.renderer, frame, samples, error) || !picture_send(frame, error))
        return false;
    display_record(&page.display, page.now.samples, system_seconds() - start);
    return true;
}

static bool refine(const Frame *frame, Error *error)
{
    Renderer *renderer = page.renderer;
    if (!display_refine(&page.display, renderer, frame, page.now.samples, error))
        return false;
    return page.display.refining.count > 0 ||
           ((!renderer->show || renderer->show(renderer, error)) && picture_send(frame, error));
}

Next web_draw(void)
{
    const double now = system_seconds();
    const bool runs = motion_run_clock(&page.motion, &page.now, now);
    const bool moving = motion_advance(&page.motion, &page.now, now) || runs;
    const bool changed = page.changed || moving || page.display.shown == 0;
    page.changed = false;
    if (!changed && page.display.shown >= page.now.samples)
        return NEXT_NEVER;

    Error error;
    Settings settings;
    bool ok = step_prepare(page.step, &settings, &error);
    if (ok) {
        const Frame frame = scene_frame(&page.scene, &settings);
        ok = (changed ? moving_frame_draw : refine)(&frame, &error);
    }
    if (!page_report(ok, &error)) {
        page.display.shown = page.display.refining.count = 0;
        return NEXT_NEVER;
    }
    return moving ? NEXT_FRAME : changed ? NEXT_AFTER_REST : NEXT_AT_ONCE;
}
