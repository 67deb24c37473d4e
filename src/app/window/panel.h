/* The panel of settings at the window's right edge. The picture makes room for it. */
#ifndef EMBM_APP_WINDOW_PANEL_H
#define EMBM_APP_WINDOW_PANEL_H

#include "app/window/keys.h"
#include "app/window/window.h"

typedef struct {
    Controls controls;
    bool open;
    char footer[128]; /* shown while the pointer is on no row */

    int picked;          /* the section that stays unfolded when not all of them fit */
    const void *pointed; /* the Section or the Binding under the pointer, or NULL */
    int window[2];       /* the window's size */
} Panel;

/* The width of a letter on this screen. A letter is twice as high. */
int panel_letter_width(void);

/* Notes the window's size, and returns the width that is left for the picture. */
int panel_place(Panel *panel, int width, int height);

bool panel_covers(const Panel *panel, int x);

/* Follows the pointer, and returns whether the panel needs drawing again. */
bool panel_point(Panel *panel, int x, int y);

/* A button has gone down on the panel. */
void panel_press(Panel *panel, Button button, int x, int y);

void panel_draw(const Panel *panel);

#endif
