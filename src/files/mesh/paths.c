#include "files/mesh/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "files/folder.h"
#include "system/system.h"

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

static int names_compare_loosely(const void *first, const void *second)
{
    const unsigned char *a = *(unsigned char *const *)first, *b = *(unsigned char *const *)second;
    while (*a && tolower(*a) == tolower(*b))
        a++, b++;
    return tolower(*a) - tolower(*b);
}

/* Names that differ only in letter case are neighbours in this order. */
static int names_compare(const void *a, const void *b)
{
    const int order = names_compare_loosely(a, b);
    return order ? order : strcmp(*(char *const *)a, *(char *const *)b);
}

/* Gives `name`, which is the end of `path`, the letter case that it has in its folder. Returns the
 * listing for what lies below it, or NULL if the folder has no such name. */
static Listing *listing_enter(Listing *listing, const char *path, char *name)
{
    TextList *names = &listing->names;
    if (!listing->below) {
        Error unused;
        char *folder = path_beside(path, ".", &unused);
        if (folder)
            folder_list(folder, names, &unused);
        free(folder);
        if (!text_list_add(names, text_format(&unused, ".."), &unused) ||
            !(listing->below = memory_zeroed(names->count, sizeof(Listing), &unused)))
            return NULL;
        qsort(names->items, names->count, sizeof name, names_compare);
    }
    char **found = bsearch(&name, names->items, names->count, sizeof name, names_compare);
    if (!found)
        found = bsearch(&name, names->items, names->count, sizeof name, names_compare_loosely);
    if (!found)
        return NULL;
    memcpy(name, *found, strlen(name) + 1);
    return &listing->below[found - names->items];
}

/* A file's text may lead neither to standard input nor, as //host/a.png does on Windows, to another
 * machine. */
static char *path_of_name(const Finder *finder, const char *name, Error *error)
{
    while (name[0] == '/' && name[1] == '/')
        name++;
    return path_beside(finder->mesh_path, strcmp(name, "-") == 0 ? "./-" : name, error);
}

/* The file `name` beside the mesh, in any letter case, or NULL. */
static char *path_try(Finder *finder, const char *name)
{
    char *path = path_of_name(finder, name, &(Error){0});
    if (!path || system_status(path).kind == FILE_REGULAR)
        return path;
    Listing *listing = system_path_is_absolute(name) ? &finder->root : &finder->beside;
    name += strspn(name, "/");
    for (char *at = path + strlen(path) - strlen(name), *end = NULL; listing && *at; at = end) {
        end = at + strcspn(at, "/");
        const char after = *end;
        *end = '\0';
        if (*at && strcmp(at, ".") != 0)
            listing = listing_enter(listing, path, at);
        *end = after;
        end += after != '\0';
    }
    if (listing && system_status(path).kind == FILE_REGULAR)
        return path;
    free(path);
    return NULL;
}

/* For C:/a/b.png, tries C:/a/b.png, a/b.png, b.png and textures/b.png. */
static char *path_search(Finder *finder, const char *name)
{
    char *path = path_try(finder, name);
    for (const char *slash = name; !path && (slash = strchr(slash, '/')); slash++)
        path = path_try(finder, slash + 1);
    char in_folder[NAME_LIMIT + 16];
    snprintf(in_folder, sizeof in_folder, "textures/%s", path_name(name));
    return path ? path : path_try(finder, in_folder);
}

char *finder_find(Finder *finder, const char *name, Error *error)
{
    const size_t length = strlen(name);
    const bool quoted = length >= 2 && name[0] == '"' && name[length - 1] == '"';
    char plain[NAME_LIMIT], decoded[NAME_LIMIT];
    snprintf(plain, sizeof plain, "%.*s", (int)length - 2 * quoted, name + quoted);
    for (char *backslash = plain; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    escapes_undo(memcpy(decoded, plain, strlen(plain) + 1));
    const char *first = finder->uris ? decoded : plain, *second = finder->uris ? plain : decoded;
    char *path = path_search(finder, first);
    if (!path && strcmp(first, second) != 0)
        path = path_search(finder, second);
    return path ? path : path_of_name(finder, first, error);
}

static void listing_free(Listing *listing)
{
    for (size_t i = 0; listing->below && i < listing->names.count; i++)
        listing_free(&listing->below[i]);
    free(listing->below);
    text_list_free(&listing->names);
}

void finder_free(Finder *finder)
{
    listing_free(&finder->beside);
    listing_free(&finder->root);
}
