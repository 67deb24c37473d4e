#include "texture/heights.h"

#include <string.h>

#include "base/memory.h"
#include "base/threads.h"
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

typedef struct {
    float low, high;
} Range;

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

/* Whether `value` is one that elevation files use for "no data", and no other height is near it. */
static bool is_no_data(const Image *image, float value)
{
    static const float usual[] = {-9999, -32767, -32768, -99999, -999999, -2147483648.0f};
    bool is_usual = false;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        is_usual |= value == usual[i];
    const float *values = image->data;
    for (int i = 0; is_usual && i < image->width * image->height; i++)
        if (values[i] > value && values[i] < 0.95f * value)
            return false;
    return is_usual;
}

/* Makes NaN of the no-data texels in one channel of floats, and gives the range of the others. */
static Range holes_mark(Image *image, const char *name)
{
    int holes;
    Range found = floats_survey(image, NAN, &holes);
    while (is_no_data(image, found.low))
        found = floats_survey(image, found.low, &holes);
    if (holes > 0)
        notice("%s: has no data at %d of its %d texels", name, holes, image->width * image->height);
    return found;
}

/* The values that are to become 0 and 1, among those `found` in an image. */
static bool range_choose(const Texture *texture, Range found, const float given[2],
                         const char *name, Range *range, Error *error)
{
    const SampleType type = texture->images[0][0].type;
    *range = (Range){0, 1};
    if (!isnan(given[0])) {
        /* For an image of integers, numbers over 1 name its own levels. */
        const bool levels = type != SAMPLE_F32 && (given[0] > 1 || given[1] > 1);
        const float white = !levels ? 1 : (float)(type == SAMPLE_U8 ? UINT8_MAX : UINT16_MAX);
        *range = (Range){given[0] / white, given[1] / white};
        return range->low != range->high || FAIL(error, "--range: LOW and HIGH must differ");
    }
    if (found.low < found.high && (found.low < 0 || found.high > 1 || texture->is_signed)) {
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
    return range_choose(texture, holes_mark(image, name), range, name, &chosen, error) &&
           range_apply(texture, chosen, error);
}

/* The step that the heights were rounded to */

/* The smallest difference between neighbours, and the smallest that has level ground on both sides,
 * as the riser of a terrace has. */
typedef struct {
    float any, riser;
} Differences;

/* a, b, c and d are `count` runs of four texels in a line. */
static void differences_add(const float *a, const float *b, const float *c, const float *d,
                            int count, Differences *least)
{
    float any = least->any, riser = least->riser;
#pragma omp simd reduction(min : any, riser)
    for (int i = 0; i < count; i++) {
        const float difference = fabsf(c[i] - b[i]), size = difference > 0 ? difference : INFINITY;
        const float between_treads = ((a[i] == b[i]) & (c[i] == d[i])) ? size : INFINITY;
        any = size < any ? size : any;
        riser = between_treads < riser ? between_treads : riser;
    }
    *least = (Differences){any, riser};
}

/* The height of the image's terraces, or 0 if it has none that are well over `finest`. */
static float terrace_height(const Image *image, float finest)
{
    Differences least = {INFINITY, INFINITY};
    for (int x = 0; x < image->width; x += SPAN_TEXELS) {
        float rows[4][SPAN_TEXELS];
        const int count = span_length(x, image->width);
        for (int y = 0; y < image->height; y++) {
            float *row = rows[y % 4];
            image_get_span(image, x, y, count, 1, row);
            differences_add(row, row + 1, row + 2, row + 3, count - 3, &least);
            if (y >= 3)
                differences_add(rows[(y + 1) % 4], rows[(y + 2) % 4], rows[(y + 3) % 4], row, count,
                                &least);
            if (least.any < 1.5f * finest)
                return 0;
        }
    }
    return least.riser < 1.5f * least.any ? least.riser : 0;
}

/* Files of 16 bits or of floats often hold coarser data: 8 or 12 bits, or whole metres. Stairs that
 * are taller than those are taken to be meant. Returns 0 for floats that were never rounded. */
static float step_find(const Image *image, Range found)
{
    if (image->type == SAMPLE_U8)
        return 1.0f / UINT8_MAX;
    const float finest = fmaxf(fabsf(found.low), fabsf(found.high)) / UINT16_MAX;
    const float height = terrace_height(image, finest), span = found.high - found.low;
    const bool whole_units = height == 1 && span >= 16;
    if (height > 0 && (whole_units || height < 1.01f * fmaxf(span, 1) / UINT8_MAX))
        return height;
    return image->type == SAMPLE_U16 ? finest : 0;
}

static bool terraces_replace(Texture *texture, float step, Edge edge, Error *error)
{
    Image smooth;
    if (!terraces_smooth(&texture->images[0][0], step, edge, &smooth, error))
        return false;
    texture_replace_image(texture, smooth);
    return true;
}

bool heights_prepare(Texture *texture, const NormalParams *params, const char *name, Error *error)
{
    Image *image = &texture->images[0][0];
    texture_drop_mipmaps(texture);
    if (!texture_check_flat(texture, error) ||
        (shape_is_in_alpha(image) && !alpha_take(texture, name, error)) ||
        (image->type == SAMPLE_F32 && !texture_convert(texture, 1, SAMPLE_F32, error)))
        return false;
    const Range found = image->type == SAMPLE_F32 ? holes_mark(image, name) : (Range){0, 1};
    const float step = params->terraces == TERRACES_SMOOTH ? step_find(image, found) : 0;
    Range range;
    if (!range_choose(texture, found, params->range, name, &range, error) ||
        !range_apply(texture, range, error))
        return false;
    if (step > 0)
        return terraces_replace(texture, step / fabsf(range.high - range.low), params->edge, error);
    return image->channels == 1 || texture_convert(texture, 1, SAMPLE_F32, error);
}
