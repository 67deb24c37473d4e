/* embm info */
#include "app/commands.h"
#include "base/json.h"

const OptionGroup info_groups[] = {{"Reports", json_options, 0}, {0}};

/* The report goes into `section` if that is given, and otherwise is printed. */
static void entry_add(Json **section, const char *name, bool available, const char *detail)
{
    if (section)
        json_add(section, name,
                 json_make("{s:b, s:o}", "available", available, "detail", json_text(detail)));
    else
        printf("  %-14s%s%s\n", name, available ? "" : "no: ", detail);
}

static void renderers_add(Json **section)
{
    for (int kind = 0; kind < RENDERER_COUNT; kind++) {
        Error error;
        Renderer *renderer = renderer_open(kind, false, context_create_off_screen, &error);
        entry_add(section, renderer_kinds[kind].name, renderer != NULL,
                  renderer ? renderer->description : error.message);
        renderer_close(renderer);
    }
}

static void format_add(Json **section, FormatSupport format)
{
    char detail[128] = "yes";
    if (format.missing_package)
        snprintf(detail, sizeof detail, "install %s and rebuild", format.missing_package);
    entry_add(section, format.name, !format.missing_package, detail);
}

static void formats_add(Json **section)
{
    FormatSupport format;
    for (size_t i = 0; texture_format_support(i, &format); i++)
        format_add(section, format);
    FormatSupport gltf = {"glTF", "libjansson-dev"}, meshopt = {"meshopt", "libmeshoptimizer-dev"},
                  others = {"meshes", "libassimp-dev"};
#ifdef HAVE_JSON
    gltf.missing_package = NULL;
#endif
#ifdef HAVE_MESHOPT
    meshopt.missing_package = NULL;
#endif
#ifdef HAVE_ASSIMP
    others.missing_package = NULL;
#endif
    format_add(section, (FormatSupport){"OBJ", NULL});
    format_add(section, gltf);
    format_add(section, meshopt);
    format_add(section, others);
}

Status info_run(void *arguments, const TextList *operands, Error *error)
{
    (void)operands;
    if (!((const Arguments *)arguments)->json) {
        printf("embm %s\nrenderers:\n", EMBM_VERSION);
        renderers_add(NULL);
        puts("formats:");
        formats_add(NULL);
        return STATUS_OK;
    }
    Json *renderers = json_make("{}"), *formats = json_make("{}");
    renderers_add(&renderers);
    formats_add(&formats);
    Json *report = json_make("{s:s, s:o, s:o}", "version", EMBM_VERSION, "renderers", renderers,
                             "formats", formats);
    return json_write(stdout, report, 0, error) ? STATUS_OK : STATUS_ERROR;
}
