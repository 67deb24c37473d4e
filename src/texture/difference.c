#include "texture/difference.h"

#include <assert.h>
#include <math.h>

#include "base/threads.h"
#include "texture/difference_lanes.h"
#include "texture/regions.h"

#define EQUAL_PSNR_IN_JSON 999.0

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

static void tally_merge(Tally *total, const Tally *part)
{
    total->sum += part->sum;
    total->squares += part->squares;
    total->max = fmaxf(total->max, part->max);
    for (int bin = 0; bin < BINS; bin++)
        total->bins[bin] += part->bins[bin];
}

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

typedef struct {
    Pair pair;
    Tally total;
} Measuring;

static void rows_measure(void *job, int top, int bottom)
{
    Measuring *measuring = job;
    const Pair *pair = &measuring->pair;
    Tally part = {0};
    for (int y = top; y < bottom; y++) {
        for (int x = 0; x < pair->a->width; x += SPAN_TEXELS) {
            float steps[4 * SPAN_TEXELS];
            int count = span_length(x, pair->a->width);
            LANES_PICK(pair_subtract, lanes_widest())(pair, x, y, count, steps);
            LANES_PICK(tally_add, lanes_widest())(&part, steps, count * pair->channels);
        }
    }
    critical_begin();
    tally_merge(&measuring->total, &part);
    critical_end();
}

bool difference_measure(const Image *a, const Image *b, Difference *difference, Error *error)
{
    if (a->width != b->width || a->height != b->height)
        return FAIL(error, "the sizes differ: %d x %d and %d x %d", a->width, a->height, b->width,
                    b->height);
    Measuring measuring = {.pair = pair_of(a, b)};
    parallel_ranges(a->height, rows_worth_a_thread(a->width), rows_measure, &measuring);
    const Tally total = measuring.total;
    double samples = (double)a->width * a->height * measuring.pair.channels;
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
        LANES_PICK(pair_subtract, lanes_widest())(&job->pair, region.x, y, region.width, steps[0]);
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
