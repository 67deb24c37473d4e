/* The cross builds against this one: Windows under Wine, and 32-bit x86. Neither has GL. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/drivers.h"
#include "support/meshes.h"
#include "support/wine.h"

#define NAME "café 漢字"

typedef struct {
    const char *name, *compiler, *runner, *suffix;
} Target;

static Target windows = {"windows", "x86_64-w64-mingw32-gcc", "wine", ".exe"},
              x86 = {"i386", "i686-linux-gnu-gcc -static", "", ""};

/* The commands that start the target's two programs. */
static const char *embm, *tex;

static const Target *target_require(void **state)
{
    const Target *target = *state;
    const char *folder = format("\"${BUILD:-$ROOT/build}\"/%s", target->name);
    if (run("test -e %s/embm%s", folder, target->suffix).status)
        test_skip(
            format("needs `tools/bootstrap packages %s`, and a plain `make test`", target->name));
    if (target == &windows)
        wine_require();
    embm = format("%s %s/embm%s", target->runner, folder, target->suffix);
    tex = format("%s %s/embm-tex%s", target->runner, folder, target->suffix);
    assert_runs("rm -rf '" NAME "' && mkdir '" NAME "' && embm render --renderer cpu --size 64x64 "
                "--samples 1 -o '" NAME "/" NAME ".png' && cp '" NAME "/" NAME ".png' in.png");
    return target;
}

static void assert_alike(const char *theirs, const char *ours)
{
    Image a = picture_load(theirs), b = picture_load(ours);
    const double psnr = 20 * log10(255 / pictures_rms(&a, &b));
    image_free(&a);
    image_free(&b);
    assert_that(psnr >= 45, "%s and %s: %.1f dB", theirs, ours, psnr);
}

/* Each command writes over the output of the one before. */
static void pictures_are_alike_under_any_name(void **state)
{
    target_require(state);
    static const char *const commands[] = {
        "render --renderer cpu --size 160x120 --height",
        "render --renderer cpu --size 160x120 --shape teapot --technique dudv --color",
        "normal",
        "convert --level 0",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const bool renders = strncmp(commands[i], "render", 6) == 0;
        assert_runs("%s %s '" NAME "/" NAME ".png' -o '" NAME "/выход.png'", renders ? embm : tex,
                    commands[i]);
        assert_runs("%s %s in.png -o ours.png", renders ? "embm" : "embm-tex", commands[i]);
        assert_alike(NAME "/выход.png", "ours.png");
    }
    assert_string_equal(assert_runs("ls -A '" NAME "'"), NAME ".png\nвыход.png\n");
    assert_refused(NAME "/ü.png: ", "%s info '" NAME "/ü.png'", tex);
}

static void pipes_are_binary(void **state)
{
    target_require(state);
    assert_runs("cat in.png | %s convert - -o - | cat >piped.png", tex);
    assert_alike("piped.png", "in.png");
}

static void outputs_are_whole_and_spare_the_inputs(void **state)
{
    target_require(state);
    assert_runs("ln -f in.png link.png && cp in.png copy.png");
    assert_refused("is also an input", "%s normal in.png -o ./in.png", tex);
    assert_refused("is also an input", "%s normal in.png -o link.png", tex);
    assert_runs("cmp in.png copy.png");

    /* The third frame's name is taken by a folder. */
    assert_runs("cd '" NAME "' && rm * && echo old >0.png && echo old >1.png && mkdir 2.png");
    assert_refused("2.png", "%s render --size 8x8 --frames 3 -o '" NAME "/%%d.png'", embm);
    assert_string_equal(assert_runs("cd '" NAME "' && ls -A && cat 0.png 1.png"),
                        "0.png\n1.png\n2.png\nold\nold\n");
}

static void a_kit_is_written_twice_and_checks_a_picture(void **state)
{
    target_require(state);
    need_json();
    for (int i = 0; i < 2; i++)
        assert_runs("%s kit '" NAME "/kit' --size 96x72", embm);
    assert_runs("embm render --renderer cpu '@" NAME "/kit/scene.options' -o ours.png");
    assert_runs("%s check ours.png '" NAME "/kit'", embm);

    const char *scene = "render --size 96x72 --renderer cpu '" NAME "/kit/mesh.gltf'";
    assert_runs("%s %s -o theirs.png && embm %s -o ours.png", embm, scene, scene);
    assert_alike("theirs.png", "ours.png");
}

static void without_gl_the_cpu_draws_and_the_rest_say_why_not(void **state)
{
    target_require(state);
    assert_string_equal(assert_runs("%s render --size 8x8 -o a.png 2>&1", embm), "");
    assert_refused("install freeglut and GLEW", "%s --shape torus", embm);
    assert_refused("install freeglut and GLEW", "%s play water -o a.png", embm);
    assert_refused("install freeglut and GLEW", "%s render --renderer core -o a.png", embm);
}

static void large_files_and_child_processes_work(void **state)
{
    const Target *target = target_require(state);
    assert_runs("%s -I$ROOT/src $ROOT/tests/cross/trial.c \"${BUILD:-$ROOT/build}\"/%s/libembm.a "
                "-o '" NAME "/trial.exe'",
                target->compiler, target->name);
    const char *trial = format("%s './" NAME "/trial.exe'", target->runner);
    assert_string_equal(assert_runs("%s child 'C:\\" NAME " \"a:b\"\\'", trial),
                        "C:\\" NAME " \"a:b\"\\\n\x1a.");

    assert_runs("embm-tex convert in.png -o large.ppm && truncate -s 5000000000 large.ppm && "
                "printf last >>large.ppm");
    assert_string_equal(assert_runs("%s read large.ppm 5000000000", trial), "5000000004 last");
    assert_runs("%s convert large.ppm -o small.png && rm large.ppm", tex);
    assert_alike("small.png", "in.png");
}

/* Wine's drive Z: is the root. */
static void paths_take_backslashes_drives_and_wildcards(void **state)
{
    target_require(state);
    const char *drive = assert_runs("printf 'Z:%%s' \"$PWD\" | tr / '\\\\'");
    const char *options =
        format("--height " NAME ".png\r\n--color %s\\in.png\r\n--env sky\\\r\n", drive);
    write_file(scratch(NAME "/a.options"), options, strlen(options));
    assert_runs("mkdir '" NAME "/sky' && for face in px nx py ny pz nz; do "
                "cp in.png '" NAME "'/sky/$face.png; done");
    assert_runs("%s render --size 64x48 '@%s\\" NAME "\\a.options' -o '" NAME "\\out.png'", embm,
                drive);
    assert_runs("embm render --renderer cpu --size 64x48 --height in.png --color in.png "
                "--env '" NAME "/sky' -o ours.png");
    assert_alike(NAME "/out.png", "ours.png");
    assert_refused("is also an input", "%s normal in.png -o '%s\\IN.PNG'", tex, drive);
    assert_non_null(strstr(assert_runs("%s info '" NAME "\\sky\\*.png'", tex), "nz.png"));
}

/* Paths of over 259 characters, after the prefix that Windows wants for those. */
static void long_paths_serve_for_kits_and_skies(void **state)
{
    target_require(state);
    need_json();
    const char *deep = format("%0140d/%0140d", 1, 2);
    const char *folder =
        assert_runs("mkdir -p %s && printf '//?/Z:%%s' \"$PWD/%s\" | tr / '\\\\'", deep, deep);
    assert_runs("%s kit '%s\\kit' --size 48x36 && %s kit '%s\\kit\\' --size 48x36", embm, folder,
                embm, folder);
    assert_runs("%s check '%s\\kit\\expected.png' '%s\\kit'", embm, folder, folder);
    assert_runs("%s render --size 48x36 --env '%s\\kit\\environment_px.png' -o '%s\\sky.png'", embm,
                folder, folder);
    assert_runs("embm render --size 48x36 --renderer cpu -o ours.png");
    assert_alike(format("%s/sky.png", deep), "ours.png");
}

/* Microsoft's compiler built these libraries, and our handlers of their errors jump across them. */
static void the_image_libraries_read_and_refuse(void **state)
{
    target_require(state);
    static const char *const formats[] = {"png", "jpg", "tif", "webp"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        assert_runs("convert in.png a.%s && convert a.%s ours.png && %s convert a.%s -o theirs.png",
                    formats[i], formats[i], tex, formats[i]);
        assert_alike("theirs.png", "ours.png");
        assert_refused("cut.", "head -c 700 a.%s >cut.%s && %s convert cut.%s -o theirs.png",
                       formats[i], formats[i], tex, formats[i]);
    }
}

static int group_end(void **state)
{
    (void)state;
    wine_stop();
    return 0;
}

#define ON(target, test)                                                                           \
    {                                                                                              \
#test " on " #target, test, NULL, NULL, &(target)                                          \
    }
#define ON_BOTH(test) ON(windows, test), ON(x86, test)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH(pictures_are_alike_under_any_name),
        ON_BOTH(pipes_are_binary),
        ON_BOTH(outputs_are_whole_and_spare_the_inputs),
        ON_BOTH(a_kit_is_written_twice_and_checks_a_picture),
        ON_BOTH(without_gl_the_cpu_draws_and_the_rest_say_why_not),
        ON_BOTH(large_files_and_child_processes_work),
        ON(windows, paths_take_backslashes_drives_and_wildcards),
        ON(windows, long_paths_serve_for_kits_and_skies),
        ON(windows, the_image_libraries_read_and_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, group_end);
}
