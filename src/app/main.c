#include "app/commands.h"

/* clang-format off */
static const Command commands[] = {
    {"", "[FILE]... [scene]", "turn the object in a window; a FILE is a mesh, a sky or a map",
     0, SIZE_MAX, view_groups, view_run, files_complete},
    {"render", "[FILE]... [scene] -o FILE", "draw a picture or a turntable, with no display needed",
     0, SIZE_MAX, render_groups, render_run, files_complete},
    {"bench", "[scene]", "time the frames of a turning object, each one finished",
     0, 0, bench_groups, bench_run, scene_complete},
    {"compare", "A B [scene] [-o FILE]", "draw with two renderers and measure the difference",
     2, 2, compare_groups, compare_run, scene_complete},
    {"kit", "DIR [scene]", "write all that is needed to draw the scene in another engine",
     1, 1, kit_groups, kit_run, kit_complete},
    {"check", "PICTURE [KIT] [scene]", "say whether a port's picture matches, and if not, why",
     1, 2, check_groups, check_run, check_complete},
    {"play", "[SHADER] [-o FILE]", "run a fragment shader, a file or an example, over the picture",
     0, 1, play_groups, play_run, scene_complete},
    {"info", "", "show the driver, and what this build can do",
     0, 0, info_groups, .run = info_run},
    {0},
};
/* clang-format on */

static const HelpSection sections[] = {
    {"", "In the window", view_list_keys},
    {"play", "In the window of embm play", play_list_keys},
    {"play", "Examples for embm play", play_list_examples},
    {0},
};

int main(int argc, char **argv)
{
    const Program program = {
        .name = "embm",
        .summary = "environment-mapped bump mapping, from OpenGL 2.1 onwards",
        .commands = commands,
        .sections = sections,
        .version_1_defaults = VERSION_1_DEFAULTS,
    };
    Arguments arguments = arguments_default();
    return (int)program_run(&program, &arguments, argc, argv);
}
