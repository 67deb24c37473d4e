/* embm info */
#include "app/commands.h"

const OptionGroup info_groups[] = {{"Reports", json_options, 0}, {0}};

#ifdef HAVE_ASSIMP
#define MESH_PACKAGE NULL
#else
#define MESH_PACKAGE "libassimp-dev"
#endif

static void entry_write(bool json, bool first, const char *name, bool available, const char *detail)
{
    if (!json) {
        printf("  %-14s%s%s\n", name, available ? "" : "no: ", detail);
        return;
    }
    printf("%s\n    \"%s\": {\"available\": %s, \"detail\": ", first ? "" : ",", name,
           available ? "true" : "false");
    text_write_json(stdout, detail);
    putchar('}');
}

static void format_write(bool json, bool first, FormatSupport format)
{
    char detail[128] = "yes";
    if (format.missing_package)
        snprintf(detail, sizeof detail, "install %s and rebuild", format.missing_package);
    entry_write(json, first, format.name, !format.missing_package, detail);
}

Status info_run(void *arguments, const TextList *operands, Error *error)
{
    (void)operands;
    const bool json = ((const Arguments *)arguments)->json;
    printf(json ? "{\n  \"version\": \"%s\",\n  \"renderers\": {" : "embm %s\nrenderers:\n",
           EMBM_VERSION);
    for (int kind = 0; kind < RENDERER_COUNT; kind++) {
        Renderer *renderer = renderer_open(kind, false, context_create_off_screen, error);
        entry_write(json, kind == 0, renderer_kinds[kind].name, renderer != NULL,
                    renderer ? renderer->description : error->message);
        renderer_close(renderer);
    }
    fputs(json ? "\n  },\n  \"formats\": {" : "formats:\n", stdout);
    FormatSupport format;
    for (size_t i = 0; texture_format_support(i, &format); i++)
        format_write(json, i == 0, format);
    format_write(json, false, (FormatSupport){"OBJ", NULL});
    format_write(json, false, (FormatSupport){"meshes", MESH_PACKAGE});
    fputs(json ? "\n  }\n}\n" : "", stdout);
    return STATUS_OK;
}
