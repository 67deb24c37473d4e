/* TIFF files from ImageMagick, and bytes laid out here by the specification. */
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

/* Writes made.tif: one strip of 16-bit grey, which holds -32768, -1, 0 and 32767. */
static void tiff_make(uint32_t width, uint32_t height, uint32_t compression)
{
    const uint32_t tags[][2] = {{256, width},       {257, height}, {258, 16},
                                {259, compression}, {262, 1},      {273, 8},
                                {278, height},      {279, 8},      {339, 2}};
    FileDraft draft = {"II*\0\x10\0\0\0\0\x80\xff\xff\0\0\xff\x7f", 16};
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
    Image image = scratch_image("made.tif");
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiff_agrees_with_imagemagick),
        cmocka_unit_test(tiff_of_24_bit_samples_is_refused),
        cmocka_unit_test(tiff_of_one_large_strip_loads),
        cmocka_unit_test(signed_tiff_rises_from_its_lowest_value),
        cmocka_unit_test(cut_off_tiff_is_refused),
        cmocka_unit_test(oversized_tiff_is_refused),
    };
    return cmocka_run_group_tests(tests, pictures_make, NULL);
}
