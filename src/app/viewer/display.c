/* Puts the picture into the window: a frame while anything moves, and then the refined one. */
#include <string.h>

#include "app/legend.h"
#include "app/viewer/viewer.h"
#include "app/window/window.h"
#include "render/supersample.h"

static const double shortest_frame = 1.0 / 240; /* for drivers that do not wait for the display */

/* Puts the renderer's picture into the back buffer, unless a GL renderer has done so. */
static bool picture_write(Renderer *renderer, const Frame *frame, Error *error)
{
    if (renderer->show && frame->view != VIEW_LOD)
        return true;
    Image *picture = renderer->read(renderer, error);
    if (!picture)
        return false;
    legend_draw(picture, frame);
    window_write(picture, 0, 0);
    return true;
}

/* Shows again the picture that the last steps finished. */
static bool picture_show(Renderer *renderer, const Frame *frame, Error *error)
{
    const bool ok = !renderer->show || renderer->show(renderer, error);
    renderer->finish(renderer);
    return ok && picture_write(renderer, frame, error);
}

/* The clock runs from when the driver has a back buffer free until the picture is in it. A driver
 * that waits for the display does so outside that time. */
static bool moving_frame_draw(Viewer *viewer, const Frame *frame, Error *error)
{
    Display *display = &viewer->display;
    Renderer *renderer = viewer_renderer(viewer);
    const int limit = viewer->now.settings.samples, samples = pace_samples(&display->pace, limit);
    display->refining.count = 0;
    window_wait();
    const double start = system_seconds();
    if (!picture_present(renderer, frame, samples, error) || !picture_write(renderer, frame, error))
        return false;
    window_wait();
    display_record(display, limit, system_seconds() - start);
    return true;
}

static void divider_draw(const Viewer *viewer, int width, int height)
{
    const int x = split_column(&viewer->split, width);
    Image line;
    if (image_alloc(&line, 2, height, 4, SAMPLE_U8, &(Error){0})) {
        memset(line.data, 255, image_row_size(&line) * (size_t)height);
        window_write(&line, x - 1, 0);
        image_free(&line);
    }
    overlay_label(viewer_side_name(viewer, false), x, false, width, height);
    overlay_label(viewer_side_name(viewer, true), x, true, width, height);
}

static void overlay_show(Viewer *viewer, int width, int height)
{
    const int samples = viewer->display.frame_samples;
    snprintf(viewer->overlay.panel.footer, sizeof viewer->overlay.panel.footer,
             "%.1f ms for %d sample%s", viewer->display.frame_ms, samples, samples == 1 ? "" : "s");
    if (viewer->right_kind >= 0)
        divider_draw(viewer, width, height);
    overlay_draw(&viewer->overlay, width, height);
    window_swap();
}

void viewer_draw(void *state, int window_width, int height)
{
    Viewer *viewer = state;
    const int width = panel_place(&viewer->overlay.panel, window_width, height);
    Display *display = &viewer->display;
    Settings *settings = &viewer->now.settings;
    const double start = system_seconds();
    const bool clock_runs = motion_run_clock(&viewer->motion, settings, start);
    const bool moving = motion_advance(&viewer->motion, settings, start) || clock_runs;
    const bool changed = viewer->changed || moving || display->shown == 0 ||
                         width != settings->size[0] || height != settings->size[1];
    const bool overlay_changed = viewer->overlay_changed;
    viewer->changed = viewer->overlay_changed = false;
    viewer_resize(viewer, width, height);
    viewer_refresh(viewer);

    const Frame frame = scene_frame(&viewer->scene, settings);
    Error error;
    bool ok = scene_suit_renderer(&viewer->scene, viewer_renderer(viewer)->show != NULL, &error);
    if (!ok) {
        display->shown = 0;
    } else if (changed || settings->samples == 1) {
        ok = moving_frame_draw(viewer, &frame, &error);
    } else if (display->refining.count > 0 || display->shown < settings->samples) {
        Renderer *renderer = viewer_renderer(viewer);
        ok = display_refine(display, renderer, &frame, settings->samples, &error) &&
             (display->refining.count > 0 || picture_show(renderer, &frame, &error));
    } else {
        /* A draw that nobody asked for means that the window was uncovered. A driver without
         * framebuffer objects read the picture from the back buffer, where GL does not define what
         * a covered part holds. So the picture is shown, and then drawn again. */
        ok = picture_show(viewer_renderer(viewer), &frame, &error);
        display->shown -= !overlay_changed;
    }
    if (!ok)
        display->shown = display->refining.count = 0;
    if (!ok && viewer_hand_over(viewer, &error))
        return;
    overlay_complain(&viewer->overlay, PROBLEM_FRAME, ok ? NULL : &error);
    if (display->refining.count == 0)
        overlay_show(viewer, width, height);

    if (moving)
        window_redraw(start + shortest_frame - system_seconds());
    else if (ok && display->shown < settings->samples)
        window_redraw(changed ? REST_BEGINS : 0);
}
