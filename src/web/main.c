/* embm and embm-tex in one module. The first word of the command line says which is to run. */
#include <string.h>

#include "web/web.h"

int tex_main(int argc, char **argv); /* tools/embm-tex's main(), which the Makefile renames */

/* In the page, a colour or gloss map named "none" takes away that of a built-in scene. */
static bool maps_clear(Arguments *arguments)
{
    Settings *settings = &arguments->settings;
    if (settings->colors.count && text_same(settings->colors.items[0], "none"))
        settings->colors.count = 0;
    if (settings->gloss && text_same(settings->gloss, "none"))
        settings->gloss = NULL;
    return true;
}

static bool page_view_complete(void *given, const OptionGroup *groups, Parsed *parsed, Error *error)
{
    return files_complete(given, groups, parsed, error) && maps_clear(given);
}

static bool page_kit_complete(void *given, const OptionGroup *groups, Parsed *parsed, Error *error)
{
    return kit_complete(given, groups, parsed, error) && maps_clear(given);
}

static bool page_check_complete(void *given, const OptionGroup *groups, Parsed *parsed,
                                Error *error)
{
    return check_complete(given, groups, parsed, error) && maps_clear(given);
}

/* The page shows no help, so its commands have no usage and no summary. */
static const Command commands[] = {
    {"", "", "", 0, 0, view_groups, view_run, page_view_complete},
    {"kit", "", "", 1, 1, kit_groups, kit_run, page_kit_complete},
    {"check", "", "", 1, 2, check_groups, check_run, page_check_complete},
    {0},
};

void web_run(char *lines)
{
    char *words[OPTION_LIMIT] = {strtok(lines, "\n")};
    int count = 1;
    while (count + 1 < OPTION_LIMIT && (words[count] = strtok(NULL, "\n")))
        count++;
    const Program program = {
        .name = "embm", .commands = commands, .version_1_defaults = VERSION_1_DEFAULTS};
    Arguments arguments = arguments_default();
    if (strcmp(words[0], "embm-tex") == 0)
        tex_main(count, words);
    else
        program_run(&program, &arguments, count, words);
}
