/* embm check against tests/porter, a separate GL program that reads a kit and really makes each
 * mistake, on two of Mesa's drivers. */
#include <string.h>

#include "check/catalogue.h"
#include "files/image/file.h"
#include "support/drivers.h"
#include "support/support.h"

enum { PAIRS_A_DRIVER = 6 };

static const char *const drivers[] = {"llvmpipe", "softpipe"};

/* Each kit's scene shows every mistake of its technique, and tells them all apart. */
static int kits_make(void **state)
{
    (void)state;
    assert_runs("embm-tex cube $ROOT/data/room_px.raw --size 64 -o room.dds && "
                "S='--size 128x112 --env room.dds --height hammered --tiles 2x1 --distance 2.4 "
                "--rotate 20,30,10 --env-yaw 20' && embm kit reflect $S && "
                "embm kit dudv $S --technique dudv --bump-matrix 0.3,0.2,-0.1,0.25 && "
                "embm kit mirror $S --material mirror --shape torus --background 0.3,0.3,1 && "
                "embm kit phong $S --technique phong --shape teapot --color test");
    return 0;
}

/* Runs the port with these words, and requires exactly these mistakes to be found. */
static void assert_found(const char *driver, const char *kit, const char *picture,
                         const char *words, unsigned mistakes)
{
    if (run("command -v porter").status != 0)
        test_skip("this build has no EGL");
    const Run port = run("GALLIUM_DRIVER=%s ASAN_OPTIONS=detect_leaks=0 "
                         "porter %s %s %s",
                         driver, kit, picture, words);
    if (strstr(port.err, "no context") ||
        (port.status == 0 && !on_own_gpu() && !strstr(port.out, driver)))
        test_skip(format("Mesa's %s is not installed", driver));
    assert_that(port.status == 0, "%s", port.err);

    char names[256];
    choices_join((Choices)CHOICES(catalogue), mistakes, "\", \"", names, sizeof names);
    const char *wanted = mistakes ? format("\"mistake\", \"mistakes\": [\"%s\"]", names)
                                  : "\"match\", \"mistakes\": []";
    const Run check = run("OMP_NUM_THREADS=1 embm check %s @%s/scene.options --json", picture, kit);
    assert_that(strstr(check.out, wanted) && check.status == (mistakes != 0),
                "%s, %s, %s: status %d: %s%s", driver, kit, words, check.status, check.out,
                check.err);
}

static void a_correct_port_matches(void **state)
{
    static const char *const kits[] = {"reflect", "dudv", "mirror", "phong"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(kits); i++) {
        assert_found("llvmpipe", kits[i], "p.png", "", 0);
        assert_found("llvmpipe", kits[i], "p.png", "multisample seams", 0);
        assert_found("softpipe", kits[i], "p.png", i % 2 ? "" : "linear", 0);
    }
}

static void a_jpeg_is_judged_like_its_original(void **state)
{
    (void)state;
#ifndef HAVE_JPEG
    test_skip("this build has no libjpeg");
#endif
    assert_found("llvmpipe", "reflect", "p.jpg", "", 0);
    assert_found("softpipe", "mirror", "p.jpg", "linear", 0);
    assert_found("llvmpipe", "mirror", "p.jpg", "normal-y-flipped multisample",
                 1U << choices_find((Choices)CHOICES(catalogue), "normal-y-flipped"));
}

static const char *kit_for(int row)
{
    return mistake_applies(&catalogue[row], TECHNIQUE_REFLECT) ? "reflect" : "dudv";
}

static void each_mistake_is_named(void **state)
{
    (void)state;
    for (size_t driver = 0; driver < COUNT_OF(drivers); driver++)
        for (int row = 0; row < MISTAKE_COUNT; row++)
            assert_found(drivers[driver], kit_for(row), "p.png", catalogue[row].name, 1U << row);
}

static void reflection_mistakes_are_named_under_dudv_too(void **state)
{
    static const char *const names[] = {"view-vector-negated", "reflection-in-object-space"};
    (void)state;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_found("llvmpipe", kit_for(MISTAKE_COUNT - 1), "p.png", names[i],
                     1U << choices_find((Choices)CHOICES(catalogue), names[i]));
}

static void other_forms_have_the_same_name(void **state)
{
    static const char *const forms[][2] = {
        {"normal-y-flipped", "bitangent"},
        {"cube-z-not-flipped", "reflection"},
        {"cube-faces-swapped", "y"},
        {"cube-faces-swapped", "z"},
        {"reflection-in-object-space", "normals"},
        {"reflection-in-object-space", "reflect"},
        {"output-srgb", "shader"},
        {"red-blue-swapped", "shader"},
        {"red-blue-swapped", "upload"},
        {"dudv-unsigned", "bytes"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const int row = choices_find((Choices)CHOICES(catalogue), forms[i][0]);
        assert_found("softpipe", kit_for(row), "p.png", format("%s-%s", forms[i][0], forms[i][1]),
                     1U << row);
    }
}

/* Pairs in which one mistake hides the other have no single right answer. */
static bool pair_is_plain(const Mistake *a, const Mistake *b)
{
    const char *const both = format("%s %s", a->name, b->name);
    return a != b && (a->techniques & b->techniques) && !strstr(both, "bumps-missing") &&
           !(strstr(both, "reflect-arguments") && strstr(both, "view-vector")) &&
           !(strstr(both, "dudv-unsigned") && strstr(both, "dudv-half-range"));
}

static void random_pairs_are_named(void **state)
{
    uint64_t seed = 7;
    (void)state;
    for (int done = 0; done < 2 * PAIRS_A_DRIVER;) {
        const int a = (int)(random_next(&seed) % MISTAKE_COUNT);
        const int b = (int)(random_next(&seed) % MISTAKE_COUNT);
        if (pair_is_plain(&catalogue[a], &catalogue[b]))
            assert_found(drivers[done++ % 2], kit_for(a > b ? a : b), "p.png",
                         format("%s %s", catalogue[a].name, catalogue[b].name), 1U << a | 1U << b);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_correct_port_matches),
        cmocka_unit_test(a_jpeg_is_judged_like_its_original),
        cmocka_unit_test(each_mistake_is_named),
        cmocka_unit_test(reflection_mistakes_are_named_under_dudv_too),
        cmocka_unit_test(other_forms_have_the_same_name),
        cmocka_unit_test(random_pairs_are_named),
    };
    return cmocka_run_group_tests(tests, kits_make, NULL);
}
