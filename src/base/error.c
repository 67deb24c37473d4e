#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

static void error_format(Error *error, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static void error_format(Error *error, const char *format, va_list arguments)
{
    vsnprintf(error->message, sizeof error->message, format, arguments);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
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
}

void notice(const char *format, ...)
{
    Error line;
    va_list arguments;
    va_start(arguments, format);
    error_format(&line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "note: %s\n", line.message);
}
