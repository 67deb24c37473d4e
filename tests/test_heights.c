/* Height maps as people save them: in metres, with holes, in alpha, big-endian, or not heights at
 * all. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/maps.h"
#include "texture/heights.h"

enum { SIDE = 64 };

/* It tiles, and runs from exactly 0 to exactly 1. */
static double terrain(int x, int y)
{
    const double turn = 8 * atan(1) / SIDE;
    return 0.5 + 0.3 * sin(turn * x) + 0.2 * cos(turn * (2 * x + y));
}

static Image terrain_image(int channels, SampleType type, double low, double high)
{
    Image image = image_filled(SIDE, SIDE, channels, type, 0);
    for (int i = 0; i < SIDE * SIDE; i++)
        texel_set(&image, i % SIDE, i / SIDE, channels - 1,
                  low + (high - low) * terrain(i % SIDE, i / SIDE));
    return image;
}

static int terrain_save(void **state)
{
    (void)state;
    scratch_save("unit.pfm", terrain_image(1, SAMPLE_F32, 0, 1));
    scratch_save("metres.pfm", terrain_image(1, SAMPLE_F32, 400, 1900));
    assert_string_equal(run("embm-tex normal unit.pfm --bits 16 -o unit.png").err, "");
    return 0;
}

/* Makes out.png, and requires a notice with these words, or silence if there are none. */
static void assert_makes(const char *command, const char *words)
{
    assert_says(words, "embm-tex %s --bits 16 -o out.png", command);
}

static void assert_unit_normals(const char *arguments, const char *words, double tolerance)
{
    assert_makes(format("normal %s", arguments), words);
    const double apart = files_apart("out.png", "unit.png", 3);
    assert_that(apart <= tolerance, "%s: %g steps apart", arguments, apart);
}

static void metres_are_stretched_with_a_notice(void **state)
{
    (void)state;
    assert_unit_normals("metres.pfm", "400 to 1900", 0.01);
    assert_unit_normals("metres.pfm --range 400,1900", "", 0.01);
    assert_unit_normals("metres.pfm --range 0,3000 --depth 0.1", "", 0.01);
    assert_unit_normals("metres.pfm --range 1900,400 --depth -0.05", "", 0.01);
    assert_refused("--range", "embm-tex normal metres.pfm --range 7,7 -o out.png");
    scratch_save("depths.pfm", terrain_image(1, SAMPLE_F32, -0.5, 0.25));
    assert_unit_normals("depths.pfm", "-0.5 to 0.25", 0.01);
    assert_makes("convert metres.pfm", "400 to 1900");
    assert_true(files_apart("out.png", "unit.pfm", 1) < 0.01);
    scratch_save("low.pfm", terrain_image(1, SAMPLE_F32, 0.25, 0.75));
    assert_unit_normals("low.pfm --depth 0.1", "", 0.01);
}

static void a_range_names_the_levels_of_integers(void **state)
{
    (void)state;
    scratch_save("levels.png", terrain_image(1, SAMPLE_U16, 400 / 65535.0, 1900 / 65535.0));
    assert_unit_normals("levels.png --range 400,1900", "", 0.1);
    scratch_save("half.png", terrain_image(1, SAMPLE_U16, 0, 0.5));
    assert_unit_normals("half.png --range 0,0.5", "", 0.02);
    assert_runs("(printf 'P5 64 64 4095\\n'; embm-tex convert levels.png -o levels.pgm; tail -c "
                "8192 levels.pgm) >max.pgm");
    assert_unit_normals("max.pgm --range 400,1900", "", 0.1);
    assert_runs("convert half.png -depth 4 -define png:bit-depth=4 four.png && "
                "embm-tex normal four.png --depth 0.25 --bits 16 -o wanted.png");
    assert_makes("normal four.png --range 0,3", "");
    assert_true(files_apart("out.png", "wanted.png", 3) < 0.01);
}

static void a_rounding_error_does_not_rescale_the_map(void **state)
{
    (void)state;
    scratch_save("almost.pfm", terrain_image(1, SAMPLE_F32, -1e-6, 0.05));
    assert_unit_normals("almost.pfm --depth 1", "", 0.01);
    scratch_save("almost.pfm", terrain_image(1, SAMPLE_F32, 0.5, 1.0005));
    assert_unit_normals("almost.pfm --depth 0.0999", "", 0.01);
    scratch_save("small.pfm", terrain_image(1, SAMPLE_F32, -0.002, 0.003));
    assert_unit_normals("small.pfm", "-0.002 to 0.003", 0.01);
    assert_unit_normals("small.pfm --range full --depth 10", "", 0.01);
}

static void whole_metres_are_smoothed(void **state)
{
    (void)state;
    Image image = terrain_image(1, SAMPLE_F32, 400, 430);
    for (int i = 0; i < SIDE * SIDE; i++)
        ((float *)image.data)[i] = roundf(((float *)image.data)[i]);
    scratch_save("whole.pfm", image);
    assert_unit_normals("whole.pfm", "400 to 430", 2);
    assert_makes("normal whole.pfm --terraces keep", "400 to 430");
    assert_true(files_apart("out.png", "unit.png", 3) > 5);
}

static void holes_make_no_walls_and_leave_the_range_alone(void **state)
{
    static const float holes[] = {NAN, -INFINITY, -FLT_MAX, FLT_MAX, -32768, -9999};
    (void)state;
    Image unit = scratch_image("unit.png");
    for (size_t i = 0; i < COUNT_OF(holes); i++) {
        Image image = terrain_image(1, SAMPLE_F32, 400, 1900);
        for (int k = 0; k < SIDE * SIDE; k++) {
            float *value = (float *)image.data + k;
            *value = k % SIDE / 5 == 6 && k / SIDE / 5 == 2 ? holes[i]
                     : i % 2                                ? *value
                             : 400 + 10 * roundf((*value - 400) / 10);
        }
        scratch_save("holes.pfm", image);
        assert_makes("normal holes.pfm", "no data at 25 of");
        assert_makes("normal holes.pfm", "400 to 1900");
        Image normals = scratch_image("out.png");
        for (int k = 0; k < 2 * SIDE * SIDE; k++) {
            const int x = k / 2 % SIDE, y = k / 2 / SIDE;
            const double value = texel_get(&normals, x, y, k % 2),
                         wanted = texel_get(&unit, x, y, k % 2);
            const bool by_hole = abs(x - 32) <= 3 && abs(y - 12) <= 3;
            assert_that(fabs(value - wanted) < 0.007 || (by_hole && fabs(value - 0.5) < 1e-4),
                        "hole %g: (%d, %d) is %g", holes[i], x, y, value);
        }
        image_free(&normals);
    }
    image_free(&unit);
}

static void a_sea_floor_may_reach_a_usual_no_data_value(void **state)
{
    (void)state;
    scratch_save("sea.pfm", terrain_image(1, SAMPLE_F32, -9999, 0));
    assert_unit_normals("sea.pfm", "-9999 to 0", 0.01);
}

static void a_shape_in_alpha_is_used(void **state)
{
    (void)state;
    scratch_save("brush.png", terrain_image(4, SAMPLE_U16, 0, 1));
    assert_unit_normals("brush.png", "alpha", 0.02);

    Image white = terrain_image(4, SAMPLE_U8, 0, 1), masked = terrain_image(4, SAMPLE_U16, 1, 0.5);
    for (int i = 0; i < 3 * SIDE * SIDE; i++) {
        const int x = i / 3 % SIDE, y = i / 3 / SIDE;
        texel_set(&white, x, y, i % 3, texel_get(&white, x, y, 3) > 0);
        texel_set(&masked, x, y, i % 3, terrain(x, y));
    }
    scratch_save("white.png", white);
    scratch_save("masked.png", masked);
    assert_unit_normals("white.png", "alpha", 1);
    assert_unit_normals("masked.png", "", 0.02);
}

static void the_byte_order_is_guessed_unless_it_is_named(void **state)
{
    (void)state;
    scratch_save("little.raw", terrain_image(1, SAMPLE_U16, 0, 1));
    assert_runs("dd conv=swab status=none if=little.raw of=big.raw");
    assert_unit_normals("little.raw", "", 0.02);
    assert_unit_normals("big.raw", "--byte-order", 0.02);
    assert_unit_normals("big.raw --byte-order big", "", 0.02);
    assert_says("",
                "embm-tex convert big.raw --byte-order little -o same.raw && cmp big.raw same.raw");
    assert_says("",
                "embm-tex convert little.raw --byte-order big -o same.raw && cmp big.raw same.raw");
    assert_makes("normal unit.pfm --byte-order big", "--byte-order has no effect");

    assert_runs("printf 'mtllib q.mtl\\nv 0 0 0\\nv 1 0 0\\nv 0 1 0\\nf 1 2 3\\n' >q.obj && "
                "printf 'newmtl m\\nbump big.raw\\n' >q.mtl");
    const char *render = "embm render --renderer cpu --size 32x32 --mesh q.obj";
    assert_says("big-endian", "%s -o a.png", render);
    assert_says("", "%s --byte-order big -o b.png && cmp a.png b.png", render);
}

static void signed_heights_are_stretched(void **state)
{
    Error error;
    (void)state;
    Texture texture = texture_of_image(terrain_image(1, SAMPLE_F32, 0.1, 0.3));
    Image unit = scratch_image("unit.pfm");
    texture.is_signed = true;
    assert_ok(bumps_prepare(&texture, &(NormalParams)NORMAL_DEFAULTS, "test", &error));
    assert_true(!texture.is_signed && images_apart(&texture.images[0][0], &unit, 1) < 0.001);
    texture_free(&texture);
    image_free(&unit);
}

static void a_normal_map_given_as_heights_is_used_as_normals(void **state)
{
    (void)state;
    assert_unit_normals("unit.png", "is a normal map", 0);
    assert_runs("embm-tex normal unit.pfm --depth 0.1 --normal-y down --bits 16 -o deep.png");
    assert_unit_normals("deep.png --bump-scale 0.5 --normal-y down", "green flipped", 0.01);

    assert_runs("embm-tex dudv unit.pfm --bump-scale 2 --bits 16 -o direct.png");
    assert_makes("dudv deep.png --normal-y down", "is a normal map");
    assert_true(files_apart("out.png", "direct.png", 2) < 0.01);

    const char *render = "embm render --renderer cpu --size 64x64 --samples 1";
    assert_non_null(strstr(run("%s --height unit.png -o a.png", render).err, "is a normal map"));
    assert_runs("%s --normal unit.png -o b.png", render);
    assert_true(files_apart("a.png", "b.png", 3) == 0);
}

static void a_finished_map_takes_the_scale_and_the_way_of_green(void **state)
{
    (void)state;
    const char *render = "embm render --renderer cpu --shape plane --distance 1.7 --size 64x64 "
                         "--samples 1 --view normal";
    assert_runs("embm-tex normal unit.pfm --depth 0.1 --normal-y down --bits 16 -o deep.png");
    assert_runs("%s --height unit.pfm -o a.png", render);
    for (int as_heights = 0; as_heights <= 1; as_heights++) {
        assert_int_equal(run("%s %s deep.png --bump-scale 0.5 --normal-y down -o b.png", render,
                             as_heights ? "--height" : "--normal")
                             .status,
                         0);
        assert_true(files_apart("a.png", "b.png", 3) < 1.01);
    }
}

static void the_height_maps_of_the_corpus_are_read_rightly(void **state)
{
    static const char *const cases[][3] = {{"metres.tif", "unit.tif", "400 to 1900"},
                                           {"brush.png", "unit.tif", "alpha"},
                                           {"big.raw", "little.raw", "big-endian"}};
    (void)state;
#ifndef HAVE_TIFF
    test_skip("built without libtiff");
#endif
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *folder = corpus("cases/maps");
        assert_runs("embm-tex normal %s/%s --bits 16 -o plain.png", folder, cases[i][1]);
        assert_makes(format("normal %s/%s", folder, cases[i][0]), cases[i][2]);
        assert_that(files_apart("out.png", "plain.png", 3) < 1, "%s", cases[i][0]);
    }
    static const char *const same[][2] = {
        {"tiles-metres.pfm", "tiles-metres.pfm --terraces keep"},
        {"mask.pgm --range 0,255", "mask.pgm --range 0,255 --terraces keep"},
        {"engraved.png", "engraved.png --terraces keep"},
        {"almost.pfm", "low.pfm"},
        {"nodata.tif --range 400,1900", "plain.tif --range 400,1900"},
        {"max4095.pgm --range 400,1900", "plain.tif --range 400,1900"},
        {"pads.r16", "pads.pgm"},
        {"denim.png", "denim.png --from heights"}};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        for (int k = 0; k < 2; k++)
            assert_runs("embm-tex normal %s/%s --bits 16 -o %d.png", corpus("cases/guesses"),
                        same[i][k], k);
        assert_that(files_apart("0.png", "1.png", 3) < 0.1, "%s: %g", same[i][0],
                    files_apart("0.png", "1.png", 3));
    }
    assert_runs("cp %s untagged.tif", corpus("cases/maps/untagged.tif"));
    Image untagged = scratch_image("untagged.tif");
    assert_memory_equal(untagged.data, ((float[]){0, 0.25f, 0.5f, 1}), 4 * sizeof(float));
    image_free(&untagged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metres_are_stretched_with_a_notice),
        cmocka_unit_test(a_range_names_the_levels_of_integers),
        cmocka_unit_test(whole_metres_are_smoothed),
        cmocka_unit_test(holes_make_no_walls_and_leave_the_range_alone),
        cmocka_unit_test(a_sea_floor_may_reach_a_usual_no_data_value),
        cmocka_unit_test(a_shape_in_alpha_is_used),
        cmocka_unit_test(the_byte_order_is_guessed_unless_it_is_named),
        cmocka_unit_test(signed_heights_are_stretched),
        cmocka_unit_test(a_rounding_error_does_not_rescale_the_map),
        cmocka_unit_test(a_normal_map_given_as_heights_is_used_as_normals),
        cmocka_unit_test(a_finished_map_takes_the_scale_and_the_way_of_green),
        cmocka_unit_test(the_height_maps_of_the_corpus_are_read_rightly),
    };
    return cmocka_run_group_tests(tests, terrain_save, NULL);
}
