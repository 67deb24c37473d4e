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

void web_grab(double time)
{
    wake();
    motion_grab(&page.motion, time);
}

void web_turn(float from_x, float from_y, float to_x, float to_y, double time)
{
    wake();
    motion_drag(&page.motion, &page.now, (vec2s){{from_x, from_y}}, (vec2s){{to_x, to_y}}, time);
}

/* Events wait while a slow frame is drawn, so only their own times tell a flick from a drag. */
void web_release(double time)
{
    const double now = wake();
    motion_release(&page.motion, time);
    page.motion.now = now;
}

void web_look(float from_x, float from_y, float to_x, float to_y)
{
    wake();
    motion_look(&page.now, (vec2s){{from_x, from_y}}, (vec2s){{to_x, to_y}});
}

void web_pan(float from_x, float from_y, float to_x, float to_y)
{
    wake();
    motion_pan(&page.now, page_settings().distance, (vec2s){{from_x, from_y}},
               (vec2s){{to_x, to_y}});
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

void web_pause(bool on)
{
    wake();
    page.motion.paused = on;
}
