/* examples/webgl2.html, three.html and vulkan.c draw kits, as the kit's own copies. Each picture
 * must pass `embm check`, and must be near the kit's expected picture. */
#include <string.h>

#include "base/memory.h"
#include "support/browser.h"
#include "support/kit_scenes.h"
#include "support/support.h"

enum { WIDTH = 320, HEIGHT = 256 };

/* Which ports draw a scene, as bits. The others must say that they do not. */
enum { WEBGL = 1, THREE = 2, VULKAN = 4, ALL = 7 };

static const struct {
    const char *options;
    unsigned ports;
} scenes[] = {
    {"", ALL},
    {"--shape teapot --color test --material gold --rotate 20,30,10 --env-yaw 40 --env-pitch 15 "
     "--fov 45 --anisotropy 4 --wrap mirror --time 2 --scroll 0.1,0.2",
     WEBGL | THREE},
    {"--shape torus --height hammered --material gold --rotate 60,0,10 --bump-tiles 5x2 --time 2 "
     "--scroll 0.1,0.2 --env-yaw 40 --env-pitch 15 --filter linear --wrap mirror",
     ALL},
    {"--mesh parts.obj --tiles 2x1.5 --rotate 10,160,0 --background 0.2,0.4,0.6 --anisotropy 4",
     ALL},
    {"--mesh rich.gltf --bump-tiles 0.5x0.5 --rotate 10,20,0", WEBGL | THREE},
    {"--shape cube --technique dudv --rotate 20,30,10 --time 1 --bump-spin 40", WEBGL},
    {"--mesh rich.gltf --dudv luminance.dds --env2d chart.png --env-coords uv2 --env-tiles 2x3 "
     "--bump-tiles 0.3x0.3 --bump-matrix 0.1,0,0,0.1 --gloss chart.png --combine before-light",
     WEBGL},
    {"--shape plane --technique dudv --env-coords screen --height ripples --material mirror "
     "--bump-matrix 0.1,0,0,0.1 --time 1 --scroll 0.3,0.1 --bump-tiles 2x1",
     WEBGL},
    {"--shape cube --technique phong --affine --color test --rotate 20,30,10", WEBGL},
    {"--scene water --time 2", WEBGL},
    {"--scene chrome", WEBGL},
    {"--scene glass --time 3 --light -3,2,4", WEBGL},
    {"--shape sphere --wrap border --size 32x32", 0},
};

static int kits_make(void **state)
{
    (void)state;
    kit_inputs_make();
    return 0;
}

/* Writes the kit the first time, and returns its folder. */
static const char *kit_of(size_t scene)
{
    need_json();
    assert_runs("test -d kit%zu || embm kit kit%zu --size %dx%d %s", scene, scene, WIDTH, HEIGHT,
                scenes[scene].options);
    return format("kit%zu", scene);
}

static void assert_right(const char *picture, size_t scene)
{
    const double psnr = files_psnr(picture, format("kit%zu/expected.png", scene));
    const Run check = run("embm check %s kit%zu", picture, scene);
    print_message("%.1f dB: %s\n", psnr, scenes[scene].options);
    assert_that(check.status == 0 && psnr >= 30, "%s: %.1f dB\n%s%s", scenes[scene].options, psnr,
                check.out, check.err);
}

static void a_kits_readme_lists_the_ports_that_draw_it(void **state)
{
    (void)state;
    static const char *const names[] = {"webgl2.html", "three.html", "vulkan.c"};
    for (size_t scene = 0; scene < COUNT_OF(scenes); scene++) {
        const char *readme = assert_runs("cat %s/README.md", kit_of(scene));
        for (size_t i = 0; i < COUNT_OF(names); i++)
            assert_that(!strstr(readme, names[i]) == !(scenes[scene].ports >> i & 1), "%s: %s",
                        scenes[scene].options, names[i]);
    }
}

static void page_test(const char *page, unsigned port)
{
    for (size_t scene = 0; scene < COUNT_OF(scenes); scene++) {
        /* One kit's page draws them all. */
        const char *status =
            browser_open(format("%s/examples/%s?kit=../../%s/", kit_of(0), page, kit_of(scene)));
        const bool draws = scenes[scene].ports & port;
        assert_that(strstr(status, draws ? "Drag to turn" : "This page "), "%s: %s",
                    scenes[scene].options, status);
        if (draws) {
            browser_screenshot("shot.png", WIDTH, HEIGHT);
            assert_right("shot.png", scene);
        }
    }
    assert_non_null(strstr(browser_open(format("kit0/examples/%s?kit=absent/", page)),
                           "absent/scene.json cannot be loaded"));

    /* Without ?kit a page draws the kit that it lies in. */
    assert_runs("embm kit turning --shape cube --pan 0.5,0 --rotate 25,0,0 --size %dx%d && "
                "ln -sfn $ROOT/build/npm/node_modules turning/",
                WIDTH, HEIGHT);
    assert_string_equal(browser_open(format("turning/examples/%s", page)),
                        "Drag to turn the object.");
    browser_drag(100, 100, 160, 100);
    browser_drag(100, 100, 100, 100);
    browser_screenshot("shot.png", WIDTH, HEIGHT);
    assert_runs("embm render @turning/scene.options --rotate 25,30,0 --renderer cpu -o turned.png");
    assert_true(files_psnr("shot.png", "turned.png") >= 30);

    /* The button saves just what the canvas shows. */
    assert_runs("mv shot.png shown.png");
    browser_click_button();
    assert_runs("for i in $(seq 600); do test -s shot.png && break; sleep 0.1; done");
    assert_true(files_psnr("shot.png", "shown.png") >= 60);
}

static void webgl2_draws_kits(void **state)
{
    (void)state;
    page_test("webgl2.html", WEBGL);
}

static void three_draws_kits(void **state)
{
    (void)state;
    assert_non_null(
        strstr(browser_open(format("%s/examples/three.html", kit_of(1))), "three.js is not in"));
    if (run("test -d $ROOT/build/npm/node_modules/three").status != 0)
        test_skip("three.js is not in build/npm; .ci/run installs it");
    assert_runs("ln -s $ROOT/build/npm/node_modules %s/", kit_of(0));
    page_test("three.html", THREE);
}

static void vulkan_draws_kits_and_is_valid(void **state)
{
    (void)state;
    if (run("command -v glslangValidator && pkg-config --exists vulkan jansson && "
            "ls /usr/share/vulkan/icd.d/lvp_icd*.json && "
            "ls /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json")
            .status != 0)
        test_skip("glslang, Vulkan's headers, lavapipe or the validation layers are missing");
    assert_runs("cc -std=c11 -Wall -Wextra -Werror %s/examples/vulkan.c -lvulkan -ljansson -o vk",
                kit_of(0));
    const char *validated =
        "VK_ICD_FILENAMES=$(ls /usr/share/vulkan/icd.d/lvp_icd*.json | head -n 1) "
        "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer "
        "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT";
    for (size_t scene = 0; scene < COUNT_OF(scenes); scene++) {
        const Run result = run("%s ./vk %s shot.ppm", validated, kit_of(scene));
        if (!(scenes[scene].ports & VULKAN)) {
            assert_that(result.status == 1 && strstr(result.err, "this program "), "%s",
                        result.err);
            continue;
        }
        /* The layer reports on standard output, and the loader says that the layer is there. */
        assert_that(result.status == 0 && !*result.out && strstr(result.err, "khronos_validation"),
                    "%s%s", result.out, result.err);
        assert_right("shot.ppm", scene);
    }
    assert_non_null(strstr(run("./vk absent shot.ppm").err, "absent/scene.json: cannot be read"));
    assert_non_null(strstr(run("PATH=/nonexistent ./vk kit0 shot.ppm").err, "is not installed"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kits_readme_lists_the_ports_that_draw_it),
        cmocka_unit_test(webgl2_draws_kits),
        cmocka_unit_test(three_draws_kits),
        cmocka_unit_test(vulkan_draws_kits_and_is_valid),
    };
    return cmocka_run_group_tests(tests, kits_make, browser_stop);
}
