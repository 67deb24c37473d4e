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
    static const uint8_t border8[8] = {255, 0, 255};
    static const uint16_t border16[4] = {65535, 0, 65535};
    const bool x_inside = (unsigned)x < (unsigned)image->width;
    const bool y_inside = (unsigned)y < (unsigned)image->height;
    if ((wrap[0] == WRAP_BORDER && !x_inside) || (wrap[1] == WRAP_BORDER && !y_inside))
        return texel_size == 4 ? (const void *)border8 : border16;
    x = x < 0 ? image->width - 1 : x & -x_inside;
    y = y < 0 ? image->height - 1 : y & -y_inside;
    return (const uint8_t *)image->data + ((size_t)y * image->width + x) * texel_size;
}

/* The texels that run along a side of a cube's face, on the next face. They start at the corner
 * (x, y), where 1 means the last column or row, and go on in steps of (dx, dy). */
typedef struct {
    int8_t face, x, y, dx, dy;
} Seam;

/* For the left, right, top and bottom of each face. It follows from table 3.19 of OpenGL 2.1. */
static const Seam cube_seams[CUBE_FACES][4] = {
    {{4, 1, 0, 0, 1}, {5, 0, 0, 0, 1}, {2, 1, 1, 0, -1}, {3, 1, 0, 0, 1}},
    {{5, 1, 0, 0, 1}, {4, 0, 0, 0, 1}, {2, 0, 0, 0, 1}, {3, 0, 1, 0, -1}},
    {{1, 0, 0, 1, 0}, {0, 1, 0, -1, 0}, {5, 1, 0, -1, 0}, {4, 0, 0, 1, 0}},
    {{1, 1, 1, -1, 0}, {0, 0, 1, 1, 0}, {4, 0, 1, 1, 0}, {5, 1, 1, -1, 0}},
    {{1, 1, 0, 0, 1}, {0, 0, 0, 0, 1}, {2, 0, 1, 1, 0}, {3, 0, 0, 1, 0}},
    {{0, 1, 0, 0, 1}, {1, 0, 0, 0, 1}, {2, 1, 0, -1, 0}, {3, 1, 1, -1, 0}},
};

/* Texel number `along` of a seam, and in `step` the way to the next. */
static inline const uint32_t *seam_texel(const Texture *cube, int level, const Seam *seam,
                                         int along, ptrdiff_t *step)
{
    const Image *image = &cube->images[seam->face][level];
    const ptrdiff_t side = image->width;
    *step = seam->dy * side + seam->dx;
    return (const uint32_t *)image->data + (seam->y * side + seam->x) * (side - 1) + along * *step;
}

static inline uint32_t texels_mean(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t mean = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mean |= ((a >> shift & 255) + (b >> shift & 255) + (c >> shift & 255) + 1) / 3 << shift;
    return mean;
}

#endif
