/* Files spelled out byte by byte from their specifications: what ImageMagick and ffmpeg do not
 * write, what is damaged, and what is too large. */
#define _DEFAULT_SOURCE
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files/image/file.h"
#include "support/texels.h"

#define BYTES(text) (text), sizeof(text) - 1

/* Numbers are strings of bytes, the lowest first. */
#define TGA(type, sides, bits) "\0\0" type "\0\0\0\0\0\0\0\0\0" sides bits "\x20"
#define BMP(texels_at, sides, bits, compression)                                                   \
    "BM\0\0\0\0\0\0\0\0" texels_at "\0\0\0\x28\0\0\0" sides "\1\0" bits "\0" compression           \
    "\0\0\0" ZEROS_20
#define BMP_GREYS "\0\0\0\0\1\1\1\0\2\2\2\0\3\3\3\0"
#define HDR(sides) "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" sides "\n"
#define DDS(sides)                                                                                 \
    "DDS \x7c\0\0\0\7\x10\0\0" sides ZEROS_20 ZEROS_20 "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"          \
    "\x20\0\0\0\4\0\0\0DXT5" ZEROS_20 ZEROS_20
#define JPEG(sides)                                                                                \
    "\xff\xd8\xff\xc0\0\x0b\x08" sides "\1\1\x11\0\xff\xda\0\x08\1\1\0\0\x3f\0" /* high first */
#define ZEROS_20 "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define THREE_BY_TWO "\3\0\0\0\2\0\0\0"

/* Pictures of 3 x 2 texels, and their first channel from the top left on. */
static const struct {
    const char *name, *bytes;
    size_t size;
    double max, values[6];
} pictures[] = {
    {"dense.pbm", BYTES("P1 3 2 101#1\n001"), 1, {0, 1, 0, 1, 1, 0}},
    {"comments.pgm", BYTES("P2#a\n3#b\r\t2 #c\n#\n9 1 2 3\n#7\n4 05 9"), 9, {1, 2, 3, 4, 5, 9}},
    {"bom.pgm", BYTES("\xef\xbb\xbfP2\r\n3 2\r\n9\r\n1 2 3\r\n4 5 6\r\n"), 9, {1, 2, 3, 4, 5, 6}},
    {"crlf.pgm", BYTES("P5\r\n3 2\r\n255\r\n\n\r# \1\2"), 255, {10, 13, 35, 32, 1, 2}},
    {"one-crlf.pgm", BYTES("P5 3 2 255\r\n\1\2\3\4\5\6"), 255, {1, 2, 3, 4, 5, 6}},
    {"cr.pgm", BYTES("P5\r3 2\r255\r\n\2\3\4\5\6"), 255, {10, 2, 3, 4, 5, 6}},
    {"spaces.pgm", BYTES("P5\n3 2\n255\n\n \t#\1\2"), 255, {10, 32, 9, 35, 1, 2}},
    {"100.pgm", BYTES("P5 3 2 100 \0\1\2\3\x32\x64"), 100, {0, 1, 2, 3, 50, 100}},
    {"256.pgm", BYTES("P5 3 2 256 \0\0\0\1\0\2\0\3\0\xff\1\0"), 256, {0, 1, 2, 3, 255, 256}},
    {"crlf.pam",
     BYTES("P7\r\n# WIDTH 9\r\nHEIGHT 2\r\nWIDTH 3\r\nDEPTH 1\r\nMAXVAL "
           "255\r\nENDHDR\r\n\1\2\3\4\5\6"),
     255,
     {1, 2, 3, 4, 5, 6}},
    {"across-rows.tga",
     BYTES(TGA("\x0b", "\3\0\2\0", "\x08") "\x83\7\1\1\2"),
     255,
     {7, 7, 7, 7, 1, 2}},
    {"map-from-5.tga",
     BYTES("\0\1\1\5\0\2\0\x18\0\0\0\0\3\0\2\0\x08\x20\0\0\1\0\0\2\5\6\6\5\5\6"),
     255,
     {1, 2, 2, 1, 1, 2}},
    {"rle4.bmp",
     BYTES(BMP("\x46", THREE_BY_TWO, "\4", "\2") BMP_GREYS "\3\x12\0\0\0\3\x32\x10\0\1"),
     255,
     {3, 2, 1, 1, 2, 1}},
    {"delta.bmp",
     BYTES(BMP("\x46", THREE_BY_TWO, "\x08", "\1") BMP_GREYS "\1\2\0\2\0\1\1\3\0\1"),
     255,
     {0, 3, 0, 2, 0, 0}},
    {"10-bit.bmp",
     BYTES(BMP("\x42", THREE_BY_TWO, "\x20",
               "\3") "\xff\3\0\0\0\xfc\x0f\0\0\0\xf0\x3f"
                     "\1\0\0\0\2\0\0\0\3\0\0\0\0\2\0\0\xfe\3\0\0\xff\3\0\0"),
     1023,
     {512, 1022, 1023, 1, 2, 3}},
    {"flat.hdr",
     BYTES(HDR("-Y 2 +X 3") "\x80\0\0\x88\x81\0\0\x88\x80\0\0\x89\x80\0\0\x81\1\1\1\2"),
     1,
     {128, 129, 256, 1, 1, 1}},
    {"columns.hdr",
     BYTES("#?RGBE\r\n# note\r\n\r\n+X 3 +Y 2\r\n"
           "\1\0\0\x88\2\0\0\x88\3\0\0\x88\4\0\0\x88\5\0\0\x88\6\0\0\x88"),
     1,
     {2, 4, 6, 1, 3, 5}},
};

static void pictures_have_their_values(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        Error error;
        Texture texture;
        write_file(scratch(pictures[i].name), pictures[i].bytes, pictures[i].size);
        assert_ok(texture_load(scratch(pictures[i].name), NULL, &texture, &error));
        const Image *image = &texture.images[0][0];
        assert_true(image->width == 3 && image->height == 2);
        for (int k = 0; k < 6; k++) {
            const double value = texel_get(image, k % 3, k / 3, 0);
            assert_that(fabs(value - pictures[i].values[k] / pictures[i].max) < 1e-5,
                        "texel %d of %s is %g", k, pictures[i].name, value * pictures[i].max);
        }
        texture_free(&texture);
    }
}

static const struct {
    const char *name;
    size_t size;
    ReadParams params;
    Image shape;
} raws[] = {
    {"a.raw", 1, {.raw_size = {0}}, {1, 1, 1, SAMPLE_U8, NULL}},
    {"a.RAW", 100, {.raw_size = {0}}, {10, 10, 1, SAMPLE_U8, NULL}},
    {"a.raw", 200, {.raw_size = {0}}, {10, 10, 1, SAMPLE_U16, NULL}},
    {"a.raw", 300, {.raw_size = {0}}, {10, 10, 3, SAMPLE_U8, NULL}},
    {"a.raw", 400, {.raw_size = {0}}, {20, 20, 1, SAMPLE_U8, NULL}},
    {"a.raw", 400, {.prefer_color = true}, {10, 10, 4, SAMPLE_U8, NULL}},
    {"a.R16", 200, {.raw_size = {0}}, {10, 10, 1, SAMPLE_U16, NULL}},
    {"a.R32", 400, {.raw_size = {0}}, {10, 10, 1, SAMPLE_F32, NULL}},
    {"a.raw", 100, {.raw_size = {25, 2}}, {25, 2, 1, SAMPLE_U16, NULL}},
    {"a.r32", 84, {.raw_size = {3, 7}}, {3, 7, 1, SAMPLE_F32, NULL}},
    {"a.bin", 63, {.raw_size = {3, 7}}, {3, 7, 3, SAMPLE_U8, NULL}},
};

/* Whatever they begin with, even the signature of another format. */
static void raw_files_get_their_shape_from_their_length(void **state)
{
    (void)state;
    static const char *const starts[] = {"",     "BM", "P5",           "P5 9", "P11 1 1",
                                         "DDS ", "#?", "\xff\xd8\xff", "II*",  "v/1\1"};
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(raws) * COUNT_OF(starts); i++) {
        const size_t k = i / COUNT_OF(starts);
        const char *start = starts[i % COUNT_OF(starts)], *path = scratch(raws[k].name);
        uint8_t bytes[400];
        for (size_t at = 0; at < sizeof bytes; at++)
            bytes[at] = at < strlen(start) ? (uint8_t)start[at] : (uint8_t)random_next(&seed);
        write_file(path, bytes, raws[k].size);

        Error error;
        Texture texture;
        assert_ok(texture_load(path, &raws[k].params, &texture, &error));
        assert_memory_equal(&texture.images[0][0], &raws[k].shape, offsetof(Image, data));
        assert_memory_equal(texture.images[0][0].data, bytes, raws[k].size);
        texture_free(&texture);
    }
}

typedef struct {
    const char *name, *bytes;
    size_t size;
    const char *cause;
    int64_t length; /* zeros, which take no room on the disk, fill the file to this length */
} Refusal;

static const Refusal damaged[] = {
    {"a.txt", BYTES("hello"), "not in a known image format", 0},
    {"a.ktx2", BYTES("\xabKTX 20\xbb\r\n\x1a\n"), "this is KTX2", 0},
    {"a.png", BYTES("GIF89a"), "this is GIF, which cannot be read; save it as PNG, JPEG", 0},
    {"a.jpg",
     BYTES("\0\0\0\x1c"
           "ftypavif"),
     "this is AVIF", 0},
    {"a.bmp", BYTES("<html>Not found</html>"), "not a BMP file", 0},
    {"a.tga", BYTES("<html>Not found</html>"), "not a TGA file", 0},
    {"a.tga", BYTES("P5 3 2 255 \1"), "cut off", 0},
    {"a.raw", BYTES("12345"), "--raw-size", 0},
    {"a.r16", BYTES("1234"), "--raw-size", 0},
    {"a.pgm", BYTES("P2 1 1 0 0\n"), "maximum value", 0},
    {"a.pgm", BYTES("P2 1 1 65536 0\n"), "maximum value", 0},
    {"a.pgm", BYTES("P2 1 1 9 10\n"), "over its maximum", 0},
    {"a.pgm", BYTES("P5 1 1 9 \x0a"), "over its maximum", 0},
    {"a.pgm", BYTES("P5 1 1 1023 \4\0"), "over its maximum", 0},
    {"a.pgm", BYTES("P2 2 1 9 1 -1\n"), "in place of a whole number", 0},
    {"a.pgm", BYTES("P2 1 1 255 1.5\n"), "in place of a whole number", 0},
    {"a.pgm", BYTES("P2 0 1 9\n"), "empty", 0},
    {"a.pam", BYTES("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 5\nMAXVAL 255\nENDHDR\n12345"), "5 channels", 0},
    {"a.tga", BYTES("\0\1\1\0\0\1\0\x18\0\0\0\0\1\0\1\0\x08\0\1\2\3\1"), "not in its map", 0},
    {"a.bmp", BYTES(BMP("\x36", THREE_BY_TWO, "\0", "\5") "PNG"), "save it as PNG", 0},
    {"a.hdr", BYTES(HDR("-Y 1 +X 8") "\2\2\0\x08\x89\1"), "does not fit", 0},
    {"a.hdr", BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), "save it as RGBE", 0},
};

#define HUGE_FILE (INT64_C(1) << 36)

static const Refusal too_large[] = {
    {"side.pgm", BYTES("P5 32769 1 255 "), "limit of 32768", HUGE_FILE},
    {"wraps.pgm", BYTES("P2 18446744073709551617 1 255 "), "limit of 32768", HUGE_FILE},
    {"side.tga", BYTES(TGA("\2", "\1\x80\1\0", "\x18")), "limit of 32768", HUGE_FILE},
    {"side.bmp", BYTES(BMP("\x36", "\1\0\0\0\0\0\0\x80", "\x18", "\0")), "limit of 32768",
     HUGE_FILE},
    {"side.hdr", BYTES(HDR("-Y 1 +X 32769")), "limit of 32768", HUGE_FILE},
    {"side.dds", BYTES(DDS("\1\x80\0\0\1\0\0\0")), "limit of 32768", HUGE_FILE},
    {"side.raw", BYTES(""), "limit of 32768", HUGE_FILE},

    {"area.pfm", BYTES("PF 32768 16385 -1 "), "limit of 536870912", HUGE_FILE},
    {"area.tga", BYTES(TGA("\x0a", "\0\x80\1\x40", "\x18")), "limit of 536870912", HUGE_FILE},
    {"area.bmp", BYTES(BMP("\x36", "\0\x80\0\0\1\x40\0\0", "\x08", "\1")), "limit of 536870912",
     HUGE_FILE},
    {"area.hdr", BYTES(HDR("-Y 16385 +X 32768")), "limit of 536870912", HUGE_FILE},
    {"area.dds", BYTES(DDS("\0\x80\0\0\1\x40\0\0")), "limit of 536870912", HUGE_FILE},
    {"area.r32", BYTES(""), "limit of 536870912", INT64_C(1) << 32},

    {"promise.ppm", BYTES("P6 32768 16384 255 "), "cut off", 1500000000},
    {"promise-text.ppm", BYTES("P3 32768 16384 255 "), "cut off", 1500000000},
    {"promise.tga", BYTES(TGA("\2", "\0\x80\0\x40", "\x18")), "cut off", 1500000000},
    {"promise-runs.tga", BYTES(TGA("\x0a", "\0\x80\0\x40", "\x18")), "cut off", 1000000},
    {"promise.bmp", BYTES(BMP("\x36", "\0\x80\0\0\0\x40\0\0", "\x20", "\0")), "cut off",
     1500000000},
    {"promise-runs.bmp", BYTES(BMP("\x36", "\0\x80\0\0\0\x40\0\0", "\x08", "\1")), "cut off",
     1000000},
    {"promise.hdr", BYTES(HDR("-Y 16384 +X 32768")), "cut off", 1000000},
    {"promise.dds", BYTES(DDS("\0\x80\0\0\0\x40\0\0")), "cut off", 500000000},

    {"zeros.pgm", BYTES("P5 #"), "damaged", HUGE_FILE},
    {"zeros.pam", BYTES("P7\n"), "damaged", HUGE_FILE},
    {"zeros.tga", BYTES(""), "not a TGA file", HUGE_FILE},
    {"zeros.bmp", BYTES("BM"), "not a BMP file", HUGE_FILE},
    {"zeros.hdr", BYTES("#?RADIANCE\n"), "no end", HUGE_FILE},
    {"zeros.dds", BYTES("DDS "), "DDS", HUGE_FILE},
    {"zeros.raw", BYTES(""), "--raw-size", HUGE_FILE + 1},
#ifdef HAVE_JPEG
    {"side.jpg", BYTES(JPEG("\0\1\x80\1")), "limit of 32768", 100000},
    {"area.jpg", BYTES(JPEG("\x40\1\x80\0")), "limit of 536870912", 3000000},
    {"promise.jpg", BYTES(JPEG("\x40\0\x80\0")), "cut off", 100000},
    {"zeros.jpg", BYTES("\xff\xd8\xff"), "limit of 512 MiB", HUGE_FILE},
    {"short.jpg",
     BYTES("\xff\xd8\xff\xe1\xff\xff"
           "Exif"),
     "cut off", 1000},
#endif
#ifdef HAVE_WEBP
    {"promise.webp", BYTES("RIFF\0\0\0\x70WEBP"), "cut off", 100000},
    {"zeros.webp", BYTES("RIFF\0\0\0\xf0WEBP"), "limit of 512 MiB", HUGE_FILE},
#endif
};

static void refusal_check(const Refusal *file, const char *limits)
{
    write_file(scratch(file->name), file->bytes, file->size);
    if (file->length)
        assert_int_equal(truncate(scratch(file->name), file->length), 0);
    const Run result = run("%s embm-tex info %s", limits, file->name);
    run_refused(__FILE__, __LINE__, file->name, result);
    run_refused(__FILE__, __LINE__, file->cause, result);
}

static void damaged_files_are_refused_with_the_cause(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        refusal_check(&damaged[i], "");
}

static void empty_files_are_refused_and_the_old_output_stays(void **state)
{
    (void)state;
    static const char *const extensions[] = {"raw", "r16", "r32", "tga", "bmp",  "pgm", "pfm",
                                             "hdr", "jpg", "png", "dds", "webp", "tif", "exr"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        assert_refused(format("empty.%s: is empty", extensions[i]),
                       "echo old >out.tga; : >empty.%s; embm-tex convert empty.%s -o out.tga",
                       extensions[i], extensions[i]);
        assert_string_equal(assert_runs("cat out.tga"), "old\n");
    }
}

static void large_files_are_refused_at_once(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(too_large); i++)
        refusal_check(&too_large[i], limits_require());
}

static void what_follows_a_picture_is_not_read(void **state)
{
    (void)state;
    assert_runs("%s convert -size 8x8 xc:red a.ppm && for name in b.dds b.tga b.hdr b.ppm; do "
                "embm-tex convert a.ppm -o $name && truncate -s 64G $name && "
                "embm-tex diff a.ppm $name || exit 1; done",
                limits_require());
}

static void standard_input_has_the_same_limits(void **state)
{
    (void)state;
    assert_refused("standard input: is empty", ": | embm-tex info -");
    assert_refused("standard input: is cut off", "printf 'P5 3 2 255 1' | embm-tex info -");
    assert_refused("512 MiB", "%s head -c 600M /dev/zero 2>/dev/null | embm-tex info -",
                   limits_require());
}

static void the_search_for_the_end_of_a_jpeg_gives_up(void **state)
{
    (void)state;
#ifndef HAVE_JPEG
    test_skip("this build has no libjpeg");
#endif
    assert_runs(
        "convert -size 64x64 plasma: a.jpg && truncate -s -9 a.jpg && truncate -s 64G a.jpg");
    assert_refused("a.jpg", "%s embm-tex info a.jpg", limits_require());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_have_their_values),
        cmocka_unit_test(raw_files_get_their_shape_from_their_length),
        cmocka_unit_test(damaged_files_are_refused_with_the_cause),
        cmocka_unit_test(empty_files_are_refused_and_the_old_output_stays),
        cmocka_unit_test(large_files_are_refused_at_once),
        cmocka_unit_test(what_follows_a_picture_is_not_read),
        cmocka_unit_test(standard_input_has_the_same_limits),
        cmocka_unit_test(the_search_for_the_end_of_a_jpeg_gives_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
