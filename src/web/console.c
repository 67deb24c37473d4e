/* Takes the place of base/console.c. The page gets data, and words it. */
#include "base/console.h"

#include "web/web.h"

void console_error(const char *program, const Error *error)
{
    (void)program;
    js_report("error", error->parts, error->kind);
}

void console_notice(const Error *line)
{
    js_report("notice", line->parts, line->kind);
}

bool console_is_watched(void)
{
    return true;
}

void console_progress(const char *label, int percent)
{
    char parts[128];
    snprintf(parts, sizeof parts, "%s\n%d", label, percent);
    js_report("progress", parts, ERROR_OTHER);
}
