/* The shaders of a port, with every flaw behind a switch. For *_lanes.c files. */
#ifndef EMBM_MISTAKES_SHADER_H
#define EMBM_MISTAKES_SHADER_H

#include "mistakes/port.h"
#include "render/cpu/shader.h"

#define port_read_bumps LANES_NAME(port_read_bumps)
#define port_shade_surface LANES_NAME(port_shade_surface)
#define port_shade_background LANES_NAME(port_shade_background)

/* Both shade `count` vectors, a whole number of groups, into the picture's colours from 0 to 1.
 * `sampler` is the scene's. Unless `matte` is NULL, it gets the colours without the reflection.
 * The directions are in the cube's space, and get changed. */
void port_shade_surface(const Uniforms *uniforms, const Part *part, Sampler sampler,
                        const Varyings *in, int count, Vec3 *colors, Vec3 *matte);
void port_shade_background(const Uniforms *uniforms, Vec3 *directions, int count, Vec3 *colors);

/* The first step alone: the map's vector, from -1 to 1. */
void port_read_bumps(const Uniforms *uniforms, const Part *part, const Varyings *in, int count,
                     Vec3 *bumps);

#endif
