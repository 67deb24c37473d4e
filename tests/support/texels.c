#include "texels.h"

#include <math.h>

#include "support.h"

static size_t sample_index(const Image *image, int x, int y, int channel)
{
    return ((size_t)y * image->width + x) * image->channels + channel;
}

double texel_get(const Image *image, int x, int y, int channel)
{
    size_t index = sample_index(image, x, y, channel);
    if (image->type == SAMPLE_U8)
        return ((const uint8_t *)image->data)[index] / 255.0;
    if (image->type == SAMPLE_U16)
        return ((const uint16_t *)image->data)[index] / 65535.0;
    return ((const float *)image->data)[index];
}

void texel_set(Image *image, int x, int y, int channel, double value)
{
    size_t index = sample_index(image, x, y, channel);
    if (image->type == SAMPLE_U8)
        ((uint8_t *)image->data)[index] = (uint8_t)lround(value * 255);
    else if (image->type == SAMPLE_U16)
        ((uint16_t *)image->data)[index] = (uint16_t)lround(value * 65535);
    else
        ((float *)image->data)[index] = (float)value;
}

int texel_byte(const Image *image, int x, int y, int channel)
{
    return (int)lround(255 * texel_get(image, x, y, channel));
}

double half_step(SampleType type)
{
    return type == SAMPLE_U8 ? 0.5 / 255 : type == SAMPLE_U16 ? 0.5 / 65535 : 0;
}

Image image_filled(int width, int height, int channels, SampleType type, double value)
{
    Error error;
    Image image;
    assert_ok(image_alloc(&image, width, height, channels, type, &error));
    for (int i = 0; i < width * height * channels; i++)
        texel_set(&image, 0, 0, i, value);
    return image;
}

Image image_random(int width, int height, int channels, SampleType type, uint64_t *seed)
{
    Image image = image_filled(width, height, channels, type, 0);
    for (int i = 0; i < width * height * channels; i++)
        texel_set(&image, 0, 0, i, random_between(seed, 0, 1));
    return image;
}

double images_apart(const Image *a, const Image *b, int channels)
{
    assert_that(a->width == b->width && a->height == b->height, "%d x %d against %d x %d", a->width,
                a->height, b->width, b->height);
    assert_true(a->channels >= channels && b->channels >= channels);
    double most = 0;
    for (int i = 0; i < a->width * a->height; i++) {
        for (int c = 0; c < channels; c++) {
            double apart = 255 * fabs(texel_get(a, i, 0, c) - texel_get(b, i, 0, c));
            most = isnan(apart) ? INFINITY : fmax(most, apart);
        }
    }
    return most;
}

Texture scratch_texture(const char *name)
{
    Error error;
    Texture texture;
    assert_ok(texture_load(scratch(name), NULL, &texture, &error));
    return texture;
}

Image scratch_image(const char *name)
{
    return scratch_texture(name).images[0][0];
}
