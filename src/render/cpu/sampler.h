/* GLSL's texture2D and textureCube, over a batch of quads. */
#ifndef EMBM_RENDER_CPU_SAMPLER_H
#define EMBM_RENDER_CPU_SAMPLER_H

#include "render/cpu/filter.h"

#define sample_flat LANES_NAME(sample_flat)
#define sample_cube LANES_NAME(sample_cube)

/* Levels of detail are worked out for this many vectors at a time, with a quad in each lane. */
enum { GROUP_VECTORS = 4 };

/* Each takes `count` vectors, a whole number of groups, of any coordinates, NaN included. The
 * filter, the anisotropy and the bias come from `sampler`, and the wrap modes from the stage. */
void sample_flat(const Sampler *sampler, const Stage *stage, const Floats *s, const Floats *t,
                 int count, Vec3 *colors);
void sample_cube(const Sampler *sampler, const Cube *cube, const Vec3 *directions, int count,
                 Vec3 *colors);

#endif
