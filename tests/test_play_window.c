/* embm play in a real window. */
#include <string.h>

#include "support/desktop.h"
#include "support/play.h"
#include "support/support.h"
#include "support/texels.h"

enum { TRIES = 100 };

/* Waits until the upper left pixel, which no message covers, has this colour. */
static void corner_await(int red, int green, int blue)
{
    for (int i = 0;; i++) {
        Image shown = desktop_screenshot();
        const bool arrived = texel_byte(&shown, 0, 0, 0) == red &&
                             texel_byte(&shown, 0, 0, 1) == green &&
                             texel_byte(&shown, 0, 0, 2) == blue;
        if (i == TRIES)
            assert_pixel(&shown, 0, 0, red, green, blue);
        image_free(&shown);
        if (arrived || i == TRIES)
            return;
        assert_runs("sleep 0.05");
    }
}

static void shell_await(const char *condition)
{
    assert_runs("for i in $(seq %d); do %s && exit; sleep 0.1; done; exit 1", TRIES, condition);
}

/* Whether, on a picture without any red, the dark red panel of an error is there. */
static bool error_is_shown(void)
{
    desktop_wait_for_rest();
    Image shown = desktop_screenshot();
    int count = 0;
    for (int y = 0; y < shown.height; y++)
        for (int x = 0; x < shown.width; x++)
            count += texel_byte(&shown, x, y, 0) > texel_byte(&shown, x, y, 1) + 20;
    image_free(&shown);
    return count > 1000;
}

static void a_broken_shader_leaves_the_old_picture_until_it_is_mended(void **state)
{
    (void)state;
    shader_save("void main() { gl_FragColor = vec4(0.0, 0.2, 1.0, 1.0); }\n");
    desktop_launch("embm play s.frag --size 400x300");
    corner_await(0, 51, 255);

    shader_save("#version 330\n\nvoid main() { oops(); }\n");
    shell_await("grep -q s.frag:3: stderr");
    assert_true(error_is_shown());
    corner_await(0, 51, 255);

    shader_save("#version 330\nout vec4 c; void main() { c = vec4(0.0, 0.4, 0.0, 0.0); }\n");
    corner_await(0, 102, 0);
    assert_false(error_is_shown());

    shader_save("#version 300 es\nout highp vec4 c; void main() { c = vec4(0.0, 0.2, 0.2, 1.0); }");
    corner_await(0, 51, 51);
    shader_save("#version 120\nvoid main() { gl_FragColor = vec4(1.0); }\n");
    corner_await(255, 255, 255);
    assert_int_equal(desktop_quit(), 0);
    assert_string_equal(assert_runs("wc -l <stderr"), "1\n");
}

static void a_version_that_the_driver_lacks_leaves_the_old_picture(void **state)
{
    (void)state;
    need_mesa();
    shader_save("void main() { gl_FragColor = vec4(0.0, 0.2, 1.0, 1.0); }\n");
    desktop_launch(DRIVER_2004 "embm play s.frag --size 400x300");
    corner_await(0, 51, 255);
    shader_save("#version 330\nout vec4 c; void main() { c = vec4(1.0); }\n");
    shell_await("grep -q 'the driver has OpenGL 2.1' stderr");
    assert_true(error_is_shown());
    corner_await(0, 51, 255);
    assert_int_equal(desktop_quit(), 0);
    assert_refused("needs OpenGL 3.3 core", DRIVER_2004 "embm play s.frag");
}

static void digits_pick_textures_and_saving_reloads_them(void **state)
{
    (void)state;
    assert_runs("convert -size 4x4 xc:lime PNG24:a.png && convert -size 4x4 xc:blue PNG24:b.png");
    desktop_launch("embm play --texture a.png --texture b.png --size 400x300");
    corner_await(0, 255, 0);
    desktop_do("key 2");
    corner_await(0, 0, 255);
    assert_runs("echo half >b.png");
    shell_await("grep -q b.png stderr");
    assert_true(error_is_shown());
    corner_await(0, 0, 255);
    assert_runs("convert -size 4x4 xc:cyan PNG24:c.png && mv c.png b.png");
    corner_await(0, 255, 255);
    assert_false(error_is_shown());
    desktop_do("key 9 1");
    corner_await(0, 255, 0);
    assert_int_equal(desktop_quit(), 0);
}

static void a_screenshot_follows_the_keys(void **state)
{
    (void)state;
    desktop_launch("embm play wrap --size 333x200 --wrap mirror");
    desktop_do("key f w r h");
    desktop_wait_for_rest(); /* the panel has then taken half of the window */
    desktop_do("key s");
    shell_await("test -e embm-001.png");
    assert_runs("embm play wrap --size 167x200 --filter nearest --wrap clamp -o same.png && "
                "embm-tex diff same.png embm-001.png");
    assert_int_equal(desktop_quit(), 0);
}

static void the_mouse_counts_from_the_lower_left(void **state)
{
    (void)state;
    shader_save("uniform vec4 uMouse;\n"
                "void main() { gl_FragColor = vec4(uMouse.xy, abs(uMouse.z) +\n"
                "                                  100.0 * float(uMouse.w < 0.0), 1.0) / 255.0; }");
    desktop_launch("embm play s.frag --size 250x200");
    desktop_do("mousemove --window $WINDOW 30 50");
    corner_await(30, 149, 0);
    desktop_do("mousedown 1 mousemove --window $WINDOW 70 190");
    corner_await(70, 9, 30);
    desktop_do("mouseup 1");
    corner_await(70, 9, 130);
    desktop_wait_for_rest();
    assert_int_equal(desktop_quit(), 0);
}

/* The left edge turns red after 100.5 s, and the rest changes all the time. */
static void time_runs_from_its_start_until_space_pauses_it(void **state)
{
    (void)state;
    shader_save("uniform float uTime;\n"
                "void main() {\n"
                "    gl_FragColor = gl_FragCoord.x < 4.0 ? vec4(uTime > 100.5, 0.0, 0.0, 1.0)\n"
                "                                        : fract(uTime * vec4(0, 0.1, 7, 0));\n"
                "}\n");
    desktop_launch("embm play s.frag --size 400x300 --time 100");
    corner_await(255, 0, 0);
    desktop_do("key space");
    desktop_wait_for_rest();
    Image paused = desktop_screenshot();
    desktop_do("key r");
    desktop_wait_for_rest();
    corner_await(255, 0, 0);
    Image later = desktop_screenshot();
    assert_memory_equal(image_row(&paused, 0), image_row(&later, 0), image_row_size(&later));

    desktop_do("key space");
    for (int i = 0; memcmp(paused.data, later.data, image_row_size(&later)) == 0; i++) {
        assert_that(i < TRIES, "the time does not go on");
        image_free(&later);
        later = desktop_screenshot();
    }
    image_free(&paused);
    image_free(&later);
    assert_int_equal(desktop_quit(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broken_shader_leaves_the_old_picture_until_it_is_mended),
        cmocka_unit_test(a_version_that_the_driver_lacks_leaves_the_old_picture),
        cmocka_unit_test(digits_pick_textures_and_saving_reloads_them),
        cmocka_unit_test(a_screenshot_follows_the_keys),
        cmocka_unit_test(the_mouse_counts_from_the_lower_left),
        cmocka_unit_test(time_runs_from_its_start_until_space_pauses_it),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
