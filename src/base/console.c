#include "base/console.h"

#include <string.h>

#include "system/system.h"

void console_error(const char *program, const Error *error)
{
    fprintf(stderr, "%s: %s\n", program, error->message);
}

void console_notice(const Error *line)
{
    console_error("note", line);
}

bool console_is_watched(void)
{
    return system_is_terminal(stderr);
}

void console_progress(const char *label, int percent)
{
    if (percent < 100)
        fprintf(stderr, "%s %3d%%\r", label, percent);
    else
        fprintf(stderr, "%*s\r", (int)(strlen(label) + strlen(" 100%")), "");
}
