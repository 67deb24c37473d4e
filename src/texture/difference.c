#include "texture/difference.h"

#include <assert.h>
#include <float.h>
#include <math.h>

#include "base/threads.h"
#include "texture/regions.h"

#define EQUAL_PSNR_IN_JSON 999.0

/* The percentile comes from a histogram with this many bins to a step of 1/255. */
enum { BINS_PER_STEP = 8, BINS = 256 * BINS_PER_STEP };

typedef struct {
    const Image *a, *b;
    int channels; /* that are compared */
} Pair;

static bool is_opaque(const Image *image)
{
    for (int y = 0; image->channels == 4 && y < image->height; y++) {
        for (int x = 0; x < image->width; x += SPAN_TEXELS) {
            float texels[SPAN_TEXELS][4];
            int count = span_length(x, image->width);
            image_get_span(image, x, y, count, 4, texels[0]);
            for (int i = 0; i < count; i++)
                if (texels[i][3] != 1)
                    return false;
        }
    }
    return true;
}

static Pair pair_of(const Image *a, const Image *b)
{
    if (a->channels == b->channels && a->channels < 3)
        return (Pair){a, b, a->channels};
    return (Pair){a, b, is_opaque(a) && is_opaque(b) ? 3 : 4};
}

/* |a - b| for each sample of a span, in steps of 1/255. */
static void pair_subtract(const Pair *pair, int x, int y, int count, float *steps)
{
    float a[4 * SPAN_TEXELS], b[4 * SPAN_TEXELS];
    image_get_span(pair->a, x, y, count, pair->channels, a);
    image_get_span(pair->b, x, y, count, pair->channels, b);
    count *= pair->channels;
    if (pair->a->type != SAMPLE_F32 && pair->b->type != SAMPLE_F32) {
        /* Integer samples differ by whole 65535ths, and 257 of those are a step. */
#pragma omp simd
        for (int i = 0; i < count; i++)
            steps[i] = (float)(int)(fabsf(a[i] - b[i]) * UINT16_MAX + 0.5f) / 257;
        return;
    }
    for (int i = 0; i < count; i++) {
        steps[i] = fabsf(a[i] - b[i]) * UINT8_MAX;
        if (!(steps[i] <= FLT_MAX))
            steps[i] = a[i] == b[i] || (isnan(a[i]) && isnan(b[i])) ? 0 : UINT8_MAX;
    }
}

typedef struct {
    Pair pair;
    double sum, squares;
    float max;
    uint32_t bins[BINS];
} Tally;

static void rows_measure(void *job, int top, int bottom)
{
    Tally *total = job, part = {.pair = total->pair};
    for (int y = top; y < bottom; y++) {
        for (int x = 0; x < part.pair.a->width; x += SPAN_TEXELS) {
            float steps[4 * SPAN_TEXELS];
            const int count = span_length(x, part.pair.a->width);
            pair_subtract(&part.pair, x, y, count, steps);
            for (int i = 0; i < count * part.pair.channels; i++) {
                const float bin = steps[i] * BINS_PER_STEP + 0.5f;
                part.bins[(int)(bin < BINS - 1 ? bin : BINS - 1)]++;
                part.sum += steps[i];
                part.squares += (double)steps[i] * steps[i];
                part.max = steps[i] > part.max ? steps[i] : part.max;
            }
        }
    }
    critical_begin();
    total->sum += part.sum;
    total->squares += part.squares;
    total->max = fmaxf(total->max, part.max);
    for (int bin = 0; bin < BINS; bin++)
        total->bins[bin] += part.bins[bin];
    critical_end();
}

/* The difference within which `wanted` samples lie. */
static double tally_percentile(const Tally *tally, double wanted)
{
    uint64_t seen = 0;
    for (int bin = 0; bin < BINS - 1; bin++) {
        seen += tally->bins[bin];
        if ((double)seen >= wanted)
            return fmin((double)bin / BINS_PER_STEP, tally->max);
    }
    return tally->max;
}

bool difference_measure(const Image *a, const Image *b, Difference *difference, Error *error)
{
    if (a->width != b->width || a->height != b->height)
        return FAIL(error, "the sizes differ: %d x %d and %d x %d", a->width, a->height, b->width,
                    b->height);
    Tally total = {.pair = pair_of(a, b)};
    parallel_ranges(a->height, rows_worth_a_thread(a->width), rows_measure, &total);
    double samples = (double)a->width * a->height * total.pair.channels;
    *difference = (Difference){
        .psnr = total.max > 0 ? 10 * log10(255.0 * 255.0 * samples / total.squares) : INFINITY,
        .mean = total.sum / samples,
        .percentile_999 = tally_percentile(&total, 0.999 * samples),
        .max = total.max,
    };
    return true;
}

typedef struct {
    Pair pair;
    float gain;
    Image *picture;
} PictureJob;

/* A difference in alpha shows as grey. */
static void picture_of_region(const void *context, Region region)
{
    const PictureJob *job = context;
    float scale = job->gain / UINT8_MAX;
    float steps[SPAN_TEXELS][4] = {{0}}, colors[SPAN_TEXELS][3];
    for (int y = region.top; y < region.bottom; y++) {
        pair_subtract(&job->pair, region.x, y, region.width, steps[0]);
        for (int i = 0; i < region.width; i++)
            for (int c = 0; c < 3; c++)
                colors[i][c] = scale * (steps[i][c] > steps[i][3] ? steps[i][c] : steps[i][3]);
        image_put_span(job->picture, region.x, y, region.width, colors[0]);
    }
}

bool difference_picture(const Image *a, const Image *b, float gain, Image *picture, Error *error)
{
    assert(a->width == b->width && a->height == b->height);
    if (!image_alloc(picture, a->width, a->height, 3, SAMPLE_U8, error))
        return false;
    regions_run(picture, "subtracting", picture_of_region, &(PictureJob){{a, b, 4}, gain, picture});
    return true;
}

void difference_add_to_json(Json **object, const Difference *difference)
{
    json_add(object, "psnr", json_make("f", fmin(difference->psnr, EQUAL_PSNR_IN_JSON)));
    json_add(object, "mean", json_make("f", difference->mean));
    json_add(object, "p999", json_make("f", difference->percentile_999));
    json_add(object, "max", json_make("f", difference->max));
}

void difference_print(FILE *stream, const Difference *difference)
{
    if (difference->max == 0)
        fputs("identical", stream);
    else
        fprintf(stream, "PSNR %.2f dB; of 255: mean %.3g, 99.9%% within %.4g, max %.4g",
                difference->psnr, difference->mean, difference->percentile_999, difference->max);
}
