#include "files/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "system/system.h"

typedef struct {
    TextList *names;
    Error *error;
    bool ok;
} Listing;

static void name_add(void *context, const char *name)
{
    Listing *list = context;
    if (list->ok && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
        list->ok = text_list_add(list->names, text_format(list->error, "%s", name), list->error);
}

static int names_compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool folder_list(const char *path, TextList *names, Error *error)
{
    Listing listing = {names, error, true};
    if (!system_visit_folder(path, name_add, &listing))
        return FAIL(error, "%s: %s", path, strerror(errno));
    if (names->count > 0)
        qsort(names->items, names->count, sizeof *names->items, names_compare);
    return listing.ok;
}

bool folder_make(const char *path, Error *error)
{
    return system_make_folder(path) ||
           FAIL(error, "%s: cannot make the folder: %s", path, strerror(errno));
}
