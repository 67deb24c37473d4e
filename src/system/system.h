/* All that the program needs from the operating system beyond C11. A function that fails returns
 * false or NULL, and leaves the cause in errno. */
#ifndef EMBM_SYSTEM_SYSTEM_H
#define EMBM_SYSTEM_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Makes a closed pipe or a file size limit a write error in place of a sudden death. */
void system_start(void);

/* A clock that never jumps. */
double system_seconds(void);

bool system_is_terminal(FILE *stream);

/* Aligned to 64 bytes, and released with free(). Use memory_alloc(). */
void *system_alloc(size_t size);

/* ---- Files ---- */

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_STREAM } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    uint64_t device, inode; /* together, the same under every spelling and link */
    uint64_t changed_ns;
} FileStatus;

/* Follows links. All zeros if there is no such file. */
FileStatus system_status(const char *path);

/* Reads from any place in a file without moving the stream, so several threads may do it at once.
 * Returns how many bytes there were. */
size_t system_read_at(FILE *stream, uint64_t position, void *bytes, size_t size);

/* Calls `visit` with each name in a folder, "." and ".." too. */
bool system_visit_folder(const char *path, void (*visit)(void *context, const char *name),
                         void *context);

/* The folder's parent must exist. */
bool system_make_folder(const char *path);

/* What a symbolic link holds, which is a path as seen from the link's folder. */
bool system_read_link(const char *path, char *target, size_t size);

/* A file that is removed if the program ends or is killed before system_temporary_forget(). */
typedef struct Temporary Temporary;

/* Creates the file `path`, which is to replace `target`, with the permissions that `target` has or
 * would get. Fails with EEXIST if `path` is taken. */
Temporary *system_temporary_create(const char *path, const char *target, FILE **stream);
void system_temporary_forget(Temporary *temporary);

/* ---- Child processes, for work that may crash or never end ---- */

typedef struct {
    FILE *stream; /* what the work writes; it ends when the child does */
    long id;
} Child;

/* Runs `work` in a copy of this process. The work may not use threads, and what it prints is
 * lost. */
bool system_child_start(Child *child, void (*work)(void *job, FILE *stream), void *job);
void system_child_end(Child *child);

/* The child calls this. It then dies when it has had so much processor time in all, and cannot
 * allocate more than so many bytes beyond what it had at its start. */
void system_child_allow(uint64_t seconds, uint64_t bytes);

#endif
