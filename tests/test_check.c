/* embm check and embm render --mistake from the command line, with no GL. test_check_port.c has the
 * real ports. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "check/painter.h"
#include "check/viewport.h"
#include "files/image/file.h"
#include "files/scene/scene.h"
#include "render/cpu/cpu.h"
#include "render/supersample.h"
#include "support/drivers.h"
#include "support/support.h"
#include "texture/difference.h"
#include "texture/lettering.h"
#include "texture/mipmaps.h"

#define SCENE "--env room.dds --tiles 4x2"

static int room_make(void **state)
{
    (void)state;
    assert_runs("embm-tex cube $ROOT/data/room_px.raw --size 64 -o room.dds");
    return 0;
}

static void need_json(void)
{
#ifndef HAVE_JSON
    test_skip("built without Jansson");
#endif
}

/* A search draws thousands of pictures. */
static void need_speed(void)
{
#ifdef __SANITIZE_ADDRESS__
    test_skip("too slow under the sanitizers");
#endif
}

static void assert_says(Run result, int status, const char *words)
{
    assert_that(result.status == status && strstr(result.out, words),
                "wanted status %d and %s; got %d: %s%s", status, words, result.status, result.out,
                result.err);
}

static double member_of(Run result, const char *name)
{
    const char *member = strstr(result.out, format("\"%s\": ", name));
    assert_that(member, "no %s in %s%s", name, result.out, result.err);
    return strtod(member + strlen(name) + 4, NULL);
}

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
}

static void findings_come_with_numbers_remedies_and_a_sheet(void **state)
{
    (void)state;
    const Run result =
        drawn_and_checked("--mistake normal-map-srgb --fov 50 --env-yaw 180", "-o sheet.png");
    assert_says(result, 1, "mistake: normal-map-srgb");
    assert_says(result, 1, "GL_RGBA8");
    assert_says(result, 1, "the field of view is 50°, not 60°");
    assert_says(result, 1, "the room is turned by 180°, as in three.js");
    assert_says(result, 1, "right: the tone curve, the distance,");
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
    assert_says(result, 1, "\"viewport\": [0, 0, 160, 128]");
    assert_float_equal(member_of(result, "fov"), 60, 0.5);
    assert_float_equal(member_of(result, "distance"), 2.5, 0.025);
    assert_float_equal(member_of(result, "env_yaw"), 75, 1);
    assert_float_equal(member_of(result, "bump_scale"), 1, 0.08);
}

static void a_stretched_picture_and_a_moved_light_are_measured(void **state)
{
    (void)state;
    need_speed();
    assert_says(drawn_and_checked("--light -4,5,0", ""), 1,
                "mistake: light-position (the light comes from the direction of (-");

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
    assert_says(drawn_and_checked("--background 0,0,0", ""), 1, "The object fits");

    static uint8_t pixels[64 * 64 * 3];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_next(&seed);
    write_file(scratch("noise.raw"), pixels, sizeof pixels);
    assert_says(run("embm check noise.raw " SCENE), 1, "unknown: ");
}

static void an_unlisted_fault_hides_no_listed_one(void **state)
{
    (void)state;
    const Run result = drawn_and_checked("--height hammered --fov 66 --mistake output-srgb", "");
    assert_says(result, 1, "mistake: field-of-view");
    assert_says(result, 1, "mistake: output-srgb");
    assert_says(result, 1, "unexplained: the object");
    assert_says(result, 1, "--view ");
    int findings = 0;
    for (const char *at = result.out; (at = strstr(at, "mistake: ")); at++)
        findings++;
    assert_that(findings == 2, "a guess is among these: %s", result.out);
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

/* Noise or one colour, in a window with a lettered title bar, on a desktop of another colour. */
static void viewports_are_found(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 100; i++) {
        const int desktop = (int)(random_next(&seed) % 20), border = (int)(random_next(&seed) % 4);
        const int title = i % 10 ? 24 : 0, edge = desktop + border;
        const Viewport v = {edge, edge + title, 100 + i, 200 - i};
        const bool plain = i % 3 == 0;
        Image picture;
        Error error;
        assert_ok(image_alloc(&picture, v.width + 2 * edge, v.height + 2 * edge + title, 3,
                              SAMPLE_U8, &error));
        memset(picture.data, 200, image_row_size(&picture) * (size_t)picture.height);
        lettering_fill(&picture, desktop, desktop, v.width + 2 * border,
                       v.height + 2 * border + title, (Ink){{40, 40, 60}}, 255);
        lettering_draw(&picture, edge + 4, edge + 2, "A port", 6, (Ink){{255, 255, 255}});
        for (int y = 0; y < v.height; y++) {
            for (int x = 0; x < v.width; x++) {
                const bool object = hypot(x - v.width / 2.0, y - v.height / 2.0) < 40;
                memset(image_texel(&picture, v.left + x, v.top + y),
                       plain && !object ? 0 : (int)(random_next(&seed) % 256), 3);
            }
        }
        const Viewport found = viewport_find(&picture, plain);
        assert_that(memcmp(&found, &v, sizeof v) == 0, "%d: %d, %d, %d, %d", i, found.left,
                    found.top, found.width, found.height);
        image_free(&picture);
    }
}

static void pictures_from_three_js_get_their_reports(void **state)
{
    static const char *const cases[][3] = {
        {"ok", "", "\"match\""},
        {"dpr-2", "", "[0, 0, 1024, 1024]"},
        {"border", "", "[1, 29, 512, 512]"},
        {"fov-59", "\"field-of-view\"", "is 59°, not 60°"},
        {"dist-3.2", "\"distance\"", "is 3.2, not 3"},
        {"euler", "\"turn-order\"", "z, then y, then x"},
        {"scale-1.4", "\"bump-strength\"", "have 1.4"},
        {"flipy-aces", "\"normal-y-flipped\", \"tone-mapping\"", "ACES, as in three.js"},
        {"phong-noyaw", "\"room-turned\"", "the room is turned by 180°"},
        {"noyaw", "\"room-turned\"", "only the background is turned by 180°"},
        {"phong-stock-noyaw-nopi",
         "\"room-turned\", \"light-strength\", \"output-srgb\", \"textures-srgb\"",
         "divided by pi"},
        {"clamp", "\"map-clamped\"", "clamped"},
        {"constview", "\"view-vector-constant\"", "vec3(0, 0, -1)"},
    };
    (void)state;
    need_speed();
    need_json();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Run result = run("embm check '%s/%s.png' --shape sphere --height studs --material "
                               "classic --rotate 20,30,10 --size 512x512 --json",
                               corpus("cases/three"), cases[i][0]);
        const int status = *cases[i][1] != '\0';
        assert_says(result, status, format("\"mistakes\": [%s]", cases[i][1]));
        assert_says(result, status, cases[i][2]);
        assert_says(result, status, "\"unexplained\": []");
    }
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
        cmocka_unit_test(a_tie_goes_to_the_fewest_mistakes_and_then_the_first),
        cmocka_unit_test(unrelated_pictures_are_unknown),
        cmocka_unit_test(an_unlisted_fault_hides_no_listed_one),
        cmocka_unit_test(a_port_without_mistakes_draws_the_scene),
        cmocka_unit_test(viewports_are_found),
        cmocka_unit_test(pictures_from_three_js_get_their_reports),
        cmocka_unit_test(mistakes_are_named_by_commas_or_one_by_one),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(the_gallery_is_the_catalogue),
    };
    return cmocka_run_group_tests(tests, room_make, NULL);
}
