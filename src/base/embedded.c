#include "base/embedded.h"

#include <stdio.h>
#include <string.h>

const Embedded *embedded_find(const char *folder, const char *name, const char *extension)
{
    char path[128];
    snprintf(path, sizeof path, "%s%s%s", folder, name, extension);
    for (const Embedded *file = embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}
