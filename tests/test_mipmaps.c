/* Conversions, mipmaps, and colour textures made ready to draw. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/support.h"
#include "support/texels.h"
#include "texture/mipmaps.h"
#include "texture/prepare.h"

static double sample_by_rule(const Image *image, int x, int channel, int channels)
{
    double rgba[4] = {0, 0, 0, 1};
    for (int c = 0; c < image->channels; c++)
        rgba[c] = texel_get(image, x, 0, c);
    if (image->channels == 1)
        rgba[1] = rgba[2] = rgba[0];
    return channels == 1 ? 0.2126 * rgba[0] + 0.7152 * rgba[1] + 0.0722 * rgba[2] : rgba[channel];
}

static void every_conversion_follows_the_rules(void **state)
{
    uint64_t seed = 1;
    Error error;
    (void)state;
    for (int round = 0; round < 12 * 12; round++) {
        Image from = image_random(531, 2, 1 + round % 4, round / 4 % 3, &seed), to;
        assert_ok(image_convert(&from, 1 + round / 12 % 4, round / 48, &to, &error));
        for (int x = 0; x < 531 * 2; x++)
            for (int c = 0; c < to.channels; c++)
                assert_that(
                    fabs(texel_get(&to, x, 0, c) - sample_by_rule(&from, x, c, to.channels)) <
                        half_step(to.type) + 3e-7,
                    "round %d, texel %d, channel %d", round, x, c);
        image_free(&from);
        image_free(&to);
    }
}

static double overlap(int source, int from, int result, int to)
{
    double ratio = (double)from / to;
    return fmax(fmin(source + 1, (result + 1) * ratio) - fmax(source, result * ratio), 0) / ratio;
}

static double area_mean(const Image *from, const Image *to, int x, int y, int channel)
{
    double sum = 0;
    for (int row = y * from->height / to->height; row < from->height; row++) {
        double weight = overlap(row, from->height, y, to->height);
        for (int column = x * from->width / to->width;
             column < from->width && column * to->width < (x + 1) * from->width; column++)
            sum += weight * overlap(column, from->width, x, to->width) *
                   texel_get(from, column, row, channel);
    }
    return sum;
}

static void a_texel_is_the_mean_of_its_area(void **state)
{
    static const int sizes[][4] = {{2, 2, 1, 1},      {5, 5, 2, 2},    {3, 1, 1, 1},
                                   {1, 7, 1, 3},      {64, 8, 32, 4},  {1101, 5, 550, 2},
                                   {1100, 4, 550, 2}, {1500, 9, 2, 2}, {700, 6, 699, 6}};
    uint64_t seed = 2;
    Error error;
    (void)state;
    for (int round = 0; round < 12 * (int)COUNT_OF(sizes); round++) {
        const int *size = sizes[round / 12];
        Image from = image_random(size[0], size[1], 1 + round % 4, round % 3, &seed), to;
        assert_ok(image_shrink(&from, size[2], size[3], MEAN_OF_VALUES, &to, &error));
        for (int i = 0; i < to.width * to.height; i++) {
            int x = i % to.width, y = i / to.width;
            for (int c = 0; c < to.channels; c++)
                assert_that(fabs(texel_get(&to, x, y, c) - area_mean(&from, &to, x, y, c)) <
                                half_step(to.type) + 3e-6,
                            "round %d, texel (%d, %d), channel %d", round, x, y, c);
        }
        image_free(&from);
        image_free(&to);
    }
}

static void a_long_chain_does_not_drift(void **state)
{
    uint64_t seed = 3;
    Error error;
    (void)state;
    for (int channels = 1; channels <= 4; channels++) {
        Texture texture = texture_of_image(image_random(512, 512, channels, SAMPLE_U8, &seed));
        assert_ok(mipmaps_complete(&texture, MEAN_OF_VALUES, &error));
        assert_int_equal(texture.levels, 10);
        const Image *one = &texture.images[0][9];
        double drift = area_mean(&texture.images[0][5], one, 0, 0, 0) -
                       area_mean(&texture.images[0][0], one, 0, 0, 0);
        assert_that(fabs(255 * drift) < 0.15, "%d channels drift by %g", channels, 255 * drift);
        texture_free(&texture);
    }
}

/* The mean of these four bytes is 0.5 only up to the error of floats. */
static void normals_of_any_length_cancel(void **state)
{
    Error error;
    (void)state;
    for (int value = 0; value < 128; value++) {
        const int bytes[4] = {value, 201, 255 - value, 54};
        Image from = image_filled(2, 2, 4, SAMPLE_U8, 0), to;
        for (int i = 0; i < 16; i++)
            ((uint8_t *)from.data)[i] = (uint8_t)bytes[i / 4];
        assert_ok(image_shrink(&from, 1, 1, MEAN_OF_NORMALS, &to, &error));
        assert_memory_equal(to.data, ((uint8_t[]){128, 128, 255}), 3);
        image_free(&from);
        image_free(&to);
    }
}

static void opposite_normals_average_to_flat(void **state)
{
    Error error;
    (void)state;
    for (SampleType type = SAMPLE_U8; type <= SAMPLE_F32; type++) {
        Image from = image_filled(2, 2, 4, type, 0), to;
        for (int i = 0; i < 8; i++)
            texel_set(&from, 0, 0, i, 1);
        assert_ok(image_shrink(&from, 1, 1, MEAN_OF_NORMALS, &to, &error));
        assert_int_equal(texel_byte(&to, 0, 0, 0), 128);
        assert_int_equal(texel_byte(&to, 0, 0, 2), 255);
        image_free(&from);
        image_free(&to);
    }
}

/* As a compressed file would give it. */
static Texture texture_with_blocks(int levels)
{
    Error error;
    Texture texture = {.faces = 1, .levels = levels, .block_format = BLOCKS_BC1};
    for (int level = 0; level < levels; level++)
        texture.images[0][level] = image_filled(8 >> level, 8 >> level, 4, SAMPLE_U8, 1 - level);
    assert_ok(texture.blocks = memory_zeroed(5, 8, &error));
    return texture;
}

static void own_mipmaps_stay_and_so_do_blocks_that_still_fit(void **state)
{
    Error error;
    (void)state;
    Texture same = texture_with_blocks(2), single = texture_with_blocks(1);
    Texture flipped = texture_with_blocks(2), brighter = texture_with_blocks(2);
    assert_ok(prepare_color(&same, &error) &&
              prepare_environment(&same, (Exposure){.stops = 0}, &error) &&
              prepare_normals(&same, &(NormalParams){.y = NORMAL_Y_UP, .scale = 1}, &error));
    assert_true(same.levels == 2 && same.blocks && same.block_format == BLOCKS_BC1 && same.serial);
    assert_int_equal(texel_byte(&same.images[0][1], 0, 0, 0), 0);

    assert_ok(prepare_color(&single, &error) &&
              prepare_normals(&flipped, &(NormalParams){.y = NORMAL_Y_DOWN, .scale = 1}, &error) &&
              prepare_environment(&brighter, (Exposure){.stops = 1}, &error));
    assert_true(single.levels == 4 && flipped.levels == 2);
    Texture *changed[] = {&single, &flipped, &brighter};
    for (size_t i = 0; i < COUNT_OF(changed); i++) {
        assert_true(!changed[i]->blocks && changed[i]->block_format == BLOCKS_NONE);
        texture_free(changed[i]);
    }
    texture_free(&same);
}

static void a_cube_is_not_a_flat_map(void **state)
{
    Error error;
    Texture cube;
    (void)state;
    assert_ok(texture_alloc_cube(&cube, 4, 3, SAMPLE_U8, &error));
    assert_false(prepare_color(&cube, &error) ||
                 prepare_dudv(&cube, DUDV_BIASED, NORMAL_BITS_8, &error) ||
                 prepare_normals(&cube, &(NormalParams){.y = NORMAL_Y_UP, .scale = 1}, &error));
    assert_non_null(strstr(error.message, "cube map"));
    texture_free(&cube);
}

/* A row of light over eight stops, with a few texels that are not light at all. */
static Texture light_prepared(double scale, float stops)
{
    static const double odd[] = {NAN, -1, -INFINITY, INFINITY, 3e38};
    Error error;
    Texture texture = texture_of_image(image_filled(64, 64, 1, SAMPLE_F32, 0));
    for (int i = 0; i < 64 * 64; i++)
        texel_set(&texture.images[0][0], i, 0, 0, i < 5 ? odd[i] : scale * exp2(i % 64 / 8.0));
    assert_ok(prepare_environment(&texture, (Exposure){stops, METERING_AVERAGE}, &error));
    return texture;
}

static void average_metering_ignores_the_unit_of_light(void **state)
{
    (void)state;
    Texture dim = light_prepared(1e-6, 0), bright = light_prepared(10, 0);
    Texture raised = light_prepared(1, 1);
    const Image *shown = &dim.images[0][0];
    assert_true(images_apart(shown, &bright.images[0][0], 4) < 1.5);
    for (int x = 0; x < 5; x++)
        assert_int_equal(texel_byte(shown, x, 0, 0), x < 3 ? 0 : 255);
    assert_in_range(texel_byte(shown, 36, 1, 0), 90, 150);
    for (int x = 0; x < 56; x++) {
        assert_true(texel_byte(shown, x + 1, 1, 0) > texel_byte(shown, x, 1, 0));
        assert_true(
            abs(texel_byte(&raised.images[0][0], x, 1, 0) - texel_byte(shown, x + 8, 1, 0)) <= 1);
    }
    texture_free(&dim);
    texture_free(&bright);
    texture_free(&raised);
}

static void the_chart_shows_which_way_is_up(void **state)
{
    Error error;
    Texture chart, colors;
    (void)state;
    assert_ok(prepare_chart(&chart, &error) && prepare_level_colors(&chart, &colors, &error));
    const Image *image = &chart.images[0][0];
    assert_true(image->width == 256 && chart.levels == 9 && colors.levels == 9);
    assert_true(texel_byte(image, 250, 250, 0) > texel_byte(image, 5, 250, 0) + 120);
    assert_true(texel_byte(image, 5, 5, 1) > texel_byte(image, 5, 250, 1) + 120);
    /* The F has a stem on the left and an arm at the top, and nothing at the lower right. */
    assert_true(texel_byte(image, 100, 190, 2) == 255 && texel_byte(image, 170, 68, 2) == 255);
    assert_true(texel_byte(image, 170, 190, 2) < 200);
    for (int level = 0; level < 9; level++) {
        int last = (256 >> level) - 1;
        assert_memory_equal(image_texel(&colors.images[0][level], last, last), level_colors[level],
                            3);
    }
    texture_free(&chart);
    texture_free(&colors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_conversion_follows_the_rules),
        cmocka_unit_test(a_texel_is_the_mean_of_its_area),
        cmocka_unit_test(a_long_chain_does_not_drift),
        cmocka_unit_test(opposite_normals_average_to_flat),
        cmocka_unit_test(normals_of_any_length_cancel),
        cmocka_unit_test(own_mipmaps_stay_and_so_do_blocks_that_still_fit),
        cmocka_unit_test(a_cube_is_not_a_flat_map),
        cmocka_unit_test(average_metering_ignores_the_unit_of_light),
        cmocka_unit_test(the_chart_shows_which_way_is_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
