/* What the window keeps from one call of viewer_draw() to the next. */
#ifndef EMBM_APP_VIEWER_DISPLAY_H
#define EMBM_APP_VIEWER_DISPLAY_H

#include "render/pace.h"
#include "render/renderer.h"

/* All zeros is a window that has shown nothing yet. */
typedef struct {
    Pace pace;
    int shown;       /* samples a pixel of the picture on the screen; 0 if drawing failed */
    Steps refining;  /* the better picture that is under way at rest; its count is 0 if none is */
    double frame_ms; /* of the last frame that moved */
    int frame_samples;
} Display;

#endif
