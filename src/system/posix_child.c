/* The parent tells the child what to do in an environment variable: EMBM_CHILD=NAME:JOB, where NAME
 * is that of the ChildWork function. */
#define _DEFAULT_SOURCE
#define _FILE_OFFSET_BITS 64
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#if defined(__linux__)
#include <sys/prctl.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

#include "system/system.h"

extern char **environ;

enum { CHILD_OUTPUT = STDERR_FILENO + 1 };

void system_child_offer(const char *name, ChildWork *work)
{
    const char *order = getenv("EMBM_CHILD");
    const size_t length = strlen(name);
    if (!order || strncmp(order, name, length) != 0 || order[length] != ':')
        return;
    static const int deadly[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGXCPU, SIGPIPE};
    for (size_t i = 0; i < sizeof deadly / sizeof *deadly; i++)
        signal(deadly[i], SIG_DFL);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    FILE *stream = fdopen(CHILD_OUTPUT, "wb");
    if (stream) {
        work(order + length + 1, stream);
        fflush(stream);
    }
    _exit(0);
}

/* This process's environment with EMBM_CHILD added, in one block that the caller frees. */
static char **variables_make(const char *name, const char *job)
{
    size_t count = 0;
    while (environ[count])
        count++;
    const size_t order_size = sizeof "EMBM_CHILD=:" + strlen(name) + strlen(job);
    char **variables = malloc((count + 2) * sizeof *variables + order_size);
    if (variables) {
        variables[0] = (char *)(variables + count + 2);
        snprintf(variables[0], order_size, "EMBM_CHILD=%s:%s", name, job);
        memcpy(variables + 1, environ, (count + 1) * sizeof *variables);
    }
    return variables;
}

/* Returns 0 or an error's number. */
static int self_spawn(pid_t *id, char **variables, int output)
{
    char program[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(program, &(uint32_t){sizeof program});
#endif
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, CHILD_OUTPUT);
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        posix_spawn_file_actions_addopen(&actions, file, "/dev/null", O_RDWR, 0);
    const int failure =
        posix_spawn(id, program, &actions, NULL, (char *[]){"embm-child", NULL}, variables);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool system_child_start(Child *child, const char *name, const char *job)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    FILE *stream = fdopen(ends[0], "rb");
    char **variables = variables_make(name, job);
    pid_t id = 0;
    const int failure = stream && variables ? self_spawn(&id, variables, ends[1]) : ENOMEM;
    free(variables);
    close(ends[1]);
    if (failure) {
        stream ? fclose(stream) : close(ends[0]);
        errno = failure;
    }
    *child = (Child){stream, id};
    return !failure;
}

void system_child_end(Child *child)
{
    fclose(child->stream);
    kill((pid_t)child->id, SIGKILL);
    waitpid((pid_t)child->id, NULL, 0);
}

static void limit_set(int resource, uint64_t most)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = most < limit.rlim_max ? (rlim_t)most : limit.rlim_max;
    setrlimit(resource, &limit);
}

/* The pages that this process has mapped, in bytes; 0 where the system does not tell. */
static uint64_t address_space_used(void)
{
    char pages[32] = "";
    FILE *status = fopen("/proc/self/statm", "r");
    if (status) {
        (void)!fgets(pages, sizeof pages, status);
        fclose(status);
    }
    return strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void system_child_allow(uint64_t seconds, uint64_t bytes)
{
    static uint64_t at_start;
    at_start = at_start ? at_start : address_space_used();
    limit_set(RLIMIT_CPU, seconds);
    if (at_start)
        limit_set(RLIMIT_AS, at_start + bytes);
}
