/* embm-tex convert */
#include <math.h>
#include <string.h>

#include "base/threads.h"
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

typedef struct {
    const Image *image;
    float low, high; /* of the colours */
    bool is_grey;    /* and opaque */
} Survey;

static void rows_survey(void *job, int top, int bottom)
{
    Survey *survey = job;
    const Image *image = survey->image;
    const size_t channels = (size_t)image->channels, last_color = channels < 3 ? channels - 1 : 2;
    float low = INFINITY, high = -INFINITY;
    bool is_grey = channels != 2;
    for (int y = top; y < bottom; y++) {
        const float *texel = image_row(image, y);
        for (int x = 0; x < image->width; x++, texel += channels) {
            for (size_t c = 0; c <= last_color; c++) {
                low = texel[c] < low ? texel[c] : low;
                high = texel[c] > high ? texel[c] : high;
                is_grey &= !islessgreater(texel[c], texel[0]);
            }
            is_grey &= channels < 4 || texel[3] == 1;
        }
    }
    critical_begin();
    survey->low = fminf(survey->low, low);
    survey->high = fmaxf(survey->high, high);
    survey->is_grey &= is_grey;
    critical_end();
}

static Survey floats_survey(const Image *image)
{
    Survey survey = {image, INFINITY, -INFINITY, true};
    parallel_ranges(image->height, rows_worth_a_thread(image->width), rows_survey, &survey);
    return survey;
}

static bool range_is_named(const float range[2])
{
    return isfinite(range[0]) && (range[0] != 0 || range[1] != 1);
}

/* Integers hold only 0 to 1, so heights are stretched to that. Many programs save them as RGB. */
static bool floats_stretch(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    const Survey found = floats_survey(&texture->images[0][0]);
    const float *range = args->normal.range;
    const bool changes = isnan(range[0]) ? found.low < 0 || found.high > 1 : range_is_named(range);
    return (!found.is_grey || !changes || texture_convert(texture, 1, SAMPLE_F32, error)) &&
           heights_stretch(texture, range, path, error);
}

/* Makes data fit the output, and says what is lost. */
static bool data_fit(const Arguments *args, const char *path, Texture *texture, Error *error)
{
    const Image *image = &texture->images[0][0];
    const bool to_integers = image->type == SAMPLE_F32 && !output_holds_floats(args);
    const bool to_rgbe = output_has_extension(args, "hdr") || output_has_extension(args, "rgbe");
    if (to_integers && !floats_stretch(args, path, texture, error))
        return false;
    if (range_is_named(args->normal.range) && (!to_integers || image->channels > 1))
        notice("%s: --range has no effect, except on grey floats that become integers", path);
    if (image->type != SAMPLE_F32 || (!to_integers && !to_rgbe))
        return true;
    const Survey found = floats_survey(image);
    if (to_integers && found.high > 1)
        notice("%s: values over 1 are clipped to white; add --exposure 0 to tone-map them", path);
    if (found.low < 0)
        notice("%s: values down to %g are clipped to black; .pfm and .dds keep them", path,
               found.low);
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
