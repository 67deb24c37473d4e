/* What GLUT does not tell of its window and the keyboard. The window's context must be current. */
#ifndef EMBM_APP_WINDOW_X11_H
#define EMBM_APP_WINDOW_X11_H

#include <stdbool.h>

enum { KEY_CODE_COUNT = 256 };

/* Xlib would print a page and exit with status 1. What fails is found out by its result. */
void x11_ignore_errors(void);

/* The desktop's Xft.dpi, or 0. Needs no window. */
float x11_dots_an_inch(void);

/* Whether another program has destroyed the window. */
bool x11_window_is_gone(void);

/* The physical key behind one of window.h's keys, the same with and without Shift; 0 if unknown. */
int x11_key_code(int key);

/* By default X repeats a held key as a release and a press, which look like real ones. */
void x11_repeat_presses_only(void);

/* Whether every key is up, and no repeat can still be waiting to be read. */
bool x11_keys_are_up(void);

bool x11_caps_lock_is_on(void);

#endif
