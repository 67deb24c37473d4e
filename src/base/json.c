#include "base/json.h"

#ifdef HAVE_JSON

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

Json *json_make(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Json *value = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    return value;
}

/* The length of the well-formed UTF-8 sequence at `c`, or 0 (RFC 3629, section 4). */
static size_t utf8_length(const unsigned char *c)
{
    if (c[0] < 0x80)
        return 1;
    if (c[0] < 0xC2 || c[0] > 0xF4)
        return 0;
    if ((c[0] == 0xE0 && c[1] < 0xA0) || (c[0] == 0xED && c[1] > 0x9F) ||
        (c[0] == 0xF0 && c[1] < 0x90) || (c[0] == 0xF4 && c[1] > 0x8F))
        return 0;
    const size_t length = c[0] < 0xE0 ? 2 : c[0] < 0xF0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if ((c[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

Json *json_text(const char *text)
{
    char *clean = malloc(3 * strlen(text) + 1);
    size_t size = 0;
    while (clean && *text) {
        const size_t length = utf8_length((const unsigned char *)text);
        memcpy(clean + size, length ? text : "\xEF\xBF\xBD", length ? length : 3);
        size += length ? length : 3;
        text += length ? length : 1;
    }
    Json *value = clean ? json_stringn(clean, size) : NULL;
    free(clean);
    return value;
}

void json_add(Json **parent, const char *key, Json *value)
{
    if ((key ? json_object_set_new(*parent, key, value) : json_array_append_new(*parent, value))) {
        json_decref(*parent);
        *parent = NULL;
    }
}

bool json_write(FILE *stream, Json *value, int indent, Error *error)
{
    if (!value)
        return FAIL(error, "out of memory while making JSON");
    json_dumpf(value, stream,
               JSON_ENCODE_ANY | JSON_INDENT(indent) | JSON_REAL_PRECISION(9)); /* all of a float */
    fputc('\n', stream);
    json_decref(value);
    return true;
}

#else

Json *json_make(const char *format, ...)
{
    (void)format;
    return NULL;
}

Json *json_text(const char *text)
{
    return json_make(text);
}

void json_add(Json **parent, const char *key, Json *value)
{
    (void)parent, (void)key, (void)value;
}

bool json_write(FILE *stream, Json *value, int indent, Error *error)
{
    (void)stream, (void)value, (void)indent;
    return FAIL(error, "this build cannot write JSON; install libjansson-dev and build again");
}

#endif

Json *json_floats(const float *numbers, int count)
{
    Json *array = json_make("[]");
    for (int i = 0; i < count; i++)
        json_add(&array, NULL, json_make("f", numbers[i] + 0.0));
    return array;
}
