/* From the light in an environment to what the screen shows. */
#include <math.h>

#include "base/memory.h"
#include "files/sky/environment.h"
#include "support/sky.h"
#include "support/support.h"
#include "support/texels.h"
#include "texture/prepare.h"

static void save(const char *name, Image image)
{
    Error error;
    assert_ok(image_save(scratch(name), &image, &error));
    image_free(&image);
}

static Texture load(const char *name)
{
    Error error;
    Texture cube;
    assert_ok(environment_load(scratch(name), &(ReadParams){0}, 0, &cube, &error));
    return cube;
}

/* A room of one light, whose top eighth is a lamp. Returns what the screen shows of the two. */
typedef struct {
    int room, lamp;
} Shown;

static Shown shown_of(double room, double lamp, Exposure exposure)
{
    Error error;
    Texture picture = texture_of_image(image_filled(32, 32, 3, SAMPLE_F32, room));
    for (int i = 0; i < 3 * 32 * 4; i++)
        texel_set(&picture.images[0][0], 0, 0, i, lamp);
    assert_ok(prepare_environment(&picture, exposure, &error));
    const Shown shown = {texel_byte(&picture.images[0][0], 0, 31, 1),
                         texel_byte(&picture.images[0][0], 0, 0, 1)};
    texture_free(&picture);
    return shown;
}

static void dark_rooms_stay_dark(void **state)
{
    static const double rooms[] = {0, 1e-6, 0.0005, 0.002};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        const Shown shown = shown_of(rooms[i], 20, (Exposure){0});
        assert_that(shown.room < 16 && shown.lamp > 245, "a room of %g shows as %d, its lamp as %d",
                    rooms[i], shown.room, shown.lamp);
    }
    assert_in_range(shown_of(0.002, 20, (Exposure){.metering = METERING_AVERAGE}).room, 70, 140);
}

static void bright_rooms_become_mid_grey_in_any_unit(void **state)
{
    (void)state;
    for (int stops = 0; stops < 20; stops += 3)
        assert_in_range(shown_of(ldexp(0.5, stops), ldexp(4, stops), (Exposure){0}).room, 100, 140);
}

/* sRGB shows 0.25 as 137, and 0.5 as 188. */
static void light_that_ends_at_one_gets_gamma_alone(void **state)
{
    (void)state;
    assert_int_equal(shown_of(0.25, 1, (Exposure){0}).room, 137);
    assert_int_equal(shown_of(0.25, 1, (Exposure){0}).lamp, 255);
    assert_int_equal(shown_of(0.25, 0.5, (Exposure){0}).lamp, 188);
    assert_int_equal(shown_of(0.25, 1, (Exposure){.stops = 1}).room, 188);
    assert_int_equal(shown_of(0.25, 1, (Exposure){.metering = METERING_AVERAGE}).room, 64);
}

static void a_sky_that_becomes_hdr_looks_the_same(void **state)
{
    static const struct {
        const char *output;
        double allowed; /* Radiance's channels share an exponent, so the dim ones are coarse */
    } outputs[] = {{"sky.pfm", 0}, {"sky.dds --format rgba16f", 0}, {"sky.hdr", 6}};
    (void)state;
    save("sky.png", sky_grid(&sky_grids[2], 24));
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        assert_runs("embm-tex cube sky.png -o %s && embm-tex cube %.7s --layout strip -o back.png",
                    outputs[i].output, outputs[i].output);
        Image before = scratch_image("sky.png"), after = scratch_image("back.png");
        const double apart = images_apart(&before, &after, 3);
        assert_that(apart <= outputs[i].allowed + 0.01, "%s: %g", outputs[i].output, apart);
        image_free(&before);
        image_free(&after);
    }
}

static void hdr_stays_hdr_or_looks_as_in_the_viewer(void **state)
{
    static const double odd[] = {NAN, INFINITY, -5};
    Error error;
    (void)state;
    Image light = sky_panorama(128, SAMPLE_F32);
    for (int i = 0; i < 128 * 64 * 3; i++)
        texel_set(&light, 0, 0, i, i < 3 ? odd[i] : 1000 * texel_get(&light, 0, 0, i));
    save("light.dds", light);
    assert_runs("for out in kept.hdr kept.dds shown.png; do "
                "embm-tex cube light.dds -o $out --exposure 1 || exit; done");
    for (int i = 0; i < 2; i++) {
        Texture kept = load(i ? "kept.hdr" : "kept.dds");
        assert_true(fabs(texel_get(&kept.images[0][0], 16, 16, 0) / 2000 - 1) < 0.01);
        texture_free(&kept);
    }
    Texture viewer = load("light.dds"), shown = load("shown.png");
    for (int i = 0; i < 32 * 32 * 3; i++)
        assert_true(texel_get(&viewer.images[2][0], 0, 0, i) >= 0 &&
                    isfinite(texel_get(&viewer.images[2][0], 0, 0, i)));
    assert_ok(prepare_environment(&viewer, (Exposure){.stops = 1}, &error));
    for (int face = 0; face < 6; face++)
        assert_true(images_apart(&viewer.images[face][0], &shown.images[face][0], 3) == 0);
    texture_free(&viewer);
    texture_free(&shown);
}

static void other_peoples_environments_are_well_exposed(void **state)
{
    static const char *const names[] = {"env/dresden_square_1k.hdr",
                                        "env/KernerEnvLatLong.exr",
                                        "env/KernerEnvLatLong.jpg",
                                        "env/computer-history-museum",
                                        "env/pretoria_cross.png",
                                        "dds/dxsdk/LobbyCube.dds",
                                        "dds/bcdec/lythwood_room_1k_bc6h_signed.dds"};
    Error error;
    (void)state;
#if !defined HAVE_JPEG || !defined HAVE_EXR
    test_skip("built without libjpeg or OpenEXR");
#endif
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Texture cube;
        assert_ok(environment_load(corpus(format("corpus/%s", names[i])), &(ReadParams){0}, 0,
                                   &cube, &error) &&
                  prepare_environment(&cube, (Exposure){.stops = 0}, &error));
        int green = 0;
        for (int face = 0; face < 6; face++)
            green += texel_byte(&cube.images[face][cube.levels - 1], 0, 0, 1);
        assert_that(green / 6 > 60 && green / 6 < 200, "%s has a mean of %d", names[i], green / 6);
        texture_free(&cube);
    }
}

static void other_peoples_dark_and_clipped_skies_are_right(void **state)
{
    (void)state;
    assert_runs("for sky in studio clipped; do embm-tex convert '%s'/$sky.pfm -o $sky.pfm && "
                "embm-tex convert $sky.pfm --exposure 0 -o $sky.png || exit; done",
                corpus("cases/skies"));
    Image studio = scratch_image("studio.png");
    Image light = scratch_image("clipped.pfm"), shown = scratch_image("clipped.png");
    assert_in_range(texel_byte(&studio, 0, studio.height - 1, 0), 0, 20);
    for (int y = 0; y < light.height; y++) /* sRGB is close to a gamma of 2.2 */
        assert_true(fabs(pow(texel_get(&light, 0, y, 0), 1 / 2.2) - texel_get(&shown, 0, y, 0)) <
                    0.04);
    image_free(&studio);
    image_free(&light);
    image_free(&shown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dark_rooms_stay_dark),
        cmocka_unit_test(bright_rooms_become_mid_grey_in_any_unit),
        cmocka_unit_test(light_that_ends_at_one_gets_gamma_alone),
        cmocka_unit_test(a_sky_that_becomes_hdr_looks_the_same),
        cmocka_unit_test(hdr_stays_hdr_or_looks_as_in_the_viewer),
        cmocka_unit_test(other_peoples_environments_are_well_exposed),
        cmocka_unit_test(other_peoples_dark_and_clipped_skies_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
