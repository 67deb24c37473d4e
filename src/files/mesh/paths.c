#include "files/mesh/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "files/input.h"

enum { NAME_LIMIT = 4096 };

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

/* Visits a folder's entries, and gives `name` the letter case of the entry that matches it. */
static void case_adopt(void *name, const char *entry)
{
    if (text_same(name, entry))
        memcpy(name, entry, strlen(entry) + 1);
}

/* A name in a mesh must not lead to standard input (-), or to another machine (//host/a.png on
 * Windows). */
static char *path_of_name(const char *mesh_path, const char *name, Error *error)
{
    while (name[0] == '/' && name[1] == '/')
        name++;
    return path_beside(mesh_path, strcmp(name, "-") == 0 ? "./-" : name, error);
}

/* The file `name` beside the mesh, in any letter case, or NULL. */
static char *path_try(const char *mesh_path, const char *name)
{
    char *path = path_of_name(mesh_path, name, &(Error){0});
    if (!path || system_status(path).kind == FILE_REGULAR)
        return path;
    bool exists = true;
    char *component = path + strlen(path) - strlen(name + strspn(name, "/"));
    while (exists && *component) {
        char *end = component + strcspn(component, "/");
        const char separator = *end;
        *end = '\0';
        if (system_status(path).kind == FILE_MISSING) {
            char *folder = path_beside(path, ".", &(Error){0});
            exists = folder && system_visit_folder(folder, case_adopt, component);
            free(folder);
        }
        *end = separator;
        component = end + (separator != '\0');
    }
    if (system_status(path).kind == FILE_REGULAR)
        return path;
    free(path);
    return NULL;
}

/* For C:/a/b.png, tries C:/a/b.png, a/b.png, b.png and textures/b.png. */
static char *path_search(const char *mesh_path, const char *name)
{
    char *path = path_try(mesh_path, name);
    for (const char *slash = name; !path && (slash = strchr(slash, '/')); slash++)
        path = path_try(mesh_path, slash + 1);
    char in_folder[NAME_LIMIT + 16];
    snprintf(in_folder, sizeof in_folder, "textures/%s", path_name(name));
    return path ? path : path_try(mesh_path, in_folder);
}

char *mesh_find_file(const char *mesh_path, const char *name, bool is_uri, Error *error)
{
    const size_t length = strlen(name);
    const bool quoted = length >= 2 && name[0] == '"' && name[length - 1] == '"';
    char plain[NAME_LIMIT], decoded[NAME_LIMIT];
    snprintf(plain, sizeof plain, "%.*s", (int)length - 2 * quoted, name + quoted);
    for (char *backslash = plain; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    escapes_undo(memcpy(decoded, plain, strlen(plain) + 1));
    const char *first = is_uri ? decoded : plain, *second = is_uri ? plain : decoded;
    char *path = path_search(mesh_path, first);
    if (!path && strcmp(first, second) != 0)
        path = path_search(mesh_path, second);
    return path ? path : path_of_name(mesh_path, first, error);
}

bool mesh_protect_file(const char *mesh_path, const char *name, bool is_uri, Error *error)
{
    char *path = mesh_path ? mesh_find_file(mesh_path, name, is_uri, error) : NULL;
    const bool ok = path ? input_protect(path, error) : !mesh_path;
    free(path);
    return ok;
}
