/* The background: one colour, or the environment as it is seen through each pixel's centre. */
#ifndef EMBM_RENDER_CPU_BACKGROUND_H
#define EMBM_RENDER_CPU_BACKGROUND_H

#include "render/cpu/raster.h"

#define background_shade LANES_NAME(background_shade)

/* Fills those pixels of a tile that are still all zeros. */
void background_shade(const Job *job, Box box, Ints colors[TILE_BLOCKS]);

#endif
