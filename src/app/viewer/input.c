/* Passes each key, button and move of the pointer to the part of the viewer that it is for. */
#include <math.h>

#include "app/viewer/viewer.h"
#include "scene/camera.h"

/* In pixels of a screen of the usual density. */
enum { DIVIDER_GRIP = 12, CLICK_REACH = 3 };

static const float light_degrees_a_height = 180;

static void digit_press(Viewer *viewer, int digit)
{
    const ShelfKind kind = viewer->shelves[SHELF_COLORS].own_count ? SHELF_COLORS : SHELF_BUMPS;
    if (digit >= viewer->shelves[kind].count)
        return;
    viewer->shelves[kind].picked = digit;
    overlay_say(&viewer->overlay, "%s map: %s", kind == SHELF_COLORS ? "colour" : "bump",
                viewer_shelf_name(viewer, kind));
}

static void input_taken(Viewer *viewer)
{
    viewer->overlay.hint = NULL;
    viewer->stale = true;
    viewer_change(viewer);
}

void viewer_take_key(void *state, int key, bool down)
{
    Viewer *viewer = state;
    if (key >= KEY_LEFT && key <= KEY_DOWN) {
        if (viewer->motion.held[key - KEY_LEFT] == down)
            return;
        motion_arrow(&viewer->motion, &viewer->now.settings, key - KEY_LEFT, down,
                     system_seconds());
    } else if (!down) {
        return;
    } else if (key >= '0' && key <= '9') {
        digit_press(viewer, key - '0');
    } else {
        overlay_press_key(&viewer->overlay, key);
    }
    input_taken(viewer);
}

static Drag drag_begun(const Viewer *viewer, Button button)
{
    const float divider = viewer->split.divider * (float)viewer->now.settings.size[0];
    if (button == BUTTON_RIGHT)
        return window_shift_is_down() ? DRAG_LIGHT : DRAG_ROOM;
    if (button == BUTTON_MIDDLE || window_shift_is_down())
        return DRAG_PAN;
    const bool on_divider = fabsf(viewer->pointer.x - divider) <= DIVIDER_GRIP * window_scale();
    return viewer->right_kind >= 0 && on_divider ? DRAG_DIVIDER : DRAG_OBJECT;
}

void viewer_take_button(void *state, Button button, bool down, int x, int y)
{
    Viewer *viewer = state;
    Overlay *overlay = &viewer->overlay;
    const bool wheel = button == WHEEL_UP || button == WHEEL_DOWN;
    viewer->pointer = (vec2s){{(float)x, (float)y}};
    if (!down && (wheel || viewer->drag == DRAG_NONE))
        return;
    if (!down) {
        if (viewer->drag == DRAG_OBJECT)
            motion_release(&viewer->motion, system_seconds());
        if (viewer->drag == DRAG_ROOM && !viewer->dragged)
            overlay_toggle_panel(overlay);
        viewer->drag = DRAG_NONE;
    } else if (viewer->drag == DRAG_NONE && panel_covers(&overlay->panel, x)) {
        panel_press(&overlay->panel, button, x, y);
    } else if (wheel) {
        viewer_zoom(viewer, button == WHEEL_UP ? 1 : -1);
    } else {
        viewer->drag = drag_begun(viewer, button);
        viewer->pressed_at = viewer->pointer;
        viewer->dragged = false;
        if (viewer->drag == DRAG_OBJECT)
            motion_grab(&viewer->motion, system_seconds());
    }
    input_taken(viewer);
}

static void light_drag(Viewer *viewer, vec2s from, vec2s to)
{
    const Settings shown = viewer_settings(viewer);
    const float a_pixel = light_degrees_a_height / (float)shown.size[1];
    camera_move_light(&shown, (vec2s){{(to.x - from.x) * a_pixel, (from.y - to.y) * a_pixel}},
                      viewer->now.settings.light);
}

void viewer_take_move(void *state, int x, int y)
{
    Viewer *viewer = state;
    Settings *settings = &viewer->now.settings;
    const vec2s from = viewer->pointer, to = {{(float)x, (float)y}};

    /* A hand shakes a little during a right click, and that does not turn the room. */
    viewer->dragged =
        viewer->dragged || hypotf(to.x - viewer->pressed_at.x, to.y - viewer->pressed_at.y) >
                               CLICK_REACH * window_scale();
    if (viewer->drag == DRAG_ROOM && !viewer->dragged)
        return;
    viewer->pointer = to;
    switch (viewer->drag) {
    case DRAG_NONE:
        if (panel_point(&viewer->overlay.panel, x, y)) {
            viewer->overlay_changed = true;
            window_redraw(0);
        }
        return;
    case DRAG_OBJECT:
        motion_drag(&viewer->motion, settings, from, to, system_seconds());
        break;
    case DRAG_PAN:
        motion_pan(settings, viewer_settings(viewer).distance, from, to);
        break;
    case DRAG_ROOM:
        motion_look(settings, from, to);
        viewer->stale = true; /* a sphere map follows the room */
        break;
    case DRAG_LIGHT:
        light_drag(viewer, from, to);
        break;
    case DRAG_DIVIDER:
        viewer->split.divider = fminf(fmaxf(to.x / (float)settings->size[0], 0), 1);
        break;
    }
    viewer_change(viewer);
}
