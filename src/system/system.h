/* All that the program needs from the operating system beyond C11. A function that fails returns
 * false or NULL, and leaves the cause in errno. Paths and arguments are UTF-8 on Windows too. */
#ifndef EMBM_SYSTEM_SYSTEM_H
#define EMBM_SYSTEM_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Takes main()'s arguments, and may replace them. Makes the standard streams binary. From then on,
 * a closed pipe or a limit on file sizes gives a write error, and does not kill the program. */
void system_start(int *argc, char ***argv);

/* A clock that never jumps. */
double system_seconds(void);

/* How many processor cores this process may use. */
int system_cores(void);

bool system_is_terminal(FILE *stream);

/* The block suits vectors of any width, and is released with free(). Other files call
 * memory_alloc(), which checks the size. */
void *system_alloc(size_t size);

/* Tells the system that it may take back the memory behind these bytes of a block. They stay
 * allocated, but their values are lost. */
void system_discard(void *bytes, size_t size);

/* ---- Files ---- */

/* The characters that can end the folder part of a path. */
extern const char system_separators[];

/* Whether the path leads to the same place from every folder. */
bool system_path_is_absolute(const char *path);

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_STREAM } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    uint64_t device, inode; /* together, the same under every spelling and link */
    uint64_t changed_ns;
} FileStatus;

/* Follows links. All zeros if there is no such file. */
FileStatus system_status(const char *path);
FileStatus system_stream_status(FILE *stream);

/* In place of C's fopen(), rename() and remove(), which fail on Windows for most scripts and on 32
 * bits for large files. The modes are "rb", "wb" and "ab". Renaming replaces `to` in one step.
 * Removing takes an empty folder too. */
FILE *system_open(const char *path, const char *mode);
bool system_rename(const char *from, const char *to);
bool system_remove(const char *path);

/* Reads from any place in a file, and returns how many bytes there were. Several threads may do it
 * at once. Do not read the stream in any other way afterwards. */
size_t system_read_at(FILE *stream, uint64_t position, void *bytes, size_t size);

/* Calls `visit` with each name in a folder, "." and ".." too. */
bool system_visit_folder(const char *path, void (*visit)(void *context, const char *name),
                         void *context);

/* The folder's parent must exist. */
bool system_make_folder(const char *path);

/* Reads a symbolic link's target, which is a path as seen from the link's folder. */
bool system_read_link(const char *path, char *target, size_t size);

/* A file that is removed if the program ends or is killed before system_temporary_forget(). */
typedef struct Temporary Temporary;

/* Creates the file `path`, which is to replace `target`, with the permissions that `target` has or
 * would get. Fails with EEXIST if `path` is taken. */
Temporary *system_temporary_create(const char *path, const char *target, FILE **stream);
void system_temporary_forget(Temporary *temporary);

/* ---- Child processes, for work that may crash or never end ---- */

/* A child is this same program, started again. It shares nothing with its parent but the text
 * `job`, and what it prints is lost. */
typedef void ChildWork(const char *job, FILE *stream);

/* Write this after a ChildWork function. In a child that was started with the function's name, the
 * function then runs in place of main(). */
#define SYSTEM_CHILD(work)                                                                         \
    __attribute__((constructor)) static void work##_offer(void)                                    \
    {                                                                                              \
        system_child_offer(#work, work);                                                           \
    }
void system_child_offer(const char *name, ChildWork *work);

typedef struct {
    FILE *stream; /* what the work writes; it ends when the child does */
    intptr_t id;
} Child;

bool system_child_start(Child *child, const char *name, const char *job);

/* Kills the child, if it has not ended. */
void system_child_end(Child *child);

/* The child calls this. The child then dies once it has used `seconds` of processor time in all,
 * and can allocate at most `bytes` more than it had at its start. */
void system_child_allow(uint64_t seconds, uint64_t bytes);

#endif
