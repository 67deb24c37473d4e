/* TIFF and EXR files from other encoders: ImageMagick, ffmpeg, OpenEXR's RGBA writer, and bytes
 * laid out here by each format's specification. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_EXR
#include <ImfCRgbaFile.h>
#endif

#include "base/input.h"
#include "support/sky.h"
#include "support/support.h"
#include "support/texels.h"
#include "texture/file.h"

#define FFMPEG "ffmpeg -v error -y -i "
#define FLOATS "-compress zip -define quantum:format=floating-point "
#define TILES "-define tiff:tile-geometry=64x48 "

/* Enough texels for threads, in rows that fill no whole byte, span, strip or tile. */
enum { WIDTH = 613, HEIGHT = 217 };

static void need_tiff(void)
{
#ifndef HAVE_TIFF
    test_skip("this build has no libtiff");
#endif
}

static void need_exr(void)
{
#ifndef HAVE_EXR
    test_skip("this build has no OpenEXR");
#endif
}

static int pictures_make(void **state)
{
    (void)state;
    assert_runs("convert -seed 1 -size %dx%d plasma: -depth 16 color.ppm && "
                "convert color.ppm -colorspace gray grey.pgm && "
                "convert color.ppm '(' grey.pgm +level 50,100%% ')' -alpha off "
                "-compose CopyOpacity -composite alpha.pam",
                WIDTH, HEIGHT);
    return 0;
}

static Image load(const char *name)
{
    Error error;
    Texture texture;
    assert_ok(texture_load(scratch(name), NULL, &texture, &error));
    return texture.images[0][0];
}

/* The tolerance is in steps of 1/255. */
static void assert_picture(const char *name, const char *reference, int channels, SampleType type,
                           double tolerance, const char *label)
{
    Image image = load(name), expected = load(reference);
    assert_that(image.channels == channels && image.type == type, "%s: %d channels of type %d",
                label, image.channels, image.type);
    const double apart = images_apart(&image, &expected, channels);
    assert_that(apart <= tolerance, "%s: %g steps apart", label, apart);
    image_free(&image);
    image_free(&expected);
}

/* Cuts the file at each of its first lengths, at seeded ones, and before its last byte. */
static void assert_cuts_refused(const char *name, uint64_t seed)
{
    Error error;
    Bytes file;
    assert_ok(input_read(scratch(name), &file, &error));
    for (size_t i = 0; i < 440; i++) {
        const size_t size = (i < 400    ? i
                             : i == 400 ? file.size - 1
                                        : random_next(&seed)) %
                            file.size;
        Texture texture;
        assert_that(!texture_decode(name, file.data, size, NULL, &texture, &error),
                    "%s loads with %zu of %zu bytes", name, size, file.size);
        assert_that(strstr(error.message, size ? "cut off" : "empty"), "at %zu bytes, %s", size,
                    error.message);
    }
    free(file.data);
    assert_refused("cut off", "head -c -9 %s > cut_%s && embm-tex info cut_%s", name, name, name);
}

typedef struct {
    uint8_t bytes[1024];
    size_t size;
} Draft;

/* Little-endian. */
static void put(Draft *draft, uint64_t number, int size)
{
    for (int i = 0; i < size; i++)
        draft->bytes[draft->size++] = (uint8_t)(number >> 8 * i);
}

static void put_text(Draft *draft, const char *text)
{
    do
        put(draft, (uint8_t)*text, 1);
    while (*text++);
}

static void put_float(Draft *draft, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put(draft, bits, 4);
}

/* Writes made.tif: one strip of 16-bit grey, which holds -32768, -1, 0 and 32767. */
static void tiff_make(uint32_t width, uint32_t height, uint32_t compression)
{
    const uint32_t tags[][2] = {{256, width},       {257, height}, {258, 16},
                                {259, compression}, {262, 1},      {273, 8},
                                {278, height},      {279, 8},      {339, 2}};
    Draft draft = {"II*\0\x10\0\0\0\0\x80\xff\xff\0\0\xff\x7f", 16};
    put(&draft, COUNT_OF(tags), 2);
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        put(&draft, tags[i][0], 2);
        put(&draft, 4, 2); /* of type LONG */
        put(&draft, 1, 4);
        put(&draft, tags[i][1], 4);
    }
    put(&draft, 0, 4);
    write_file(scratch("made.tif"), draft.bytes, draft.size);
}

static void put_attribute(Draft *draft, const char *name, const char *type, size_t size)
{
    put_text(draft, name);
    put_text(draft, type);
    put(draft, size, 4);
}

/* Writes made.exr, with data for one texel at (-3, 5), where channel i holds the float i + 0.1. */
static void exr_make(const char *const *names, int width, int height, int compression)
{
    Draft draft = {"v/1\x01\x02\0\0\0", 8};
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

static void tiff_agrees_with_imagemagick(void **state)
{
    (void)state;
    need_tiff();
    static const struct {
        const char *arguments;
        int channels;
        SampleType type;
        double tolerance;
    } cases[] = {
        {"color.ppm -depth 8 -compress rle", 3, SAMPLE_U8, 0},
        {"color.ppm -compress lzw -define tiff:endian=msb", 3, SAMPLE_U16, 0},
        {"color.ppm -interlace plane -compress zip", 3, SAMPLE_U16, 0},
        {"color.ppm -interlace plane -depth 8 " TILES, 3, SAMPLE_U8, 0},
        {"color.ppm -posterize 5 -type palette", 3, SAMPLE_U16, 0},
        {"color.ppm -depth 32 " FLOATS TILES, 3, SAMPLE_F32, 0.001},
        {"color.ppm -depth 8 -colorspace cmyk " TILES "-orient bottom-right", 3, SAMPLE_U8, 1.01},
        {"color.ppm -depth 8 -colorspace cmyk -define tiff:rows-per-strip=9", 3, SAMPLE_U8, 1.01},
        {"color.ppm -depth 8 -colorspace ycbcr -compress jpeg", 3, SAMPLE_U8, 1.01},
        {"alpha.pam", 4, SAMPLE_U16, 0},
        {"alpha.pam -interlace plane", 4, SAMPLE_U16, 0},
        {"alpha.pam -define tiff:alpha=associated", 4, SAMPLE_U16, 0.01},
        {"alpha.pam -colorspace gray", 4, SAMPLE_U16, 0},
        {"grey.pgm -threshold 50% -depth 1 -compress group4", 1, SAMPLE_U8, 0},
        {"grey.pgm -depth 8 -define quantum:polarity=min-is-white", 1, SAMPLE_U8, 0},
        {"grey.pgm -depth 4", 1, SAMPLE_U8, 0},
        {"grey.pgm -depth 12", 1, SAMPLE_U16, 0.004},
        {"grey.pgm -depth 32", 1, SAMPLE_F32, 0.001},
        {"grey.pgm -depth 16 " FLOATS, 1, SAMPLE_F32, 0.004},
        {"grey.pgm -depth 64 " FLOATS, 1, SAMPLE_F32, 0.001},
        {"grey.pgm -orient right-top", 1, SAMPLE_U16, 0},
        {"grey.pgm -orient bottom-left " TILES, 1, SAMPLE_U16, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_runs("convert %s %s:a.tif && "
                    "convert a.tif -auto-orient -colorspace sRGB -type %s -depth 16 a.pam",
                    cases[i].arguments, i % 2 ? "TIFF" : "TIFF64",
                    cases[i].channels == 4 ? "TrueColorAlpha" : "TrueColor");
        assert_picture("a.tif", "a.pam", cases[i].channels, cases[i].type,
                       cases[i].tolerance + 1e-4, cases[i].arguments);
    }
}

static void tiff_of_24_bit_samples_is_refused(void **state)
{
    (void)state;
    need_tiff();
    assert_refused("24-bit", "convert grey.pgm -depth 24 a.tif && embm-tex info a.tif");
}

static void tiff_of_one_large_strip_loads(void **state)
{
    (void)state;
    need_tiff();
    assert_runs("convert grey.pgm -sample 1500x1500! -write big.pgm -depth 64 " FLOATS
                "-quality 10 -define tiff:rows-per-strip=1500 big.tif");
    assert_picture("big.tif", "big.pgm", 1, SAMPLE_F32, 0.001, "one strip");
}

static void signed_tiff_rises_from_its_lowest_value(void **state)
{
    (void)state;
    need_tiff();
    tiff_make(4, 1, 1);
    Image image = load("made.tif");
    const uint16_t expected[] = {0, 32767, 32768, 65535};
    assert_int_equal(image.type, SAMPLE_U16);
    assert_memory_equal(image.data, expected, sizeof expected);
    image_free(&image);
}

static void cut_off_tiff_is_refused(void **state)
{
    (void)state;
    need_tiff();
    static const char *const options[] = {"", ("-compress lzw " TILES), "-depth 8 -compress jpeg",
                                          "-depth 8 -posterize 6 -type palette"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        assert_runs("convert color.ppm %s whole.tif", options[i]);
        assert_cuts_refused("whole.tif", i);
    }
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
        image = load("a.exr");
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
    Image image = load("glow.exr");
    assert_true(image.width == WIDTH + 1 && image.height == HEIGHT + 1);
    assert_int_equal(image.channels, channels);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            for (int c = 0; c < channels; c++)
                assert_that(fabs(texel_get(&image, x, y, c) - glow(x, y, c)) <= tolerance,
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
        Image image = load("made.exr");
        assert_int_equal(image.channels, cases[i].channels);
        for (int c = 0; c < image.channels; c++)
            assert_that(texel_get(&image, 0, 0, c) == (float)cases[i].picks[c] + 0.1f,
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
    Image cube = load("cube.exr"), expected = sky_grid(&(SkyGrid){"vstrip", 1, "012345"}, 33);
    const double apart = images_apart(&cube, &expected, 3);
    assert_that(apart < 6, "%g steps apart", apart);
    image_free(&cube);
    image_free(&expected);
}

static const struct {
    int width, height;
    const char *words;
} oversized[] = {
    {32769, 1, "32768"},       {1, 32769, "32768"},   {32768, 16385, "limit"},
    {32768, 16384, "cut off"}, {32768, 1, "cut off"},
};

static void assert_refused_in_little_memory(const char *name, const char *words)
{
#ifdef __SANITIZE_ADDRESS__
    test_skip("AddressSanitizer cannot start under ulimit -v");
#endif
    assert_refused(words, "ulimit -v 1048576 && embm-tex convert %s -o out.ppm", name);
}

static void oversized_tiff_is_refused(void **state)
{
    (void)state;
    need_tiff();
    static const uint32_t compressions[] = {1, 5, 8, 32773};
    for (size_t i = 0; i < COUNT_OF(oversized); i++)
        for (size_t j = 0; j < COUNT_OF(compressions); j++) {
            tiff_make((uint32_t)oversized[i].width, (uint32_t)oversized[i].height, compressions[j]);
            assert_refused_in_little_memory("made.tif", oversized[i].words);
        }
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
        cmocka_unit_test(tiff_agrees_with_imagemagick),
        cmocka_unit_test(tiff_of_24_bit_samples_is_refused),
        cmocka_unit_test(tiff_of_one_large_strip_loads),
        cmocka_unit_test(signed_tiff_rises_from_its_lowest_value),
        cmocka_unit_test(cut_off_tiff_is_refused),
        cmocka_unit_test(oversized_tiff_is_refused),
        cmocka_unit_test(exr_from_ffmpeg_keeps_its_precision),
        cmocka_unit_test(exr_loads_in_every_compression),
        cmocka_unit_test(exr_channels_are_picked_by_name),
        cmocka_unit_test(exr_cube_is_the_sky_that_it_was_made_from),
        cmocka_unit_test(oversized_exr_is_refused),
    };
    return cmocka_run_group_tests(tests, pictures_make, NULL);
}
