/* embm check and embm render --mistake from the command line, with no GL. test_check_port.c has the
 * real ports, and test_check_screenshots.c the pictures as users bring them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "files/image/file.h"
#include "files/scene/scene.h"
#include "mistakes/painter.h"
#include "render/cpu/cpu.h"
#include "render/supersample.h"
#include "support/check_reports.h"
#include "support/drivers.h"
#include "texture/difference.h"
#include "texture/mipmaps.h"

/* Draws with the first options, and checks with the second. */
static Run drawn_and_checked(const char *drawn, const char *checked)
{
    return run("export OMP_NUM_THREADS=1; embm render --renderer cpu --size 160x128 " SCENE
               " %s -o p.png && embm check p.png " SCENE " %s",
               drawn, checked);
}

static void our_own_pictures_match(void **state)
{
    (void)state;
    assert_says(drawn_and_checked("", ""), 0, "matches\n");
    assert_says(drawn_and_checked("--size 1x1 --samples 1", ""), 0, "matches\n");
    assert_says(drawn_and_checked("--size 333x5 --samples 1 --view normal", "--view normal"), 0,
                "matches\n");
}

static void the_kits_own_scene_hides_no_mistake(void **state)
{
    (void)state;
    need_speed();
    assert_runs("embm kit mykit");
    assert_string_equal(assert_runs("embm check mykit/expected.png mykit"), "matches\n");
    for (const Mistake *mistake = catalogue; mistake->fault.name; mistake++) {
        const char *name = mistake->fault.name;
        const char *scene = mistake_applies(mistake, TECHNIQUE_REFLECT)
                                ? "--size 320x320"
                                : "--size 320x320 --technique dudv --bump-matrix 0.3,0.2,-0.1,0.25";
        assert_finds(run("embm render @mykit/scene.options %s --samples 1 --mistake %s -o p.png && "
                         "embm check p.png mykit %s",
                         scene, name, scene),
                     name);
    }
}

static void findings_come_with_numbers_remedies_and_a_sheet(void **state)
{
    (void)state;
    const Run result =
        drawn_and_checked("--mistake normal-map-srgb --fov 50 --env-yaw 180", "-o sheet.png");
    assert_says(result, 1, "mistake: normal-map-srgb");
    assert_says(result, 1, "GL_RGBA8");
    assert_says(result, 1, "the field of view is 50°, not 60°");
    assert_says(result, 1, "the room is turned by 180°");
    assert_says(result, 1, "Stage: map.");
    assert_says(result, 1, "right: draw, uv,");
    assert_says(run("embm-tex info sheet.png"), 0, "480");
}

static void measured_numbers_are_as_the_options_take_them(void **state)
{
    (void)state;
    need_json();
    const Run result =
        drawn_and_checked("--env-yaw 75 --distance 2.5 --mistake output-srgb,normal-x-flipped",
                          "--env-yaw 30 --fov 50 --json");
    assert_says(result, 1,
                "\"mistake\", \"mistakes\": [\"field-of-view\", \"room-turned\", \"distance\", "
                "\"normal-x-flipped\", \"output-srgb\"]");
    assert_says(result, 1, "\"name\": \"distance\", \"stage\": \"camera\"");
    assert_says(result, 1, "\"next\": null, \"notes\": []");
    assert_says(result, 1, "\"viewport\": [0, 0, 160, 128]");
    assert_float_equal(json_number(result.out, "fov"), 60, 0.5);
    assert_float_equal(json_number(result.out, "distance"), 2.5, 0.025);
    assert_float_equal(json_number(result.out, "env_yaw"), 75, 1);
    assert_float_equal(json_number(result.out, "bump_scale"), 1, 0.08);
}

static void a_stretched_picture_and_a_moved_light_are_measured(void **state)
{
    (void)state;
    need_speed();
    assert_says(drawn_and_checked("--light -4,5,0", ""), 1,
                "mistake: light-position (the light has moved by -8");

    assert_runs("embm render --renderer cpu --size 192x192 " SCENE " -o square.png");
    Image square = picture_load("square.png"), narrow;
    Error error;
    assert_ok(image_shrink(&square, 144, 192, MEAN_OF_VALUES, &narrow, &error) &&
              image_save(scratch("narrow.png"), &narrow, &error));
    image_free(&square);
    image_free(&narrow);
    assert_says(run("embm check narrow.png --size 192x192 " SCENE), 1,
                "aspect-ratio (everything has 0.75 times its width)");
}

/* ImageMagick moves a picture of four times the size, and then shrinks it. */
static Run shifted_and_checked(int quarter_pixels)
{
    return run("convert large.png -roll +%d+%d -scale 25%% shifted.png && "
               "embm check shifted.png --size 400x300 " SCENE,
               quarter_pixels, quarter_pixels);
}

static void a_whole_pixel_is_a_shift_and_half_a_pixel_is_not(void **state)
{
    (void)state;
    need_speed();
    assert_runs("embm render --renderer cpu --samples 1 --size 1600x1200 " SCENE " -o large.png");
    assert_says(shifted_and_checked(2), 0, "matches");
    assert_says(shifted_and_checked(4), 1, "moved by (1, -1) pixels");
    assert_runs("embm render --renderer cpu --size 400x300 --fov 59.8 " SCENE " -o narrower.png");
    assert_says(run("embm check narrower.png --size 400x300 " SCENE), 1, "is 59.8°, not 60°");
}

static void the_lean_of_8_bit_normals_is_no_turn(void **state)
{
    (void)state;
    need_speed();
    static const char *const scenes[] = {"--material mirror", "--shape plane --rotate 20,20,0",
                                         "--shape cube --rotate 20,30,0 --height none"};
    for (int i = 0; i < 6; i++)
        assert_runs(
            "S='%s --size 800x600 --samples 1 --renderer cpu' && "
            "embm render $S --normal-bits %d -o a.png && embm check a.png $S --normal-bits %d",
            scenes[i / 2], i % 2 ? 8 : 16, i % 2 ? 16 : 8);
}

static void objects_that_show_the_background_need_no_outline(void **state)
{
    (void)state;
    need_speed();
    static const char *const scenes[] = {"water", "haze", "glass"}, *const mistakes[] = {
                                                                        "bumps-missing",
                                                                        "dudv-half-range",
                                                                        "cube-faces-upside-down"};
    for (int i = 0; i < 9; i++)
        assert_says(run("S='--scene %s --size 480x360' && embm render $S --mistake %s -o a.png && "
                        "embm check a.png $S --json",
                        scenes[i / 3], mistakes[i % 3]),
                    1, format("\"mistakes\": [\"%s\"]", mistakes[i % 3]));
}

static void on_a_symmetric_map_a_flipped_normal_may_be_a_mirrored_uv(void **state)
{
    (void)state;
    need_speed();
    for (int i = 0; i < 2; i++)
        assert_says(run("S='--height %s --size 400x300' && "
                        "embm render $S --mistake normal-x-flipped -o a.png && embm check a.png $S",
                        i ? "studs" : "hammered"),
                    1, i ? "Stage: map; or else uv, basis." : "Stage: map; or else basis.");
}

static void a_tie_goes_to_the_fewest_mistakes_and_then_the_first(void **state)
{
    (void)state;
    need_speed();
    assert_says(drawn_and_checked("--mistake reflection-in-object-space", ""), 0,
                "would not show reflection-in-object-space; to test for it, add --rotate");

    /* Its two rows lean opposite ways, so turning this map over negates its y. */
    const uint8_t leaning[] = {128, 200, 230, 128, 200, 230, 128, 55, 230, 128, 55, 230};
    write_file(scratch("leaning.raw"), leaning, sizeof leaning);
    const Run tie = drawn_and_checked("--normal leaning.raw --mistake normal-map-upside-down",
                                      "--normal leaning.raw");
    assert_says(tie, 1, "mistake: normal-y-flipped");
    assert_says(tie, 1, "normal-map-upside-down fits as well");
}

static void unrelated_pictures_are_unknown(void **state)
{
    (void)state;
    need_speed();
    assert_says(drawn_and_checked("--shape torus", ""), 1, "unknown: ");
    assert_says(drawn_and_checked("--shape egg", ""), 1, "unknown: ");
}

static void an_unlisted_fault_hides_no_listed_one(void **state)
{
    (void)state;
    const Run result = drawn_and_checked("--height hammered --fov 66 --mistake output-srgb", "");
    assert_finds(result, "field-of-view output-srgb");
    assert_says(result, 1, "unexplained: the object");
    assert_says(result, 1, "--view normal\n  `fragColor = vec4(N * 0.5 + 0.5, 1.0);`");
}

static void dead_pictures_are_known_on_sight(void **state)
{
    (void)state;
    assert_finds(drawn_and_checked("--pan 50,0 --background 0,0,0", ""), "nothing-drawn");
    assert_finds(drawn_and_checked("--pan 50,0", ""), "object-missing");
    assert_finds(drawn_and_checked("--background 0,0,0", ""), "room-missing");
    assert_finds(drawn_and_checked("--background 0,0,1", "--background 0,1,0"), "background-color");
    assert_finds(drawn_and_checked("--ambient 0.2,0.1,0.1 --diffuse 0,0,0 --specular 0,0,0", ""),
                 "tangents-missing");
}

static void another_material_is_named_as_such(void **state)
{
    (void)state;
    assert_finds(drawn_and_checked("--material gold", ""), "material-differs");
}

/* Blank, noise, one pixel and a long strip, against the shaded scene and against a step. */
static void odd_pictures_never_match(void **state)
{
    (void)state;
    static const int sizes[][2] = {{1, 1}, {3, 200}, {40, 40}, {4000, 33}, {150, 130}};
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        Image picture;
        Error error;
        assert_ok(image_alloc(&picture, sizes[i / 2][0], sizes[i / 2][1], 3, SAMPLE_U8, &error));
        for (int k = 0; k < 3 * picture.width * picture.height; k++)
            ((uint8_t *)picture.data)[k] = i % 2 ? (uint8_t)random_next(&seed) : 255;
        assert_ok(image_save(scratch("odd.png"), &picture, &error));
        image_free(&picture);
        const Run result = run("embm check odd.png " SCENE " --view %s", i % 3 ? "shaded" : "uv");
        const bool is_measured = sizes[i / 2][0] > 100 && sizes[i / 2][1] > 100;
        assert_says(result, 1, is_measured && i % 2 == 0 ? "mistake: nothing-drawn" : "unknown: ");
    }
}

/* ---- Steps ---- */

static void steps_are_solved_for(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"uv", "--tiles 1x1", "the map is tiled 1 x 1, not 4 x 2"},
        {"normal", "--mistake normal-y-flipped", "mistake: normal-y-flipped"},
        {"normal", "--depth 0.1", "mistake: bump-strength"},
        {"normal", "--mistake normal-map-black", "mistake: normal-map-black"},
        {"normal", "--height hammered", "--view uv\n"},
        {"reflection", "--mistake reflection-in-object-space", "R is still in object space"},
        {"reflection", "--mistake reflect-arguments-swapped", "mistake: reflect-arguments-swapped"},
        {"tangent", "--rotate 20,45,10", "mistake: "},
    };
    need_speed();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *scene = format("--rotate 20,30,10 --view %s", cases[i][0]);
        assert_says(drawn_and_checked(format("--size 320x256 %s %s", scene, cases[i][1]), scene), 1,
                    cases[i][2]);
    }
}

/* No mistake of the catalogue draws these, so the words can only come from a solution. */
static void edited_shaders_are_described(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"normal", "N * 0.5 + 0.5", "s/mat3(modelView) . tangent.xyz/tangent.xyz/",
         "(t is still in object space)"},
        {"normal", "N * 0.5 + 0.5", "s/normalMatrix . normal/normal/",
         "(n is still in object space)"},
        {"normal", "N * 0.5 + 0.5", "s/uv).xyz/uv).yxz/", "the map's x and y are exchanged"},
        {"normal", "N * 0.5 + 0.5", "s/- 1.0;/- 1.0; bump.x = 0.5 * bump.x + bump.y;/",
         "acts as (0.50 x + y, y, z)"},
        {"tangent", "normalize(t) * 0.5 + 0.5", "s/tangent.xyz/-tangent.xyz/", "(t is negated)"},
        {"reflection", "R * 0.5 + 0.5", "s/(modelView . vertex).xyz/vertex.xyz/",
         "(the position is still in object space)"},
    };
    need_speed();
    need_gl();
    const char *scene = "--shape egg --height hammered --rotate 25,-20,30 --size 256x256 " SCENE;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_runs(
            "rm -rf edited && cp -r $ROOT/shaders/glsl330 edited && sed -i '%s' edited/embm.* && "
            "sed -i '$s/}/fragColor = vec4(%s, 1.0); }/' edited/embm.frag && "
            "embm render --renderer core --shaders edited --samples 1 %s -o p.png",
            cases[i][2], cases[i][1], scene);
        assert_says(run("embm check p.png %s --view %s", scene, cases[i][0]), 1, cases[i][3]);
    }
}

static void a_right_step_leads_on_whatever_its_background_and_curve(void **state)
{
    (void)state;
    static const char *const steps[][2] = {{"uv", "--view tangent"},
                                           {"tangent", "t is right"},
                                           {"normal", "--view reflection"},
                                           {"reflection", "R is right"}};
    for (size_t i = 0; i < 2 * COUNT_OF(steps); i++) {
        const char *scene = format("--rotate 20,30,10 --view %s", steps[i / 2][0]);
        const char *drawn = i % 2 ? "--mistake output-srgb" : "--background 0,0,0";
        assert_says(drawn_and_checked(format("%s %s", scene, drawn), scene), 0, steps[i / 2][1]);
    }
}

/* The port's shader is a second text of the effect, so it is held to the first. */
static void a_port_without_mistakes_draws_the_scene(void **state)
{
    (void)state;
    Error error;
    Renderer *cpu = cpu_renderer_create(0, &error), *port = mistaken_renderer_create(0, &error);
    assert_ok(cpu && port);
    Scene scene = {0};
    uint64_t seed = 5;
    for (int i = 0; i < 24; i++) {
        Settings s = default_settings;
        s.size[0] = s.size[1] = 64;
        s.environments = (PathList){{scratch("room.dds")}, 1};
        s.colors = (PathList){{"test"}, i % 2};
        s.gloss = i % 5 ? NULL : gloss_names[0];
        s.technique = i / 8;
        s.view = i % 8 < 5 ? VIEW_SHADED : random_next(&seed) % VIEW_LOD;
        s.combine = random_next(&seed) % 4;
        s.env_coords = random_next(&seed) % 4;
        s.sampler.filter = random_next(&seed) % 2 ? FILTER_LINEAR : FILTER_TRILINEAR;
        s.scroll[0] = s.time = s.pan[1] = 0.3f;
        s.env_yaw = s.rotate[i % 3] = (float)random_between(&seed, -180, 180);
        s.rotate[(i + 1) % 3] = s.env_pitch = 20;
        assert_ok(scene_update(&scene, &s, &error));
        const Frame frame = scene_frame(&scene, &s);
        Image a = {0}, b = {0};
        Difference difference;
        assert_ok(picture_render(cpu, &frame, 1, &a, &error) &&
                  picture_render(port, &frame, 1, &b, &error) &&
                  difference_measure(&a, &b, &difference, &error));
        assert_that(difference.psnr > 48, "scene %d: %.1f dB", i, difference.psnr);
        image_free(&a);
        image_free(&b);
    }
    scene_free(&scene);
    cpu->destroy(cpu);
    port->destroy(port);
}

static void mistakes_are_named_by_commas_or_one_by_one(void **state)
{
    (void)state;
    assert_runs("R='embm render --size 64x64 " SCENE "' && $R -o r.png && "
                "$R --mistake output-srgb,bumps-missing -o p.png && ! cmp p.png r.png && "
                "$R --mistake bumps-missing --mistake output-srgb -o q.png && cmp p.png q.png");
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    assert_runs("embm render --renderer cpu --size 64x64 " SCENE " -o r.png");
    assert_refused("absent.png", "embm check absent.png");
    assert_refused("cube map", "embm check room.dds");
    assert_refused("is also an input", "embm check r.png " SCENE " -o r.png");
    assert_refused("normal-y-flipped", "embm render --mistake upside -o x.png");
    assert_refused("technique phong",
                   "embm render --technique phong --mistake dudv-unsigned -o x.png");
}

static void the_gallery_is_the_catalogue(void **state)
{
    (void)state;
    assert_runs("cd $ROOT/docs && gallery | diff mistakes.md - && "
                "ls $(gallery commands | sed 's/.* -o //')");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_own_pictures_match),
        cmocka_unit_test(the_kits_own_scene_hides_no_mistake),
        cmocka_unit_test(findings_come_with_numbers_remedies_and_a_sheet),
        cmocka_unit_test(measured_numbers_are_as_the_options_take_them),
        cmocka_unit_test(a_stretched_picture_and_a_moved_light_are_measured),
        cmocka_unit_test(a_whole_pixel_is_a_shift_and_half_a_pixel_is_not),
        cmocka_unit_test(the_lean_of_8_bit_normals_is_no_turn),
        cmocka_unit_test(objects_that_show_the_background_need_no_outline),
        cmocka_unit_test(on_a_symmetric_map_a_flipped_normal_may_be_a_mirrored_uv),
        cmocka_unit_test(a_tie_goes_to_the_fewest_mistakes_and_then_the_first),
        cmocka_unit_test(unrelated_pictures_are_unknown),
        cmocka_unit_test(an_unlisted_fault_hides_no_listed_one),
        cmocka_unit_test(a_port_without_mistakes_draws_the_scene),
        cmocka_unit_test(dead_pictures_are_known_on_sight),
        cmocka_unit_test(another_material_is_named_as_such),
        cmocka_unit_test(odd_pictures_never_match),
        cmocka_unit_test(steps_are_solved_for),
        cmocka_unit_test(edited_shaders_are_described),
        cmocka_unit_test(a_right_step_leads_on_whatever_its_background_and_curve),
        cmocka_unit_test(mistakes_are_named_by_commas_or_one_by_one),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(the_gallery_is_the_catalogue),
    };
    return cmocka_run_group_tests(tests, room_make, NULL);
}
