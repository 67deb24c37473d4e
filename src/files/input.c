#include "files/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/threads.h"

enum { TEXT_LIMIT = 16 << 20 };

static struct {
    Watch all;    /* the regular files that this process has opened or protected */
    Watch *watch; /* NULL except between watch_begin() and watch_end() */
} inputs;

/* Adds nothing to a NULL watch. */
static bool watch_add(Watch *watch, const char *path, FileStatus status, Error *error)
{
    if (!watch)
        return true;
    critical_begin();
    FileStatus *statuses =
        memory_resize(watch->statuses, watch->paths.count + 1, sizeof *statuses, error);
    if (statuses) {
        watch->statuses = statuses;
        statuses[watch->paths.count] = status;
    }
    const bool ok = statuses && text_list_add(&watch->paths, text_format(error, "%s", path), error);
    critical_end();
    return ok;
}

static FileStatus status_of(const char *path)
{
    return strcmp(path, "-") == 0 ? system_stream_status(stdin) : system_status(path);
}

bool input_protect(const char *path, Error *error)
{
    const FileStatus status = status_of(path);
    return status.kind != FILE_REGULAR || watch_add(&inputs.all, path, status, error);
}

FILE *input_open(const char *path, uint64_t *size, Error *error)
{
    const FileStatus status = system_status(path);
    if (!input_protect(path, error) || !watch_add(inputs.watch, path, status, error))
        return NULL;
    if (status.kind == FILE_FOLDER || status.kind == FILE_STREAM) {
        error_set(error, "%s: is a %s, not a file", path,
                  status.kind == FILE_FOLDER ? "folder" : "pipe or device");
        return NULL;
    }
    FILE *stream = system_open(path, "rb");
    if (!stream) {
        error_set(error, "%s: %s", path, strerror(errno));
        error->kind = status.kind == FILE_MISSING ? ERROR_MISSING : ERROR_OTHER;
    }
    *size = status.size;
    return stream;
}

bool input_read(const char *path, Bytes *bytes, Error *error)
{
    *bytes = (Bytes){0};
    uint64_t size = 0;
    FILE *stream = input_open(path, &size, error);
    if (!stream)
        return false;
    uint8_t *data = memory_alloc(size + 1, 1, error);
    const bool ok = data && (fread(data, 1, size, stream) == size ||
                             FAIL(error, "could not be read to its end"));
    fclose(stream);
    if (!ok) {
        free(data);
        return FAIL_IN(error, path);
    }
    data[size] = '\0';
    *bytes = (Bytes){data, size};
    return true;
}

char *input_read_text(const char *path, Error *error)
{
    if (system_status(path).size > TEXT_LIMIT) {
        error_set(error, "%s: is over the limit of %d MiB for a text file", path, TEXT_LIMIT >> 20);
        return NULL;
    }
    Bytes bytes;
    if (!input_read(path, &bytes, error))
        return NULL;
    char *text = (char *)bytes.data;
    if (strlen(text) != bytes.size) {
        error_set(error, "%s: is not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
        free(text);
        return NULL;
    }
    const char *start = text + text_bom_size(text);
    return memmove(text, start, strlen(start) + 1);
}

static bool file_is_same(FileStatus a, FileStatus b)
{
    return a.kind != FILE_MISSING && a.device == b.device && a.inode == b.inode;
}

/* Checks each input again, because a file that was deleted may have left its inode to another. */
bool input_was_read(const char *path)
{
    const FileStatus status = system_status(path);
    for (size_t i = 0; i < inputs.all.paths.count; i++)
        if (file_is_same(status, inputs.all.statuses[i]) &&
            file_is_same(status, status_of(inputs.all.paths.items[i])))
            return true;
    return false;
}

void watch_begin(Watch *watch)
{
    watch_free(watch);
    inputs.watch = watch;
}

void watch_end(void)
{
    inputs.watch = NULL;
}

void watch_add_folder(const char *path)
{
    watch_add(inputs.watch, path, system_status(path), &(Error){0});
}

bool watch_changed(const Watch *watch)
{
    for (size_t i = 0; i < watch->paths.count; i++) {
        const FileStatus then = watch->statuses[i], now = system_status(watch->paths.items[i]);
        if (now.inode != then.inode || now.size != then.size || now.changed_ns != then.changed_ns)
            return true;
    }
    return false;
}

void watch_free(Watch *watch)
{
    text_list_free(&watch->paths);
    free(watch->statuses);
    watch->statuses = NULL;
}
