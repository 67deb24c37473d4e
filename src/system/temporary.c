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

Temporary *system_temporary_create(const char *path, const char *target, FILE **stream)
{
    Temporary *file = malloc(sizeof *file + strlen(path) + 1);
    *stream = file ? temporary_open_new(path, target) : NULL;
    if (!*stream) {
        free(file);
        return NULL;
    }
    memcpy(file->path, path, strlen(path) + 1);
    file->older = temporaries;
    temporaries = file;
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

void temporaries_remove(void)
{
    for (const Temporary *file = temporaries; file; file = file->older)
        system_remove(file->path);
}
