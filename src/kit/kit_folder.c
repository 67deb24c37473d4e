/* Files are read with system_open() here, because input_open() would forbid replacing them. */
#include "kit/kit_folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <zlib.h>

#include "files/folder.h"
#include "files/input.h"

enum {
    DEPTH_LIMIT = 2, /* of folders within a kit, as in shaders/glsl120/embm.vert */
    NAME_COLUMN = 9, /* a checksum line is eight hexadecimal digits, a space and a file's name */
};

static char *path_of(const KitFolder *folder, const char *name, Error *error)
{
    return text_format(error, "%s/%s", folder->path, name);
}

/* Whether any item reads `text` from this column on. */
static bool list_has(const TextList *list, size_t column, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i] + column, text) == 0)
            return true;
    return false;
}

/* The checksum line of the file at `path`, in a new string. */
static char *checksum_line(const char *path, const char *name, Error *error)
{
    FILE *stream = system_open(path, "rb");
    uint8_t bytes[1 << 15];
    uLong crc = 0;
    for (size_t size; stream && (size = fread(bytes, 1, sizeof bytes, stream)) > 0;)
        crc = crc32(crc, bytes, (uInt)size);
    const bool ok = (stream && !ferror(stream)) || FAIL(error, "%s: %s", path, strerror(errno));
    if (stream)
        fclose(stream);
    return ok ? text_format(error, "%08lx %s", crc, name) : NULL;
}

/* Skips other lines, and names that lead out of the folder. */
static bool checksums_read(const char *path, TextList *lines, Error *error)
{
    FILE *stream = system_open(path, "rb");
    if (!stream)
        return FAIL(error, "%s: %s", path, strerror(errno));
    bool ok = true;
    for (char line[256], name[KIT_NAME_SIZE]; ok && fgets(line, sizeof line, stream);)
        if (strspn(line, "0123456789abcdef") == NAME_COLUMN - 1 &&
            sscanf(line, "%*s %63[A-Za-z0-9_./-]", name) == 1 && !strstr(name, ".."))
            ok = text_list_add(lines, text_format(error, "%.8s %s", line, name), error);
    fclose(stream);
    return ok;
}

/* The temporary files that outputs_open() leaves behind when the program is killed. */
static bool is_debris(const char *path)
{
    return strncmp(path_name(path), ".embm-", 6) == 0 && strcmp(path_extension(path), "tmp") == 0;
}

/* Adds the paths of the files in a folder, as deep as a kit goes. A deeper folder counts as a file,
 * and so does one that cannot be listed. */
static bool paths_collect(const char *place, int depth, TextList *paths, Error *error)
{
    TextList names = {0};
    bool ok = true;
    if (depth > DEPTH_LIMIT || system_status(place).kind != FILE_FOLDER ||
        !folder_list(place, &names, error))
        ok = depth > 0 && text_list_add(paths, text_format(error, "%s", place), error);
    for (size_t i = 0; ok && i < names.count; i++) {
        char *path = text_format(error, "%s/%s", place, names.items[i]);
        ok = path && paths_collect(path, depth + 1, paths, error);
        free(path);
    }
    text_list_free(&names);
    return ok;
}

/* Without checksums, no file is known to be embm's. The error names the newest file, which is the
 * likeliest to hold the user's work. */
static bool emptiness_check(const KitFolder *folder, Error *error)
{
    TextList paths = {0};
    bool ok = paths_collect(folder->path, 0, &paths, error);
    const char *newest = NULL;
    for (size_t i = 0; i < paths.count; i++)
        if (!is_debris(paths.items[i]) && (!newest || system_status(paths.items[i]).changed_ns >=
                                                          system_status(newest).changed_ns))
            newest = paths.items[i];
    const size_t column = strlen(folder->path) + 1;
    const char *name = ok && newest ? newest + column : NULL;
    if (name && list_has(&paths, column, KIT_MANIFEST) && list_has(&paths, column, KIT_OPTIONS))
        ok = FAIL(error,
                  "%s: holds a kit without checksums, as embm 1.0.0 wrote them, so any file may be "
                  "changed (the newest is %s); delete that kit or name another folder",
                  folder->path, name);
    else if (name)
        ok = FAIL(error, "%s: holds %s, which is no part of a kit; name a new or empty folder",
                  folder->path, name);
    text_list_free(&paths);
    return ok;
}

/* A file of the earlier kit must be gone, or have a checksum that is listed for it. */
static bool earlier_check(const KitFolder *folder, const char *name, Error *error)
{
    char *path = path_of(folder, name, error);
    const FileKind kind = path ? system_status(path).kind : FILE_MISSING;
    char *line = kind == FILE_REGULAR ? checksum_line(path, name, error) : NULL;
    bool ok = path && (kind != FILE_REGULAR || line);
    if (ok && kind != FILE_MISSING && !(line && list_has(&folder->earlier, 0, line)))
        ok = FAIL(error,
                  "%s: was changed after the kit was written; move it away, or name "
                  "another folder",
                  path);
    free(line);
    free(path);
    return ok;
}

bool kit_folder_begin(KitFolder *folder, const char *path, Error *error)
{
    *folder = (KitFolder){.path = path};
    if (!*path)
        return FAIL(error, "kit: the folder's name is empty");
    const FileKind kind = system_status(path).kind;
    if (kind != FILE_FOLDER)
        return kind == FILE_MISSING || FAIL(error, "%s: is not a folder", path);

    char *list = path_of(folder, KIT_CHECKSUMS, error);
    bool ok = list && (system_status(list).kind != FILE_REGULAR ||
                       checksums_read(list, &folder->earlier, error));
    free(list);
    if (ok && !list_has(&folder->earlier, NAME_COLUMN, KIT_MANIFEST)) /* not a kit's checksums */
        return emptiness_check(folder, error);
    for (size_t i = 0; ok && i < folder->earlier.count; i++)
        ok = earlier_check(folder, folder->earlier.items[i] + NAME_COLUMN, error);
    return ok;
}

/* Makes the missing folders on the way to a file, and remembers them. */
static bool parents_make(KitFolder *folder, char *path, Error *error)
{
    bool ok = true;
    for (char *slash = path; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (system_status(path).kind != FILE_FOLDER)
            ok = folder_make(path, error) &&
                 text_list_add(&folder->made, text_format(error, "%s", path), error);
        *slash = '/';
    }
    return ok;
}

/* Adds a file's name to the kit, makes its folders, and returns its path in a new string. */
static char *file_announce(KitFolder *folder, const char *name, Error *error)
{
    char *path = path_of(folder, name, error);
    if (path && system_status(path).kind != FILE_MISSING &&
        !list_has(&folder->earlier, NAME_COLUMN, name))
        error_set(error, "%s: is no part of the earlier kit; move it away, or name another folder",
                  path);
    else if (path && parents_make(folder, path, error) &&
             text_list_add(&folder->names, text_format(error, "%s", name), error))
        return path;
    free(path);
    return NULL;
}

static bool last_checksum(KitFolder *folder, Error *error)
{
    const char *name = folder->names.items[folder->names.count - 1];
    char *line = checksum_line(outputs_last_hidden(&folder->outputs), name, error);
    return text_list_add(&folder->sums, line, error);
}

FILE *kit_folder_open(KitFolder *folder, const char *name, Error *error)
{
    char *path = file_announce(folder, name, error);
    FILE *stream = path ? outputs_open(&folder->outputs, path, error) : NULL;
    free(path);
    return stream;
}

bool kit_folder_close(KitFolder *folder, Error *error)
{
    return outputs_close_last(&folder->outputs, error) && last_checksum(folder, error);
}

bool kit_folder_add_texture(KitFolder *folder, const char *name, const Texture *texture,
                            const char *dds_format, Error *error)
{
    const WriteParams params = {.dds_format = dds_format};
    char *path = file_announce(folder, name, error);
    const bool ok = path && texture_write(&folder->outputs, path, texture, &params, error) &&
                    last_checksum(folder, error);
    free(path);
    return ok;
}

static bool checksums_save(const KitFolder *folder, bool with_earlier, Error *error)
{
    Outputs outputs = {0};
    char *path = path_of(folder, KIT_CHECKSUMS, error);
    FILE *stream = path ? outputs_open(&outputs, path, error) : NULL;
    free(path);
    if (stream) {
        fputs("# The CRC-32 of each file as it was written. embm kit replaces no file that "
              "differs.\n",
              stream);
        for (size_t i = 0; i < folder->sums.count; i++)
            fprintf(stream, "%s\n", folder->sums.items[i]);
        for (size_t i = 0; with_earlier && i < folder->earlier.count; i++)
            fprintf(stream, "%s\n", folder->earlier.items[i]);
    }
    return outputs_finish(&outputs, stream != NULL, error);
}

/* Removes debris, and the earlier kit's files that this kit has no use for. An input stays. */
static void leftovers_remove(const KitFolder *folder)
{
    TextList paths = {0};
    paths_collect(folder->path, 0, &paths, &(Error){0});
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i], *name = path + strlen(folder->path) + 1;
        const bool stale =
            list_has(&folder->earlier, NAME_COLUMN, name) && !list_has(&folder->names, 0, name);
        if ((stale || is_debris(path)) && (input_was_read(path) || !system_remove(path)))
            notice("%s: %s is left from the earlier kit", folder->path, name);
    }
    text_list_free(&paths);
}

bool kit_folder_finish(KitFolder *folder, bool ok, Error *error)
{
    /* While the files are put in place, KIT_CHECKSUMS lists both the old and the new checksums. So
     * wherever the program is killed, the next run knows every file that it finds. */
    ok = outputs_finish(&folder->outputs, ok && checksums_save(folder, true, error), error);
    if (ok)
        leftovers_remove(folder);
    ok = ok && checksums_save(folder, false, error);
    for (size_t i = folder->made.count; !ok && i > 0; i--)
        system_remove(folder->made.items[i - 1]);
    text_list_free(&folder->names);
    text_list_free(&folder->sums);
    text_list_free(&folder->earlier);
    text_list_free(&folder->made);
    return ok;
}
