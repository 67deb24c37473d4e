/* A rectangle of texels in memory: top row first, rows not padded, channels interleaved. */
#ifndef EMBM_TEXTURE_IMAGE_H
#define EMBM_TEXTURE_IMAGE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { IMAGE_SIDE_LIMIT = 32768, IMAGE_TEXEL_LIMIT = 1 << 29 };

/* Integers are in the machine's byte order and stand for 0 to 1. */
typedef enum { SAMPLE_U8, SAMPLE_U16, SAMPLE_F32 } SampleType;

typedef struct {
    int width, height;
    int channels; /* 1 grey, 2 red and green, 3 RGB, 4 RGBA; grey with alpha is read as RGBA */
    SampleType type;
    void *data; /* from image_alloc(): a vector load may run a little past the end */
} Image;

/* Refuses, by name, a size that is empty or over the limits. */
bool image_check_size(int64_t width, int64_t height, Error *error);

/* Checks the size and allocates uninitialised texels. */
bool image_alloc(Image *image, int width, int height, int channels, SampleType type, Error *error);

/* Leaves all zeros, which may be freed again. */
void image_free(Image *image);

/* Gives up the texels of the rows from `top` up to `bottom`, so that a large image and what is made
 * of it need not both fit in memory. */
void image_discard_rows(const Image *image, int top, int bottom);

static inline size_t sample_size(SampleType type)
{
    return (size_t)1 << type;
}

static inline size_t image_row_size(const Image *image)
{
    return (size_t)image->width * (size_t)image->channels * sample_size(image->type);
}

static inline size_t image_texel_size(const Image *image)
{
    return (size_t)image->channels * sample_size(image->type);
}

static inline void *image_row(const Image *image, int y)
{
    return (uint8_t *)image->data + (size_t)y * image_row_size(image);
}

static inline void *image_texel(const Image *image, int x, int y)
{
    return (uint8_t *)image_row(image, y) + (size_t)x * image_texel_size(image);
}

/* A copy with other channels or another type. Grey spreads to RGB, colour becomes grey by its
 * Rec. 709 luma, a missing blue is 0 and a missing alpha 1. Integers are clamped and rounded. */
bool image_convert(const Image *from, int channels, SampleType type, Image *to, Error *error);

/* Changes `count` texels of `channels` floats each, in place. Called from several threads. */
typedef struct {
    void (*apply)(float *texels, int count, int channels, const void *params);
    const void *params;
} TexelMap;

/* Fills `to`, which has the size of `from` and may be the same image. The map is applied after the
 * change of channels. */
void image_map(const Image *from, TexelMap map, Image *to);

/* Reverses the order of the rows. */
void image_flip(Image *image);

/* Work on an image goes through spans of floats that fit on the stack, whatever its size. */
enum { SPAN_TEXELS = 512 };

/* The length of the span that starts at x. */
static inline int span_length(int x, int width)
{
    return width - x < SPAN_TEXELS ? width - x : SPAN_TEXELS;
}

/* Reads `count` texels of row y, from x on, as `channels` floats each: see image_convert(). */
void image_get_span(const Image *image, int x, int y, int count, int channels, float *texels);

/* Stores `count` texels that have the image's channels. As an integer, NaN becomes 0. */
void image_put_span(const Image *image, int x, int y, int count, const float *texels);

/* The fewest rows of this width whose work repays waking a thread. */
static inline int rows_worth_a_thread(int width)
{
    return (1 << 16) / (width + 1) + 1;
}

#endif
