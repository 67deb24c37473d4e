/* The window's samples, moving and at rest, under Xvfb. */
#include "base/memory.h"
#include "support/desktop.h"
#include "support/support.h"

/* A black cube on white. With one sample a pixel there is no other shade. */
#define SILHOUETTE                                                                                 \
    "embm --gl-debug --size 400x180 --shape cube --rotate 20,30,10 --background 1,1,1 "            \
    "--material mirror --specular 0,0,0 "

/* In the top half of the window. one_sample_is_one_sample() proves that no message reaches it. */
static int grey_pixels(void)
{
    Image picture = desktop_screenshot();
    int count = 0;
    for (int y = 0; y < picture.height / 2; y++)
        for (int x = 0; x < picture.width; x++)
            count += pixel_at(&picture, x, y)[1] % 255 != 0;
    image_free(&picture);
    return count;
}

static void spin_start(const char *command)
{
    desktop_launch(command);
    desktop_wait_for_rest();
    Image still = desktop_screenshot(), now = {0};
    desktop_do("key space");
    for (int i = 0; i == 0 || pictures_rms(&still, &now) == 0; i++) {
        assert_that(i < 300, "the object does not spin");
        image_free(&now);
        now = desktop_screenshot();
    }
    image_free(&still);
    image_free(&now);
}

static void outline_has_shades_of_grey_while_it_spins(void **state)
{
    (void)state;
    static const char *const commands[] = {
        SILHOUETTE "--renderer legacy",
        SILHOUETTE "--renderer core",
        SILHOUETTE "--renderer cpu",
        DRIVER_2004 "EMBM_NO_FRAMEBUFFERS=1 " SILHOUETTE,
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        spin_start(commands[i]);
        /* Screenshots in a row. A busy machine rightly draws one sample for a while. */
        int smooth = 0;
        for (int tries = 0; smooth < 3; tries++) {
            assert_that(tries < 300, "%s: the outline stays jagged", commands[i]);
            smooth = grey_pixels() > 20 ? smooth + 1 : 0;
        }
        assert_int_equal(desktop_quit(), 0);
        assert_string_equal(assert_runs("cat stderr"), "");
    }
}

static void one_sample_is_one_sample(void **state)
{
    (void)state;
    spin_start(SILHOUETTE "--samples 1");
    assert_int_equal(grey_pixels(), 0);
    assert_int_equal(desktop_quit(), 0);
}

/* Half of the window is off the screen while the screenshot is taken. */
static void resting_picture_and_screenshot_are_those_of_render(void **state)
{
    (void)state;
    static const char *const drivers[] = {"", DRIVER_2004, DRIVER_2004 "EMBM_NO_FRAMEBUFFERS=1 "};
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        assert_runs("rm -f embm-001.png; %sembm render --size 200x150 -o render.png", drivers[i]);
        desktop_launch(format("%sembm --gl-debug --size 200x150", drivers[i]));
        desktop_do("windowmove -- $WINDOW -100 0 key s");
        desktop_wait_for_rest();
        desktop_do("windowmove $WINDOW 0 0");
        desktop_wait_for_rest();
        Image wanted = picture_load("render.png"), saved = picture_load("embm-001.png");
        Image shown = desktop_screenshot();
        assert_true(pictures_rms(&saved, &wanted) < 0.1);
        shown.height = wanted.height /= 2;
        assert_true(pictures_rms(&shown, &wanted) < 0.1);
        image_free(&wanted);
        image_free(&saved);
        image_free(&shown);
        assert_int_equal(desktop_quit(), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outline_has_shades_of_grey_while_it_spins),
        cmocka_unit_test(one_sample_is_one_sample),
        cmocka_unit_test(resting_picture_and_screenshot_are_those_of_render),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
