/* The panel and the mouse in the real window, at two densities; and the controls of the scenes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <cglm/types.h>

#include "base/memory.h"
#include "support/desktop.h"
#include "support/support.h"

#define EMBM "embm --gl-debug --samples 1 "

/* At 96 dpi the panel is 270 pixels wide, or half of a smaller window, and a line is 20 high. */
enum { LINE = 20 };

/* The panel's lines in a window of 400 x 300, where only one section is unfolded at a time. */
enum { MATERIAL = 3, EXPOSURE = 6, BUMPS_TITLE = 8, STRENGTH = 3, TILES = 4 };

static void launch_at(int scale, const char *options)
{
    assert_runs("echo 'Xft.dpi: %d' >resources", 96 * scale);
    desktop_launch(format("XENVIRONMENT=resources " EMBM "%s", options));
    desktop_wait_for_rest();
}

static void line_click(int scale, int line, int button)
{
    desktop_do(
        format("mousemove %d %d click %d", 300 * scale, (line * LINE + LINE / 2) * scale, button));
}

static void assert_printed(const char *option, const char *value)
{
    const char *found = desktop_printed(format("%s ", option));
    assert_that(strcspn(found, " \n") == strlen(value) && !strncmp(found, value, strlen(value)),
                "%s is %s, not %s", option, found, value);
}

static double printed_number(const char *option, int index)
{
    char *text = (char *)desktop_printed(format("%s ", option));
    double number = strtod(text, &text);
    while (index-- > 0)
        number = strtod(text + 1, &text);
    return number;
}

/* Over the top two thirds of the picture, which messages do not cover. */
static double distance_from_render(const Image *window, int width, const char *options)
{
    assert_runs("embm render --samples 1 --size %dx%d %s -o render.png", width, window->height,
                options);
    Image render = picture_load("render.png");
    double squares = 0;
    const int rows = window->height * 2 / 3;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < 3; c++)
                squares += pow(pixel_at(window, x, y)[c] - pixel_at(&render, x, y)[c], 2);
    image_free(&render);
    return sqrt(squares / (3.0 * rows * width));
}

static void mouse_alone_changes_settings_at_96_and_192_dpi(void **state)
{
    (void)state;
    for (int scale = 1; scale <= 2; scale++) {
        launch_at(scale, "--size 400x300");
        desktop_do("mousemove 20 20 click 3");
        line_click(scale, MATERIAL, 1);
        line_click(scale, MATERIAL, 1);
        line_click(scale, MATERIAL, 4);
        line_click(scale, MATERIAL, 3);
        line_click(scale, EXPOSURE, 5);
        line_click(scale, BUMPS_TITLE, 1);
        line_click(scale, STRENGTH, 4);
        line_click(scale, TILES, 5);
        desktop_wait_for_rest();

        /* The whole picture lies beside the panel. */
        Image shown = desktop_screenshot();
        assert_true(shown.width == 400 * scale && shown.height == 300 * scale);
        assert_true(
            distance_from_render(&shown, 200 * scale,
                                 "--material gold --exposure -0.5 --depth 0.06 --tiles 4x2") < 0.5);
        image_free(&shown);
        assert_printed("--size", "200x300");
        desktop_do("mousemove 20 20 click 3");
        desktop_wait_for_rest();
        assert_printed("--size", "400x300");
        desktop_quit_cleanly();
    }
}

/* The share of bright pixels in the panel, which are its text. */
static double ink_share(int scale, Image *shown)
{
    launch_at(scale, "--size 400x300 --renderer cpu");
    desktop_do("key F1");
    desktop_wait_for_rest();
    *shown = desktop_screenshot();
    desktop_quit_cleanly();
    double ink = 0;
    for (int y = 0; y < 14 * LINE * scale; y++)
        for (int x = 200 * scale; x < 400 * scale; x++)
            ink += fmax(pixel_at(shown, x, y)[2] - 50, 0) / 200;
    return ink / (200 * 14 * LINE * scale * scale);
}

static void text_on_a_dense_screen_is_the_same_text_twice_as_large(void **state)
{
    (void)state;
    Image usual, dense;
    const double ink = ink_share(1, &usual), dense_ink = ink_share(2, &dense);
    assert_true(ink > 0.02 && fabs(dense_ink / ink - 1) < 0.25);
    double difference = 0;
    for (int y = 0; y < 14 * LINE; y++) {
        for (int x = 200; x < 400; x++) {
            int sum = 0;
            for (int i = 0; i < 4; i++)
                sum += pixel_at(&dense, 2 * x + i % 2, 2 * y + i / 2)[2];
            difference += fabs(sum / 4.0 - pixel_at(&usual, x, y)[2]);
        }
    }
    difference /= 200 * 14 * LINE;
    assert_that(difference < 0.7 * 255 * ink, "%g apart, with %g of ink", difference, 255 * ink);
    image_free(&usual);
    image_free(&dense);
}

/* In a window with room for every section, a notch of the wheel goes over each line in turn. */
static void wheel_changes_settings_and_gives_no_command(void **state)
{
    (void)state;
    launch_at(1, "--size 400x1100 --renderer cpu --shape plane --env-yaw 1");
    desktop_do("key h");
    for (int line = 2; line < 54; line++) /* all but the scene, which would undo the others */
        line_click(1, line, 4);
    desktop_do("key space");
    desktop_wait_for_rest();
    static const char *const changed[] = {
        "--shape",      "--material", "--color",      "--env",      "--exposure",  "--height",
        "--depth",      "--tiles",    "--terraces",   "--normal-y", "--technique", "--bump-matrix",
        "--env-coords", "--combine",  "--light",      "--distance", "--fov",       "--pan",
        "--view",       "--filter",   "--anisotropy", "--wrap"};
    const char *line = desktop_printed("embm");
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        assert_that(strstr(line, format("%s ", changed[i])), "no %s in %s", changed[i], line);
    assert_string_equal(assert_runs("wc -l <stdout; ls embm-0* 2>/dev/null | wc -l"), "1\n0\n");
    desktop_quit_cleanly();
}

static void object_follows_a_pan_and_the_light_a_drag(void **state)
{
    (void)state;
    launch_at(1, "--size 300x300 --renderer cpu");
    desktop_do("mousemove 150 150 mousedown 2 mousemove 180 150 mouseup 2 "
               "keydown Shift_L mousedown 1 mousemove 180 135 mouseup 1 keyup Shift_L");
    const double a_pixel = 2 * 3 * tan(GLM_PI / 6) / 300;
    assert_true(fabs(printed_number("--pan", 0) - 30 * a_pixel) < 1e-3);
    assert_true(fabs(printed_number("--pan", 1) - 15 * a_pixel) < 1e-3);

    desktop_do("key Home mousemove 200 150 keydown Shift_L mousedown 3 mousemove 100 150 mouseup 3 "
               "keyup Shift_L");
    const double x = printed_number("--light", 0), z = printed_number("--light", 2) + 3;
    assert_true(fabs(atan2(x, z) - (atan2(4, 9) - GLM_PI / 3)) < 1e-3);
    assert_true(fabs(hypot(x, z) - hypot(4, 9)) < 1e-2 && printed_number("--light", 1) == 5);
    assert_printed("--size", "300x300"); /* that was no right click */
    desktop_quit_cleanly();
}

static void scenes_follow_their_key_and_the_clock_pauses(void **state)
{
    (void)state;
    launch_at(1, "--size 200x240 --renderer cpu");
    desktop_do("key n");
    const double early = printed_number("--time", 0);
    desktop_do("sleep 0.3 key z");
    desktop_wait_for_rest();
    assert_string_equal(
        assert_runs("xdotool getwindowname $WINDOW | grep -c '^embm water:.*, paused$'"), "1\n");
    Image shown = desktop_screenshot();
    const char *time = desktop_printed("--time ");
    assert_true(strtod(time, NULL) > early);
    assert_true(distance_from_render(&shown, 200,
                                     format("--scene water --renderer cpu --time %.*s",
                                            (int)strcspn(time, " \n"), time)) < 0.5);
    image_free(&shown);

    const double strength = printed_number("--bump-matrix", 0);
    desktop_do("key period");
    assert_true(fabs(printed_number("--bump-matrix", 0) / strength - 1.25) < 1e-3);
    desktop_quit_cleanly();
}

static void assert_title_holds(const char *words)
{
    desktop_wait_for_rest();
    const char *title = assert_runs("xdotool getwindowname $WINDOW");
    assert_that(strstr(title, words), "no '%s' in %s", words, title);
}

/* Only the second part of this mesh has a bump map. */
static void title_and_strength_follow_the_bumps_that_are_drawn(void **state)
{
    (void)state;
    assert_runs(
        "embm-tex normal $ROOT/data/tiles.raw -o normals.png && "
        "printf 'newmtl a\\nnewmtl b\\nnorm normals.png\\n' >half.mtl && "
        "printf 'mtllib half.mtl\\nv 0 0 0\\nv 1 0 0\\nv 1 1 0\\nv 0 1 0\\nvt 0 0\\nvt 1 0\\n"
        "vt 1 1\\nusemtl a\\nf 1/1 2/2 3/3\\nusemtl b\\nf 1/1 3/2 4/3\\n' >half.obj");
    launch_at(1, "--size 200x150 --renderer cpu --mesh half.obj");
    assert_title_holds("half.obj, the mesh's own,");
    desktop_do("key plus");
    assert_printed("--bump-scale", "1.25");
    desktop_do("key d");
    assert_title_holds("half.obj, studs, dudv");
    desktop_do("key d key o");
    assert_title_holds("sphere, studs, reflect");
    desktop_do("key b");
    assert_title_holds("sphere, tiles,");
    desktop_quit_cleanly();
}

static void strength_of_a_dudv_file_is_its_matrix(void **state)
{
    (void)state;
    assert_runs("embm-tex dudv $ROOT/data/tiles.raw -o game.dds");
    launch_at(1, "--size 200x150 --renderer cpu --dudv game.dds");
    desktop_do("key plus");
    assert_title_holds("sphere, game.dds, dudv");
    assert_printed("--bump-matrix", "0.625,0,0,0.625");
    desktop_quit_cleanly();
}

/* The water's distance lies inside any other shape. */
static void another_object_in_a_scene_is_seen_from_outside(void **state)
{
    (void)state;
    desktop_launch(EMBM "--size 200x150 --renderer cpu --scene water");
    desktop_do("key z key o");
    assert_string_equal(desktop_printed("--distance "), "");
    desktop_do("key shift+o");
    assert_printed("--distance", "0.23");
    desktop_quit_cleanly();
}

static void mistake_shows_beside_the_correct_picture(void **state)
{
    (void)state;
    launch_at(1, "--size 300x200 --renderer cpu --mistake normal-y-flipped");
    desktop_do("key Home");
    desktop_wait_for_rest();
    Image shown = desktop_screenshot();
    assert_runs("embm render --size 300x200 --samples 1 --renderer cpu -o right.png && "
                "embm render --size 300x200 --samples 1 --mistake normal-y-flipped -o wrong.png");
    Image right = picture_load("right.png"), wrong = picture_load("wrong.png");
    assert_true(pictures_rms(&right, &wrong) > 3);
    for (int y = 50; y < 200; y++) /* below the two labels */
        for (int x = 0; x < 300; x++)
            if (abs(x - 150) > 2)
                assert_memory_equal(pixel_at(&shown, x, y),
                                    pixel_at(x < 150 ? &right : &wrong, x, y), 3);
    assert_non_null(
        strstr(assert_runs("xdotool getwindowname $WINDOW"), "wrong: normal-y-flipped"));
    image_free(&shown);
    image_free(&right);
    image_free(&wrong);
    desktop_quit_cleanly();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mouse_alone_changes_settings_at_96_and_192_dpi),
        cmocka_unit_test(text_on_a_dense_screen_is_the_same_text_twice_as_large),
        cmocka_unit_test(wheel_changes_settings_and_gives_no_command),
        cmocka_unit_test(object_follows_a_pan_and_the_light_a_drag),
        cmocka_unit_test(scenes_follow_their_key_and_the_clock_pauses),
        cmocka_unit_test(title_and_strength_follow_the_bumps_that_are_drawn),
        cmocka_unit_test(strength_of_a_dudv_file_is_its_matrix),
        cmocka_unit_test(another_object_in_a_scene_is_seen_from_outside),
        cmocka_unit_test(mistake_shows_beside_the_correct_picture),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
