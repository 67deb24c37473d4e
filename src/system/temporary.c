#include "system/temporary.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct Temporary {
    _Atomic(Temporary *) older;
    char path[];
};

/* A signal handler can reach nothing but static storage. */
static _Atomic(Temporary *) temporaries;

/* The handler may run on another thread, so nothing is freed once it has begun to walk the list. */
static atomic_bool ending;

/* The file is listed first, so that at no moment does it exist unlisted. */
Temporary *system_temporary_create(const char *path, const char *target, FILE **stream)
{
    Temporary *file = malloc(sizeof *file + strlen(path) + 1);
    if (!file)
        return NULL;
    memcpy(file->path, path, strlen(path) + 1);
    file->older = temporaries;
    temporaries = file;
    *stream = temporary_open_new(path, target);
    if (*stream)
        return file;
    system_temporary_forget(file);
    return NULL;
}

void system_temporary_forget(Temporary *temporary)
{
    _Atomic(Temporary *) *link = &temporaries;
    while (*link != temporary)
        link = &(*link)->older;
    *link = temporary->older;
    if (!ending)
        free(temporary);
}

void temporaries_remove(void)
{
    ending = true;
    for (const Temporary *file = temporaries; file; file = file->older)
        system_remove(file->path);
}
