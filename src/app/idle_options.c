#include "app/idle_options.h"

#include <string.h>

#include "texture/heights.h"

/* Whether a part of the mesh is drawn with the scene's bump map, and not with one of its own. */
static bool scene_bumps_show(const Settings *settings, const Scene *scene)
{
    if (settings_technique(settings) == TECHNIQUE_DUDV)
        return !settings->dudv;
    bool shown = false;
    for (int i = 0; i < scene->mesh.part_count; i++)
        shown = shown || scene->parts[i].normal_map == &scene->maps[MAP_NORMALS];
    return shown;
}

void unasked_bumps_notice(const Settings *settings, const Scene *scene)
{
    if (settings->mesh && !settings_name_bumps(settings) && scene_bumps_show(settings, scene) &&
        settings_default_heights(settings, &scene->mesh) == height_names[0])
        notice("%s: is drawn with the built-in bump map '%s'; --height none leaves it smooth",
               settings->mesh, height_names[0]);
}

static bool any_file_is_raw(const Scene *scene)
{
    for (Map map = 0; map < MAP_COUNT; map++) {
        const TextList *paths = &scene->map_origins[map].files.paths;
        for (size_t i = 0; i < paths->count; i++) {
            const char *extension = path_extension(paths->items[i]);
            if (text_same(extension, "raw") || text_same(extension, "r16") ||
                text_same(extension, "r32"))
                return true;
        }
    }
    return false;
}

/* A state of affairs, and the options that it leaves with nothing to do. */
typedef struct {
    bool holds;
    const char *options, *cause;
} Idleness;

static void idleness_notice(const Parsed *parsed, const Idleness *rows, size_t count)
{
    for (int i = 0; i < parsed->typed_count; i++) {
        char word[64];
        snprintf(word, sizeof word, " %s ", parsed->set[i]->name);
        const Idleness *row = rows;
        while (row < rows + count && !(row->holds && strstr(row->options, word)))
            row++;
        if (row < rows + count)
            notice("--%s has no effect: %s", parsed->set[i]->name, row->cause);
    }
}

/* What no key changes: the files that were given. Several of one kind may differ from the first. */
static void idle_for_the_files(const Arguments *arguments, const Scene *scene)
{
    const Settings *settings = &arguments->settings;
    const Texture *heights = &scene->maps[MAP_HEIGHTS];
    const bool several = settings->heights.count + settings->normals.count > 1;
    const bool scenes = scene_bumps_show(settings, scene);
    const bool own = !settings_name_bumps(settings) && scene->mesh.texture_count > 0;
    const bool from_heights = heights->faces && !texture_holds_normals(heights);
    const bool smooth = from_heights && heights->images[0][0].width == 1;
    const Idleness rows[] = {
        {!several && !(scenes && from_heights && !smooth) &&
             !(own && scene->mesh.has_heights),
         " depth kernel edge terraces range ",
         "the bumps are not made from a height map; --bump-scale changes a normal map's strength"},
        {!several && from_heights && !own, " normal-y dxt5nm ",
         "it is for a finished normal map, and the bumps are made from heights"},
        {!several && !any_file_is_raw(scene), " raw-size ", "no raw file is read"},
        {!settings->environments.count && !settings->env2d, " metering ",
         "it is for an HDR environment"},
        {!settings->dudv, " dudv-encoding ", "it is for a file named with --dudv"},
        {!settings->mesh, " mesh-materials ", "it is for a mesh named with --mesh"},
    };
    idleness_notice(arguments->parsed, rows, COUNT_OF(rows));
}

static void idle_for_the_settings(const Arguments *arguments, const Scene *scene)
{
    const Settings *settings = &arguments->settings;
    const bool dudv = settings_technique(settings) == TECHNIQUE_DUDV;
    const bool still = settings->time == 0 && !parsed_was_typed(arguments->parsed, "frames");
    const Idleness rows[] = {
        {!dudv, " dudv env2d bump-matrix luminance env-coords env-tiles env-wrap bump-spin ",
         "it is for --technique dudv"},
        {dudv && settings->dudv, " height normal bump-scale ",
         "the bumps come from the --dudv file, and --bump-matrix sets their strength"},
        {settings->env_coords == COORDS_SPHERE, " env-tiles ",
         "a sphere map does not tile; choose other --env-coords"},
        {settings->heights.count > 0, " normal ", "--height is drawn in its place"},
        {settings->mesh != NULL, " shape ", "--mesh is drawn in its place"},
        {settings->sampler.filter != FILTER_TRILINEAR, " anisotropy ",
         "it is for --filter trilinear"},
        {!arguments->movie_frames, " turn fps ", "it is for --frames"},
        {still, " scroll bump-spin ", "nothing has moved at --time 0"},
    };
    idleness_notice(arguments->parsed, rows, COUNT_OF(rows));
    if (dudv && settings->env_coords == COORDS_UV2 && !scene->mesh.has_uv2)
        notice("--env-coords uv2: the object has no second set of uvs, so its first is used");
}

void idle_options_notice(const Arguments *arguments, const Scene *scene, bool keys_may_follow)
{
    if (arguments->parsed->has_version_1) /* a saved file is not what the user typed just now */
        return;
    idle_for_the_files(arguments, scene);
    if (!keys_may_follow)
        idle_for_the_settings(arguments, scene);
}
