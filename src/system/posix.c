/* Linux, macOS and the page. */
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#define _TIME_BITS 64
#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "system/temporary.h"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

const char system_separators[] = "/";

bool system_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

static FileStatus status_convert(struct stat status)
{
    return (FileStatus){
        .kind = S_ISREG(status.st_mode)   ? FILE_REGULAR
                : S_ISDIR(status.st_mode) ? FILE_FOLDER
                                          : FILE_STREAM,
        .size = (uint64_t)status.st_size,
        .device = (uint64_t)status.st_dev,
        .inode = status.st_ino,
        .changed_ns =
            (uint64_t)status.st_ctim.tv_sec * 1000000000 + (uint64_t)status.st_ctim.tv_nsec,
    };
}

FileStatus system_status(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status_convert(status) : (FileStatus){0};
}

FileStatus system_stream_status(FILE *stream)
{
    struct stat status;
    return fstat(fileno(stream), &status) == 0 ? status_convert(status) : (FileStatus){0};
}

FILE *system_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

bool system_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool system_remove(const char *path)
{
    return remove(path) == 0; /* only unlink() or rmdir(), so a signal handler may call it */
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

static void on_fatal_signal(int number)
{
    temporaries_remove(); /* NOLINT(bugprone-signal-handler): see system_remove() */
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

FILE *temporary_open_new(const char *path, const char *target)
{
    struct stat earlier;
    const bool replaces = stat(target, &earlier) == 0;
    if (replaces && access(target, W_OK) != 0)
        return NULL;
    temporaries_guard();
    FILE *stream = fopen(path, "wbx");
    if (stream && replaces)
        fchmod(fileno(stream), earlier.st_mode & 0777);
    return stream;
}

void system_start(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter) */
{
    (void)argc, (void)argv;
    atexit(temporaries_remove); /* GLUT and Xlib call exit() */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
    /* By default, glibc soon puts blocks of up to 32 MB on its heap. There it cannot reuse the hole
     * that an aligned block leaves, so the heap would grow with each frame and each reload. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

/* Touching a large image for the first time costs more than converting it, unless it lies on huge
 * pages. */
static const size_t huge_page = (size_t)2 << 20;

void *system_alloc(size_t size)
{
    void *block = NULL;
    if (posix_memalign(&block, size >= huge_page ? huge_page : 64, size) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (size >= huge_page)
        madvise(block, size, MADV_HUGEPAGE);
#endif
    return block;
}

void system_discard(void *bytes, size_t size)
{
    const size_t skip = -(uintptr_t)bytes % huge_page;
    if (size >= skip + huge_page)
        madvise((char *)bytes + skip, (size - skip) / huge_page * huge_page, MADV_DONTNEED);
}

size_t system_read_at(FILE *stream, uint64_t position, void *bytes, size_t size)
{
    size_t done = 0;
    for (ssize_t count = 1; done < size && count > 0; done += count > 0 ? (size_t)count : 0)
        count = pread(fileno(stream), (char *)bytes + done, size - done, (off_t)(position + done));
    return done;
}

double system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int system_cores(void)
{
#ifdef __linux__ /* where taskset or a container may allow only some */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

bool system_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) == 1;
}
