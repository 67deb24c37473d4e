/* The renderers against each other, against the tutorial's pictures, and on poorer drivers. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "scene/settings.h"
#include "support/drivers.h"
#include "support/support.h"

/* Frees both. */
static double psnr(Image a, Image b)
{
    const double rms = pictures_rms(&a, &b);
    image_free(&a);
    image_free(&b);
    return rms > 0 ? 20 * log10(255 / rms) : 999;
}

static void ports_agree_on_every_shape_and_technique(void **state)
{
    (void)state;
    for (const char *const *shape = shape_names; *shape; shape++) {
        for (const char *const *technique = technique_names; *technique; technique++) {
            const char *options = format("--size 160x120 --samples 2 --rotate 25,-35,10 --shape %s "
                                         "--technique %s",
                                         *shape, *technique);
            Image legacy = driver_render(ON_LLVMPIPE, options);
            for (int driver = ON_CORE; driver <= ON_CPU; driver++) {
                Image other = driver_render(driver, options);
                const double found = 20 * log10(255 / pictures_rms(&legacy, &other));
                assert_that(found >= (driver == ON_CPU ? 38 : 50), "%s, %s: %.1f dB",
                            test_drivers[driver].name, options, found);
                image_free(&other);
            }
            image_free(&legacy);
        }
    }
}

static const char *classic_data(void)
{
    return format("--height %s --env %s", corpus("classic/dotbump.raw"),
                  corpus("classic/room2px.raw"));
}

static void classic_scene_matches_the_tutorial(void **state)
{
    (void)state;
    for (int i = 0; i < 2 * DRIVER_COUNT; i++) {
        const char *material = i % 2 ? "mirror" : "classic";
        assert_runs("cp -f %s expected.png", corpus(format("classic/expected_%s.png", material)));
        const Image drawn = driver_render(
            i / 2, format("%s --kernel forward --terraces keep --normal-bits 8 --filter linear "
                          "--samples 1 --size 512x512 "
                          "--background 0.3,0.3,1 --material %s",
                          classic_data(), material));
        const double found = psnr(drawn, picture_load("expected.png"));
        print_message("%s, %s: %.1f dB\n", test_drivers[i / 2].name, material, found);
        assert_true(found >= (i % 2 ? 33 : 41.5));
    }
}

static void cpu_is_as_near_to_llvmpipe_as_softpipe_is(void **state)
{
    (void)state;
    need_mesa();
    for (int i = 0; i < 2; i++) {
        const char *options = format("%s --size 400x400 --samples 1 --background 0,0,0 --filter %s",
                                     classic_data(), i ? "trilinear" : "linear");
        const double cpu =
            psnr(driver_render(ON_LLVMPIPE, options), driver_render(ON_CPU, options));
        const double softpipe =
            psnr(driver_render(ON_LLVMPIPE, options), driver_render(ON_SOFTPIPE, options));
        print_message("%s: cpu %.1f dB, softpipe %.1f dB\n", i ? "trilinear" : "linear", cpu,
                      softpipe);
        assert_true(cpu >= softpipe - 0.5);
    }
}

static void default_samples_quarter_the_sparkle(void **state)
{
    (void)state;
    const char *scene = format("%s --size 400x400 --background 0.3,0.3,1", classic_data());
    Image truth = driver_render(ON_LLVMPIPE, format("%s --samples 144 --filter linear", scene));
    Image one = driver_render(ON_LLVMPIPE, format("%s --samples 1 --filter linear", scene));
    Image usual = driver_render(ON_LLVMPIPE, scene);
    const double gain = pictures_rms(&one, &truth) / pictures_rms(&usual, &truth);
    print_message("%.1f times less error\n", gain);
    assert_true(gain >= 4);
    image_free(&truth);
    image_free(&one);
    image_free(&usual);
}

/* The CPU renderer spares the later samples of pixels whose first ones agree. */
static void spared_samples_cost_little(void **state)
{
    (void)state;
    static const char *const scenes[] = {"", "--material mirror --shape teapot --height hammered"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const char *scene = format("--size 200x150 --distance 2 %s", scenes[i]);
        Image truth = driver_render(ON_LLVMPIPE, format("%s --samples 200", scene));
        Image all = driver_render(ON_LLVMPIPE, scene), spared = driver_render(ON_CPU, scene);
        const double ratio = pictures_rms(&spared, &truth) / pictures_rms(&all, &truth);
        assert_that(ratio < 1.3, "%s: %.2f times the error", scene, ratio);
        image_free(&truth);
        image_free(&all);
        image_free(&spared);
    }
}

/* Mesa writes out each text that it is given. */
static void driver_compiles_the_reference_shaders_as_written(void **state)
{
    (void)state;
    need_gl();
    need_mesa();
    static const int drivers[] = {ON_LLVMPIPE, ON_SOFTPIPE, ON_2004, ON_CORE};
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        assert_runs("rm -rf given && mkdir given && MESA_SHADER_DUMP_PATH=given %s --size 32x32 -o "
                    "given.png",
                    test_drivers[drivers[i]].command);
        for (int stage = 0; stage < 2; stage++)
            assert_runs("cmp \"$(grep -l '%s' given/*)\" $ROOT/shaders/%s/embm.%s",
                        stage ? "reflect(" : "cross(",
                        drivers[i] == ON_CORE ? "glsl330" : "glsl120", stage ? "frag" : "vert");
    }
}

static void blocks_look_the_same_compressed_or_decoded(void **state)
{
    (void)state;
    need_gl();
    assert_runs("embm-tex convert $ROOT/data/room_pz.raw -o map.dds --format bc3 && "
                "embm-tex cube $ROOT/data/room_pz.raw --size 30 -o cube.dds --format bc1");
    const char *options =
        "--size 160x120 --samples 1 --material glaze --color map.dds --env cube.dds";
    assert_runs("MESA_EXTENSION_OVERRIDE=-GL_EXT_texture_compression_s3tc embm render --gl-debug "
                "%s -o decoded.png",
                options);
    static const int drivers[] = {ON_LLVMPIPE, ON_CORE, ON_ES};
    for (size_t i = 0; i < COUNT_OF(drivers); i++)
        assert_true(psnr(driver_render(drivers[i], options), picture_load("decoded.png")) >= 45);
}

static void odd_textures_are_neither_sheared_nor_black(void **state)
{
    (void)state;
    uint8_t stripes[25];
    for (int i = 0; i < 25; i++)
        stripes[i] = (uint8_t)(50 * (i % 5));
    write_file(scratch("stripes.raw"), stripes, sizeof stripes);

    /* An 8 x 8 DDS of grey 200 in L8, with two of its four levels. */
    uint32_t dds[32 + 20] = {
        0x20534444, 124, 0x21007, 8, 8, [7] = 2, [19] = 32, 0x20000, 0, 8, 0xFF};
    memset(&dds[32], 200, 80);
    write_file(scratch("partial.dds"), dds, sizeof dds);

    const char *plane = "--shape plane --fov 90 --distance 1 --view color --samples 1";
    for (int driver = 0; driver < DRIVER_COUNT; driver++) {
        Image picture = driver_render(
            driver, format("%s --size 333x333 --filter nearest --color stripes.raw", plane));
        for (int y = 0; y < 333; y++)
            for (int i = 0; i < 5; i++)
                assert_int_equal(pixel_at(&picture, 33 + 66 * i, y)[1], 50 * i);
        image_free(&picture);
        picture =
            driver_render(driver, format("%s --size 9x9 --tiles 9x9 --color partial.dds", plane));
        assert_int_equal(pixel_at(&picture, 4, 4)[0], 200);
        image_free(&picture);
    }
}

static void short_normals_are_shaded_as_unit_vectors(void **state)
{
    (void)state;
    write_file(scratch("texel.raw"), (uint8_t[]){129, 14, 221}, 3);
    const double m[3] = {129 / 127.5 - 1, 14 / 127.5 - 1, 221 / 127.5 - 1};
    const double length = sqrt(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]);
    for (int driver = 0; driver < DRIVER_COUNT; driver++) {
        Image picture =
            driver_render(driver, "--shape plane --normal texel.raw --view normal --size 9x9");
        for (int c = 0; c < 3; c++)
            assert_true(fabs(pixel_at(&picture, 4, 4)[c] - (m[c] / length + 1) * 127.5) <= 1);
        image_free(&picture);
    }
}

static void zero_dudv_moves_nothing_at_any_level(void **state)
{
    (void)state;
    uint8_t zeros[48 * 48 * 3];
    memset(zeros, 128, sizeof zeros);
    write_file(scratch("zero.raw"), zeros, sizeof zeros);
    const char *scene = "--dudv zero.raw --material mirror --size 64x64 --tiles 20x10 --samples 1";
    for (int driver = 0; driver < DRIVER_COUNT; driver++)
        assert_true(psnr(driver_render(driver, format("%s --bump-matrix 9,9,9,9", scene)),
                         driver_render(driver, format("%s --bump-matrix 0,0,0,0", scene))) > 60);
}

static void eye_inside_the_object_sees_its_inside(void **state)
{
    (void)state;
    for (int driver = 0; driver < DRIVER_COUNT; driver++) {
        Image picture = driver_render(
            driver, "--distance 0.2 --depth 0 --view normal --size 31x31 --samples 1");
        assert_true(pixel_at(&picture, 15, 15)[2] >= 254);
        image_free(&picture);
    }
}

/* The CPU renderer negates the basis triangle by triangle, and GL in a second pass. The stored
 * kit's shaders negate N themselves, with gl_FrontFacing. */
static void backs_look_alike_with_any_renderer_and_shaders(void **state)
{
    (void)state;
    static const char *const looks[] = {"", "--technique dudv", "--view normal", "--view tangent"};
    assert_runs("cp -r $ROOT/shaders new && cp -r new remarked && "
                "sed -i '2i /* No gl_FrontFacing */ // nor gl_FrontFacing' remarked/*/*.frag");
    static const char *const shaders[] = {"", "--shaders new", "--shaders remarked",
                                          "--shaders $ROOT/tests/stored/kit-mesh"};
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        const char *scene =
            format("--shape plane --rotate 20,150,10 --height hammered --size 96x96 "
                   "--samples 1 --filter linear %s",
                   looks[i]);
        for (int driver = ON_2004; driver < ON_CPU; driver++) {
            for (size_t k = 0; k < (i < 2 ? COUNT_OF(shaders) : 1); k++) {
                const char *options = format("%s %s", scene, shaders[k]);
                const double found =
                    psnr(driver_render(driver, options), driver_render(ON_CPU, scene));
                assert_that(found >= 42, "%s, %s: %.1f dB", test_drivers[driver].name, options,
                            found);
            }
        }
    }
}

static void texture_over_the_drivers_limit_is_scaled_down(void **state)
{
    (void)state;
    need_gl();
    static uint8_t wide[32768];
    memset(wide + 16384, 255, 16384);
    write_file(scratch("wide.raw"), wide, sizeof wide);
    const Run result =
        run("embm render --renderer legacy --color wide.raw --raw-size 32768x1 --shape "
            "plane --view color --size 64x64 -o wide.png");
    assert_int_equal(result.status, 0);
    if (!strstr(result.err, "scaled down"))
        test_skip("this driver takes the largest texture that embm does");
    Image picture = picture_load("wide.png");
    assert_true(pixel_at(&picture, 24, 32)[0] == 0 && pixel_at(&picture, 40, 32)[0] == 255);
    image_free(&picture);
}

static void lacking_contexts_are_named(void **state)
{
    (void)state;
    need_mesa();
    need_gl();
    assert_refused("has OpenGL 2.1", DRIVER_2004 "embm render --renderer core -o a.png");
    assert_refused("has OpenGL",
                   "MESA_GLES_VERSION_OVERRIDE=2.0 embm render --renderer es -o a.png");
    assert_refused("has OpenGL 1.5",
                   "MESA_GL_VERSION_OVERRIDE=1.5 embm render --renderer legacy -o a.png");
    assert_refused("compatibility",
                   "MESA_GL_VERSION_OVERRIDE=3.3FC embm render --renderer legacy -o a.png");
    assert_refused("no OpenGL", DRIVER_NONE "embm render --renderer legacy -o a.png");
    assert_runs("test ! -e a.png");
}

static void cpu_steps_in_when_no_renderer_was_named(void **state)
{
    (void)state;
    need_mesa();
    static const char *const drivers[] = {DRIVER_NONE, "MESA_GL_VERSION_OVERRIDE=1.5"};
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        const Run result = run("%s embm render --size 64x48 -o fallen.png", drivers[i]);
        assert_true(result.status == 0 && strstr(result.err, "using renderer cpu"));
        assert_true(psnr(picture_load("fallen.png"), driver_render(ON_CPU, "--size 64x48")) == 999);
    }
}

static void compare_tells_a_wrong_shader_from_a_right_one(void **state)
{
    (void)state;
    need_gl();
    assert_runs("rm -rf mine && cp -r $ROOT/shaders mine");
    const char *out =
        assert_runs("embm compare legacy cpu --shaders mine --size 200x150 --json -o sheet.png");
    assert_true(strstr(out, "\"psnr\": ") && strstr(out, "\"max\": "));
    Image sheet = picture_load("sheet.png");
    assert_true(sheet.width == 600 && sheet.height > 150);
    image_free(&sheet);

    assert_runs("sed -i 's/reflect(normalize(position), N)/reflect(N, -normalize(position))/' "
                "mine/glsl330/embm.frag");
    assert_int_equal(run("embm compare legacy core --shaders mine --size 200x150").status, 1);
    assert_int_equal(run("embm compare es cpu --shaders mine/glsl330 --size 200x150").status, 1);
    assert_runs("sed -i 's/2.0 - 1.0;/& bump.y = -bump.y;/' mine/glsl120/embm.frag");
    assert_int_equal(run("embm compare legacy cpu --shaders mine --distance 8 --samples 2").status,
                     1);
    assert_refused("#version 120", "embm render --renderer core --shaders mine/glsl120 -o a.png");
}

static void compare_forgives_what_drivers_may_differ_in(void **state)
{
    (void)state;
    need_gl();
    static const char *const scenes[] = {"--height hammered", "--anisotropy 16",
                                         "--filter nearest-mip-nearest --shape teapot"};
    for (size_t i = 0; i < 2 * COUNT_OF(scenes); i++)
        assert_runs("GALLIUM_DRIVER=%s embm compare legacy cpu --size 200x150 --samples 1 "
                    "--material mirror --distance 1.7 %s",
                    i % 2 ? "softpipe" : "llvmpipe", scenes[i / 2]);
}

static void broken_shader_is_reported_at_its_line(void **state)
{
    (void)state;
    need_gl();
    assert_runs(
        "rm -rf mine && cp -r $ROOT/shaders mine && sed -i '22s/.*/oops;/; 1s/^/\xEF\xBB\xBF/; "
        "s/$/\\r/' mine/*/embm.frag");
    assert_refused("mine/glsl120/embm.frag:22: ", "embm render --shaders mine -o a.png");
    assert_refused("mine/glsl330/embm.frag:22: ", "embm render --shaders mine/glsl330 -o a.png");
    assert_refused("mine/glsl330/embm.frag:22: ",
                   "embm render --renderer es --shaders mine -o a.png");
}

static void users_shader_may_ask_for_extensions(void **state)
{
    (void)state;
    need_gl();
    assert_runs(
        "rm -rf mine && cp -r $ROOT/shaders mine && sed -i '2s/^/#ifndef X\\n#extension GL_X_y "
        ": warn\\n#endif\\n/' mine/*/embm.*");
    for (int driver = ON_2004; driver <= ON_ES; driver++)
        assert_true(psnr(driver_render(driver, "--size 64x48 --color test --shaders mine"),
                         driver_render(driver, "--size 64x48 --color test")) > 60);
    assert_refused(
        on_own_gpu() ? "embm.frag:4" : "embm.frag:43: ", /* NVIDIA names the next line */
        "cp -r mine far && sed -i \"1s/$/$(printf '\\\\n%%.0s' $(seq 40))/; s/warn/require/\" "
        "far/*/embm.frag && embm render --renderer es --shaders far -o a.png");
    assert_refused("embm.frag:25: ", "sed -i '25s/.*/oops;/' mine/*/embm.frag && "
                                     "embm render --renderer es --shaders mine -o a.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ports_agree_on_every_shape_and_technique),
        cmocka_unit_test(classic_scene_matches_the_tutorial),
        cmocka_unit_test(cpu_is_as_near_to_llvmpipe_as_softpipe_is),
        cmocka_unit_test(default_samples_quarter_the_sparkle),
        cmocka_unit_test(spared_samples_cost_little),
        cmocka_unit_test(driver_compiles_the_reference_shaders_as_written),
        cmocka_unit_test(blocks_look_the_same_compressed_or_decoded),
        cmocka_unit_test(odd_textures_are_neither_sheared_nor_black),
        cmocka_unit_test(short_normals_are_shaded_as_unit_vectors),
        cmocka_unit_test(zero_dudv_moves_nothing_at_any_level),
        cmocka_unit_test(eye_inside_the_object_sees_its_inside),
        cmocka_unit_test(backs_look_alike_with_any_renderer_and_shaders),
        cmocka_unit_test(texture_over_the_drivers_limit_is_scaled_down),
        cmocka_unit_test(lacking_contexts_are_named),
        cmocka_unit_test(cpu_steps_in_when_no_renderer_was_named),
        cmocka_unit_test(compare_tells_a_wrong_shader_from_a_right_one),
        cmocka_unit_test(compare_forgives_what_drivers_may_differ_in),
        cmocka_unit_test(broken_shader_is_reported_at_its_line),
        cmocka_unit_test(users_shader_may_ask_for_extensions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
