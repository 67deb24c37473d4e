/* The way in and the way out, which all commands share. */
#include <math.h>
#include <string.h>

#include "commands.h"
#include "files/image/dds.h"
#include "files/sky/faces.h"
#include "texture/exposure.h"

bool picture_load(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    ReadParams params = args->read;
    TextList faces = {0};
    Error not_a_face;
    params.prefer_color = text_same(path_extension(path), "raw") && faces_named_like_one(path) &&
                          faces_find(path, &faces, &not_a_face);
    text_list_free(&faces);
    return texture_load(path, &params, texture, error);
}

bool heights_load(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    if (!texture_load(path, &args->read, texture, error))
        return false;
    texture_drop_mipmaps(texture);
    return texture_check_flat(texture, error) || FAIL_IN(error, path);
}

bool cube_flatten(Texture *texture, Layout layout, Error *error)
{
    Image image;
    if (!layout_from_cube(texture, layout, &image, error))
        return false;
    texture_free(texture);
    *texture = texture_of_image(image);
    return true;
}

static bool output_has_extension(const Arguments *args, const char *extension)
{
    return text_same(path_extension(args->output), extension);
}

bool output_is_dds(const Arguments *args)
{
    return output_has_extension(args, "dds");
}

bool output_check(const Arguments *args, Error *error)
{
    if (!args->output)
        return FAIL(error, "name the file to write with -o OUT");
    if (args->format != NOT_GIVEN && !output_is_dds(args))
        return FAIL(error, "--format: applies to DDS files, and %s is not one", args->output);
    if (args->bits == SAMPLE_U16 && output_has_extension(args, "tga"))
        return FAIL(error, "--bits 16: a TGA file holds only 8; write PNG, PNM or DDS");
    return texture_can_write(args->output, error);
}

static const char *format_name(const Arguments *args)
{
    return args->format == NOT_GIVEN ? NULL : choices_name(dds_encodings, args->format);
}

/* A DDS format's name says its precision: "rgba16", "v16u16", and with floats "rgba16f". */
SampleType output_type(const Arguments *args, SampleType otherwise)
{
    const char *format = format_name(args);
    if (args->bits != NOT_GIVEN)
        return (SampleType)args->bits;
    if (format && format[strlen(format) - 1] == 'f')
        return SAMPLE_F32;
    return format && strstr(format, "16") ? SAMPLE_U16 : otherwise;
}

bool output_holds_floats(const Arguments *args)
{
    bool by_default = texture_extension_keeps_floats(args->output) && args->format == NOT_GIVEN;
    return output_type(args, by_default ? SAMPLE_F32 : SAMPLE_U8) == SAMPLE_F32;
}

bool output_expose(const Arguments *args, Texture *texture, Error *error)
{
    const Image *image = &texture->images[0][0];
    float stops = isnan(args->exposure) ? 0 : args->exposure;
    if (image->type != SAMPLE_F32 || output_holds_floats(args))
        return exposure_brighten(texture, stops, error);
    return exposure_develop(texture, (Exposure){.stops = stops}, image->channels,
                            output_type(args, SAMPLE_U8), error);
}

bool output_add(Outputs *outputs, const char *path, const Arguments *args, Texture *texture,
                Mean mean, Error *error)
{
    WriteParams params = {.dds_format = format_name(args)};
    bool is_dds = output_is_dds(args), ok = true;
    if (args->bits == SAMPLE_U16 && output_has_extension(args, "raw") &&
        texture->images[0][0].channels > 1)
        return FAIL(error, "--bits 16: a raw file in colour holds only 8; write PNG, PNM or DDS");
    if (!is_dds || args->no_mips)
        texture_drop_mipmaps(texture);

    if (texture->is_signed && !is_dds)
        ok = texture_remove_sign(texture, output_type(args, SAMPLE_U8), error);
    else if (!texture->is_signed && args->bits != NOT_GIVEN)
        ok = texture_convert(texture, texture->images[0][0].channels, args->bits, error);

    if (ok && is_dds && !args->no_mips && texture->levels == 1)
        ok = mipmaps_complete(texture, mean, error);
    return ok ? texture_write(outputs, path, texture, &params, error) : FAIL_IN(error, path);
}

bool output_save(const Arguments *args, Texture *texture, Mean mean, Error *error)
{
    Outputs outputs = {0};
    return outputs_finish(&outputs, output_add(&outputs, args->output, args, texture, mean, error),
                          error);
}
