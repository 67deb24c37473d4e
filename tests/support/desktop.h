/* A real window on a display of the test's own, driven with xdotool. */
#ifndef EMBM_TESTS_DESKTOP_H
#define EMBM_TESTS_DESKTOP_H

#include "drivers.h"

/* cmocka's group set-up and tear-down: start Xvfb and set DISPLAY; end it. */
int desktop_start(void **state);
int desktop_stop(void **state);

/* Starts `command` (variables, then a program) in the scratch folder, with its output in the files
 * "stdout" and "stderr" there. Waits for its window, and puts the pointer in its corner. */
void desktop_launch(const char *command);

/* Runs xdotool. The window is at the screen's top left, and "$WINDOW" names it. */
void desktop_do(const char *arguments);

/* The same while the program is stopped, as if one frame took all that time. */
void desktop_do_in_one_frame(const char *arguments);

/* Waits until the program says that it has taken all input and finished its picture. Fails if it
 * never does. */
void desktop_wait_for_rest(void);

/* What the window shows now, as RGB. The caller frees it. */
Image desktop_screenshot(void);

/* Presses Esc, and returns the exit status. */
int desktop_quit(void);

/* The same, and requires status 0 and nothing on standard error. */
void desktop_quit_cleanly(void);

/* Presses P, and returns what follows `option` in the command line that the window prints; "" if
 * the option is not there. */
const char *desktop_printed(const char *option);

#endif
