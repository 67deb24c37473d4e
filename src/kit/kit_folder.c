#include "kit/kit_folder.h"

#include <stdlib.h>
#include <string.h>

#include "files/folder.h"
#include "files/input.h"

enum { MANIFEST_LIMIT = 1 << 20 };

/* A new string: the manifest's text, or "" if there is none. It is read past input_open(), which
 * would forbid replacing it. */
static char *manifest_read(const KitFolder *folder, Error *error)
{
    char *path = text_format(error, "%s/%s", folder->path, KIT_MANIFEST);
    char *text = path ? memory_zeroed(MANIFEST_LIMIT + 1, 1, error) : NULL;
    FILE *stream = text && system_status(path).kind == FILE_REGULAR ? fopen(path, "rb") : NULL;
    if (stream) {
        if (fread(text, 1, MANIFEST_LIMIT, stream) == 0 || !strstr(text, KIT_SIGNATURE))
            text[0] = '\0';
        fclose(stream);
    }
    free(path);
    return text;
}

/* Whether the manifest has this name as a string, or as the folder that a string begins with. */
static bool manifest_lists(const char *manifest, const char *name, bool is_folder)
{
    const size_t length = strlen(name);
    for (const char *at = strstr(manifest, "\"files\""); at && (at = strchr(at + 1, '"'));)
        if (strncmp(at + 1, name, length) == 0 && at[1 + length] == (is_folder ? '/' : '"'))
            return true;
    return false;
}

/* Notes the files under `prefix`, which is "" or ends with a slash, as an earlier kit's. */
static bool earlier_collect(KitFolder *folder, const char *manifest, const char *prefix,
                            TextList *inner, Error *error)
{
    TextList entries = {0};
    char *place = text_format(error, "%s/%s", folder->path, prefix);
    bool ok = place && folder_list(place, &entries, error);
    for (size_t i = 0; ok && i < entries.count; i++) {
        char *path = text_format(error, "%s%s", place, entries.items[i]);
        ok = path != NULL;
        if (ok) {
            const char *name = path + strlen(folder->path) + 1;
            const bool is_folder = system_status(path).kind == FILE_FOLDER;
            if (!manifest_lists(manifest, name, is_folder) || (is_folder && !inner))
                ok = FAIL(error,
                          "%s: holds %s, which is no part of a kit; name a new or empty folder",
                          folder->path, name);
            else if (is_folder)
                ok = text_list_add(inner, text_format(error, "%s/", name), error);
            else
                ok = text_list_add(&folder->earlier, text_format(error, "%s", name), error);
        }
        free(path);
    }
    free(place);
    text_list_free(&entries);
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

    TextList inner = {0};
    char *manifest = manifest_read(folder, error);
    bool ok = manifest && earlier_collect(folder, manifest, "", &inner, error);
    for (size_t i = 0; ok && i < inner.count; i++)
        ok = earlier_collect(folder, manifest, inner.items[i], NULL, error);
    text_list_free(&inner);
    free(manifest);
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

/* Lists a file, makes way for it, and returns its path in a new string. */
static char *file_announce(KitFolder *folder, const char *name, Error *error)
{
    char *path = text_format(error, "%s/%s", folder->path, name);
    if (path && parents_make(folder, path, error) &&
        text_list_add(&folder->names, text_format(error, "%s", name), error))
        return path;
    free(path);
    return NULL;
}

FILE *kit_folder_open(KitFolder *folder, const char *name, Error *error)
{
    char *path = file_announce(folder, name, error);
    FILE *stream = path ? outputs_open(&folder->outputs, path, error) : NULL;
    free(path);
    return stream;
}

bool kit_folder_add_texture(KitFolder *folder, const char *name, const Texture *texture,
                            const char *dds_format, Error *error)
{
    char *path = file_announce(folder, name, error);
    const bool ok =
        path && texture_write(&folder->outputs, path, texture, &(WriteParams){dds_format}, error);
    free(path);
    return ok;
}

/* An input stays, as it would if the new kit had a file of its name. */
static void leftover_remove(const KitFolder *folder, const char *name)
{
    for (size_t i = 0; i < folder->names.count; i++)
        if (strcmp(folder->names.items[i], name) == 0)
            return;
    Error error;
    char *path = text_format(&error, "%s/%s", folder->path, name);
    if (!path || input_was_read(path) || remove(path) != 0)
        notice("%s: %s is left from the earlier kit", folder->path, name);
    free(path);
}

bool kit_folder_finish(KitFolder *folder, bool ok, Error *error)
{
    ok = outputs_finish(&folder->outputs, ok, error);
    for (size_t i = 0; ok && i < folder->earlier.count; i++)
        leftover_remove(folder, folder->earlier.items[i]);
    for (size_t i = folder->made.count; !ok && i > 0; i--)
        remove(folder->made.items[i - 1]);
    text_list_free(&folder->names);
    text_list_free(&folder->earlier);
    text_list_free(&folder->made);
    return ok;
}
