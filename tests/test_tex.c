/* embm-tex as people run it. ImageMagick writes and reads the files where it can. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"
#include "support/maps.h"
#include "support/sky.h"
#include "support/texels.h"
#include "texture/normals.h"

#define PI 3.14159265358979323846

enum { WIDTH = 48, HEIGHT = 30 };

/* Hills with no symmetry, in steps of 1/255 so that every format holds them. */
static int make_inputs(void **state)
{
    (void)state;
    Image hills = image_filled(WIDTH, HEIGHT, 1, SAMPLE_U8, 0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            texel_set(&hills, x, y, 0,
                      0.5 + 0.3 * sin(2 * PI * x / WIDTH + 1) +
                          0.19 * sin(2 * PI * (2.0 * y / HEIGHT + 1.0 * x / WIDTH)));
    scratch_save("hills.png", hills);
    scratch_save("sky.png", sky_panorama(64, SAMPLE_U8));
    return 0;
}

static void one_height_map_in_every_format_gives_the_same_normals(void **state)
{
    static const char *const saves[][2] = {
        {"a.png", "convert hills.png -define png:bit-depth=16 -depth 16 "},
        {"b.PNG", "convert hills.png PNG24:"},
        {"c.png", "convert hills.png PNG64:"},
        {"d.png", "convert hills.png -define png:color-type=3 -interlace PNG "},
        {"a.jpg", "convert hills.png -quality 100 "},
        {"a.tga", "convert hills.png -orient top-left "},
        {"a.bmp", "convert hills.png "},
        {"a.pgm", "convert hills.png -depth 16 "},
        {"a.ppm", "convert hills.png -compress none "},
        {"a.tif", "convert hills.png "},
        {"b.tif", "convert hills.png -depth 16 -compress lzw "},
        {"c.tiff",
         "convert hills.png -depth 32 -define quantum:format=floating-point -compress zip "},
        {"a.raw", "convert hills.png -depth 8 gray:"},
        {"a.r16", "convert hills.png -depth 16 -endian lsb gray:"},
        {"a.r32",
         "convert hills.png -depth 32 -define quantum:format=floating-point -endian lsb gray:"},
        {"a.dds", "convert hills.png -define dds:compression=none "},
        {"b.dds", "embm-tex convert hills.png --format r32f -o "},
        {"a.hdr", "embm-tex convert hills.png -o "},
    };
    (void)state;
#if !defined HAVE_JPEG || !defined HAVE_TIFF
    test_skip("built without libjpeg or libtiff");
#endif
    assert_runs("embm-tex normal hills.png -o wanted.png --depth 0.02");
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        assert_runs("%s%s && embm-tex normal %s -o got.png --depth 0.02 --raw-size 48x30",
                    saves[i][1], saves[i][0], saves[i][0]);
        double apart = files_apart("got.png", "wanted.png", 3);
        assert_that(apart < 1.001, "%s gives normals %g steps off", saves[i][0], apart);
    }
}

static void a_flat_map_with_a_gamma_tag_stays_flat(void **state)
{
    static const char *const outputs[] = {"png", "png --bits 16", "tga", "ppm", "dds", "raw"};
    (void)state;
    assert_runs("convert -size 8x8 'xc:rgb(128,128,255)' PNG24:plain.png && "
                "convert plain.png -set gamma 1.0 PNG24:linear.png && grep -q gAMA linear.png && "
                "convert plain.png -define png:include-chunk=sRGB,gAMA PNG24:srgb.png");
    for (size_t i = 0; i < 2 * COUNT_OF(outputs); i++) {
        const char *output = outputs[i / 2];
        assert_runs("embm-tex convert %s.png -o flat.%s", i % 2 ? "linear" : "srgb", output);
        Texture flat = scratch_texture(format("flat.%.3s", output));
        for (int level = 0; level < flat.levels; level++)
            for (int c = 0; c < 3; c++)
                assert_int_equal(texel_byte(&flat.images[0][level], 0, 0, c), c < 2 ? 128 : 255);
        texture_free(&flat);
    }
}

static void normal_takes_its_options(void **state)
{
    (void)state;
    assert_runs(
        "embm-tex convert hills.png -o deep.png --bits 16 && "
        "embm-tex normal deep.png -o 8.png && embm-tex normal deep.png -o 16.png --bits 16 && "
        "embm-tex normal deep.png -o down.png --normal-y down && "
        "convert down.png -channel G -negate up.png");
    assert_string_equal(assert_runs("identify -format '%%z ' 8.png 16.png"), "8 16 ");
    assert_true(files_apart("8.png", "16.png", 3) < 0.51);
    assert_true(files_apart("8.png", "up.png", 3) < 1.01 &&
                files_apart("8.png", "down.png", 3) > 20);

    assert_runs("embm-tex normal hills.png -o steep.dds --depth 1 --kernel sobel --edge clamp");
    Texture steep = scratch_texture("steep.dds");
    assert_int_equal(steep.levels, 6);
    for (int level = 0; level < steep.levels; level++) {
        double squares = 0;
        for (int c = 0; c < 3; c++)
            squares += pow(2 * texel_get(&steep.images[0][level], 0, 0, c) - 1, 2);
        assert_true(fabs(sqrt(squares) - 1) < 0.01);
    }
    texture_free(&steep);
}

/* Heights that rise to the right and downwards lean the normal left and up: both are negative. */
/* Only an image of several megabytes is really given up, and each thread gives up other rows. */
static void heights_are_not_discarded_before_their_last_use(void **state)
{
    (void)state;
    Error error;
    uint64_t seed = 5;
    Image heights = image_random(2048, 2048, 1, SAMPLE_U16, &seed), wanted;
    assert_ok(normals_from_heights(&heights, &(NormalParams)NORMAL_DEFAULTS, 3, SAMPLE_U8, &wanted,
                                   &error));
    scratch_save("large.r16", heights);
    scratch_save("wanted.ppm", wanted);
    assert_runs("embm-tex normal large.r16 --terraces keep -o kept.ppm && cmp kept.ppm wanted.ppm");
    assert_runs("for n in 1 16; do OMP_NUM_THREADS=$n embm-tex normal large.r16 -o $n.ppm; done; "
                "cmp 1.ppm 16.ppm");
}

static void dudv_is_signed_in_dds_and_offset_elsewhere(void **state)
{
    (void)state;
    Image ramp = image_filled(4, 4, 1, SAMPLE_F32, 0);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            texel_set(&ramp, x, y, 0, 3 * x + 4 * y);
    scratch_save("ramp.r32", ramp);
    /* The slopes become 3 and 4 times 0.15, so m = (-0.36, 0.48, 0.8). */
    assert_runs("for out in d.dds d.png; do "
                "embm-tex dudv ramp.r32 --range 0,1 --depth 0.0375 -o $out || exit; done");
    assert_string_equal(assert_runs("od -An -td1 -j138 -N2 d.dds | xargs"), "-46 -61\n");
    assert_string_equal(assert_runs("convert d.png rgb:- | od -An -tu1 -j15 -N2 | xargs"),
                        "82 67\n");
    assert_runs(
        "embm-tex convert d.dds -o back.png && embm-tex diff back.png d.png && "
        "embm-tex diff d.dds d.png && "
        "embm-tex convert d.png -o again.dds --format v8u8 && embm-tex diff again.dds d.dds");

    assert_runs("embm-tex dudv hills.png --depth 0 -o zero.dds --bits 16 && "
                "embm-tex convert zero.dds --level 3 -o zero.png");
    assert_string_equal(assert_runs("convert zero.png rgb:- | od -An -tu1 -N2 | xargs"),
                        "128 128\n");
}

static void convert_picks_levels(void **state)
{
    (void)state;
    assert_runs("embm-tex convert hills.png -o levels.dds && "
                "embm-tex convert levels.dds --level 1 -o own.png && "
                "embm-tex convert hills.png --level 1 -o made.png && "
                "embm-tex convert levels.dds --level 2 -o rest.dds && "
                "embm-tex convert levels.dds --no-mips -o bare.dds && "
                "convert hills.png -scale 50%% half.png");
    assert_true(files_apart("own.png", "half.png", 1) < 1.01);
    assert_true(files_apart("own.png", "made.png", 1) == 0);
    assert_string_equal(assert_runs("embm-tex info rest.dds bare.dds"),
                        "rest.dds: 12 x 7, grey, 8 bits, 4 levels\n"
                        "bare.dds: 48 x 30, grey, 8 bits\n");
    assert_refused("--level 6", "embm-tex convert levels.dds --level 6 -o no.png");
}

static bool says(Run result, const char *words)
{
    return result.status == 0 && strstr(result.err, words);
}

static void a_raw_file_that_would_be_misread_gets_a_notice(void **state)
{
    (void)state;
    assert_runs("convert -size 32x16 gradient: -depth 8 wide.png && "
                "convert -size 16x16 gradient: -depth 8 square.png && "
                "convert square.png -alpha set PNG32:rgba.png");
    assert_true(says(run("embm-tex convert wide.png -o wide.raw"), "--raw-size 32x16"));
    assert_true(says(run("embm-tex convert rgba.png -o rgba.raw"), "--raw-size 16x16"));
    assert_runs("embm-tex diff wide.png wide.raw --raw-size 32x16 && "
                "embm-tex diff rgba.png rgba.raw --raw-size 16x16");
    assert_string_equal(run("embm-tex convert square.png -o square.raw").err, "");
}

static void heights_in_metres_are_not_clipped_to_white(void **state)
{
    (void)state;
    Image metres = scratch_image("hills.png"),
          floats = image_filled(WIDTH, HEIGHT, 1, SAMPLE_F32, 0);
    texel_set(&metres, 0, 0, 0, 0);
    texel_set(&metres, 1, 0, 0, 1);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        texel_set(&floats, i, 0, 0, 400 + 1500 * texel_get(&metres, i, 0, 0));
    scratch_save("unit.png", metres);
    scratch_save("metres.pfm", floats);
    assert_true(says(run("embm-tex convert metres.pfm -o stretched.png"), "from 400 to 1900"));
    assert_true(files_apart("stretched.png", "unit.png", 1) < 0.01);
    assert_runs(
        "embm-tex convert metres.pfm --range 1900,400 -o inverse.png && "
        "convert inverse.png -negate named.png && embm-tex convert metres.pfm -o kept.pfm && "
        "cmp metres.pfm kept.pfm");
    assert_true(files_apart("named.png", "unit.png", 1) < 0.01);
    assert_true(says(run("embm-tex convert metres.pfm --range 0,1 -o white.png"), "clipped"));
    assert_true(says(run("embm-tex convert metres.pfm --format rgba32f -o rgba.dds && "
                         "embm-tex convert rgba.dds -o from-rgba.png"),
                     "from 400 to 1900"));
    assert_runs("cmp from-rgba.png stretched.png");
}

static void negative_values_are_not_lost_in_silence(void **state)
{
    (void)state;
    Image vectors = image_filled(4, 4, 3, SAMPLE_F32, 0.5);
    texel_set(&vectors, 3, 3, 2, -0.25);
    scratch_save("vectors.pfm", vectors);
    assert_true(says(run("embm-tex convert vectors.pfm -o vectors.png"), "down to -0.25"));
    assert_true(says(run("embm-tex convert vectors.pfm -o vectors.hdr"), "down to -0.25"));
    assert_string_equal(run("embm-tex convert vectors.pfm -o vectors.dds").err, "");
}

static void an_option_file_of_version_1_keeps_its_numbers(void **state)
{
    (void)state;
    assert_runs("printf '# embm options, version 1\\n--depth 0.1\\n' >old.options && "
                "convert hills.png -evaluate multiply 0.1 -depth 8 low.png && "
                "embm-tex normal low.png @old.options -o old.png && "
                "embm-tex normal low.png --depth 0.1 --terraces keep -o steps.png && "
                "embm-tex normal low.png --depth 0.1 -o new.png && "
                "cmp old.png steps.png && ! cmp old.png new.png");
}

static void options_without_effect_get_a_notice(void **state)
{
    static const char *const commands[] = {
        "convert hills.png --dxt5nm",   "convert hills.png --ati2-order yx",
        "convert hills.png --no-mips",  "normal hills.png --raw-size 3x3",
        "cube sky.png --dxt5nm",        "cube sky.png --metering average",
        "convert hills.png --range 0,9"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_that(says(run("embm-tex %s -o idle.png", commands[i]), "has no effect"), "%s",
                    commands[i]);
}

static void dxt5nm_becomes_a_whole_normal_map(void **state)
{
    (void)state;
    assert_runs("convert -size 8x8 'xc:rgba(255,130,0,0.8)' -write PNG32:nm.png "
                "-define dds:compression=dxt5 nm.dds");
    for (int i = 0; i < 2; i++) {
        assert_runs("embm-tex convert nm.%s --dxt5nm -o whole.png", i ? "png" : "dds");
        Image map = scratch_image("whole.png");
        assert_int_equal(texel_byte(&map, 0, 0, 0), 204);
        assert_in_range(texel_byte(&map, 0, 0, 2), 229, 230);
        image_free(&map);
    }
}

static void other_peoples_maps_have_their_values(void **state)
{
    static const struct {
        const char *file, *options;
        int texel[3];
    } cases[] = {{"flagged.dds", "", {190, 160, 234}},
                 {"unity.png", "--dxt5nm", {190, 160, 234}},
                 {"a2w10.dds", "", {128, 128, 255}},
                 {"p8-24-wide.dds", "", {255, 0, 0}}};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_runs("embm-tex convert '%s' %s -o case.png",
                    corpus(format("cases/maps/%s", cases[i].file)), cases[i].options);
        Image map = scratch_image("case.png");
        for (int c = 0; c < 3; c++)
            assert_that(abs(texel_byte(&map, 0, 0, c) - cases[i].texel[c]) <= 2,
                        "%s: channel %d is %d", cases[i].file, c, texel_byte(&map, 0, 0, c));
        image_free(&map);
    }
}

static void info_reports_in_json(void **state)
{
    (void)state;
    need_json();
    assert_string_equal(
        assert_runs("embm-tex cube sky.png -o 'a\"b.dds' --format bc1 && "
                    "embm-tex info --json sky.png 'a\"b.dds'"),
        "[{\"file\": \"sky.png\", \"width\": 64, \"height\": 32, \"channels\": 3, \"bits\": 8, "
        "\"float\": false, \"signed\": false, \"faces\": 1, \"levels\": 1, \"blocks\": null, "
        "\"layout\": \"equirect\", \"content\": \"color\", \"green\": null}, "
        "{\"file\": \"a\\\"b.dds\", \"width\": 16, \"height\": 16, \"channels\": 4, \"bits\": 8, "
        "\"float\": false, \"signed\": false, \"faces\": 6, \"levels\": 5, \"blocks\": \"bc1\", "
        "\"layout\": null, \"content\": \"color\", \"green\": null}]\n");
    assert_refused("absent.png", "embm-tex info sky.png absent.png");
}

static void diff_agrees_with_imagemagick(void **state)
{
    (void)state;
    need_json();
    assert_runs("convert sky.png -blur 0x2 PNG32:soft.png && convert sky.png PNG64:deep-sky.png");
    Run result = run("embm-tex diff sky.png soft.png --json -o apart.png");
    assert_int_equal(result.status, 1);
    double psnr = strtod(run("compare -metric PSNR -alpha off sky.png soft.png null:").err, NULL);
    assert_true(fabs(json_number(result.out, "psnr") - psnr) < 0.01);
    assert_true(fabs(json_number(result.out, "max") - files_apart("sky.png", "soft.png", 3)) <
                1e-6);
    assert_string_equal(assert_runs("identify -format %%wx%%h apart.png"), "64x32");

    assert_string_equal(assert_runs("embm-tex diff sky.png deep-sky.png"), "identical\n");
    assert_true(json_number(assert_runs("embm-tex diff sky.png sky.png --json"), "psnr") == 999);
    assert_refused("sizes differ", "embm-tex diff sky.png hills.png");
}

static void diff_sees_the_least_change(void **state)
{
    (void)state;
    need_json();
    Image changed = image_filled(100, 100, 4, SAMPLE_U16, 1);
    texel_set(&changed, 99, 99, 3, 65534 / 65535.0);
    scratch_save("changed.png", changed);
    scratch_save("white.png", image_filled(100, 100, 3, SAMPLE_U8, 1));
    Run result = run("embm-tex diff white.png changed.png --json");
    assert_true(result.status == 1 && json_number(result.out, "p999") == 0);

    scratch_save("nan.r32", image_filled(4, 4, 1, SAMPLE_F32, NAN));
    scratch_save("one.r32", image_filled(4, 4, 1, SAMPLE_F32, 1));
    assert_runs("embm-tex diff nan.r32 nan.r32");
    assert_true(json_number(run("embm-tex diff nan.r32 one.r32 --json").out, "max") == 255);
}

static void diff_draws_the_difference_times_the_gain(void **state)
{
    (void)state;
    scratch_save("dark.png", image_filled(4, 4, 3, SAMPLE_U8, 10 / 255.0));
    scratch_save("light.png", image_filled(4, 4, 3, SAMPLE_U8, 30 / 255.0));
    scratch_save("thrice.png", image_filled(4, 4, 3, SAMPLE_U8, 60 / 255.0));
    assert_int_equal(run("embm-tex diff dark.png light.png --gain 3 -o gained.png").status, 1);
    assert_true(files_apart("gained.png", "thrice.png", 3) == 0);
}

static void mistakes_are_refused_in_one_line(void **state)
{
    (void)state;
    assert_refused("-o OUT", "embm-tex normal hills.png");
    assert_refused("no.xyz", "embm-tex normal absent.png -o no.xyz");
    assert_refused("no.xyz", "embm-tex cube absent.png -o no.xyz");
    assert_refused("no.xyz", "embm-tex diff absent.png absent.png -o no.xyz");
    assert_refused("--format", "embm-tex convert hills.png -o no.png --format bc1");
    assert_refused("--bits 16", "embm-tex normal hills.png -o no.tga --bits 16");
    assert_refused("--bits 16", "embm-tex normal hills.png -o no.raw --bits 16");
    assert_refused("--normal-y", "embm-tex dudv hills.png -o no.png --normal-y down");
    assert_refused("--size", "embm-tex cube absent.png -o no.png --layout strip --size 6000");
    assert_refused("--size", "embm-tex cube absent.png -o no.dds --size 30000");
    assert_refused("cube.dds: this is a cube map",
                   "embm-tex cube sky.png -o cube.dds && embm-tex normal cube.dds -o no.png");
    assert_runs("! ls no.*");
}

static void an_input_is_never_replaced(void **state)
{
    static const char *const spellings[] = {"in.png",      "./in.png", "sub/../in.png",
                                            "$PWD/in.png", "link.png", "hard.png"};
    static const char *const commands[] = {"normal", "dudv", "cube", "convert", "diff sky.png"};
    (void)state;
    assert_runs("convert sky.png -colorspace gray grey.png && cp grey.png in.png && "
                "mkdir sub && ln -s in.png link.png && ln in.png hard.png");
    for (size_t i = 0; i < COUNT_OF(spellings) * COUNT_OF(commands); i++)
        assert_refused("is also an input", "embm-tex %s in.png -o \"%s\"",
                       commands[i / COUNT_OF(spellings)], spellings[i % COUNT_OF(spellings)]);
    assert_runs("cmp in.png grey.png && embm-tex cube sky.png -o sub/s.png --layout faces");
    assert_refused("is also an input", "embm-tex cube sub/s_px.png -o sub/s_nz.png");
    assert_refused("is also an input", "embm-tex cube sub -o sub/s.png --layout faces --size 4");
}

static void the_earlier_output_survives_a_failure(void **state)
{
    (void)state;
    assert_runs("mkdir kept && echo old > kept/out.dds && echo old > kept/f_px.png && "
                "mkdir kept/f_nz.png && head -c 200 sky.png > cut.png");
    assert_refused("cut.png", "embm-tex normal cut.png -o kept/out.dds");
    assert_refused("out.dds", "ulimit -f 4 && embm-tex cube sky.png -o kept/out.dds");
    assert_refused("f_nz.png", "embm-tex cube sky.png -o kept/f.png --layout faces");
    assert_string_equal(assert_runs("cd kept && LC_ALL=C ls -A && cat out.dds f_px.png"),
                        "f_nz.png\nf_px.png\nout.dds\nold\nold\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_height_map_in_every_format_gives_the_same_normals),
        cmocka_unit_test(a_flat_map_with_a_gamma_tag_stays_flat),
        cmocka_unit_test(normal_takes_its_options),
        cmocka_unit_test(heights_are_not_discarded_before_their_last_use),
        cmocka_unit_test(dudv_is_signed_in_dds_and_offset_elsewhere),
        cmocka_unit_test(convert_picks_levels),
        cmocka_unit_test(a_raw_file_that_would_be_misread_gets_a_notice),
        cmocka_unit_test(heights_in_metres_are_not_clipped_to_white),
        cmocka_unit_test(negative_values_are_not_lost_in_silence),
        cmocka_unit_test(an_option_file_of_version_1_keeps_its_numbers),
        cmocka_unit_test(options_without_effect_get_a_notice),
        cmocka_unit_test(dxt5nm_becomes_a_whole_normal_map),
        cmocka_unit_test(other_peoples_maps_have_their_values),
        cmocka_unit_test(info_reports_in_json),
        cmocka_unit_test(diff_agrees_with_imagemagick),
        cmocka_unit_test(diff_sees_the_least_change),
        cmocka_unit_test(diff_draws_the_difference_times_the_gain),
        cmocka_unit_test(mistakes_are_refused_in_one_line),
        cmocka_unit_test(an_input_is_never_replaced),
        cmocka_unit_test(the_earlier_output_survives_a_failure),
    };
    return cmocka_run_group_tests(tests, make_inputs, NULL);
}
