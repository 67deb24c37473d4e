/* embm-tex dudv */
#include "commands.h"
#include "files/image/dds.h"

static bool dudv_replace_heights(const Arguments *args, Texture *texture, Error *error)
{
    SampleType type = output_type(args, SAMPLE_U8) == SAMPLE_U8 ? SAMPLE_U8 : SAMPLE_F32;
    Image dudv;
    if (!dudv_from_heights(&texture->images[0][0], &args->normal, type, &dudv, error))
        return FAIL_IN(error, args->output);
    texture_free(texture);
    *texture = texture_of_image(dudv);
    texture->is_signed = type == SAMPLE_F32;
    return true;
}

static bool dudv_make(Arguments *args, const char *path, Texture *texture, Error *error)
{
    if (!output_check(args, error))
        return false;
    if (args->normal.y != NORMAL_Y_UP)
        return FAIL(error, "--normal-y: applies to normal maps; dv always follows Direct3D's v");
    if (output_is_dds(args) && args->format == NOT_GIVEN)
        args->format = choices_find(dds_encodings, args->bits == SAMPLE_U16 ? "v16u16" : "v8u8");
    return heights_load(args, path, texture, error) && dudv_replace_heights(args, texture, error) &&
           output_save(args, texture, MEAN_OF_VALUES, error);
}

Status dudv_run(void *arguments, const TextList *operands, Error *error)
{
    Texture texture = {0};
    bool ok = dudv_make(arguments, operands->items[0], &texture, error);
    texture_free(&texture);
    return ok ? STATUS_OK : STATUS_ERROR;
}
