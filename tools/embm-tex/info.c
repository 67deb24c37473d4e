/* embm-tex info */
#include <stdlib.h>

#include "commands.h"
#include "files/sky/environment.h"
#include "system/system.h"

typedef struct {
    Image shape; /* without texels */
    int faces, levels;
    bool is_signed;
    BlockFormat blocks;
    const char *layout; /* of the environment that it could be, or NULL */
} Facts;

static const char *const block_names[] = {
    [BLOCKS_BC1] = "bc1", [BLOCKS_BC2] = "bc2", [BLOCKS_BC3] = "bc3", [BLOCKS_BC7] = "bc7"};

static bool facts_read(const Arguments *args, const char *path, Facts *facts, Error *error)
{
    bool is_folder = system_status(path).kind == FILE_FOLDER;
    Texture texture;
    if (is_folder ? !environment_load(path, &args->read, 0, &texture, error)
                  : !picture_load(args, path, &texture, error))
        return false;
    *facts = (Facts){texture.images[0][0], texture.faces,        texture.levels,
                     texture.is_signed,    texture.block_format, NULL};
    facts->shape.data = NULL;
    if (is_folder)
        facts->layout = layout_names[LAYOUT_FACES];
    else if (layout_of(&facts->shape) != LAYOUT_NONE)
        facts->layout = layout_names[layout_of(&facts->shape)];
    texture_free(&texture);
    return true;
}

static void facts_print(const char *path, const Facts *facts)
{
    static const char *const channel_names[] = {"grey", "red and green", "RGB", "RGBA"};
    static const char *const type_names[] = {"8 bits", "16 bits", "floats"};
    const Image *shape = &facts->shape;
    printf("%s: %d x %d%s, %s, %s", path, shape->width, shape->height,
           facts->faces == CUBE_FACES ? " cube map" : "", channel_names[shape->channels - 1],
           facts->is_signed ? "signed" : type_names[shape->type]);
    if (facts->blocks != BLOCKS_NONE)
        printf(", %s blocks", block_names[facts->blocks]);
    if (facts->levels > 1)
        printf(", %d levels", facts->levels);
    if (facts->layout)
        printf("; as an environment: %s", facts->layout);
    putchar('\n');
}

static void json_name(const char *key, const char *name)
{
    printf(", \"%s\": ", key);
    if (name)
        text_write_json(stdout, name);
    else
        fputs("null", stdout);
}

static void facts_print_json(const char *path, const Facts *facts)
{
    const Image *shape = &facts->shape;
    fputs("{\"file\": ", stdout);
    text_write_json(stdout, path);
    printf(", \"width\": %d, \"height\": %d, \"channels\": %d, \"bits\": %zu, \"float\": %s, "
           "\"signed\": %s, \"faces\": %d, \"levels\": %d",
           shape->width, shape->height, shape->channels, 8 * sample_size(shape->type),
           shape->type == SAMPLE_F32 ? "true" : "false", facts->is_signed ? "true" : "false",
           facts->faces, facts->levels);
    json_name("blocks", block_names[facts->blocks]);
    json_name("layout", facts->layout);
    putchar('}');
}

/* Every file is read before anything is printed, so that a report is whole or absent. */
Status info_run(void *arguments, const TextList *operands, Error *error)
{
    const Arguments *args = arguments;
    Facts *facts = memory_alloc(operands->count, sizeof *facts, error);
    bool ok = facts != NULL;
    for (size_t i = 0; ok && i < operands->count; i++)
        ok = facts_read(args, operands->items[i], &facts[i], error);
    for (size_t i = 0; ok && i < operands->count; i++) {
        if (args->json) {
            fputs(i == 0 ? "[" : " ", stdout);
            facts_print_json(operands->items[i], &facts[i]);
            puts(i + 1 == operands->count ? "]" : ",");
        } else {
            facts_print(operands->items[i], &facts[i]);
        }
    }
    free(facts);
    return ok ? STATUS_OK : STATUS_ERROR;
}
