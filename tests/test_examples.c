/* examples/gl21.c and gl33.c, built and run as a user would. */
#include <string.h>

#include "support/desktop.h"
#include "support/support.h"
#include "system/system.h"

#define SCENE "--shape sphere --height studs --material classic --size 800x600"

typedef struct {
    const char *name, *shaders, *driver;
} Example;

static Example gl21 = {"gl21", "shaders/glsl120", DRIVER_2004};
static Example gl33 = {"gl33", "shaders/glsl330", ""};

/* The scratch folder holds data/, shaders/ and the C files, and nothing else of the project. */
static int examples_build(void **state)
{
    assert_runs("cp -r $ROOT/data $ROOT/shaders $ROOT/examples/gl21.c $ROOT/examples/gl33.c . && "
                "for name in gl21 gl33; do cc -std=c99 -pedantic -Wall -Wextra -Werror $name.c "
                "-lglut -lGLEW -lGLU -lGL -lm -o $name || exit 1; done");
    return desktop_start(state);
}

/* An example does not say when it has drawn, so this waits up to a minute for the picture. */
static void assert_window_shows(const char *rotate)
{
    double rms = 255;
    Image expected = driver_render(ON_CPU, format(SCENE " --samples 1 --rotate %s", rotate));
    for (const double end = system_seconds() + 60; rms > 2 && system_seconds() < end;) {
        Image shown = desktop_screenshot();
        rms = pictures_rms(&shown, &expected);
        image_free(&shown);
    }
    image_free(&expected);
    assert_that(rms <= 2, "turned by %s: the error is %.2f", rotate, rms);
}

static void the_window_passes_the_check_and_turns(void **state)
{
    const Example *example = *state;
    desktop_launch(format("%s ./%s", on_own_gpu() ? "" : example->driver, example->name));
    assert_window_shows("0,0,0");
    assert_runs("embm check screenshot.png " SCENE);

    desktop_do("key Right Right Right Left Down Up");
    assert_window_shows("0,10,0");
    desktop_do("mousemove 400 300 mousedown 1 mousemove 380 340 mousemove 360 380 mouseup 1");
    assert_window_shows("20,0,0");
    assert_runs("embm check screenshot.png " SCENE " --rotate 20,0,0");

    assert_int_equal(desktop_quit(), 0);
    assert_string_equal(assert_runs("cat stdout stderr"), "");
}

static void the_two_examples_pass_as_old_and_new(void **state)
{
    (void)state;
    static const char *const names[] = {"gl21", "gl33"};
    for (int i = 0; i < 2; i++) {
        desktop_launch(format("./%s", names[i]));
        assert_window_shows("0,0,0");
        assert_runs("cp screenshot.png %s.png", names[i]);
        assert_int_equal(desktop_quit(), 0);
    }
    print_message("%s", assert_runs("embm-tex diff gl21.png gl33.png --min-psnr 40"));
    assert_int_equal(run("embm-tex diff gl21.png gl33.png").status, 1);
    assert_int_equal(run("embm-tex diff gl21.png gl33.png --min-psnr 90").status, 1);
    assert_runs("embm-tex diff gl21.png gl21.png --min-psnr 1000");
}

static void assert_complains(const Example *example, const char *damage, const char *words)
{
    const Run result = run("rm -rf broken && mkdir broken && cp -r data shaders broken && "
                           "cd broken && %s && timeout 60 ../%s",
                           damage, example->name);
    assert_that(result.status == 1 && strstr(result.err, words), "%s: status %d: %s", damage,
                result.status, result.err);
}

static void a_bad_file_gets_a_message(void **state)
{
    const Example *example = *state;
    const char *fragment = format("%s/embm.frag", example->shaders);
    assert_complains(example, "rm -r data", "data/studs.raw: cannot be opened");
    assert_complains(example, "echo >data/room_ny.raw", "data/room_ny.raw: is too short");
    assert_complains(example, "echo >>data/studs.raw", "data/studs.raw: is too long");
    assert_complains(example, format("rm %s", fragment), format("%s: cannot be opened", fragment));
    assert_complains(example, format("echo oops >>%s", fragment), format("%s: 0:", fragment));
    assert_complains(example, format("sed -i s/main/other/ %s", fragment), "do not link");
}

static void an_old_driver_gets_a_message(void **state)
{
    need_mesa();
    if (*state == &gl21)
        assert_complains(*state, "export MESA_GL_VERSION_OVERRIDE=1.5", "needs OpenGL 2.1");
    else
        assert_complains(*state, "export " DRIVER_2004, "needs OpenGL 3.3; the driver has: 2.1");
}

static void the_port_reports_gl_errors(void **state)
{
    (void)state;
    assert_runs(
        "sed '/glBindVertexArray(/d; s/glutSwapBuffers();/if (aspect < 0) exit(0);/; "
        "s/^    GLenum error = .*/&\\naspect = -1; glutPostRedisplay();/' gl33.c >wrong.c && "
        "cc wrong.c -lglut -lGLEW -lGL -lm -o wrong");
    const Run result = run("timeout 60 ./wrong");
    assert_that(strstr(result.err, "GL_INVALID_OPERATION") && strstr(result.err, "GL error 0x0502"),
                "%s", result.err);
}

/* Each function of the original is in the port, in the same order. */
static void the_port_goes_function_for_function(void **state)
{
    (void)state;
    assert_runs("for name in gl21 gl33; do grep '^[a-z].*)$' $name.c >$name.txt; done && "
                "grep -q draw_ball gl21.txt && grep -Fxf gl21.txt gl33.txt | cmp - gl21.txt");
}

#define TEST_OF(example, test)                                                                     \
    (struct CMUnitTest)                                                                            \
    {                                                                                              \
#example ": " #test, test, NULL, NULL, &(example)                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_OF(gl21, the_window_passes_the_check_and_turns),
        TEST_OF(gl33, the_window_passes_the_check_and_turns),
        TEST_OF(gl21, a_bad_file_gets_a_message),
        TEST_OF(gl33, a_bad_file_gets_a_message),
        TEST_OF(gl21, an_old_driver_gets_a_message),
        TEST_OF(gl33, an_old_driver_gets_a_message),
        cmocka_unit_test(the_two_examples_pass_as_old_and_new),
        cmocka_unit_test(the_port_reports_gl_errors),
        cmocka_unit_test(the_port_goes_function_for_function),
    };
    return cmocka_run_group_tests(tests, examples_build, desktop_stop);
}
