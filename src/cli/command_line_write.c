/* From values back to a command line or an option file. */
#include "cli/command_line.h"

#include <string.h>

#include "cli/words.h"

static void option_write(FILE *stream, const Option *option, const char *value, Quoting quoting)
{
    fprintf(stream, "%s--%s", quoting == QUOTE_FOR_SHELL ? " " : "", option->name);
    if (value) {
        fputc(' ', stream);
        word_write(stream, value);
    }
    if (quoting == QUOTE_FOR_FILE)
        fputc('\n', stream);
}

static void option_write_value(FILE *stream, const Option *option, const char *values,
                               const char *defaults, Quoting quoting)
{
    const void *field = values + option->offset;
    char text[1024], default_text[sizeof text];
    if (option->kind == OPTION_FLAG) {
        if (*(const bool *)field)
            option_write(stream, option, NULL, quoting);
    } else if (option->kind == OPTION_PATH) {
        if (*(const char *const *)field)
            option_write(stream, option, *(const char *const *)field, quoting);
    } else if (option->kind == OPTION_PATHS) {
        const PathList *list = field;
        for (int i = 0; i < list->count; i++)
            option_write(stream, option, list->items[i], quoting);
    } else if (option_format(option, values, text, sizeof text)) {
        option_format(option, defaults, default_text, sizeof default_text);
        if (quoting == QUOTE_FOR_FILE || strcmp(text, default_text) != 0)
            option_write(stream, option, text, quoting);
    }
}

void options_write(FILE *stream, const OptionGroup *groups, const void *values,
                   const void *defaults, Quoting quoting)
{
    if (quoting == QUOTE_FOR_FILE)
        fprintf(stream, OPTION_FILE_HEADING "%d\n", OPTION_FILE_VERSION);
    for (const OptionGroup *group = groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++)
            option_write_value(stream, option, (const char *)values + group->offset,
                               (const char *)defaults + group->offset, quoting);
}
