/* embm-tex info */
#include <stdlib.h>

#include "base/json.h"
#include "commands.h"
#include "system/system.h"
#include "texture/guess.h"

typedef struct {
    Image shape; /* without texels */
    int faces, levels;
    bool is_signed;
    BlockFormat blocks;
    const char *layout; /* of the environment that it could be, or NULL */
    MapContent content;
    const char *green; /* "up" or "down", or NULL if that is unknown */
} Facts;

static const char *const block_names[] = {
    [BLOCKS_BC1] = "bc1", [BLOCKS_BC2] = "bc2", [BLOCKS_BC3] = "bc3", [BLOCKS_BC7] = "bc7"};

static const char *const content_names[] = {[CONTENT_HEIGHTS] = "heights",
                                            [CONTENT_NORMALS] = "normals",
                                            [CONTENT_DUDV] = "dudv",
                                            [CONTENT_COLOR] = "color"};

static bool facts_read(const Arguments *args, const char *path, Facts *facts, Error *error)
{
    bool is_folder = system_status(path).kind == FILE_FOLDER;
    Texture texture;
    if (is_folder ? !sky_load(args, path, 0, &texture, error)
                  : !picture_load(args, path, &texture, error))
        return false;
    *facts = (Facts){texture.images[0][0], texture.faces, texture.levels, texture.is_signed,
                     .blocks = texture.block_format};
    const MapGuess guess = map_guess(&texture);
    facts->content = texture.faces == 1 ? guess.content : CONTENT_COLOR;
    if (facts->content == CONTENT_NORMALS && guess.green >= 0)
        facts->green = normal_y_names[guess.green];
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
    if (facts->content == CONTENT_NORMALS || facts->content == CONTENT_DUDV)
        printf("; looks like %s", content_names[facts->content]);
    if (facts->green)
        printf(" with green %s", facts->green);
    if (facts->layout)
        printf("; as an environment: %s", facts->layout);
    putchar('\n');
}

static Json *facts_json(const char *path, const Facts *facts)
{
    const Image *shape = &facts->shape;
    return json_make("{s:o, s:i, s:i, s:i, s:i, s:b, s:b, s:i, s:i, s:s?, s:s?, s:s, s:s?}", "file",
                     json_text(path), "width", shape->width, "height", shape->height, "channels",
                     shape->channels, "bits", 8 * (int)sample_size(shape->type), "float",
                     shape->type == SAMPLE_F32, "signed", facts->is_signed, "faces", facts->faces,
                     "levels", facts->levels, "blocks", block_names[facts->blocks], "layout",
                     facts->layout, "content", content_names[facts->content], "green",
                     facts->green);
}

/* Every file is read before anything is printed, so that a report is whole or absent. */
Status info_run(void *arguments, const TextList *operands, Error *error)
{
    const Arguments *args = arguments;
    Facts *facts = memory_alloc(operands->count, sizeof *facts, error);
    bool ok = facts != NULL;
    for (size_t i = 0; ok && i < operands->count; i++)
        ok = facts_read(args, operands->items[i], &facts[i], error);
    Json *report = ok && args->json ? json_make("[]") : NULL;
    for (size_t i = 0; ok && i < operands->count; i++) {
        if (args->json)
            json_add(&report, NULL, facts_json(operands->items[i], &facts[i]));
        else
            facts_print(operands->items[i], &facts[i]);
    }
    ok = ok && (!args->json || json_write(stdout, report, 0, error));
    free(facts);
    return ok ? STATUS_OK : STATUS_ERROR;
}
