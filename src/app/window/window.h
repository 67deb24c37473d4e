/* The GLUT window. It draws only when asked to, and otherwise sleeps. */
#ifndef EMBM_APP_WINDOW_WINDOW_H
#define EMBM_APP_WINDOW_WINDOW_H

#include "render/gl/context.h"
#include "texture/image.h"

/* A key is its ASCII code, or one of these. */
enum { KEY_ESCAPE = 27, KEY_LEFT = 256, KEY_UP, KEY_RIGHT, KEY_DOWN, KEY_HOME, KEY_F1, KEY_F11 };

typedef enum { BUTTON_LEFT, BUTTON_MIDDLE, BUTTON_RIGHT, WHEEL_UP, WHEEL_DOWN } Button;

/* Each function gets `state`. The pointer's x and y are pixels from the top left. */
typedef struct {
    void *state;
    void (*draw)(void *state, int width, int height);
    void (*key)(void *state, int key, bool down); /* a held key does not repeat */
    void (*button)(void *state, Button button, bool down, int x, int y); /* optional */
    void (*move)(void *state, int x, int y);
    void (*poll)(void *state);  /* ten times a second */
    void (*close)(void *state); /* the last moment at which GL can be called */
} WindowClient;

/* The window gets window_scale() times this size. */
bool window_open(const char *title, int width, int height, Error *error);

/* How much larger the desktop wants things drawn: 1 at 96 dots an inch or fewer, 2 at 192. Ask
 * after window_open(). All other sizes and places here are in the screen's real pixels. */
float window_scale(void);

/* Whether Shift was down when a mouse button last went down or up. */
bool window_shift_is_down(void);

/* A context that draws into the window's back buffer. A ContextSource. */
Context *window_context(Profile profile, Error *error);

/* Runs until window_quit(), or until the user closes the window. */
void window_run(const WindowClient *client);

void window_quit(void);
void window_set_title(const char *title);
void window_toggle_full_screen(void);

/* Asks for a call of `draw`, after this many seconds. */
void window_redraw(double delay);

/* Rectangles of the back buffer, as four channels of SAMPLE_U8. What another context drew must be
 * finished first. window_read() fills an image that has its size and memory already. */
void window_read(Image *image, int left, int top);
void window_write(const Image *image, int left, int top);

/* Returns when the back buffer is free to draw in, and all that the window's own context has drawn
 * is there. */
void window_wait(void);

/* Shows the back buffer. */
void window_swap(void);

#endif
