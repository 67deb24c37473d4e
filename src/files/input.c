#include "files/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/threads.h"

enum { TEXT_LIMIT = 16 << 20 };

/* The files that this process has opened or protected. */
static struct {
    TextList paths;
    FileStatus *statuses; /* of each path, when it was opened */
    Watch *watch;
} journal;

static uint64_t fingerprint_add(uint64_t fingerprint, FileStatus status)
{
    const uint64_t scramble = 0x9E3779B97F4A7C15;
    return ((fingerprint * scramble + status.inode) * scramble + status.size) * scramble +
           status.changed_ns;
}

static bool watch_add(const char *path, FileStatus status, Error *error)
{
    if (!journal.watch)
        return true;
    if (!text_list_add(&journal.watch->paths, text_format(error, "%s", path), error))
        return false;
    journal.watch->fingerprint = fingerprint_add(journal.watch->fingerprint, status);
    return true;
}

static FileStatus status_of(const char *path)
{
    return strcmp(path, "-") == 0 ? system_stream_status(stdin) : system_status(path);
}

static bool journal_add(const char *path, FileStatus status, Error *error)
{
    if (status.kind != FILE_REGULAR)
        return true;
    FileStatus *statuses =
        memory_resize(journal.statuses, journal.paths.count + 1, sizeof *statuses, error);
    if (!statuses)
        return false;
    journal.statuses = statuses;
    statuses[journal.paths.count] = status;
    return text_list_add(&journal.paths, text_format(error, "%s", path), error);
}

bool input_protect(const char *path, Error *error)
{
    const FileStatus status = status_of(path);
    critical_begin();
    const bool noted = journal_add(path, status, error);
    critical_end();
    return noted;
}

FILE *input_open(const char *path, uint64_t *size, Error *error)
{
    const FileStatus status = system_status(path);
    critical_begin();
    const bool noted = journal_add(path, status, error) && watch_add(path, status, error);
    critical_end();
    if (!noted)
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

/* An input that has been replaced since may have left its inode to another file. */
bool input_was_read(const char *path)
{
    const FileStatus status = system_status(path);
    for (size_t i = 0; i < journal.paths.count; i++)
        if (file_is_same(status, journal.statuses[i]) &&
            file_is_same(status, status_of(journal.paths.items[i])))
            return true;
    return false;
}

void watch_begin(Watch *watch)
{
    watch_free(watch);
    journal.watch = watch;
}

void watch_end(void)
{
    journal.watch = NULL;
}

void watch_add_folder(const char *path)
{
    watch_add(path, system_status(path), &(Error){0});
}

bool watch_changed(const Watch *watch)
{
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < watch->paths.count; i++)
        fingerprint = fingerprint_add(fingerprint, system_status(watch->paths.items[i]));
    return fingerprint != watch->fingerprint;
}

void watch_free(Watch *watch)
{
    text_list_free(&watch->paths);
    watch->fingerprint = 0;
}
