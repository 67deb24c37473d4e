/* What embm makes of a user's own files when no option says what to do. */
#include <string.h>

#include "base/memory.h"
#include "scene/built_in.h"
#include "support/drivers.h"
#include "support/support.h"

#define SMALL "--renderer cpu --samples 1 --size 80x60 "
#define RENDER "embm render " SMALL

static int files_make(void **state)
{
    (void)state;
    return run("convert -size 8x8 xc:'rgb(20,40,230)' blue.png && "
               "embm-tex convert $ROOT/data/tiles.raw -o heights.png && "
               "embm-tex normal heights.png -o normals.png && "
               "embm-tex dudv heights.png -o dudv.dds && "
               "embm-tex cube $ROOT/data/room_px.raw --size 32 --layout equirect -o sky.hdr && "
               "embm-tex cube $ROOT/data/room_px.raw --size 32 --layout cross -o cross.png && "
               "mkdir faces && embm-tex cube cross.png --layout faces -o faces/s.png && "
               "printf 'v -1 -1 0\\nv 1 -1 0\\nv 1 1 0\\nv -1 1 0\\nvt 0 0\\nvt 1 0\\nvt 1 1\\nvt "
               "0 1\\n' >corners && "
               "(cat corners; echo f 1/1 2/2 3/3 4/4) >plain.obj && "
               "printf 'newmtl m\\nKd 0.1 0.2 0.9\\nnewmtl bumpy\\nnorm normals.png\\n' >own.mtl "
               "&& "
               "(printf 'mtllib own.mtl\\nusemtl m\\n'; cat plain.obj) >blue.obj && "
               "(echo mtllib own.mtl; cat corners; printf 'usemtl bumpy\\nf 1/1 2/2 3/3\\nusemtl "
               "m\\nf 1/1 3/3 4/4\\n') >half.obj")
        .status;
}

static void assert_same_picture(const char *a, const char *b)
{
    assert_runs(RENDER "%s -o a.png && " RENDER "%s -o b.png && cmp a.png b.png", a, b);
}

static void a_surface_with_colours_of_its_own_shows_them(void **state)
{
    (void)state;
    static const char *const blue[] = {"--color blue.png", "--mesh blue.obj"};
    for (size_t i = 0; i < COUNT_OF(blue); i++) {
        Image picture = driver_render(ON_CPU, format("--size 40x40 --height none %s", blue[i]));
        const uint8_t *middle = pixel_at(&picture, 20, 20);
        assert_that(middle[2] > 150 && middle[2] > 2 * middle[0], "%s: %d %d %d", blue[i],
                    middle[0], middle[1], middle[2]);
        image_free(&picture);
    }
    assert_same_picture("--mesh plain.obj", "--mesh plain.obj --material classic");
}

static void unasked_studs_get_a_notice_and_none_is_smooth(void **state)
{
    (void)state;
    assert_non_null(strstr(run(RENDER "--mesh plain.obj -o a.png").err, "--height none"));
    assert_string_equal(run(RENDER "--mesh plain.obj --height none -o a.png").err, "");

    /* Beside a part that has a bump map, a part without one is meant to be smooth. */
    static const char *const smooth[] = {"--mesh plain.obj --height none", "--mesh half.obj"};
    for (size_t i = 0; i < COUNT_OF(smooth); i++) {
        Image picture = driver_render(ON_CPU, format("--size 60x60 --view normal %s", smooth[i]));
        for (int y = 14; y < 26; y++)
            for (int x = 14; x < 26; x++) {
                const uint8_t *normal = pixel_at(&picture, x, y);
                assert_true(normal[0] / 2 + normal[0] % 2 == 64 &&
                            normal[1] / 2 + normal[1] % 2 == 64 && normal[2] == 255);
            }
        image_free(&picture);
    }
}

/* The share of the picture's width and of its height between the object's outermost pixels. */
static void extent_measure(const char *options, double extent[2])
{
    Image picture = driver_render(
        ON_CPU, format("--height none --view tangent --background 0,0,0 --samples 1 %s", options));
    int low[2] = {picture.width, picture.height}, high[2] = {0, 0};
    for (int i = 0; i < picture.width * picture.height; i++) {
        const int at[2] = {i % picture.width, i / picture.width};
        const uint8_t *pixel = pixel_at(&picture, at[0], at[1]);
        for (int k = 0; k < 2 && (pixel[0] || pixel[1] || pixel[2]); k++) {
            low[k] = at[k] < low[k] ? at[k] : low[k];
            high[k] = at[k] > high[k] ? at[k] : high[k];
        }
    }
    assert_that(low[0] > 0 && low[1] > 0 && high[0] < picture.width - 1 &&
                    high[1] < picture.height - 1,
                "%s: is cut off", options);
    extent[0] = (double)(high[0] - low[0]) / picture.width;
    extent[1] = (double)(high[1] - low[1]) / picture.height;
    image_free(&picture);
}

static void a_mesh_fills_the_picture_and_any_object_is_whole_in_a_portrait(void **state)
{
    (void)state;
    double extent[2];
    extent_measure("--mesh plain.obj --rotate 0,0,45 --size 200x150", extent);
    assert_true(extent[1] > 0.75);
    extent_measure("--mesh plain.obj --rotate 0,0,45 --size 100x300 --fov 20", extent);
    assert_true(extent[0] > 0.85);

    static const char *const shapes[] = {"sphere", "torus", "cube", "plane", "teapot"};
    uint64_t seed = 14;
    for (int i = 0; i < 15; i++)
        extent_measure(format("--shape %s --size 100x%d --fov %.0f --rotate %.0f,%.0f,30",
                              shapes[i % 5], 110 + 20 * i, random_between(&seed, 20, 100),
                              random_between(&seed, -60, 60), random_between(&seed, -60, 60)),
                       extent);
    assert_same_picture("", "--distance 3");
}

static void files_are_taken_for_what_they_hold(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"plain.obj", "--mesh"},
        {"sky.hdr", "--env"},
        {"cross.png", "--env"},
        {"faces", "--env"},
        {"faces/s_px.png", "--env"},
        {"heights.png", "--height"},
        {"normals.png", "--normal"},
        {"blue.png", "--color"},
        {"dudv.dds", "--dudv"},
        {"$ROOT/data/room_nz.raw", "--env"},
        {"$ROOT/data/ripples.raw", "--height"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *said = run(RENDER "%s -o a.png", cases[i][0]).err;
        assert_that(strstr(said, "taken for") && strstr(said, cases[i][1]), "%s: %s", cases[i][0],
                    said);
        assert_same_picture(cases[i][0], format("%s %s", cases[i][1], cases[i][0]));
    }
    assert_same_picture("plain.obj sky.hdr heights.png",
                        "--mesh plain.obj --env sky.hdr --height heights.png");
    assert_same_picture("own.mtl blue.obj", "--mesh blue.obj");
    assert_refused("missing.png", "embm missing.png");
    assert_refused("another file", RENDER "--mesh plain.obj blue.obj -o a.png");
}

static void a_kit_and_an_option_file_need_no_at_sign(void **state)
{
    (void)state;
    assert_runs(
        "mkdir kit && cp cross.png kit && echo --fov 30 --env cross.png >kit/scene.options");
    assert_same_picture("kit", "--fov 30 --env cross.png");
    assert_same_picture("kit/scene.options heights.png", "@kit/scene.options heights.png");
    assert_int_equal(run("echo self.options >self.options; " RENDER "self.options -o a.png").status,
                     2);
    assert_refused("'plain.obj' needs an option",
                   "printf '# embm options, version 2\\nplain.obj' >bare.options; " RENDER
                   "@bare.options -o a.png");
}

static void a_file_that_is_not_drawn_gets_a_notice(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"heights.png --height tiles", "heights.png: is not drawn"},
        {"cross.png sky.hdr", "sky.hdr: is not drawn"},
        {"--color test --color blue.png", "blue.png: is not drawn"},
        {"--mesh half.obj --technique dudv", "does not use a mesh's own"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *said = run(RENDER "%s -o a.png", cases[i][0]).err;
        assert_that(strstr(said, cases[i][1]), "%s: %s", cases[i][0], said);
    }
    assert_null(strstr(run(RENDER "faces/* -o a.png").err, "not drawn"));
}

static void a_normal_map_given_as_heights_is_used_as_normals(void **state)
{
    (void)state;
    assert_non_null(strstr(run(RENDER "--height normals.png -o a.png").err, "normal map"));
    assert_same_picture("--height normals.png --normal-y down",
                        "--normal normals.png --normal-y down");
}

static void an_option_with_no_effect_gets_a_notice(void **state)
{
    (void)state;
    /* The scene, an option that changes nothing in it, and a scene in which the option acts. */
    static const char *const cases[][3] = {
        {"--normal normals.png", "--depth 0.3", "--height heights.png"},
        {"--mesh half.obj", "--kernel forward", "--height heights.png --mesh half.obj"},
        {"--height heights.png", "--normal-y down", "--normal normals.png"},
        {"", "--bump-matrix 1,0,0,1", "--technique dudv"},
        {"--dudv dudv.dds", "--bump-scale 2", "--normal normals.png"},
        {"--technique dudv", "--env-tiles 2x2", "--technique dudv --env-coords uv"},
        {"", "--scroll 0.3,0", "--time 1"},
        {"--height none --mesh plain.obj", "--shape torus", ""},
        {"--filter linear", "--anisotropy 8", ""},
        {"--height none", "--bump-scale 2", ""},
        {"", "--time 1", "--scroll 0.3,0"},
        {"--material mirror", "--light 0,0,9", "--material mirror --technique phong"},
        {"--env cross.png", "--metering average", "--env sky.hdr"},
        {"--env2d blue.png --background 0,0,0", "--env-yaw 9", "--env2d blue.png"},
        {"--mesh blue.obj", "--normal-y down", "--mesh half.obj"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *idle = run(RENDER "%s %s -o a.png", cases[i][0], cases[i][1]).err;
        assert_that(
            strstr(idle, format("%.*s has no effect", (int)strcspn(cases[i][1], " "), cases[i][1])),
            "%s: %s", cases[i][1], idle);
        assert_runs(RENDER "%s -o b.png && cmp a.png b.png", cases[i][0]);
        const char *active = run(RENDER "%s %s -o a.png", cases[i][2], cases[i][1]).err;
        assert_that(
            !strstr(active, format("%.*s has no", (int)strcspn(cases[i][1], " "), cases[i][1])),
            "%s", active);
        assert_runs(RENDER "%s -o b.png && ! cmp -s a.png b.png", cases[i][2]);
    }
    assert_non_null(strstr(run(RENDER "--dudv dudv.dds --depth 1 -o a.png").err, "--bump-matrix"));
}

static void a_scene_is_its_option_file_and_other_options_change_it(void **state)
{
    (void)state;
    for (const char *const *name = scene_names; *name; name++) {
        assert_string_equal(run(RENDER "--scene %s -o a.png", *name).err, "");
        assert_same_picture(format("--scene %s --time 2", *name),
                            format("@$ROOT/data/%s.options --time 2", *name));
        assert_same_picture(format("--height none --scene %s", *name),
                            format("--scene %s --height none --time 2", *name));
    }
    assert_same_picture("--scene water --shape torus", "--scene water --shape torus --distance 3");
}

static void the_command_line_wins_over_a_saved_file_wherever_that_stands(void **state)
{
    (void)state;
    assert_runs("printf '# embm options, version 2\\n--height tiles\\n--material gold\\n--specular "
                "0,1,0\\n--fov 40\\n--mesh plain.obj\\n' >saved.options");
    assert_same_picture("--normal normals.png --shape torus @saved.options --material steel",
                        "--normal normals.png --shape torus --material steel --fov 40");
    assert_same_picture(
        "@saved.options heights.png",
        "--height heights.png --material gold --specular 0,1,0 --fov 40 --mesh plain.obj");
}

static void a_folder_wins_over_a_built_in_sky_of_its_name(void **state)
{
    (void)state;
    assert_runs("cp -r faces room");
    assert_same_picture("--env room", "--env faces");
    assert_runs("rm -r room");
    assert_same_picture("--env room", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_surface_with_colours_of_its_own_shows_them),
        cmocka_unit_test(unasked_studs_get_a_notice_and_none_is_smooth),
        cmocka_unit_test(a_mesh_fills_the_picture_and_any_object_is_whole_in_a_portrait),
        cmocka_unit_test(files_are_taken_for_what_they_hold),
        cmocka_unit_test(a_kit_and_an_option_file_need_no_at_sign),
        cmocka_unit_test(a_file_that_is_not_drawn_gets_a_notice),
        cmocka_unit_test(a_normal_map_given_as_heights_is_used_as_normals),
        cmocka_unit_test(an_option_with_no_effect_gets_a_notice),
        cmocka_unit_test(a_scene_is_its_option_file_and_other_options_change_it),
        cmocka_unit_test(the_command_line_wins_over_a_saved_file_wherever_that_stands),
        cmocka_unit_test(a_folder_wins_over_a_built_in_sky_of_its_name),
    };
    return cmocka_run_group_tests(tests, files_make, NULL);
}
