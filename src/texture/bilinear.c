/* Three short loops in place of one long one: the addresses and the blend vectorise, and the loads
 * between them overlap. Every texel is read as four samples whatever its channels; the spare ones
 * are overwritten by the next texel. */
#include "texture/bilinear.h"

#include <string.h>

#include "base/vectorize.h"

enum { UPPER_LEFT, UPPER_RIGHT, LOWER_LEFT, LOWER_RIGHT, CORNERS };

typedef struct {
    uint32_t first_sample[CORNERS][SPAN_TEXELS];
    float across[SPAN_TEXELS], down[SPAN_TEXELS];
} Footprints;

VECTORIZED static void footprints_find(const Image *image, bool wrap, const float *x,
                                       const float *y, int count, Footprints *found)
{
    int width = image->width, height = image->height, channels = image->channels;
    int before_first = wrap ? width - 1 : 0, after_last = wrap ? 0 : width - 1;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float column = x[i] + 0.5f, row = y[i] + 0.5f;
        int right = (int)column, lower = (int)row;
        found->across[i] = column - (float)right;
        found->down[i] = row - (float)lower;
        int left = right > 0 ? right - 1 : before_first, upper = lower > 0 ? lower - 1 : 0;
        right = right < width ? right : after_last;
        lower = lower < height ? lower : height - 1;
        found->first_sample[UPPER_LEFT][i] = (uint32_t)((upper * width + left) * channels);
        found->first_sample[UPPER_RIGHT][i] = (uint32_t)((upper * width + right) * channels);
        found->first_sample[LOWER_LEFT][i] = (uint32_t)((lower * width + left) * channels);
        found->first_sample[LOWER_RIGHT][i] = (uint32_t)((lower * width + right) * channels);
    }
}

static ALWAYS_INLINE float blend(float upper_left, float upper_right, float lower_left,
                                 float lower_right, float across, float down)
{
    float upper = upper_left + across * (upper_right - upper_left);
    float lower = lower_left + across * (lower_right - lower_left);
    return upper + down * (lower - upper);
}

static ALWAYS_INLINE float byte_of(uint32_t word, int shift)
{
    return (float)(int)(word >> shift & UINT8_MAX);
}

static ALWAYS_INLINE uint32_t blend_byte(uint32_t words[CORNERS][SPAN_TEXELS], const Footprints *at,
                                         int i, int shift)
{
    float value = blend(byte_of(words[UPPER_LEFT][i], shift), byte_of(words[UPPER_RIGHT][i], shift),
                        byte_of(words[LOWER_LEFT][i], shift), byte_of(words[LOWER_RIGHT][i], shift),
                        at->across[i], at->down[i]);
    return (uint32_t)(int)(value + 0.5f) << shift;
}

VECTORIZED static void blend_bytes(const uint8_t *samples, size_t channels, const Footprints *at,
                                   int count, uint8_t *texels)
{
    uint32_t words[CORNERS][SPAN_TEXELS], blended[SPAN_TEXELS];
    for (int i = 0; i < count; i++) {
#pragma GCC unroll 4
        for (int corner = 0; corner < CORNERS; corner++)
            memcpy(&words[corner][i], samples + at->first_sample[corner][i], sizeof(uint32_t));
    }
#pragma omp simd
    for (int i = 0; i < count; i++)
        blended[i] = blend_byte(words, at, i, 0) | blend_byte(words, at, i, 8) |
                     blend_byte(words, at, i, 16) | blend_byte(words, at, i, 24);
    for (int i = 0; i < count; i++)
        memcpy(texels + (size_t)i * channels, &blended[i], sizeof(uint32_t));
}

VECTORIZED static void blend_shorts(const uint16_t *samples, size_t channels, const Footprints *at,
                                    int count, uint16_t *texels)
{
    for (int i = 0; i < count; i++, texels += channels) {
        const uint16_t *upper_left = samples + at->first_sample[UPPER_LEFT][i];
        const uint16_t *upper_right = samples + at->first_sample[UPPER_RIGHT][i];
        const uint16_t *lower_left = samples + at->first_sample[LOWER_LEFT][i];
        const uint16_t *lower_right = samples + at->first_sample[LOWER_RIGHT][i];
        float across = at->across[i], down = at->down[i];
#pragma omp simd
        for (int c = 0; c < 4; c++)
            texels[c] = (uint16_t)(int)(0.5f + blend(upper_left[c], upper_right[c], lower_left[c],
                                                     lower_right[c], across, down));
    }
}

VECTORIZED static void blend_floats(const float *samples, size_t channels, const Footprints *at,
                                    int count, float *texels)
{
    for (int i = 0; i < count; i++, texels += channels) {
        const float *upper_left = samples + at->first_sample[UPPER_LEFT][i];
        const float *upper_right = samples + at->first_sample[UPPER_RIGHT][i];
        const float *lower_left = samples + at->first_sample[LOWER_LEFT][i];
        const float *lower_right = samples + at->first_sample[LOWER_RIGHT][i];
        float across = at->across[i], down = at->down[i];
#pragma omp simd
        for (int c = 0; c < 4; c++)
            texels[c] =
                blend(upper_left[c], upper_right[c], lower_left[c], lower_right[c], across, down);
    }
}

void bilinear_read(const Image *image, bool wrap, const float *x, const float *y, int count,
                   void *texels)
{
    union {
        uint8_t bytes[4 * SPAN_TEXELS];
        uint16_t shorts[4 * SPAN_TEXELS];
        float floats[4 * SPAN_TEXELS];
    } padded;
    Footprints footprints;
    size_t channels = (size_t)image->channels;
    footprints_find(image, wrap, x, y, count, &footprints);
    if (image->type == SAMPLE_U8)
        blend_bytes(image->data, channels, &footprints, count, padded.bytes);
    else if (image->type == SAMPLE_U16)
        blend_shorts(image->data, channels, &footprints, count, padded.shorts);
    else
        blend_floats(image->data, channels, &footprints, count, padded.floats);
    memcpy(texels, &padded, (size_t)count * image_texel_size(image));
}
