/* Still WebP pictures, with libwebp. */
#include "files/image/webp.h"

#include <stdlib.h>
#include <webp/decode.h>

#include "files/image/formats.h"

#define DAMAGED "is a damaged WebP file"

enum { RIFF_HEAD_SIZE = 8, LOSSLESS_EFFORT = 2 };

static bool picture_decode(const uint8_t *file, size_t size, Image *image, Error *error)
{
    WebPBitstreamFeatures features;
    if (RIFF_HEAD_SIZE + (uint64_t)little_endian_32(file + 4) > size)
        return FAIL(error, CUT_OFF);
    if (WebPGetFeatures(file, size, &features) != VP8_STATUS_OK)
        return FAIL(error, DAMAGED);
    if (features.has_animation)
        return FAIL(error, "is an animated WebP file; save one of its frames");
    if (!image_alloc(image, features.width, features.height, features.has_alpha ? 4 : 3, SAMPLE_U8,
                     error))
        return false;
    const size_t stride = image_row_size(image);
    return (features.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(
               file, size, image->data, stride * (size_t)image->height, (int)stride) ||
           FAIL(error, DAMAGED);
}

bool webp_read(Source *source, Image *image, Error *error)
{
    uint8_t *file = source_copy(source, error);
    const bool ok = file && picture_decode(file, (size_t)source->size, image, error);
    free(file);
    return ok;
}

bool webp_picture_make(const Image *image, WebPPicture *picture, Error *error)
{
    *picture = (WebPPicture){0};
    if (image->width > WEBP_MAX_DIMENSION || image->height > WEBP_MAX_DIMENSION)
        return FAIL(error, "%d x %d is over WebP's limit of %d pixels on a side", image->width,
                    image->height, WEBP_MAX_DIMENSION);
    Image rgba;
    if (!image_convert(image, 4, SAMPLE_U8, &rgba, error))
        return false;
    bool ok = WebPPictureInit(picture);
    picture->use_argb = 1;
    picture->width = image->width;
    picture->height = image->height;
    ok = ok && WebPPictureImportRGBA(picture, rgba.data, 4 * rgba.width);
    image_free(&rgba);
    return ok || FAIL(error, "out of memory");
}

static int on_write(const uint8_t *bytes, size_t size, const WebPPicture *picture)
{
    fwrite(bytes, 1, size, picture->custom_ptr);
    return 1;
}

bool webp_write(FILE *stream, const char *extension, const Image *image, Error *error)
{
    (void)extension;
    WebPConfig config;
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT))
        return FAIL(error, "libwebp is not the version that this program was built with");
    config.exact = 1; /* keeps the colour of transparent texels */
    WebPPicture picture;
    bool ok = webp_picture_make(image, &picture, error);
    picture.writer = on_write;
    picture.custom_ptr = stream;
    ok = ok && (WebPEncode(&config, &picture) ||
                FAIL(error, "cannot be compressed (libwebp's error %d)", picture.error_code));
    WebPPictureFree(&picture);
    return ok;
}
