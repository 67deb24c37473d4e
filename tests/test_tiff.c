/* TIFF files from ImageMagick, and bytes laid out here by the specification. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "support/image_files.h"
#include "support/texels.h"

#define FLOATS "-compress zip -define quantum:format=floating-point "
#define TILES "-define tiff:tile-geometry=64x48 "

static void need_tiff(void)
{
#ifndef HAVE_TIFF
    test_skip("this build has no libtiff");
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

/* The tolerance is in steps of 1/255. */
static void assert_picture(const char *name, const char *reference, int channels, SampleType type,
                           double tolerance, const char *label)
{
    Image image = scratch_image(name), expected = scratch_image(reference);
    assert_that(image.channels == channels && image.type == type, "%s: %d channels of type %d",
                label, image.channels, image.type);
    const double apart = images_apart(&image, &expected, channels);
    assert_that(apart <= tolerance, "%s: %g steps apart", label, apart);
    image_free(&image);
    image_free(&expected);
}

/* A grey TIFF of one strip, which holds `bytes`. */
typedef struct {
    uint32_t width, height, bits, kind, compression;
    const void *bytes;
    uint32_t size;
    const char *no_data; /* at most three characters */
    bool untagged;       /* it lacks PhotometricInterpretation */
} Grey;

static void tiff_make(const char *name, Grey grey)
{
    uint32_t text = 0;
    if (grey.no_data)
        memcpy(&text, grey.no_data, strlen(grey.no_data));
    const uint32_t tags[][2] = {{256, grey.width},
                                {257, grey.height},
                                {258, grey.bits},
                                {259, grey.compression},
                                {grey.untagged ? 263 : 262, 1},
                                {273, 8},
                                {278, grey.height},
                                {279, grey.size},
                                {339, grey.kind},
                                {42113, text}};
    const size_t count = COUNT_OF(tags) - !grey.no_data;
    FileDraft draft = {"II*", 4};
    put(&draft, 8 + grey.size, 4);
    for (uint32_t i = 0; i < grey.size; i++)
        put(&draft, ((const uint8_t *)grey.bytes)[i], 1);
    put(&draft, count, 2);
    for (size_t i = 0; i < count; i++) {
        const bool is_text = tags[i][0] == 42113;
        put(&draft, tags[i][0], 2);
        put(&draft, is_text ? 2 : 4, 2); /* ASCII or LONG */
        put(&draft, is_text ? strlen(grey.no_data) + 1 : 1, 4);
        put(&draft, tags[i][1], 4);
    }
    put(&draft, 0, 4);
    write_file(scratch(name), draft.bytes, draft.size);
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
        {"color.ppm -posterize 5 -type palette", 3, SAMPLE_U8, 1},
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

static void assert_floats(Grey grey, const float expected[4])
{
    tiff_make("made.tif", grey);
    Image image = scratch_image("made.tif");
    assert_true(image.type == SAMPLE_F32 && image.channels == 1);
    for (int i = 0; i < 4; i++) {
        const float value = ((const float *)image.data)[i];
        assert_that(isnan(expected[i]) ? isnan(value) : value == expected[i], "texel %d is %g", i,
                    value);
    }
    image_free(&image);
}

static void signed_grey_keeps_its_numbers(void **state)
{
    (void)state;
    need_tiff();
    const float expected[] = {-128, -1, 0, 100};
    assert_floats((Grey){4, 1, 8, 2, 1, (int8_t[]){-128, -1, 0, 100}, .size = 4}, expected);
    assert_floats((Grey){4, 1, 16, 2, 1, (int16_t[]){-128, -1, 0, 100}, .size = 8}, expected);
    assert_floats((Grey){2, 2, 32, 2, 1, (int32_t[]){-128, -1, 0, 100}, .size = 16}, expected);
}

/* A ramp over the whole range has a slope of 4 / 3 times the depth. */
static void signed_heights_are_stretched_with_a_notice(void **state)
{
    (void)state;
    need_tiff();
    tiff_make("sea.tif", (Grey){4, 1, 16, 2, 1, (int16_t[]){-100, 0, 100, 200}, .size = 8});
    const Run result = run("embm-tex normal sea.tif --depth 0.75 --bits 16 -o sea.png");
    assert_non_null(strstr(result.err, "-100 to 200"));
    Image normals = scratch_image("sea.png");
    assert_true(fabs(texel_get(&normals, 1, 0, 0) - (1 - sqrt(0.5)) / 2) < 1e-4);
    image_free(&normals);
}

static void no_data_becomes_nan(void **state)
{
    (void)state;
    need_tiff();
    assert_floats((Grey){4, 1, 16, 2, 1, (int16_t[]){7, -99, 0, 9}, 8, .no_data = "-99"},
                  (float[]){7, NAN, 0, 9});
    assert_floats((Grey){4, 1, 32, 3, 1, (float[]){7, 0.1f, 0, 9}, 16, .no_data = "0.1"},
                  (float[]){7, NAN, 0, 9});
    assert_floats((Grey){4, 1, 16, 1, 1, (uint16_t[]){0, 5, 65535, 5}, 8, .no_data = "5"},
                  (float[]){0, NAN, 1, NAN});
}

static void a_range_names_the_numbers_of_any_type(void **state)
{
    const Grey files[] = {
        {4, 1, 16, 1, 1, (uint16_t[]){400, 900, 1400, 1900}, .size = 8},
        {4, 1, 16, 1, 1, (uint16_t[]){400, 900, 1400, 1900}, 8, .no_data = "0"},
        {4, 1, 16, 2, 1, (int16_t[]){400, 900, 1400, 1900}, .size = 8},
        {4, 1, 12, 1, 1, (uint8_t[]){0x19, 0x03, 0x84, 0x57, 0x87, 0x6c}, .size = 6},
        {4, 1, 32, 1, 1, (uint32_t[]){400, 900, 1400, 1900}, .size = 16},
        {4, 1, 32, 3, 1, (float[]){400, 900, 1400, 1900}, .size = 16},
    };
    (void)state;
    need_tiff();
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        tiff_make("ramp.tif", files[i]);
        assert_runs("embm-tex normal ramp.tif --range 400,1900 --depth 0.75 --bits 16 -o ramp.png");
        Image normals = scratch_image("ramp.png");
        assert_that(fabs(texel_get(&normals, 1, 0, 0) - (1 - sqrt(0.5)) / 2) < 1e-4, "file %zu", i);
        image_free(&normals);
    }
}

static void untagged_floats_are_not_inverted(void **state)
{
    (void)state;
    need_tiff();
    const float values[] = {0, 0.25f, 0.5f, 1};
    assert_floats((Grey){4, 1, 32, 3, 1, values, 16, .untagged = true}, values);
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

static void oversized_tiff_is_refused(void **state)
{
    (void)state;
    need_tiff();
    static const uint32_t compressions[] = {1, 5, 8, 32773};
    for (size_t i = 0; i < COUNT_OF(oversized); i++)
        for (size_t j = 0; j < COUNT_OF(compressions); j++) {
            tiff_make("made.tif",
                      (Grey){(uint32_t)oversized[i].width, (uint32_t)oversized[i].height, 16, 2,
                             compressions[j], "8 bytes", .size = 8});
            const bool might_fit = compressions[j] != 1 && oversized[i].height == 1;
            assert_refused_in_little_memory("made.tif",
                                            might_fit ? "made.tif" : oversized[i].words);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiff_agrees_with_imagemagick),
        cmocka_unit_test(tiff_of_24_bit_samples_is_refused),
        cmocka_unit_test(tiff_of_one_large_strip_loads),
        cmocka_unit_test(signed_grey_keeps_its_numbers),
        cmocka_unit_test(signed_heights_are_stretched_with_a_notice),
        cmocka_unit_test(no_data_becomes_nan),
        cmocka_unit_test(a_range_names_the_numbers_of_any_type),
        cmocka_unit_test(untagged_floats_are_not_inverted),
        cmocka_unit_test(cut_off_tiff_is_refused),
        cmocka_unit_test(oversized_tiff_is_refused),
    };
    return cmocka_run_group_tests(tests, pictures_make, NULL);
}
