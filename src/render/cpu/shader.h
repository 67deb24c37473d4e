/* The fragment shaders, over a batch of quads. */
#ifndef EMBM_RENDER_CPU_SHADER_H
#define EMBM_RENDER_CPU_SHADER_H

#include "render/cpu/job.h"
#include "render/cpu/sampler.h"

#define shade_surface LANES_NAME(shade_surface)
#define shade_background LANES_NAME(shade_background)

/* One number for each pixel of a batch. With the spare vector, a store may begin at any pixel. */
typedef Floats Varying[BATCH_VECTORS + 1];

typedef struct {
    Varying x, y, z;
} Varying3;

/* What the vertex shader hands on, in eye space. On a back face the basis is negated. */
typedef struct {
    Varying3 position, tangent, bitangent, normal;
    Varying s, t;
} Varyings;

/* Both shade `count` vectors, a whole number of groups, into RGBA bytes. The background reads only
 * the position. */
void shade_surface(const Job *job, const Maps *maps, const Varyings *in, int count, Ints *pixels);
void shade_background(const Job *job, const Varyings *in, int count, Ints *pixels);

/* From 0 to 1, to the bytes of a pixel. */
LANES_INLINE Ints pixel_of(Vec3 color)
{
    const Ints red = ints_of(floats_clamp(color.x, 0, 1) * 255 + 0.5f);
    const Ints green = ints_of(floats_clamp(color.y, 0, 1) * 255 + 0.5f);
    const Ints blue = ints_of(floats_clamp(color.z, 0, 1) * 255 + 0.5f);
    return red | green << 8 | blue << 16 | ~0xffffff;
}

#endif
