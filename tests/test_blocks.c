/* The block decoders against the GL driver's, and the encoders against the sources they were given.
 */
#include "support/drivers.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "texture/blocks/blocks.h"

#ifdef HAVE_EGL
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#endif
#if __has_include(<stb/stb_dxt.h>)
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>
#endif

static float sample_at(const Image *image, int x, int y, int channel)
{
    float texel[4];
    image_get_span(image, x, y, 1, image->channels, texel);
    return texel[channel];
}

static Image decode(const BlockCodec *codec, const uint8_t *blocks, int width, int height)
{
    Error error;
    Image image;
    assert_ok(image_alloc(&image, width, height, codec->channels, codec->type, &error));
    for (int y = 0; y < height; y += 4, blocks += (width + 3) / 4 * codec->block_size)
        blocks_decode_row(codec, blocks, &image, y);
    return image;
}

#ifdef HAVE_EGL
typedef struct {
    const char *name;
    const BlockCodec *codec;
    GLenum format;
    double tolerance;
} DriverCase;

/* BPTC is specified to the bit. The others are specified in real numbers, which we round once and
 * Mesa truncates at each stage. */
static const DriverCase driver_cases[] = {
    {"BC1", &codec_bc1, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 2.1 / 255},
    {"BC2", &codec_bc2, GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, 2.1 / 255},
    {"BC3", &codec_bc3, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 2.1 / 255},
    {"BC4", &codec_bc4, GL_COMPRESSED_RED_RGTC1, 2.1 / 255},
    {"BC5", &codec_bc5, GL_COMPRESSED_RG_RGTC2, 2.1 / 255},
    {"signed BC4", &codec_bc4_signed, GL_COMPRESSED_SIGNED_RED_RGTC1, 2.1 / 127},
    {"signed BC5", &codec_bc5_signed, GL_COMPRESSED_SIGNED_RG_RGTC2, 2.1 / 127},
    {"BC6H", &codec_bc6h, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, 0},
    {"signed BC6H", &codec_bc6h_signed, GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, 0},
    {"BC7", &codec_bc7, GL_COMPRESSED_RGBA_BPTC_UNORM, 0.1 / 255},
};

/* Enough blocks for every mode with every partition, and the last ones overhang. */
enum { DRIVER_WIDTH = 1021, DRIVER_HEIGHT = 510, DRIVER_BLOCKS = 256 * 128 };

static void compare_with_driver(const DriverCase *test)
{
    static uint8_t blocks[DRIVER_BLOCKS * 16];
    static float expected[DRIVER_HEIGHT][DRIVER_WIDTH][4];
    uint64_t seed = test->format;
    for (size_t i = 0; i < sizeof blocks; i++)
        blocks[i] = (uint8_t)random_next(&seed);
    /* A BC7 block's mode is the count of its low zeros. */
    for (size_t i = 0; test->codec == &codec_bc7 && i < DRIVER_BLOCKS; i++)
        blocks[16 * i] = (uint8_t)((blocks[16 * i] | 1) << i % 9);

    glCompressedTexImage2D(GL_TEXTURE_2D, 0, test->format, DRIVER_WIDTH, DRIVER_HEIGHT, 0,
                           (GLsizei)(DRIVER_BLOCKS * test->codec->block_size), blocks);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, expected);
    assert_that(glGetError() == GL_NO_ERROR, "the driver refused %s", test->name);

    Image image = decode(test->codec, blocks, DRIVER_WIDTH, DRIVER_HEIGHT);
    for (int y = 0; y < image.height; y++) {
        for (int i = 0; i < image.width * image.channels; i++) {
            const int x = i / image.channels, c = i % image.channels;
            const float ours = sample_at(&image, x, y, c), theirs = expected[y][x][c];
            assert_that(ours == theirs || fabsf(ours - theirs) <= test->tolerance,
                        "%s, channel %d at %d, %d: %g, but the driver has %g", test->name, c, x, y,
                        ours, theirs);
        }
    }
    image_free(&image);
}

static void decoders_agree_with_mesa_on_random_blocks(void **state)
{
    (void)state;
    need_mesa();
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    assert_that(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API),
                "no surfaceless EGL display; install libegl-mesa0 and libgl1-mesa-dri");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    assert_true(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    for (size_t i = 0; i < COUNT_OF(driver_cases); i++)
        compare_with_driver(&driver_cases[i]);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
    /* eglTerminate() would unload the driver, whose own tables would then look like leaks. */
}
#else
static void decoders_agree_with_mesa_on_random_blocks(void **state)
{
    (void)state;
    test_skip("built without EGL");
}
#endif

static void signed_ends_of_opposite_sign_are_compared_as_signed(void **state)
{
    (void)state;
    /* Red runs from 127 to -128 in sevenths, and green from -127 to 127 in fifths and then the two
     * extremes. The first eight indices count upwards. */
    const uint8_t block[16] = {0x7f, 0x80, 0x88, 0xc6, 0xfa, 0, 0, 0, 0x81, 0x7f, 0x88, 0xc6, 0xfa};
    const float sevenths[8] = {7, -7, 5, 3, 1, -1, -3, -5},
                fifths[8] = {-5, 5, -3, -1, 1, 3, -5, 5};
    Image image = decode(&codec_bc5_signed, block, 4, 4);
    for (int i = 0; i < 8; i++) {
        assert_true(fabsf(sample_at(&image, i % 4, i / 4, 0) - sevenths[i] / 7) < 1e-6f);
        assert_true(fabsf(sample_at(&image, i % 4, i / 4, 1) - fifths[i] / 5) < 1e-6f);
    }
    image_free(&image);
}

enum { STRIP_BLOCKS = 32, STRIP_TEXELS = 4 * STRIP_BLOCKS };

/* One row of blocks, as RGBA bytes. */
typedef struct {
    uint8_t texels[4][STRIP_TEXELS][4];
} Strip;

/* In each block, texels scattered by up to `noise` about a line of up to this `length`. */
static Strip strip_random(uint64_t *seed, double length, double noise)
{
    Strip strip;
    for (int b = 0; b < STRIP_BLOCKS; b++) {
        double centre[4], direction[4];
        for (int c = 0; c < 4; c++) {
            centre[c] = random_next(seed) % 256;
            direction[c] = random_between(seed, -length, length);
        }
        for (int i = 0; i < 16; i++) {
            const double along = random_between(seed, -0.5, 0.5);
            for (int c = 0; c < 4; c++) {
                const double value =
                    centre[c] + along * direction[c] + random_between(seed, -noise, noise);
                strip.texels[i / 4][4 * b + i % 4][c] = (uint8_t)fmin(fmax(round(value), 0), 255);
            }
        }
    }
    return strip;
}

static float strip_value(const BlockCodec *codec, const Strip *strip, int x, int y, int c)
{
    const float byte = strip->texels[y][x][c];
    return codec->is_signed ? fmaxf((byte - 128) / 127, -1) : byte / 255;
}

static void strip_encode(const BlockCodec *codec, const Strip *strip, uint8_t *blocks)
{
    blocks_encode_row(codec, &(Image){STRIP_TEXELS, 4, 4, SAMPLE_U8, (void *)strip->texels}, 0,
                      blocks);
}

typedef struct {
    double squares, max; /* in steps of a byte */
} Loss;

static void loss_add(const BlockCodec *codec, const Strip *strip, const uint8_t *blocks, Loss *loss)
{
    Image image = decode(codec, blocks, STRIP_TEXELS, 4);
    for (int i = 0; i < 4 * STRIP_TEXELS; i++) {
        const int x = i % STRIP_TEXELS, y = i / STRIP_TEXELS;
        for (int c = 0; c < codec->channels; c++) {
            const float wanted =
                codec == &codec_bc1 && c == 3 ? 1 : strip_value(codec, strip, x, y, c);
            const double miss =
                fabs((double)sample_at(&image, x, y, c) - wanted) * (codec->is_signed ? 127 : 255);
            loss->squares += miss * miss;
            loss->max = fmax(loss->max, miss);
        }
    }
    image_free(&image);
}

typedef void StripEncoder(const BlockCodec *codec, const Strip *strip, uint8_t *blocks);

static Loss loss_measure(const BlockCodec *codec, StripEncoder *encode, double length, double noise)
{
    uint64_t seed = 5;
    Loss loss = {0};
    for (int i = 0; i < 64; i++) {
        const Strip strip = strip_random(&seed, length, noise);
        uint8_t blocks[STRIP_BLOCKS * 16];
        encode(codec, &strip, blocks);
        loss_add(codec, &strip, blocks, &loss);
    }
    return loss;
}

static void flat_colors_come_closer_than_the_grid_of_their_ends(void **state)
{
    (void)state;
    /* Rounding to 5 bits alone would miss by 4. */
    assert_true(loss_measure(&codec_bc1, strip_encode, 0, 0).max < 2.1);
    assert_true(loss_measure(&codec_bc3, strip_encode, 0, 0).max < 2.1);
}

static void ramps_of_up_to_eight_values_are_exact(void **state)
{
    (void)state;
    const BlockCodec *const codecs[] = {&codec_bc4, &codec_bc5, &codec_bc5_signed};
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        for (int length = 0; length < 7; length += 2)
            assert_true(loss_measure(codecs[i], strip_encode, length, 0).max < 1e-3);
}

static void signed_ramps_lose_as_much_as_unsigned_ones(void **state)
{
    (void)state;
    const double ratio = loss_measure(&codec_bc5_signed, strip_encode, 200, 10).squares /
                         loss_measure(&codec_bc5, strip_encode, 200, 10).squares;
    assert_that(ratio > 0.95 && ratio < 1.05, "the ratio is %g", ratio);
}

#ifdef STB_DXT_IMPLEMENTATION
static void strip_encode_with_stb(const BlockCodec *codec, const Strip *strip, uint8_t *blocks)
{
    const size_t channels = codec->channels;
    for (size_t b = 0; b < STRIP_BLOCKS; b++, blocks += codec->block_size) {
        uint8_t texels[16 * 4];
        for (size_t i = 0; i < 16; i++)
            memcpy(&texels[i * channels], strip->texels[i / 4][4 * b + i % 4], channels);
        if (channels == 1)
            stb_compress_bc4_block(blocks, texels);
        else if (channels == 2)
            stb_compress_bc5_block(blocks, texels);
        else
            stb_compress_dxt_block(blocks, texels, codec == &codec_bc3, STB_DXT_HIGHQUAL);
    }
}

static void encoders_lose_no_more_than_stb_at_its_best(void **state)
{
    (void)state;
    const BlockCodec *const codecs[] = {&codec_bc1, &codec_bc3, &codec_bc4, &codec_bc5};
    const double shapes[][2] = {{4, 1}, {30, 3}, {120, 8}, {500, 0}, {0, 128}};
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        for (size_t s = 0; s < COUNT_OF(shapes); s++) {
            const double length = shapes[s][0], noise = shapes[s][1];
            const double ours = loss_measure(codecs[i], strip_encode, length, noise).squares;
            const double stb =
                loss_measure(codecs[i], strip_encode_with_stb, length, noise).squares;
            assert_that(ours <= 1.02 * stb, "codec %zu, shape %zu: %g against %g", i, s, ours, stb);
        }
    }
}
#else
static void encoders_lose_no_more_than_stb_at_its_best(void **state)
{
    (void)state;
    test_skip("libstb-dev is not installed");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoders_agree_with_mesa_on_random_blocks),
        cmocka_unit_test(signed_ends_of_opposite_sign_are_compared_as_signed),
        cmocka_unit_test(flat_colors_come_closer_than_the_grid_of_their_ends),
        cmocka_unit_test(ramps_of_up_to_eight_values_are_exact),
        cmocka_unit_test(signed_ramps_lose_as_much_as_unsigned_ones),
        cmocka_unit_test(encoders_lose_no_more_than_stb_at_its_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
