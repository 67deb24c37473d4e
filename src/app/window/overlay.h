/* Text over the picture in the window: a hint, messages and errors; and the panel beside it. */
#ifndef EMBM_APP_WINDOW_OVERLAY_H
#define EMBM_APP_WINDOW_OVERLAY_H

#include "app/window/panel.h"
#include "texture/image.h"

typedef enum { PROBLEM_SHADER, PROBLEM_FILES, PROBLEM_FRAME, PROBLEM_COUNT } Problem;

typedef struct {
    Panel panel;
    const char *hint;              /* shown while it is not NULL */
    Error problems[PROBLEM_COUNT]; /* each is shown while it is not empty */
    Error message;                 /* shown for a few seconds */
    double message_end;
} Overlay;

void overlay_say(Overlay *overlay, const char *format, ...) PRINTF_LIKE(2, 3);

/* Acts on a key, and says the new value if the key changes a setting. */
void overlay_press_key(Overlay *overlay, int key);

/* Says that a file was saved, or else says and prints the error. */
void overlay_say_saved(Overlay *overlay, bool ok, const char *name, const Error *error);

/* Saves a screenshot under a new name if it was `drawn`, says how that went, and frees it. */
void overlay_save_picture(Overlay *overlay, bool drawn, Image *picture, Error *error);

/* Prints a new error, and shows it until the next call for its kind. NULL clears it. */
void overlay_complain(Overlay *overlay, Problem kind, const Error *error);

/* Whether a message has just run out, so that the window needs drawing. */
bool overlay_poll(Overlay *overlay);

/* Opens or closes the panel. */
void overlay_toggle_panel(Overlay *overlay);

/* Draws into the back buffer, over a picture of this size and beside it. */
void overlay_draw(const Overlay *overlay, int width, int height);

/* A short text on a dark plate at the top of the picture, to one side of the column x. */
void overlay_label(const char *text, int x, bool right, int width, int height);

#endif
