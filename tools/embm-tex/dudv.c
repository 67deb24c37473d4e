/* embm-tex dudv */
#include "commands.h"
#include "files/image/dds.h"
#include "texture/heights.h"
#include "texture/prepare.h"

static bool dudv_replace_heights(const Arguments *args, Texture *texture, Error *error)
{
    if (args->normal.y != NORMAL_Y_UP)
        return FAIL(error, "holds heights, and --normal-y applies only to normal maps; dv always "
                           "follows Direct3D's v");
    SampleType type = output_type(args, SAMPLE_U8) == SAMPLE_U8 ? SAMPLE_U8 : SAMPLE_F32;
    NormalParams params = args->normal;
    params.y = NORMAL_Y_DOWN;
    if (!normals_replace_heights(texture, &params, 2, type, error))
        return false;
    texture->is_signed = type == SAMPLE_F32;
    return true;
}

static void x_and_minus_y(float *texels, int count, int channels, const void *params)
{
    (void)params;
    for (; count-- > 0; texels += channels) {
        texels[0] = 2 * texels[0] - 1;
        texels[1] = 1 - 2 * texels[1];
    }
}

static bool dudv_replace_normals(const Arguments *args, Texture *texture, Error *error)
{
    if (!prepare_normals(texture, &args->normal, error))
        return false;
    texture_drop_mipmaps(texture);
    texture->is_signed = true;
    return texture_map(texture, 2, SAMPLE_F32, (TexelMap){x_and_minus_y, NULL}, error);
}

static bool dudv_make(Arguments *args, const char *path, Texture *texture, Error *error)
{
    if (!output_check(args, error) || !heights_load(args, path, texture, error))
        return false;
    if (output_is_dds(args) && args->format == NOT_GIVEN)
        args->format = choices_find(dds_encodings, args->bits == SAMPLE_U16 ? "v16u16" : "v8u8");
    const bool ok = bumps_prepare(texture, &args->normal, path, error) &&
                    (texture_holds_normals(texture) ? dudv_replace_normals
                                                    : dudv_replace_heights)(args, texture, error);
    return ok ? output_save(args, texture, MEAN_OF_VALUES, error) : FAIL_IN(error, path);
}

Status dudv_run(void *arguments, const TextList *operands, Error *error)
{
    Texture texture = {0};
    bool ok = dudv_make(arguments, operands->items[0], &texture, error);
    texture_free(&texture);
    return ok ? STATUS_OK : STATUS_ERROR;
}
