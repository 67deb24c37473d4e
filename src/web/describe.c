/* The option tables, the scene on show and its shaders, as JSON. types.d.ts has the members. */
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/json.h"
#include "render/gl/programs.h"
#include "texture/heights.h"
#include "web/web.h"

static void json_print(Json *value)
{
    Error error;
    page_report(json_write(stdout, value, 0, &error), &error);
}

static Json *option_describe(const OptionGroup *group, const char *title, const Option *option)
{
    static const char *const kinds[] = {
        [OPTION_FLAG] = "flag",    [OPTION_INT] = "numbers",   [OPTION_NUMBERS] = "numbers",
        [OPTION_SIZE] = "numbers", [OPTION_CHOICE] = "choice", [OPTION_CHOICES] = "choice",
        [OPTION_PATH] = "path",    [OPTION_PATHS] = "path",
    };
    Json *choices = json_make("[]");
    for (int i = 0; i < choices_count(option->choices); i++)
        json_add(&choices, NULL, json_text(choices_name(option->choices, i)));
    return json_make("{s:s, s:s, s:s, s:s, s:s, s:o, s:s, s:b}", "name", option->name, "group",
                     title, "kind", kinds[option->kind], "pattern",
                     option->value ? option->value : "", "help", option->help, "choices", choices,
                     "yieldsTo", option->yields_to ? option->yields_to : "", "shapesNormals",
                     group->options == normal_options || group->options == read_options);
}

void web_describe_options(void)
{
    Json *list = json_make("[]");
    const char *title = "";
    for (const OptionGroup *group = view_groups; group->options; group++) {
        title = group->title ? group->title : title;
        for (const Option *option = group->options; option->name; option++)
            json_add(&list, NULL, option_describe(group, title, option));
    }
    json_print(list);
}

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

static Json *paths_describe(const Origin *origin)
{
    Json *paths = json_make("[]");
    for (size_t i = 0; i < origin->files.paths.count; i++)
        json_add(&paths, NULL, json_text(origin->files.paths.items[i]));
    return paths;
}

void web_describe_scene(void)
{
    const Scene *scene = &page.scene;
    const Arguments defaults = arguments_default();
    Arguments now = page.given, resolved = page.given;
    now.settings = page.now;
    resolved.settings = page_settings();
    resolved.renderer.kind = page.renderer ? page.kind : -1;

    const char *heights = map_path(MAP_HEIGHTS, &page.now, &scene->mesh);
    const char *bumps = heights ? heights : map_path(MAP_NORMALS, &page.now, &scene->mesh);
    Json *state = json_make("{}");
    json_add(&state, "values", values_describe(&resolved, NULL));
    json_add(&state, "spelled", values_describe(&page.given, &defaults));
    json_add(&state, "moved", values_describe(&now, &page.given));
    json_add(&state, "meshFiles", paths_describe(&scene->mesh_origin));
    json_add(&state, "skyFiles", paths_describe(&scene->map_origins[MAP_ENVIRONMENT]));
    json_add(&state, "meshHasMaps", json_make("b", scene->mesh.texture_count > 0));
    json_add(&state, "bumps", json_text(bumps));
    json_add(&state, "bumpsAreNormals",
             json_make("b", !heights || texture_holds_normals(&scene->maps[MAP_HEIGHTS])));
    json_add(&state, "hasClock", json_make("b", motion_has_clock(&page.now)));
    json_add(&state, "paused", json_make("b", page.motion.paused));
    json_add(&state, "spinning", json_make("b", page.motion.spinning));
    json_add(&state, "driver", json_text(page.renderer ? page.renderer->description : ""));
    json_print(state);
}

static const char *shader_file(const char *folder, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "shaders/%s/", folder);
    return (const char *)embedded_find(path, name, "")->data;
}

/* A reference shader as programs.c gives it to the driver. ES takes the file of GLSL 3.30. */
static char *reference_text(const char *name, Api api, const char *defines, Error *error)
{
    const char *file = shader_file(reference_shader_folder(api), name);
    const bool fragment = strcmp(path_extension(name), "frag") == 0;
    return text_format(error, "%s%s%s%s", variant_version_line(api), fragment ? defines : "",
                       fragment && api == API_ES ? shader_file("common", "es.glsl") : "",
                       file + shader_version(file).line_end);
}

static Json *shader_describe(const Variant *variant, const char *name, Api api)
{
    Error error;
    char *text = (variant->general ? variant_common_text
                                   : reference_text)(name, api, variant->defines, &error);
    Json *shader = json_make("{s:s, s:s}", "name", name, "text", text);
    free(text);
    return shader;
}

void web_describe_shaders(void)
{
    const Frame frame = scene_frame(&page.scene, &page.now);
    const Variant variant = variant_make(&frame, frame.parts, variant_extras(&frame, frame.parts));
    Json *dialects = json_make("[]");
    for (Api api = API_COMPATIBILITY; api <= API_ES; api++)
        json_add(&dialects, NULL,
                 json_make("[o, o]", shader_describe(&variant, variant.fragment, api),
                           shader_describe(&variant, variant.vertex, api)));
    json_print(dialects);
}
