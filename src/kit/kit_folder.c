#include "kit/kit_folder.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "files/folder.h"
#include "files/input.h"

enum { DEPTH_LIMIT = 2 }; /* as in shaders/glsl120/embm.vert */

static char *path_of(const KitFolder *folder, const char *name, Error *error)
{
    return text_format(error, "%s/%s", folder->path, name);
}

/* What outputs_open() leaves behind when the program is killed. */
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

static bool holds_manifest(const KitFolder *folder)
{
    char start[64] = "", *path = path_of(folder, KIT_MANIFEST, &(Error){0});
    FILE *stream =
        path && system_status(path).kind == FILE_REGULAR ? system_open(path, "rb") : NULL;
    free(path);
    if (!stream)
        return false;
    const bool found = fread(start, 1, sizeof start - 1, stream) && strstr(start, "\"embm-kit\"");
    fclose(stream);
    return found;
}

/* Without a ledger nothing is known to be ours. The newest file is the likeliest to hold work. */
static bool emptiness_check(const KitFolder *folder, Error *error)
{
    TextList paths = {0};
    bool ok = paths_collect(folder->path, 0, &paths, error);
    const char *newest = NULL;
    for (size_t i = 0; i < paths.count; i++)
        if (!is_debris(paths.items[i]) && (!newest || system_status(paths.items[i]).changed_ns >=
                                                          system_status(newest).changed_ns))
            newest = paths.items[i];
    const char *name = ok && newest ? newest + strlen(folder->path) + 1 : NULL;
    if (name && holds_manifest(folder))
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

/* Each of the earlier kit's files must be gone, or have a checksum that the ledger gives for it. */
static bool earlier_check(const KitFolder *folder, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < folder->earlier.count;) {
        const LedgerLine *lines = folder->earlier.lines;
        const char *name = lines[i].name;
        char *path = path_of(folder, name, error);
        const FileKind kind = path ? system_status(path).kind : FILE_MISSING;
        uint32_t crc = 0;
        ok = path && (kind != FILE_REGULAR || file_checksum(path, &crc, error));
        bool ours = kind == FILE_MISSING;
        for (; i < folder->earlier.count && strcmp(lines[i].name, name) == 0; i++)
            ours = ours || (kind == FILE_REGULAR && lines[i].crc == crc);
        if (ok && !ours)
            ok = FAIL(
                error,
                "%s: was changed after the kit was written; move it away, or name another folder",
                path);
        free(path);
    }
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

    char *ledger = path_of(folder, KIT_LEDGER, error);
    bool ok = ledger && (system_status(ledger).kind != FILE_REGULAR ||
                         ledger_read(ledger, &folder->earlier, error));
    free(ledger);
    if (ok && !ledger_lists(&folder->earlier, KIT_MANIFEST)) { /* somebody else's checksums */
        folder->earlier.count = 0;
        return emptiness_check(folder, error);
    }
    return ok && earlier_check(folder, error);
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

/* Lists a file, makes way for it, and returns its path in a new string. */
static char *file_announce(KitFolder *folder, const char *name, Error *error)
{
    char *path = path_of(folder, name, error);
    if (path && system_status(path).kind != FILE_MISSING && !ledger_lists(&folder->earlier, name))
        error_set(error, "%s: is no part of the earlier kit; move it away, or name another folder",
                  path);
    else if (path && parents_make(folder, path, error) &&
             ledger_add(&folder->written, name, 0, error))
        return path;
    free(path);
    return NULL;
}

static bool last_checksum(KitFolder *folder, Error *error)
{
    return file_checksum(outputs_last_hidden(&folder->outputs),
                         &folder->written.lines[folder->written.count - 1].crc, error);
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

static bool ledger_save(const KitFolder *folder, bool with_earlier, Error *error)
{
    Outputs outputs = {0};
    char *path = path_of(folder, KIT_LEDGER, error);
    FILE *stream = path ? outputs_open(&outputs, path, error) : NULL;
    free(path);
    if (stream) {
        fputs("# The CRC-32 of each file as it was written. embm kit replaces no file that "
              "differs.\n",
              stream);
        ledger_write(stream, &folder->written);
        ledger_write(stream, with_earlier ? &folder->earlier : &(Ledger){0});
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
            ledger_lists(&folder->earlier, name) && !ledger_lists(&folder->written, name);
        if ((stale || is_debris(path)) && (input_was_read(path) || !system_remove(path)))
            notice("%s: %s is left from the earlier kit", folder->path, name);
    }
    text_list_free(&paths);
}

bool kit_folder_finish(KitFolder *folder, bool ok, Error *error)
{
    /* While the files are put in place, the ledger vouches for the old ones and for the new. So
     * wherever the program is killed, the next run knows every file that it finds. */
    ledger_sort(&folder->written);
    ok = outputs_finish(&folder->outputs, ok && ledger_save(folder, true, error), error);
    if (ok)
        leftovers_remove(folder);
    ok = ok && ledger_save(folder, false, error);
    for (size_t i = folder->made.count; !ok && i > 0; i--)
        system_remove(folder->made.items[i - 1]);
    free(folder->written.lines);
    free(folder->earlier.lines);
    text_list_free(&folder->made);
    return ok;
}
