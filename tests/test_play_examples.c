/* The examples of embm play show what their comments say. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "files/folder.h"
#include "support/desktop.h"
#include "support/play.h"
#include "support/support.h"
#include "support/texels.h"
#include "system/system.h"

/* Saves it as noise.png. The caller frees it. */
static Image noise_make(int width, int height, uint64_t seed)
{
    Image noise = image_random(width, height, 3, SAMPLE_U8, &seed);
    scratch_image_save("noise.png", &noise);
    return noise;
}

static void assert_same_texel(const Image *picture, int x, int y, const Image *texture, int column,
                              int row)
{
    assert_pixel(picture, x, y, texel_byte(texture, column, row, 0),
                 texel_byte(texture, column, row, 1), texel_byte(texture, column, row, 2));
}

static void each_is_listed_and_runs_on_a_driver_of_2004(void **state)
{
    need_gl();
    (void)state;
    Error error;
    TextList files = {0};
    assert_ok(folder_list("shaders/examples", &files, &error));
    assert_true(files.count >= 9);
    const char *help = assert_runs("embm play --help");
    for (size_t i = 0; i < files.count; i++) {
        const char *name = format("%.*s", (int)strcspn(files.items[i], "."), files.items[i]);
        assert_that(strstr(help, format("\n  %s  ", name)), "--help lacks %s", name);
        assert_runs(DRIVER_2004 "embm play %s --size 96x72 -o old.png", name);
        const long colors = strtol(assert_runs("identify -format %%k old.png"), NULL, 10);
        assert_that(colors > 100, "%s has only %ld colours", name, colors);
    }
    text_list_free(&files);
}

static int halves_apart(const char *options)
{
    Image picture = play_image(format("bilinear --size 301x157 %s", options));
    int most = 0;
    for (int y = 0; y < 157; y++)
        for (int x = 0; x < 150; x++)
            for (int c = 0; c < 3; c++)
                most = (int)fmax(
                    most, abs(texel_byte(&picture, x, y, c) - texel_byte(&picture, x + 150, y, c)));
    image_free(&picture);
    return most;
}

/* Hardware has 8 bits for a weight, and may round after each of its two blends. */
static void bilinear_by_hand_agrees_with_the_hardware(void **state)
{
    static const char *const wraps[] = {"repeat", "mirror", "clamp", "border"};
    (void)state;
    assert_in_range(halves_apart(""), 0, 2);
    for (size_t i = 0; i < COUNT_OF(wraps); i++) {
        Image noise = noise_make(7 + 3 * (int)i, 5, i + 1);
        image_free(&noise);
        assert_in_range(halves_apart(format("--texture noise.png --wrap %s", wraps[i])), 0, 2);
    }
    assert_true(halves_apart("--texture noise.png --filter nearest") > 50);
}

static void flips_turns_each_axis_over(void **state)
{
    (void)state;
    Image noise = noise_make(12, 10, 1);
    Image picture = play_image("flips --texture noise.png --size 24x20 --filter nearest");
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 10; x++) {
            assert_same_texel(&picture, x, y, &noise, x, y);
            assert_same_texel(&picture, 23 - x, y, &noise, x, y);
            assert_same_texel(&picture, x, 19 - y, &noise, x, y);
        }
    }
    image_free(&picture);
    image_free(&noise);
}

/* The texture has columns 10 to 19 of the picture, so column 3 is texel -7. */
static void wrap_shows_the_samplers_mode(void **state)
{
    static const struct {
        const char *name;
        int column;
    } modes[] = {{"repeat", 3}, {"mirror", 6}, {"clamp", 0}, {"border", -1}};
    (void)state;
    Image noise = noise_make(10, 10, 2);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        Image picture = play_image(format(
            "wrap --texture noise.png --size 30x30 --filter nearest --wrap %s", modes[i].name));
        assert_same_texel(&picture, 12, 14, &noise, 2, 4);
        if (modes[i].column < 0)
            assert_pixel(&picture, 3, 14, 255, 0, 255);
        else
            assert_same_texel(&picture, 3, 14, &noise, modes[i].column, 4);
        image_free(&picture);
    }
    image_free(&noise);
}

/* Each panel is 16 pixels within a margin of 2. A texel of level n is the mean of 2^n by 2^n. */
static void mips_shows_each_level(void **state)
{
    (void)state;
    Image noise = noise_make(16, 16, 3);
    Image picture =
        play_image("mips --texture noise.png --size 60x60 --filter nearest-mip-nearest");
    for (int level = 0; level <= 4; level++) {
        const int side = 1 << level;
        double mean = 0;
        for (int i = 0; i < side * side; i++)
            mean += 255 * texel_get(&noise, i % side, i / side, 0) / (side * side);
        assert_true(
            fabs(texel_byte(&picture, 20 * (level % 3) + 2, 20 * (level / 3) + 2, 0) - mean) < 2);
    }
    image_free(&picture);
    image_free(&noise);
}

static void greyscale_is_the_luma(void **state)
{
    (void)state;
    Image noise = noise_make(9, 1, 4);
    Image picture = play_image("greyscale --texture noise.png --size 9x1");
    for (int x = 0; x < 9; x++) {
        const int luma = (int)lround(0.2126 * texel_byte(&noise, x, 0, 0) +
                                     0.7152 * texel_byte(&noise, x, 0, 1) +
                                     0.0722 * texel_byte(&noise, x, 0, 2));
        assert_pixel(&picture, x, 0, luma, luma, luma);
    }
    image_free(&picture);
    image_free(&noise);
}

/* A line of 1 spreads as exp(-x^2 / 8) / sqrt(8 pi). */
static void blur_is_a_gaussian(void **state)
{
    (void)state;
    assert_runs(
        "convert -size 16x16 xc:black -fill white -draw 'rectangle 8,0 8,15' PNG24:line.png");
    Image picture = play_image("blur --texture line.png --size 16x16");
    for (int x = 0; x <= 5; x++) {
        const int grey = (int)lround(255 * exp(-x * x / 8.0) / 5.0133);
        assert_pixel(&picture, 8 - x, 7, grey, grey, grey);
    }
    image_free(&picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_listed_and_runs_on_a_driver_of_2004),
        cmocka_unit_test(bilinear_by_hand_agrees_with_the_hardware),
        cmocka_unit_test(flips_turns_each_axis_over),
        cmocka_unit_test(wrap_shows_the_samplers_mode),
        cmocka_unit_test(mips_shows_each_level),
        cmocka_unit_test(greyscale_is_the_luma),
        cmocka_unit_test(blur_is_a_gaussian),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
