/* The shaders of a port, with every flaw behind a switch. For *_lanes.c files. */
#ifndef EMBM_MISTAKES_SHADER_H
#define EMBM_MISTAKES_SHADER_H

#include "mistakes/port.h"
#include "render/cpu/shader.h"

#define port_shade_surface LANES_NAME(port_shade_surface)
#define port_shade_background LANES_NAME(port_shade_background)

/* Both shade `count` vectors, a whole number of groups, into the picture's colours from 0 to 1.
 * `sampler` is the scene's. Unless `aside` is NULL, it gets the colours without the reflection, or
 * in another view the map's vectors. The directions are in the cube's space, and get changed. */
void port_shade_surface(const Uniforms *uniforms, const Part *part, Sampler sampler,
                        const Varyings *in, int count, Vec3 *colors, Vec3 *aside);
void port_shade_background(const Uniforms *uniforms, Vec3 *directions, int count, Vec3 *colors);

#endif
