/* Text over the picture in the window: a hint, messages, errors and the help. */
#ifndef EMBM_APP_WINDOW_OVERLAY_H
#define EMBM_APP_WINDOW_OVERLAY_H

#include "app/window/keys.h"
#include "texture/image.h"

typedef enum { PROBLEM_SHADER, PROBLEM_FILES, PROBLEM_FRAME, PROBLEM_COUNT } Problem;

typedef struct {
    const Binding *bindings;
    const void *state; /* for the bindings */
    const char *hint;  /* shown while it is not NULL */
    bool help;
    char footer[256];              /* ends the help */
    Error problems[PROBLEM_COUNT]; /* each is shown while it is not empty */
    Error message;                 /* shown for a few seconds */
    double message_end;
} Overlay;

void overlay_say(Overlay *overlay, const char *format, ...) PRINTF_LIKE(2, 3);

/* Says the value of a row's setting, if it has one. Takes NULL too. */
void overlay_say_setting(Overlay *overlay, const Binding *row);

/* Says that a file was saved, or else says and prints the error. */
void overlay_say_saved(Overlay *overlay, bool ok, const char *name, const Error *error);

/* Saves a screenshot under a new name if it was `drawn`, says how that went, and frees it. */
void overlay_save_picture(Overlay *overlay, bool drawn, Image *picture, Error *error);

/* Prints a new error, and shows it until the next call for its kind. NULL clears it. */
void overlay_complain(Overlay *overlay, Problem kind, const Error *error);

/* Whether a message has just run out, so that the window needs drawing. */
bool overlay_poll(Overlay *overlay);

/* Draws into the back buffer of a window of this size. */
void overlay_draw(const Overlay *overlay, int width, int height);

/* A short text on its own dark panel. */
void overlay_label(const char *text, int left, int top, int width, int height);

#endif
