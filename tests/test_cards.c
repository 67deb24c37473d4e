/* Mesa's drivers for nine real graphics cards, on the stand-in of tests/card. They compile each
 * shader for the chip, and take each call within the chip's limits. No pixel is drawn. */
#include <string.h>

#include "base/memory.h"
#include "scene/settings.h"
#include "support/drivers.h"
#include "support/kit_scenes.h"
#include "support/support.h"

typedef struct {
    const char *name, *id;
    const char *renderer; /* a part of GL_RENDERER */
    int version;          /* of the core profile; 0 if the card has none */
    const char *too_long; /* the examples of `play` that the card cannot run */
} Card;

static Card cards[] = {
    {"Radeon 9700", "1002:4e44", "R300", 0, "blur water"},
    {"Radeon X800", "1002:4a49", "R420", 0, "blur"},
    {"Intel GMA 950", "8086:27a2", "945GM", 0, "blur water"},
    {"Radeon X1300", "1002:7140", "RV515", 0, ""},
    {"Intel GMA X3100", "8086:2a02", "965GM", 0, ""},
    {"Intel Ironlake", "8086:0046", "ILK", 0, ""},
    {"Radeon HD 4870", "1002:9440", "RV770", 33, ""},
    {"Intel HD 3000", "8086:0126", "SNB", 33, ""},
    {"Intel HD 520", "8086:1916", "SKL", 46, ""},
};

/* Returns what to put before a command that is to run on the card. */
static const char *card_plug_in(const Card *card)
{
    need_gl();
    need_mesa();
#ifdef __SANITIZE_ADDRESS__
    test_skip("AddressSanitizer lets no library be loaded before its own");
#endif
    if (run("pkg-config --exists libdrm glu").status != 0)
        test_skip("the stand-in cards need libdrm-dev and libglu1-mesa-dev");
    assert_runs("test -e card.so || { cc -shared -fPIC $(pkg-config --cflags libdrm) "
                "$ROOT/tests/card/card.c -o card.so && cc $ROOT/tools/bench/baseline.c "
                "-lglut -lGLEW -lGLU -lGL -lEGL -lm -o baseline; }");
    const char *on = format("env -u LIBGL_ALWAYS_SOFTWARE MESA_SHADER_CACHE_DISABLE=true "
                            "CARD_ID=%s LD_PRELOAD='%s'",
                            card->id, scratch("card.so"));
    if (!strstr(run("%s embm bench --size 8x8 --frames 1", on).out, card->renderer))
        test_skip(format("this Mesa has no driver that starts on a stand-in %s", card->name));
    return on;
}

static bool is_quiet(Run result)
{
    return result.status == 0 && !*result.out && !*result.err;
}

static void assert_draws(const char *on, const char *options)
{
    const Run result =
        run("%s embm render --gl-debug --samples 2 --size 32x24 %s -o a.ppm", on, options);
    assert_that(is_quiet(result), "%s: status %d\n%.2000s%.2000s", options, result.status,
                result.out, result.err);
}

/* Vertex colours, a tint, two sets of uvs, a gloss map and back faces. The sides of these maps are
 * no powers of two, which costs the oldest Radeons further instructions. */
#define RICHEST                                                                                    \
    "--mesh rich.gltf --height odd.png --color odd.png --gloss odd.png --bump-tiles 2x3 "          \
    "--wrap mirror --affine --env small.png --combine modulate2x"

static void renderer_try(const char *on, const char *renderer)
{
    assert_draws(on, format("--renderer %s", renderer));
    for (const char *const *scene = scene_names; *scene; scene++)
        assert_draws(on, format("--renderer %s --scene %s", renderer, *scene));
    for (const char *const *technique = technique_names; *technique; technique++)
        assert_draws(on, format("--renderer %s --technique %s " RICHEST, renderer, *technique));
    assert_draws(on, format("--renderer %s --mesh rich.gltf --env small.png", renderer));
}

static void play_examples_try(const Card *card, const char *on)
{
    char *names = (char *)assert_runs("ls $ROOT/shaders/examples | sed 's/.frag$//'");
    for (char *name = strtok(names, "\n"); name; name = strtok(NULL, "\n")) {
        const Run result = run("%s embm play %s --size 16x16 -o a.ppm", on, name);
        assert_that(is_quiet(result) == !strstr(card->too_long, name), "play %s: %.2000s", name,
                    result.err);
    }
}

static void driver_accepts_all_the_work(void **state)
{
    const Card *card = *state;
    const char *on = card_plug_in(card);
    renderer_try(on, "legacy");
    if (card->version) {
        assert_non_null(strstr(run("%s embm info | grep core", on).out, card->renderer));
        renderer_try(on, "core");
        renderer_try(on, "es");
    }
    for (const char *const *technique = technique_names; *technique; technique++) {
        const char *scene = format("--technique %s --color test --env small.png", *technique);
        for (const char *const *view = view_names; *view; view++)
            assert_draws(on, format("%s --view %s", scene, *view));
        for (const char *const *combine = combine_names + 1; *combine; combine++)
            assert_draws(on, format("%s --combine %s", scene, *combine));
    }
    for (const char *const *coords = env_coords_names + 1; *coords; coords++)
        assert_draws(on,
                     format("--technique dudv --env2d odd.png --env-coords %s " RICHEST, *coords));
    play_examples_try(card, on);

    const Run example = run("cd $ROOT && %s '%s' 32 24 3 2", on, scratch("baseline"));
    assert_that(example.status == 0 && !*example.err, "gl21.c: %.2000s", example.err);
}

/* Without this, a stand-in that swallowed the drivers' words would pass everything. */
static void drivers_complain_of_gl_front_facing(void **state)
{
    (void)state;
    for (const Card *card = cards; card < cards + 3; card++)
        assert_false(is_quiet(run("%s embm render --shaders $ROOT/tests/stored/kit-mesh --size 8x8 "
                                  "-o a.ppm",
                                  card_plug_in(card))));
}

/* The stand-in draws nothing, so a right picture is the CPU's. */
static void cpu_draws_what_is_too_much_for_a_card(void **state)
{
    (void)state;
    const char *on = card_plug_in(&cards[0]);
    assert_runs("embm-tex cube small.png --layout strip --size 2048 -o huge.tga && "
                "embm-tex cube small.png --layout strip --size 1024 -o large.tga && "
                "head -c 4194304 /dev/zero >flat.raw");
    static const char *const cases[][2] = {
        {"--size 2049x8", "at most 2048 pixels a side; using renderer cpu\n"},
        {"--env huge.tga", "; using renderer cpu\n"},
        {"--env large.tga --height flat.raw --color flat.raw --gloss flat.raw",
         "more than a card of this age holds; using renderer cpu\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *command = format("embm render --size 32x24 %s", cases[i][0]);
        const Run result = run("%s %s -o card.ppm", on, command);
        assert_that(result.status == 0 && strstr(result.err, cases[i][1]), "%s", result.err);
        assert_runs("%s --renderer cpu -o cpu.ppm && cmp card.ppm cpu.ppm", command);
        assert_refused("--renderer cpu", "%s %s --renderer legacy -o a.ppm", on, command);
    }
}

static int inputs_make(void **state)
{
    (void)state;
    kit_inputs_make();
    assert_runs("embm-tex cube $ROOT/data/room_px.raw --size 12 -o small.png && "
                "embm render --renderer cpu --size 30x20 --view uv -o odd.png");
    return 0;
}

int main(void)
{
    struct CMUnitTest tests[2 + COUNT_OF(cards)] = {
        cmocka_unit_test(drivers_complain_of_gl_front_facing),
        cmocka_unit_test(cpu_draws_what_is_too_much_for_a_card),
    };
    for (size_t i = 0; i < COUNT_OF(cards); i++)
        tests[2 + i] =
            (struct CMUnitTest){cards[i].name, driver_accepts_all_the_work, NULL, NULL, &cards[i]};
    return cmocka_run_group_tests(tests, inputs_make, NULL);
}
