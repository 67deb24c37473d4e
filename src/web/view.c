/* The scene on show: loading it from a command line, and drawing it. */
#include <string.h>

#include "app/legend.h"
#include "app/operands.h"
#include "app/picture.h"
#include "mistakes/catalogue.h"
#include "render/supersample.h"
#include "web/web.h"

Page page;

const OptionGroup view_groups[] = {
    SCENE_GROUPS, {"Renderer", renderer_options, 0}, {"Porting", mistake_options, 0}, {0}};

bool page_report(bool ok, const Error *error)
{
    if (!ok)
        fprintf(stderr, "embm: %s\n", error->message);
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

/* WebGL has no border colour. */
static bool wants_cpu(const Arguments *given)
{
    return given->renderer.kind == RENDERER_CPU || given->settings.sampler.wrap == WRAP_BORDER ||
           given->settings.env_wrap == WRAP_BORDER;
}

void web_close_renderer(void)
{
    renderer_close(page.renderer);
    page.renderer = NULL;
    page.display = (Display){0};
}

/* After a failure the scene may hold some of the new maps. The worker then runs the old command
 * line again. */
Status view_run(void *arguments, const TextList *operands, Error *error)
{
    (void)operands;
    Arguments *given = arguments;
    if (!catalogue_accept(given->mistakes, &given->settings, error) ||
        !command_begin_window(given, &page.scene, error))
        return STATUS_ERROR;
    if (given->mistakes != page.given.mistakes || wants_cpu(given) != wants_cpu(&page.given))
        web_close_renderer();

    /* The settings outlive the command, so the page takes over the paths that they point to. */
    Parsed *parsed = (Parsed *)given->parsed;
    parsed_free(&page.parsed);
    page.parsed = *parsed;
    *parsed = (Parsed){0};

    page.given = *given;
    page.given.parsed = &page.parsed;
    page.now = given->settings;
    page.motion.clock = page.now.time;
    page.changed = true;
    return STATUS_OK;
}

static bool renderer_ready(Error *error)
{
    if (page.renderer)
        return true;
    page.kind = RENDERER_CPU;
    if (page.given.mistakes) {
        page.renderer =
            renderer_open_mistaken(page.given.mistakes, &(RendererSettings){.kind = -1}, error);
        return page.renderer != NULL;
    }
    if (!wants_cpu(&page.given))
        page.renderer = renderer_open(RENDERER_ES, false, context_create_off_screen, error);
    if (page.renderer)
        page.kind = RENDERER_ES;
    else
        page.renderer = renderer_open(RENDERER_CPU, false, NULL, error);
    return page.renderer != NULL;
}

/* A GL renderer's picture is on its canvas already, unless it needs the lod view's legend. */
static bool picture_send(const Frame *frame, Error *error)
{
    if (page.renderer->show && frame->view != VIEW_LOD) {
        js_present();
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

    /* A picture of the room, for technique dudv, follows the camera. */
    Error error;
    bool ok = renderer_ready(&error) && (!changed || scene_update(&page.scene, &page.now, &error));
    if (ok) {
        const Frame frame = scene_frame(&page.scene, &page.now);
        ok = (changed ? moving_frame_draw : refine)(&frame, &error);
    }
    if (!page_report(ok, &error)) {
        page.display.shown = page.display.refining.count = 0;
        return NEXT_NEVER;
    }
    return moving ? NEXT_FRAME : changed ? NEXT_AFTER_REST : NEXT_AT_ONCE;
}

bool web_screenshot(const char *path)
{
    Error error;
    Image picture = {0};
    page.display.refining.count = 0; /* the renderer is about to lose the steps done so far */
    const bool ok = renderer_ready(&error) && scene_update(&page.scene, &page.now, &error) &&
                    picture_of_scene(page.renderer, &page.scene, &page.now, &picture, &error) &&
                    image_save(path, &picture, &error);
    image_free(&picture);
    return page_report(ok, &error);
}

const char *web_file_option(const char *path)
{
    Error error;
    const char *option = operand_option(path, &page.now.read, &error);
    page_report(option != NULL, &error);
    return option;
}

Naming web_file_naming(const char *path)
{
    return mesh_extension_is_known(path)      ? NAMED_AS_MESH
           : texture_extension_is_known(path) ? NAMED_AS_IMAGE
                                              : NAMED_OTHERWISE;
}
