/* Looking into a cube map. Faces follow the table "Selection of cube map images" in section 3.8.6
 * of the OpenGL 2.1 specification, each stored top row first. */
#ifndef EMBM_TEXTURE_CUBE_H
#define EMBM_TEXTURE_CUBE_H

#include "texture/texture.h"

typedef enum { FACE_PX, FACE_NX, FACE_PY, FACE_NY, FACE_PZ, FACE_NZ } Face;
_Static_assert(FACE_NX == 1 && FACE_PY == 2 && FACE_NY == 3 && FACE_PZ == 4 && FACE_NZ == 5,
               "GL's order, in which each negative face follows its positive one");

/* A span of directions in the cube's space, of any length but zero. */
typedef struct {
    float x[SPAN_TEXELS], y[SPAN_TEXELS], z[SPAN_TEXELS];
} Directions;

/* The centre of a texel, where a side runs from -1 to 1. */
static ALWAYS_INLINE float cube_coordinate(int texel, int side)
{
    return (float)(2 * texel + 1 - side) / (float)side;
}

/* Bilinear look-ups that blend across edges, into texels of the cube's own channels and type. */
void cube_sample(const Texture *cube, int level, const Directions *directions, int count,
                 void *texels);

/* Fills `view`, which has the cube's channels and type, with what a pinhole camera sees. The
 * column-major 3 x 3 matrix turns (x, y, 1) into a direction, where x and y run from -1 to 1 across
 * the view and y runs up. */
void cube_view(const Texture *cube, int level, const float screen_to_cube[9], Image *view);

/* Resamples the faces to `side` texels, without aliasing. If the size changes, the mipmaps are
 * dropped. */
bool cube_resize(Texture *cube, int side, Error *error);

/* GL's sphere map, top row first. `eye_to_cube` is a column-major 3 x 3 matrix. The level should
 * be no larger than `side`, or the map aliases. The corners have the colour of the rim. */
bool cube_sphere_map(const Texture *cube, int level, const float eye_to_cube[9], int side,
                     Image *map, Error *error);

#endif
