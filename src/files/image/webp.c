/* Still and animated WebP, with libwebp. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "files/image/animation.h"
#include "files/image/formats.h"

#define DAMAGED "is a damaged WebP file"

enum { RIFF_HEAD_SIZE = 8, LOSSLESS_EFFORT = 2, ANIMATION_QUALITY = 85 };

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

/* Copies any image as 8-bit RGBA. The caller frees the picture, after a failure too. */
static bool picture_make(const Image *image, WebPPicture *picture, Error *error)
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
    bool ok = picture_make(image, &picture, error);
    picture.writer = on_write;
    picture.custom_ptr = stream;
    ok = ok && (WebPEncode(&config, &picture) ||
                FAIL(error, "cannot be compressed (libwebp's error %d)", picture.error_code));
    WebPPictureFree(&picture);
    return ok;
}

struct Animation {
    WebPAnimEncoder *encoder;
    WebPConfig config;
    double frame_ms;
    int frames;
};

Animation *animation_begin(int width, int height, double frames_a_second, Error *error)
{
    Animation *animation = memory_zeroed(1, sizeof *animation, error);
    if (!animation)
        return NULL;
    animation->frame_ms = fmax(1000 / frames_a_second, 1);
    if (WebPConfigPreset(&animation->config, WEBP_PRESET_DEFAULT, ANIMATION_QUALITY))
        animation->encoder = WebPAnimEncoderNew(width, height, NULL);
    animation->config.use_sharp_yuv = 1; /* or the edges of a red object bleed */
    if (animation->encoder)
        return animation;
    free(animation);
    error_set(error, "libwebp cannot start an animation of %d x %d", width, height);
    return NULL;
}

/* A NULL picture marks the end of the last frame. */
static bool picture_add(Animation *animation, WebPPicture *picture, Error *error)
{
    const int start_ms = (int)fmin(round(animation->frames++ * animation->frame_ms), INT_MAX);
    return WebPAnimEncoderAdd(animation->encoder, picture, start_ms, &animation->config) ||
           FAIL(error, "%s", WebPAnimEncoderGetError(animation->encoder));
}

bool animation_add(Animation *animation, const Image *frame, Error *error)
{
    WebPPicture picture;
    const bool ok = picture_make(frame, &picture, error) && picture_add(animation, &picture, error);
    WebPPictureFree(&picture);
    return ok;
}

bool animation_finish(Animation *animation, bool ok, FILE *stream, Error *error)
{
    WebPData file = {0};
    ok = ok && picture_add(animation, NULL, error) &&
         (WebPAnimEncoderAssemble(animation->encoder, &file) ||
          FAIL(error, "%s", WebPAnimEncoderGetError(animation->encoder)));
    if (ok)
        fwrite(file.bytes, 1, file.size, stream);
    WebPDataClear(&file);
    WebPAnimEncoderDelete(animation->encoder);
    free(animation);
    return ok;
}
