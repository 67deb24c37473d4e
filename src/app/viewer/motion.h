/* How the pointer, the arrow keys and time move the object and the room. */
#ifndef EMBM_APP_VIEWER_MOTION_H
#define EMBM_APP_VIEWER_MOTION_H

#include "scene/settings.h"

enum { ARROW_COUNT = 4, TRAIL_LENGTH = 16 };

/* Moves of the pointer within a few milliseconds, added up. */
typedef struct {
    double time; /* of the first move */
    int moves;
    vec3s turn;
} Step;

/* All zeros is at rest. Times are seconds on any one clock. */
typedef struct {
    double now;             /* the time up to which the object has been turned */
    bool held[ARROW_COUNT]; /* left, up, right, down */
    double held_since[ARROW_COUNT];
    bool spinning;
    vec3s spin; /* radians a second, about this eye-space vector */

    double grabbed;           /* when the drag began */
    Step trail[TRAIL_LENGTH]; /* the end of a drag, newest first; it gives a flick's speed */

    bool paused;              /* the scene's clock stands still */
    double clock, clock_read; /* the scene's time, and when that was last advanced */
} Motion;

/* Whether the picture depends on the scene's clock. */
bool motion_has_clock(const Settings *settings);

/* Moves the scene's clock on to `now`, and sets settings->time. Returns whether it is running. */
bool motion_run_clock(Motion *motion, Settings *settings, double now);

/* Turns the object as the spin and the held keys have done up to `now`. Returns whether the object
 * is moving. */
bool motion_advance(Motion *motion, Settings *settings, double now);

void motion_arrow(Motion *motion, Settings *settings, int arrow, bool down, double now);
void motion_toggle_spin(Motion *motion, Settings *settings, double now);

/* A drag of the trackball. Points are pixels from the top left. */
void motion_grab(Motion *motion, double now);
void motion_drag(Motion *motion, Settings *settings, vec2s from, vec2s to, double now);
void motion_release(Motion *motion, double now);

/* Drags the room, so that what is under the pointer stays there. */
void motion_look(Settings *settings, vec2s from, vec2s to);

/* Drags the object across the picture. `distance` is the eye's, since settings->distance may be
 * unset. */
void motion_pan(Settings *settings, float distance, vec2s from, vec2s to);

/* Notches of the wheel; positive is closer. */
void motion_zoom(Settings *settings, float notches);

#endif
