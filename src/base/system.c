#define _DEFAULT_SOURCE
#include "base/system.h"

#include <dirent.h>
#include <dlfcn.h>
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

#include "base/memory.h"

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

bool system_list_folder(const char *path, TextList *names, Error *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL(error, "%s: %s", path, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (ok && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            ok = text_list_add(names, text_format(error, "%s", name), error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool system_make_folder(const char *path, Error *error)
{
    char *partial = text_format(error, "%s/", path);
    bool ok = partial != NULL;
    for (char *slash = partial; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (system_status(partial).kind != FILE_FOLDER && mkdir(partial, 0777) != 0)
            ok = FAIL(error, "%s: cannot make the folder: %s", partial, strerror(errno));
        *slash = '/';
    }
    free(partial);
    return ok;
}

char *system_real_path(const char *path, Error *error)
{
    char *real = realpath(path, NULL);
    return real ? real : text_format(error, "%s", path);
}

/* A signal handler can reach nothing but static storage. */
static _Atomic(char *) temporaries[512];

static void temporaries_remove(void)
{
    for (size_t i = 0; i < COUNT_OF(temporaries); i++) {
        const char *path = temporaries[i];
        if (path)
            unlink(path);
    }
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
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (signal(fatal[i], on_fatal_signal) == SIG_IGN) /* as under nohup */
            signal(fatal[i], SIG_IGN);
}

FILE *system_temporary_create(const char *target, char **path, Error *error)
{
    size_t slot = 0;
    while (slot < COUNT_OF(temporaries) && temporaries[slot])
        slot++;
    if (slot == COUNT_OF(temporaries)) {
        error_set(error, "%s: more than %zu files to write at once", target, slot);
        return NULL;
    }
    char name[64];
    snprintf(name, sizeof name, ".embm-%ld-%.0f-%zu.tmp", (long)getpid(), system_seconds(), slot);
    *path = path_beside(target, name, error);
    if (!*path)
        return NULL;

    temporaries_guard();
    temporaries[slot] = *path;
    struct stat earlier;
    const bool replaces = stat(target, &earlier) == 0;
    FILE *stream = replaces && access(target, W_OK) != 0 ? NULL : fopen(*path, "wbx");
    if (!stream) {
        error_set(error, "%s: cannot write: %s", target, strerror(errno));
        system_temporary_forget(*path);
        *path = NULL;
    } else if (replaces) {
        fchmod(fileno(stream), earlier.st_mode & 0777);
    }
    return stream;
}

void system_temporary_forget(char *path)
{
    for (size_t i = 0; i < COUNT_OF(temporaries); i++)
        if (temporaries[i] == path)
            temporaries[i] = NULL;
    free(path);
}

/* By default an idle OpenMP thread spins for milliseconds, which takes a core from a software GL
 * driver, from the X server, or from the very thread that it waits for. No call changes that, only
 * the environment, before the library starts. The user's own settings win. */
__attribute__((constructor(101))) static void openmp_wait_briefly(void)
{
    if (!getenv("OMP_WAIT_POLICY")) {
        setenv("GOMP_SPINCOUNT", "3000", 0);
        setenv("KMP_BLOCKTIME", "0", 0);
    }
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

bool system_library_load(const char *file, const char *const *names, void *pointers, Error *error)
{
    bool ok = true;
#pragma omp critical(library)
    {
        void *library = dlopen(file, RTLD_LAZY), **pointer = pointers;
        for (; library && *names && (*pointer || (*pointer = dlsym(library, *names))); names++)
            pointer++;
        if (*names)
            ok = FAIL(error, "needs a library that this build was made with: %s", dlerror());
    }
    return ok;
}

static _Noreturn void child_run(void (*work)(void *job, FILE *stream), void *job, int pipe_end)
{
    for (size_t i = 0; i < COUNT_OF(temporaries); i++)
        temporaries[i] = NULL; /* they are the parent's */
    static const int deadly[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(deadly); i++)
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

bool system_child_start(Child *child, void (*work)(void *job, FILE *stream), void *job,
                        Error *error)
{
    int ends[2];
    if (pipe(ends) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    child->id = fork();
    if (child->id == 0) {
        close(ends[0]);
        child_run(work, job, ends[1]);
    }
    child->stream = child->id > 0 ? fdopen(ends[0], "rb") : NULL;
    if (!child->stream) {
        error_set(error, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return child->stream != NULL;
}

void system_child_end(Child *child)
{
    fclose(child->stream); /* if it is still writing, that ends it */
    waitpid((pid_t)child->id, NULL, 0);
}

void system_child_allow(uint64_t seconds)
{
    struct rlimit limit;
    getrlimit(RLIMIT_CPU, &limit);
    limit.rlim_cur = seconds < limit.rlim_max ? seconds : limit.rlim_max;
    setrlimit(RLIMIT_CPU, &limit);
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
