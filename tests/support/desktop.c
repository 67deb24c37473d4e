#define _DEFAULT_SOURCE
#include "desktop.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support.h"

enum { PATIENCE = 600 }; /* tenths of a second */

static pid_t server, program;

static pid_t spawn(const char *command)
{
    const pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    assert_true(child > 0);
    return child;
}

static void process_end(pid_t *process, int signal_number)
{
    if (*process > 0) {
        kill(*process, signal_number);
        waitpid(*process, NULL, 0);
    }
    *process = 0;
}

static void pause_a_tenth(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}

int desktop_start(void **state)
{
    (void)state;
    server = spawn(format("exec Xvfb -displayfd 3 -noreset -screen 0 1700x1300x24 3>%s 2>/dev/null",
                          scratch("display")));
    for (int i = 0; i < PATIENCE && waitpid(server, NULL, WNOHANG) == 0; i++) {
        const char *number = run("tr -d '\\n' <display").out;
        if (*number)
            return setenv("DISPLAY", format(":%s", number), 1);
        pause_a_tenth();
    }
    print_error("Xvfb did not start\n");
    return -1;
}

int desktop_stop(void **state)
{
    (void)state;
    process_end(&program, SIGKILL);
    process_end(&server, SIGTERM);
    return unsetenv("DISPLAY");
}

void desktop_launch(const char *command)
{
    process_end(&program, SIGKILL); /* left by a test that failed */
    write_file(scratch("trace"), "", 0);
    program = spawn(format("PATH=\"${BUILD:-$PWD/build}:$PATH\"; cd %s && "
                           "exec env EMBM_TRACE=trace %s >stdout 2>stderr",
                           scratch(""), command));
    for (int i = 0; i < PATIENCE && waitpid(program, NULL, WNOHANG) == 0; i++) {
        const Run found = run("xdotool search --onlyvisible --name ^embm");
        if (found.status == 0) {
            setenv("WINDOW", format("%ld", strtol(found.out, NULL, 10)), 1);
            desktop_do("windowmove $WINDOW 0 0 mousemove 0 0");
            return;
        }
        pause_a_tenth();
    }
    test_fail(__FILE__, __LINE__, "no window appeared: %s", run("cat stderr").out);
}

void desktop_do(const char *arguments)
{
    const Run done = run("xdotool %s", arguments);
    int status = 0;
    assert_that(done.status == 0, "xdotool: %s\nthe program, with wait status %d: %s", done.err,
                waitpid(program, &status, WNOHANG) > 0 ? status : -1, run("cat stderr").out);
}

void desktop_do_in_one_frame(const char *arguments)
{
    kill(program, SIGSTOP);
    desktop_do(arguments);
    kill(program, SIGCONT);
}

/* The window adds a mark to its trace at each poll: '.' if it has nothing left to draw, else '*'. A
 * poll may already have begun before the last input was sent, so the first new mark is left out. */
void desktop_wait_for_rest(void)
{
    FILE *trace = fopen(scratch("trace"), "rb");
    assert_true(trace && fseek(trace, 0, SEEK_END) == 0);
    for (int marks = 0, waits = 0;;) {
        const int mark = fgetc(trace);
        if (mark != EOF && ++marks > 1 && mark == '.')
            break;
        if (mark != EOF)
            continue;
        assert_that(waitpid(program, NULL, WNOHANG) == 0, "the program has ended: %s",
                    run("cat stderr").out);
        assert_that(waits++ < PATIENCE, "the program never comes to rest");
        pause_a_tenth();
        clearerr(trace);
    }
    fclose(trace);
}

const char *desktop_printed(const char *option)
{
    assert_runs("lines=$(wc -l <stdout) && xdotool key p && for i in $(seq %d); do "
                "[ $(wc -l <stdout) -gt $lines ] && exit; sleep 0.1; done; exit 1",
                PATIENCE);
    const char *found = strstr(assert_runs("tail -n 1 stdout"), option);
    return found ? found + strlen(option) : "";
}

void desktop_quit_cleanly(void)
{
    const int status = desktop_quit();
    const char *complaints = assert_runs("cat stderr");
    assert_that(status == 0 && !*complaints, "status %d: %s", status, complaints);
}

Image desktop_screenshot(void)
{
    assert_runs("import -silent -window $WINDOW PNG24:screenshot.png");
    return picture_load("screenshot.png");
}

int desktop_quit(void)
{
    desktop_do("key Escape");
    int status = 0;
    for (int i = 0; waitpid(program, &status, WNOHANG) == 0; i++) {
        assert_that(i < PATIENCE, "Esc did not end the program");
        pause_a_tenth();
    }
    program = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
