/* All that the program needs from the operating system beyond C11. A port replaces system.c. */
#ifndef EMBM_BASE_SYSTEM_H
#define EMBM_BASE_SYSTEM_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_STREAM } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    uint64_t device, inode; /* together, the same under every spelling and link */
    uint64_t changed_ns;
} FileStatus;

/* Follows links. All zeros if there is no such file. */
FileStatus system_status(const char *path);

/* The names in a folder, sorted, without "." and "..". */
bool system_list_folder(const char *path, TextList *names, Error *error);

/* Makes a folder and its missing parents. It may exist already. */
bool system_make_folder(const char *path, Error *error);

/* The path with its links resolved if it exists, else a copy. The caller frees it. */
char *system_real_path(const char *path, Error *error);

/* Creates a hidden file beside `target`, with the permissions that `target` has or would get.
 * A signal that ends the program removes it, until system_temporary_forget() frees `*path`. */
FILE *system_temporary_create(const char *target, char **path, Error *error);
void system_temporary_forget(char *path);

/* Makes a closed pipe or a file size limit a write error in place of a sudden death. */
void system_start(void);

/* Aligned to 64 bytes, and released with free(). Use memory_alloc(). */
void *system_alloc(size_t size);

/* Reads from any place in a file without moving the stream, so several threads may do it at once.
 * Returns how many bytes there were. */
size_t system_read_at(FILE *stream, uint64_t position, void *bytes, size_t size);

/* Fills `pointers` with the address of each name, up to a NULL. Use LIBRARY() in library.h. */
bool system_library_load(const char *file, const char *const *names, void *pointers, Error *error);

/* A copy of this process, for work that may crash or never end. */
typedef struct {
    FILE *stream; /* what the work writes; it ends when the child does */
    long id;
} Child;

/* The work may not use OpenMP's threads, and what it prints is lost. */
bool system_child_start(Child *child, void (*work)(void *job, FILE *stream), void *job,
                        Error *error);
void system_child_end(Child *child);

/* For the child: it dies when it has had this many seconds of processor time in all. */
void system_child_allow(uint64_t seconds);

/* A clock that never jumps. */
double system_seconds(void);

bool system_is_terminal(FILE *stream);

#endif
