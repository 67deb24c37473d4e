#include "app/operands.h"

#include <stdlib.h>
#include <string.h>

#include "cli/words.h"
#include "files/mesh/load.h"
#include "files/sky/environment.h"
#include "files/sky/faces.h"
#include "kit/kit.h"
#include "system/system.h"
#include "texture/heights.h"

typedef struct {
    const char *option, *meaning;
} Role;

static const Role mesh = {"--mesh", "the object"}, sky = {"--env", "the sky"},
                  heights = {"--height", "a height map"}, normals = {"--normal", "a normal map"},
                  colors = {"--color", "a colour map"}, dudv = {"--dudv", "a du/dv map"};

/* Judged on a grid of texels. A little colour is allowed, since JPEG adds some to any grey. */
static bool image_is_grey(const Image *image)
{
    enum { GRID = 32 };
    float colorfulness = 0;
    for (int i = 0; i < GRID * GRID; i++) {
        float rgb[3];
        image_get_span(image, i % GRID * image->width / GRID, i / GRID * image->height / GRID, 1, 3,
                       rgb);
        const float spread = fabsf(rgb[0] - rgb[1]) + fabsf(rgb[2] - rgb[1]);
        colorfulness += isfinite(spread) ? spread : 0;
    }
    return colorfulness / (GRID * GRID) < 0.01f;
}

static const Role *texture_role(const char *path, const Texture *texture)
{
    const Image *image = &texture->images[0][0];
    const bool holds_light =
        image->type == SAMPLE_F32 && image->channels >= 3 && !texture->is_signed;
    if (texture->faces == 1 && texture_holds_normals(texture))
        return texture->has_luminance || (texture->is_signed && image->channels == 2) ? &dudv
                                                                                      : &normals;
    const bool is_grey = image_is_grey(image);
    if (texture->faces > 1 || ((holds_light || !is_grey) && environment_recognise(path, texture)))
        return &sky;
    return is_grey ? &heights : &colors;
}

static const Role *file_role(const char *path, const ReadParams *params, Error *error)
{
    if (mesh_extension_is_known(path))
        return &mesh;
    if (system_status(path).kind == FILE_FOLDER)
        return &sky;
    if (strcmp(path, "-") == 0 || text_same(path_extension(path), "options")) {
        error_set(error,
                  path[1] ? "%s: name an option file with an @ before it"
                          : "%s: say what standard input holds, as in --height -",
                  path);
        return NULL;
    }
    Texture texture = {0};
    ReadParams read = *params;
    read.prefer_color = faces_named_like_one(path);
    read.ati2_order = ATI2_XY; /* it changes no role, and other files would get a notice */
    const Role *role =
        texture_load(path, &read, &texture, error) ? texture_role(path, &texture) : NULL;
    texture_free(&texture);
    return role;
}

const char *operand_option(const char *path, const ReadParams *params, Error *error)
{
    const Role *role = file_role(path, params, error);
    return role ? role->option + 2 : NULL;
}

/* "@FILE" for an option file or a kit's folder, in a new string; else NULL. */
static char *options_word(const char *path, Error *error)
{
    const bool is_file = text_same(path_extension(path), "options");
    char *word = text_format(error, "@%s%s", path, is_file ? "" : "/" KIT_OPTIONS);
    if (word && (is_file || system_status(word + 1).kind == FILE_REGULAR))
        return word;
    free(word);
    return NULL;
}

static bool file_take(Arguments *arguments, const OptionGroup *groups, char *path, Parsed *parsed,
                      Error *error)
{
    if (words_include("mtl bin", path_extension(path))) { /* as in `embm model.*` */
        notice("%s: passed over, since its mesh finds it", path);
        return true;
    }
    const Role *role = file_role(path, &arguments->settings.read, error);
    if (!role)
        return false;
    if ((role == &mesh || role == &dudv) && parsed_was_typed(parsed, role->option + 2))
        return FAIL(error, "%s: is %s, but another file is that already", path, role->meaning);
    notice("%s: taken for %s (%s)", path, role->meaning, role->option);
    return options_parse_typed(groups, arguments, 2, (char *[]){(char *)role->option, path}, parsed,
                               error);
}

bool operands_take(Arguments *arguments, const OptionGroup *groups, Parsed *parsed, Error *error)
{
    /* An option file may add operands. Those are no option files, or one could name itself. */
    const size_t first_count = parsed->operands.count;
    bool ok = true;
    for (size_t i = 0; ok && i < parsed->operands.count; i++) {
        char *path = parsed->operands.items[i];
        char *word = i < first_count ? options_word(path, error) : NULL;
        if (word)
            notice("%s: taken for options (%s)", path, word);
        ok = word ? options_parse_typed(groups, arguments, 1, &word, parsed, error)
                  : file_take(arguments, groups, path, parsed, error);
        free(word);
    }
    return ok;
}
