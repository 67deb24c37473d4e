/* The work is three short loops: addresses, loads and blends. The first and the last vectorise, and
 * the loads overlap each other. Every texel is read as four samples whatever its channels; the
 * spare samples are overwritten by the next texel. */
#include "texture/bilinear.h"

#include <string.h>

enum { UPPER_LEFT, UPPER_RIGHT, LOWER_LEFT, LOWER_RIGHT, CORNERS };

typedef struct {
    uint32_t first_sample[CORNERS][SPAN_TEXELS];
    float across[SPAN_TEXELS], down[SPAN_TEXELS];
} Footprints;

static void footprints_find(const Image *image, bool wrap, const float *x, const float *y,
                            int count, Footprints *found)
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

static ALWAYS_INLINE float byte_of(uint32_t word, int shift)
{
    return (float)(int)(word >> shift & UINT8_MAX);
}

static ALWAYS_INLINE uint32_t blend_byte(uint32_t words[CORNERS][SPAN_TEXELS], const Footprints *at,
                                         int i, int shift)
{
    float upper = byte_of(words[UPPER_LEFT][i], shift),
          lower = byte_of(words[LOWER_LEFT][i], shift);
    upper += at->across[i] * (byte_of(words[UPPER_RIGHT][i], shift) - upper);
    lower += at->across[i] * (byte_of(words[LOWER_RIGHT][i], shift) - lower);
    return (uint32_t)(int)(upper + at->down[i] * (lower - upper) + 0.5f) << shift;
}

static void blend_bytes(const uint8_t *samples, size_t channels, const Footprints *at, int count,
                        uint8_t *texels)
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

/* Wider samples fill a small vector with the channels of one texel. */
typedef float FourFloats __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t FourInts __attribute__((vector_size(4 * sizeof(int32_t))));
typedef uint16_t FourShorts __attribute__((vector_size(4 * sizeof(uint16_t))));

static ALWAYS_INLINE FourFloats texel_load(const void *samples, SampleType type, uint32_t first)
{
    FourFloats floats;
    FourShorts shorts;
    if (type == SAMPLE_F32) {
        memcpy(&floats, (const float *)samples + first, sizeof floats);
        return floats;
    }
    memcpy(&shorts, (const uint16_t *)samples + first, sizeof shorts);
    return __builtin_convertvector(__builtin_convertvector(shorts, FourInts), FourFloats);
}

static ALWAYS_INLINE FourFloats texel_blend(const void *samples, SampleType type,
                                            const Footprints *at, int i)
{
    FourFloats upper = texel_load(samples, type, at->first_sample[UPPER_LEFT][i]);
    FourFloats lower = texel_load(samples, type, at->first_sample[LOWER_LEFT][i]);
    upper += at->across[i] * (texel_load(samples, type, at->first_sample[UPPER_RIGHT][i]) - upper);
    lower += at->across[i] * (texel_load(samples, type, at->first_sample[LOWER_RIGHT][i]) - lower);
    return upper + at->down[i] * (lower - upper);
}

static void blend_shorts(const uint16_t *samples, size_t channels, const Footprints *at, int count,
                         uint16_t *texels)
{
    for (int i = 0; i < count; i++, texels += channels) {
        FourFloats floats = texel_blend(samples, SAMPLE_U16, at, i) + 0.5f;
        FourShorts shorts =
            __builtin_convertvector(__builtin_convertvector(floats, FourInts), FourShorts);
        memcpy(texels, &shorts, sizeof shorts);
    }
}

static void blend_floats(const float *samples, size_t channels, const Footprints *at, int count,
                         float *texels)
{
    for (int i = 0; i < count; i++, texels += channels) {
        FourFloats floats = texel_blend(samples, SAMPLE_F32, at, i);
        memcpy(texels, &floats, sizeof floats);
    }
}

/* Callers work downwards, so the next call most likely reads the row below this one's. */
static ALWAYS_INLINE void prefetch_next_row(const Image *image, const Footprints *at, int count)
{
    size_t row_size = image_row_size(image), size = row_size * (size_t)image->height;
    for (int i = 0; i < count; i += 4) {
        size_t below = at->first_sample[LOWER_LEFT][i] * sample_size(image->type) + row_size;
        __builtin_prefetch((const uint8_t *)image->data + (below < size ? below : 0), 0, 2);
    }
}

void LANES_NAME(bilinear_sample)(const Image *image, bool wrap, const float *x, const float *y,
                                 int count, void *texels)
{
    union {
        uint8_t bytes[4 * SPAN_TEXELS];
        uint16_t shorts[4 * SPAN_TEXELS];
        float floats[4 * SPAN_TEXELS];
    } padded;
    Footprints footprints;
    size_t channels = (size_t)image->channels;
    footprints_find(image, wrap, x, y, count, &footprints);
    prefetch_next_row(image, &footprints, count);
    if (image->type == SAMPLE_U8)
        blend_bytes(image->data, channels, &footprints, count, padded.bytes);
    else if (image->type == SAMPLE_U16)
        blend_shorts(image->data, channels, &footprints, count, padded.shorts);
    else
        blend_floats(image->data, channels, &footprints, count, padded.floats);
    memcpy(texels, &padded, (size_t)count * image_texel_size(image));
}
