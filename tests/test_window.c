/* The real window, under Xvfb. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/desktop.h"
#include "support/support.h"
#include "system/system.h"

#define EMBM "embm --gl-debug --size 240x180 "

/* Acts, waits for the picture to settle, and returns how far it now is from `picture`, which it
 * then replaces. */
static double change_after(const char *actions, Image *picture)
{
    if (*actions)
        desktop_do(actions);
    desktop_wait_for_rest();
    Image now = desktop_screenshot();
    const double rms = picture->data ? pictures_rms(picture, &now) : 0;
    image_free(picture);
    *picture = now;
    return rms;
}

/* Over the top half, which messages do not cover. `embm render` finds Xvfb too. */
static double distance_from_render(const Image *window, const char *options)
{
    assert_runs("embm render --size %dx%d %s -o render.png", window->width, window->height,
                options);
    Image render = picture_load("render.png"), top = *window;
    top.height = render.height /= 2;
    const double rms = pictures_rms(&top, &render);
    image_free(&render);
    return rms;
}

static void keys_and_drags_turn_it_on_the_2004_driver(void **state)
{
    (void)state;
    desktop_launch(DRIVER_2004 EMBM);
    Image picture = {0};
    change_after("", &picture);
    assert_true(change_after("key Home", &picture) > 5); /* the hint goes */
    assert_runs(DRIVER_2004 "embm render --size 240x180 -o home.png");
    Image home = picture_load("home.png");
    assert_true(pictures_rms(&picture, &home) < 0.5); /* so it has gathered all its samples */

    assert_true(change_after("key Right", &picture) > 3);
    assert_true(change_after("mousemove 120 90 mousedown 1 mousemove 120 120 sleep 0.3 mouseup 1",
                             &picture) > 3);
    assert_true(change_after("click 4", &picture) > 3);
    assert_true(change_after("mousedown 3 mousemove 160 120 mouseup 3", &picture) > 20);
    change_after("key Home", &picture);
    assert_true(pictures_rms(&picture, &home) < 0.5);
    image_free(&picture);
    image_free(&home);
    desktop_quit_cleanly();
}

static void drags_turn_it_the_way_the_hand_goes(void **state)
{
    (void)state;
    desktop_launch(EMBM "--samples 1");
    desktop_do("mousemove 120 90 mousedown 1 mousemove 156 90 sleep 0.3 mouseup 1");
    assert_memory_equal(desktop_printed("--rotate "), "0,30,0 ",
                        7); /* half of the trackball's radius */
    desktop_do("key Home key Down");
    assert_true(strtod(desktop_printed("--rotate "), NULL) > 4);
    desktop_quit_cleanly();
}

static void arrows_turn_it_as_fast_at_any_frame_rate(void **state)
{
    (void)state;
    static const char *const speeds[] = {"--renderer cpu --size 64x64", "--size 900x700"};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        desktop_launch(format("embm --samples 1 %s", speeds[i]));
        desktop_wait_for_rest();

        /* The hold is timed, not assumed, since a busy machine stretches it. */
        const double start = system_seconds();
        desktop_do("keydown Down sleep 1.2 keyup Down");
        const double longest = system_seconds() - start;
        const double degrees = fmod(strtod(desktop_printed("--rotate "), NULL) + 360, 360);
        assert_that(degrees > 90 * 0.9 && degrees < 90 * (longest + 0.4), "%g degrees", degrees);
        assert_int_equal(desktop_quit(), 0);
    }
}

/* Whether the picture changes more often than a few moves of the pointer could make it. Two
 * screenshots would not tell: the ball looks the same every sixteenth of a turn. */
static bool keeps_moving(void)
{
    enum { CHANGES = 12, STILLS = 50 };
    Image last = desktop_screenshot();
    int changes = 0;
    for (int stills = 0; changes < CHANGES && stills < STILLS;) {
        Image now = desktop_screenshot();
        const bool changed = pictures_rms(&last, &now) > 0;
        changes += changed;
        stills = changed ? 0 : stills + 1;
        image_free(&last);
        last = now;
    }
    image_free(&last);
    return changes == CHANGES;
}

static void flick_and_space_keep_it_spinning(void **state)
{
    (void)state;
    desktop_launch(EMBM "--samples 1 --renderer cpu");
    desktop_wait_for_rest();

    desktop_do_in_one_frame("mousemove 60 90 mousedown 1 mousemove 70 90 mousemove 80 90 "
                            "mousemove 90 90 mousemove 99 90 mouseup 1");
    assert_true(keeps_moving());
    desktop_do("key space");
    desktop_wait_for_rest();

    desktop_do("key space");
    assert_true(keeps_moving());
    desktop_do("key space");
    desktop_wait_for_rest();
    desktop_quit_cleanly();
}

static void printed_command_and_screenshot_give_the_windows_picture(void **state)
{
    (void)state;
    assert_runs("cp $ROOT/data/ripples.raw \"it's 100%% \\$x.raw\" && echo taken >embm-001.png");
    desktop_launch(EMBM "--height \"it's 100% \\$x.raw\"");
    Image picture = {0};
    change_after(
        "key o key m key c key f key w key plus key Up key Left click 5 mousemove 9 9 mousedown 3 "
        "mousemove 40 30 mouseup 3 key shift+p key s",
        &picture);
    assert_runs("eval \"$(sed 's/^embm/embm render -o printed.png/' stdout)\" && "
                "embm render @embm-001.options -o saved.png && cmp printed.png saved.png && "
                "embm-tex diff saved.png embm-002.png && grep -q taken embm-001.png");
    assert_non_null(strstr(assert_runs("cat stdout"), "--shape torus"));
    assert_true(distance_from_render(&picture, "@embm-001.options") < 0.5);
    image_free(&picture);
    desktop_quit_cleanly();
}

static void tab_and_the_divider_show_each_renderer(void **state)
{
    (void)state;
    /* The legacy renderer gets a shader that paints the object green. */
    assert_runs("rm -rf green && cp -r $ROOT/shaders/glsl120 green && "
                "sed -i 's/gl_FragColor = .*/gl_FragColor = vec4(0, 1, 0, 1);/' green/embm.frag");
    desktop_launch(EMBM "--shaders green --rotate 10,20,30 --samples 4");
    Image picture = {0};
    change_after("key x", &picture);
    assert_true(pixel_at(&picture, 100, 90)[1] == 255 && pixel_at(&picture, 140, 90)[1] < 200);
    change_after("mousemove 120 90 mousedown 1 mousemove 160 90 mouseup 1", &picture);
    assert_int_equal(pixel_at(&picture, 140, 90)[1], 255);
    desktop_do("key x");
    static const char *const names[] = {"core", "es", "cpu"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        change_after("key Tab", &picture);
        assert_true(distance_from_render(
                        &picture, format("--rotate 10,20,30 --samples 4 --renderer %s", names[i])) <
                    0.5);
        assert_memory_equal(desktop_printed("--renderer "), names[i], strlen(names[i]));
    }
    image_free(&picture);
    desktop_quit_cleanly();
}

static void poor_and_strict_drivers_show_the_picture_and_the_help(void **state)
{
    (void)state;
    need_mesa();
    static const char *const cases[][2] = {
        {"MESA_GL_VERSION_OVERRIDE=3.3FC", "--renderer core"},
        {"MESA_GLES_VERSION_OVERRIDE=3.0", "--renderer es"},
        {"MESA_GL_VERSION_OVERRIDE=1.1 MESA_EXTENSION_MAX_YEAR=1996", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        desktop_launch(
            format("%s " EMBM "--size 640x300 --samples 1 %s", cases[i][0], cases[i][1]));
        Image picture = {0};
        change_after("key Home", &picture);
        const char *renderer = *cases[i][1] ? cases[i][1] : "--renderer cpu";
        assert_true(distance_from_render(&picture, format("--samples 1 %s", renderer)) < 0.5);
        assert_true(change_after("key h", &picture) > 30);
        image_free(&picture);
        assert_int_equal(desktop_quit(), 0);
    }
    assert_non_null(strstr(assert_runs("cat stderr"), "OpenGL 1.1"));
    assert_refused("has OpenGL 2.1", DRIVER_2004 "embm --renderer core");
    assert_refused("has OpenGL 1.5", "MESA_GL_VERSION_OVERRIDE=1.5 embm --renderer legacy");
}

static void broken_files_leave_the_old_picture_and_mended_ones_arrive(void **state)
{
    (void)state;
    assert_runs("rm -rf mine && cp -r $ROOT/shaders/glsl120 mine && embm-tex convert "
                "$ROOT/data/studs.raw -o h.png "
                "&& embm-tex convert $ROOT/data/ripples.raw -o next.png");
    desktop_launch("embm --size 640x480 --samples 1 --shaders mine --height h.png");
    static const struct {
        const char *edit, *wanted, *complaint;
    } steps[] = {
        {"head -c 300 next.png >h.png", "", "h.png"},
        {"cp next.png h.png", "--height ripples", NULL},
        {"sed -i '21s/^/oops/' mine/embm.frag", "--height ripples", "mine/embm.frag:21"},
        {"sed -i '21s/oops//; s/lit + //' mine/embm.frag",
         "--height ripples --material mirror --specular .3,.3,.3", NULL},
    };
    Image picture = {0};
    change_after("key Home", &picture);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert_runs("%s", steps[i].edit);
        assert_true(change_after("", &picture) > 3); /* a message, or the new picture */
        assert_true(distance_from_render(&picture, format("--samples 1 %s", steps[i].wanted)) <
                    0.5);
        assert_true(!steps[i].complaint || strstr(assert_runs("cat stderr"), steps[i].complaint));
    }
    image_free(&picture);
    assert_int_equal(desktop_quit(), 0);
}

static void faces_that_go_and_come_back_are_loaded(void **state)
{
    (void)state;
    assert_runs(
        "mkdir sky && embm-tex cube $ROOT/data/room_px.raw --size 32 --layout faces -o sky/s.png");
    desktop_launch(EMBM "--samples 1 --env sky");
    Image picture = {0};
    change_after("key Home", &picture);
    assert_runs("mv sky/s_px.png away.png");
    assert_true(change_after("", &picture) > 3);
    assert_runs("mv away.png sky/s_px.png");
    change_after("", &picture);
    assert_true(distance_from_render(&picture, "--samples 1 --env sky") < 0.5);
    image_free(&picture);
    assert_int_equal(desktop_quit(), 0);
}

static void a_meshs_own_maps_follow_the_keys(void **state)
{
    (void)state;
    assert_runs("rm -f embm-0* && cp $ROOT/data/room_pz.raw c.raw && embm-tex convert "
                "$ROOT/data/studs.raw -o own.png && "
                "printf 'newmtl m\\nmap_Kd c.raw\\nmap_bump own.png\\n' >q.mtl && "
                "printf 'mtllib q.mtl\\nusemtl m\\nv 0 0 0\\nv 1 0 0\\nv 1 1 0\\nvt 0 0\\nvt 1 "
                "0\\nvt 1 1\\nf 1/1 2/2 3/3\\n' >q.obj");
    desktop_launch(EMBM "--samples 1 --mesh q.obj --color test");
    desktop_do("key c sleep 0.2 key plus key plus key plus key shift+p key s");
    desktop_wait_for_rest();
    assert_runs(
        "grep -q 'depth 0.08' embm-001.options && embm render @embm-001.options -o saved.png && "
        "embm-tex diff saved.png embm-001.png");
    desktop_quit_cleanly();
}

static void held_keys_and_caps_lock_act_once_and_forwards(void **state)
{
    (void)state;
    desktop_launch(EMBM "--samples 1");
    desktop_wait_for_rest();
    desktop_do("keydown m sleep 1.2 keyup m key Caps_Lock key m");
    desktop_wait_for_rest();
    desktop_do("key Caps_Lock");
    assert_memory_equal(desktop_printed("--material "), "gold", 4);
    desktop_quit_cleanly();
}

static void a_slow_frame_neither_loses_presses_nor_adds_any(void **state)
{
    (void)state;
    desktop_launch(EMBM "--samples 1");
    desktop_wait_for_rest();
    desktop_do_in_one_frame("key plus key plus keydown minus sleep 1 keyup minus");
    assert_memory_equal(desktop_printed("--depth "), "0.06", 4);
    desktop_quit_cleanly();
}

static void a_held_key_on_the_keypad_acts_once_too(void **state)
{
    (void)state;
    desktop_launch(EMBM "--samples 1");
    desktop_wait_for_rest();
    desktop_do("keydown KP_Add sleep 1.2 keyup KP_Add");
    assert_memory_equal(desktop_printed("--depth "), "0.06", 4);
    desktop_quit_cleanly();
}

static void an_arrow_that_is_let_go_over_another_window_stops(void **state)
{
    (void)state;
    desktop_launch(EMBM "--samples 1 --renderer cpu");
    desktop_wait_for_rest();
    desktop_do("keydown Down");
    assert_true(keeps_moving());
    desktop_do("mousemove 1200 900 keyup Down mousemove 0 0");
    desktop_wait_for_rest();
    desktop_quit_cleanly();
}

static void digits_pick_maps_and_resizing_keeps_the_aspect(void **state)
{
    (void)state;
    desktop_launch(EMBM "--samples 1 --height tiles --height ripples --height hammered");
    Image picture = {0};
    desktop_do("key 2 windowsize $WINDOW 1 1 sleep 0.3 key h key h windowsize $WINDOW 150 400");
    change_after("", &picture);
    assert_true(picture.width == 150 &&
                distance_from_render(&picture, "--samples 1 --height hammered") < 0.5);
    image_free(&picture);
    desktop_quit_cleanly();
}

/* --gl-debug reports GL objects that were left behind, and the sanitizer build does so for memory.
 */
/* GL 2.1 without shader model 4, and a cube map of 128 MB. */
static void cpu_takes_over_what_is_too_much_for_the_card(void **state)
{
    (void)state;
    need_mesa();
    assert_runs("embm-tex cube $ROOT/data/room_px.raw --layout strip --size 2048 -o huge.tga");
    desktop_launch(DRIVER_2004 "embm --size 640x480 --env huge.tga");
    Image picture = {0};
    change_after("", &picture);
    assert_true(distance_from_render(&picture, "--renderer cpu --env huge.tga") < 0.5);
    assert_non_null(strstr(desktop_printed("--renderer"), "cpu"));
    image_free(&picture);
    assert_int_equal(desktop_quit(), 0);
}

/* Without -noreset, a server starts again when its last client leaves, and meanwhile refuses new
 * ones. */
static void display_stays_open_until_glut_has_it(void **state)
{
    (void)state;
    assert_runs("xvfb-run -a -e server.log -s '-audit 2' timeout 1 embm --size 64x48; "
                "test $? = 124");
    assert_string_equal(
        assert_runs("grep -oE 'client [0-9]+ (dis)?connected' server.log | head -n 2"),
        "client 1 connected\nclient 2 connected\n");
}

static void random_input_breaks_nothing(void **state)
{
    (void)state;
    static const char *const keys[] = {
        "o",  "b",    "c",     "e",      "m",           "t",       "d",       "f",    "w",
        "v",  "a",    "x",     "r",      "h",           "Tab",     "space",   "Home", "Left",
        "Up", "plus", "minus", "0",      "3",           "9",       "F2",      "z",    "n",
        "k",  "y",    "g",     "period", "bracketleft", "shift+o", "shift+v",
    };
    desktop_launch(EMBM "--samples 2");
    uint64_t seed = 2;
    for (int batch = 0; batch < 40; batch++) {
        char actions[8192] = "";
        for (int i = 0; i < 75; i++) {
            const uint32_t kind = random_next(&seed) % 20, a = random_next(&seed),
                           b = random_next(&seed);
            if (kind < 13)
                text_append(actions, sizeof actions, "key --delay 1 %s ", keys[a % COUNT_OF(keys)]);
            else if (kind < 19)
                text_append(actions, sizeof actions,
                            "mousedown %u mousemove %u %u mouseup %u mousemove 0 0 ", 1 + a % 5,
                            b % 400, b / 400 % 300, 1 + a % 5);
            else
                text_append(actions, sizeof actions, "windowsize $WINDOW %u %u ", 1 + a % 300,
                            1 + b % 200);
        }
        desktop_do(actions);
    }
    desktop_quit_cleanly();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_and_drags_turn_it_on_the_2004_driver),
        cmocka_unit_test(drags_turn_it_the_way_the_hand_goes),
        cmocka_unit_test(arrows_turn_it_as_fast_at_any_frame_rate),
        cmocka_unit_test(flick_and_space_keep_it_spinning),
        cmocka_unit_test(printed_command_and_screenshot_give_the_windows_picture),
        cmocka_unit_test(tab_and_the_divider_show_each_renderer),
        cmocka_unit_test(poor_and_strict_drivers_show_the_picture_and_the_help),
        cmocka_unit_test(broken_files_leave_the_old_picture_and_mended_ones_arrive),
        cmocka_unit_test(faces_that_go_and_come_back_are_loaded),
        cmocka_unit_test(a_meshs_own_maps_follow_the_keys),
        cmocka_unit_test(held_keys_and_caps_lock_act_once_and_forwards),
        cmocka_unit_test(a_slow_frame_neither_loses_presses_nor_adds_any),
        cmocka_unit_test(a_held_key_on_the_keypad_acts_once_too),
        cmocka_unit_test(an_arrow_that_is_let_go_over_another_window_stops),
        cmocka_unit_test(digits_pick_maps_and_resizing_keeps_the_aspect),
        cmocka_unit_test(cpu_takes_over_what_is_too_much_for_the_card),
        cmocka_unit_test(display_stays_open_until_glut_has_it),
        cmocka_unit_test(random_input_breaks_nothing),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
