#include "drivers.h"

#include <math.h>
#include <stdlib.h>

#include "support.h"
#include "texels.h"

const TestDriver test_drivers[DRIVER_COUNT] = {
    {"legacy on llvmpipe", "GALLIUM_DRIVER=llvmpipe embm render --gl-debug --renderer legacy"},
    {"legacy on softpipe", "GALLIUM_DRIVER=softpipe embm render --gl-debug --renderer legacy"},
    {"legacy on the 2004 driver", DRIVER_2004 "embm render --gl-debug --renderer legacy"},
    {"core", "MESA_GL_VERSION_OVERRIDE=3.3FC embm render --gl-debug --renderer core"},
    {"es", "MESA_GLES_VERSION_OVERRIDE=3.0 embm render --gl-debug --renderer es"},
    {"cpu with no GL", DRIVER_NONE "embm render --renderer cpu"},
};

void need_gl(void)
{
#ifndef HAVE_EGL
    test_skip("built without EGL");
#endif
}

bool on_own_gpu(void)
{
    const char *gpu = getenv("GPU");
    return gpu && *gpu;
}

void need_mesa(void)
{
    if (on_own_gpu())
        test_skip("it needs Mesa's software drivers, and GPU is set");
}

Image picture_load(const char *name)
{
    Error error;
    Texture texture = scratch_texture(name);
    Image rgb;
    assert_ok(image_convert(&texture.images[0][0], 3, SAMPLE_U8, &rgb, &error));
    texture_free(&texture);
    return rgb;
}

Image driver_render(int driver, const char *options)
{
    if (driver != ON_CPU)
        need_gl();
    const Run result = run("%s %s -o picture.png", test_drivers[driver].command, options);
    assert_that(result.status == 0 && !*result.err, "%s %s: status %d: %s",
                test_drivers[driver].name, options, result.status, result.err);
    return picture_load("picture.png");
}

double pictures_rms(const Image *a, const Image *b)
{
    assert_that(a->width == b->width && a->height == b->height, "%d x %d against %d x %d", a->width,
                a->height, b->width, b->height);
    const size_t count = image_row_size(a) * (size_t)a->height;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow(((const uint8_t *)a->data)[i] - ((const uint8_t *)b->data)[i], 2);
    return sqrt(sum / (double)count);
}
