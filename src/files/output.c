#include "files/output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "files/input.h"

enum { LINK_LIMIT = 40, LINK_SIZE = 4096 };

struct OutputFile {
    FILE *stream; /* NULL once it is closed */
    char *target;
    char *temporary_path; /* NULL for a pipe or a device, which is written directly */
    Temporary *temporary;
};

static bool write_failed(const char *path, Error *error)
{
    return FAIL(error, "%s: cannot write: %s", strcmp(path, "-") == 0 ? "standard output" : path,
                strerror(errno));
}

/* Where the links at `path` lead, even if no file is there yet, in a new string. */
static char *links_follow(const char *path, Error *error)
{
    char *target = text_format(error, "%s", path), link[LINK_SIZE];
    for (int count = 0; target && system_read_link(target, link, sizeof link); count++) {
        char *next = count < LINK_LIMIT ? path_beside(target, link, error) : NULL;
        if (count == LINK_LIMIT)
            error_set(error, "%s: is a symbolic link that loops", path);
        free(target);
        target = next;
    }
    return target;
}

static FILE *temporary_open(OutputFile *file, Error *error)
{
    FILE *stream = NULL;
    do {
        char name[64];
        snprintf(name, sizeof name, ".embm-%.0f-%" PRIu64 ".tmp", system_seconds() * 1e6,
                 serial_next());
        free(file->temporary_path);
        file->temporary_path = path_beside(file->target, name, error);
        if (!file->temporary_path)
            return NULL;
        file->temporary = system_temporary_create(file->temporary_path, file->target, &stream);
    } while (!file->temporary && errno == EEXIST);
    if (!file->temporary)
        write_failed(file->target, error);
    return stream;
}

static FILE *stream_open(OutputFile *file, const char *path, Error *error)
{
    const bool is_standard = strcmp(path, "-") == 0;
    const FileKind kind = is_standard ? FILE_STREAM : system_status(path).kind;
    if (kind == FILE_MISSING || kind == FILE_REGULAR) {
        file->target = links_follow(path, error);
        return file->target ? temporary_open(file, error) : NULL;
    }
    if (is_standard && system_is_terminal(stdout)) {
        error_set(error, "-: standard output is a terminal; send it to a file or a pipe");
        return NULL;
    }
    file->target = text_format(error, "%s", path);
    FILE *stream = !file->target ? NULL : is_standard ? stdout : system_open(path, "wb");
    if (file->target && !stream)
        write_failed(path, error);
    return stream;
}

static bool stream_close(OutputFile *file, Error *error)
{
    FILE *stream = file->stream;
    file->stream = NULL;
    if (!stream)
        return true;
    const bool failed = ferror(stream) != 0;
    return ((stream == stdout ? fflush(stream) : fclose(stream)) == 0 && !failed) ||
           write_failed(file->target, error);
}

FILE *outputs_open(Outputs *outputs, const char *path, Error *error)
{
    if (strcmp(path, "-") != 0 && input_was_read(path)) {
        error_set(error,
                  "%s: is also an input, or an input names it; choose another name for the output",
                  path);
        return NULL;
    }
    OutputFile *files = memory_resize(outputs->files, outputs->count + 1, sizeof *files, error);
    if (!files)
        return NULL;
    outputs->files = files;

    OutputFile file = {0};
    file.stream = stream_open(&file, path, error);
    if (file.stream) {
        files[outputs->count++] = file;
    } else {
        free(file.target);
        free(file.temporary_path);
    }
    return file.stream;
}

const char *outputs_last_hidden(const Outputs *outputs)
{
    return outputs->files[outputs->count - 1].temporary_path;
}

bool outputs_close_last(Outputs *outputs, Error *error)
{
    return stream_close(&outputs->files[outputs->count - 1], error);
}

bool outputs_finish(Outputs *outputs, bool ok, Error *error)
{
    for (size_t i = 0; i < outputs->count; i++)
        ok = stream_close(&outputs->files[i], ok ? error : &(Error){0}) && ok;
    for (size_t i = 0; i < outputs->count; i++) {
        const OutputFile *file = &outputs->files[i];
        if (file->temporary_path && ok && !system_rename(file->temporary_path, file->target))
            ok = write_failed(file->target, error);
        if (file->temporary_path && !ok)
            system_remove(file->temporary_path);
    }
    for (size_t i = outputs->count; i-- > 0;) { /* the newest is the quickest to forget */
        const OutputFile *file = &outputs->files[i];
        if (file->temporary)
            system_temporary_forget(file->temporary);
        free(file->temporary_path);
        free(file->target);
    }
    free(outputs->files);
    *outputs = (Outputs){0};
    return ok;
}
