/* Rounded surfaces are smoothed, and compared with the formulas that they came from. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/threads.h"
#include "support/support.h"
#include "support/texels.h"
#include "texture/heights.h"

#define PI 3.14159265358979323846

/* A height in steps of 1/255, for u and v from 0 to 1. */
typedef double Surface(double u, double v);

static double wave(double u, double v)
{
    return 120.3 + 20 * sin(2 * PI * (u + v) + 1) + 9 * sin(2 * PI * (2 * u - v));
}

static double hillside(double u, double v)
{
    return 30.2 + 25 * u + 14 * v * v + 4 * sin(5 * u + 3 * v);
}

/* A level floor with a cone, a gentle hill, and two platforms that are 3 and 90 steps tall. */
static double yard(double u, double v)
{
    return 40 + 60 * fmax(0, 1 - hypot(u - 0.3, v - 0.3) / 0.2) +
           12 * pow(fmax(0, 1 - pow(hypot(u - 0.25, v - 0.8) / 0.1, 2)), 2) +
           3 * (hypot(u - 0.75, v - 0.7) < 0.1) +
           90 * (fabs(u - 0.8) < 0.07 && fabs(v - 0.2) < 0.1);
}

/* Holds `surface` rounded to `parts` of a step. */
static Image image_of(Surface *surface, int width, int height, int channels, SampleType type,
                      double parts)
{
    Image image = image_filled(width, height, channels, type, 1);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channels && c < 3; c++)
                texel_set(&image, x, y, c,
                          round(surface((x + 0.5) / width, (y + 0.5) / height) * parts) / parts /
                              255);
    return image;
}

static Image prepared(const Image *image, Edge edge)
{
    Error error;
    Image copy;
    NormalParams params = NORMAL_DEFAULTS;
    params.edge = edge;
    assert_ok(image_convert(image, image->channels, image->type, &copy, &error));
    Texture texture = texture_of_image(copy);
    assert_ok(heights_prepare(&texture, &params, "test", &error));
    assert_int_equal(texture.images[0][0].channels, 1);
    return texture.images[0][0];
}

/* The RMS error of the slopes, over the texels within `band` of a side. `wraps` includes the slopes
 * across the seam. */
static double slope_error(const Image *image, Surface *surface, int band, bool wraps)
{
    const int width = image->width, height = image->height;
    double sum = 0, count = 0;
    for (int y = 0; y < height - !wraps; y++) {
        for (int x = 0; x < width - !wraps; x++) {
            if (x >= band && x < width - band && y >= band && y < height - band)
                continue;
            double errors[3];
            for (int i = 0; i < 3; i++)
                errors[i] = 255 * texel_get(image, (x + i % 2) % width, (y + i / 2) % height, 0) -
                            surface((x + i % 2 + 0.5) / width, (y + (i > 1) + 0.5) / height);
            sum += pow(errors[1] - errors[0], 2) + pow(errors[2] - errors[0], 2);
            count++;
        }
    }
    return sqrt(sum / count);
}

/* How many times smaller the error of the slopes becomes. Frees the image. */
static double gain(Image rounded, Surface *surface, Edge edge, int band)
{
    Image smooth = prepared(&rounded, edge);
    const bool wraps = surface == wave && edge == EDGE_WRAP;
    const double ratio =
        slope_error(&rounded, surface, band, wraps) / slope_error(&smooth, surface, band, wraps);
    image_free(&rounded);
    image_free(&smooth);
    return ratio;
}

static void a_tiling_map_of_any_size_has_no_seam(void **state)
{
    static const int sizes[][2] = {{256, 256}, {257, 129}, {333, 501}, {500, 250}, {497, 113}};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (int band = 2; band < 1000; band += 900)
            assert_true(gain(image_of(wave, sizes[i][0], sizes[i][1], 1, SAMPLE_U8, 1), wave,
                             EDGE_WRAP, band) > 20);
}

static void a_map_that_does_not_tile_is_smoothed_to_its_sides(void **state)
{
    (void)state;
    for (Edge edge = EDGE_WRAP; edge <= EDGE_CLAMP; edge++)
        for (int band = 4; band < 1000; band += 900)
            assert_true(gain(image_of(hillside, 301, 200, 1, SAMPLE_U8, 1), hillside, edge, band) >
                        (band == 4 ? 4 : 12));
}

static void coarse_data_is_found_in_any_kind_of_file(void **state)
{
    (void)state;
    for (SampleType type = SAMPLE_U8; type <= SAMPLE_F32; type++)
        for (int channels = 1; channels <= 4; channels += 3)
            assert_true(gain(image_of(wave, 200, 200, channels, type, 1), wave, EDGE_WRAP, 200) >
                        20);
    assert_true(gain(image_of(wave, 400, 400, 1, SAMPLE_U16, 4), wave, EDGE_WRAP, 400) > 20);
    assert_true(gain(image_of(wave, 400, 400, 1, SAMPLE_U16, 257), wave, EDGE_WRAP, 400) > 10);
}

static double soft_brush(double u, double v)
{
    return 255 * exp(-pow(hypot(u - 0.5, v - 0.5) / 0.16, 2));
}

/* Its last terraces are ever wider. The ring of a riser would be the largest error of slope. */
static void a_soft_brush_leaves_no_ring(void **state)
{
    (void)state;
    for (int side = 700; side <= 1024; side += 324) {
        Image image = image_of(soft_brush, side, side, 1, SAMPLE_U8, 1);
        Image smooth = prepared(&image, EDGE_WRAP);
        double most = 0, before = 0;
        for (int i = 0; i < side * side; i++) {
            const int x = i % side, y = i / side;
            const double u = (x + 0.5) / side, v = (y + 0.5) / side;
            const double error = 255 * texel_get(&smooth, x, y, 0) - soft_brush(u, v);
            if (hypot(u - 0.5, v - 0.5) > 0.3)
                most = fmax(most, fabs(error - before));
            before = error;
        }
        assert_that(most < 0.025, "side %d: a riser of %g steps is left", side, most);
        image_free(&image);
        image_free(&smooth);
    }
}

static double stairs(double u, double v)
{
    return 4 * floor(20 * u) + 100 * (v > 0.5);
}

static double ramp(double u, double v)
{
    (void)v;
    return 256 * u - 0.5;
}

static double level(double u, double v)
{
    (void)u, (void)v;
    return 77;
}

static void what_has_no_terraces_stays_as_it_is(void **state)
{
    static Surface *const surfaces[] = {stairs, ramp, level};
    (void)state;
    for (int i = 0; i < 3 * 3 * 2; i++) {
        Image image = image_of(surfaces[i % 3], 256, i % 2 ? 4 : 99, 1, i / 6, 1);
        Image smooth = prepared(&image, EDGE_WRAP);
        assert_that(images_apart(&image, &smooth, 1) < 1e-4, "case %d moves by %g", i,
                    images_apart(&image, &smooth, 1));
        image_free(&image);
        image_free(&smooth);
    }
}

static bool floor_surrounds(double u, double v, double reach)
{
    for (int i = 0; i < 16; i++)
        if (yard(u + reach * cos(i * PI / 8), v + reach * sin(i * PI / 8)) != 40)
            return false;
    return yard(u, v) == 40;
}

static void floors_stay_flat_and_edges_stay_sharp(void **state)
{
    (void)state;
    for (int side = 400; side <= 401; side++) {
        Image image = image_of(yard, side, side, 1, SAMPLE_U8, 1),
              smooth = prepared(&image, EDGE_WRAP);
        for (int i = 0; i < side * side; i++) {
            const int x = i % side, y = i / side;
            const double u = (x + 0.5) / side, v = (y + 0.5) / side;
            const double moved =
                255 * fabs(texel_get(&smooth, x, y, 0) - texel_get(&image, x, y, 0));
            /* The foot of a gentle hill reaches a little way into the floor. */
            const bool exact = u > 0.6;
            if (exact || floor_surrounds(u, v, 0.05))
                assert_that(moved < (exact ? 1e-6 : 0.02), "side %d: (%d, %d) moves by %g", side, x,
                            y, moved);
        }
        image_free(&smooth);
        assert_true(gain(image, yard, EDGE_WRAP, side) > 5);
    }
}

static void no_height_moves_far_for_any_size_or_thread_count(void **state)
{
    uint64_t seed = 1;
    const int threads = thread_count();
    (void)state;
    for (int round = 0; round < 60; round++) {
        const int most = round < 4 ? 700 : round < 30 ? 9 : 270;
        const int width = most - (int)(random_next(&seed) % (round < 4 ? 99 : most));
        const int height = most - (int)(random_next(&seed) % (round < 4 ? 99 : most));
        const Edge edge = random_next(&seed) % 2;
        Image image = image_of(round % 2 ? wave : yard, width, height, 1, SAMPLE_U8, 1);
        for (int i = 0; i < width * height;
             i += 1 + (int)(random_next(&seed) % (1 + round * round)))
            ((uint8_t *)image.data)[i] += (uint8_t)(random_next(&seed) % 3);
        thread_count_set(1);
        Image one = prepared(&image, edge);
        thread_count_set(3);
        Image three = prepared(&image, edge);
        assert_that(images_apart(&image, &one, 1) < 0.603, "round %d", round);
        assert_memory_equal(one.data, three.data, (size_t)height * image_row_size(&one));
        image_free(&image);
        image_free(&one);
        image_free(&three);
    }
    thread_count_set(threads);
}

/* The mean distance between the normals of two height maps. */
static double normals_apart(const Image *a, const Image *b)
{
    Error error;
    Image normals[2];
    double sum = 0;
    for (int i = 0; i < 2; i++)
        assert_ok(normals_from_heights(i ? a : b, &(NormalParams)NORMAL_DEFAULTS, 3, SAMPLE_F32,
                                       &normals[i], &error));
    const float *m = normals[0].data, *n = normals[1].data;
    for (int i = 0; i < a->width * a->height; i++, m += 3, n += 3)
        sum += 2 * hypotf(hypotf(m[0] - n[0], m[1] - n[1]), m[2] - n[2]);
    image_free(&normals[0]);
    image_free(&normals[1]);
    return sum / (a->width * a->height);
}

static void the_built_in_maps_in_8_bits_get_better_normals(void **state)
{
    enum { SMOOTH_ONES = 6 }; /* the others have more fine detail */
    static const char *const names[] = {"studs",   "tiles", "ripples", "hammered",
                                        "pebbles", "waves", "heat",    "plate"};
    Error error;
    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Texture exact;
        Image rounded;
        assert_ok(texture_load(format("data/%s.raw", names[i]), &(ReadParams){0}, &exact, &error) &&
                  image_convert(&exact.images[0][0], 1, SAMPLE_U8, &rounded, &error));
        Image smooth = prepared(&rounded, EDGE_WRAP);
        const double ratio = normals_apart(&rounded, &exact.images[0][0]) /
                             normals_apart(&smooth, &exact.images[0][0]);
        print_message("%s: the mean error is %.1f times smaller\n", names[i], ratio);
        assert_true(ratio > (i < SMOOTH_ONES ? 2 : 1.1));
        texture_free(&exact);
        image_free(&rounded);
        image_free(&smooth);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tiling_map_of_any_size_has_no_seam),
        cmocka_unit_test(a_map_that_does_not_tile_is_smoothed_to_its_sides),
        cmocka_unit_test(coarse_data_is_found_in_any_kind_of_file),
        cmocka_unit_test(a_soft_brush_leaves_no_ring),
        cmocka_unit_test(what_has_no_terraces_stays_as_it_is),
        cmocka_unit_test(floors_stay_flat_and_edges_stay_sharp),
        cmocka_unit_test(no_height_moves_far_for_any_size_or_thread_count),
        cmocka_unit_test(the_built_in_maps_in_8_bits_get_better_normals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
