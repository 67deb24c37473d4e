/* While anything moves, the window gets one sample a pixel. At rest it gathers more, one between
 * each look at the input, and when it has them all it stops drawing. */
#include <string.h>

#include "app/legend.h"
#include "app/viewer/viewer.h"
#include "app/window/window.h"
#include "texture/lettering.h"

static const double shortest_frame = 1.0 / 240; /* for drivers that do not wait for the display */
static const double rest_begins = 0.05;         /* seconds after the last change */

bool viewer_picture(Viewer *viewer, Image *picture, Error *error)
{
    viewer_refresh(viewer);
    const Frame frame = scene_frame(&viewer->scene, &viewer->now.settings);
    if (!picture_render(viewer_renderer(viewer), &frame, viewer->now.settings.samples, picture,
                        error))
        return false;
    legend_draw(picture, &frame);
    return true;
}

static void picture_write(Image *picture, const Frame *frame)
{
    legend_draw(picture, frame);
    window_write(picture, 0, 0);
}

/* A GL renderer draws straight into the back buffer. */
static bool single_sample_show(Viewer *viewer, const Frame *frame, Error *error)
{
    Renderer *renderer = viewer_renderer(viewer);
    const int kind = viewer->now.renderer.kind;
    const double start = system_seconds();
    if (!renderer->draw(renderer, frame, error))
        return false;
    if (kind != RENDERER_LEGACY || viewer->overlay.help)
        renderer->finish(renderer);
    viewer->display.frame_ms = (system_seconds() - start) * 1000;

    if (kind == RENDERER_CPU || viewer->right_kind >= 0 || frame->view == VIEW_LOD) {
        Image *picture = renderer->read(renderer, error);
        if (!picture)
            return false;
        picture_write(picture, frame);
    }
    return true;
}

static bool mean_show(const Viewer *viewer, const Frame *frame, Error *error)
{
    Image mean;
    if (!supersampler_mean(&viewer->display.supersampler, &mean, error))
        return false;
    picture_write(&mean, frame);
    image_free(&mean);
    return true;
}

static void divider_draw(const Viewer *viewer, int width, int height)
{
    const int x = split_column(&viewer->split, width);
    const char *left = viewer_side_name(viewer, false);
    Image line;
    if (image_alloc(&line, 2, height, 4, SAMPLE_U8, &(Error){0})) {
        memset(line.data, 255, image_row_size(&line) * (size_t)height);
        window_write(&line, x - 1, 0);
        image_free(&line);
    }
    overlay_label(left, x - ((int)strlen(left) + 2) * LETTER_WIDTH, 10, width, height);
    overlay_label(viewer_side_name(viewer, true), x + 6, 10, width, height);
}

static void overlay_show(Viewer *viewer, int width, int height)
{
    snprintf(viewer->overlay.footer, sizeof viewer->overlay.footer, "%.1f ms a frame",
             viewer->display.frame_ms);
    if (viewer->right_kind >= 0)
        divider_draw(viewer, width, height);
    overlay_draw(&viewer->overlay, width, height);
    window_swap();
}

/* Each sample is sharper, and so noisier, than a lone one: fewer than four would be a step back. */
static bool worth_showing(int count, int samples)
{
    return count == samples || (count >= 4 && (count & (count - 1)) == 0);
}

void viewer_draw(void *state, int width, int height)
{
    Viewer *viewer = state;
    Settings *settings = &viewer->now.settings;
    Supersampler *sampler = &viewer->display.supersampler;
    const double start = system_seconds();
    const bool moving = viewer_advance(viewer, start);

    /* A draw that nobody asked for means that the window was uncovered, and GL does not define
     * what was read from the covered part. */
    const bool uncovered = sampler->count == settings->samples && !viewer->overlay_changed;
    const bool changed = viewer->changed || moving || uncovered || width != settings->size[0] ||
                         height != settings->size[1];
    viewer->changed = viewer->overlay_changed = false;
    viewer_resize(viewer, width, height);
    viewer_refresh(viewer);

    const Frame frame = scene_frame(&viewer->scene, settings);
    const int samples = settings->samples;
    Error error;
    bool ok = true, show = true;
    if (changed || samples == 1) {
        sampler->count = 0;
        ok = single_sample_show(viewer, &frame, &error);
    } else {
        if (sampler->count < samples)
            ok = supersampler_add(sampler, viewer_renderer(viewer), &frame, samples, &error);
        show = !ok || worth_showing(sampler->count, samples);
        ok = ok && (!show || mean_show(viewer, &frame, &error));
    }
    overlay_complain(&viewer->overlay, PROBLEM_FRAME, ok ? NULL : &error);
    if (show)
        overlay_show(viewer, width, height);

    if (moving)
        window_redraw(start + shortest_frame - system_seconds());
    else if (ok && samples > 1 && sampler->count < samples)
        window_redraw(changed ? rest_begins : 0);
}

void display_free(Display *display)
{
    supersampler_free(&display->supersampler);
}
