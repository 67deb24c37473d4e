#define _DEFAULT_SOURCE
#include "system/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

FileStatus system_status(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (FileStatus){0};
    return (FileStatus){
        .kind = S_ISREG(status.st_mode)   ? FILE_REGULAR
                : S_ISDIR(status.st_mode) ? FILE_FOLDER
                                          : FILE_STREAM,
        .size = (uint64_t)status.st_size,
        .device = status.st_dev,
        .inode = status.st_ino,
        .changed_ns =
            (uint64_t)status.st_ctim.tv_sec * 1000000000 + (uint64_t)status.st_ctim.tv_nsec,
    };
}

bool system_visit_folder(const char *path, void (*visit)(void *context, const char *name),
                         void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        visit(context, entry->d_name);
    closedir(folder);
    return true;
}

bool system_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool system_read_link(const char *path, char *target, size_t size)
{
    const ssize_t length = readlink(path, target, size - 1);
    target[length > 0 ? length : 0] = '\0';
    return length > 0;
}

struct Temporary {
    _Atomic(Temporary *) older;
    char path[];
};

/* A signal handler can reach nothing but static storage. */
static _Atomic(Temporary *) temporaries;

static void temporaries_remove(void)
{
    for (const Temporary *file = temporaries; file; file = file->older)
        unlink(file->path);
}

static void on_fatal_signal(int number)
{
    temporaries_remove();
    signal(number, SIG_DFL);
    raise(number);
}

static void temporaries_guard(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGABRT, SIGALRM, SIGXCPU};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (signal(fatal[i], on_fatal_signal) == SIG_IGN) /* as under nohup */
            signal(fatal[i], SIG_IGN);
}

Temporary *system_temporary_create(const char *path, const char *target, FILE **stream)
{
    struct stat earlier;
    const bool replaces = stat(target, &earlier) == 0;
    if (replaces && access(target, W_OK) != 0)
        return NULL;
    Temporary *file = malloc(sizeof *file + strlen(path) + 1);
    temporaries_guard();
    *stream = file ? fopen(path, "wbx") : NULL;
    if (!*stream) {
        free(file);
        return NULL;
    }
    memcpy(file->path, path, strlen(path) + 1);
    file->older = temporaries;
    temporaries = file;
    if (replaces)
        fchmod(fileno(*stream), earlier.st_mode & 0777);
    return file;
}

void system_temporary_forget(Temporary *temporary)
{
    _Atomic(Temporary *) *link = &temporaries;
    while (*link != temporary)
        link = &(*link)->older;
    *link = temporary->older;
    free(temporary);
}

void system_start(void)
{
    atexit(temporaries_remove); /* OpenMP exits if it cannot start a thread */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void *system_alloc(size_t size)
{
    /* Touching a large image for the first time costs more than converting it, unless it lies on
     * huge pages. */
    const size_t huge_page = (size_t)2 << 20;
    void *block = NULL;
    if (posix_memalign(&block, size >= huge_page ? huge_page : 64, size) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (size >= huge_page)
        madvise(block, size, MADV_HUGEPAGE);
#endif
    return block;
}

size_t system_read_at(FILE *stream, uint64_t position, void *bytes, size_t size)
{
    size_t done = 0;
    for (ssize_t count = 1; done < size && count > 0; done += count > 0 ? (size_t)count : 0)
        count = pread(fileno(stream), (char *)bytes + done, size - done, (off_t)(position + done));
    return done;
}

static _Noreturn void child_run(void (*work)(void *job, FILE *stream), void *job, int pipe_end)
{
    temporaries = NULL; /* they are the parent's */
    static const int deadly[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGXCPU};
    for (size_t i = 0; i < sizeof deadly / sizeof *deadly; i++)
        signal(deadly[i], SIG_DFL);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    const int nowhere = open("/dev/null", O_WRONLY);
    FILE *stream = fdopen(fcntl(pipe_end, F_DUPFD, STDERR_FILENO + 1), "wb");
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    if (stream) {
        work(job, stream);
        fflush(stream);
    }
    _exit(0);
}

bool system_child_start(Child *child, void (*work)(void *job, FILE *stream), void *job)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    child->id = fork();
    if (child->id == 0) {
        close(ends[0]);
        child_run(work, job, ends[1]);
    }
    child->stream = child->id > 0 ? fdopen(ends[0], "rb") : NULL;
    if (!child->stream)
        close(ends[0]);
    close(ends[1]);
    return child->stream != NULL;
}

void system_child_end(Child *child)
{
    fclose(child->stream); /* if it is still writing, that ends it */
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

double system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool system_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) == 1;
}
