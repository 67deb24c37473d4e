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

/* The value of field c in a word. By Direct3D's data conversion rules, the greatest code is 1, and
 * the two least signed codes are both -1. */
static ALWAYS_INLINE float field_decode(const PixelLayout *layout, int c, uint32_t word)
{
    const int bits = layout->bits[c];
    if (bits == 0 || bits == 32)
        return bits ? (FloatBits){.bits = word}.value : 0;
    const uint32_t mask = (1u << bits) - 1, code = word >> layout->shifts[c] % 32 & mask;
    if (layout->kind == PIXELS_FLOAT)
        return half_to_float(code << (bits == 16 ? 0 : 15 - bits));
    if (layout->kind == PIXELS_SHARED_EXPONENT)
        return ldexpf((float)code, (int)(word >> 27) - 15 - 9);
    if (!field_is_signed(layout, c))
        return (float)code / (float)mask;
    const int32_t one = (int32_t)(mask / 2), offset = c == 3 ? one : 0;
    const int32_t number = bits_signed(code, bits);
    return (float)((number < -one ? -one : number) + offset) / (float)(one + offset);
}

/* NaN gives 0. */
static ALWAYS_INLINE float clamp(float value, float low, float high)
{
    value = isnan(value) ? 0 : value;
    value = value > low ? value : low;
    return value < high ? value : high;
}

/* The inverse of field_decode(), for a field of at most 16 bits. Returns the field unshifted. */
static ALWAYS_INLINE uint32_t field_encode(const PixelLayout *layout, int c, float value)
{
    if (layout->kind == PIXELS_FLOAT)
        return half_from_float(clamp(value, -HALF_MAX, HALF_MAX));
    const uint32_t mask = (1u << layout->bits[c]) - 1;
    const bool is_signed = field_is_signed(layout, c);
    const float low = is_signed ? -1 : 0, offset = c == 3 ? low : 0;
    const float code = clamp(value * (1 - offset) + offset, low, 1) * (float)(mask >> is_signed);
    return (uint32_t)(int32_t)(code + copysignf(0.5f, code)) & mask;
}

/* Whether the stored texels have the image's own layout, apart from the place of blue. */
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
        float texels[4 * SPAN_TEXELS];
        for (int c = 0; c < image->channels; c++) {
            const uint8_t *words = stored + layout->shifts[c] / 32 * sizeof(uint32_t);
            for (int i = 0; i < count; i++)
                texels[i * channels + c] =
                    field_decode(layout, c, little_endian_32(words + i * size));
        }
        image_put_span(image, x, y, count, texels);
    }
}

void pixels_pack(const PixelLayout *layout, const float *texels, int count, uint8_t *stored)
{
    const int channels = pixels_channels(layout);
    for (int i = 0; i < count; i++, stored += layout->size) {
        uint64_t fields = 0;
        for (int c = 0; c < channels; c++)
            fields |= (uint64_t)field_encode(layout, c, *texels++) << layout->shifts[c];
        for (int byte = 0; byte < layout->size; byte++)
            stored[byte] = (uint8_t)(fields >> 8 * byte);
    }
}
