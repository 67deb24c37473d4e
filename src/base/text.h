/* Strings, lists of strings, and the parts of a path. */
#ifndef EMBM_BASE_TEXT_H
#define EMBM_BASE_TEXT_H

#include <stddef.h>
#include <stdio.h>

#include "base/error.h"

/* Owns its strings. All zeros is an empty list. */
typedef struct {
    char **items;
    size_t count;
} TextList;

/* Like sprintf, into a new string that the caller frees. */
char *text_format(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Like snprintf, at the end of the string that `text` already holds. */
void text_append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

/* Both ignore the case of ASCII letters. text_compare() orders as strcmp() does. */
int text_compare(const char *a, const char *b);
bool text_same(const char *a, const char *b);

/* The bytes of the UTF-8 byte order mark that some editors put first; 0 if there is none. */
size_t text_bom_size(const char *text);

/* Appends `text` and takes it over, also on failure. If `text` is NULL, fails and leaves the error
 * as it is, so the argument may be a call of text_format(). */
bool text_list_add(TextList *list, char *text, Error *error);
void text_list_free(TextList *list);

/* The last component of a path, and what follows its last dot ("" if there is none). */
const char *path_name(const char *path);
const char *path_extension(const char *path);

/* `path` as seen from the folder that holds `file`, in a new string. */
char *path_beside(const char *file, const char *path, Error *error);

#endif
