#include "files/mesh/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "files/folder.h"
#include "system/system.h"

static const char *name_end(const char *name)
{
    const char *backslash = strrchr(name, '\\');
    return path_name(backslash ? backslash + 1 : name);
}

bool mesh_paths_end_alike(const char *a, const char *b)
{
    return text_same(name_end(a), name_end(b));
}

static void escapes_undo(char *name)
{
    char *to = name;
    for (const char *from = name; *from; from++) {
        if (from[0] == '%' && isxdigit((unsigned char)from[1]) &&
            isxdigit((unsigned char)from[2])) {
            *to++ = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
}

/* Gives the last component of `path` the letter case that it has in its folder. */
static bool case_mend(char *path)
{
    if (system_status(path).kind != FILE_MISSING)
        return true;
    char *name = path + (path_name(path) - path);
    Error unused;
    char *folder = path_beside(path, ".", &unused);
    TextList entries = {0};
    bool found = false;
    if (folder && folder_list(folder, &entries, &unused)) {
        for (size_t i = 0; i < entries.count && !found; i++) {
            found = text_same(entries.items[i], name);
            if (found)
                memcpy(name, entries.items[i], strlen(name) + 1);
        }
    }
    text_list_free(&entries);
    free(folder);
    return found;
}

/* The file `name` beside the mesh, in any letter case, or NULL. */
static char *path_try(const char *mesh_path, const char *name)
{
    Error unused;
    char *path = path_beside(mesh_path, name, &unused);
    bool found = path && *path;
    for (char *slash = path; found && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        found = case_mend(path);
        *slash = '/';
    }
    if (found && case_mend(path) && system_status(path).kind == FILE_REGULAR)
        return path;
    free(path);
    return NULL;
}

/* Tries the whole name, then ever shorter ends of it, then the usual folder for textures. */
static char *path_search(const char *mesh_path, const char *name)
{
    char *path = path_try(mesh_path, name);
    for (const char *slash = name; !path && (slash = strchr(slash, '/')); slash++)
        path = path_try(mesh_path, slash + 1);
    Error unused;
    char *in_folder = path ? NULL : text_format(&unused, "textures/%s", path_name(name));
    if (in_folder)
        path = path_try(mesh_path, in_folder);
    free(in_folder);
    return path;
}

char *mesh_path_find(const char *mesh_path, const char *name, Error *error)
{
    const size_t length = strlen(name);
    const bool quoted = length >= 2 && name[0] == '"' && name[length - 1] == '"';
    char *mended = text_format(error, "%.*s", (int)length - 2 * quoted, name + quoted);
    if (!mended)
        return NULL;
    for (char *backslash = mended; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    char *path = path_search(mesh_path, mended);
    if (!path && strchr(mended, '%')) {
        escapes_undo(mended);
        path = path_search(mesh_path, mended);
    }
    if (!path)
        path = path_beside(mesh_path, mended, error);
    free(mended);
    return path;
}
