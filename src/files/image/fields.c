#include "files/image/fields.h"

#include <math.h>

#include "files/image/rows.h"
#include "texture/blocks/bits.h"

bool pixels_set_masks(PixelLayout *layout, const uint32_t masks[4])
{
    for (int c = 0; c < 4; c++) {
        const int shift = masks[c] ? __builtin_ctz(masks[c]) : 0,
                  bits = __builtin_popcount(masks[c]);
        layout->bits[c] = (uint8_t)(bits < 16 ? bits : 16);
        layout->shifts[c] = (uint8_t)(shift + bits - layout->bits[c]);
        if (masks[c] >> shift != (UINT64_C(1) << bits) - 1 || shift + bits > 8 * layout->size ||
            (bits == 1 && pixels_channel_is_signed(layout, c)))
            return false;
    }
    return pixels_channels(layout) > 0;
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

/* A2W10V10U10 is the one signed format whose alpha is unsigned. */
static bool field_is_signed(const PixelLayout *layout, int c)
{
    return pixels_channel_is_signed(layout, c) ||
           (layout->kind == PIXELS_SIGNED && layout->bits[c] > 2);
}

/* Field c of `count` words. By Direct3D's data conversion rules, the greatest code is 1, and the
 * two least signed codes are both -1. Each kind has a loop of its own, so that it vectorises. */
static void field_decode(const PixelLayout *layout, int c, const uint32_t *words, int count,
                         float *values)
{
    const int bits = layout->bits[c], shift = layout->shifts[c] % 32;
    const uint32_t mask = (uint32_t)((UINT64_C(1) << bits) - 1);
    if (bits == 32) {
        memcpy(values, words, (size_t)count * sizeof *values);
    } else if (layout->kind == PIXELS_FLOAT) {
        const int to_half = bits == 16 ? 0 : 15 - bits;
#pragma omp simd
        for (int i = 0; i < count; i++)
            values[i] = half_to_float((words[i] >> shift & mask) << to_half);
    } else if (layout->kind == PIXELS_SHARED_EXPONENT) {
        for (int i = 0; i < count; i++)
            values[i] = ldexpf((float)(words[i] >> shift & mask), (int)(words[i] >> 27) - 15 - 9);
    } else if (bits > 0 && field_is_signed(layout, c)) {
        const int32_t one = (int32_t)(mask / 2), offset = c == 3 ? one : 0;
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const int32_t code = bits_signed(words[i] >> shift, bits);
            values[i] = (float)((code < -one ? -one : code) + offset) / (float)(one + offset);
        }
    } else {
        const float one = mask ? (float)mask : 1;
#pragma omp simd
        for (int i = 0; i < count; i++)
            values[i] = (float)(int32_t)(words[i] >> shift & mask) / one;
    }
}

/* NaN gives 0. */
static ALWAYS_INLINE float clamp(float value, float low, float high)
{
    value = isnan(value) ? 0 : value;
    value = value > low ? value : low;
    return value < high ? value : high;
}

/* The inverse, which adds the field to the words. */
static void field_encode(const PixelLayout *layout, int c, const float *values, int count,
                         uint32_t *words)
{
    const int shift = layout->shifts[c] % 32;
    const uint32_t mask = UINT32_MAX >> (32 - layout->bits[c]);
    if (layout->bits[c] == 32) {
        memcpy(words, values, (size_t)count * sizeof *words);
    } else if (layout->kind == PIXELS_FLOAT) {
#pragma omp simd
        for (int i = 0; i < count; i++)
            words[i] |= half_from_float(clamp(values[i], -HALF_MAX, HALF_MAX)) << shift;
    } else {
        const bool is_signed = field_is_signed(layout, c);
        const float one = (float)(mask >> is_signed), low = is_signed ? -1 : 0;
        const float offset = c == 3 ? low : 0;
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const float code = clamp(values[i] * (1 - offset) + offset, low, 1) * one;
            words[i] |= ((uint32_t)(int32_t)(code + copysignf(0.5f, code)) & mask) << shift;
        }
    }
}

/* Whether the stored texels are an image's already, perhaps with blue first. */
static bool pixels_are_plain(const PixelLayout *layout, const Image *image, bool blue_first)
{
    const int bits = 8 * (int)sample_size(image->type);
    bool plain = layout->size == image_texel_size(image) &&
                 (!blue_first || (bits == 8 && image->channels >= 3));
    for (int c = 0; c < image->channels; c++)
        plain &= layout->bits[c] == bits &&
                 layout->shifts[c] == bits * (blue_first && c < 3 ? 2 - c : c);
    return plain;
}

void pixels_unpack(const PixelLayout *layout, const uint8_t *stored, const Image *image, int y)
{
    const bool blue_first = pixels_are_plain(layout, image, true);
    if (blue_first || pixels_are_plain(layout, image, false)) {
        texels_reorder(stored, image->width,
                       (RowLayout){image->channels, image->type, .blue_first = blue_first},
                       image_row(image, y));
        return;
    }
    const size_t size = layout->size, channels = (size_t)image->channels;
    for (int x = 0; x < image->width; x += SPAN_TEXELS, stored += SPAN_TEXELS * size) {
        const int count = span_length(x, image->width);
        float texels[4 * SPAN_TEXELS], values[SPAN_TEXELS];
        uint32_t words[SPAN_TEXELS];
        for (int c = 0; c < image->channels; c++) {
            const uint8_t *first = stored + layout->shifts[c] / 32 * sizeof *words;
            for (int i = 0; i < count; i++)
                memcpy(&words[i], first + i * size, sizeof *words);
            field_decode(layout, c, words, count, values);
            for (int i = 0; i < count; i++)
                texels[i * channels + c] = values[i];
        }
        image_put_span(image, x, y, count, texels);
    }
}

void pixels_pack(const PixelLayout *layout, const float *texels, int count, uint8_t *stored)
{
    const size_t size = layout->size, channels = (size_t)pixels_channels(layout);
    uint32_t words[4][SPAN_TEXELS] = {{0}};
    for (size_t c = 0; c < channels; c++) {
        float values[SPAN_TEXELS];
        for (int i = 0; i < count; i++)
            values[i] = texels[i * channels + c];
        field_encode(layout, (int)c, values, count, words[layout->shifts[c] / 32]);
    }
    /* A whole word is stored even for a smaller texel, and the next texel overwrites the rest. */
    uint8_t bytes[sizeof words];
    for (size_t word = 0; 4 * word < size; word++)
        for (int i = 0; i < count; i++)
            memcpy(bytes + i * size + 4 * word, &words[word][i], 4);
    memcpy(stored, bytes, (size_t)count * size);
}
