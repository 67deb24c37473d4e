/* embm-tex diff */
#include <string.h>

#include "commands.h"
#include "texture/difference.h"

/* The first level, as one unsigned image. */
static bool comparable_load(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    if (!picture_load(args, path, texture, error))
        return false;
    texture_drop_mipmaps(texture);
    return (texture_remove_sign(texture, SAMPLE_U16, error) &&
            (texture->faces == 1 || cube_flatten(texture, LAYOUT_STRIP, error))) ||
           FAIL_IN(error, path);
}

static bool picture_save(const Arguments *args, const Image *a, const Image *b, Error *error)
{
    Image picture;
    bool ok = difference_picture(a, b, args->gain, &picture, error) &&
              image_save(args->output, &picture, error);
    image_free(&picture);
    return ok;
}

static bool report_write(const Arguments *args, const Difference *difference, Error *error)
{
    if (!args->json) {
        difference_print(stdout, difference);
        putchar('\n');
        return true;
    }
    Json *report = json_make("{}");
    difference_add_to_json(&report, difference);
    return json_write(stdout, report, 0, error);
}

Status diff_run(void *arguments, const TextList *operands, Error *error)
{
    const Arguments *args = arguments;
    Texture textures[2] = {0};
    const Image *a = &textures[0].images[0][0], *b = &textures[1].images[0][0];
    Difference difference;
    Status status = STATUS_ERROR;
    if (args->output && strcmp(args->output, "-") == 0) {
        error_set(error, "-o -: the report goes to standard output; name a file for the picture");
        return STATUS_ERROR;
    }
    if ((args->output && !output_check(args, error)) ||
        !comparable_load(args, operands->items[0], &textures[0], error) ||
        !comparable_load(args, operands->items[1], &textures[1], error))
        goto done;
    if (!difference_measure(a, b, &difference, error)) {
        error_prefix(error, operands->items[1]);
        goto done;
    }
    if (args->output && !picture_save(args, a, b, error))
        goto done;
    if (!args->output && args->gain != DEFAULT_GAIN)
        notice("--gain has no effect without -o FILE");
    if (report_write(args, &difference, error))
        status =
            difference.max == 0 || difference.psnr >= args->min_psnr ? STATUS_OK : STATUS_DIFFERENT;
done:
    texture_free(&textures[0]);
    texture_free(&textures[1]);
    return status;
}
