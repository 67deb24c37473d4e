/* Looking into a cube map. Faces follow the table "Selection of cube map images" in section 3.8.6
 * of the OpenGL 2.1 specification, each stored top row first. */
#ifndef EMBM_TEXTURE_CUBE_H
#define EMBM_TEXTURE_CUBE_H

#include "base/vectorize.h"
#include "texture/texture.h"

typedef enum { FACE_PX, FACE_NX, FACE_PY, FACE_NY, FACE_PZ, FACE_NZ } Face;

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

/* Gives the faces another side, without aliasing. Unless the side stays, the mipmaps go. */
bool cube_resize(Texture *cube, int side, Error *error);

/* GL's sphere map, top row first. `eye_to_cube` is a column-major 3 x 3 matrix. The level should
 * be no larger than `side`, or the map aliases. The corners have the colour of the rim. */
bool cube_sphere_map(const Texture *cube, int level, const float eye_to_cube[9], int side,
                     Image *map, Error *error);

#endif
