/* Converting texels between types and numbers of channels. */
#include <string.h>

#include "texture/regions.h"

static void samples_to_floats(const void *samples, SampleType type, int count, float *values)
{
    if (type == SAMPLE_F32) {
        memcpy(values, samples, (size_t)count * sizeof(float));
        return;
    }
    if (type == SAMPLE_U16) {
#pragma omp simd
        for (int i = 0; i < count; i++)
            values[i] = (float)((const uint16_t *)samples)[i] / UINT16_MAX;
        return;
    }
#pragma omp simd
    for (int i = 0; i < count; i++)
        values[i] = (float)((const uint8_t *)samples)[i] / UINT8_MAX;
}

static ALWAYS_INLINE int quantize(float value, float max)
{
    float scaled = value * max + 0.5f;
    scaled = scaled > 0 ? scaled : 0;
    return (int)(scaled < max ? scaled : max);
}

static void samples_from_floats(void *samples, SampleType type, int count, const float *values)
{
    if (type == SAMPLE_F32) {
        memcpy(samples, values, (size_t)count * sizeof(float));
        return;
    }
    if (type == SAMPLE_U16) {
#pragma omp simd
        for (int i = 0; i < count; i++)
            ((uint16_t *)samples)[i] = (uint16_t)quantize(values[i], UINT16_MAX);
        return;
    }
#pragma omp simd
    for (int i = 0; i < count; i++)
        ((uint8_t *)samples)[i] = (uint8_t)quantize(values[i], UINT8_MAX);
}

/* Rec. 709. Written as differences from green, so that a grey keeps its value exactly. */
static ALWAYS_INLINE float luma(float red, float green, float blue)
{
    return green + 0.2126f * (red - green) + 0.0722f * (blue - green);
}

static ALWAYS_INLINE void change_channels(const float *from, size_t from_channels, size_t count,
                                          size_t channels, float *to)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const float *texel = from + i * from_channels;
        float red = texel[0];
        float green = from_channels > 1 ? texel[1] : red;
        float blue = from_channels > 2 ? texel[2] : from_channels == 1 ? red : 0;
        to[i * channels] = channels == 1 ? luma(red, green, blue) : red;
        if (channels > 1)
            to[i * channels + 1] = green;
        if (channels > 2)
            to[i * channels + 2] = blue;
        if (channels > 3)
            to[i * channels + 3] = 1;
    }
}

/* The common cases get loops of their own, with constant strides. */
static void span_change_channels(const float *from, size_t from_channels, size_t count,
                                 size_t channels, float *to)
{
    if (from_channels == 3 && channels == 1)
        change_channels(from, 3, count, 1, to);
    else if (from_channels == 4 && channels == 1)
        change_channels(from, 4, count, 1, to);
    else if (from_channels == 1 && channels == 3)
        change_channels(from, 1, count, 3, to);
    else if (from_channels == 2 && channels == 3)
        change_channels(from, 2, count, 3, to);
    else if (from_channels == 2 && channels == 4)
        change_channels(from, 2, count, 4, to);
    else if (from_channels == 1 && channels == 4)
        change_channels(from, 1, count, 4, to);
    else if (from_channels == 3 && channels == 4)
        change_channels(from, 3, count, 4, to);
    else if (from_channels == 4 && channels == 3)
        change_channels(from, 4, count, 3, to);
    else
        change_channels(from, from_channels, count, channels, to);
}

void LANES_NAME(image_get_span)(const Image *image, int x, int y, int count, int channels,
                                float *texels)
{
    if (channels == image->channels) {
        samples_to_floats(image_texel(image, x, y), image->type, count * channels, texels);
        return;
    }
    for (int done = 0; done < count; done += SPAN_TEXELS) {
        float stored[4 * SPAN_TEXELS];
        int length = span_length(done, count);
        samples_to_floats(image_texel(image, x + done, y), image->type, length * image->channels,
                          stored);
        span_change_channels(stored, (size_t)image->channels, (size_t)length, (size_t)channels,
                             texels + (ptrdiff_t)done * channels);
    }
}

void LANES_NAME(image_put_span)(const Image *image, int x, int y, int count, const float *texels)
{
    samples_from_floats(image_texel(image, x, y), image->type, count * image->channels, texels);
}

static void alpha_add(const uint8_t *rgb, size_t count, uint8_t *rgba)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        rgba[4 * i] = rgb[3 * i];
        rgba[4 * i + 1] = rgb[3 * i + 1];
        rgba[4 * i + 2] = rgb[3 * i + 2];
        rgba[4 * i + 3] = UINT8_MAX;
    }
}

typedef struct {
    const Image *from;
    Image *to;
    TexelMap map;
} Mapping;

static void map_region(const void *job, Region region)
{
    const Mapping *mapping = job;
    const Image *from = mapping->from, *to = mapping->to;
    const bool only_alpha = from->type == SAMPLE_U8 && to->type == SAMPLE_U8 &&
                            from->channels == 3 && to->channels == 4 && !mapping->map.apply;
    float texels[4 * SPAN_TEXELS] = {0};
    for (int y = region.top; y < region.bottom; y++) {
        if (only_alpha) {
            alpha_add(image_texel(from, region.x, y), (size_t)region.width,
                      image_texel(to, region.x, y));
            continue;
        }
        image_get_span(from, region.x, y, region.width, to->channels, texels);
        if (mapping->map.apply)
            mapping->map.apply(texels, region.width, to->channels, mapping->map.params);
        image_put_span(to, region.x, y, region.width, texels);
    }
}

void LANES_NAME(image_map)(const Image *from, TexelMap map, Image *to)
{
    regions_run(to, "converting", map_region, &(Mapping){from, to, map});
}
