/* PNG files against ImageMagick and libpng, in both directions. */
#define _DEFAULT_SOURCE
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/threads.h"
#include "files/image/file.h"
#include "files/input.h"
#include "support/support.h"
#include "support/texels.h"

enum { SIGNATURE_SIZE = 8 };

static const int channel_counts[] = {1, 3, 4};

/* Bands of noise, ramps and flat colour, so that different filters win. */
static Image image_varied(int width, int height, int channels, SampleType type, uint64_t *seed)
{
    Image image = image_random(width, height, channels, type, seed);
    for (int y = height / 4; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channels; c++) {
                const int levels[] = {x * y / 16 + c, x * x + y, 255};
                texel_set(&image, x, y, c, levels[(4 * y / height + 2) % 3] % 256 / 255.0);
            }
    return image;
}

static Bytes file_bytes(const char *path)
{
    Error error;
    Bytes bytes;
    assert_ok(input_read(path, &bytes, &error));
    return bytes;
}

static Bytes png_saved(const Image *image, const char *name)
{
    Error error;
    remove(scratch(name)); /* a file that was read is never replaced */
    assert_ok(image_save(scratch(name), image, &error));
    return file_bytes(scratch(name));
}

static void images_require_same(const Image *a, const Image *b)
{
    assert_true(a->width == b->width && a->height == b->height);
    assert_true(a->channels == b->channels && a->type == b->type);
    assert_memory_equal(a->data, b->data, image_row_size(a) * (size_t)a->height);
}

/* Requires ImageMagick to find the image's samples in the file. */
static void magick_require(const char *path, const Image *image)
{
    assert_runs("convert '%s' -set colorspace sRGB -depth 16 -endian MSB rgba:magick", path);
    const Bytes rgba = file_bytes(scratch("magick"));
    assert_int_equal(rgba.size, 8 * image->width * image->height);
    const uint8_t *sample = rgba.data;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            for (int c = 0; c < 4; c++, sample += 2) {
                const bool opaque = c == 3 && image->channels < 4;
                const double ours = opaque ? 1 : texel_get(image, x, y, c % image->channels);
                assert_that((int)(ours * 65535 + 0.5) == png_get_uint_16(sample),
                            "%s differs at %d, %d", path, x, y);
            }
    free(rgba.data);
}

static void on_complaint(png_struct *png, const char *message)
{
    (void)png;
    test_fail(__FILE__, __LINE__, "libpng: %s", message);
}

/* Requires libpng to find the image in the file, without so much as a warning. */
static void libpng_require(const char *path, const Image *image)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, 0, on_complaint, on_complaint);
    png_info *info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_png(png, info, PNG_TRANSFORM_SWAP_ENDIAN, NULL);
    assert_int_equal(png_get_image_height(png, info), image->height);
    assert_int_equal(png_get_rowbytes(png, info), image_row_size(image));
    for (int y = 0; y < image->height; y++)
        assert_memory_equal(png_get_rows(png, info)[y], image_row(image, y), image_row_size(image));
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
}

static void others_read_what_we_write(void **state)
{
    (void)state;
    /* A strip of 8-bit grey that is 1023 wide has 129 rows. */
    static const int sizes[][2] = {{1, 1},      {1, 700},    {333, 1},    {333, 450},
                                   {1023, 128}, {1023, 129}, {1023, 130}, {16000, 5}};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (size_t c = 0; c < COUNT_OF(channel_counts); c++)
            for (SampleType type = SAMPLE_U8; type <= SAMPLE_U16; type++) {
                Image image =
                    image_varied(sizes[i][0], sizes[i][1], channel_counts[c], type, &seed);
                free(png_saved(&image, "a.png").data);
                libpng_require(scratch("a.png"), &image);
                magick_require(scratch("a.png"), &image);
                Image back = scratch_image("a.png");
                images_require_same(&back, &image);
                image_free(&back);
                image_free(&image);
            }
}

static void flat_and_noisy_strips_are_whole(void **state)
{
    (void)state;
    uint64_t seed = 2;
    Image images[] = {
        image_filled(700, 500, 3, SAMPLE_U8, 0), image_filled(700, 500, 3, SAMPLE_U8, 1),
        image_filled(IMAGE_SIDE_LIMIT, 3, 4, SAMPLE_U16, 0.5),
        image_random(1500, 1500, 4, SAMPLE_U16, &seed), /* in strips of the largest size */
    };
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        free(png_saved(&images[i], "a.png").data);
        libpng_require(scratch("a.png"), &images[i]);
        image_free(&images[i]);
    }
}

static void two_channels_become_rgb_and_floats_16_bits(void **state)
{
    (void)state;
    Error error;
    uint64_t seed = 3;
    for (SampleType type = SAMPLE_U8; type <= SAMPLE_F32; type++) {
        Image image = image_varied(555, 100, 2, type, &seed), expected;
        assert_ok(
            image_convert(&image, 3, type == SAMPLE_U8 ? type : SAMPLE_U16, &expected, &error));
        free(png_saved(&image, "a.png").data);
        libpng_require(scratch("a.png"), &expected);
        magick_require(scratch("a.png"), &expected);
        image_free(&expected);
        image_free(&image);
    }
}

static void file_is_the_same_on_any_number_of_threads(void **state)
{
    (void)state;
    uint64_t seed = 4;
    Image image = image_varied(1000, 900, 3, SAMPLE_U8, &seed);
    const int usual = thread_count();
    thread_count_set(1);
    const Bytes alone = png_saved(&image, "alone.png");
    for (int threads = 2; threads <= 5; threads++) {
        thread_count_set(threads);
        const Bytes shared = png_saved(&image, format("%d.png", threads));
        assert_int_equal(shared.size, alone.size);
        assert_memory_equal(shared.data, alone.data, alone.size);
        free(shared.data);
    }
    thread_count_set(usual);
    free(alone.data);
    image_free(&image);
}

static void corpus_agrees_with_imagemagick(void **state)
{
    (void)state;
    char *paths = strdup(assert_runs("ls '%s'/*.png", corpus("corpus/png")));
    for (const char *path = strtok(paths, "\n"); path; path = strtok(NULL, "\n")) {
        assert_runs("cp -f '%s' theirs.png", path);
        Image image = scratch_image("theirs.png");
        magick_require(path, &image);
        image_free(&image);
    }
    free(paths);
}

static void refusal_require(Bytes file, size_t size, const char *words)
{
    Error error;
    Texture texture;
    assert_that(!texture_decode("a.png", file.data, size, NULL, &texture, &error),
                "%zu of %zu bytes were accepted", size, file.size);
    assert_that(strstr(error.message, words), "%s", error.message);
}

static void cut_or_damaged_file_is_refused(void **state)
{
    (void)state;
    uint64_t seed = 6;
    Image image = image_varied(600, 400, 3, SAMPLE_U8, &seed);
    const Bytes plain = png_saved(&image, "plain.png");
    assert_runs("convert plain.png -resize 25%% -strip -interlace PNG interlaced.png");
    const Bytes files[] = {plain, file_bytes(scratch("interlaced.png"))};
    for (const Bytes *file = files; file < files + COUNT_OF(files); file++) {
        for (size_t i = 1; i < 100; i++) {
            refusal_require(*file, i, "cut off");
            refusal_require(*file, file->size - i, "cut off");
            refusal_require(*file, 1 + random_next(&seed) % (file->size - 1), "cut off");
            uint8_t *byte = file->data + random_next(&seed) % (file->size - 4);
            *byte ^= 1;
            refusal_require(*file, file->size, "a.png: ");
            *byte ^= 1;
        }
        free(file->data);
    }
    image_free(&image);
}

static uint8_t *chunk_put(uint8_t *at, const char *type, const uint8_t *data, uint32_t size)
{
    png_save_uint_32(at, size);
    memcpy(at + 4, type, 4);
    memcpy(at + 8, data, size);
    png_save_uint_32(at + 8 + size, (uint32_t)crc32(0, at + 4, size + 4));
    return at + 12 + size;
}

/* A grey file whose checksums are right, whatever its lines hold. Each byte of compressed data is
 * a chunk of its own. The result lasts until the next call. */
static Bytes png_forged(uint32_t width, uint32_t height, const char *lines, size_t size)
{
    static uint8_t file[1024] = "\x89PNG\r\n\x1a\n";
    uint8_t header[13] = {[8] = 8}, packed[64];
    png_save_uint_32(header, width);
    png_save_uint_32(header + 4, height);
    uLongf packed_size = sizeof packed;
    assert_int_equal(compress(packed, &packed_size, (const uint8_t *)lines, size), Z_OK);
    uint8_t *at = chunk_put(file + SIGNATURE_SIZE, "IHDR", header, sizeof header);
    at = chunk_put(at, "IDAT", packed, 0);
    for (size_t i = 0; i < packed_size; i++)
        at = chunk_put(at, "IDAT", packed + i, 1);
    return (Bytes){file, (size_t)(chunk_put(at, "IEND", packed, 0) - file)};
}

static void lines_are_judged_by_the_header(void **state)
{
    (void)state;
    Bytes file = png_forged(2, 2, "\0ab\0c", 5);
    refusal_require(file, file.size, "Not enough image data");
    file = png_forged(2, 2, "\0ab\5cd", 6);
    refusal_require(file, file.size, "bad adaptive filter");

    for (size_t size = 6; size <= 9; size += 3) { /* libpng ignores a line too many */
        file = png_forged(2, 2, "\0ab\0cd\0ef", size);
        write_file(scratch("a.png"), file.data, file.size);
        Image image = scratch_image("a.png");
        assert_memory_equal(image.data, "abcd", 4);
        image_free(&image);
    }
}

static void header_that_promises_too_much_is_refused_at_once(void **state)
{
    (void)state;
    const char *limits = limits_require();
    static const struct {
        uint32_t side;
        const char *words;
    } cases[] = {{23000, "cut off"}, {32768, "32768"}, {2000000000, "2000000000"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Bytes file = png_forged(cases[i].side, cases[i].side, "\0ab", 3);
        write_file(scratch("huge.png"), file.data, file.size);
        assert_refused(cases[i].words, "%s embm-tex convert huge.png -o huge.tga", limits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(others_read_what_we_write),
        cmocka_unit_test(flat_and_noisy_strips_are_whole),
        cmocka_unit_test(two_channels_become_rgb_and_floats_16_bits),
        cmocka_unit_test(file_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(corpus_agrees_with_imagemagick),
        cmocka_unit_test(cut_or_damaged_file_is_refused),
        cmocka_unit_test(lines_are_judged_by_the_header),
        cmocka_unit_test(header_that_promises_too_much_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
