/* Turntables, streams and transparent pictures from embm render. */
#include <stdlib.h>

#include "base/memory.h"
#include "support/drivers.h"
#include "support/support.h"

#define RENDER "embm render --renderer cpu --samples 1 --size 64x48 --shape teapot "

static double files_rms(const char *a, const char *b)
{
    Image first = picture_load(a), second = picture_load(b);
    const double rms = pictures_rms(&first, &second);
    image_free(&first);
    image_free(&second);
    return rms;
}

/* --rotate turns about y before z, so under a tilt about z its y is the object's own upright axis.
 */
static void each_frame_is_the_still_of_its_turn_and_time(void **state)
{
    (void)state;
    assert_runs(RENDER "--rotate 0,10,25 --scroll 0.5,0.25 --time 1 --frames 4 --turn 100 --fps 8 "
                       "-o '100%%-%%03d.png'");
    assert_string_equal(assert_runs("ls 100*"),
                        "100%-000.png\n100%-001.png\n100%-002.png\n100%-003.png\n");
    for (int i = 0; i < 4; i++) {
        assert_runs(RENDER "--rotate 0,%d,25 --scroll 0.5,0.25 --time %g -o still.png", 10 + 25 * i,
                    1 + i / 8.0);
        assert_true(files_rms(format("100%%-%03d.png", i), "still.png") < 0.3);
    }
}

static void ffmpeg_reads_the_stream(void **state)
{
    (void)state;
    assert_runs(RENDER "--frames 3 -o own%%d.png && " RENDER
                       "--frames 3 -o - | ffmpeg -v error -i - -start_number 0 piped%%d.png");
    for (int i = 0; i < 3; i++)
        assert_true(files_rms(format("own%d.png", i), format("piped%d.png", i)) == 0);
}

static void a_webp_file_holds_the_frames(void **state)
{
    (void)state;
#ifndef HAVE_WEBP
    assert_refused("libwebp-dev", RENDER "--frames 2 -o a.webp");
    test_skip("built without libwebp");
#endif
    assert_runs(RENDER "--size 160x120 --frames 5 --fps 20 -o a.webp && " RENDER
                       "--size 160x120 --frames 5 -o own%%d.png && "
                       "convert a.webp -coalesce PNG24:theirs%%04d.png");
    assert_string_equal(assert_runs("webpinfo a.webp | grep -c 'Duration: 50$'"), "5\n");
    assert_true(files_rms("own3.png", "theirs0003.png") <
                files_rms("own2.png", "theirs0003.png") / 2);
}

static void frames_appear_all_together_or_not_at_all(void **state)
{
    (void)state;
    assert_refused("--frames", RENDER "--frames 2 -o one.png");
    assert_refused("ffmpeg", RENDER "--frames 2 -o one.gif");
    assert_runs("mkdir out && echo earlier >out/0.png && embm-tex convert $ROOT/data/tiles.raw -o "
                "out/2.png");
    assert_refused("input", RENDER "--height out/2.png --frames 4 -o out/%%d.png");
    assert_string_equal(assert_runs("ls -A out; cat out/0.png"), "0.png\n2.png\nearlier\n");
    assert_runs("ulimit -n 64; " RENDER
                "--size 4x4 --frames 700 -o out/many%%d.png && test -e out/many699.png");
}

static void a_picture_goes_in_and_out_through_pipes(void **state)
{
    (void)state;
    assert_runs("embm-tex convert $ROOT/data/tiles.raw -o - | " RENDER
                "--height - -o - >piped.png && " RENDER
                "--height tiles -o file.png && cmp piped.png file.png");
}

static void an_output_that_is_a_dangling_link_is_followed(void **state)
{
    (void)state;
    assert_runs("mkdir links && ln -s ../target.png links/a.png && " RENDER
                "-o links/a.png && test -L links/a.png -a -f target.png");
    assert_refused("link that loops", "ln -s self.png self.png; " RENDER "-o self.png");
}

/* ImageMagick lays the picture over a colour, and must get what embm draws on that colour. */
static void a_transparent_picture_has_clean_edges(void **state)
{
    (void)state;
    assert_refused("no alpha", RENDER "--background none -o clear.ppm");
    static const char *const renderers[] = {"cpu", "legacy"};
    for (size_t i = 0; i < COUNT_OF(renderers); i++) {
        if (i > 0)
            need_gl();
        const char *render = format(
            "embm render --renderer %s --size 120x90 --shape torus --rotate 40,20,0", renderers[i]);
        assert_runs("%s --background none -o clear.png && %s --background 0,1,0 -o green.png && "
                    "convert clear.png -background lime -flatten PNG24:laid.png",
                    render, render);
        assert_true(files_rms("laid.png", "green.png") < 0.7);
        assert_true(strtol(assert_runs("convert clear.png -alpha extract -format %%k info:"), NULL,
                           10) > 8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_is_the_still_of_its_turn_and_time),
        cmocka_unit_test(ffmpeg_reads_the_stream),
        cmocka_unit_test(a_webp_file_holds_the_frames),
        cmocka_unit_test(frames_appear_all_together_or_not_at_all),
        cmocka_unit_test(a_picture_goes_in_and_out_through_pipes),
        cmocka_unit_test(an_output_that_is_a_dangling_link_is_followed),
        cmocka_unit_test(a_transparent_picture_has_clean_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
