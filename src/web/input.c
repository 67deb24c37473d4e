/* The pointer and the keys, passed on to app/viewer/motion.h. */
#include "web/web.h"

/* After a sleep the motion's time is old. A spin or a key would count from then. */
static double wake(void)
{
    const double now = system_seconds();
    motion_advance(&page.motion, &page.now, now);
    page.changed = true;
    return now;
}

/* Events wait while a slow frame is drawn, so only their own times tell a flick from a drag. */
void web_pointer(Gesture gesture, double time, float from_x, float from_y, float to_x, float to_y)
{
    const vec2s from = {{from_x, from_y}}, to = {{to_x, to_y}};
    const double now = wake();
    if (gesture == GESTURE_GRAB)
        motion_grab(&page.motion, time);
    else if (gesture == GESTURE_TURN)
        motion_drag(&page.motion, &page.now, from, to, time);
    else if (gesture == GESTURE_RELEASE)
        motion_release(&page.motion, time);
    else if (gesture == GESTURE_LOOK)
        motion_look(&page.now, from, to);
    else
        motion_pan(&page.now, page_settings().distance, from, to);
    page.motion.now = now;
}

void web_zoom(float notches)
{
    wake();
    page.now.distance = page_settings().distance;
    motion_zoom(&page.now, notches);
}

void web_arrow(int arrow, bool down)
{
    motion_arrow(&page.motion, &page.now, arrow, down, wake());
}

void web_spin(bool on)
{
    if (page.motion.spinning != on)
        motion_toggle_spin(&page.motion, &page.now, wake());
}
