/* The loops of normals.c, which are compiled for each vector width. */
#ifndef EMBM_TEXTURE_NORMALS_LANES_H
#define EMBM_TEXTURE_NORMALS_LANES_H

#include "base/vectorize.h"
#include "texture/normals.h"
#include "texture/regions.h"

/* A slope is the difference between the texel ahead and the one `back` steps behind, averaged over
 * three parallel lines. The weights are scaled so that a ramp gives its true slope. */
typedef struct {
    const char *name;
    int back;
    float middle, sides;
} KernelWeights;

typedef struct {
    const Image *heights;
    const KernelWeights *kernel;
    Edge edge;
    float x_scale, y_scale; /* from a slope per texel to the normal's x and y, where its z is 1 */
    Image *result;          /* two channels are du and dv */
    int top;                /* the row of the heights at which the result begins */
} NormalJob;

RegionWork LANES_COPIES(normals_of_region);

/* A unit vector as four channels of SAMPLE_U8: round((m + 1) / 2 * 255). */
static ALWAYS_INLINE uint32_t normal_pack(float x, float y, float z, uint32_t alpha)
{
    return (uint32_t)(int)(x * 127.5f + 128) | (uint32_t)(int)(y * 127.5f + 128) << 8 |
           (uint32_t)(int)(z * 127.5f + 128) << 16 | alpha << 24;
}

/* A component of a unit vector as SAMPLE_U16. Rounding may have left it just outside -1 to 1. */
static ALWAYS_INLINE uint16_t component_pack(float m)
{
    return (uint16_t)(int)(m * 32767.5f + 32768);
}

#endif
