/* Reading DDS files that are put together here, word by word, from Microsoft's description. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"

#define FOUR_CC(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

enum { ALPHAPIXELS = 1, FOURCC = 4, PALETTE = 0x20, RGB = 0x40, LUMINANCE = 0x20000 };
enum { BUMPLUMINANCE = 0x40000, BUMPDUDV = 0x80000, MIPMAPCOUNT = 0x20000, CUBE = 0xfe00 };
enum { DXT1 = FOUR_CC('D', 'X', 'T', '1'), DXT4 = FOUR_CC('D', 'X', 'T', '4') };
enum { DXT5 = FOUR_CC('D', 'X', 'T', '5'), DX10 = FOUR_CC('D', 'X', '1', '0') };

typedef struct {
    uint32_t flags, four_cc, bit_count, masks[4];
} PixelFormat;

/* All that is not named is zero, the flags and the caps too. */
typedef struct {
    uint32_t width, height, flags, pitch, depth, levels, caps2;
    PixelFormat format;
    uint32_t dx10[5];
    const void *texels; /* NULL for bytes that count upwards */
    size_t size;
    ReadParams params;
} File;

static const PixelFormat bgr8 = {RGB, 0, 24, {0xff0000, 0xff00, 0xff}};

static Bytes file_bytes(const File *file)
{
    uint32_t words[37] = {FOUR_CC('D', 'D', 'S', ' '),
                          124,
                          file->flags,
                          file->height,
                          file->width,
                          file->pitch,
                          file->depth,
                          file->levels,
                          [19] = 32,
                          [28] = file->caps2};
    memcpy(&words[20], &file->format, sizeof file->format);
    memcpy(&words[32], file->dx10, sizeof file->dx10);
    const size_t header_size = file->format.four_cc == DX10 ? 148 : 128;
    const Bytes bytes = {malloc(header_size + file->size), header_size + file->size};
    assert_non_null(bytes.data);
    memcpy(bytes.data, words, header_size);
    for (size_t i = 0; i < file->size; i++)
        bytes.data[header_size + i] =
            file->texels ? ((const uint8_t *)file->texels)[i] : (uint8_t)i;
    return bytes;
}

static bool file_decode(const File *file, Texture *texture, Error *error)
{
    const Bytes bytes = file_bytes(file);
    const bool ok = texture_decode("a.dds", bytes.data, bytes.size, &file->params, texture, error);
    free(bytes.data);
    return ok;
}

static Texture file_load(const File *file)
{
    Error error;
    Texture texture;
    assert_ok(file_decode(file, &texture, &error));
    return texture;
}

typedef struct {
    const char *name;
    PixelFormat format;
    uint8_t bytes[8];
    int channels;
    SampleType type;
    float texel[4];
} TexelCase;

/* clang-format off */
static const TexelCase unsigned_cases[] = {
    {"A8R8G8B8", {RGB | ALPHAPIXELS, 0, 32, {0xff0000, 0xff00, 0xff, 0xff000000}},
     {51, 102, 153, 204}, 4, SAMPLE_U8, {0.6f, 0.4f, 0.2f, 0.8f}},
    {"alpha without its flag", {RGB, 0, 32, {0xff0000, 0xff00, 0xff, 0xff000000}},
     {51, 102, 153, 0}, 3, SAMPLE_U8, {0.6f, 0.4f, 0.2f}},
    {"R8G8B8 by number", {FOURCC, 20, 0, {0}}, {51, 102, 153}, 3, SAMPLE_U8, {0.6f, 0.4f, 0.2f}},
    {"R5G6B5", {RGB, 0, 16, {0xf800, 0x7e0, 0x1f}}, {0xa0, 0xfa}, 3, SAMPLE_U8, {1, 1 / 3.f, 0}},
    {"R3G3B2", {RGB, 0, 8, {0xe0, 0x1c, 3}}, {0xe1}, 3, SAMPLE_U8, {1, 0, 1 / 3.f}},
    {"A2B10G10R10 as D3DX writes it", {RGB | ALPHAPIXELS, 0, 32, {0x3ff00000, 0xffc00, 0x3ff, 0xc0000000}},
     {1, 0xfc, 0x0f, 0x40}, 4, SAMPLE_U16, {1 / 1023.f, 1, 0, 1 / 3.f}},
    {"G16R16", {RGB, 0, 32, {0xffff, 0xffff0000}}, {1, 0, 255, 255}, 2, SAMPLE_U16, {1 / 65535.f, 1}},
    {"L16", {LUMINANCE, 0, 16, {0xffff}}, {1, 1}, 1, SAMPLE_U16, {257 / 65535.f}},
    {"L8, mask repeated", {LUMINANCE, 0, 8, {0xff, 0xff, 0xff}}, {51}, 1, SAMPLE_U8, {0.2f}},
    {"L8, mask too high", {LUMINANCE, 0, 8, {0xff000000, 0xff000000, 0xff000000}}, {51}, 1, SAMPLE_U8, {0.2f}},
    {"L8, no mask", {LUMINANCE, 0, 8, {0}}, {51}, 1, SAMPLE_U8, {0.2f}},
    {"L8 called RGB", {RGB, 0, 8, {0xff}}, {51}, 1, SAMPLE_U8, {0.2f}},
    {"A8L8, mask too high", {LUMINANCE | ALPHAPIXELS, 0, 16, {0xff, 0xff, 0xff, 0xff000000}},
     {51, 102}, 4, SAMPLE_U8, {0.2f, 0.2f, 0.2f, 0.4f}},
    {"A8L8 of 8 bits", {LUMINANCE | ALPHAPIXELS, 0, 8, {0xff, 0, 0, 0xff00}},
     {51, 102}, 4, SAMPLE_U8, {0.2f, 0.2f, 0.2f, 0.4f}},
    {"A4L4", {LUMINANCE | ALPHAPIXELS, 0, 8, {0xf, 0, 0, 0xf0}}, {0x63}, 4, SAMPLE_U8, {0.2f, 0.2f, 0.2f, 0.4f}},
    {"A16B16G16R16F", {FOURCC, 113, 0, {0}}, {0, 0x3c, 0, 0xc1, 0xff, 0x7b, 0, 2}, 4, SAMPLE_F32,
     {1, -2.5f, 65504, 0x1p-15f}},
};

static const TexelCase signed_cases[] = {
    {"V8U8", {BUMPDUDV, 0, 16, {0xff, 0xff00}}, {0x7f, 0x81}, 2, SAMPLE_F32, {1, -1}},
    {"V8U8 by number", {FOURCC, 60, 0, {0}}, {0x00, 0x80}, 2, SAMPLE_F32, {0, -1}},
    {"V16U16", {BUMPDUDV, 0, 32, {0xffff, 0xffff0000}}, {1, 0, 0, 0x80}, 2, SAMPLE_F32, {1 / 32767.f, -1}},
    {"V16U16 by number", {FOURCC, 64, 0, {0}}, {0xff, 0x7f, 0, 0}, 2, SAMPLE_F32, {1, 0}},
    {"Q8W8V8U8", {BUMPDUDV, 0, 32, {0xff, 0xff00, 0xff0000, 0xff000000}},
     {1, 0xff, 0x81, 0}, 4, SAMPLE_F32, {1 / 127.f, -1 / 127.f, -1, 0.5f}},
    {"Q8W8V8U8 by number", {FOURCC, 63, 0, {0}}, {0, 0x7f, 0, 0x7f}, 4, SAMPLE_F32, {0, 1, 0, 1}},
    {"L6V5U5", {BUMPLUMINANCE, 0, 16, {0x1f, 0x3e0, 0xfc00}}, {0x05, 0xfe}, 3, SAMPLE_F32, {1 / 3.f, -1, 1}},
    {"L6V5U5 by number", {FOURCC, 61, 0, {0}}, {0x1b, 0x54}, 3, SAMPLE_F32, {-1 / 3.f, 0, 1 / 3.f}},
    {"A2W10V10U10, masks reversed", {BUMPDUDV | ALPHAPIXELS, 0, 32, {0x3ff00000, 0xffc00, 0x3ff, 0xc0000000}},
     {0, 0, 0xf0, 0xdf}, 4, SAMPLE_F32, {0, 0, 1, 1}},
    {"X8L8V8U8", {BUMPLUMINANCE, 0, 32, {0xff, 0xff00, 0xff0000}}, {0x81, 0, 204, 9}, 3, SAMPLE_F32, {-1, 0, 0.8f}},
    {"X8L8V8U8 by number", {FOURCC, 62, 0, {0}}, {0, 0x7f, 255, 9}, 3, SAMPLE_F32, {0, 1, 1}},
};
/* clang-format on */

static void check_texel(const TexelCase *test, bool is_signed)
{
    Texture texture =
        file_load(&(File){1, 1, .format = test->format, .texels = test->bytes, .size = 8});
    const Image *image = &texture.images[0][0];
    assert_that(image->channels == test->channels && image->type == test->type,
                "%s: %d channels of type %d", test->name, image->channels, image->type);
    assert_int_equal(texture.is_signed, is_signed);
    assert_int_equal(texture.has_luminance, is_signed && test->channels == 3);
    float texel[4];
    image_get_span(image, 0, 0, 1, image->channels, texel);
    for (int c = 0; c < image->channels; c++)
        assert_that(fabsf(texel[c] - test->texel[c]) <= (test->type == SAMPLE_F32 ? 0 : 2e-6f),
                    "%s: channel %d is %g", test->name, c, texel[c]);
    texture_free(&texture);
}

static void texels_have_the_values_that_direct3d_gives_them(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(unsigned_cases); i++)
        check_texel(&unsigned_cases[i], false);
    for (size_t i = 0; i < COUNT_OF(signed_cases); i++)
        check_texel(&signed_cases[i], true);
}

static void a_palette_gives_the_colors(void **state)
{
    (void)state;
    const uint8_t bytes[1024 + 2] = {[4] = 1, 2, 3, 0, [1020] = 7, 8, 9, 0, 255, 1};
    for (uint32_t bits = 8; bits <= 24; bits += 16) { /* some headers give a colour's bits */
        Texture texture = file_load(&(File){2, 1, .format = {PALETTE, 0, bits, {0}},
                                            .texels = bytes, .size = sizeof bytes});
        assert_int_equal(texture.images[0][0].channels, 3);
        assert_memory_equal(texture.images[0][0].data, "\7\10\11\1\2\3", 6);
        texture_free(&texture);
    }
    const PixelFormat a8p8[] = {{PALETTE | ALPHAPIXELS, 0, 16, {[3] = 0xff00}},
                                {FOURCC, 40, 0, {0}}};
    for (size_t i = 0; i < COUNT_OF(a8p8); i++) {
        Texture texture =
            file_load(&(File){1, 1, .format = a8p8[i], .texels = bytes, .size = sizeof bytes});
        assert_memory_equal(texture.images[0][0].data, "\7\10\11\1", 4);
        texture_free(&texture);
    }
}

static uint32_t code_of(const char *letters)
{
    return FOUR_CC((uint32_t)letters[0], (uint32_t)letters[1], (uint32_t)letters[2],
                   (uint32_t)letters[3]);
}

static void assert_block_shows(File file, const uint8_t block[16], const uint8_t *texel,
                               int channels)
{
    file.width = file.height = 4;
    file.texels = block;
    file.size = 16;
    Texture texture = file_load(&file);
    assert_int_equal(texture.images[0][0].channels, channels);
    assert_memory_equal(texture.images[0][0].data, texel, (size_t)channels);
    assert_null(texture.blocks);
    texture_free(&texture);
}

/* The name may stand for the FourCC, or beside DXT5 in the bit count. */
static void a_swizzle_in_the_header_is_undone(void **state)
{
    (void)state;
    static const uint8_t block[16] = {102, 102, [8] = 0xa0, 0xfa, 0xa0, 0xfa}; /* 255, 85, 0, 102 */
    static const struct {
        const char *name;
        uint8_t texel[3];
    } cases[] = {{"RXGB", {102, 85, 0}},   {"xGBR", {102, 85, 0}},  {"RxBG", {255, 102, 0}},
                 {"RBxG", {255, 102, 85}}, {"xRBG", {85, 102, 0}},  {"RGxB", {255, 85, 102}},
                 {"xGxR", {102, 85, 245}}, {"A2D5", {102, 85, 245}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const uint32_t code = code_of(cases[i].name);
        assert_block_shows((File){.format = {FOURCC, code, 0, {0}}}, block, cases[i].texel, 3);
        assert_block_shows((File){.format = {FOURCC, DXT5, code, {0}}}, block, cases[i].texel, 3);
    }
    const uint32_t normal_flag = 0x80000000;
    assert_block_shows((File){.format = {FOURCC | normal_flag, DXT5, 0, {0}}}, block,
                       cases[7].texel, 3);
}

/* Wine and DXVK both give a game the second half of an ATI2 block as red. BC5 has no such doubt. */
static void ati2_is_read_in_either_order(void **state)
{
    (void)state;
    static const uint8_t block[16] = {10, 10, [8] = 20, 20}, xy[] = {10, 20}, yx[] = {20, 10};
    const PixelFormat ati2 = {FOURCC, code_of("ATI2"), 0, {0}},
                      bc5 = {FOURCC, code_of("BC5U"), 0, {0}};
    assert_block_shows((File){.format = ati2}, block, xy, 2);
    assert_block_shows((File){.format = ati2, .params.ati2_order = ATI2_YX}, block, yx, 2);
    assert_block_shows((File){.format = bc5, .params.ati2_order = ATI2_YX}, block, xy, 2);
    assert_block_shows((File){.format = {FOURCC, code_of("A2XY"), 0, {0}}}, block, xy, 2);
}

static void rows_are_padded_only_if_the_length_proves_it(void **state)
{
    (void)state;
    Texture tight = file_load(&(File){2, 2, .pitch = 8, .levels = 2, .format = bgr8, .size = 15});
    assert_int_equal(tight.levels, 2);
    assert_memory_equal(image_row(&tight.images[0][0], 1), "\10\7\6\13\12\11", 6);
    assert_memory_equal(tight.images[0][1].data, "\16\15\14", 3);
    Texture padded = file_load(&(File){2, 2, .pitch = 8, .format = bgr8, .size = 16});
    assert_memory_equal(image_row(&padded.images[0][0], 1), "\12\11\10\15\14\13", 6);
    texture_free(&tight);
    texture_free(&padded);
}

static void careless_headers_load_with_the_levels_that_they_have(void **state)
{
    (void)state;
    const PixelFormat dxt5 = {FOURCC, DXT5, 0, {0}}, dx10 = {FOURCC, DX10, 0, {0}};
    const struct {
        File file;
        int faces, levels, last_side;
    } cases[] = {
        {{6, 6, .flags = MIPMAPCOUNT, .levels = 3, .format = dxt5, .size = 96}, 1, 3, 1},
        {{6, 6, .flags = MIPMAPCOUNT, .levels = 2, .format = dxt5, .size = 80}, 1, 2, 3},
        {{8, 8, .levels = 2, .format = dxt5, .size = 80}, 1, 2, 4},
        {{8, 8, .flags = MIPMAPCOUNT, .levels = 0, .format = dxt5, .size = 64}, 1, 1, 8},
        {{8, 8, .levels = 4, .format = dxt5, .size = 64}, 1, 1, 8},
        {{8, 8, .flags = MIPMAPCOUNT, .levels = 99, .format = dxt5, .size = 112}, 1, 4, 1},
        {{8, 8, .format = dxt5, .size = 1000}, 1, 1, 8},
        {{4, 4, .format = {0, DXT5, 0, {0}}, .size = 16}, 1, 1, 4},
        {{4, 4, .format = dx10, .dx10 = {77, 3, 0, 0}, .size = 16}, 1, 1, 4},
        {{4, 4, .format = dx10, .dx10 = {77, 3, 4, 6}, .size = 96}, 6, 1, 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Texture texture = file_load(&cases[i].file);
        assert_that(texture.faces == cases[i].faces && texture.levels == cases[i].levels,
                    "case %zu: %d faces of %d levels", i, texture.faces, texture.levels);
        assert_int_equal(texture.images[0][texture.levels - 1].width, cases[i].last_side);
        texture_free(&texture);
    }
}

static void each_face_comes_with_all_its_levels(void **state)
{
    (void)state;
    /* The third level would be smaller than a texel, but the file stores one. */
    Texture cube = file_load(
        &(File){2, 2, .levels = 3, .caps2 = CUBE, .format = {LUMINANCE, 0, 8, {0xff}}, .size = 36});
    assert_int_equal(cube.levels, 2);
    for (int face = 0; face < CUBE_FACES; face++) {
        assert_int_equal(*(uint8_t *)cube.images[face][0].data, 6 * face);
        assert_int_equal(*(uint8_t *)cube.images[face][1].data, 6 * face + 4);
    }
    texture_free(&cube);
}

static void blocks_are_kept_only_if_a_driver_shows_the_same(void **state)
{
    (void)state;
    /* Alpha 102, and a colour of (0, 85, 0). */
    const uint8_t block[16] = {102, 102, [8] = 0xa0, 0x02, 0xa0, 0x02};
    File file = {4, 4, .format = {FOURCC, DXT5, 0, {0}}, .texels = block, .size = sizeof block};
    Texture plain = file_load(&file);
    assert_int_equal(plain.block_format, BLOCKS_BC3);
    assert_memory_equal(plain.blocks, block, sizeof block);
    assert_memory_equal(plain.images[0][0].data, ((uint8_t[]){0, 85, 0, 102}), 4);

    file.params.dxt5nm = true;
    Texture normals = file_load(&file);
    assert_true(!normals.blocks && normals.images[0][0].channels == 3);
    assert_memory_equal(normals.images[0][0].data, ((uint8_t[]){102, 85}), 2);

    file.params.dxt5nm = false;
    file.format.four_cc = DXT4;
    Texture premultiplied = file_load(&file);
    assert_null(premultiplied.blocks);
    assert_in_range(((uint8_t *)premultiplied.images[0][0].data)[1], 212, 213);
    texture_free(&plain);
    texture_free(&normals);
    texture_free(&premultiplied);
}

static void bad_files_are_refused_by_their_fault(void **state)
{
    (void)state;
    const PixelFormat dxt1 = {FOURCC, DXT1, 0, {0}}, dx10 = {FOURCC, DX10, 0, {0}};
    const struct {
        File file;
        const char *words;
    } cases[] = {
        {{0, 4, .format = dxt1, .size = 8}, "0 x 4"},
        {{32769, 4, .format = dxt1, .size = 8}, "32768"},
        {{0xffffffff, 0xffffffff, .format = dxt1, .size = 8}, "32768"},
        {{16384, 16384, .caps2 = CUBE, .format = {FOURCC, 116, 0, {0}}, .size = 8}, "cut off"},
        {{4, 4, .format = {FOURCC, FOUR_CC('Y', 'U', 'Y', '2'), 0, {0}}, .size = 32}, "YUY2"},
        {{4, 4, .format = dx10, .dx10 = {103}, .size = 32}, "DXGI 103"},
        {{4, 4, .format = dx10, .dx10 = {71, 3, 0, 2}, .size = 16}, "array of 2"},
        {{4, 4, .format = dx10, .dx10 = {71, 3, 4, 6}, .size = 288}, "array of 6"},
        {{4, 4, .depth = 2, .caps2 = 0x200000, .format = dxt1, .size = 16}, "volume"},
        {{4, 4, .caps2 = 0xe00, .format = dxt1, .size = 16}, "only 2 of its 6"},
        {{8, 4, .caps2 = CUBE, .format = dxt1, .size = 96}, "not square"},
        {{1, 1, .format = {RGB, 0, 12, {0xf00, 0xf0, 0xf}}, .size = 4}, "12 bits"},
        {{1, 1, .format = {RGB, 0, 16, {0}}, .size = 4}, "masks"},
        {{1, 1, .format = {RGB, 0, 16, {0xf0f}}, .size = 4}, "masks"},
        {{1, 1, .format = {RGB, 0, 16, {0xff0000, 0xff00, 0xff}}, .size = 4}, "masks"},
        {{1, 1, .format = {BUMPDUDV, 0, 8, {1, 2}}, .size = 4}, "masks"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        Texture texture;
        assert_false(file_decode(&cases[i].file, &texture, &error));
        assert_that(strstr(error.message, cases[i].words), "case %zu: %s", i, error.message);
    }
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    const Bytes bytes =
        file_bytes(&(File){5, 5, .flags = MIPMAPCOUNT, .levels = 3,
                           .format = {FOURCC, DX10, 0, {0}}, .dx10 = {98, 3, 4, 1}, .size = 576});
    for (size_t size = 0; size <= bytes.size; size++) {
        Error error;
        Texture texture;
        assert_int_equal(
            texture_decode("a.dds", bytes.data, size, &(ReadParams){0}, &texture, &error),
            size == bytes.size);
        texture_free(&texture);
    }
    free(bytes.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texels_have_the_values_that_direct3d_gives_them),
        cmocka_unit_test(a_palette_gives_the_colors),
        cmocka_unit_test(a_swizzle_in_the_header_is_undone),
        cmocka_unit_test(ati2_is_read_in_either_order),
        cmocka_unit_test(rows_are_padded_only_if_the_length_proves_it),
        cmocka_unit_test(careless_headers_load_with_the_levels_that_they_have),
        cmocka_unit_test(each_face_comes_with_all_its_levels),
        cmocka_unit_test(blocks_are_kept_only_if_a_driver_shows_the_same),
        cmocka_unit_test(bad_files_are_refused_by_their_fault),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
