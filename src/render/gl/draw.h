/* Draws one sample of a frame, on any of the three APIs. */
#ifndef EMBM_RENDER_GL_DRAW_H
#define EMBM_RENDER_GL_DRAW_H

#include "render/gl/device.h"
#include "render/gl/programs.h"
#include "render/gl/state.h"

typedef struct {
    Device device;
    Programs programs;
    GLuint vertex_buffer, index_buffer;
    uint64_t mesh_serial; /* of the mesh in those buffers */
    GLuint back_buffer;   /* the normals and tangents of an open mesh's back */
    uint64_t backs_serial;
    GLuint blocks[BLOCK_COUNT];
} Drawer;

/* The drawer's device must be open, and its context current. */
void drawer_create(Drawer *drawer);
void drawer_destroy(Drawer *drawer);

/* Clears the picture and draws the object as `sample` sees it. The background changes slowly from
 * pixel to pixel, so it is always drawn as `frame` sees it, from each pixel's centre. */
bool drawer_draw(Drawer *drawer, const Frame *frame, const Frame *sample, Error *error);

#endif
