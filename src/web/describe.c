/* The program's tables and the scene on show, as JSON. types.d.ts has the members. */
#include <string.h>

#include "app/idle_options.h"
#include "base/embedded.h"
#include "base/json.h"
#include "mistakes/catalogue.h"
#include "render/gl/programs.h"
#include "web/web.h"

enum { VALUE_SIZE = 1024 };

/* An option's value as one would type it: "" for a flag that is set, and NULL if it has none. */
static const char *value_text(const OptionGroup *group, const Option *option,
                              const Arguments *arguments, char text[VALUE_SIZE])
{
    const char *values = (const char *)arguments + group->offset;
    const void *field = values + option->offset;
    const PathList *list = field;
    switch (option->kind) {
    case OPTION_FLAG:
        return *(const bool *)field ? "" : NULL;
    case OPTION_PATH:
        return *(const char *const *)field;
    case OPTION_PATHS:
        return list->count ? list->items[0] : NULL;
    default:
        return option_format(option, values, text, VALUE_SIZE) ? text : NULL;
    }
}

/* The values by their options' names, less those that `known` has too. */
static Json *values_describe(const Arguments *arguments, const Arguments *known)
{
    Json *values = json_make("{}");
    for (const OptionGroup *group = view_groups; group->options; group++) {
        for (const Option *option = group->options; option->name; option++) {
            char texts[2][VALUE_SIZE];
            const char *value = value_text(group, option, arguments, texts[0]);
            const char *before = known ? value_text(group, option, known, texts[1]) : NULL;
            if (value && !(before && strcmp(value, before) == 0))
                json_add(&values, option->name, json_text(value));
        }
    }
    return values;
}

static Json *option_describe(const char *title, const Option *option)
{
    static const char *const kinds[] = {
        [OPTION_FLAG] = "flag",  [OPTION_INT] = "whole",     [OPTION_NUMBERS] = "numbers",
        [OPTION_SIZE] = "whole", [OPTION_CHOICE] = "choice", [OPTION_CHOICES] = "choice",
        [OPTION_PATH] = "path",  [OPTION_PATHS] = "path",
    };
    Json *choices = json_make("[]");
    for (int i = 0; i < choices_count(option->choices); i++)
        json_add(&choices, NULL, json_text(choices_name(option->choices, i)));
    return json_make("{s:s, s:s, s:s, s:s, s:o, s:s, s:f, s:f, s:b}", "group", title, "kind",
                     kinds[option->kind], "pattern", option->value ? option->value : "", "help",
                     option->help, "choices", choices, "yieldsTo",
                     option->yields_to ? option->yields_to : "", "min", option->min, "max",
                     option->max, "several", option->count > 1 || option->kind == OPTION_SIZE);
}

/* The mistake comes with a scene that shows it: the test scene, what the catalogue adds, and a
 * light near enough to tell from a directional one. */
static Json *mistake_describe(int row)
{
    const Mistake *mistake = &catalogue[row];
    const Arguments defaults = arguments_default();
    Arguments scene = defaults;
    Parsed parsed = {0};
    Error error;
    scene.mistakes = (uint64_t)1 << row;
    const char *more = strncmp(mistake->exposed_by, "add ", 4) == 0 ? mistake->exposed_by + 4 : "";
    page_report(options_default_to_text(view_groups, &scene, more, &parsed, &error) &&
                    arguments_default_to_scene(&scene, view_groups, "kit", &parsed, &error) &&
                    catalogue_accept(scene.mistakes, &scene.settings, &error),
                &error);
    scene.settings.size[0] = 0;
    memcpy(scene.settings.light, (float[]){2, 2, -1}, sizeof scene.settings.light);
    Json *json = json_make("{s:s, s:s, s:o}", "symptom", mistake->fault.symptom, "remedy",
                           mistake->fault.remedy, "options", values_describe(&scene, &defaults));
    parsed_free(&parsed);
    return json;
}

void web_describe_tables(void)
{
    Json *options = json_make("{}"), *mistakes = json_make("{}"), *shaders = json_make("{}");
    const char *title = "";
    for (const OptionGroup *group = view_groups; group->options; group++) {
        title = group->title ? group->title : title;
        for (const Option *option = group->options; option->name; option++)
            json_add(&options, option->name, option_describe(title, option));
    }
    for (int row = 0; row < MISTAKE_COUNT; row++)
        json_add(&mistakes, catalogue[row].fault.name, mistake_describe(row));
    for (ReferenceShader i = 0; i < SHADER_COUNT; i++) {
        const Embedded *file = embedded_find("shaders/glsl330/", reference_shader_names[i], "");
        json_add(&shaders, reference_shader_names[i], json_text((const char *)file->data));
    }
    Json *tables =
        json_make("{s:o, s:o, s:o}", "options", options, "mistakes", mistakes, "shaders", shaders);
    json_write(stdout, tables, 0, &(Error){0});
}

static Json *paths_describe(const Origin *origin)
{
    Json *paths = json_make("[]");
    for (size_t i = 0; i < origin->files.paths.count; i++)
        json_add(&paths, NULL, json_text(origin->files.paths.items[i]));
    return paths;
}

static Json *idle_describe(void)
{
    Arguments running = page.given;
    running.settings.time = 1; /* the page's clock does not stay at 0 */
    Json *causes = json_make("{}");
    for (const OptionGroup *group = view_groups; group->options; group++) {
        for (const Option *option = group->options; option->name; option++) {
            const char *cause = idle_cause(&running, &page.scene, option->name);
            if (cause)
                json_add(&causes, option->name, json_text(cause));
        }
    }
    return causes;
}

void web_describe_scene(void)
{
    const Scene *scene = &page.scene;
    const Arguments defaults = arguments_default();
    Arguments now = page.given, resolved = page.given;
    now.settings = page.now;
    resolved.settings = page_settings();
    resolved.renderer.kind = page.renderer ? page.kind : -1;

    bool has_colors = false;
    for (int i = 0; i < scene->mesh.part_count; i++)
        has_colors = has_colors || scene->mesh.parts[i].color_map;
    const char *map = map_path(MAP_NORMALS, &page.now, &scene->mesh) ? "normal" : "height";
    map = settings_use_own_bumps(&page.now, &scene->mesh) ? "mesh" : map;
    Json *report = json_make("{s:{s:o, s:o}, s:s, s:b, s:b, s:b, s:b, s:b}", "reads", "mesh",
                             paths_describe(&scene->mesh_origin), "env",
                             paths_describe(&scene->map_origins[MAP_ENVIRONMENT]), "bumps",
                             settings_use_dudv_file(&page.now) ? "dudv" : map, "hasHeights",
                             page_heights() != NULL, "meshHasBumps", mesh_has_bumps(&scene->mesh),
                             "meshHasColors", has_colors, "hasClock", motion_has_clock(&page.now),
                             "spinning", page.motion.spinning);
    json_add(&report, "values", values_describe(&resolved, NULL));
    json_add(&report, "spelled", values_describe(&page.given, &defaults));
    json_add(&report, "moved", values_describe(&now, &page.given));
    json_add(&report, "idle", idle_describe());
    json_write(stdout, report, 0, &(Error){0});
}
