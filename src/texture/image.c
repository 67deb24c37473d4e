#include "texture/image.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "system/system.h"

bool image_check_size(int64_t width, int64_t height, Error *error)
{
    if (width < 1 || height < 1)
        return FAIL(error, "an image of %" PRId64 " x %" PRId64 " texels is empty", width, height);
    if (width > IMAGE_SIDE_LIMIT || height > IMAGE_SIDE_LIMIT)
        return FAIL(error, "%" PRId64 " x %" PRId64 " is over the limit of %d texels on a side",
                    width, height, IMAGE_SIDE_LIMIT);
    if (width * height > IMAGE_TEXEL_LIMIT)
        return FAIL(error, "%" PRId64 " x %" PRId64 " is over the limit of %d texels in an image",
                    width, height, IMAGE_TEXEL_LIMIT);
    return true;
}

bool image_alloc(Image *image, int width, int height, int channels, SampleType type, Error *error)
{
    *image = (Image){0};
    if (!image_check_size(width, height, error))
        return false;
    Image result = {.width = width, .height = height, .channels = channels, .type = type};
    result.data = memory_alloc((size_t)height, image_row_size(&result), error);
    if (!result.data)
        return false;
    *image = result;
    return true;
}

bool image_resize_rgba(Image *image, int width, int height, Error *error)
{
    if (image->width == width && image->height == height)
        return true;
    image_free(image);
    return image_alloc(image, width, height, 4, SAMPLE_U8, error);
}

void image_free(Image *image)
{
    free(image->data);
    *image = (Image){0};
}

void image_discard_rows(const Image *image, int top, int bottom)
{
    if (top < bottom)
        system_discard(image_row(image, top), (size_t)(bottom - top) * image_row_size(image));
}

bool image_convert(const Image *from, int channels, SampleType type, Image *to, Error *error)
{
    if (!image_alloc(to, from->width, from->height, channels, type, error))
        return false;
    image_map(from, (TexelMap){0}, to);
    return true;
}

void image_flip(Image *image)
{
    const size_t size = image_row_size(image);
    for (int y = 0; y < image->height / 2; y++) {
        uint8_t *upper = image_row(image, y), *lower = image_row(image, image->height - 1 - y);
#pragma omp simd
        for (size_t i = 0; i < size; i++) {
            const uint8_t kept = upper[i];
            upper[i] = lower[i];
            lower[i] = kept;
        }
    }
}
