/* The scenes and maps in data/. */
#include <math.h>
#include <string.h>

#include "scene/built_in.h"
#include "support/drivers.h"
#include "support/support.h"

/* Two pictures' RMS difference, in steps of 1/255. The first is the CPU renderer's. */
static double scenes_rms(const char *scene, const char *options, int driver, const char *others)
{
    const char *common = format("--scene %s --size 320x180 --samples 1", scene);
    Image first = driver_render(ON_CPU, format("%s %s", common, options));
    Image second = driver_render(driver, format("%s %s", common, others));
    const double rms = pictures_rms(&first, &second);
    image_free(&first);
    image_free(&second);
    return rms;
}

static void gl_draws_each_scene_as_the_cpu_does(void **state)
{
    (void)state;
    need_gl();
    for (const char *const *scene = scene_names; *scene; scene++) {
        const bool moves = strcmp(*scene, "chrome") != 0;
        const char *options = format("--filter linear %s", moves ? "--time 1.7" : "");
        const double psnr = 20 * log10(255 / scenes_rms(*scene, options, ON_LLVMPIPE, options));
        assert_that(psnr >= 42, "%s: %.1f dB", *scene, psnr);
    }
}

static void water_haze_and_glass_move(void **state)
{
    (void)state;
    for (const char *const *scene = (const char *[]){"water", "haze", "glass", NULL}; *scene;
         scene++)
        assert_that(scenes_rms(*scene, "", ON_CPU, "--time 0.5") > 2, "%s stands still", *scene);
}

/* Without ripples the plane must vanish into the background, or its edges would show. */
static void calm_water_equals_the_lake_behind_it(void **state)
{
    (void)state;
    const double rms = scenes_rms("water", "--size 960x540 --bump-matrix 0,0,0,0", ON_CPU,
                                  "--size 960x540 --bump-matrix 0,0,0,0 --distance 1000");
    assert_that(rms < 1, "they differ by %.2f", rms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gl_draws_each_scene_as_the_cpu_does),
        cmocka_unit_test(water_haze_and_glass_move),
        cmocka_unit_test(calm_water_equals_the_lake_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
