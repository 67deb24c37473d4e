#include "files/mesh/obj_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void blanks_unify(char *text, size_t size)
{
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        const unsigned char c = (unsigned char)text[i];
        const bool ends =
            (c == '\n') | ((c == '\r') & (text[i + 1] != '\n') & (text[i + 1] != '\r'));
        text[i] = (char)(ends ? '\n' : c < ' ' ? ' ' : c);
    }
}

/* A backslash continues only a face or a vertex. On other lines it may end a folder's name. */
static void lines_join(char *text, char *end)
{
    const char *joined = NULL;
    for (char *slash = text; (slash = memchr(slash, '\\', (size_t)(end - slash))); slash++) {
        char *line_end = obj_skip_spaces(slash + 1), *line = slash;
        if (*line_end != '\n' || line_end == end)
            continue;
        while (line > text && line[-1] != '\n')
            line--;
        text = line_end + 1;
        if ((line == joined || strchr("fFvV", *obj_skip_spaces(line))) &&
            !memchr(line, '#', (size_t)(slash - line))) {
            *slash = *line_end = ' ';
            joined = text;
        }
    }
}

void obj_text_tidy(char *text, size_t size)
{
    text[size] = '\0';
    blanks_unify(text, size);
    text[size] = '\n';
    lines_join(text, text + size);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool number_ends(const char *at)
{
    return obj_word_ends(at) || *at == '#';
}

/* Up to 18 digits with no exponent, which is nearly every number. Returns its end, or NULL. */
static char *plain_number_read(char *at, float *value)
{
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                  1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    const bool negative = *at == '-';
    at += negative;
    uint64_t digits = 0;
    size_t whole = 0, places = 0;
    for (; is_digit(*at); whole++)
        digits = 10 * digits + (uint64_t)(*at++ - '0');
    if (*at == '.')
        for (at++; is_digit(*at); places++)
            digits = 10 * digits + (uint64_t)(*at++ - '0');
    if (whole + places == 0 || whole + places > 18 || (*at != ' ' && *at != '\n'))
        return NULL;
    *value = (float)((double)(negative ? -(int64_t)digits : (int64_t)digits) / tens[places]);
    return at;
}

static char *any_number_read(char *at, float *value)
{
    char word[400], *end = NULL;
    size_t length = 0;
    for (; length + 1 < sizeof word && !number_ends(at + length); length++)
        word[length] = (char)(at[length] == ',' ? '.' : at[length]);
    word[length] = '\0';
    *value = strtof(word, &end);
    const bool whole = !*end || (!end[1] && strchr(",;f", at[end - word]));
    if (end == word || !whole || !number_ends(at + length))
        return NULL;
    if (at[length] == '#' && at[length - 1] == '.') { /* 1.#INF, -1.#IND, 1.#QNAN */
        *value = NAN;
        while (!obj_word_ends(at + length))
            length++;
    }
    return at + length;
}

bool obj_take_number(char **at, float *value)
{
    float number = 0;
    char *end = plain_number_read(*at, &number);
    if (!end && !(end = any_number_read(*at, &number)))
        return false;
    *value = number;
    *at = obj_skip_spaces(end);
    return true;
}

const char *obj_take_rest(char *at)
{
    char *end = at;
    for (char *next = at; *(next = obj_skip_spaces(next)) != '\n';)
        end = ++next;
    *end = '\0';
    return at;
}
