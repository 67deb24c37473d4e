/* What the window keeps from one call of viewer_draw() to the next. */
#ifndef EMBM_APP_VIEWER_DISPLAY_H
#define EMBM_APP_VIEWER_DISPLAY_H

#include "render/supersample.h"

/* All zeros is a window that has shown nothing yet. */
typedef struct {
    Supersampler supersampler;
    double frame_ms;
} Display;

void display_free(Display *display);

#endif
