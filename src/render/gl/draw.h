/* A GL renderer's state, and the drawing behind gl.c. draw.c draws one sample of a frame, on any of
 * the three APIs, and sum.c averages the samples. */
#ifndef EMBM_RENDER_GL_DRAW_H
#define EMBM_RENDER_GL_DRAW_H

#include "render/gl/device.h"
#include "render/gl/programs.h"
#include "render/gl/state.h"
#include "render/renderer.h"

enum { BUFFER_VERTICES, BUFFER_INDICES, BUFFER_BACKS, BUFFER_COUNT };

typedef struct {
    int left, bottom, width, height; /* in GL's window coordinates */
} Scissor;

typedef struct {
    Renderer base;
    Device device;
    Programs programs;
    GLuint buffers[BUFFER_COUNT], blocks[BLOCK_COUNT];
    uint64_t mesh_serial;  /* of the mesh in BUFFER_VERTICES and BUFFER_INDICES */
    uint64_t backs_serial; /* of the mesh whose negated basis is in BUFFER_BACKS */

    Scissor box;  /* holds the object; outside it every sample is the same */
    Target sum;   /* of the samples so far, if the driver can blend into 16 bits */
    Image totals; /* otherwise each sample is read back, and added here */
} GlRenderer;

/* Clears the picture and draws the object as `sample` sees it. The background changes slowly from
 * pixel to pixel, so it is always drawn as `frame` sees it, from each pixel's centre. */
bool gl_sample_draw(GlRenderer *gl, const Frame *frame, const Frame *sample, Error *error);

/* Renderer.draw_steps, in which one step draws one sample, and Renderer.show. */
bool gl_sum_draw_steps(Renderer *renderer, const Frame *frame, Steps steps, Error *error);
bool gl_sum_show(Renderer *renderer, Error *error);

#endif
