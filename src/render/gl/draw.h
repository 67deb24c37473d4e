/* The two ways to draw a frame: legacy.c and core.c, which have the same functions in the same
 * order. Everything that they would share is elsewhere. */
#ifndef EMBM_RENDER_GL_DRAW_H
#define EMBM_RENDER_GL_DRAW_H

#include "render/gl/device.h"
#include "render/gl/programs.h"
#include "render/renderer.h"

typedef struct GlRenderer GlRenderer;

typedef struct {
    void (*create)(GlRenderer *gl);
    bool (*draw)(GlRenderer *gl, const Frame *frame, Error *error);
    void (*destroy)(GlRenderer *gl);
} Drawer;

extern const Drawer legacy_drawer, core_drawer;

struct GlRenderer {
    Renderer base;
    const Drawer *drawer;
    Device device;
    Programs programs;

    GLuint vertex_buffer, index_buffer;
    uint64_t mesh_serial; /* of the mesh in them */

    /* Only core.c has these. */
    GLuint mesh_array, background_array;
    GLuint blocks[BLOCK_COUNT];
    GLuint samplers[UNIT_COUNT];
};

/* GL takes an offset into a buffer where it once took a pointer. */
static inline const void *buffer_offset(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

/* A sphere map has nothing beyond its rim, so it is clamped whatever the scene's wrap mode. */
static inline Sampler env2d_sampler(const Frame *frame)
{
    Sampler sampler = frame->sampler;
    if (frame->dudv.coords == COORDS_SPHERE)
        sampler.wrap = WRAP_CLAMP;
    return sampler;
}

#endif
