/* Writing DDS files: the bytes that Direct3D expects, and what comes back on reading them. */
#define _POSIX_C_SOURCE 200809L
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files/image/dds.h"
#include "files/image/file.h"

enum { HEADER_SIZE = 128 };

static Bytes encode(const Texture *texture, const char *encoding)
{
    Error error;
    char *data;
    size_t size;
    FILE *stream = open_memstream(&data, &size);
    assert_non_null(stream);
    assert_ok(dds_encode(stream, texture, encoding, &error));
    assert_int_equal(fclose(stream), 0);
    return (Bytes){(uint8_t *)data, size};
}

static Texture round_trip(const Texture *texture, const char *encoding)
{
    Error error;
    Texture result;
    const Bytes bytes = encode(texture, encoding);
    assert_ok(texture_decode("a.dds", bytes.data, bytes.size, &(ReadParams){0}, &result, &error));
    free(bytes.data);
    return result;
}

/* Slow waves, different in each channel, face and level, within 0.05 to 0.95. */
static Texture waves(Image shape, int faces, int levels)
{
    Error error;
    Texture texture = {.faces = faces, .levels = levels};
    for (int n = 0; n < faces * levels; n++) {
        Image *image = &texture.images[n / levels][n % levels];
        const int width = shape.width >> n % levels, height = shape.height >> n % levels;
        assert_ok(image_alloc(image, width ? width : 1, height ? height : 1, shape.channels,
                              shape.type, &error));
        for (int i = 0; i < image->width * image->height; i++) {
            const int x = i % image->width, y = i / image->width;
            float texel[4];
            for (int c = 0; c < 4; c++)
                texel[c] = (float)(0.5 + 0.45 * sin(0.021 * x + 0.013 * y + c + n));
            image_put_span(image, x, y, 1, texel);
        }
    }
    return texture;
}

/* The greatest difference between a texture and its copy, which may be signed where it is not. */
static float greatest_miss(const Texture *source, const Texture *copy, int channels)
{
    static const float zeros[] = {128 / 255.f, 32768 / 65535.f, 0.5f};
    float miss = 0;
    assert_true(copy->faces == source->faces && copy->levels == source->levels);
    for (int n = 0; n < source->faces * source->levels; n++) {
        const Image *a = &source->images[n / source->levels][n % source->levels];
        const Image *b = &copy->images[n / source->levels][n % source->levels];
        assert_true(a->width == b->width && a->height == b->height);
        for (int i = 0; i < a->width * a->height; i++) {
            float wanted[4], found[4];
            image_get_span(a, i % a->width, i / a->width, 1, channels, wanted);
            image_get_span(b, i % a->width, i / a->width, 1, channels, found);
            for (int c = 0; c < channels; c++) {
                if (copy->is_signed && !source->is_signed)
                    found[c] = zeros[a->type] + found[c] * (1 - zeros[a->type]);
                assert_false(isnan(found[c]));
                miss = fmaxf(miss, fabsf(found[c] - wanted[c]));
            }
        }
    }
    return miss;
}

typedef struct {
    const char *name;
    uint32_t flags;
    char four_cc[5];
    uint32_t bit_count, masks[4];
    int channels; /* that can be compared */
    float miss;   /* in steps of a byte */
} EncodingCase;

static const EncodingCase encoding_cases[] = {
    {"rgba8", 0x41, "", 32, {0xff0000, 0xff00, 0xff, 0xff000000}, 4, 0.51f},
    {"bc1", 4, "DXT1", 0, {0}, 3, 8},
    {"bc3", 4, "DXT5", 0, {0}, 4, 8},
    {"bc4", 4, "ATI1", 0, {0}, 1, 1.6f},
    {"bc5", 4, "ATI2", 0, {0}, 2, 1.6f},
    {"l8", 0x20000, "", 8, {0xff}, 1, 0.51f},
    {"l16", 0x20000, "", 16, {0xffff}, 1, 0.003f},
    {"rgba16", 4, {36}, 0, {0}, 4, 0.003f},
    {"rgba16f", 4, {113}, 0, {0}, 4, 0.063f},
    {"r32f", 4, {114}, 0, {0}, 1, 0.0001f},
    {"rgba32f", 4, {116}, 0, {0}, 4, 0.0001f},
    {"v8u8", 0x80000, "", 16, {0xff, 0xff00}, 2, 0.51f},
    {"v16u16", 0x80000, "", 32, {0xffff, 0xffff0000}, 2, 0.003f},
    {"l6v5u5", 0x40000, "", 16, {0x1f, 0x3e0, 0xfc00}, 2, 4.3f},
    {"x8l8v8u8", 0x40000, "", 32, {0xff, 0xff00, 0xff0000}, 2, 0.51f},
    {"q8w8v8u8", 0x80000, "", 32, {0xff, 0xff00, 0xff0000, 0xff000000}, 2, 0.51f},
    {"bc5s", 4, "BC5S", 0, {0}, 2, 1.6f},
};

static void headers_are_those_of_direct3d_9(void **state)
{
    (void)state;
    assert_int_equal(COUNT_OF(encoding_cases), choices_count(dds_encodings));
    Texture cube = waves((Image){6, 6, 4, SAMPLE_U8, NULL}, CUBE_FACES, 3);
    for (size_t i = 0; i < COUNT_OF(encoding_cases); i++) {
        const EncodingCase *test = &encoding_cases[i];
        const Bytes bytes = encode(&cube, test->name);
        const bool has_blocks = strncmp(test->name, "bc", 2) == 0;
        const size_t face_size = (bytes.size - HEADER_SIZE) / CUBE_FACES;
        /* A face has 4 + 1 + 1 blocks, or 36 + 9 + 1 texels. */
        const uint32_t pitch = (uint32_t)(has_blocks ? face_size / 6 * 4 : face_size / 46 * 6);
        uint32_t words[32] = {0x20534444,
                              124,
                              has_blocks ? 0xa1007 : 0x2100f,
                              6,
                              6,
                              pitch,
                              0,
                              3,
                              [19] = 32,
                              test->flags,
                              0,
                              test->bit_count,
                              [27] = 0x401008,
                              0xfe00};
        memcpy(&words[21], test->four_cc, 4);
        memcpy(&words[23], test->masks, sizeof test->masks);
        assert_memory_equal(bytes.data, words, sizeof words);
        free(bytes.data);
    }
    texture_free(&cube);
}

static void every_kind_of_image_comes_back_from_every_encoding(void **state)
{
    (void)state;
    for (int kind = 0; kind < 12; kind++) {
        const bool is_cube = kind % 5 == 0;
        const Image shape = {is_cube ? 9 : 333, 9, kind % 4 + 1, (SampleType)(kind / 4), NULL};
        Texture source = waves(shape, is_cube ? CUBE_FACES : 1, 4);
        for (size_t i = 0; i < COUNT_OF(encoding_cases); i++) {
            const EncodingCase *test = &encoding_cases[i];
            Texture copy = round_trip(&source, test->name);
            const float miss = 255 * greatest_miss(&source, &copy, test->channels);
            assert_that(miss <= test->miss, "%s misses kind %d by %g", test->name, kind, miss);
            assert_int_equal(copy.is_signed, test->flags >= 0x40000 || !strcmp(test->name, "bc5s"));
            texture_free(&copy);
        }
        Texture copy = round_trip(&source, NULL);
        assert_int_equal(copy.images[0][0].type, shape.type);
        assert_true(greatest_miss(&source, &copy, shape.channels) == 0);
        texture_free(&copy);
        texture_free(&source);
    }
}

static void a_picture_of_many_bands_keeps_its_rows_in_order(void **state)
{
    (void)state;
    Texture source = waves((Image){700, 800, 4, SAMPLE_F32, NULL}, 1, 1);
    Texture copy = round_trip(&source, NULL);
    assert_true(greatest_miss(&source, &copy, 4) == 0);
    texture_free(&copy);
    texture_free(&source);
}

static void signed_files_keep_their_format_and_values(void **state)
{
    (void)state;
    static const char *const names[] = {"v8u8", "v16u16", "x8l8v8u8", "q8w8v8u8"};
    Texture source = waves((Image){40, 7, 4, SAMPLE_F32, NULL}, 1, 2);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Texture loaded = round_trip(&source, names[i]);
        const Bytes first = encode(&source, names[i]), second = encode(&loaded, NULL);
        assert_int_equal(first.size, second.size);
        assert_memory_equal(first.data, second.data, first.size);
        free(first.data);
        free(second.data);
        texture_free(&loaded);
    }
    texture_free(&source);
}

static void check_texels(const Texture *texture, const char *encoding, const char *expected,
                         size_t size)
{
    const Bytes bytes = encode(texture, encoding);
    assert_int_equal(bytes.size, HEADER_SIZE + size);
    assert_memory_equal(bytes.data + HEADER_SIZE, expected, size);
    free(bytes.data);
}

static void a_byte_of_128_is_a_signed_zero(void **state)
{
    (void)state;
    uint8_t bytes[] = {128, 255, 51, 1, 0, 255, 129, 127, 0};
    const Texture plain = texture_of_image((Image){3, 1, 3, SAMPLE_U8, bytes});
    check_texels(&plain, "v8u8", "\x00\x7f\x81\x81\x01\xff", 6);
    check_texels(&plain, "x8l8v8u8", "\x00\x7f\x33\0\x81\x81\xff\0\x01\xff\0\0", 12);

    float values[] = {0, 1, -1, -1 / 127.f};
    Texture map = texture_of_image((Image){2, 1, 2, SAMPLE_F32, values});
    map.is_signed = true;
    check_texels(&map, "rgba8", "\x80\xff\x80\xff\x80\x7f\x01\xff", 8);
    check_texels(&map, "l6v5u5", "\xe0\xfd\x11\xfc", 4); /* no luminance: full brightness */
}

static void values_out_of_range_are_clamped_and_nan_is_zero(void **state)
{
    (void)state;
    float values[] = {NAN, INFINITY, -INFINITY, 1e30f};
    Texture texture = texture_of_image((Image){1, 1, 4, SAMPLE_F32, values});
    check_texels(&texture, "rgba8", "\x00\xff\x00\xff", 4);
    check_texels(&texture, "rgba16f", "\0\0\xff\x7b\xff\xfb\xff\x7b", 8);
    Texture copy = round_trip(&texture, "bc3");
    assert_memory_equal(copy.images[0][0].data, "\x00\xff\x00\xff", 4);
    texture_free(&copy);
    texture.is_signed = true;
    check_texels(&texture, "v8u8", "\x00\x7f", 2);
}

static void blocks_are_not_compressed_twice(void **state)
{
    (void)state;
    Texture source = waves((Image){4, 4, 4, SAMPLE_U8, NULL}, 1, 1);
    Texture loaded = round_trip(&source, "bc1");
    memcpy(loaded.blocks, "\1\2\3\4\5\6\7\10", 8);
    check_texels(&loaded, "bc1", "\1\2\3\4\5\6\7\10", 8);
    texture_free(&loaded);
    texture_free(&source);
}

static void an_unknown_encoding_is_refused_by_name(void **state)
{
    (void)state;
    Error error;
    const Texture texture = texture_of_image((Image){1, 1, 1, SAMPLE_U8, &(uint8_t){0}});
    assert_false(dds_encode(stdout, &texture, "bc9", &error));
    assert_non_null(strstr(error.message, "bc9"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_are_those_of_direct3d_9),
        cmocka_unit_test(every_kind_of_image_comes_back_from_every_encoding),
        cmocka_unit_test(a_picture_of_many_bands_keeps_its_rows_in_order),
        cmocka_unit_test(signed_files_keep_their_format_and_values),
        cmocka_unit_test(a_byte_of_128_is_a_signed_zero),
        cmocka_unit_test(values_out_of_range_are_clamped_and_nan_is_zero),
        cmocka_unit_test(blocks_are_not_compressed_twice),
        cmocka_unit_test(an_unknown_encoding_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
