/* Smaller copies of an image. Each texel is the mean of the area that it covers, so at any ratio
 * nothing shifts and nothing is dropped. */
#ifndef EMBM_TEXTURE_MIPMAPS_H
#define EMBM_TEXTURE_MIPMAPS_H

#include "texture/texture.h"

typedef enum {
    MEAN_OF_VALUES,
    MEAN_OF_NORMALS, /* the first three channels hold (m + 1) / 2, and m is normalised again */
} Mean;

/* A copy that is no larger on either side. A NaN or an infinity counts as 0. */
typedef bool ImageShrink(const Image *from, int width, int height, Mean mean, Image *to,
                         Error *error);
ImageShrink LANES_COPIES(image_shrink);
#define image_shrink LANES_WIDEST(image_shrink)

/* Adds the levels that the texture lacks, down to 1 x 1. */
bool mipmaps_complete(Texture *texture, Mean mean, Error *error);

#endif
