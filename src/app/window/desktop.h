/* Facts about the desktop, the window and the keyboard that GLUT lacks. Each system has a file. */
#ifndef EMBM_APP_WINDOW_DESKTOP_H
#define EMBM_APP_WINDOW_DESKTOP_H

#include <stdbool.h>

enum { KEY_CODE_COUNT = 256 };

/* Call this before GLUT starts. Returns the desktop's scale factor, as window_scale() defines it,
 * or 0 if that is unknown. */
float desktop_connect(void);

/* Why GLUT could not start, if the system knows better than GLUT's own `message`. */
const char *desktop_explain(const char *message);

/* For the functions below, the window's context must be current. */

/* Whether another program has destroyed the window. */
bool desktop_window_is_gone(void);

/* The physical key behind one of window.h's keys, the same with and without Shift; 0 if unknown. */
int desktop_key_code(int key);

/* From now on, a key that is held sends no release until it is let go. */
void desktop_repeat_presses_only(void);

/* Whether every key is up, and no repeat can still be waiting to be read. */
bool desktop_keys_are_up(void);

bool desktop_caps_lock_is_on(void);

#endif
