/* embm as a user meets it: bad input, and writes that go wrong. */
#define _DEFAULT_SOURCE
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "files/output.h"
#include "support/drivers.h"
#include "support/support.h"

#include <sys/wait.h>
#include <unistd.h>

#define RENDER "embm render --renderer cpu --samples 1 "

static void bad_input_gives_one_line(void **state)
{
    (void)state;
    assert_runs("mkdir five && head -c 1000 /dev/zero >odd.raw && : >empty.png && "
                "for f in px nx py ny pz; do head -c 48 /dev/zero >five/$f.raw; done");
    static const char *const cases[][2] = {
        {"--height none.raw", "none.raw"},
        {"--height studs --height none.raw", "none.raw"},
        {"--height odd.raw", "odd.raw"},
        {"--color empty.png", "empty.png"},
        {"--normal five", "folder"},
        {"--env five", "nz"},
        {"--mesh none.obj", "none.obj"},
        {"--hieght odd.raw", "--height"},
        {"--depth nan", "--depth"},
        {"--distance inf", "--distance"},
        {"--rotate 1,2", "--rotate"},
        {"--size 0x5", "--size"},
        {"--size 99999x99999", "16384"},
        {"--shape blob", "teapot"},
        {"--shaders none", "--shaders"},
        {"stray", "stray"},
        {"@none", "none"},
        {"-o a.xyz", "a.xyz"},
        {"--height \"$(printf 'two\\nlines %%s.raw')\"", "lines %s.raw"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][1], RENDER "-o a.png %s", cases[i][0]);
    assert_runs("test ! -e a.png");
    assert_refused("-o", "embm render");
    assert_refused("rendr", "embm rendr");
    assert_refused("legacy", "embm compare cpu vulkan");
    assert_refused("embm render", "DISPLAY= embm");
}

static void reports_come_as_json(void **state)
{
    (void)state;
    const char *median = strstr(
        assert_runs("embm bench --renderer cpu --frames 3 --size 32x32 --json"), "\"median_ms\": ");
    assert_true(median && strtod(median + 13, NULL) > 0);
    assert_non_null(strstr(assert_runs("embm info --json"), "\"cpu\": {\"available\": true"));
    assert_string_equal(assert_runs("embm --version"), "embm " EMBM_VERSION "\n");
}

static void option_files_read_the_same_in_any_locale(void **state)
{
    (void)state;
    assert_runs(
        "mkdir -p 'in side' && cp $ROOT/data/tiles.raw \"in side/\xE5\x9B\xB3 100%%s's.RAW\" && "
        "printf '\\357\\273\\277# mine\\r\\n--height %%s\\r\\n\\r\\n--depth 0.25\\r\\n' "
        "\"\xE5\x9B\xB3 100%%s's.RAW\" >'in side/a.options' && "
        "LC_ALL=de_DE.UTF-8 " RENDER "--size 64x48 '@in side/a.options' -o file.png && " RENDER
        "--size 64x48 --height tiles --depth 0.25 -o plain.png && cmp file.png plain.png");
    assert_refused("UTF-8", "printf '\\377\\376-\\000-\\000' >wide.options; " RENDER
                            "@wide.options -o a.png");
}

static void earlier_output_begin(void)
{
    assert_runs("rm -rf out && mkdir out && echo earlier >out/a.png");
}

static void earlier_output_is_alone_and_whole(void)
{
    assert_string_equal(assert_runs("ls -A out; cat out/a.png"), "a.png\nearlier\n");
}

static void full_disk_keeps_the_earlier_output(void **state)
{
    (void)state;
    earlier_output_begin();
    assert_refused("a.png", "ulimit -f 8; " RENDER "-o out/a.png");
    earlier_output_is_alone_and_whole();
    assert_refused("No space", "ln -s /dev/full full.png; " RENDER "-o full.png");
    assert_refused("standard output", "embm --help >/dev/full");
}

static void unwritable_folder_is_named(void **state)
{
    (void)state;
    earlier_output_begin();
    assert_refused("none/a.png", RENDER "-o none/a.png");

    /* Permissions bind root only without these capabilities. */
    const char *plainly = geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
    assert_refused("Permission denied", "chmod a-w out; %s" RENDER "-o out/a.png", plainly);
    assert_runs("chmod u+w out");
    earlier_output_is_alone_and_whole();
}

static void closed_pipe_is_an_error(void **state)
{
    (void)state;
    assert_refused("Broken pipe",
                   "mkfifo pipe.png; (head -c 1 pipe.png >/dev/null &); " RENDER "-o pipe.png");
}

static void failed_allocation_keeps_the_earlier_output(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    test_skip("the sanitizer cannot run under a limit on address space");
#endif
    int refusals = 0;
    for (int mebibytes = 120; mebibytes < 1000; mebibytes += 20) {
        earlier_output_begin();
        const Run result =
            run("ulimit -v %d; OMP_NUM_THREADS=1 embm render --renderer cpu --size "
                "4000x4000 --samples 2 --background 0,0,0 --distance 90 -o out/a.png",
                mebibytes * 1024);
        if (result.status == 0)
            break;
        run_refused(__FILE__, __LINE__, "memory", result);
        earlier_output_is_alone_and_whole();
        refusals++;
    }
    assert_true(refusals > 2);
}

static void signal_in_mid_write_keeps_the_earlier_output(void **state)
{
    (void)state;
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        earlier_output_begin();
        const char *path = scratch("out/a.png");
        const pid_t child = fork();
        if (child == 0) {
            signal(signals[i], SIG_DFL);
            Outputs outputs = {0};
            FILE *stream = outputs_open(&outputs, path, &(Error){0});
            if (stream && fputs("half", stream) >= 0 && fflush(stream) == 0)
                raise(signals[i]);
            _exit(0);
        }
        int status = 0;
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == signals[i]);
        earlier_output_is_alone_and_whole();
    }
}

static void output_never_replaces_an_input(void **state)
{
    (void)state;
    assert_runs(
        "mkdir sky && embm-tex cube $ROOT/data/room_px.raw --layout faces --size 8 -o sky/s.png && "
        "cp -r sky kept && ln -s sky/s_ny.png soft.png && ln sky/s_nz.png hard.png && "
        "echo --env sky >options.png");
    static const char *const outputs[] = {"sky/s_px.png", "./sky/../sky//s_py.png", "soft.png",
                                          "hard.png", "options.png"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        assert_refused("input", RENDER "--size 8x8 @options.png -o %s", outputs[i]);
    const Run later = run(RENDER "--height studs --height sky/s_px.png -o sky/s_px.png");
    assert_true(later.status == 2 && strstr(later.err, "input"));
    assert_runs("diff -r sky kept");
}

static void output_keeps_its_link_and_permissions(void **state)
{
    (void)state;
    earlier_output_begin();
    assert_string_equal(assert_runs("chmod 600 out/a.png && ln -s out/a.png link.png && " RENDER
                                    "--size 8x8 -o link.png && test -L link.png && "
                                    "stat -c %%a out/a.png && head -c 4 out/a.png | tail -c 3"),
                        "600\nPNG");
}

static void option_of_another_command_is_pointed_there(void **state)
{
    (void)state;
    assert_refused("-o belongs to embm render, embm compare", "embm -o a.png");
    assert_refused("--depth belongs to embm-tex normal", "embm-tex convert a.png --depth 1");
}

static void reader_that_leaves_early_gets_no_message(void **state)
{
    (void)state;
    assert_string_equal(run("(sleep 0.2; embm --help) | true").err, "");
    assert_refused("standard output", "embm --help >/dev/full");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_input_gives_one_line),
        cmocka_unit_test(reports_come_as_json),
        cmocka_unit_test(option_files_read_the_same_in_any_locale),
        cmocka_unit_test(full_disk_keeps_the_earlier_output),
        cmocka_unit_test(unwritable_folder_is_named),
        cmocka_unit_test(closed_pipe_is_an_error),
        cmocka_unit_test(failed_allocation_keeps_the_earlier_output),
        cmocka_unit_test(signal_in_mid_write_keeps_the_earlier_output),
        cmocka_unit_test(output_never_replaces_an_input),
        cmocka_unit_test(output_keeps_its_link_and_permissions),
        cmocka_unit_test(option_of_another_command_is_pointed_there),
        cmocka_unit_test(reader_that_leaves_early_gets_no_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
