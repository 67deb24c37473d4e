/* A rectangle of texels in memory: top row first, rows not padded, channels interleaved. */
#ifndef EMBM_TEXTURE_IMAGE_H
#define EMBM_TEXTURE_IMAGE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/vectorize.h"

enum { IMAGE_SIDE_LIMIT = 32768, IMAGE_TEXEL_LIMIT = 1 << 29 };

/* Integers are in the machine's byte order and stand for 0 to 1. */
typedef enum { SAMPLE_U8, SAMPLE_U16, SAMPLE_F32 } SampleType;
_Static_assert(SAMPLE_U16 == 1 && SAMPLE_F32 == 2,
               "types rise in precision, and have 2^type bytes");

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

/* Gives the image this size, as four channels of SAMPLE_U8. If the size changes, the texels are
 * uninitialised. */
bool image_resize_rgba(Image *image, int width, int height, Error *error);

/* Leaves all zeros, which may be freed again. */
void image_free(Image *image);

/* Returns the memory of the rows from `top` up to `bottom` to the system; their texels are lost. So
 * a large image and the result that is made from it need not both fit in memory. */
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
typedef void ImageMap(const Image *from, TexelMap map, Image *to);
ImageMap LANES_COPIES(image_map);
#define image_map LANES_WIDEST(image_map)

/* Reverses the order of the rows. */
void image_flip(Image *image);

/* A span is a short run of texels in one row, as floats. Work on an image of any size goes through
 * spans, which fit on the stack. */
enum { SPAN_TEXELS = 512 };

/* The length of the span that starts at x. */
static inline int span_length(int x, int width)
{
    return width - x < SPAN_TEXELS ? width - x : SPAN_TEXELS;
}

/* Reads `count` texels of row y, from x on, as `channels` floats each: see image_convert(). */
typedef void SpanGet(const Image *image, int x, int y, int count, int channels, float *texels);
SpanGet LANES_COPIES(image_get_span);
#define image_get_span LANES_WIDEST(image_get_span)

/* Stores `count` texels that have the image's channels. As an integer, NaN becomes 0. */
typedef void SpanPut(const Image *image, int x, int y, int count, const float *texels);
SpanPut LANES_COPIES(image_put_span);
#define image_put_span LANES_WIDEST(image_put_span)

/* The fewest rows of this width whose work repays waking a thread. */
static inline int rows_worth_a_thread(int width)
{
    return (1 << 16) / (width + 1) + 1;
}

#endif
