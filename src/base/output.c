#include "base/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/input.h"

struct OutputFile {
    FILE *stream;
    char *target;
    char *temporary; /* NULL for a pipe or device, which is written in place */
};

FILE *outputs_open(Outputs *outputs, const char *path, Error *error)
{
    if (input_was_read(path)) {
        error_set(error, "%s: is also an input; choose another name for the output", path);
        return NULL;
    }
    OutputFile *files = memory_resize(outputs->files, outputs->count + 1, sizeof *files, error);
    if (!files)
        return NULL;
    outputs->files = files;

    OutputFile file = {.target = system_real_path(path, error)};
    if (!file.target)
        return NULL;
    const FileKind kind = system_status(path).kind;
    if (kind == FILE_MISSING || kind == FILE_REGULAR) {
        file.stream = system_temporary_create(file.target, &file.temporary, error);
    } else {
        file.stream = fopen(path, "wb");
        if (!file.stream)
            error_set(error, "%s: cannot write: %s", path, strerror(errno));
    }
    if (file.stream)
        files[outputs->count++] = file;
    else
        free(file.target);
    return file.stream;
}

bool outputs_finish(Outputs *outputs, bool ok, Error *error)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const OutputFile *file = &outputs->files[i];
        const bool failed = ferror(file->stream) != 0;
        if ((fclose(file->stream) != 0 || failed) && ok)
            ok = FAIL(error, "%s: cannot write: %s", file->target, strerror(errno));
    }
    for (size_t i = 0; i < outputs->count; i++) {
        const OutputFile *file = &outputs->files[i];
        if (file->temporary) {
            if (ok && rename(file->temporary, file->target) != 0)
                ok = FAIL(error, "%s: cannot write: %s", file->target, strerror(errno));
            if (!ok)
                remove(file->temporary);
            system_temporary_forget(file->temporary);
        }
        free(file->target);
    }
    free(outputs->files);
    *outputs = (Outputs){0};
    return ok;
}
