#include "app/commands.h"

#include <stdlib.h>
#include <string.h>

#include "app/idle_options.h"
#include "app/operands.h"
#include "kit/kit.h"

/* Apart from the choice of a renderer, and for a check the step that its picture shows. */
static bool scene_is_described(const Parsed *parsed, bool for_check)
{
    static const OptionGroup groups[] = {SCENE_GROUPS, {0}};
    for (int i = 0; i < parsed->set_count; i++) {
        char name[64];
        snprintf(name, sizeof name, "--%s", parsed->set[i]->name);
        if (options_include(groups, name) && !(for_check && strcmp(name, "--view") == 0))
            return true;
    }
    return parsed->has_version_1;
}

static bool kit_options_read(Arguments *arguments, const char *folder, Parsed *parsed, Error *error)
{
    if (system_status(folder).kind != FILE_FOLDER)
        return FAIL(error, "%s: is not a kit's folder; name an option file as @%s", folder, folder);
    char *path = text_format(error, "%s/" KIT_OPTIONS, folder);
    const bool ok = path && options_default_to_file(check_groups, arguments, path, parsed, error);
    free(path);
    return ok;
}

/* Reads the saved option files. */
static bool saved_read(Arguments *arguments, const OptionGroup *groups, Parsed *parsed,
                       Error *error)
{
    arguments->parsed = parsed;
    return options_parse_saved(groups, arguments, parsed, error);
}

/* Reads the built-in scene that --scene names, or else with `use_kit` the default kit's. */
static bool scene_read(Arguments *arguments, const OptionGroup *groups, bool use_kit,
                       Parsed *parsed, Error *error)
{
    const int scene = arguments->settings.scene;
    return (scene < 0 && !use_kit) ||
           arguments_default_to_scene(arguments, groups, scene < 0 ? "kit" : scene_names[scene],
                                      parsed, error);
}

bool scene_complete(void *arguments, const OptionGroup *groups, Parsed *parsed, Error *error)
{
    return saved_read(arguments, groups, parsed, error) &&
           scene_read(arguments, groups, false, parsed, error);
}

bool files_complete(void *arguments, const OptionGroup *groups, Parsed *parsed, Error *error)
{
    return operands_take(arguments, groups, parsed, error) &&
           scene_complete(arguments, groups, parsed, error);
}

bool kit_complete(void *arguments, const OptionGroup *groups, Parsed *parsed, Error *error)
{
    return saved_read(arguments, groups, parsed, error) &&
           scene_read(arguments, groups, !scene_is_described(parsed, false), parsed, error);
}

bool check_complete(void *arguments, const OptionGroup *groups, Parsed *parsed, Error *error)
{
    const TextList *operands = &parsed->operands;
    return saved_read(arguments, groups, parsed, error) &&
           (operands->count < 2 ||
            kit_options_read(arguments, operands->items[1], parsed, error)) &&
           scene_read(arguments, groups, !scene_is_described(parsed, true), parsed, error);
}

/* A mesh that another option has overruled is never loaded, but its textures are inputs too. */
static void overruled_meshes_protect(const Arguments *arguments)
{
    const TextList *paths = &arguments->parsed->strings;
    const char *loaded = arguments->settings.mesh ? arguments->settings.mesh : "";
    for (size_t i = 0; arguments->output && i < paths->count; i++)
        if (mesh_extension_is_known(paths->items[i]) && strcmp(paths->items[i], loaded) != 0)
            mesh_protect(paths->items[i]);
}

static bool scene_begin(Arguments *arguments, int samples, bool in_window, Scene *scene,
                        Error *error)
{
    settings_complete(&arguments->settings, samples);
    if ((arguments->output && !texture_can_write(arguments->output, error)) ||
        !arguments_check_files(scene_groups, arguments, error) ||
        !scene_update(scene, &arguments->settings, error))
        return false;
    overruled_meshes_protect(arguments);

    /* embm 1.0 ignored --luminance for a map that has no such channel. */
    if (arguments->parsed->has_version_1 && !parsed_was_typed(arguments->parsed, "luminance") &&
        !scene->maps[MAP_DUDV].has_luminance)
        memcpy(arguments->settings.luminance, default_settings.luminance,
               sizeof default_settings.luminance);
    unasked_bumps_notice(&arguments->settings, scene);
    idle_options_notice(arguments, scene, in_window);
    return true;
}

bool command_begin(Arguments *arguments, int samples, Scene *scene, Error *error)
{
    *scene = (Scene){0};
    if (!scene_begin(arguments, samples, false, scene, error))
        return false;
    settings_spell_out(&arguments->settings, &scene->mesh);
    return true;
}

bool command_begin_window(Arguments *arguments, Scene *scene, Error *error)
{
    return scene_begin(arguments, DEFAULT_SAMPLES, true, scene, error);
}
