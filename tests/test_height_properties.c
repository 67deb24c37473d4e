/* What holds for any heights: files read back as they were written, the unit makes no difference,
 * and real relief is never smoothed away. */
#include <math.h>

#include "base/memory.h"
#include "support/maps.h"
#include "texture/guess.h"
#include "texture/heights.h"

typedef enum { HILLS, NOISE, PADS, MASK, STAIRS, BLOCKS, NOISE_ON_A_PAD, SHAPES } Shape;

/* Floats that hold whole numbers from 0 to `top`. */
static Image levels_make(Shape shape, int side, double top, uint64_t *seed)
{
    const int pad = 2 + (int)(random_next(seed) % 15),
              kinds = shape == MASK ? 2 : 2 + (int)(random_next(seed) % 14);
    const double across = random_between(seed, 3, 12) / side,
                 down = random_between(seed, 3, 12) / side;
    double pads[16];
    for (int i = 0; i < 16; i++)
        pads[i] = random_between(seed, 0, 1);
    const uint64_t pattern = random_next(seed);
    Image image = image_filled(side, side, 1, SAMPLE_F32, 0);
    for (int i = 0; i < side * side; i++) {
        const int x = i % side, y = i / side;
        uint64_t place = pattern + (uint64_t)(x / pad + 1000 * (y / pad));
        const double noise = random_between(seed, 0, 1), level = pads[random_next(&place) % kinds];
        const double heights[SHAPES] = {
            [HILLS] = 0.5 + 0.3 * sin(across * x + 9 * pads[0]) * cos(down * y) +
                      0.2 * sin(down * x - across * y),
            [NOISE] = noise,
            [PADS] = level,
            [MASK] = level,
            [STAIRS] = floor((double)x * (kinds + 8) / side) * floor(top / 24) / top,
            [BLOCKS] = round(12 + 7 * sin(across * (x - x % 4)) + 5 * cos(down * (y - y % 4))) *
                       floor(top / 24) / top,
            [NOISE_ON_A_PAD] = x < side / 2 ? floor(noise * 255) / 256 : pads[0],
        };
        texel_set(&image, x, y, 0, round(heights[shape] * top));
    }
    return image;
}

/* Each level becomes factor * level + offset, as a number of the given type. */
static Image levels_store(const Image *levels, SampleType type, double factor, double offset)
{
    const double white =
        (double[]){[SAMPLE_U8] = 255, [SAMPLE_U16] = 65535, [SAMPLE_F32] = 1}[type];
    Image image = image_filled(levels->width, levels->height, 1, type, 0);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            texel_set(&image, x, y, 0, (factor * texel_get(levels, x, y, 0) + offset) / white);
    return image;
}

static void every_format_reads_back_as_the_same_heights(void **state)
{
    /* The error that each may have, in steps of 1/255, on heights of 16 bits. */
    static const struct {
        const char *output;
        double error;
    } formats[] = {
        {"r16", 0},    {"raw", 0}, {"r32", 0}, {"png", 0}, {"pgm", 0},   {"ppm", 0},
        {"pnm", 0},    {"pam", 0}, {"pfm", 0}, {"dds", 0}, {"tga", 0.5}, {"hdr", 1},
#ifdef HAVE_WEBP
        {"webp", 0.5},
#endif
    };
    uint64_t seed = 1;
    Error error;
    (void)state;
    for (int round = 0; round < 2 * SHAPES; round++) {
        const SampleType type = round < SHAPES ? SAMPLE_U16 : SAMPLE_U8;
        Image levels =
            levels_make(round % SHAPES, 40 + round, type == SAMPLE_U8 ? 255 : 65535, &seed);
        Image wanted = levels_store(&levels, type, 1, 0);
        scratch_save("in.png", levels_store(&levels, type, 1, 0));
        for (size_t i = 0; i < COUNT_OF(formats); i++) {
            const char *name = format("out%d.%s", round, formats[i].output);
            assert_says("", "embm-tex convert in.png -o %s", name);
            Texture read = scratch_texture(name);
            NormalParams params = NORMAL_DEFAULTS;
            params.terraces = TERRACES_KEEP;
            assert_ok(bumps_prepare(&read, &params, name, &error));
            const double apart = images_apart(&read.images[0][0], &wanted, 1);
            assert_that(!texture_holds_normals(&read) && apart < formats[i].error + 1e-3,
                        "%s is %g off", name, apart);
            texture_free(&read);
        }
        image_free(&levels);
        image_free(&wanted);
    }
}

static void only_noise_that_is_smooth_the_other_way_is_swapped(void **state)
{
    static const int factors[] = {1, 1, 256, 257};
    uint64_t seed = 2;
    (void)state;
    for (int round = 0; round < 200 * SHAPES; round++) {
        const Shape shape = round % SHAPES;
        const int factor = factors[random_next(&seed) % 4],
                  side = 32 + (int)(random_next(&seed) % 40);
        const double top = factor > 1 ? 255 : floor(random_between(&seed, 1500, 65535));
        Image levels = levels_make(shape, round == 0 ? 1024 : side, round == 0 ? 1500 : top, &seed);
        Image image = levels_store(&levels, SAMPLE_U16, round == 0 ? 1 : factor, 0);
        assert_that(!bytes_look_swapped(&image), "round %d is swapped", round);
        uint16_t *samples = image.data;
        for (int i = 0; i < image.width * image.height; i++)
            samples[i] = (uint16_t)(samples[i] % 256 * 256 + samples[i] / 256);
        if (shape == HILLS && (factor == 1 || round == 0))
            assert_that(bytes_look_swapped(&image), "round %d stays noise", round);
        image_free(&levels);
        image_free(&image);
    }
}

/* 16-bit normals. Frees the image. */
static Image normals_of(Image heights, Terraces terraces, double low, double high)
{
    Error error;
    Texture texture = texture_of_image(heights);
    NormalParams params = NORMAL_DEFAULTS;
    params.terraces = terraces;
    params.range[0] = (float)low;
    params.range[1] = (float)high;
    assert_ok(heights_prepare(&texture, &params, "test", &error) &&
              normals_replace_heights(&texture, &params, 3, SAMPLE_U16, &error));
    return texture.images[0][0];
}

static void the_unit_of_the_heights_makes_no_difference(void **state)
{
    uint64_t seed = 3;
    (void)state;
    for (int round = 0; round < 20 * SHAPES; round++) {
        const Shape shape = round % SHAPES;
        const double top = floor(random_between(&seed, 24, 120));
        Image levels = levels_make(shape, 96, top, &seed);
        Image wanted = normals_of(levels_store(&levels, SAMPLE_U8, 1, 0), TERRACES_SMOOTH, 0, top);
        Image kept = normals_of(levels_store(&levels, SAMPLE_U8, 1, 0), TERRACES_KEEP, 0, top);
        const double smoothing = images_apart(&wanted, &kept, 3);
        assert_that(shape == HILLS ? smoothing > 1
                                   : smoothing == 0 || shape == NOISE || shape == NOISE_ON_A_PAD,
                    "round %d: smoothing moves the normals by %g", round, smoothing);

        const double scale = pow(10, random_between(&seed, -7, 4)),
                     whole = floor(random_between(&seed, 1, 300));
        const double forms[][3] = {{SAMPLE_U8, 2, 9},
                                   {SAMPLE_U16, whole, 77 * whole},
                                   {SAMPLE_F32, scale, scale * random_between(&seed, -999, 999)},
                                   {SAMPLE_F32, -scale, 0}};
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            const double factor = forms[i][1], offset = forms[i][2];
            Image normals =
                normals_of(levels_store(&levels, (SampleType)forms[i][0], factor, offset),
                           TERRACES_SMOOTH, offset, offset + top * factor);
            const double apart = images_apart(&normals, &wanted, 3);
            assert_that(apart < 0.1, "round %d, form %zu: %g steps apart", round, i, apart);
            image_free(&normals);
        }
        image_free(&levels);
        image_free(&wanted);
        image_free(&kept);
    }
}

/* Tiles 3 mm deep in metres, a 16-bit mask of 0 and 255, two neighbouring greys, and a mask of 0
 * and 1. */
static void a_map_of_two_levels_keeps_its_steps(void **state)
{
    static const struct {
        const char *name, *options;
        SampleType type;
        double step, floor, height; /* the last is the step as a fraction of white */
    } cases[] = {{"metres.pfm", "", SAMPLE_F32, 0.003, 0, 0.003},
                 {"mask.pgm", "--range 0,255", SAMPLE_U16, 255, 0, 1},
                 {"engraved.png", "", SAMPLE_U8, 1, 127, 1 / 255.0},
                 {"labels.png", "--range 0,1", SAMPLE_U8, 1, 0, 1},
                 {"signed.pfm", "", SAMPLE_F32, 65535, -32768, 1},
                 {"named.pfm", "--range -9999,0", SAMPLE_F32, 9999, -9999, 1}};
    (void)state;
    Image levels = image_filled(64, 64, 1, SAMPLE_F32, 0);
    for (int i = 0; i < 64 * 64; i++)
        texel_set(&levels, i % 64, i / 64, 0, i % 16 < 12 && i / 64 % 16 < 12);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_save(cases[i].name,
                     levels_store(&levels, cases[i].type, cases[i].step, cases[i].floor));
        assert_runs("embm-tex normal %s %s --bits 16 -o out.png", cases[i].name, cases[i].options);
        Image normals = scratch_image("out.png");
        const double slope = 0.05 * 64 * cases[i].height / 2,
                     wanted = (slope / hypot(slope, 1) + 1) / 2;
        assert_that(fabs(texel_get(&normals, 11, 5, 0) - wanted) < 1e-4 &&
                        fabs(texel_get(&normals, 9, 5, 0) - 0.5) < 1e-4,
                    "%s", cases[i].name);
        image_free(&normals);
    }
    image_free(&levels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_back_as_the_same_heights),
        cmocka_unit_test(only_noise_that_is_smooth_the_other_way_is_swapped),
        cmocka_unit_test(the_unit_of_the_heights_makes_no_difference),
        cmocka_unit_test(a_map_of_two_levels_keeps_its_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
