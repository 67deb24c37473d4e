#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/console.h"
#include "base/text.h"

static void error_format(Error *error, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static void error_format(Error *error, const char *format, va_list arguments)
{
    va_list first;
    va_copy(first, arguments);
    size_t name_length = strncmp(format, "%s: ", 4) == 0 ? strlen(va_arg(first, const char *)) : 0;
    va_end(first);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';

    const char *text = error->message;
    if (strncmp(format, "--", 2) == 0)
        name_length = strcspn(text, ":");
    error->kind = ERROR_OTHER;
    memcpy(error->parts, text, strlen(text) + 1);
    if (name_length > 0 && name_length + 2 <= strlen(text)) {
        error->parts[name_length] = '\n';
        memcpy(error->parts + name_length + 1, text + name_length + 2,
               strlen(text + name_length) - 1);
    }
}

void error_set(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_format(error, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *name)
{
    const Error cause = *error;
    error_set(error, "%s: %s", name, cause.message);
    error->parts[strcspn(error->parts, "\n")] = '\0';
    text_append(error->parts, sizeof error->parts, "\n%s", cause.parts);
    error->kind = cause.kind;
}

void notice(const char *format, ...)
{
    Error line;
    va_list arguments;
    va_start(arguments, format);
    error_format(&line, format, arguments);
    va_end(arguments);
    console_notice(&line);
}
