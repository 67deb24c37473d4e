/* One suite for every renderer and driver: its pictures against the formulas, pixel by pixel. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/drivers.h"
#include "support/oracle_score.h"
#include "support/support.h"

enum { SIDE = 64, TEXELS = SIDE * SIDE };

static const double pi = 3.14159265358979323846;

static double normals[TEXELS][3], color[TEXELS][3], noise[7 * 5][3];
static double dudv[TEXELS][3], env2d[TEXELS][3];

/* Smooth, periodic, and unlike itself under any flip. */
static double wave(int i, int phase)
{
    const double x = 2 * pi * (i % SIDE) / SIDE, y = 2 * pi * floor((double)i / SIDE) / SIDE;
    return 0.5 + 0.25 * sin(x + 2 * phase + 1) + 0.15 * sin(y + phase * phase) + 0.1 * sin(x + y);
}

static int inputs_make(void **state)
{
    (void)state;
    static double heights[TEXELS][3];
    for (int i = 0; i < TEXELS; i++) {
        heights[i][0] = wave(i, 0);
        for (int c = 0; c < 3; c++) {
            color[i][c] = wave(i, c + 1);
            env2d[i][c] = wave(i, c + 4);
            dudv[i][c] =
                c < 2 ? round((2 * wave(i, c + 7) - 1) * 127) / 127 : round(wave(i, 9) * 255) / 255;
        }
    }
    heights_save("heights.raw", &(Grid2d){SIDE, SIDE, heights});
    oracle_normals(&(Grid2d){SIDE, SIDE, heights}, 0.15, &(Grid2d){SIDE, SIDE, normals});
    rgb_save("color.raw", &(Grid2d){SIDE, SIDE, color});
    rgb_save("env2d.raw", &(Grid2d){SIDE, SIDE, env2d});
    dudv_save("v8u8.dds", &(Grid2d){SIDE, SIDE, dudv}, false);
    dudv_save("x8l8v8u8.dds", &(Grid2d){SIDE, SIDE, dudv}, true);

    uint64_t seed = 75;
    for (int i = 0; i < 7 * 5 * 3; i++)
        noise[i / 3][i % 3] = random_between(&seed, 0, 1);
    rgb_save("noise.raw", &(Grid2d){7, 5, noise});
    return 0;
}

/* The classic material, at a random rotation. */
static OracleScene scene_make(uint64_t *seed, bool plane)
{
    OracleScene scene = {
        .plane = plane,
        .width = 133,
        .height = 111,
        .distance = 3,
        .fov = 60,
        .tiles = {plane ? 1 : 8, plane ? 1 : 4},
        .ambient = {0.06, 0.01, 0.01},
        .diffuse = {0.6, 0.1, 0.1},
        .specular = {0.3, 0.3, 0.3},
        .filter = "linear",
        .normals = {SIDE, SIDE, normals},
    };
    for (int i = 0; i < 3; i++)
        scene.rotate[i] = round(random_between(seed, -1, 1) * (plane && i < 2 ? 50 : 180));
    sky_give(&scene);
    return scene;
}

static void make_mirror(OracleScene *scene)
{
    for (int c = 0; c < 3; c++) {
        scene->ambient[c] = scene->diffuse[c] = 0;
        scene->specular[c] = 1;
    }
}

static Score score(void **state, const OracleScene *scene, const char *more)
{
    return oracle_score(*(int *)*state, scene, more);
}

#define MAPS "--height heights.raw --depth 0.15 --env sky_px.raw "

static void sphere_follows_the_formulas(void **state)
{
    uint64_t seed = 1 + (uint64_t) * (int *)*state;
    OracleScene scene = scene_make(&seed, false);
    assert_true(score(state, &scene, MAPS).psnr >= 45);

    scene = scene_make(&seed, false);
    make_mirror(&scene);
    assert_true(score(state, &scene, MAPS "--material mirror").psnr >= 42);

    scene = scene_make(&seed, false);
    scene.color = (Grid2d){SIDE, SIDE, color};
    scene.env_yaw = round(random_between(&seed, -180, 180));
    scene.fov = 45, scene.distance = 3.5, scene.tiles[0] = 3, scene.tiles[1] = 2;
    scene.diffuse[1] = 0.7, scene.specular[2] = 0.1;
    assert_true(
        score(state, &scene,
              MAPS
              "--material classic --color color.raw --diffuse 0.6,0.7,0.1 --specular 0.3,0.3,0.1")
            .psnr >= 45);
}

static void plane_follows_them_from_both_sides(void **state)
{
    uint64_t seed = 11 + (uint64_t) * (int *)*state;
    OracleScene scene = scene_make(&seed, true);
    scene.filter = "trilinear"; /* all is magnified, so it is linear */
    scene.width = 400, scene.height = 333;
    assert_true(score(state, &scene, MAPS).psnr >= 45);
    scene = scene_make(&seed, true);
    scene.rotate[1] += 180;
    assert_true(score(state, &scene, MAPS).psnr >= 45);
}

static void phong_follows_them(void **state)
{
    uint64_t seed = 21 + (uint64_t) * (int *)*state;
    OracleScene scene = scene_make(&seed, false);
    scene.technique = "phong";
    assert_true(score(state, &scene, MAPS).psnr >= 45);
}

static void views_follow_them(void **state)
{
    uint64_t seed = 31 + (uint64_t) * (int *)*state;
    static const char *const views[] = {"normal", "reflection", "tangent", "uv"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        OracleScene scene = scene_make(&seed, false);
        scene.view = views[i];
        assert_true(score(state, &scene, MAPS).psnr >= 40);
    }
}

static void dudv_follows_them(void **state)
{
    uint64_t seed = 41 + (uint64_t) * (int *)*state;
    for (int i = 0; i < 3; i++) {
        OracleScene scene = scene_make(&seed, i > 0);
        make_mirror(&scene);
        scene.technique = "dudv";
        scene.dudv = (Grid2d){SIDE, SIDE, dudv};
        scene.env2d = (Grid2d){SIDE, SIDE, env2d};
        scene.env_coords = i > 0 ? "uv" : NULL;
        scene.affine = i == 2;
        scene.luminance[0] = i > 0 ? 1.3 : 0, scene.luminance[1] = i > 0 ? -0.1 : 1;
        double *m = scene.matrix;
        for (int k = 0; k < 4; k++)
            m[k] = round(random_between(&seed, -25, 25)) / 100;
        const char *options =
            format("--material mirror --env2d env2d.raw --luminance 1.3,-0.1 "
                   "--bump-matrix %g,%g,%g,%g %s",
                   m[0], m[1], m[2], m[3],
                   i > 0 ? "--dudv x8l8v8u8.dds --env-coords uv" : "--dudv v8u8.dds");
        assert_true(score(state, &scene, options).psnr >= 42);
    }
}

static void filters_and_wraps_follow_them(void **state)
{
    static const char *const wraps[] = {"repeat", "mirror", "clamp", "border"};
    uint64_t seed = 51;
    for (int i = 0; i < 8; i++) {
        OracleScene scene = scene_make(&seed, true);
        scene.rotate[0] = scene.rotate[1] = scene.rotate[2] = 0;
        scene.width = scene.height = 128;
        scene.fov = 90, scene.distance = 1, scene.tiles[0] = 2.5, scene.tiles[1] = 3.25;
        scene.color = (Grid2d){7, 5, noise};
        scene.view = "color";
        scene.filter = i % 2 ? "linear" : "nearest";
        scene.wrap = wraps[i / 2];
        assert_true(score(state, &scene, "--color noise.raw --raw-size 7x5").worst <= 3);
    }
}

static void perspective_correction_follows_them(void **state)
{
    uint64_t seed = 61;
    OracleScene scene = scene_make(&seed, true);

    /* w is the distance, less or plus sin 60 degrees: the far edge has four times the near one's.
     */
    scene.rotate[0] = -60, scene.rotate[1] = scene.rotate[2] = 0;
    scene.distance = sin(pi / 3) * 5 / 3, scene.fov = 100, scene.tiles[0] = scene.tiles[1] = 2;
    scene.color = (Grid2d){SIDE, SIDE, color};
    for (int i = 0; i < 3; i++) {
        scene.affine = i > 0;
        scene.view = i < 2 ? "color" : NULL;
        assert_true(score(state, &scene, MAPS "--material classic --color color.raw").psnr >= 45);
    }
}

static void background_is_the_room(void **state)
{
    uint64_t seed = 71;
    OracleScene scene = scene_make(&seed, false);
    scene.fov = 120, scene.env_yaw = 50;
    Image picture =
        driver_render(*(int *)*state, MAPS "--size 133x111 --fov 120 --env-yaw 50 --filter linear");
    for (int i = 0; i < scene.width * 35; i++) {
        double wanted[3];
        oracle_background(&scene, i % scene.width, i / scene.width, wanted);
        for (int c = 0; c < 3; c++)
            assert_true(fabs(((const uint8_t *)picture.data)[3 * i + c] - 255 * wanted[c]) < 3);
    }
    image_free(&picture);
}

static void middle_of_a_mirror_ball_is_the_wall_behind_the_viewer(void **state)
{
    for (int face = 0; face < 6; face++)
        write_file(scratch(format("wall_%c%c.raw", "pn"[face % 2], "xyz"[face / 2])),
                   (uint8_t[]){(uint8_t)(40 * face), 0, 0}, 3);
    Image picture = driver_render(*(int *)*state, "--env wall_px.raw --material mirror --depth 0 "
                                                  "--filter nearest --size 99x99 --samples 1");
    assert_int_equal(pixel_at(&picture, 49, 49)[0], 40 * 5); /* nz */
    assert_int_equal(pixel_at(&picture, 67, 49)[0], 40 * 0); /* px, to the right */
    assert_int_equal(pixel_at(&picture, 49, 31)[0], 40 * 2); /* py, above */
    assert_int_equal(pixel_at(&picture, 3, 49)[0], 40 * 4);  /* pz, beyond the ball */
    image_free(&picture);
}

/* The plane fills 128 pixels with a checker of single texels, `tiles` times 64 across. */
static Image checker_render(void **state, const char *filter, double tiles, const char *view)
{
    uint8_t checker[TEXELS][3];
    for (int i = 0; i < TEXELS; i++)
        memcpy(checker[i],
               (i + i / SIDE) % 2 ? (uint8_t[]){240, 240, 240} : (uint8_t[]){40, 40, 60}, 3);
    write_file(scratch("checker.raw"), checker, sizeof checker);
    return driver_render(
        *(int *)*state,
        format("--shape plane --fov 90 --distance 1 --size 128x128 --samples 1 --color "
               "checker.raw --filter %s --tiles %gx%g --view %s",
               filter, tiles, tiles, view));
}

static double roughness(void **state, const char *filter, double tiles)
{
    Image picture = checker_render(state, filter, tiles, "color");
    double sum = 0;
    for (int y = 0; y < 128; y++)
        for (int i = 3; i < 128 * 3; i++)
            sum += abs(pixel_at(&picture, 0, y)[i] - pixel_at(&picture, 0, y)[i - 3]);
    image_free(&picture);
    return sum / (128 * 127 * 3);
}

static void mipmaps_calm_a_checker(void **state)
{
    assert_true(roughness(state, "nearest", 5) > 90);
    assert_true(roughness(state, "nearest-mip-nearest", 5) == 0); /* 2.5 texels a pixel: level 1 */
}

static void mipmap_filters_pick_and_blend_levels(void **state)
{
    /* At 2^k tiles a pixel spans 2^(k - 1) texels, which is level k - 1 exactly. */
    Image levels[2] = {checker_render(state, "trilinear", 4, "lod"),
                       checker_render(state, "trilinear", 8, "lod")};
    const uint8_t *first = pixel_at(&levels[0], 40, 70), *second = pixel_at(&levels[1], 40, 70);
    assert_memory_not_equal(first, second, 3);
    static const struct {
        const char *filter;
        double level, share; /* of the second colour */
    } cases[] = {
        {"nearest-mip-nearest", 1.3, 0},
        {"linear-mip-nearest", 1.7, 1},
        {"nearest-mip-linear", 1.25, 0.25},
        {"trilinear", 1.6, 0.6},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Image picture = checker_render(state, cases[i].filter, pow(2, cases[i].level + 1), "lod");
        for (int c = 0; c < 3; c++) {
            const double wanted = first[c] + (second[c] - first[c]) * cases[i].share;
            const int found = pixel_at(&picture, 40, 70)[c];
            /* GL lets a driver approximate the logarithm. */
            assert_that(fabs(found - wanted) <= 2 + 0.06 * abs(second[c] - first[c]),
                        "%s: %d, not %.1f", cases[i].filter, found, wanted);
        }
        image_free(&picture);
    }
    image_free(&levels[0]);
    image_free(&levels[1]);
}

int main(void)
{
    int failed = 0;
    for (int driver = 0; driver < DRIVER_COUNT; driver++) {
        if (on_own_gpu() && (driver == ON_SOFTPIPE || driver == ON_2004))
            continue;
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(sphere_follows_the_formulas, &driver),
            cmocka_unit_test_prestate(plane_follows_them_from_both_sides, &driver),
            cmocka_unit_test_prestate(phong_follows_them, &driver),
            cmocka_unit_test_prestate(views_follow_them, &driver),
            cmocka_unit_test_prestate(dudv_follows_them, &driver),
            cmocka_unit_test_prestate(filters_and_wraps_follow_them, &driver),
            cmocka_unit_test_prestate(perspective_correction_follows_them, &driver),
            cmocka_unit_test_prestate(background_is_the_room, &driver),
            cmocka_unit_test_prestate(middle_of_a_mirror_ball_is_the_wall_behind_the_viewer,
                                      &driver),
            cmocka_unit_test_prestate(mipmaps_calm_a_checker, &driver),
            cmocka_unit_test_prestate(mipmap_filters_pick_and_blend_levels, &driver),
        };
        print_message("%s\n", test_drivers[driver].name);
        failed += cmocka_run_group_tests(tests, inputs_make, NULL);
    }
    return failed;
}
