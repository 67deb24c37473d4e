/* The sum of a picture's samples. A driver that can blend into 16 bits keeps the sum itself. From
 * any other driver each sample is read back, and the sum is kept in memory. */
#ifndef EMBM_RENDER_GL_SUM_H
#define EMBM_RENDER_GL_SUM_H

#include "render/gl/draw.h"
#include "render/renderer.h"

typedef struct {
    int left, bottom, width, height; /* in GL's window coordinates */
} Scissor;

/* All zeros is an empty sum. */
typedef struct {
    Scissor box; /* holds the object; outside it every sample is the same */
    Target target;
    Image totals; /* in place of the target */
} Sum;

/* As Renderer.draw_steps. One step draws one sample. */
bool sum_draw_steps(Sum *sum, Drawer *drawer, const Frame *frame, Steps steps, Error *error);

/* As Renderer.show. */
bool sum_show(Drawer *drawer, Error *error);

void sum_free(Sum *sum);

#endif
