/* embm check on pictures as users bring them: screenshots, other renderers' frames, rough maps. */
#include <string.h>

#include "check/viewport.h"
#include "files/image/file.h"
#include "support/check_reports.h"
#include "support/drivers.h"
#include "texture/lettering.h"
#include "texture/orient.h"

/* ---- Screenshots ---- */

/* A part of the scene in a window with a lettered title bar, somewhere on a desktop. Every third
 * desktop has a noisy wallpaper, every other window is cropped, and every fourth has a panel. */
static void screenshots_as_people_take_them_are_no_fault(void **state)
{
    (void)state;
    need_json();
    need_speed();
    uint64_t seed = (uint64_t)number_from_environment("SEED", 1);
    for (int i = 0; i < number_from_environment("SCREENSHOTS", 12); i++) {
        const char *scene = i % 5 == 4 ? SCENE " --background 0.2,0.3,0.5" : SCENE " --env-yaw 20";
        const int side = 64 * (4 + (int)(random_next(&seed) % 3)),
                  border = (int)(random_next(&seed) % 4);
        int cuts[4];
        for (int k = 0; k < 4; k++)
            cuts[k] = i % 2 ? (int)(random_next(&seed) % (unsigned)(side / 8)) : 0;
        const Viewport v = {30 + (int)(random_next(&seed) % 400),
                            40 + (int)(random_next(&seed) % 200), side - cuts[0] - cuts[2],
                            side - cuts[1] - cuts[3]};
        assert_runs("embm render --renderer cpu --samples 1 --size %dx%d %s -o p.png", side, side,
                    scene);

        Image drawn = picture_load("p.png"), desktop;
        Error error;
        assert_ok(image_alloc(&desktop, 900, 700, 3, SAMPLE_U8, &error));
        for (int k = 0; k < 3 * 900 * 700; k++)
            ((uint8_t *)desktop.data)[k] =
                (uint8_t)(i % 3 ? 200 : k / 9000 + random_next(&seed) % 8);
        lettering_fill(&desktop, v.left - border, v.top - border - 24, v.width + 2 * border,
                       v.height + 2 * border + 24, (Ink){{40, 40, 60}}, 255);
        lettering_draw(&desktop, v.left + 4, v.top - 24, "A port", 6, (Ink){{255, 255, 255}});
        patch_copy((Patch){&drawn, cuts[0], cuts[1], v.width, v.height, {0}},
                   (Patch){&desktop, v.left, v.top, v.width, v.height, {0}});
        if (i % 4 == 2) {
            lettering_fill(&desktop, v.left + 6, v.top + 6, 80, 40, (Ink){{10, 10, 10}}, 220);
            lettering_draw(&desktop, v.left + 10, v.top + 10, "60 fps", 6, (Ink){{255, 255, 255}});
        }
        assert_ok(image_save(scratch("desktop.png"), &desktop, &error));
        image_free(&drawn);
        image_free(&desktop);
        const Run result = run("embm check desktop.png --size 256x256 %s --json", scene);
        const char *box =
            format("\"viewport\": [%d, %d, %d, %d]", v.left, v.top, v.width, v.height);
        assert_that(result.status == 0 && strstr(result.out, box), "screenshot %d, with %s: %s%s",
                    i, box, result.out, result.err);
    }
}

/* ---- Pictures from other programs ---- */

/* Each case has a file's name, all its findings, and words of the report. */
static void cases_check(const char *folder, const char *scene, const char *const cases[][3],
                        size_t count)
{
    need_speed();
    for (size_t i = 0; i < count; i++) {
        const Run result =
            run("embm check '%s/%s.png' %s --size 512x512", corpus(folder), cases[i][0], scene);
        if (*cases[i][1])
            assert_finds(result, cases[i][1]);
        assert_says(result, *cases[i][1] != '\0', cases[i][2]);
        assert_that(!strstr(result.out, "unexplained"), "%s: %s", cases[i][0], result.out);
    }
}

static void pictures_from_three_js_get_their_reports(void **state)
{
    static const char *const cases[][3] = {
        {"ok", "", "matches"},
        {"dpr-2", "", "matches"},
        {"border", "", "512x512, at (1, 29)"},
        {"fov-59", "field-of-view", "is 59°, not 60°"},
        {"dist-3.2", "distance", "is 3.2, not 3"},
        {"euler", "turn-order", "z, then y, then x"},
        {"scale-1.4", "bump-strength", "have 1."},
        {"flipy-aces", "normal-y-flipped tone-mapping", "through a curve"},
        {"phong-noyaw", "room-turned", "which three.js does"},
        {"noyaw", "room-turned", "180°; the object does not show that"},
        {"phong-stock-noyaw-nopi", "room-turned light-strength output-srgb textures-srgb",
         "divided by pi"},
        {"clamp", "map-clamped", "clamped"},
        {"constview", "view-vector-constant", "vec3(0, 0, -1)"},
    };
    (void)state;
    need_json();
    need_speed();
    const Run scaled = run("embm check '%s' --shape sphere --rotate 20,30,10 --json",
                           corpus("cases/three/scale-1.4.png"));
    assert_float_equal(json_number(scaled.out, "bump_scale"), 1.4, 0.03);
    cases_check("cases/three", "--shape sphere --height studs --material classic --rotate 20,30,10",
                cases, COUNT_OF(cases));
}

static void pictures_from_other_engines_get_their_reports(void **state)
{
    static const char *const cases[][3] = {
        {"left-handed", "cube-z-not-flipped picture-mirrored", "left-handed engine"},
        {"z-up", "object-z-up", "by 90° about its own x"},
        {"filmic", "room-turned tone-mapping", "90°"},
        {"first-try", "field-of-view room-turned cube-faces-swapped output-srgb map-clamped",
         "is 70°"},
        {"pbr-paint", "material-differs", "physically based"},
        {"pbr-metal", "material-differs", "physically based"},
        {"cropped", "", "cropped, which is no fault"},
        {"dark-frame", "", "The viewport is 640x64"},
        {"browser", "", "512x512, at (8, 95)"},
        {"panel", "", "Something covers"},
    };
    (void)state;
    cases_check("cases/ports",
                "--shape egg --height hammered --tiles 2x2 --depth 0.035 --rotate 25,-20,30", cases,
                COUNT_OF(cases));
}

static void rough_maps_get_true_reports(void **state)
{
    (void)state;
    need_speed();
    const char *folder = corpus("classic");
    const char *dots = format("--size 512x512 --height %s/dotbump.raw", folder);
    const char *rough =
        format("--size 512x512 --height %s/bump_a.raw --background 0.3,0.3,1", folder);
    const Run flipped =
        run("embm render %s --samples 1 --mistake normal-y-flipped -o p.png && embm check p.png %s",
            dots, dots);
    assert_finds(flipped, "normal-y-flipped");
    assert_says(flipped, 1, "normal-map-upside-down fits as well");
    assert_finds(run("embm render %s --samples 1 --mistake cube-faces-upside-down -o p.png && embm "
                     "check p.png %s",
                     rough, rough),
                 "cube-faces-upside-down");

    need_gl();
    need_mesa();
    assert_says(run("%s %s --samples 1 -o p.png && embm check p.png %s",
                    test_drivers[ON_SOFTPIPE].command, rough, rough),
                0, "matches\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(screenshots_as_people_take_them_are_no_fault),
        cmocka_unit_test(pictures_from_three_js_get_their_reports),
        cmocka_unit_test(pictures_from_other_engines_get_their_reports),
        cmocka_unit_test(rough_maps_get_true_reports),
    };
    return cmocka_run_group_tests(tests, room_make, NULL);
}
