/* The ways to hold a cube in one flat image. */
#ifndef EMBM_TEXTURE_LAYOUT_H
#define EMBM_TEXTURE_LAYOUT_H

#include "texture/texture.h"

typedef enum {
    LAYOUT_CROSS,    /* 4:3; the middle row is nx pz px nz, with py above pz and ny below it */
    LAYOUT_VCROSS,   /* 3:4; the same with nz under ny, turned by 180 degrees */
    LAYOUT_STRIP,    /* 6:1; px nx py ny pz nz */
    LAYOUT_VSTRIP,   /* 1:6; the same downwards */
    LAYOUT_GRID,     /* 3:2; px nx py above ny pz nz */
    LAYOUT_EQUIRECT, /* 2:1; see panorama.h */
    LAYOUT_NONE,
} Layout;
_Static_assert(LAYOUT_EQUIRECT + 1 == LAYOUT_NONE, "the layouts of six faces come first");

/* The layout that has this image's shape. */
Layout layout_of(const Image *image);

/* Refuses faces that would make the image larger than the limits allow. */
bool layout_check_side(Layout layout, int side, Error *error);

/* Whether the picture's content is that of a sky in the layout of its shape: the unused cells of a
 * cross have one colour, the edges of the faces meet, or a panorama's top and bottom rows each show
 * one point. */
bool layout_looks_like_sky(const Image *image);

/* Whether the image has the shape of six faces, but plainly shows one flat picture. */
bool layout_is_one_picture(const Image *image);

/* The faces keep the image's resolution, except that a panorama gives at least `least_side`. */
bool layout_to_cube(const Image *image, Layout layout, int least_side, Texture *cube, Error *error);

/* Arranges the first level. Unused cells are all zeros. */
bool layout_from_cube(const Texture *cube, Layout layout, Image *image, Error *error);

#endif
