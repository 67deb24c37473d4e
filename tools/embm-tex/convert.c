/* embm-tex convert */
#include <math.h>
#include <string.h>

#include "commands.h"
#include "texture/heights.h"

/* The levels are those that the viewer would draw: the file's own, or else a whole chain. */
static bool level_select(Texture *texture, int level, Error *error)
{
    if (level == NOT_GIVEN || level == 0)
        return true;
    if (texture->levels == 1 && !mipmaps_complete(texture, MEAN_OF_VALUES, error))
        return false;
    if (level >= texture->levels)
        return FAIL(error, "--level %d is past the last level, %d", level, texture->levels - 1);
    texture_drop_blocks(texture);
    texture->levels -= level;
    for (int face = 0; face < texture->faces; face++) {
        Image *images = texture->images[face];
        for (int dropped = 0; dropped < level; dropped++)
            image_free(&images[dropped]);
        memmove(images, images + level, (size_t)texture->levels * sizeof *images);
        memset(images + texture->levels, 0, (size_t)level * sizeof *images);
    }
    return true;
}

/* Integers hold only 0 to 1. */
static bool data_fit(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    if (output_holds_floats(args))
        return true;
    if (!heights_stretch(texture, args->normal.range, path, error))
        return false;
    if (exposure_exceeds(texture, 1))
        notice("%s: values over 1 are clipped to white; add --exposure 0 to tone-map them", path);
    return true;
}

static bool texture_adapt(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    bool is_cube = texture->faces == CUBE_FACES;
    if (!level_select(texture, args->level, error))
        return false;

    /* Floats may be heights, which are data. A cube or --exposure says that they are light. */
    const bool is_exposed = !isnan(args->exposure);
    if (texture->is_signed && is_exposed)
        notice("%s: is signed, so --exposure has no effect", path);
    if (!texture->is_signed && !(is_cube || is_exposed ? output_expose(args, texture, error)
                                                       : data_fit(args, path, texture, error)))
        return false;
    if (!is_cube || output_is_dds(args))
        return true;
    return texture_remove_sign(texture, output_type(args, SAMPLE_U8), error) &&
           cube_flatten(texture, LAYOUT_CROSS, error);
}

Status convert_run(void *arguments, const TextList *operands, Error *error)
{
    const Arguments *args = arguments;
    const char *path = operands->items[0];
    Texture texture = {0};
    bool ok = output_check(args, error) && picture_load(args, path, &texture, error) &&
              (texture_adapt(args, path, &texture, error) || FAIL_IN(error, path)) &&
              output_save(args, &texture, MEAN_OF_VALUES, error);
    texture_free(&texture);
    return ok ? STATUS_OK : STATUS_ERROR;
}
