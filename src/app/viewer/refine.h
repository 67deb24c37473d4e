/* How many samples the picture on the screen has, for the window and for the page.
 *
 * While anything moves, each frame gets as many samples a pixel as render/pace.h allows. At rest a
 * better picture is drawn, a few steps between each look at the input. When that picture has all
 * its samples, drawing stops. */
#ifndef EMBM_APP_VIEWER_REFINE_H
#define EMBM_APP_VIEWER_REFINE_H

#include "render/pace.h"
#include "render/renderer.h"

#define REST_BEGINS 0.05 /* seconds after the last change */

/* All zeros has shown nothing yet. */
typedef struct {
    Pace pace;
    int shown;       /* samples a pixel of the picture on the screen; 0 if drawing failed */
    Steps refining;  /* progress on the better picture; count is 0 unless one is under way */
    double frame_ms; /* of the last frame that moved */
    int frame_samples;
} Display;

/* Notes that a frame of pace_samples() is on the screen, and how long it took. `limit` is the
 * user's number of samples. */
void display_record(Display *display, int limit, double seconds);

/* Draws some steps of the better picture. Once the picture is complete, refining.count is 0, and
 * the caller shows the picture. */
bool display_refine(Display *display, Renderer *renderer, const Frame *frame, int limit,
                    Error *error);

#endif
