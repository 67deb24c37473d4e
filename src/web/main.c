/* embm and embm-tex in one module. The first word of the command line says which is to run. */
#include <string.h>

#include "web/web.h"

int tex_main(int argc, char **argv); /* tools/embm-tex's main(), which the Makefile renames */

static const Command commands[] = {
    {"", "[scene]", "change the scene on show", 0, 0, view_groups, view_run},
    {"kit", "DIR [scene]", "write a kit", 1, 1, kit_groups, kit_run},
    {"check", "PICTURE [KIT] [scene]", "check a port's picture", 1, 2, check_groups, check_run},
    {0},
};

/* In the page, a colour or gloss map named "none" takes away that of a built-in scene. */
static bool page_complete(void *arguments, const Command *command, Parsed *parsed, Error *error)
{
    Settings *settings = &((Arguments *)arguments)->settings;
    const bool ok = command_complete(arguments, command, parsed, error);
    if (settings->colors.count && text_same(settings->colors.items[0], "none"))
        settings->colors.count = 0;
    if (settings->gloss && text_same(settings->gloss, "none"))
        settings->gloss = NULL;
    return ok;
}

void web_run(char *lines)
{
    char *words[OPTION_LIMIT] = {strtok(lines, "\n")};
    int count = 1;
    while (count + 1 < OPTION_LIMIT && (words[count] = strtok(NULL, "\n")))
        count++;
    const Program program = {.name = "embm",
                             .commands = commands,
                             .complete = page_complete,
                             .version_1_defaults = VERSION_1_DEFAULTS};
    Arguments arguments = arguments_default();
    if (strcmp(words[0], "embm-tex") == 0)
        tex_main(count, words);
    else
        program_run(&program, &arguments, count, words);
}
