#include "files/image/animation.h"

#ifdef HAVE_WEBP
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <webp/mux.h>

#include "base/memory.h"
#include "files/image/webp.h"
#include "files/output.h"

enum { QUALITY = 85 };

struct Animation {
    const char *path;
    Outputs outputs;
    FILE *stream;
    WebPAnimEncoder *encoder;
    WebPConfig config;
    double frame_ms;
    int frames;
};

Animation *animation_begin(const char *path, int width, int height, double frames_a_second,
                           Error *error)
{
    Animation *animation = memory_zeroed(1, sizeof *animation, error);
    if (!animation)
        return NULL;
    animation->path = path;
    animation->frame_ms = fmax(1000 / frames_a_second, 1);
    animation->encoder = WebPAnimEncoderNew(width, height, NULL);
    if (animation->encoder && WebPConfigPreset(&animation->config, WEBP_PRESET_DEFAULT, QUALITY))
        animation->stream = outputs_open(&animation->outputs, path, error);
    else
        error_set(error, "%s: libwebp cannot start an animation of %d x %d", path, width, height);
    animation->config.use_sharp_yuv = 1; /* or the edges of a red object bleed */
    if (animation->stream)
        return animation;
    animation_finish(animation, false, error);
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
    const bool ok =
        webp_picture_make(frame, &picture, error) && picture_add(animation, &picture, error);
    WebPPictureFree(&picture);
    return ok || FAIL_IN(error, animation->path);
}

bool animation_finish(Animation *animation, bool ok, Error *error)
{
    if (!animation)
        return false;
    WebPData file = {0};
    ok = ok && (picture_add(animation, NULL, error) || FAIL_IN(error, animation->path)) &&
         (WebPAnimEncoderAssemble(animation->encoder, &file) ||
          FAIL(error, "%s: %s", animation->path, WebPAnimEncoderGetError(animation->encoder)));
    if (ok)
        fwrite(file.bytes, 1, file.size, animation->stream);
    ok = outputs_finish(&animation->outputs, ok, error);
    WebPDataClear(&file);
    WebPAnimEncoderDelete(animation->encoder);
    free(animation);
    return ok;
}
#else
Animation *animation_begin(const char *path, int width, int height, double frames_a_second,
                           Error *error)
{
    (void)width, (void)height, (void)frames_a_second;
    error_set(error, "%s: this build cannot write WebP; install libwebp-dev and build again", path);
    return NULL;
}

bool animation_add(Animation *animation, const Image *frame, Error *error)
{
    (void)animation, (void)frame, (void)error;
    return false;
}

bool animation_finish(Animation *animation, bool ok, Error *error)
{
    (void)animation, (void)ok, (void)error;
    return false;
}
#endif
