#include "app/idle_options.h"

#include <string.h>

#include <cglm/struct.h>

#include "cli/words.h"
#include "texture/heights.h"

/* Whether a part of the mesh is drawn with the scene's normals, or with a du/dv map made of them.
 */
static bool scene_bumps_show(const Settings *settings, const Scene *scene)
{
    bool shown = settings_technique(settings) == TECHNIQUE_DUDV;
    for (int i = 0; i < scene->mesh.part_count; i++)
        shown = shown || scene->parts[i].normal_map == &scene->maps[MAP_NORMALS];
    return shown;
}

void unasked_bumps_notice(const Settings *settings, const Scene *scene)
{
    if (!settings->mesh || settings_name_bumps(settings) || settings_use_dudv_file(settings) ||
        !scene_bumps_show(settings, scene) ||
        settings_default_heights(settings, &scene->mesh) != height_names[0])
        return;
    const bool passed_over =
        mesh_has_bumps(&scene->mesh) && !settings_use_own_bumps(settings, &scene->mesh);
    notice("%s: is drawn with the built-in bump map '%s'%s", settings->mesh, height_names[0],
           passed_over ? ", since technique dudv does not use a mesh's own; name one with --normal"
                       : "; --height none leaves it smooth");
}

/* How many of the files behind the maps from `first` to `last` have one of these extensions, or
 * with NULL any. */
static size_t files_count(const Scene *scene, Map first, Map last, const char *extensions)
{
    size_t count = 0;
    for (Map map = first; map <= last; map++) {
        const TextList *paths = &scene->map_origins[map].files.paths;
        for (size_t i = 0; i < paths->count; i++)
            count += !extensions || words_include(extensions, path_extension(paths->items[i]));
    }
    return count;
}

/* A state of affairs, and the options that it leaves with nothing to do. */
typedef struct {
    bool holds;
    const char *options, *cause;
} Idleness;

static const char *cause_find(const Idleness *rows, size_t count, const char *option)
{
    for (const Idleness *row = rows; row < rows + count; row++)
        if (row->holds && words_include(row->options, option))
            return row->cause;
    return NULL;
}

#define FOR_HEIGHTS "depth kernel edge terraces range"

/* Why the files that were given leave an option idle, or NULL. With `several`, a key can bring
 * another of the user's files, which may be of another kind. */
static const char *cause_in_files(const Settings *settings, const Scene *scene, bool several,
                                  const char *option)
{
    const Texture *heights = &scene->maps[MAP_HEIGHTS];
    const bool own = settings_use_own_bumps(settings, &scene->mesh);
    const bool from_heights = heights->faces && !texture_holds_normals(heights);
    const bool flat = from_heights && heights->images[0][0].width == 1;
    const bool deep = (own && scene->mesh.has_heights) ||
                      (from_heights && scene_bumps_show(settings, scene) && !(own && flat));
    const size_t skies = files_count(scene, MAP_ENVIRONMENT, MAP_ENV2D, NULL);
    const Idleness rows[] = {
        {!several && !deep, FOR_HEIGHTS,
         "the bumps are not made from a height map; --bump-scale changes a normal map's strength"},
        {!several && from_heights && !own, "normal-y",
         "it is for a finished normal map, and the bumps are made from heights"},
        {!several && !files_count(scene, MAP_HEIGHTS, MAP_NORMALS, NULL) && !settings->dudv,
         "dxt5nm ati2-order", "it is for a file named with --normal or --dudv"},
        {!several && !files_count(scene, MAP_HEIGHTS, MAP_ENV2D, "raw r16 r32"), "raw-size",
         "no raw file is read"},
        {!several && !settings->mesh && !files_count(scene, MAP_HEIGHTS, MAP_ENV2D, "raw r16 r32"),
         "byte-order", "no raw file is read"},
        {!several && !own && !files_count(scene, MAP_HEIGHTS, MAP_HEIGHTS, NULL), "from",
         "it is for a file named with --height, or for a mesh's own bump map"},
        {!several && skies == files_count(scene, MAP_ENVIRONMENT, MAP_ENV2D, "png jpg jpeg tga"),
         "metering", "it is for an HDR environment"},
        {!settings->dudv, "dudv-encoding", "it is for a file named with --dudv"},
        {!settings->mesh, "mesh-materials", "it is for a mesh named with --mesh"},
    };
    return cause_find(rows, COUNT_OF(rows), option);
}

/* The same for the other settings, which the window's keys can change. */
static const char *cause_in_settings(const Arguments *arguments, const Scene *scene,
                                     const char *option)
{
    const Settings *settings = &arguments->settings;
    const Frame frame = scene_frame(scene, settings);
    const bool dudv = frame.technique == TECHNIQUE_DUDV, phong = frame.technique == TECHNIQUE_PHONG;
    const bool smooth = settings->heights.count && text_same(settings->heights.items[0], "none");
    const bool moves = settings->scroll[0] || settings->scroll[1] || (dudv && settings->bump_spin);
    const Idleness rows[] = {
        {!dudv, "dudv env2d bump-matrix luminance env-coords env-tiles env-wrap bump-spin",
         "it is for --technique dudv"},
        {settings_use_dudv_file(settings), FOR_HEIGHTS " height normal normal-y bump-scale",
         "the bumps come from the --dudv file, and --bump-matrix sets their strength"},
        {smooth && !settings_use_dudv_file(settings),
         FOR_HEIGHTS " normal-y bump-scale bump-tiles bump-matrix bump-spin scroll",
         "--height none has no bumps"},
        {settings->env_coords == COORDS_SPHERE, "env-tiles",
         "a sphere map does not tile; choose other --env-coords"},
        {frame.plain_background && (phong || (dudv && settings->env2d)), "env env-yaw env-pitch",
         "neither the object nor the background shows the room"},
        {!phong && glms_vec3_eq(frame.material.diffuse, 0), "light",
         "the material has no diffuse colour"},
        {settings->heights.count > 0, "normal", "--height is drawn in its place"},
        {settings->mesh != NULL, "shape", "--mesh is drawn in its place"},
        {settings->sampler.filter != FILTER_TRILINEAR, "anisotropy",
         "it is for --filter trilinear"},
        {!arguments->movie_frames, "turn fps", "it is for --frames"},
        {!moves && !parsed_was_typed(arguments->parsed, "scroll"), "time",
         "nothing moves without --scroll or --bump-spin"},
        {settings->time == 0 && !parsed_was_typed(arguments->parsed, "frames"), "scroll bump-spin",
         "nothing has moved at --time 0"},
    };
    return cause_find(rows, COUNT_OF(rows), option);
}

const char *idle_cause(const Arguments *arguments, const Scene *scene, const char *option)
{
    const char *cause = cause_in_settings(arguments, scene, option);
    return cause ? cause : cause_in_files(&arguments->settings, scene, false, option);
}

/* The other faces of a cube are drawn with its first, and so is a file that was named twice. */
static void later_items_notice(const Parsed *parsed, const char *option, const PathList *list,
                               const Origin *first)
{
    for (int i = 1; i < list->count && parsed_was_typed(parsed, option); i++) {
        bool drawn = strcmp(list->items[i], list->items[0]) == 0;
        for (size_t k = 0; k < first->files.paths.count; k++)
            drawn = drawn || strcmp(list->items[i], first->files.paths.items[k]) == 0;
        if (!drawn)
            notice("%s: is not drawn, since --%s %s comes first; only the window shows both",
                   list->items[i], option, list->items[0]);
    }
}

void idle_options_notice(const Arguments *arguments, const Scene *scene, bool keys_may_follow)
{
    const Settings *settings = &arguments->settings;
    const Parsed *parsed = arguments->parsed;
    const bool several =
        keys_may_follow &&
        (settings->heights.count + settings->normals.count > 1 || settings->environments.count > 1);
    for (int i = 0; i < parsed->set_count; i++) {
        if (!parsed->typed[i])
            continue;
        const char *option = parsed->set[i]->name;
        const char *cause = keys_may_follow ? cause_in_files(settings, scene, several, option)
                                            : idle_cause(arguments, scene, option);
        if (cause)
            notice("--%s has no effect: %s", option, cause);
    }
    if (keys_may_follow)
        return;
    const Origin *origins = scene->map_origins;
    later_items_notice(parsed, "height", &settings->heights, &origins[MAP_HEIGHTS]);
    later_items_notice(parsed, "normal", &settings->normals, &origins[MAP_NORMALS]);
    later_items_notice(parsed, "color", &settings->colors, &origins[MAP_COLOR]);
    later_items_notice(parsed, "env", &settings->environments, &origins[MAP_ENVIRONMENT]);
    if (settings_technique(settings) == TECHNIQUE_DUDV && settings->env_coords == COORDS_UV2 &&
        !scene->mesh.has_uv2)
        notice("--env-coords uv2: the object has no second set of uvs, so its first is used");
}
