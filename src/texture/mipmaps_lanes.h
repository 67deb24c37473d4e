/* The loops of mipmaps.c, which are compiled for each vector width. */
#ifndef EMBM_TEXTURE_MIPMAPS_LANES_H
#define EMBM_TEXTURE_MIPMAPS_LANES_H

#include "base/vectorize.h"
#include "texture/mipmaps.h"
#include "texture/regions.h"

typedef struct {
    const Image *from;
    Image *to;
    Mean mean;
} Shrinking;

RegionWork LANES_COPIES(shrink_region);

#endif
