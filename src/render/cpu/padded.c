#include "render/cpu/padded.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { PARALLEL_TEXELS = 1 << 18 }; /* fewer are copied before another thread has woken */

static const uint8_t border_color[4] = {255, 0, 255, 255};

/* OpenGL 2.1, table 3.19: which way a face looks, and which ways its s and t run. */
typedef struct {
    int major[3], s[3], t[3];
} FaceAxes;

static const FaceAxes face_axes[CUBE_FACES] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

static int dot(const int a[3], const int b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static int clamp(int index, int size)
{
    return index < 0 ? 0 : index < size ? index : size - 1;
}

static const uint8_t *texel_at(const Image *image, int x, int y)
{
    return (const uint8_t *)image_row(image, y) + (size_t)x * 4;
}

/* The texel that stands at (x, y), one step beyond an edge of a flat image. There a mirror shows
 * the edge itself, as clamping does. */
static const uint8_t *flat_margin(const Image *image, Wrap wrap, int x, int y)
{
    const int width = image->width, height = image->height;
    if (wrap == WRAP_BORDER)
        return border_color;
    if (wrap == WRAP_REPEAT)
        return texel_at(image, (x + width) % width, (y + height) % height);
    return texel_at(image, clamp(x, width), clamp(y, height));
}

/* The same for a face of a cube, corners apart. Counted in half texels from the cube's centre, the
 * faces are `side` away and the margin sticks out by 1. Folding it over the edge takes that 1 back,
 * and moves it 1 inwards. */
static const uint8_t *cube_margin(const Texture *cube, int face, int level, int x, int y)
{
    const int side = cube->images[face][level].width;
    const FaceAxes *from = &face_axes[face];
    const int s = clamp(2 * x + 1, 2 * side + 1) - side, t = clamp(2 * y + 1, 2 * side + 1) - side;
    int point[3];
    for (int i = 0; i < 3; i++)
        point[i] = from->major[i] * (side - 1) + from->s[i] * s + from->t[i] * t;

    int next = 0;
    while (next < CUBE_FACES - 1 && dot(point, face_axes[next].major) != side)
        next++;
    return texel_at(&cube->images[next][level], (dot(point, face_axes[next].s) + side) / 2,
                    (dot(point, face_axes[next].t) + side) / 2);
}

/* Only three texels meet at a cube's corner. The fourth is their mean (OpenGL 3.3, 3.8.10). */
static void cube_corner(const Texture *cube, int face, int level, int x, int y, uint8_t mean[4])
{
    const Image *image = &cube->images[face][level];
    const int inner_x = clamp(x, image->width), inner_y = clamp(y, image->height);
    const uint8_t *own = texel_at(image, inner_x, inner_y);
    const uint8_t *beside = cube_margin(cube, face, level, x, inner_y);
    const uint8_t *above = cube_margin(cube, face, level, inner_x, y);
    for (int i = 0; i < 4; i++)
        mean[i] = (uint8_t)((own[i] + beside[i] + above[i] + 1) / 3);
}

static void margin_fill(const Texture *texture, Wrap wrap, int face, int level, int x, int y,
                        uint32_t *to)
{
    const Image *image = &texture->images[face][level];
    if (texture->faces == 1)
        memcpy(to, flat_margin(image, wrap, x, y), sizeof *to);
    else if (x != clamp(x, image->width) && y != clamp(y, image->height))
        cube_corner(texture, face, level, x, y, (uint8_t *)to);
    else
        memcpy(to, cube_margin(texture, face, level, x, y), sizeof *to);
}

/* The threads of the caller's team share the rows. */
static void level_fill(const Texture *texture, int level, const Padded *padded)
{
    const int width = padded->widths[level], height = padded->heights[level];
    const int rows = texture->faces * (height + 2);

#pragma omp for nowait
    for (int row = 0; row < rows; row++) {
        const int face = row / (height + 2), y = row % (height + 2) - 1;
        uint32_t *to = padded->texels + padded->starts[level] + (size_t)row * (width + 2) + 1;
        const bool inner = y == clamp(y, height);
        if (inner)
            memcpy(to, image_row(&texture->images[face][level], y), (size_t)width * sizeof *to);
        for (int x = -1; x <= width; x += inner ? width + 1 : 1)
            margin_fill(texture, padded->wrap, face, level, x, y, to + x);
    }
}

bool padded_create(const Texture *texture, Wrap wrap, Padded *padded, Error *error)
{
    *padded = (Padded){.levels = texture->levels, .cube = texture->faces > 1, .wrap = wrap};
    uint64_t count = 0;
    for (int level = 0; level < texture->levels; level++) {
        const Image *image = &texture->images[0][level];
        padded->widths[level] = image->width;
        padded->heights[level] = image->height;
        padded->starts[level] = (uint32_t)count;
        count += (uint64_t)texture->faces * (image->width + 2) * (image->height + 2);
    }

    /* A look-up on the last margin also loads the row below it, and gives that no weight. */
    const size_t spare = (size_t)padded->widths[texture->levels - 1] + 3;
    if (count + spare > UINT32_MAX)
        return FAIL(error, "the CPU renderer cannot address cube faces of %d texels a side",
                    padded->widths[0]);
    padded->count = count + spare;
    padded->texels = memory_alloc(padded->count, sizeof *padded->texels, error);
    if (!padded->texels)
        return false;

#pragma omp parallel if (count >= PARALLEL_TEXELS)
    for (int level = 0; level < texture->levels; level++)
        level_fill(texture, level, padded);
    memset(padded->texels + count, 0, spare * sizeof *padded->texels);
    return true;
}
