/* Telling heights, normals, du/dv and colour apart, and what seems wrong with a normal map. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "support/maps.h"
#include "texture/guess.h"

enum { SIDE = 64, WAVES = 9 };

#define RENDER "embm render --renderer cpu --size 48x48 --samples 1 --shape plane --view normal "

/* The exact unit normals of seeded waves, from -1 to 1, with y up. */
static Image waves_normals(uint64_t seed, double steepness)
{
    double waves[WAVES][3];
    for (int k = 0; k < WAVES; k++) {
        const double way = k * 0.35 + random_between(&seed, 0, 0.3);
        const double rate = random_between(&seed, 0.2, 0.7);
        memcpy(waves[k], (double[]){rate * cos(way), rate * sin(way), random_between(&seed, 0, 7)},
               sizeof waves[k]);
    }
    Image image = image_filled(SIDE, SIDE, 3, SAMPLE_F32, 0);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int u = i % SIDE, v = SIDE - i / SIDE;
        double m[3] = {0, 0, 1};
        for (int k = 0; k < 2 * WAVES; k++) {
            const double *wave = waves[k / 2];
            m[k % 2] -= steepness * wave[k % 2] * cos(wave[0] * u + wave[1] * v + wave[2]);
        }
        for (int c = 0; c < 3; c++)
            texel_set(&image, u, i / SIDE, c, m[c] / hypot(hypot(m[0], m[1]), 1));
    }
    return image;
}

/* How a file holds the normals: each channel is (factor * m + offset + 1) / 2, to a power. */
typedef struct {
    const char *name;
    double factors[3], offsets[3], power;
    int islands; /* if not 0, the side of squares, every other one of which is grey */
    MapContent content;
    int green;
} Form;

static const Form forms[] = {
    {"unit.png", {1, 1, 1}, {0}, 1, 0, CONTENT_NORMALS, NORMAL_Y_UP},
    {"green-down.png", {1, -1, 1}, {0}, 1, 0, CONTENT_NORMALS, NORMAL_Y_DOWN},
    {"short.png", {0.55, 0.55, 0.55}, {0}, 1, 0, CONTENT_NORMALS, NORMAL_Y_UP},
    {"leaning.png", {0.8, 0.8, 0}, {0.15, 0.14, 1}, 1, 0, CONTENT_NORMALS, NORMAL_Y_UP},
    {"islands.png", {1, 1, 1}, {0}, 1, 8, CONTENT_NORMALS, NORMAL_Y_UP},
    {"no-blue.png", {1, 1, 0}, {0, 0, -1}, 1, 0, CONTENT_NORMALS, NORMAL_Y_UP},
    {"gamma.png", {1, 1, 1}, {0}, 1 / 2.2, 0, CONTENT_NORMALS, NORMAL_Y_UP},
    {"linearised.png", {1, 1, 1}, {0}, 2.2, 0, CONTENT_NORMALS, NORMAL_Y_UP},
    {"pale.png", {0.4, 0.4, 0}, {0.5, 0.5, 0.55}, 1, 0, CONTENT_COLOR, -1},
    {"dudv.png", {0.8, -0.8, 0}, {-0.1, -0.1, -1}, 1, 0, CONTENT_DUDV, NORMAL_Y_DOWN},
};

static Image form_image(const Form *form, const Image *normals)
{
    Image image = image_filled(SIDE, SIDE, 3, SAMPLE_U8, 0.5);
    for (int i = 0; i < 3 * SIDE * SIDE; i++) {
        const int x = i / 3 % SIDE, y = i / 3 / SIDE, c = i % 3;
        const double m = form->factors[c] * texel_get(normals, x, y, c) + form->offsets[c];
        if (!form->islands || (x / form->islands + y / form->islands) % 2)
            texel_set(&image, x, y, c, pow((m + 1) / 2, form->power));
    }
    return image;
}

/* Blue cloth whose mean colour is that of a flat normal map, with a slanted weave and some grain.
 */
static Image denim_image(uint64_t seed, double weave)
{
    Image image = image_filled(SIDE, SIDE, 3, SAMPLE_U8, 0);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE;
        const double shade = weave * sin(x + y) + random_between(&seed, -0.05, 0.05);
        for (int c = 0; c < 3; c++)
            texel_set(&image, x, y, c,
                      (double[]){0.45, 0.5, 0.85}[c] + shade + random_between(&seed, -0.04, 0.04));
    }
    return image;
}

static int maps_save(void **state)
{
    (void)state;
    Image normals = waves_normals(1, 0.4), stripes = image_filled(SIDE, SIDE, 3, SAMPLE_U8, 0.6);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        scratch_save(forms[i].name, form_image(&forms[i], &normals));
    scratch_save("signed.pfm", normals);
    for (int i = 0; i < 2 * SIDE * SIDE / 2; i++) /* every other row is red */
        texel_set(&stripes, i / 2 % SIDE, i / 2 / SIDE * 2 + 1, 1 + i % 2, 0.1);
    scratch_save("bricks.png", stripes);
    scratch_save("denim.png", denim_image(1, 0));
    assert_runs("convert no-blue.png -quality 92 no-blue.jpg && " RENDER
                "--normal unit.png -o right.png");
    return 0;
}

static MapGuess guess_of(Image image)
{
    Texture texture = texture_of_image(image);
    const MapGuess guess = map_guess(&texture);
    texture_free(&texture);
    return guess;
}

static void any_waves_are_known_in_any_form(void **state)
{
    (void)state;
    for (uint64_t seed = 2; seed < 32; seed++) {
        Image normals = waves_normals(seed, 0.05 * (double)(2 + seed % 8));
        for (const Form *form = forms; form < forms + COUNT_OF(forms); form++) {
            const MapGuess guess = guess_of(form_image(form, &normals));
            assert_that(guess.content == form->content && guess.green == form->green &&
                            guess.has_gamma == (form->power != 1) && !guess.is_signed &&
                            guess.lacks_blue == (form->offsets[2] == -1),
                        "seed %d, %s: content %d, green %d, gamma %d", (int)seed, form->name,
                        guess.content, guess.green, guess.has_gamma);
        }
        assert_true(guess_of(normals).is_signed);
    }
}

static void cloth_noise_and_tinted_heights_are_colour(void **state)
{
    /* The offset of each channel, and its factor on the heights. */
    static const double tints[][2][3] = {
        {{0, 0, 1}, {1, 1, 0}}, {{0, 0, 0}, {0.5, 0.5, 1}}, {{0.3, 0.35, 0.8}, {0.4, 0.4, 0.2}},
        {{0, 0, 0}, {1, 1, 0}}, {{0, 0, 0}, {0, 0, 1}},     {{0.4, 0.4, 0.7}, {0.2, 0.2, 0.3}},
    };
    (void)state;
    for (uint64_t seed = 1; seed < 30; seed++) {
        uint64_t noise = seed;
        assert_int_equal(guess_of(denim_image(seed, 0.003 * (double)seed)).content, CONTENT_COLOR);
        assert_int_equal(guess_of(image_random((int)seed + 3, 9, 3, seed % 3, &noise)).content,
                         CONTENT_COLOR);
    }
    for (size_t k = 0; k < COUNT_OF(tints); k++) {
        Image image = image_filled(SIDE, SIDE, 3, SAMPLE_U8, 0);
        for (int i = 0; i < 3 * SIDE * SIDE; i++) {
            const int x = i / 3 % SIDE, y = i / 3 / SIDE;
            const double height = 0.5 + 0.3 * sin(0.1 * x) + 0.2 * cos(0.2 * x + 0.1 * y);
            texel_set(&image, x, y, i % 3, tints[k][0][i % 3] + tints[k][1][i % 3] * height);
        }
        assert_that(guess_of(image).content == CONTENT_COLOR, "tint %zu", k);
    }

    /* This grey is a unit vector. */
    assert_int_equal(guess_of(image_filled(9, 9, 3, SAMPLE_U8, 0.789)).content, CONTENT_HEIGHTS);
}

static void a_file_gets_the_role_of_its_content(void **state)
{
    static const char *const roles[][2] = {
        {"unit.png", "--normal"},
        {"short.png", "--normal"},
        {"leaning.png", "--normal"},
        {"islands.png", "--normal"},
        {"signed.pfm", "--normal"},
        {"dudv.png", "--dudv"},
        {"denim.png", "--color"},
        {"bricks.png", "--color"},
        {"backup.raw", "--height"},
        {"own.png", "--dudv"},
        {"own.dds", "--dudv"},
        {"flat.png", "--normal"},
        {"ridges.png", "--normal"},
        {"bc1.dds", "--normal"},
        {"bc5.dds", "--normal"},
        {"padded.png", "--normal"},
        {"unit.png --from heights", "--height"},
    };
    (void)state;
    assert_runs("convert -size 64x64 -seed 1 plasma: -colorspace gray -depth 8 gray:backup.raw && "
                "embm-tex dudv backup.raw -o own.png && embm-tex dudv backup.raw -o own.dds && "
                "embm-tex normal $ROOT/data/hammered.raw --depth 0.3 --format bc1 -o bc1.dds && "
                "embm-tex normal backup.raw --format bc5 -o bc5.dds && "
                "convert -size 1x1 xc:#8080ff flat.png && "
                "convert -size 64x64 gradient: -function sinusoid 3 pgm:- | embm-tex normal - -o "
                "ridges.png && "
                "convert unit.png -background black -extent 300x300 padded.png");
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        assert_says(format("(%s)", roles[i][1]), RENDER "%s -o a.png", roles[i][0]);
}

static void from_overrules_the_guess_everywhere(void **state)
{
    (void)state;
    assert_runs("printf 'mtllib q.mtl\\nv 0 0 0\\nv 1 0 0\\nv 0 1 0\\nvt 0 0\\nvt 1 0\\nvt 0 1\\nf "
                "1/1 2/2 3/3\\n' >q.obj");
    for (int i = 0; i < 2; i++) {
        const char *name = i ? "denim.png" : "unit.png", *guessed = i ? "" : "is a normal map";
        Image image = scratch_image(name), luma = image_filled(SIDE, SIDE, 1, SAMPLE_F32, 0);
        for (int k = 0; k < SIDE * SIDE; k++)
            texel_set(&luma, k % SIDE, k / SIDE, 0,
                      0.2126 * texel_get(&image, k % SIDE, k / SIDE, 0) +
                          0.7152 * texel_get(&image, k % SIDE, k / SIDE, 1) +
                          0.0722 * texel_get(&image, k % SIDE, k / SIDE, 2));
        image_free(&image);
        scratch_save("luma.pfm", luma);

        /* Each command leaves a.png, of the file in $F. */
        static const char *const commands[] = {
            "embm-tex normal $F --terraces keep -o a.png",
            "embm-tex dudv $F --terraces keep -o a.png", RENDER "--height $F -o a.png",
            ("printf 'newmtl m\\nbump %s\\n' $F >q.mtl && embm render --renderer cpu --size 48x48 "
             "--view normal --mesh q.obj -o a.png")};
        for (size_t k = 0; k < COUNT_OF(commands); k++) {
            assert_says("", "F=luma.pfm; %s && mv a.png luma.png", commands[k]);
            assert_says("", "F=%s; %s --from heights && mv a.png heights.png", name, commands[k]);
            assert_says("", "F=%s; %s --from normals && mv a.png normals.png", name, commands[k]);
            assert_says(guessed, "F=%s; %s", name, commands[k]);
            assert_true(files_apart("heights.png", "luma.png", 3) < 2.01);
            assert_true(files_apart("heights.png", "normals.png", 3) > 5);
            assert_true(files_apart("a.png", i ? "heights.png" : "normals.png", 3) == 0);
        }
    }
    assert_refused("grey image", "embm-tex normal luma.pfm --from normals -o a.png");
    assert_says("--from has no effect", RENDER "--from normals -o a.png");
}

static void signed_floats_and_a_nearly_black_blue_are_read(void **state)
{
    (void)state;
    assert_says("from -1 to 1", RENDER "--normal signed.pfm -o a.png");
    assert_true(files_apart("a.png", "right.png", 3) < 1.01);
#ifdef HAVE_JPEG
    assert_says("z is rebuilt", RENDER "--normal no-blue.jpg -o a.png");
    assert_true(files_apart("a.png", "right.png", 3) < 15);
#endif

    const char *render = "embm render --renderer cpu --size 48x48 --samples 1";
    assert_says("from -1 to 1", "%s --dudv signed.pfm -o a.png", render);
    assert_says("", "%s --dudv unit.png -o b.png", render);
    assert_runs("embm-tex diff a.png b.png --json | grep -E '\"psnr\": *[3-9][0-9]'");
}

static void a_gamma_curve_and_the_way_of_green_get_notices(void **state)
{
    (void)state;
    assert_says("", RENDER "--normal unit.png -o a.png");
    assert_says("gamma", RENDER "--normal gamma.png -o a.png");
    assert_says("--normal-y up", RENDER "--normal unit.png --normal-y down -o a.png");
    assert_says("--normal-y down", RENDER "--height green-down.png -o a.png");
    assert_says("--normal-y down", RENDER "--normal green-down.png -o a.png");
    assert_true(files_apart("a.png", "right.png", 3) > 50); /* the map is not flipped */
    assert_says("", RENDER "--normal green-down.png --normal-y down -o a.png");
    assert_true(files_apart("a.png", "right.png", 3) < 1.01);

    assert_non_null(strstr(assert_runs("embm-tex info green-down.png"), "normals with green down"));
    assert_runs("embm-tex info unit.png --json | grep '\"green\": *\"up\"'");
    assert_runs("embm-tex info denim.png --json | grep '\"green\": *null'");
}

static void the_cases_of_the_corpus_are_known(void **state)
{
    static const char *const cases[][2] = {
        {"denim.png", "(--color)"},       {"bricks.png", "(--color)"},
        {"short.png", "(--normal)"},      {"leaning.png", "(--normal)"},
        {"islands.png", "(--normal)"},    {"dudv.png", "(--dudv)"},
        {"signed.pfm", "-1 to 1"},        {"gamma.png", "gamma curve"},
        {"green-down.png", "--normal-y"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_says(cases[i][1], RENDER "%s/%s -o a.png", corpus("cases/guesses"), cases[i][0]);
    assert_says("", RENDER "--normal %s -o a.png", corpus("cases/guesses/unit.png"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_waves_are_known_in_any_form),
        cmocka_unit_test(cloth_noise_and_tinted_heights_are_colour),
        cmocka_unit_test(a_file_gets_the_role_of_its_content),
        cmocka_unit_test(from_overrules_the_guess_everywhere),
        cmocka_unit_test(signed_floats_and_a_nearly_black_blue_are_read),
        cmocka_unit_test(a_gamma_curve_and_the_way_of_green_get_notices),
        cmocka_unit_test(the_cases_of_the_corpus_are_known),
    };
    return cmocka_run_group_tests(tests, maps_save, NULL);
}
