/* GLSL's texture2D and textureCube, over a batch of quads. */
#ifndef EMBM_RENDER_CPU_SAMPLER_H
#define EMBM_RENDER_CPU_SAMPLER_H

#include "base/lanes_vec3.h"
#include "render/cpu/padded.h"

#define sample_flat LANES_NAME(sample_flat)
#define sample_cube LANES_NAME(sample_cube)

/* Each takes `count` vectors of any coordinates, NaN included, and gives colours from 0 to 1. The
 * filter, the anisotropy and the bias are the frame's; the wrap mode is the texture's. */
void sample_flat(const Frame *frame, const Padded *texture, const Floats *s, const Floats *t,
                 int count, Vec3 *colors);
void sample_cube(const Frame *frame, const Padded *cube, const Vec3 *directions, int count,
                 Vec3 *colors);

#endif
