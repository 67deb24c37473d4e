#include "app/operands.h"

#include <stdlib.h>
#include <string.h>

#include "cli/words.h"
#include "files/mesh/load.h"
#include "files/sky/environment.h"
#include "files/sky/faces.h"
#include "kit/kit.h"
#include "system/system.h"
#include "texture/guess.h"

typedef struct {
    const char *option, *meaning;
} Role;

static const Role mesh = {"--mesh", "the object"}, sky = {"--env", "the sky"},
                  heights = {"--height", "a height map"}, normals = {"--normal", "a normal map"},
                  colors = {"--color", "a colour map"}, dudv = {"--dudv", "a du/dv map"};

static const Role *texture_role(const char *path, const Texture *texture)
{
    static const Role *const roles[] = {[CONTENT_HEIGHTS] = &heights,
                                        [CONTENT_NORMALS] = &normals,
                                        [CONTENT_DUDV] = &dudv,
                                        [CONTENT_COLOR] = &colors};
    const Image *image = &texture->images[0][0];
    const MapContent content = map_guess(texture).content;
    const bool holds_light = image->type == SAMPLE_F32 && image->channels >= 3;
    const bool may_be_sky = content == CONTENT_COLOR || (content == CONTENT_HEIGHTS && holds_light);
    return texture->faces > 1 || (may_be_sky && environment_recognise(path, texture))
               ? &sky
               : roles[content];
}

/* `parsed` tells whether the file is the first of its role, and so will be loaded. It may be NULL.
 */
static const Role *file_role(const char *path, const ReadParams *params, const Parsed *parsed,
                             Error *error)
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
    read.prefer_color = faces_include(path);
    read.ati2_order = ATI2_XY; /* these two change no role, and would repeat their notices */
    read.byte_order = BYTES_LITTLE;
    const Role *role =
        texture_load(path, &read, &texture, error) ? texture_role(path, &texture) : NULL;
    if (role && parsed && !read.dxt5nm && !parsed_was_typed(parsed, role->option + 2))
        texture_keep_for_load(path, &texture);
    texture_free(&texture);
    return role;
}

static bool is_found_by_mesh(const char *path)
{
    return words_include("mtl bin", path_extension(path));
}

const char *operand_option(const char *path, const ReadParams *params, Error *error)
{
    if (is_found_by_mesh(path))
        return "";
    FaceFiles faces = {0};
    faces_find(path, &faces, &(Error){0});
    text_list_free(&faces.paths);
    const Role *role = faces.count >= CUBE_FACES / 2 ? &sky : file_role(path, params, NULL, error);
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
    if (is_found_by_mesh(path)) { /* as in `embm model.*` */
        notice("%s: passed over, since its mesh finds it", path);
        return true;
    }
    const Role *role = file_role(path, &arguments->settings.read, parsed, error);
    if (!role)
        return false;
    if (arguments->settings.bump.from != FROM_AUTO && (role == &normals || role == &dudv))
        role = &heights; /* whose option lets --from decide */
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
