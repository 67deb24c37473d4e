/* Whole pictures, as a port with mistakes would draw them. */
#ifndef EMBM_MISTAKES_PAINTER_H
#define EMBM_MISTAKES_PAINTER_H

#include "base/vectorize.h"
#include "mistakes/port.h"
#include "render/cpu/cpu.h"

/* Draws any frame on the CPU, with a port's shader for each side. */
Renderer *port_renderer_create(const Port sides[SIDE_COUNT], Error *error);

/* The same, with the usual form of each of these mistakes. */
Renderer *mistaken_renderer_create(uint64_t mistakes, Error *error);

/* Its context is the Uniforms of the two sides. */
extern const ShaderHook LANES_COPIES(port_hook);

#endif
