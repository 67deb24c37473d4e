/* embm-tex normal */
#include "commands.h"
#include "texture/heights.h"
#include "texture/prepare.h"

static bool normals_make(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    /* A DDS file has four channels in any case, and those make the fastest mipmaps. */
    const int channels = output_is_dds(args) ? 4 : 3;
    const SampleType type = output_type(args, SAMPLE_U8);
    if (!bumps_prepare(texture, &args->normal, path, error))
        return false;
    if (!texture_holds_normals(texture))
        return normals_replace_heights(texture, &args->normal, channels, type, error);
    if (!prepare_normals(texture, &args->normal, error))
        return false;
    texture_drop_mipmaps(texture);
    return texture_convert(texture, channels, type, error);
}

Status normal_run(void *arguments, const TextList *operands, Error *error)
{
    const Arguments *args = arguments;
    const char *path = operands->items[0];
    Texture texture = {0};
    bool ok = output_check(args, error) && heights_load(args, path, &texture, error) &&
              (normals_make(args, path, &texture, error) || FAIL_IN(error, path)) &&
              output_save(args, &texture, MEAN_OF_NORMALS, error);
    texture_free(&texture);
    return ok ? STATUS_OK : STATUS_ERROR;
}
