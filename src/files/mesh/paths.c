#include "files/mesh/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "files/folder.h"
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

/* Each folder is listed only once for a mesh, which may name thousands of files in it. */
typedef struct Listing {
    struct Listing *older;
    TextList names; /* sorted by names_compare() */
    char folder[];
} Listing;

static Listing *listings;

static int names_compare(const void *a, const void *b)
{
    return text_compare(*(char *const *)a, *(char *const *)b);
}

static const Listing *listing_of(const char *folder)
{
    for (const Listing *known = listings; known; known = known->older)
        if (strcmp(known->folder, folder) == 0)
            return known;
    Listing *listing = memory_zeroed(1, sizeof *listing + strlen(folder) + 1, &(Error){0});
    if (!listing)
        return NULL;
    memcpy(listing->folder, folder, strlen(folder));
    if (folder_list(folder, &listing->names, &(Error){0}) && listing->names.count > 0)
        qsort(listing->names.items, listing->names.count, sizeof(char *), names_compare);
    listing->older = listings;
    return listings = listing;
}

void mesh_forget_folders(void)
{
    for (Listing *listing; (listing = listings); free(listing)) {
        listings = listing->older;
        text_list_free(&listing->names);
    }
}

/* Gives `name`, which is the end of `path`, the letter case that it has in its folder. */
static bool case_adopt(const char *path, char *name)
{
    char *folder = path_beside(path, ".", &(Error){0});
    const Listing *listing = folder ? listing_of(folder) : NULL;
    free(folder);
    char **found = NULL;
    if (listing && listing->names.count > 0)
        found =
            bsearch(&name, listing->names.items, listing->names.count, sizeof name, names_compare);
    if (found)
        memcpy(name, *found, strlen(name) + 1);
    return found != NULL;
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
        exists = system_status(path).kind != FILE_MISSING || case_adopt(path, component);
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
