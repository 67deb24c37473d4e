/* One option's value, from text and back to text. */
#include "base/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int choices_count(Choices choices)
{
    int count = 0;
    while (choices.rows && choices_name(choices, count))
        count++;
    return count;
}

const char *choices_name(Choices choices, int index)
{
    return *(const char *const *)((const char *)choices.rows + (size_t)index * choices.row_size);
}

int choices_find(Choices choices, const char *name)
{
    for (int i = choices_count(choices) - 1; i >= 0; i--)
        if (text_same(choices_name(choices, i), name))
            return i;
    return -1;
}

void choices_join(Choices choices, uint64_t mask, const char *separator, char *text, size_t size)
{
    text[0] = '\0';
    for (int i = 0; i < choices_count(choices); i++)
        if (mask >> (i % 64) & 1)
            text_append(text, size, "%s%s", *text ? separator : "", choices_name(choices, i));
}

bool choices_pick(Choices choices, const char *name, int *index, Error *error)
{
    *index = choices_find(choices, name);
    if (*index >= 0)
        return true;
    char names[1536];
    choices_join(choices, UINT64_MAX, ", ", names, sizeof names);
    return FAIL(error, "'%s' is not one of: %s", name, names);
}

static int number_count(const Option *option)
{
    return option->kind == OPTION_SIZE ? 2 : option->count ? option->count : 1;
}

static char number_separator(const Option *option)
{
    return (char)(option->kind == OPTION_SIZE ? 'x' : option->separator ? option->separator : ',');
}

/* Reads one decimal number and the separator after it, which is NUL for the last. */
static bool number_parse(const char **at, char separator, double *number)
{
    char digits[64] = {0};
    *at += strspn(*at, " \t");
    const size_t length = strspn(*at, "0123456789+-.eE");
    if (length == 0 || length >= sizeof digits)
        return false;
    memcpy(digits, *at, length);
    char *end = NULL;
    *number = strtod(digits, &end);
    *at += length + strspn(*at + length, " \t");
    const char found = *(*at)++;
    return !*end && (found == separator || (separator == 'x' && found == 'X'));
}

static bool numbers_refuse(const Option *option, const char *text, Error *error)
{
    const char *kind = option->kind == OPTION_NUMBERS ? "" : "whole ";
    if (number_count(option) == 1)
        return FAIL(error, "'%s' is not a %snumber from %.10g to %.10g", text, kind, option->min,
                    option->max);
    return FAIL(error, "'%s' is not %d %snumbers from %.10g to %.10g; write %s", text,
                number_count(option), kind, option->min, option->max, option->value);
}

static bool numbers_parse(const Option *option, const char *text, void *field, Error *error)
{
    const int count = number_count(option);
    const bool whole = option->kind != OPTION_NUMBERS;
    const int word = choices_find(option->choices, text);
    const char *at = text;
    for (int i = 0; i < count; i++) {
        double number = word == 0 ? NAN : INFINITY;
        if (word < 0 &&
            !(number_parse(&at, (char)(i + 1 < count ? number_separator(option) : '\0'), &number) &&
              number >= option->min && number <= option->max &&
              (!whole || number == floor(number))))
            return numbers_refuse(option, text, error);
        if (whole)
            ((int *)field)[i] = (int)number;
        else
            ((float *)field)[i] = (float)number;
    }
    return true;
}

static bool mask_parse(Choices choices, const char *text, uint64_t *mask, Error *error)
{
    do {
        text += strspn(text, " ");
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(text, ","), text);
        int index = 0;
        if (!choices_pick(choices, name, &index, error))
            return false;
        *mask |= (uint64_t)1 << index;
        text += strcspn(text, ",");
    } while (*text++);
    return true;
}

bool option_parse(const Option *option, const char *text, void *values, Error *error)
{
    void *field = (char *)values + option->offset;
    PathList *list = field;
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_CHOICE:
        return choices_pick(option->choices, text, field, error);
    case OPTION_CHOICES:
        return mask_parse(option->choices, text, field, error);
    case OPTION_PATH:
        *(const char **)field = text;
        return true;
    case OPTION_PATHS:
        if (list->count == PATH_LIST_LIMIT)
            return FAIL(error, "may be given at most %d times", PATH_LIST_LIMIT);
        list->items[list->count++] = text;
        return true;
    default:
        return numbers_parse(option, text, field, error);
    }
}

/* With the fewest digits that read back as the same float. */
static void float_append(char *text, size_t size, float number)
{
    char digits[32];
    for (int precision = 6; precision <= 9; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)number + 0.0);
        if ((float)strtod(digits, NULL) == number)
            break;
    }
    text_append(text, size, "%s", digits);
}

static void numbers_format(const Option *option, const void *field, char *text, size_t size)
{
    for (int i = 0; i < number_count(option); i++) {
        if (i > 0)
            text_append(text, size, "%c", number_separator(option));
        if (option->kind == OPTION_NUMBERS)
            float_append(text, size, ((const float *)field)[i]);
        else
            text_append(text, size, "%d", ((const int *)field)[i]);
    }
}

bool option_format(const Option *option, const void *values, char *text, size_t size)
{
    const void *field = (const char *)values + option->offset;
    const int *whole = field;
    text[0] = '\0';
    switch (option->kind) {
    case OPTION_CHOICE:
        if (*whole >= 0)
            text_append(text, size, "%s", choices_name(option->choices, *whole));
        break;
    case OPTION_CHOICES:
        choices_join(option->choices, *(const uint64_t *)field, ",", text, size);
        break;
    case OPTION_INT:
    case OPTION_SIZE:
        if (*whole >= option->min && *whole <= option->max)
            numbers_format(option, field, text, size);
        break;
    case OPTION_NUMBERS:
        if (!isfinite(*(const float *)field))
            choices_join(option->choices, isnan(*(const float *)field) ? 1 : 2, "", text, size);
        else
            numbers_format(option, field, text, size);
        break;
    default:
        break;
    }
    return *text;
}
