/* Copies of texels that are mirrored or turned by right angles. */
#ifndef EMBM_TEXTURE_ORIENT_H
#define EMBM_TEXTURE_ORIENT_H

#include "texture/image.h"

/* How stored rows and columns lie in the picture. All zeros is top row first, left to right. */
typedef struct {
    bool from_right, from_bottom; /* where in the picture the first stored texel belongs */
    bool transposed;              /* stored rows are the picture's columns */
} Orientation;

/* A picture that is stored in a rectangle of an image. The width and height are the picture's. */
typedef struct {
    const Image *image;
    int left, top, width, height;
    Orientation orientation;
} Patch;

/* The whole image, upright. */
Patch patch_of(const Image *image);

/* The stored texel at (x, y) of the picture. */
void *patch_texel(const Patch *patch, int x, int y);

/* Both patches have the same size, channels and type. */
void patch_copy(Patch from, Patch to);

/* Replaces an image that is stored in this orientation by the upright picture. */
bool image_orient(Image *image, Orientation orientation, Error *error);

#endif
