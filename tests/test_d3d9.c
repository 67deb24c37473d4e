/* embm against Direct3D 9's texture stages, as Wine runs examples/d3d9.c. */
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "d3d9/trial.h"
#include "scene/camera.h"
#include "scene/settings.h"
#include "support/desktop.h"
#include "support/support.h"
#include "support/wine.h"

/* Values of D3DFORMAT. A DDS file may have one in place of its FourCC. */
enum { X8R8G8B8 = 22, V8U8 = 60, L6V5U5 = 61, X8L8V8U8 = 62 };

/* Each combiner with each format, without and with gloss; then each format in D3DTOP_BUMPENVMAP. */
enum { COMBINERS = 4, FORMATS = 3, PLAIN = 2 * COMBINERS * FORMATS, TRIALS = PLAIN + FORMATS };

static const double AGREEMENT = 42; /* dB */

static const char *options[TRIALS];
static uint64_t seed = 9;

static float between(double low, double high)
{
    return (float)random_between(&seed, low, high);
}

static int whole_between(int low, int high)
{
    return low + (int)(random_next(&seed) % (uint32_t)(high - low + 1));
}

/* Fills a map with random bytes from `low` to `high`, and returns the name of its DDS file. */
static const char *map_make(TrialMap *map, int format_code, int low, int high)
{
    static int count;
    map->format = format_code;
    map->texel_size = format_code == V8U8 || format_code == L6V5U5 ? 2 : 4;
    const size_t size = (size_t)map->texel_size * TRIAL_SIDE * TRIAL_SIDE;
    for (size_t i = 0; i < size; i++)
        map->texels[i] = (uint8_t)whole_between(low, high);

    uint32_t file[32 + TRIAL_SIDE * TRIAL_SIDE] = {
        0x20534444,   124, 0x1007, TRIAL_SIDE, TRIAL_SIDE, [19] = 32, 4, (uint32_t)format_code,
        [27] = 0x1000};
    memcpy(file + 32, map->texels, size);
    const char *name = format("map%d.dds", count++);
    write_file(scratch(name), file, 128 + size);
    return name;
}

/* Each of these sets a part of a trial at random, and returns the same as embm's options. */

/* Each stage clamps its result, which embm does not, so base + e stays under 1 before the light. */
static const char *maps_choose(Trial *trial, int format_code, bool gloss)
{
    const int brightest = trial->combine == COMBINE_BEFORE_LIGHT ? 127 : 255;
    const char *bumps = map_make(&trial->maps[TRIAL_BUMPS], format_code, 0, 255);
    const char *picture = map_make(&trial->maps[TRIAL_ENVIRONMENT], X8R8G8B8, 0, brightest);
    const char *base = map_make(&trial->maps[TRIAL_BASE], X8R8G8B8, 40, brightest);
    return format("--dudv %s --env2d %s --color %s %s%s", bumps, picture, base,
                  gloss ? "--gloss " : "",
                  gloss ? map_make(&trial->maps[TRIAL_GLOSS], X8R8G8B8, 100, 255) : "");
}

/* Where the map has a luminance channel, the scale and offset reach past both ends of the clamp. */
static const char *bumps_choose(Trial *trial)
{
    float *m = trial->matrix, *luminance = trial->luminance;
    for (int i = 0; i < 4; i++)
        m[i] = between(0.01, 0.04) * (whole_between(0, 1) ? 1.0f : -1.0f);
    const bool has_luminance = trial->maps[TRIAL_BUMPS].format != V8U8;
    luminance[0] = has_luminance ? between(1.3, 1.6) : between(0.2, 0.4);
    luminance[1] = has_luminance ? between(-0.2, -0.1) : between(0.3, 0.4);
    trial->time = between(1, 20);
    trial->spin = (between(1, 5) + 2 * GLM_PIf * (float)whole_between(-3, 2)) / trial->time;
    trial->scroll[0] = between(-1, 1);
    trial->scroll[1] = between(-1, 1);
    return format("--bump-matrix %f,%f,%f,%f --luminance %f,%f --time %f --bump-spin %f "
                  "--scroll %f,%f",
                  m[0], m[1], m[2], m[3], trial->plain_bumps ? 0 : luminance[0],
                  trial->plain_bumps ? 1 : luminance[1], trial->time, glm_deg(trial->spin),
                  trial->scroll[0], -trial->scroll[1]);
}

static const char *material_choose(Trial *trial)
{
    const float *a = trial->ambient, *d = trial->diffuse;
    const int32_t *s = trial->specular;
    for (int i = 0; i < 3; i++) {
        trial->ambient[i] = between(0.1, 0.3);
        trial->diffuse[i] = between(0.4, 0.7);
        trial->specular[i] = whole_between(170, 255);
    }
    return format("--ambient %f,%f,%f --diffuse %f,%f,%f --specular %f,%f,%f --combine %s", a[0],
                  a[1], a[2], d[0], d[1], d[2], s[0] / 255.0, s[1] / 255.0, s[2] / 255.0,
                  combine_names[trial->combine]);
}

/* The plane fills the picture, so no background pads the figures. */
static const char *view_choose(Trial *trial)
{
    static const char *const coords[] = {"sphere", "uv", "screen"};
    float turn[3];
    for (int i = 0; i < 3; i++)
        turn[i] = between(-20, 20);
    const mat4s world =
        glms_mat4_mul(glms_translate_make((vec3s){{0, 0, -1.2f}}), rotation_from_degrees(turn));
    memcpy(trial->world, world.raw, sizeof trial->world);
    trial->slope_y = tanf(glm_rad(20));
    trial->tiles = (float)whole_between(1, 3);
    trial->bump_tiles = (float)whole_between(1, 3);
    trial->env_tiles = trial->coords == 1 ? (float)whole_between(1, 2) : 1;
    return format(
        "--shape plane --distance 1.2 --fov 40 --rotate %f,%f,%f --env-coords %s "
        "--env-wrap %s --tiles %gx%g --bump-tiles %gx%g %s",
        turn[0], turn[1], turn[2], coords[trial->coords], trial->coords == 1 ? "repeat" : "clamp",
        trial->tiles, trial->tiles, trial->bump_tiles, trial->bump_tiles,
        trial->coords == 1 ? format("--env-tiles %gx%g", trial->env_tiles, trial->env_tiles) : "");
}

static void trials_write(void)
{
    static Trial trials[TRIALS];
    for (int i = 0; i < TRIALS; i++) {
        Trial *trial = &trials[i];
        trial->combine = i / FORMATS % COMBINERS;
        trial->coords = (i + i / FORMATS) % 3;
        trial->plain_bumps = i >= PLAIN;
        const char *maps = maps_choose(trial, V8U8 + i % FORMATS, i / (FORMATS * COMBINERS) == 1);
        const char *bumps = bumps_choose(trial), *material = material_choose(trial);
        options[i] = format("%s %s %s %s --size %dx%d --filter linear --samples 1", maps, bumps,
                            material, view_choose(trial), TRIAL_WIDTH, TRIAL_HEIGHT);
    }
    write_file(scratch("trials"), trials, sizeof trials);
}

static void program_build(const char *source, const char *name)
{
    assert_runs("x86_64-w64-mingw32-gcc -std=c11 -Wall -Wextra -Wshadow -Werror \"$ROOT/%s\" -o %s "
                "-ld3d9",
                source, name);
}

static void trials_draw(void)
{
    wine_require();
    if (options[0])
        return;
    trials_write();
    program_build("tests/d3d9/draw_trials.c", "draw_trials.exe");
    assert_runs("wine draw_trials.exe");
}

static double psnr_of(int trial, int driver, const char *more_options)
{
    Image theirs = picture_load(format("%d.ppm", trial));
    Image ours = driver_render(driver, format("%s %s", options[trial], more_options));
    const double psnr = 20 * log10(255 / pictures_rms(&theirs, &ours));
    image_free(&theirs);
    image_free(&ours);
    return psnr;
}

static void renderer_agrees(int driver)
{
    trials_draw();
    double worst[FORMATS] = {INFINITY, INFINITY, INFINITY};
    for (int i = 0; i < TRIALS; i++) {
        const double psnr = psnr_of(i, driver, "");
        assert_that(psnr >= AGREEMENT, "%s: %.1f dB with %s", test_drivers[driver].name, psnr,
                    options[i]);
        worst[i % FORMATS] = fmin(worst[i % FORMATS], psnr);
    }
    print_message("%s: at worst %.1f dB with V8U8, %.1f with L6V5U5 and %.1f with X8L8V8U8\n",
                  test_drivers[driver].name, worst[0], worst[1], worst[2]);
}

static void cpu_renderer_agrees(void **state)
{
    (void)state;
    renderer_agrees(ON_CPU);
}

static void gl_renderers_agree(void **state)
{
    (void)state;
    need_gl();
    renderer_agrees(ON_LLVMPIPE);
    renderer_agrees(ON_CORE);
    renderer_agrees(ON_ES);
}

/* The trials are sharp enough to show a wrong state, the bumps' small shifts included. */
static void wrong_states_disagree(void **state)
{
    (void)state;
    static const char *const mistakes[] = {"--bump-matrix 0,0,0,0", "--bump-spin 0", "--scroll 0,0",
                                           "--luminance 0,1", "--combine before-light"};
    trials_draw();
    for (int trial = 0; trial < FORMATS; trial++) {
        for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
            const double psnr = psnr_of(trial, ON_CPU, mistakes[i]);
            assert_that(psnr < AGREEMENT - 5, "trial %d passes with %s, at %.1f dB", trial,
                        mistakes[i], psnr);
        }
    }
}

/* How much two screenshots differ over eight rows. */
static double rows_rms(const Image *a, const Image *b, int top)
{
    Image rows[2] = {*a, *b};
    for (int i = 0; i < 2; i++) {
        rows[i].data = image_row(&rows[i], top);
        rows[i].height = 8;
    }
    return pictures_rms(&rows[0], &rows[1]);
}

static void example_shows_moving_water_under_a_still_sky(void **state)
{
    (void)state;
    wine_require();
    program_build("examples/d3d9.c", "d3d9.exe");
    const Run elsewhere = run("wine d3d9.exe");
    assert_true(elsewhere.status == 2 && strstr(elsewhere.err, "from the project's root"));

    assert_runs("ln -s \"$ROOT/data\" data");
    desktop_launch("wine d3d9.exe");
    Image last = desktop_screenshot();
    bool moving = false;
    for (int tries = 0; tries < 300 && !moving; tries++) {
        Image next = desktop_screenshot();
        moving = next.width == last.width && next.height == last.height &&
                 rows_rms(&last, &next, 200) == 0 && rows_rms(&last, &next, 330) > 1;
        image_free(&last);
        last = next;
    }
    image_free(&last);
    assert_true(moving);
    desktop_do("windowfocus $WINDOW mousemove 100 100");
    assert_int_equal(desktop_quit(), 0);
}

static int group_end(void **state)
{
    wine_stop();
    return desktop_stop(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_renderer_agrees),
        cmocka_unit_test(gl_renderers_agree),
        cmocka_unit_test(wrong_states_disagree),
        cmocka_unit_test(example_shows_moving_water_under_a_still_sky),
    };
    return cmocka_run_group_tests(tests, desktop_start, group_end);
}
