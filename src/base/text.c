#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "system/system.h"

char *text_format(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = memory_resize(NULL, size, 1, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void text_append(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

int text_compare(const char *a, const char *b)
{
    while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b))
        a++, b++;
    return tolower((unsigned char)*a) - tolower((unsigned char)*b);
}

bool text_same(const char *a, const char *b)
{
    return text_compare(a, b) == 0;
}

size_t text_bom_size(const char *text)
{
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool text_list_add(TextList *list, char *text, Error *error)
{
    if (!text)
        return false;
    const bool full = (list->count & (list->count - 1)) == 0; /* capacities are powers of two */
    if (full) {
        char **items =
            memory_resize(list->items, list->count ? list->count * 2 : 1, sizeof *items, error);
        if (!items) {
            free(text);
            return false;
        }
        list->items = items;
    }
    list->items[list->count++] = text;
    return true;
}

void text_list_free(TextList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (TextList){0};
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr(system_separators, name[-1]))
        name--;
    return name;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot + 1 : "";
}

char *path_beside(const char *file, const char *path, Error *error)
{
    const int folder_length = system_path_is_absolute(path) ? 0 : (int)(path_name(file) - file);
    return text_format(error, "%.*s%s", folder_length, file, path);
}
