#include "files/image/unpack.h"

#include <string.h>

#include "base/memory.h"
#include "base/vectorize.h"

static void image_replace(Image *image, Image replacement)
{
    image_free(image);
    *image = replacement;
}

static void words_gather(const uint8_t *stored, int size, size_t count, uint32_t *words)
{
    if (size == 2) {
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            words[i] = stored[2 * i] | (uint32_t)stored[2 * i + 1] << 8;
        return;
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        words[i] = stored[4 * i] | (uint32_t)stored[4 * i + 1] << 8 |
                   (uint32_t)stored[4 * i + 2] << 16 | (uint32_t)stored[4 * i + 3] << 24;
}

static ALWAYS_INLINE float field_value(uint32_t word, uint32_t mask, float scale)
{
    return (float)(word & mask) * scale;
}

static void words_to_floats(const uint32_t *words, size_t count, const uint32_t masks[4],
                            int channels, float *values)
{
    const uint32_t red = masks[0], green = masks[1], blue = masks[2], alpha = masks[3];
    float scales[4];
    for (int c = 0; c < 4; c++)
        scales[c] = masks[c] ? 1 / (float)masks[c] : 0;
    if (channels == 3) {
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            values[3 * i] = field_value(words[i], red, scales[0]);
            values[3 * i + 1] = field_value(words[i], green, scales[1]);
            values[3 * i + 2] = field_value(words[i], blue, scales[2]);
        }
        return;
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        values[4 * i] = field_value(words[i], red, scales[0]);
        values[4 * i + 1] = field_value(words[i], green, scales[1]);
        values[4 * i + 2] = field_value(words[i], blue, scales[2]);
        values[4 * i + 3] = field_value(words[i], alpha, scales[3]);
    }
}

void bit_fields_unpack(const uint8_t *stored, int texel_size, const uint32_t masks[4],
                       const Image *image, void *row)
{
    Image line = {image->width, 1, image->channels, image->type, row};
    for (int x = 0; x < line.width; x += SPAN_TEXELS) {
        uint32_t words[SPAN_TEXELS];
        float values[4 * SPAN_TEXELS];
        const int count = span_length(x, line.width);
        words_gather(stored + (size_t)x * (size_t)texel_size, texel_size, (size_t)count, words);
        words_to_floats(words, (size_t)count, masks, line.channels, values);
        image_put_span(&line, x, 0, count, values);
    }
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
            image_get_span(image, x, y, count, 2, pairs[0]);
            for (int i = 0; i < count; i++) {
                texels[i][0] = texels[i][1] = texels[i][2] = pairs[i][0];
                texels[i][3] = pairs[i][1];
            }
            image_put_span(&rgba, x, y, count, texels[0]);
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
