#include "app/commands.h"

bool command_begin(Arguments *arguments, int samples, Scene *scene, Error *error)
{
    *scene = (Scene){0};
    settings_complete(&arguments->settings, samples);
    const bool ok = (!arguments->output || texture_can_write(arguments->output, error)) &&
                    arguments_check_files(scene_groups, arguments, error) &&
                    scene_update(scene, &arguments->settings, error);
    if (ok)
        settings_resolve(&arguments->settings, &scene->mesh);
    return ok;
}
