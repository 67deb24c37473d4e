/* embm check and embm render --mistake, with no GL. test_check_port.c has the real ports. */
#include <string.h>

#include "files/image/file.h"
#include "support/support.h"

#define SCENE "--size 160x128 --env room.dds"

static int room_make(void **state)
{
    (void)state;
    assert_runs("embm-tex cube $ROOT/data/room_px.raw --size 64 -o room.dds");
    return 0;
}

static void assert_says(Run result, int status, const char *words)
{
    assert_that(result.status == status && strstr(result.out, words),
                "wanted status %d and %s; got %d: %s%s", status, words, result.status, result.out,
                result.err);
}

/* Draws with the first options, and checks with the second. */
static Run drawn_and_checked(const char *drawn, const char *checked)
{
    return run("export OMP_NUM_THREADS=1; embm render --renderer cpu " SCENE " %s -o p.png && "
               "embm check p.png --env room.dds %s",
               drawn, checked);
}

static void our_own_pictures_match(void **state)
{
    (void)state;
    assert_says(drawn_and_checked("", "--json"), 0, "{\"verdict\": \"match\", \"mistakes\": []");
    assert_says(drawn_and_checked("--size 1x1", ""), 0, "matches\n");
    assert_says(drawn_and_checked("--size 333x5 --view normal", "--view normal"), 0, "matches\n");
}

static void a_mistake_comes_with_its_remedy(void **state)
{
    (void)state;
    const Run result = drawn_and_checked("--mistake normal-map-srgb", "-o sheet.png");
    assert_says(result, 1, "mistake: normal-map-srgb");
    assert_says(result, 1, "GL_RGBA8");
    assert_says(run("embm-tex info sheet.png"), 0, "480");
}

static void mistakes_are_named_by_commas_or_one_by_one(void **state)
{
    (void)state;
    assert_says(drawn_and_checked("--mistake output-srgb,bumps-missing", "--json"), 1,
                "\"mistake\", \"mistakes\": [\"bumps-missing\", \"output-srgb\"]");
    assert_runs("embm render " SCENE " --mistake bumps-missing --mistake output-srgb -o q.png && "
                "cmp p.png q.png");
}

static void a_tie_goes_to_the_fewest_mistakes_and_then_the_first(void **state)
{
    (void)state;
    assert_says(drawn_and_checked("--mistake reflection-in-object-space", ""), 0,
                "would not show reflection-in-object-space; to test for it, add --rotate");

    const Run masked = drawn_and_checked("--mistake bumps-missing,normal-x-flipped", "");
    assert_says(masked, 1, "mistake: bumps-missing");
    assert_says(masked, 1, "would not show normal-y-flipped, normal-x-flipped");

    /* Its two rows lean opposite ways, so turning this map over negates its y. */
    const uint8_t leaning[] = {128, 200, 230, 128, 200, 230, 128, 55, 230, 128, 55, 230};
    write_file(scratch("leaning.raw"), leaning, sizeof leaning);
    const Run tie = drawn_and_checked("--normal leaning.raw --mistake normal-map-upside-down",
                                      "--normal leaning.raw --json");
    assert_says(tie, 1, "[\"normal-y-flipped\"], \"alternatives\": [[\"normal-map-upside-down\"]");
}

static void unrelated_pictures_are_unknown(void **state)
{
    static const char *const others[] = {"--shape torus", "--rotate 10,15,0", "--height ripples",
                                         "--material gold", "--env-yaw 20"};
    const char *const unknown = "{\"verdict\": \"unknown\", \"mistakes\": []";
    (void)state;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_says(drawn_and_checked(others[i], "--json"), 1, unknown);

    static uint8_t pixels[100 * 100 * 3];
    write_file(scratch("black.raw"), pixels, sizeof pixels);
    assert_says(run("embm check black.raw --env room.dds --background 0,0,0 --json"), 1, unknown);
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_next(&seed);
    write_file(scratch("noise.raw"), pixels, sizeof pixels);
    assert_says(run("embm check noise.raw --env room.dds --json"), 1, unknown);

    assert_says(drawn_and_checked("--background 0,0,0", ""), 1, "The object fits");
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    assert_runs("embm render --renderer cpu " SCENE " -o r.png");
    assert_refused("is 160x128, but --size is 64x64", "embm check r.png --size 64x64");
    assert_refused("absent.png", "embm check absent.png");
    assert_refused("cube map", "embm check room.dds");
    assert_refused("is also an input", "embm check r.png " SCENE " -o r.png");
    assert_refused("normal-y-flipped", "embm render --mistake upside -o x.png");
    assert_refused("--renderer cpu",
                   "embm render --renderer core --mistake tangent-basis-transposed -o x.png");
    assert_refused("technique phong",
                   "embm render --technique phong --mistake dudv-unsigned -o x.png");
}

static void the_gallery_is_the_catalogue(void **state)
{
    (void)state;
    assert_runs("cd $ROOT/docs && gallery | diff mistakes.md - && "
                "ls $(gallery commands | sed 's/.* -o //')");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_own_pictures_match),
        cmocka_unit_test(a_mistake_comes_with_its_remedy),
        cmocka_unit_test(mistakes_are_named_by_commas_or_one_by_one),
        cmocka_unit_test(a_tie_goes_to_the_fewest_mistakes_and_then_the_first),
        cmocka_unit_test(unrelated_pictures_are_unknown),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(the_gallery_is_the_catalogue),
    };
    return cmocka_run_group_tests(tests, room_make, NULL);
}
