/* EXR files from ffmpeg and OpenEXR's RGBA writer, and bytes laid out here by the specification. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_EXR
#include <ImfCRgbaFile.h>
#endif

#include "files/input.h"
#include "support/image_files.h"
#include "support/sky.h"
#include "support/texels.h"

#define FFMPEG "ffmpeg -v error -y -i "

static void need_exr(void)
{
#ifndef HAVE_EXR
    test_skip("this build has no OpenEXR");
#endif
}

/* The value that the file stores. */
static double premultiplied(const Image *image, int x, int y, int c)
{
    return texel_get(image, x, y, c) *
           (image->channels == 4 && c < 3 ? texel_get(image, x, y, 3) : 1);
}

static void put_text(FileDraft *draft, const char *text)
{
    do
        put(draft, (uint8_t)*text, 1);
    while (*text++);
}

static void put_float(FileDraft *draft, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put(draft, bits, 4);
}

static void put_attribute(FileDraft *draft, const char *name, const char *type, size_t size)
{
    put_text(draft, name);
    put_text(draft, type);
    put(draft, size, 4);
}

/* Writes made.exr, with data for one texel at (-3, 5), where channel i holds the float i + 0.1. */
static void exr_make(const char *const *names, int width, int height, int compression)
{
    FileDraft draft = {"v/1\x01\x02\0\0\0", 8};
    size_t count = 0, list_size = 1;
    for (; names[count]; count++)
        list_size += strlen(names[count]) + 1 + 16;
    put_attribute(&draft, "channels", "chlist", list_size);
    for (size_t i = 0; i < count; i++) {
        put_text(&draft, names[i]);
        put(&draft, 2, 8); /* floats */
        put(&draft, 1, 4);
        put(&draft, 1, 4);
    }
    put(&draft, 0, 1);
    put_attribute(&draft, "compression", "compression", 1);
    put(&draft, (uint64_t)compression, 1);
    const int window[4] = {-3, 5, width - 4, height + 4};
    for (int i = 0; i < 2; i++) {
        put_attribute(&draft, i ? "displayWindow" : "dataWindow", "box2i", sizeof window);
        for (int j = 0; j < 4; j++)
            put(&draft, (uint64_t)window[j], 4);
    }
    put_attribute(&draft, "lineOrder", "lineOrder", 1);
    put(&draft, 0, 1);
    put_attribute(&draft, "pixelAspectRatio", "float", 4);
    put_float(&draft, 1);
    put_attribute(&draft, "screenWindowCenter", "v2f", 8);
    put(&draft, 0, 8);
    put_attribute(&draft, "screenWindowWidth", "float", 4);
    put_float(&draft, 1);
    put(&draft, 0, 1);

    put(&draft, draft.size + 8, 8);
    put(&draft, (uint64_t)window[1], 4);
    put(&draft, 4 * count, 4);
    for (size_t i = 0; i < count; i++)
        put_float(&draft, (float)i + 0.1f);
    write_file(scratch("made.exr"), draft.bytes, draft.size);
}

static void exr_from_ffmpeg_keeps_its_precision(void **state)
{
    (void)state;
    need_exr();
    static const struct {
        int channels;
        const char *options;
        double tolerance;
    } cases[] = {
        {1, "-compression zip16", 0},
        {1, "-compression none", 0},
        {3, "-compression rle", 0},
        {3, "-compression zip1", 0},
        {3, "-compression zip16 -format half", 255.0 / 2048},
    };
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        Image image = image_random(WIDTH, HEIGHT, cases[i].channels, SAMPLE_F32, &seed);
        /* Noise alone would be stored uncompressed. */
        memset(image.data, 0, image_row_size(&image) * 7);
        assert_ok(image_save(scratch("a.pfm"), &image, &error));
        image_free(&image);
        /* ffmpeg's own reading of the file is the reference: versions differ on PFM's row order. */
        assert_runs(FFMPEG "a.pfm %s a.exr && " FFMPEG "a.pfm -f rawvideo a.planes",
                    cases[i].options);
        Bytes planes;
        assert_ok(input_read(scratch("a.planes"), &planes, &error));
        image = scratch_image("a.exr");
        assert_int_equal(image.channels, cases[i].channels);
        assert_int_equal(planes.size, image_row_size(&image) * HEIGHT);
        for (int n = 0; n < WIDTH * HEIGHT * image.channels; n++) {
            float expected;
            memcpy(&expected, planes.data + (size_t)n * sizeof expected, sizeof expected);
            const int channel = (n / (WIDTH * HEIGHT) + 1) % image.channels; /* green, blue, red */
            const double value = texel_get(&image, n % WIDTH, n / WIDTH % HEIGHT, channel);
            assert_that(255 * fabs(value - expected) <= cases[i].tolerance, "%s: %g is not %g",
                        cases[i].options, value, expected);
        }
        free(planes.data);
        image_free(&image);
        assert_cuts_refused("a.exr", i);
    }
}

#ifdef HAVE_EXR
/* Smooth, so that lossy compression stays near it, and brighter than 1. */
static float glow(int x, int y, int channel)
{
    return 2 + sinf((float)(x + 40 * channel) / 90) * cosf((float)y / 70);
}

/* Writes glow.exr, with a data window that starts at (LEFT, TOP). */
static void glow_write(int compression, int channels, bool tiled)
{
    enum { LEFT = 4, TOP = 2, RIGHT = LEFT + WIDTH, BOTTOM = TOP + HEIGHT, TILE = 48 };
    static ImfRgba texels[BOTTOM + 1][RIGHT + 1];
    for (int y = TOP; y <= BOTTOM; y++)
        for (int x = LEFT; x <= RIGHT; x++) {
            ImfRgba *texel = &texels[y][x];
            ImfHalf *halves[] = {&texel->r, &texel->g, &texel->b, &texel->a};
            for (int c = 0; c < 4; c++)
                ImfFloatToHalf(glow(x - LEFT, y - TOP, channels == IMF_WRITE_Y ? 0 : c), halves[c]);
        }
    ImfHeader *header = ImfNewHeader();
    ImfHeaderSetDataWindow(header, LEFT, TOP, RIGHT, BOTTOM);
    ImfHeaderSetCompression(header, compression);
    if (tiled) {
        ImfTiledOutputFile *file = ImfOpenTiledOutputFile(
            scratch("glow.exr"), header, channels, TILE, TILE, IMF_ONE_LEVEL, IMF_ROUND_DOWN);
        assert_true(file && ImfTiledOutputSetFrameBuffer(file, texels[0], 1, RIGHT + 1) &&
                    ImfTiledOutputWriteTiles(file, 0, WIDTH / TILE, 0, HEIGHT / TILE, 0, 0) &&
                    ImfCloseTiledOutputFile(file));
    } else {
        ImfOutputFile *file = ImfOpenOutputFile(scratch("glow.exr"), header, channels);
        assert_true(file && ImfOutputSetFrameBuffer(file, texels[0], 1, RIGHT + 1) &&
                    ImfOutputWritePixels(file, HEIGHT + 1) && ImfCloseOutputFile(file));
    }
    ImfDeleteHeader(header);
}

static void assert_glows(int compression, int written, bool tiled, int channels, double tolerance)
{
    glow_write(compression, written, tiled);
    Image image = scratch_image("glow.exr");
    assert_true(image.width == WIDTH + 1 && image.height == HEIGHT + 1);
    assert_int_equal(image.channels, channels);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            for (int c = 0; c < channels; c++)
                assert_that(fabs(premultiplied(&image, x, y, c) - glow(x, y, c)) <= tolerance,
                            "compression %d, tiled %d: %g at (%d, %d) of channel %d of %d",
                            compression, tiled, texel_get(&image, x, y, c), x, y, c, channels);
    image_free(&image);
}
#endif

static void exr_loads_in_every_compression(void **state)
{
    (void)state;
    need_exr();
#ifdef HAVE_EXR
    for (int compression = IMF_NO_COMPRESSION; compression <= IMF_DWAB_COMPRESSION; compression++) {
        const double tolerance = compression < IMF_B44_COMPRESSION ? 0.001 : 0.06;
        assert_glows(compression, IMF_WRITE_RGB, false, 3, tolerance);
        assert_glows(compression, IMF_WRITE_Y, false, 1, tolerance);
        assert_glows(compression, IMF_WRITE_RGBA, true, 4, tolerance);
        assert_cuts_refused("glow.exr", (uint64_t)compression);
    }
#ifdef IMF_HTJ2K256_COMPRESSION /* from OpenEXR 3.4 on */
    assert_glows(IMF_HTJ2K256_COMPRESSION, IMF_WRITE_RGB, false, 3, 0.001);
    assert_glows(IMF_HTJ2K32_COMPRESSION, IMF_WRITE_RGBA, true, 4, 0.001);
    assert_cuts_refused("glow.exr", 1);
#endif
    assert_glows(IMF_PIZ_COMPRESSION, IMF_WRITE_YC, false, 3, 0.06);
#endif
}

static void exr_channels_are_picked_by_name(void **state)
{
    (void)state;
    need_exr();
    static const struct {
        const char *names[8];
        int channels, picks[4];
    } cases[] = {
        {{"height"}, 1, {0}},
        {{"A", "Z"}, 1, {1}},
        {{"A", "Y"}, 4, {1, 1, 1, 0}},
        {{"G", "R"}, 2, {1, 0}},
        {{"b", "g", "r"}, 3, {2, 1, 0}},
        {{"N.X", "N.Y", "N.Z"}, 3, {0, 1, 2}},
        {{"Z", "lit.A", "lit.B", "lit.G", "lit.R"}, 4, {4, 3, 2, 1}},
        {{"AO.B", "AO.G", "AO.R", "B", "G", "R", "Z"}, 3, {5, 4, 3}},
        {{"V.AO.B", "V.AO.G", "V.AO.R", "V.Combined.B", "V.Combined.G", "V.Combined.R"},
         3,
         {5, 4, 3}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        exr_make(cases[i].names, 1, 1, i % 2 ? 0 : 6); /* B44 leaves floats as they are */
        Image image = scratch_image("made.exr");
        assert_int_equal(image.channels, cases[i].channels);
        for (int c = 0; c < image.channels; c++)
            assert_that(fabs(premultiplied(&image, 0, 0, c) - cases[i].picks[c] - 0.1) < 1e-6,
                        "case %zu, channel %d", i, c);
        image_free(&image);
    }
}

static void exr_cube_is_the_sky_that_it_was_made_from(void **state)
{
    (void)state;
    need_exr();
    if (run("command -v exrenvmap").status != 0)
        test_skip("exrenvmap, of Debian's openexr, is not installed");
    Error error;
    Image panorama = sky_panorama(256, SAMPLE_U16);
    assert_ok(image_save(scratch("sky.ppm"), &panorama, &error));
    image_free(&panorama);
    assert_runs(FFMPEG "sky.ppm sky.exr && exrenvmap -li -c -w 33 sky.exr cube.exr");
    Image cube = scratch_image("cube.exr"),
          expected = sky_grid(&(SkyGrid){"vstrip", 1, "012345"}, 33);
    const double apart = images_apart(&cube, &expected, 3);
    assert_that(apart < 6, "%g steps apart", apart);
    image_free(&cube);
    image_free(&expected);
}

static void oversized_exr_is_refused(void **state)
{
    (void)state;
    need_exr();
    for (size_t i = 0; i < COUNT_OF(oversized); i++)
        for (int compression = 0; compression <= 4; compression++) {
            exr_make((const char *[]){"Y", NULL}, oversized[i].width, oversized[i].height,
                     compression);
            assert_refused_in_little_memory("made.exr", oversized[i].words);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exr_from_ffmpeg_keeps_its_precision),
        cmocka_unit_test(exr_loads_in_every_compression),
        cmocka_unit_test(exr_channels_are_picked_by_name),
        cmocka_unit_test(exr_cube_is_the_sky_that_it_was_made_from),
        cmocka_unit_test(oversized_exr_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
