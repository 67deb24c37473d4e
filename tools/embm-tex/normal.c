/* embm-tex normal */
#include "commands.h"

static bool normals_replace_heights(const Arguments *args, Texture *texture, Error *error)
{
    /* A DDS file has four channels in any case, and those make the fastest mipmaps. */
    int channels = output_is_dds(args) ? 4 : 3;
    Image normals;
    if (!normals_from_heights(&texture->images[0][0], &args->normal, channels,
                              output_type(args, SAMPLE_U8), &normals, error))
        return FAIL_IN(error, args->output);
    texture_free(texture);
    *texture = texture_of_image(normals);
    return true;
}

Status normal_run(void *arguments, const TextList *operands, Error *error)
{
    const Arguments *args = arguments;
    Texture texture = {0};
    bool ok = output_check(args, error) &&
              heights_load(args, operands->items[0], &texture, error) &&
              normals_replace_heights(args, &texture, error) &&
              output_save(args, &texture, MEAN_OF_NORMALS, error);
    texture_free(&texture);
    return ok ? STATUS_OK : STATUS_ERROR;
}
