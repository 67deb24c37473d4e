/* embm play without a window: the inputs, the dialects and the errors. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/desktop.h"
#include "support/drivers.h"
#include "support/play.h"
#include "support/support.h"
#include "support/texels.h"

#define OLD_SHADER                                                                                 \
    "varying vec2 vUv;\nuniform sampler2D uTexture;\n"                                             \
    "void main() { gl_FragColor = texture2D(uTexture, vUv); }\n"
#define NEW_BODY                                                                                   \
    "uniform sampler2D uTexture;\nout vec4 anyName;\n"                                             \
    "void main() { anyName = texture(uTexture, vUv); }\n"
#define NEW_SHADER "in vec2 vUv;\n" NEW_BODY
#define PRECISION "precision highp float;\n"

static Image noise; /* noise.png, 7 x 5, with a random alpha too */

static int noise_make(void **state)
{
    (void)state;
    noise = image_random(7, 5, 4, SAMPLE_U8, &(uint64_t){6});
    scratch_image_save("noise.png", &noise);
    return 0;
}

static int noise_free(void **state)
{
    (void)state;
    image_free(&noise);
    return 0;
}

static void assert_copies_noise(const char *shader)
{
    shader_save(shader);
    Image picture = play_image("s.frag --texture noise.png --size 7x5");
    assert_int_equal(picture.channels, 3);
    assert_that(images_apart(&picture, &noise, 3) < 1.5, "another picture from:\n%s", shader);
    image_free(&picture);
}

static void assert_fills(const char *shader, const char *options, int red, int green, int blue)
{
    shader_save(shader);
    Image picture = play_image(format("s.frag %s", options));
    assert_pixel(&picture, picture.width / 2, picture.height / 2, red, green, blue);
    image_free(&picture);
}

static void without_a_shader_the_texture_is_upright(void **state)
{
    (void)state;
    Image picture = play_image("--texture noise.png --size 7x5");
    assert_true(images_apart(&picture, &noise, 3) < 1.5);
    image_free(&picture);

    assert_runs("embm play --size 256x256 -o chart.png && embm render --renderer cpu --shape plane "
                "--color test --view color --fov 90 --distance 1 --size 256x256 --samples 1 "
                "-o plane.png");
    Image chart = scratch_image("chart.png"), plane = scratch_image("plane.png");
    assert_true(images_apart(&chart, &plane, 3) < 3.5);
    image_free(&chart);
    image_free(&plane);
}

static void compressed_textures_are_upright_at_every_level(void **state)
{
    (void)state;
    assert_runs("convert -size 16x8 xc:red xc:blue -append halves.png && "
                "embm-tex convert halves.png --format bc1 -o halves.dds");
    for (int level = 0; level < 3; level++) {
        shader_save(format("#version 330\nin vec2 vUv; uniform sampler2D uTexture; out vec4 c;\n"
                           "void main() { c = textureLod(uTexture, vUv, %d.0); }\n",
                           level));
        Image picture = play_image("s.frag --texture halves.dds --size 2x2");
        assert_pixel(&picture, 0, 0, 255, 0, 0);
        assert_pixel(&picture, 0, 1, 0, 0, 255);
        image_free(&picture);
    }
}

static void every_family_of_versions_runs(void **state)
{
    static const char *const shaders[] = {
        OLD_SHADER,
        "#version 110\n" OLD_SHADER,
        "#version 120\n" OLD_SHADER,
        "#version 130\n" NEW_SHADER,
        "#version 140\n" NEW_SHADER,
        "#version 150\n" NEW_SHADER,
        "#version 150 compatibility\n" OLD_SHADER,
        "#version 330 core\n" NEW_SHADER,
        "#version 330 compatibility\n" OLD_SHADER,
        "#version 410\n" NEW_SHADER,
        "#version 450 core\n" NEW_SHADER,
        "#version 100\n" PRECISION OLD_SHADER,
        "#version 300 es\n" PRECISION NEW_SHADER,
        "#version 310 es\n" PRECISION NEW_SHADER,
        "#version 320 es\n" PRECISION NEW_SHADER,
        PRECISION OLD_SHADER,
        "#ifdef GL_ES\n" PRECISION "#endif\n" OLD_SHADER,
        "#version 330\nlayout(location = 0) in vec2 vUv;\n" NEW_BODY,
        "#version 330\nnoperspective in vec2 vUv;\n" NEW_BODY,
        "#version 450\nlayout(location = 2) smooth centroid in vec2 vUv;\n" NEW_BODY,
        "#version 450\nlayout (\n location=3 ) in highp vec2\tvUv ;\n" NEW_BODY,
        "#version 310 es\n" PRECISION "layout(location = 0) in vec2 vUv;\n" NEW_BODY,
        "#version 330\n// in vec2 old;\nlayout(location = 1) in vec2 TexCoord;\n"
        "#define vUv TexCoord\n" NEW_BODY,
        "varying vec2 unused; /* varying vec2 other; */\n" OLD_SHADER,
        "uniform sampler2D tex;\nvoid main() { gl_FragColor = texture2D(tex, gl_TexCoord[0].st); }",
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(shaders); i++)
        assert_copies_noise(shaders[i]);

    shader_save("#version 460 core\n" NEW_SHADER);
    assert_runs("MESA_GL_VERSION_OVERRIDE=4.6 MESA_GLSL_VERSION_OVERRIDE=460 "
                "embm play s.frag -o new.png");
}

static void shaders_run_as_editors_save_them(void **state)
{
    (void)state;
    assert_copies_noise(
        "\xEF\xBB\xBF#version 120\r\n// テクスチャ, Größe, 🙂\r\n" OLD_SHADER);
    assert_copies_noise("\xEF\xBB\xBF// Привет\r\n/* #version 120\r\n */\r\n\r\n"
                        " # version 300 es // ü\r\n" PRECISION NEW_SHADER "// no line end");
}

static void the_uniforms_follow_their_formulas(void **state)
{
    (void)state;
    shader_save("varying vec2 vUv; uniform float uTime;\n"
                "void main() { gl_FragColor = vec4(vUv, fract(uTime), 0.25); }\n");
    Image picture = play_image("s.frag --size 33x20 --time -1.4");
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 33; x++)
            assert_pixel(&picture, x, y, (int)lround(255 * (x + 0.5) / 33),
                         (int)lround(255 * (19.5 - y) / 20), 153);
    image_free(&picture);

    assert_fills("uniform vec2 uResolution, uMouse;\n"
                 "void main() { gl_FragColor = vec4(uResolution + uMouse, 0.0, 0.0) / 255.0; }",
                 "--size 90x31", 90, 31, 0);
    assert_fills("uniform vec3 uResolution; uniform vec4 uMouse;\n"
                 "void main() { gl_FragColor = vec4(uResolution, 0.0) * 0.2 + uMouse; }",
                 "--size 4x3", 204, 153, 51);
    assert_fills("uniform vec2 uTextureSize;\n"
                 "void main() { gl_FragColor = vec4(uTextureSize * 10.0, 0.0, 0.0) / 255.0; }",
                 "--size 4x4 --texture noise.png", 70, 50, 0);
    assert_fills("void main() { discard; }", "--size 4x4", 0, 0, 0);
}

static void the_scenes_maps_are_there(void **state)
{
    (void)state;
    shader_save("varying vec2 vUv; uniform sampler2D uNormalMap;\n"
                "void main() { gl_FragColor = texture2D(uNormalMap, vUv); }\n");
    assert_runs("embm-tex normal noise.png --depth 0.3 -o normals.png");
    Image normals = scratch_image("normals.png");
    static const char *const options[] = {"--height noise.png --depth 0.3", "--normal normals.png"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        Image picture = play_image(format("s.frag --size 7x5 %s", options[i]));
        assert_true(images_apart(&picture, &normals, 3) < 1.5);
        image_free(&picture);
    }
    image_free(&normals);

    /* A strip is px nx py ny pz nz. Here the upper half of pz is white. */
    assert_runs("convert -size 8x8 xc:red xc:cyan xc:lime xc:magenta xc:blue xc:yellow +append "
                "-fill white -draw 'rectangle 32,0 39,3' PNG24:strip.png");
    static const struct {
        const char *direction;
        int rgb[3];
    } looks[] = {{"1, 0, 0", {255, 0, 0}},
                 {"0, -1, 0", {255, 0, 255}},
                 {"0, 1, 2", {255, 255, 255}},
                 {"0, -1, 2", {0, 0, 255}}};
    for (size_t i = 0; i < COUNT_OF(looks); i++)
        assert_fills(format("uniform samplerCube uEnvironment;\n"
                            "void main() { gl_FragColor = textureCube(uEnvironment, vec3(%s)); }",
                            looks[i].direction),
                     "--size 2x2 --env strip.png", looks[i].rgb[0], looks[i].rgb[1],
                     looks[i].rgb[2]);
}

static void a_map_that_the_shader_does_not_use_is_not_loaded(void **state)
{
    need_gl();
    (void)state;
    write_file(scratch("broken.png"), "no picture", 10);
    assert_runs("embm play --size 4x4 --env broken.png --height broken.png -o out.png");
    assert_refused("broken.png", "embm play mirror --env broken.png -o out.png");
    assert_refused("broken.png", "embm play mirror --height broken.png -o out.png");
}

static double checker_roughness(int level)
{
    shader_save(format("#version 330 core\nin vec2 vUv; uniform sampler2D uTexture; out vec4 c;\n"
                       "void main() { c = textureLod(uTexture, 5.0 * vUv, %d.0); }\n",
                       level));
    Image picture =
        play_image("s.frag --texture checker.png --filter nearest-mip-nearest --size 128x128");
    double sum = 0;
    for (int y = 0; y < 128; y++)
        for (int x = 1; x < 128; x++)
            for (int c = 0; c < 3; c++)
                sum += abs(texel_byte(&picture, x, y, c) - texel_byte(&picture, x - 1, y, c));
    if (level == 1)
        assert_pixel(&picture, 9, 9, 140, 140, 150);
    image_free(&picture);
    return sum / (128 * 127 * 3);
}

static void a_checker_of_single_texels_is_gone_at_level_1(void **state)
{
    static const double colors[2][3] = {{240, 240, 240}, {40, 40, 60}};
    (void)state;
    Image checker = image_filled(64, 64, 3, SAMPLE_U8, 0);
    for (int i = 0; i < 64 * 64; i++)
        for (int c = 0; c < 3; c++)
            texel_set(&checker, i % 64, i / 64, c, colors[(i + i / 64) % 2][c] / 255);
    scratch_image_save("checker.png", &checker);
    image_free(&checker);
    assert_true(checker_roughness(0) > 90);
    assert_true(checker_roughness(1) == 0);
}

static void errors_name_the_file_and_the_line(void **state)
{
    need_gl();
    static const char *const cases[][2] = {
        {"void main() {\n gl_FragColor = oops;\n}\n", "s.frag:2:"},
        {"#version 120\n\nvoid main() { oops(); }\n", "s.frag:3:"},
        {"\xEF\xBB\xBF// é\r\n\r\n#version 300 es\r\nvoid main() {\r\noops();\r\n}", "s.frag:5:"},
        {"#version 450\nlayout(\nlocation = 0) in vec2 vUv;\nvoid main() { oops(); }", "s.frag:4:"},
        {PRECISION "void main() { oops(); }", "s.frag:2:"},
        {"", "s.frag"},
        {"#version 300\nvoid main() {}", "no version of GLSL"},
        {"#version\nvoid main() {}", "no version of GLSL"},
        {"#version 130\nuniform int uTime; void main() { gl_FragColor = vec4(uTime); }",
         "s.frag: uTime must be a float"},
        {"uniform sampler2D uEnvironment;\n"
         "void main() { gl_FragColor = texture2D(uEnvironment, vec2(0)); }",
         "must be a samplerCube"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shader_save(cases[i][0]);
        assert_refused(cases[i][1], "embm play s.frag -o never.png");
    }
    assert_runs("test ! -e never.png");
}

static void a_version_that_the_driver_lacks_is_refused(void **state)
{
    need_gl();
    (void)state;
    need_mesa();
    shader_save("#version 330\n" NEW_SHADER);
    assert_refused("s.frag: needs OpenGL 3.3 core, but the driver has OpenGL 2.1",
                   DRIVER_2004 "embm play s.frag -o out.png");
    shader_save("#version 130\n" NEW_SHADER);
    assert_refused("s.frag: needs OpenGL 3.0, but the driver has OpenGL 2.1",
                   DRIVER_2004 "embm play s.frag -o out.png");
}

static void mistakes_on_the_command_line_are_refused(void **state)
{
    need_gl();
    (void)state;
    assert_refused("the examples are bilinear, blur", "embm play nothing -o out.png");
    assert_refused("is a folder", "embm play . -o out.png");
    assert_refused("gone.png", "embm play --texture noise.png --texture gone.png -o out.png");
    assert_refused("noise.png", "embm play --texture test --texture noise.png -o noise.png");
    assert_refused("out.xyz", "embm play -o out.xyz");
    assert_refused("embm play -o FILE", "env -u DISPLAY embm play");
}

static void a_file_wins_over_an_example(void **state)
{
    (void)state;
    shader_save("void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }");
    assert_runs("cp s.frag sepia");
    Image picture = play_image("sepia --size 2x2");
    assert_pixel(&picture, 0, 0, 0, 255, 0);
    image_free(&picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_shader_the_texture_is_upright),
        cmocka_unit_test(compressed_textures_are_upright_at_every_level),
        cmocka_unit_test(every_family_of_versions_runs),
        cmocka_unit_test(shaders_run_as_editors_save_them),
        cmocka_unit_test(the_uniforms_follow_their_formulas),
        cmocka_unit_test(the_scenes_maps_are_there),
        cmocka_unit_test(a_map_that_the_shader_does_not_use_is_not_loaded),
        cmocka_unit_test(a_checker_of_single_texels_is_gone_at_level_1),
        cmocka_unit_test(errors_name_the_file_and_the_line),
        cmocka_unit_test(a_version_that_the_driver_lacks_is_refused),
        cmocka_unit_test(mistakes_on_the_command_line_are_refused),
        cmocka_unit_test(a_file_wins_over_an_example),
    };
    return cmocka_run_group_tests(tests, noise_make, noise_free);
}
