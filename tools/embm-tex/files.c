/* The way in and the way out, which all commands share. */
#include <math.h>
#include <string.h>

#include "commands.h"
#include "files/image/dds.h"
#include "files/sky/environment.h"
#include "files/sky/faces.h"
#include "system/system.h"

static bool path_is_raw(const char *path)
{
    const char *extension = path_extension(path);
    return text_same(extension, "raw") || text_same(extension, "r16") ||
           text_same(extension, "r32");
}

static void raw_options_review(const Arguments *args, const char *path)
{
    if (!texture_extension_is_known(path) || path_is_raw(path))
        return;
    if (args->read.raw_size[0])
        notice("%s: is not a raw file, so --raw-size has no effect on it", path);
    if (args->read.byte_order != BYTES_AUTO)
        notice("%s: is not a raw file, so --byte-order has no effect on it", path);
}

bool picture_load(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    ReadParams params = args->read;
    params.prefer_color = path_is_raw(path) && faces_include(path);
    if (!texture_load(path, &params, texture, error))
        return false;
    raw_options_review(args, path);
    return true;
}

bool sky_load(const Arguments *args, const char *path, int side, Texture *cube, Error *error)
{
    if (!environment_load(path, &args->read, side, cube, error))
        return false;
    if (args->read.dxt5nm || args->read.ati2_order != ATI2_XY)
        notice("%s: is an environment, so %s has no effect", path,
               args->read.dxt5nm ? "--dxt5nm" : "--ati2-order");
    if (args->read.raw_size[0] && (system_status(path).kind == FILE_FOLDER || faces_include(path)))
        notice("%s: the faces of a cube are square, so --raw-size has no effect", path);
    else
        raw_options_review(args, path);
    return true;
}

bool heights_load(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    if (!texture_load(path, &args->read, texture, error))
        return false;
    raw_options_review(args, path);
    texture_drop_mipmaps(texture);
    return texture_check_flat(texture, error) || FAIL_IN(error, path);
}

bool cube_flatten(Texture *texture, Layout layout, Error *error)
{
    Image image;
    if (!layout_from_cube(texture, layout, &image, error))
        return false;
    texture_replace_image(texture, image);
    return true;
}

bool output_has_extension(const Arguments *args, const char *extension)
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
    if (args->bits == SAMPLE_U16 &&
        (output_has_extension(args, "tga") || output_has_extension(args, "webp")))
        return FAIL(error, "--bits 16: TGA and WebP hold only 8; write PNG, PNM or DDS");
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
    const bool is_hdr = image->type == SAMPLE_F32,
               by_scene = args->light.metering == METERING_SCENE;
    if (is_hdr && !output_holds_floats(args))
        return exposure_develop(texture, (Exposure){stops, args->light.metering}, image->channels,
                                output_type(args, SAMPLE_U8), error);

    /* A DDS file without --format holds floats, but keeps integers as integers. */
    const bool becomes_hdr =
        !is_hdr && output_holds_floats(args) && !(output_is_dds(args) && args->format == NOT_GIVEN);
    if (!by_scene && !becomes_hdr)
        notice("%s: no HDR is tone-mapped for it, so --metering has no effect", args->output);
    return exposure_brighten(texture, stops, error) &&
           (!becomes_hdr || !by_scene || exposure_linearize(texture, error));
}

/* A raw file is read as a square, and 4 N^2 bytes are grey unless they are a cube's face. */
static void output_review(const char *path, const Arguments *args, const Image *image)
{
    const bool is_rgba = image->channels == 4 && output_has_extension(args, "raw");
    if (path_is_raw(path) &&
        (image->width != image->height || (is_rgba && args->layout != LAYOUT_FACES)))
        notice("%s: a raw file does not record its shape; read this one with --raw-size %dx%d",
               path, image->width, image->height);
    if (args->no_mips && !output_is_dds(args))
        notice("%s: only DDS files have mipmaps, so --no-mips has no effect", path);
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
    ok = ok ? texture_write(outputs, path, texture, &params, error) : FAIL_IN(error, path);
    if (ok)
        output_review(path, args, &texture->images[0][0]);
    return ok;
}

bool output_save(const Arguments *args, Texture *texture, Mean mean, Error *error)
{
    Outputs outputs = {0};
    return outputs_finish(&outputs, output_add(&outputs, args->output, args, texture, mean, error),
                          error);
}
