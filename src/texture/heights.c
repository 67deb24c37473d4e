#include "texture/heights.h"

#include <string.h>

#include "base/memory.h"
#include "base/threads.h"
#include "texture/guess.h"
#include "texture/prepare.h"
#include "texture/terraces.h"

/* A shape in alpha */

/* Whether alpha varies while the colour does not. Editors save any colour where alpha is 0. */
static bool shape_is_in_alpha(const Image *image)
{
    float first[4], color[4] = {0};
    bool alpha_varies = false;
    if (image->channels < 4)
        return false;
    image_get_span(image, 0, 0, 1, 4, first);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x += SPAN_TEXELS) {
            float texels[SPAN_TEXELS][4];
            const int count = span_length(x, image->width);
            image_get_span(image, x, y, count, 4, texels[0]);
            for (int i = 0; i < count; i++) {
                alpha_varies |= texels[i][3] != first[3];
                if (color[3] == 0)
                    memcpy(color, texels[i], sizeof color);
                for (int c = 0; c < 3 && texels[i][3] != 0; c++)
                    if (texels[i][c] != color[c])
                        return false;
            }
        }
    }
    return alpha_varies;
}

static bool alpha_take(Texture *texture, const char *name, Error *error)
{
    const Image *image = &texture->images[0][0];
    const size_t size = sample_size(image->type);
    Image alpha;
    if (!image_alloc(&alpha, image->width, image->height, 1, image->type, error))
        return false;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++)
        memcpy((uint8_t *)alpha.data + i * size, (uint8_t *)image->data + (4 * i + 3) * size, size);
    texture_replace_image(texture, alpha);
    notice("%s: has one colour all over, so its alpha is used as the heights", name);
    return true;
}

/* The range */

/* Over this size a float can only mean "no data", as -FLT_MAX does. */
#define HEIGHT_LIMIT 1e20f

typedef struct {
    Image *image;
    float no_data;
    Range range;
    int holes;
} Survey;

static void rows_survey(void *job, int top, int bottom)
{
    Survey *survey = job;
    float *values = image_row(survey->image, top), low = INFINITY, high = -INFINITY;
    const float no_data = survey->no_data;
    const int length = (bottom - top) * survey->image->width;
    int count = 0;
#pragma omp simd reduction(min : low) reduction(max : high) reduction(+ : count)
    for (int i = 0; i < length; i++) {
        const bool hole = !(fabsf(values[i]) < HEIGHT_LIMIT) | (values[i] == no_data);
        const float value = values[i] = hole ? NAN : values[i];
        low = value < low ? value : low;
        high = value > high ? value : high;
        count += hole;
    }
    critical_begin();
    survey->range = (Range){fminf(survey->range.low, low), fmaxf(survey->range.high, high)};
    survey->holes += count;
    critical_end();
}

/* Makes NaN of the values that are over the limit or equal to `no_data`, and measures the rest. */
static Range floats_survey(Image *image, float no_data, int *holes)
{
    Survey survey = {image, no_data, {INFINITY, -INFINITY}, 0};
    parallel_ranges(image->height, rows_worth_a_thread(image->width), rows_survey, &survey);
    *holes = survey.holes;
    return survey.range;
}

/* Whether the lowest value is one that elevation files use for "no data", and no other height is
 * near it. A file whose heights reach just as far above zero, such as a mask in signed integers,
 * has no such marker. */
static bool lowest_is_no_data(const Image *image, Range found)
{
    static const float usual[] = {-9999, -32767, -32768, -99999, -999999, -2147483648.0f};
    bool is_marker = false;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        is_marker |= found.low == usual[i] && fabsf(found.low + found.high) > 1;
    const float *values = image->data;
    for (int i = 0; is_marker && i < image->width * image->height; i++)
        is_marker = !(values[i] > found.low && values[i] < 0.95f * found.low);
    return is_marker;
}

/* Makes NaN of the no-data texels in one channel of floats, and gives the range of the others. A
 * value that the user has named as black or white is a height. */
static Range holes_mark(Image *image, const float given[2], const char *name)
{
    int holes;
    Range found = floats_survey(image, NAN, &holes);
    while (found.low != given[0] && found.low != given[1] && lowest_is_no_data(image, found))
        found = floats_survey(image, found.low, &holes);
    if (holes > 0)
        notice("%s: has no data at %d of its %d texels", name, holes, image->width * image->height);
    return found;
}

/* The file's own numbers for the values 0 and 1. */
static Range file_numbers(const Texture *texture)
{
    static const float whites[] = {
        [SAMPLE_U8] = UINT8_MAX, [SAMPLE_U16] = UINT16_MAX, [SAMPLE_F32] = 1};
    return texture->numbers.low != texture->numbers.high
               ? texture->numbers
               : (Range){0, whites[texture->images[0][0].type]};
}

static bool may_be_fractions(const float given[2])
{
    return fabsf(given[0]) <= 1 && fabsf(given[1]) <= 1;
}

/* Chooses the values that become 0 and 1. `numbers` is from file_numbers(), `found` holds the
 * image's lowest and highest value, and `given` is --range. */
static bool range_choose(Range numbers, bool is_signed, Range found, const float given[2],
                         const char *name, Range *range, Error *error)
{
    *range = (Range){0, 1};
    if (isfinite(given[0])) {
        /* A range within -1..1 means fractions of white, unless the file's own numbers all lie
         * within -1..1 too. */
        const float white = numbers.high - numbers.low;
        const bool fractions = may_be_fractions(given) &&
                               (numbers.low != 0 || fmaxf(-found.low, found.high) * white > 1.5f);
        *range = fractions
                     ? (Range){given[0], given[1]}
                     : (Range){(given[0] - numbers.low) / white, (given[1] - numbers.low) / white};
        return range->low != range->high || FAIL(error, "--range: LOW and HIGH must differ");
    }
    const float slack = fmaxf(0.01f * (found.high - found.low), 1e-6f); /* for rounding errors */
    if (isnan(given[0]) && found.low < found.high &&
        (found.low < -slack || found.high > 1 + slack || is_signed)) {
        *range = found;
        notice("%s: its heights run from %g to %g, which count as black and white; --range "
               "LOW,HIGH names others",
               name, found.low, found.high);
    }
    return true;
}

static void values_stretch(float *values, int count, int channels, const void *params)
{
    const Range range = *(const Range *)params;
    (void)channels;
#pragma omp simd
    for (int i = 0; i < count; i++)
        values[i] = (values[i] - range.low) / (range.high - range.low);
}

static bool range_apply(Texture *texture, Range range, Error *error)
{
    texture->is_signed = false;
    return (range.low == 0 && range.high == 1) ||
           texture_map(texture, 1, SAMPLE_F32, (TexelMap){values_stretch, &range}, error);
}

bool heights_stretch(Texture *texture, const float range[2], const char *name, Error *error)
{
    Image *image = &texture->images[0][0];
    Range chosen;
    if (image->channels != 1 || image->type != SAMPLE_F32 || texture->faces != 1)
        return true;
    return range_choose(file_numbers(texture), texture->is_signed, holes_mark(image, range, name),
                        range, name, &chosen, error) &&
           range_apply(texture, chosen, error);
}

bool heights_prepare(Texture *texture, const NormalParams *params, const char *name, Error *error)
{
    Image *image = &texture->images[0][0], smooth;
    const Range numbers = file_numbers(texture);
    const float unit = image->type == SAMPLE_F32 ? 0 : 1 / fabsf(numbers.high - numbers.low);
    const bool as_floats = image->type == SAMPLE_F32 || may_be_fractions(params->range);
    texture_drop_mipmaps(texture);
    if (!texture_check_flat(texture, error) ||
        (shape_is_in_alpha(image) && !alpha_take(texture, name, error)) ||
        (as_floats && !texture_convert(texture, 1, SAMPLE_F32, error)))
        return false;
    const Range found = as_floats ? holes_mark(image, params->range, name) : (Range){0, 1};
    const float step = params->terraces == TERRACES_SMOOTH
                           ? terraces_find_step(image, unit, found.high - found.low)
                           : 0;
    Range range;
    if (!range_choose(numbers, texture->is_signed, found, params->range, name, &range, error) ||
        !range_apply(texture, range, error))
        return false;
    if (step == 0)
        return image->channels == 1 || texture_convert(texture, 1, SAMPLE_F32, error);
    if (!terraces_smooth(image, step / fabsf(range.high - range.low), params->edge, &smooth, error))
        return false;
    texture_replace_image(texture, smooth);
    return true;
}

bool bumps_prepare(Texture *texture, const NormalParams *params, const char *name, Error *error)
{
    if (params->from == FROM_HEIGHTS)
        return heights_prepare(texture, params, name, error);
    if (params->from == FROM_AUTO) {
        const MapContent content = map_guess(texture).content;
        if (content == CONTENT_HEIGHTS || content == CONTENT_COLOR)
            return heights_prepare(texture, params, name, error);
        notice(
            "%s: is a %s map, so it is used as normals%s; --bump-scale changes its strength, and "
            "--from heights reads it as heights",
            name, content == CONTENT_DUDV ? "du/dv" : "normal",
            params->y == NORMAL_Y_DOWN ? ", with green flipped" : "");
    }
    return normals_review(texture, params->y, name, error);
}
