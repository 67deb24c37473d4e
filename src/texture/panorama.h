/* Equirectangular pictures. The centre column looks at pz, px lies to its right, and the top row
 * is py: longitude = atan2(x, z) and latitude = asin(y), for a unit direction in the cube. */
#ifndef EMBM_TEXTURE_PANORAMA_H
#define EMBM_TEXTURE_PANORAMA_H

#include "texture/texture.h"

/* One bilinear look-up a texel, so `side` should be at least a quarter of the width. */
bool panorama_to_cube(const Image *panorama, int side, Texture *cube, Error *error);

/* Four sides wide and two high. */
bool panorama_from_cube(const Texture *cube, Image *panorama, Error *error);

#endif
