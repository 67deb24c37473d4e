/* What a bilinear filter finds when its 2 x 2 texels cross the edge of an image: the opposite edge,
 * the border colour, or the next face of a cube. */
#ifndef EMBM_RENDER_CPU_EDGES_H
#define EMBM_RENDER_CPU_EDGES_H

#include <string.h>

#include "mesh/mesh.h"

/* A texel of a flat image, or the border. Only repeat and border ever look beyond the edge. */
static inline const void *flat_texel(const Image *image, const Wrap wrap[2], int x, int y,
                                     size_t texel_size)
{
    static const uint8_t border8[4] = {255, 0, 255};
    static const uint16_t border16[3] = {65535, 0, 65535};
    const bool x_inside = (unsigned)x < (unsigned)image->width;
    const bool y_inside = (unsigned)y < (unsigned)image->height;
    if ((wrap[0] == WRAP_BORDER && !x_inside) || (wrap[1] == WRAP_BORDER && !y_inside))
        return texel_size == sizeof border8 ? (const void *)border8 : border16;
    x = x < 0 ? image->width - 1 : x & -x_inside;
    y = y < 0 ? image->height - 1 : y & -y_inside;
    return (const uint8_t *)image->data + ((size_t)y * image->width + x) * texel_size;
}

typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_TOP, SIDE_BOTTOM } Side;

/* Which side of which face meets each side of each face, from table 3.19 of OpenGL 2.1, and whether
 * the two count their texels in opposite directions. */
static const struct {
    uint8_t face, side, reversed;
} cube_neighbours[CUBE_FACES][4] = {
    {{4, SIDE_RIGHT, 0}, {5, SIDE_LEFT, 0}, {2, SIDE_RIGHT, 1}, {3, SIDE_RIGHT, 0}},
    {{5, SIDE_RIGHT, 0}, {4, SIDE_LEFT, 0}, {2, SIDE_LEFT, 0}, {3, SIDE_LEFT, 1}},
    {{1, SIDE_TOP, 0}, {0, SIDE_TOP, 1}, {5, SIDE_TOP, 1}, {4, SIDE_TOP, 0}},
    {{1, SIDE_BOTTOM, 1}, {0, SIDE_BOTTOM, 0}, {4, SIDE_BOTTOM, 0}, {5, SIDE_BOTTOM, 1}},
    {{1, SIDE_RIGHT, 0}, {0, SIDE_LEFT, 0}, {2, SIDE_BOTTOM, 0}, {3, SIDE_TOP, 0}},
    {{0, SIDE_RIGHT, 0}, {1, SIDE_LEFT, 0}, {2, SIDE_TOP, 1}, {3, SIDE_BOTTOM, 1}},
};

/* Texel number `along` of those on one side of a face, counted to the right or downwards. */
static inline uint32_t side_texel(const Image *face, Side side, int along)
{
    const size_t size = (size_t)face->width, across = side % 2 * (size - 1);
    const size_t index = side < SIDE_TOP ? along * size + across : across * size + along;
    return ((const uint32_t *)face->data)[index];
}

static inline uint32_t texel_beyond(const Texture *cube, int face, int level, Side side, int along)
{
    const Image *next = &cube->images[cube_neighbours[face][side].face][level];
    return side_texel(next, cube_neighbours[face][side].side,
                      cube_neighbours[face][side].reversed ? next->width - 1 - along : along);
}

static inline uint32_t texels_mean(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t mean = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mean |= ((a >> shift & 255) + (b >> shift & 255) + (c >> shift & 255) + 1) / 3 << shift;
    return mean;
}

/* The 2 x 2 texels from (x, y) on, row by row, of which two or three lie beyond the face. */
static inline void cube_texels(const Texture *cube, int face, int level, int x, int y,
                               uint32_t texels[4])
{
    const Image *own = &cube->images[face][level];
    const bool crosses_x = (unsigned)x >= (unsigned)own->width - 1;
    const bool crosses_y = (unsigned)y >= (unsigned)own->width - 1;
    const Side x_side = x < 0 ? SIDE_LEFT : SIDE_RIGHT, y_side = y < 0 ? SIDE_TOP : SIDE_BOTTOM;

    /* In an index of `texels`, bit 0 is the column and bit 1 is the row. */
    if (crosses_x && crosses_y) {
        /* Only three texels meet at a corner. The fourth is their mean (OpenGL 3.3, 3.8.10). */
        const int inside = (x < 0) + 2 * (y < 0);
        x += x < 0;
        y += y < 0;
        texels[inside] = side_texel(own, x_side, y);
        texels[inside ^ 1] = texel_beyond(cube, face, level, x_side, y);
        texels[inside ^ 2] = texel_beyond(cube, face, level, y_side, x);
        texels[inside ^ 3] = texels_mean(texels[inside], texels[inside ^ 1], texels[inside ^ 2]);
        return;
    }
    const Side side = crosses_x ? x_side : y_side;
    const int along = crosses_x ? y : x, across_bit = crosses_x ? 1 : 2, along_bit = 3 - across_bit;
    const int inside = side % 2 ? 0 : across_bit;
    for (int i = 0; i < 2; i++) {
        texels[inside + i * along_bit] = side_texel(own, side, along + i);
        texels[(inside ^ across_bit) + i * along_bit] =
            texel_beyond(cube, face, level, side, along + i);
    }
}

#endif
