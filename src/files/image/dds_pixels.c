#include "files/image/dds_pixels.h"

#include <math.h>

#include "base/vectorize.h"
#include "texture/blocks/bits.h"

PixelLayout pixels_of_image(const Image *image)
{
    const int size = (int)sample_size(image->type);
    PixelLayout layout = {.kind = image->type == SAMPLE_F32 ? PIXELS_FLOAT : PIXELS_UNSIGNED,
                          .size = (uint8_t)(size * image->channels)};
    for (int c = 0; c < image->channels; c++) {
        layout.bits[c] = (uint8_t)(8 * size);
        layout.shifts[c] = (uint8_t)(8 * size * c);
    }
    return layout;
}

int pixels_channels(const PixelLayout *layout)
{
    int channels = 4;
    while (channels > 0 && layout->bits[channels - 1] == 0)
        channels--;
    return channels;
}

SampleType pixels_sample_type(const PixelLayout *layout)
{
    if (layout->kind != PIXELS_UNSIGNED)
        return SAMPLE_F32;
    for (int c = 0; c < 4; c++)
        if (layout->bits[c] > 8)
            return SAMPLE_U16;
    return SAMPLE_U8;
}

bool pixels_channel_is_signed(const PixelLayout *layout, int channel)
{
    return (layout->kind == PIXELS_SIGNED && channel < 3) ||
           (layout->kind == PIXELS_BUMP_LUMINANCE && channel < 2);
}

/* These two move words of 1 to 3 bytes. */
static ALWAYS_INLINE void words_gather(const uint8_t *bytes, size_t size, size_t stride, int count,
                                       uint32_t *words)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const uint8_t *word = bytes + i * stride;
        words[i] = word[0] | (size > 1 ? word[1] << 8 : 0) | (size > 2 ? word[2] << 16 : 0);
    }
}

static ALWAYS_INLINE void words_scatter(const uint32_t *words, size_t size, size_t stride,
                                        int count, uint8_t *bytes)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        uint8_t *word = bytes + i * stride;
        word[0] = (uint8_t)words[i];
        if (size > 1)
            word[1] = (uint8_t)(words[i] >> 8);
        if (size > 2)
            word[2] = (uint8_t)(words[i] >> 16);
    }
}

/* The 32-bit word at byte `offset` of each pixel, or as much of it as the pixel has. Each case
 * gives the compiler constants to work with. */
static void words_load(const uint8_t *pixels, size_t size, size_t offset, int count,
                       uint32_t *words)
{
    if (size == 1)
        words_gather(pixels, 1, 1, count, words);
    else if (size == 2)
        words_gather(pixels, 2, 2, count, words);
    else if (size == 3)
        words_gather(pixels, 3, 3, count, words);
    else if (size == 4)
        memcpy(words, pixels, size * count);
    else if (size - offset == 2)
        words_gather(pixels + offset, 2, size, count, words);
    else
        for (int i = 0; i < count; i++)
            memcpy(&words[i], pixels + offset + i * size, 4);
}

static void words_store(const uint32_t *words, size_t size, size_t offset, int count,
                        uint8_t *pixels)
{
    if (size == 1)
        words_scatter(words, 1, 1, count, pixels);
    else if (size == 2)
        words_scatter(words, 2, 2, count, pixels);
    else if (size == 3)
        words_scatter(words, 3, 3, count, pixels);
    else if (size == 4)
        memcpy(pixels, words, size * count);
    else if (size - offset == 2)
        words_scatter(words, 2, size, count, pixels + offset);
    else
        for (int i = 0; i < count; i++)
            memcpy(pixels + offset + i * size, &words[i], 4);
}

/* Direct3D's data conversion rules: the greatest code is 1, and the two least are both -1. */
static void field_unpack(const PixelLayout *layout, int c, const uint32_t *words, int count,
                         float *values)
{
    const int bits = layout->bits[c], shift = layout->shifts[c] % 32;
    const uint32_t mask = UINT32_MAX >> (32 - bits);
    if (bits == 32) {
        memcpy(values, words, count * sizeof(float));
    } else if (layout->kind == PIXELS_FLOAT) {
        const int missing_bits = bits == 16 ? 0 : 15 - bits; /* of a half's mantissa */
#pragma omp simd
        for (int i = 0; i < count; i++)
            values[i] = half_to_float((words[i] >> shift & mask) << missing_bits);
    } else if (layout->kind == PIXELS_SHARED_EXPONENT) {
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const FloatBits unit = {.bits = ((words[i] >> 27) + 127 - 15 - 9) << 23};
            values[i] = (float)(int32_t)(words[i] >> shift & mask) * unit.value;
        }
    } else if (layout->kind == PIXELS_SIGNED || pixels_channel_is_signed(layout, c)) {
        const int32_t one = (int32_t)(mask / 2), offset = c == 3 ? one : 0;
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const int32_t code = bits_signed(words[i] >> shift, bits);
            values[i] = (float)((code < -one ? -one : code) + offset) / (float)(one + offset);
        }
    } else {
#pragma omp simd
        for (int i = 0; i < count; i++)
            values[i] = (float)(int32_t)(words[i] >> shift & mask) / (float)mask;
    }
}

/* Adds the field to the words. */
static void field_pack(const PixelLayout *layout, int c, const float *values, int count,
                       uint32_t *words)
{
    const int bits = layout->bits[c], shift = layout->shifts[c] % 32;
    const uint32_t mask = UINT32_MAX >> (32 - bits);
    if (bits == 32) {
        memcpy(words, values, count * sizeof(float));
    } else if (layout->kind == PIXELS_FLOAT) {
#pragma omp simd
        for (int i = 0; i < count; i++)
            words[i] |= half_from_float(clamp_magnitude(values[i], HALF_MAX)) << shift;
    } else if (layout->kind == PIXELS_SIGNED || pixels_channel_is_signed(layout, c)) {
        const float one = (float)(mask >> 1), offset = c == 3 ? one : 0;
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const float code = clamp_magnitude(values[i] * (one + offset) - offset, one);
            words[i] |= ((uint32_t)(int32_t)(code + copysignf(0.5f, code)) & mask) << shift;
        }
    } else {
        const float one = (float)mask;
#pragma omp simd
        for (int i = 0; i < count; i++)
            words[i] |= (uint32_t)(int32_t)clamp_float(values[i] * one + 0.5f, 0, one) << shift;
    }
}

static bool field_is_in_word(const PixelLayout *layout, int c, size_t offset)
{
    return layout->bits[c] > 0 && layout->shifts[c] / 32u == offset / 4;
}

void pixels_unpack(const PixelLayout *layout, const uint8_t *pixels, int count, Batch *batch)
{
    for (size_t offset = 0; offset < layout->size; offset += 4) {
        _Alignas(64) uint32_t words[BATCH_TEXELS];
        words_load(pixels, layout->size, offset, count, words);
        for (int c = 0; c < 4; c++)
            if (field_is_in_word(layout, c, offset))
                field_unpack(layout, c, words, count, batch->channels[c]);
    }
}

void pixels_pack(const PixelLayout *layout, const Batch *batch, int count, uint8_t *pixels)
{
    for (size_t offset = 0; offset < layout->size; offset += 4) {
        _Alignas(64) uint32_t words[BATCH_TEXELS] = {0};
        for (int c = 0; c < 4; c++)
            if (field_is_in_word(layout, c, offset))
                field_pack(layout, c, batch->channels[c], count, words);
        words_store(words, layout->size, offset, count, pixels);
    }
}
