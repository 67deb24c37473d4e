#include "texture/formats/unpack.h"

#include <string.h>

#include "base/memory.h"

enum { TILE_SIDE = 32 }; /* transposing tile by tile keeps both images in the cache */

static void image_replace(Image *image, Image replacement)
{
    image_free(image);
    *image = replacement;
}

bool image_spread_grey_alpha(Image *image, Error *error)
{
    Image rgba;
    if (image->channels != 2)
        return true;
    if (!image_alloc(&rgba, image->width, image->height, 4, image->type, error))
        return false;
#pragma omp parallel for if (worth_threads(image->width, image->height))
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x += SPAN_TEXELS) {
            float pairs[SPAN_TEXELS][2], texels[SPAN_TEXELS][4];
            const int count = span_length(x, image->width);
            image_read(image, x, y, count, 2, pairs[0]);
            for (int i = 0; i < count; i++) {
                texels[i][0] = texels[i][1] = texels[i][2] = pairs[i][0];
                texels[i][3] = pairs[i][1];
            }
            image_write(&rgba, x, y, count, texels[0]);
        }
    image_replace(image, rgba);
    return true;
}

Orientation orientation_of_tag(uint32_t tag)
{
    static const Orientation orientations[] = {
        [2] = {.from_right = true},
        [3] = {.from_right = true, .from_bottom = true},
        [4] = {.from_bottom = true},
        [5] = {.transposed = true},
        [6] = {.transposed = true, .from_right = true},
        [7] = {.transposed = true, .from_right = true, .from_bottom = true},
        [8] = {.transposed = true, .from_bottom = true},
    };
    return orientations[tag < COUNT_OF(orientations) ? tag : 0];
}

static void tile_orient(const Image *stored, Orientation orientation, int left, int top,
                        Image *picture)
{
    const size_t texel_size = (size_t)stored->channels * sample_size(stored->type);
    for (int y = top; y < top + TILE_SIDE && y < picture->height; y++)
        for (int x = left; x < left + TILE_SIDE && x < picture->width; x++) {
            const int across = orientation.from_right ? picture->width - 1 - x : x;
            const int down = orientation.from_bottom ? picture->height - 1 - y : y;
            const uint8_t *row = image_row(stored, orientation.transposed ? across : down);
            memcpy((uint8_t *)image_row(picture, y) + (size_t)x * texel_size,
                   row + (size_t)(orientation.transposed ? down : across) * texel_size, texel_size);
        }
}

bool image_orient(Image *image, Orientation orientation, Error *error)
{
    if (!orientation.from_right && !orientation.from_bottom && !orientation.transposed)
        return true;
    const int width = orientation.transposed ? image->height : image->width;
    const int height = orientation.transposed ? image->width : image->height;
    Image picture;
    if (!image_alloc(&picture, width, height, image->channels, image->type, error))
        return false;
#pragma omp parallel for if (worth_threads(width, height))
    for (int top = 0; top < height; top += TILE_SIDE)
        for (int left = 0; left < width; left += TILE_SIDE)
            tile_orient(image, orientation, left, top, &picture);
    image_replace(image, picture);
    return true;
}
