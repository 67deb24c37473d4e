/* Heights to normals, and normal and du/dv maps made ready to draw. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "support/support.h"
#include "support/texels.h"
#include "texture/mipmaps.h"
#include "texture/prepare.h"

static const NormalParams defaults = NORMAL_DEFAULTS;
static const NormalParams bytes_params = {.depth = 0.05f, .scale = 1, .bits = NORMAL_BITS_8};

static Image normals_of(const Image *heights, NormalParams params, int channels, SampleType type)
{
    Error error;
    Image normals;
    assert_ok(normals_from_heights(heights, &params, channels, type, &normals, &error));
    return normals;
}

/* The textbook stencils for the slope along +u. The slope along +v uses their transposes. */
static const double stencils[4][3][3] = {
    [KERNEL_CENTRAL] = {{0, 0, 0}, {-0.5, 0, 0.5}, {0, 0, 0}},
    [KERNEL_FORWARD] = {{0, 0, 0}, {0, -1, 1}, {0, 0, 0}},
    [KERNEL_SOBEL] = {{-1 / 8., 0, 1 / 8.}, {-2 / 8., 0, 2 / 8.}, {-1 / 8., 0, 1 / 8.}},
    [KERNEL_SCHARR] = {{-3 / 32., 0, 3 / 32.}, {-10 / 32., 0, 10 / 32.}, {-3 / 32., 0, 3 / 32.}},
};

static double height_at(const Image *image, int x, int y, Edge edge)
{
    if (edge == EDGE_WRAP) {
        x = (x + image->width) % image->width;
        y = (y + image->height) % image->height;
    }
    x = (int)fmin(fmax(x, 0), image->width - 1);
    y = (int)fmin(fmax(y, 0), image->height - 1);
    if (image->channels == 1)
        return texel_get(image, x, y, 0);
    return 0.2126 * texel_get(image, x, y, 0) + 0.7152 * texel_get(image, x, y, 1) +
           0.0722 * texel_get(image, x, y, 2);
}

static void normal_by_formula(const Image *heights, NormalParams params, int x, int y, double m[3])
{
    double along_u = 0, along_v = 0;
    for (int up = -1; up <= 1; up++) {
        for (int right = -1; right <= 1; right++) {
            double height = height_at(heights, x + right, y - up, params.edge);
            along_u += stencils[params.kernel][up + 1][right + 1] * height;
            along_v += stencils[params.kernel][right + 1][up + 1] * height;
        }
    }
    double scale = -(double)params.depth * params.scale * heights->width;
    double length = hypot(hypot(scale * along_u, scale * along_v), 1);
    m[0] = scale * along_u / length;
    m[1] = scale * along_v / length * (params.y == NORMAL_Y_DOWN ? -1 : 1);
    m[2] = 1 / length;
}

static void random_maps_follow_the_formula(void **state)
{
    static const int sizes[][2] = {{1, 1}, {1, 7}, {9, 1}, {2, 2}, {37, 41}, {513, 5}, {1030, 19}};
    static const int channel_counts[] = {1, 3, 4};
    uint64_t seed = 1;
    (void)state;
    for (int round = 0; round < 168; round++) {
        const int *size = sizes[round % COUNT_OF(sizes)];
        Image heights = image_random(size[0], size[1], channel_counts[random_next(&seed) % 3],
                                     random_next(&seed) % 3, &seed);
        NormalParams params = {(float)random_between(&seed, -4, 8) / (float)size[0], round % 4,
                               random_next(&seed) % 2, random_next(&seed) % 2,
                               .scale = round % 5 ? 1 : 0.6f};
        Image normals = normals_of(&heights, params, 3 + (int)(random_next(&seed) % 2), round % 3);
        double allowed = half_step(normals.type) + 2e-6;
        for (int i = 0; i < size[0] * size[1]; i++) {
            int x = i % size[0], y = i / size[0];
            double m[4] = {[3] = 1};
            normal_by_formula(&heights, params, x, y, m);
            for (int c = 0; c < normals.channels; c++)
                assert_that(fabs(texel_get(&normals, x, y, c) - (m[c] + 1) / 2) <= allowed,
                            "round %d, texel (%d, %d), channel %d", round, x, y, c);
        }
        image_free(&heights);
        image_free(&normals);
    }
}

static void a_16_bit_ramp_has_one_slope(void **state)
{
    (void)state;
    Image ramp = image_filled(256, 4, 1, SAMPLE_U16, 0);
    for (int i = 0; i < 256 * 4; i++)
        ((uint16_t *)ramp.data)[i] = (uint16_t)(i % 256 * 64);
    double slope = 256 * 64 / 65535.0, red = (1 - slope / hypot(slope, 1)) / 2;
    for (Kernel kernel = KERNEL_CENTRAL; kernel <= KERNEL_SCHARR; kernel++) {
        Image normals = normals_of(&ramp, (NormalParams){1, kernel, .scale = 1}, 3, SAMPLE_U16);
        for (int x = 1; x < 255; x++) {
            assert_true(fabs(texel_get(&normals, x, 2, 0) - red) < 1 / 65535.0);
            assert_true(texel_get(&normals, x, 2, 1) == 32768 / 65535.0);
        }
        image_free(&normals);
    }
    image_free(&ramp);
}

static void green_points_up_above_a_bright_centre(void **state)
{
    (void)state;
    Image heights = image_filled(3, 3, 1, SAMPLE_U8, 0);
    texel_set(&heights, 1, 1, 0, 1);
    Image normals = normals_of(&heights, defaults, 3, SAMPLE_U8);
    assert_true(texel_byte(&normals, 1, 0, 1) > 128 && texel_byte(&normals, 1, 2, 1) < 128);
    assert_true(texel_byte(&normals, 2, 1, 0) > 128 && texel_byte(&normals, 0, 1, 0) < 128);
    assert_memory_equal(image_texel(&normals, 0, 0), "\x80\x80\xff", 3);
    image_free(&heights);
    image_free(&normals);
}

static Image image_shifted(const Image *image, int right, int down)
{
    Image shifted = image_filled(image->width, image->height, image->channels, image->type, 0);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            memcpy(image_texel(&shifted, (x + right) % image->width, (y + down) % image->height),
                   image_texel(image, x, y), image_texel_size(image));
    return shifted;
}

static void shifting_before_or_after_leaves_no_seam(void **state)
{
    uint64_t seed = 2;
    (void)state;
    for (Kernel kernel = KERNEL_CENTRAL; kernel <= KERNEL_SCHARR; kernel++) {
        NormalParams params = {.depth = 0.004f, .kernel = kernel, .scale = 1};
        Image heights = image_random(600, 300, 1, SAMPLE_U16, &seed);
        Image moved = image_shifted(&heights, 123, 45);
        Image before = normals_of(&moved, params, 4, SAMPLE_U8);
        Image normals = normals_of(&heights, params, 4, SAMPLE_U8);
        Image after = image_shifted(&normals, 123, 45);
        assert_memory_equal(before.data, after.data, 300 * image_row_size(&after));
        Image *images[] = {&heights, &moved, &before, &normals, &after};
        for (size_t i = 0; i < COUNT_OF(images); i++)
            image_free(images[i]);
    }
}

static double normal_length(const Image *image, int x, int y)
{
    return hypot(hypot(2 * texel_get(image, x, y, 0) - 1, 2 * texel_get(image, x, y, 1) - 1),
                 2 * texel_get(image, x, y, 2) - 1);
}

static void assert_unit_vectors(const Texture *normals, int first_level)
{
    for (int level = first_level; level < normals->levels; level++) {
        const Image *image = &normals->images[0][level];
        for (int i = 0; i < image->width * image->height; i++)
            assert_that(fabs(normal_length(image, i % image->width, i / image->width) - 1) <
                            3.6 * half_step(image->type),
                        "level %d, texel %d", level, i);
    }
}

static void odd_floats_give_unit_normals_and_stay_local(void **state)
{
    static const float odd[] = {NAN, INFINITY, -INFINITY, 3e38f, -1e25f};
    Error error;
    (void)state;
    for (size_t i = 0; i < 4 * COUNT_OF(odd); i++) {
        Image heights = image_filled(8, 8, 1, SAMPLE_F32, 1000);
        texel_set(&heights, 3, 3, 0, odd[i / 4]);
        Texture normals;
        assert_ok(prepare_normals_from_heights(
            &heights, &(NormalParams){1, i % 4, .scale = 1, .bits = NORMAL_BITS_8}, &normals,
            &error));
        assert_unit_vectors(&normals, 0);
        assert_memory_equal(image_texel(&normals.images[0][0], 5, 3), "\x80\x80\xff\xff", 4);
        image_free(&heights);
        texture_free(&normals);
    }
}

static void mipmaps_hold_unit_vectors(void **state)
{
    static const int sizes[][2] = {{64, 64}, {100, 37}, {1, 9}};
    uint64_t seed = 3;
    Error error;
    (void)state;
    for (size_t round = 0; round < 2 * COUNT_OF(sizes); round++) {
        const size_t i = round / 2;
        Image heights = image_random(sizes[i][0], sizes[i][1], 1, SAMPLE_U8, &seed);
        Texture normals;
        assert_ok(prepare_normals_from_heights(&heights, round % 2 ? &defaults : &bytes_params,
                                               &normals, &error));
        assert_int_equal(normals.levels, 1 + (int)log2(fmax(sizes[i][0], sizes[i][1])));
        assert_unit_vectors(&normals, 0);
        image_free(&heights);
        texture_free(&normals);
    }
}

/* A 2 x 2 texture of one value. */
static Texture texture_of_texel(int channels, SampleType type, const double *values)
{
    Image image = image_filled(2, 2, channels, type, 0);
    for (int i = 0; i < 4 * channels; i++)
        texel_set(&image, i % 2, i / 2 % 2, i / 4, values[i / 4]);
    return texture_of_image(image);
}

static void every_coding_of_a_normal_gives_the_same_texel(void **state)
{
    /* The normal is (0.48, 0.64, 0.6). */
    static const struct {
        double values[3];
        int channels;
        SampleType type;
        bool is_signed;
        NormalY y;
    } codings[] = {
        {{0.74, 0.82, 0.8}, 3, SAMPLE_U8, false, NORMAL_Y_UP},
        {{0.74, 0.18, 0.8}, 3, SAMPLE_U8, false, NORMAL_Y_DOWN},
        {{0.74, 0.82, 0.8}, 3, SAMPLE_F32, false, NORMAL_Y_UP},
        {{0.74, 0.82, 0}, 2, SAMPLE_U16, false, NORMAL_Y_UP},
        {{0.74, 0.18, 0}, 3, SAMPLE_U16, false, NORMAL_Y_DOWN},
        {{0.48, 0.64, 0}, 2, SAMPLE_F32, true, NORMAL_Y_UP},
        {{0.48, -0.64, 0.6}, 3, SAMPLE_F32, true, NORMAL_Y_DOWN},
    };
    Error error;
    (void)state;
    for (size_t i = 0; i < COUNT_OF(codings); i++) {
        Texture map = texture_of_texel(codings[i].channels, codings[i].type, codings[i].values);
        map.is_signed = codings[i].is_signed;
        assert_ok(prepare_normals(
            &map, &(NormalParams){.y = codings[i].y, .scale = 1, .bits = NORMAL_BITS_8}, &error));
        assert_memory_equal(map.images[0][0].data, ((uint8_t[]){189, 209, 204, 255}), 4);
        texture_free(&map);
    }
}

static void a_long_normal_is_kept_and_its_mipmap_is_unit(void **state)
{
    Error error;
    (void)state;
    Texture map = texture_of_texel(3, SAMPLE_U8, (double[]){129 / 255., 14 / 255., 221 / 255.});
    assert_ok(prepare_normals(&map, &(NormalParams){.y = NORMAL_Y_UP, .scale = 1}, &error));
    assert_memory_equal(map.images[0][0].data, ((uint8_t[]){129, 14, 221}), 3);
    assert_memory_equal(map.images[0][1].data, ((uint8_t[]){129, 29, 209}), 3);
    texture_free(&map);
}

static void grey_is_neither_normals_nor_dudv(void **state)
{
    Error error;
    (void)state;
    Texture grey = texture_of_image(image_filled(4, 4, 1, SAMPLE_U8, 0.5));
    assert_false(prepare_normals(&grey, &(NormalParams){.y = NORMAL_Y_UP, .scale = 1}, &error));
    assert_non_null(strstr(error.message, "--height"));
    assert_false(prepare_dudv(&grey, DUDV_BIASED, NORMAL_BITS_8, &error));
    assert_non_null(strstr(error.message, "--height"));
    texture_free(&grey);
}

static void signed_dudv_keeps_zero_and_both_ends(void **state)
{
    static const double values[][3] = {{0, 0, 0}, {1, -1, 0.2}, {-1, 1, 1}};
    static const uint8_t bytes[][3] = {{128, 128, 0}, {255, 1, 51}, {1, 255, 255}};
    Error error;
    (void)state;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        Texture map = texture_of_texel(3, SAMPLE_F32, values[i]);
        map.is_signed = map.has_luminance = true;
        assert_ok(prepare_dudv(&map, DUDV_BIASED, NORMAL_BITS_8, &error));
        assert_true(map.has_luminance && !map.is_signed);
        assert_memory_equal(map.images[0][0].data, bytes[i], 3);
        assert_memory_equal(map.images[0][1].data, bytes[i], 3);
        texture_free(&map);
    }
}

static void dudv_is_x_and_minus_y(void **state)
{
    uint64_t seed = 4;
    Error error;
    (void)state;
    Image heights = image_random(45, 31, 1, SAMPLE_U16, &seed), direct;
    Texture normals, derived;
    NormalParams downwards = defaults;
    downwards.y = NORMAL_Y_DOWN;
    assert_ok(normals_from_heights(&heights, &downwards, 2, SAMPLE_U8, &direct, &error));
    assert_ok(prepare_normals_from_heights(&heights, &defaults, &normals, &error));
    assert_ok(prepare_dudv_from_normals(&normals, &derived, &error));
    for (int i = 0; i < 45 * 31; i++) {
        double m[3];
        normal_by_formula(&heights, defaults, i % 45, i / 45, m);
        for (int c = 0; c < 2; c++) {
            double wanted = 128 + 127 * (c == 0 ? m[0] : -m[1]);
            assert_true(fabs(texel_byte(&direct, i % 45, i / 45, c) - wanted) < 0.501);
            assert_true(fabs(255 * texel_get(&derived.images[0][0], i % 45, i / 45, c) - wanted) <
                        0.005);
        }
    }
    image_free(&heights);
    image_free(&direct);
    texture_free(&normals);
    texture_free(&derived);
}

static void flat_stays_flat_and_zero_stays_zero_at_every_level(void **state)
{
    Error error;
    (void)state;
    Image heights = image_filled(92, 44, 3, SAMPLE_U16, 0.3);
    Texture normals, dudv;
    assert_ok(prepare_normals_from_heights(&heights, &bytes_params, &normals, &error));
    assert_ok(prepare_dudv_from_normals(&normals, &dudv, &error));
    for (int level = 0; level < normals.levels; level++) {
        const Image *flat = &normals.images[0][level], *zero = &dudv.images[0][level];
        for (int i = 0; i < flat->width * flat->height; i++) {
            assert_memory_equal(image_texel(flat, i, 0), "\x80\x80\xff", 3);
            assert_memory_equal(image_texel(zero, i, 0), "\x80\x80", 2);
        }
    }
    image_free(&heights);
    texture_free(&normals);
    texture_free(&dudv);
}

static void assert_ready_texel(const Texture *map, SampleType type, const double wanted[3])
{
    for (int level = 0; level < map->levels; level++) {
        const Image *image = &map->images[0][level];
        assert_true(image->type == type && image->channels == (type == SAMPLE_U8 ? 4 : 3));
        for (int c = 0; c < 3; c++)
            assert_that(fabs(texel_get(image, 0, 0, c) - wanted[c]) < 3 * half_step(type),
                        "level %d, channel %d: %g", level, c, texel_get(image, 0, 0, c));
    }
}

static void fine_normal_maps_keep_16_bits(void **state)
{
    static const double normal[] = {0.74, 0.82, 0.8};
    Error error;
    (void)state;
    for (int i = 0; i < 9; i++) {
        const SampleType type = i % 3;
        Texture map = texture_of_texel(2 + i / 3, type, (double[]){0.74, 0.82, 0.8, 1});
        assert_ok(prepare_normals(&map, &defaults, &error));
        assert_int_equal(map.levels, 2);
        assert_ready_texel(&map, type == SAMPLE_U8 ? SAMPLE_U8 : SAMPLE_U16, normal);
        texture_free(&map);
    }
}

static void the_scale_reaches_a_file_s_own_mipmaps(void **state)
{
    static const float scales[] = {0, 0.25f, -3};
    const double stored[] = {189 / 255., 209 / 255., 204 / 255.};
    Error error;
    (void)state;
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        Texture map = texture_of_texel(3, SAMPLE_U8, stored);
        assert_ok(mipmaps_complete(&map, MEAN_OF_VALUES, &error) &&
                  prepare_normals(&map, &(NormalParams){.scale = scales[i]}, &error));
        const double x = (2 * stored[0] - 1) * scales[i], y = (2 * stored[1] - 1) * scales[i];
        const double z = 2 * stored[2] - 1, half = 0.5 / sqrt(x * x + y * y + z * z);
        assert_ready_texel(&map, SAMPLE_U16,
                           (double[]){x * half + 0.5, y * half + 0.5, z * half + 0.5});
        texture_free(&map);
    }
}

static void dudv_takes_the_bits_that_it_needs(void **state)
{
    static const struct {
        double values[3];
        SampleType stored, ready;
        bool is_signed;
        DudvEncoding encoding;
    } cases[] = {
        {{5 / 127., -1, 0.2}, SAMPLE_F32, SAMPLE_U8, true, DUDV_BIASED},
        {{40 / 32767., -0.3, 0.2}, SAMPLE_F32, SAMPLE_U16, true, DUDV_UNSIGNED},
        {{0, 1 / 255., 0.2}, SAMPLE_U8, SAMPLE_U16, false, DUDV_UNSIGNED},
        {{1, 0.4, 0.6}, SAMPLE_U16, SAMPLE_U16, false, DUDV_UNSIGNED},
    };
    Error error;
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double *d = cases[i].values;
        Texture map = texture_of_texel(3, cases[i].stored, d);
        map.is_signed = map.has_luminance = cases[i].is_signed;
        assert_ok(prepare_dudv(&map, cases[i].encoding, NORMAL_BITS_16, &error));
        assert_true(map.has_luminance && !map.is_signed);
        assert_ready_texel(&map, cases[i].ready,
                           (double[]){(128 + 127 * d[0]) / 255, (128 + 127 * d[1]) / 255, d[2]});
        texture_free(&map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_maps_follow_the_formula),
        cmocka_unit_test(a_16_bit_ramp_has_one_slope),
        cmocka_unit_test(green_points_up_above_a_bright_centre),
        cmocka_unit_test(shifting_before_or_after_leaves_no_seam),
        cmocka_unit_test(odd_floats_give_unit_normals_and_stay_local),
        cmocka_unit_test(mipmaps_hold_unit_vectors),
        cmocka_unit_test(every_coding_of_a_normal_gives_the_same_texel),
        cmocka_unit_test(a_long_normal_is_kept_and_its_mipmap_is_unit),
        cmocka_unit_test(grey_is_neither_normals_nor_dudv),
        cmocka_unit_test(signed_dudv_keeps_zero_and_both_ends),
        cmocka_unit_test(fine_normal_maps_keep_16_bits),
        cmocka_unit_test(the_scale_reaches_a_file_s_own_mipmaps),
        cmocka_unit_test(dudv_takes_the_bits_that_it_needs),
        cmocka_unit_test(dudv_is_x_and_minus_y),
        cmocka_unit_test(flat_stays_flat_and_zero_stays_zero_at_every_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
