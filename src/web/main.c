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

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "embm-tex") == 0)
        return tex_main(argc - 1, argv + 1);
    const Program program = {.name = "embm",
                             .commands = commands,
                             .complete = command_complete,
                             .version_1_defaults = VERSION_1_DEFAULTS};
    Arguments arguments = arguments_default();
    return (int)program_run(&program, &arguments, argc - 1, argv + 1);
}
