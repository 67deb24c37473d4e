#include "check/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/progress.h"
#include "check/painter.h"

enum { GRID_PIXELS = 12000, GRID_TEXEL_LIMIT = 6 * 256 * 256 };

typedef struct {
    Painter painter;
    Image pixels[2]; /* of the picture, and of the picture turned upside down */
    Candidates *candidates;
} Survey;

Change explanation_change(const Explanation *explanation)
{
    Change change = {0};
    for (int i = 0; i < explanation->count; i++) {
        const Mistake *mistake = &catalogue[explanation->rows[i]];
        change = change_join(change, mistake->variants[explanation->variants[i]].change);
    }
    return change;
}

/* The pixels of a row or a column that are on the grid. */
typedef struct {
    int first, step, count;
} GridLine;

static GridLine grid_line(int side, int step)
{
    const int count = (side + step - 1) / step;
    return (GridLine){(side - 1 - (count - 1) * step) / 2, step, count};
}

/* Changes one axis of a projection so that its pixels' centres are the grid's. On a screen from -1
 * to 1 the grid spans `extent` either side of `middle`. `sign` is -1 where pixels count down. */
static void projection_fit(float *scale, float *shift, GridLine line, int side, float sign)
{
    const float extent = (float)(line.step * line.count) / (float)side;
    const float middle =
        (float)(2 * line.first + line.step * (line.count - 1) + 1 - side) / (float)side;
    *scale /= extent;
    *shift = (*shift + sign * middle) / extent;
}

static bool survey_begin(Survey *survey, const Image *picture, Error *error)
{
    const int width = picture->width, height = picture->height;
    const int step = (int)fmax(1, round(sqrt((double)width * height / GRID_PIXELS)));
    const GridLine columns = grid_line(width, step), rows = grid_line(height, step);

    Frame *frame = &survey->painter.frame;
    frame->width = columns.count;
    frame->height = rows.count;
    frame->sampler.lod_bias -= log2f((float)step);
    projection_fit(&frame->projection.m00, &frame->projection.m20, columns, width, 1);
    projection_fit(&frame->projection.m11, &frame->projection.m21, rows, height, -1);

    for (int turned = 0; turned < 2; turned++) {
        Image *pixels = &survey->pixels[turned];
        if (!image_alloc(pixels, columns.count, rows.count, 3, SAMPLE_U8, error))
            return false;
        for (int y = 0; y < rows.count; y++) {
            const int row = rows.first + y * step;
            for (int x = 0; x < columns.count; x++)
                memcpy(
                    image_texel(pixels, x, y),
                    image_texel(picture, columns.first + x * step, turned ? height - 1 - row : row),
                    3);
        }
    }
    return true;
}

static bool candidate_measure(Survey *survey, Candidate *candidate, Error *error)
{
    /* The grid need not be symmetric, so it is the port's picture that is turned over. */
    Change change = explanation_change(&candidate->explanation);
    const bool turned = change.picture & EDIT_REVERSE_ROWS;
    change.picture &= ~(unsigned)EDIT_REVERSE_ROWS;

    Image drawn;
    if (!painter_draw(&survey->painter, change, 1, &drawn, error))
        return false;
    const uint8_t *ours = drawn.data, *theirs = survey->pixels[turned].data;
    const size_t size = image_row_size(&drawn) * drawn.height;
    uint64_t hash = turned;
    int sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < size; i++)
        sum += abs(ours[i] - theirs[i]);
    for (size_t i = 0; i < size; i += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, ours + i, size - i < sizeof word ? size - i : sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * 0x9E3779B97F4A7C15;
    }
    image_free(&drawn);
    candidate->error = sum / (double)size;
    candidate->hash = hash;
    return true;
}

/* Measures the candidates from `first` on. */
static bool candidates_measure(Survey *survey, int first, Error *error)
{
    Candidate *items = survey->candidates->items;
    const int count = survey->candidates->count;
    Progress progress = progress_begin("trying mistakes", (size_t)(count - first));
    int i = first;
    for (; i < count && candidate_measure(survey, &items[i], error); i++) {
        items[i].twin = 0;
        while (items[items[i].twin].hash != items[i].hash)
            items[i].twin++;
        progress_add(&progress, 1);
    }
    progress_end(&progress);
    return i == count;
}

static void singles_add(Candidates *candidates, Technique technique)
{
    candidates->items[candidates->count++] = (Candidate){0};
    for (int row = 0; row < MISTAKE_COUNT; row++)
        for (int i = 0;
             mistake_applies(&catalogue[row], technique) && catalogue[row].variants[i].how; i++)
            candidates->items[candidates->count++] =
                (Candidate){.explanation = {1U << row, 1, {row}, {i}}};
}

static int pairs_compare(const void *first, const void *second)
{
    const Explanation *a = first, *b = second;
    const int keys[] = {a->rows[0] - b->rows[0], a->rows[1] - b->rows[1],
                        a->variants[0] - b->variants[0], a->variants[1] - b->variants[1]};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

/* Pairs the measured singles, less those that this scene does not show. */
static void pairs_add(Candidates *candidates)
{
    Candidate *items = candidates->items;
    const int singles = candidates->count;
    for (int i = 1; i < singles; i++) {
        for (int j = i + 1; j < singles; j++) {
            const Explanation *a = &items[i].explanation, *b = &items[j].explanation;
            if (items[i].twin && items[j].twin && a->mistakes != b->mistakes)
                items[candidates->count++].explanation =
                    (Explanation){a->mistakes | b->mistakes,
                                  2,
                                  {a->rows[0], b->rows[0]},
                                  {a->variants[0], b->variants[0]}};
        }
    }
    qsort(items + singles, (size_t)(candidates->count - singles), sizeof *items, pairs_compare);
}

static double least_error(const Candidates *candidates)
{
    double least = INFINITY;
    for (int i = 0; i < candidates->count; i++)
        least = fmin(least, candidates->items[i].error);
    return least;
}

/* Measures the singles with and without mipmaps, and stays with whichever comes closer. */
static bool singles_measure(Survey *survey, Error *error)
{
    Filter *filter = &survey->painter.frame.sampler.filter;
    const Filter given = *filter;
    *filter = given == FILTER_TRILINEAR ? FILTER_LINEAR : FILTER_TRILINEAR;
    const Filter other = *filter;
    if (!candidates_measure(survey, 0, error))
        return false;
    const double other_error = least_error(survey->candidates);
    *filter = given;
    if (!candidates_measure(survey, 0, error))
        return false;
    if (least_error(survey->candidates) <= other_error)
        return true;
    *filter = other;
    return candidates_measure(survey, 0, error);
}

bool survey_run(Renderer *renderer, const Frame *frame, const Image *picture,
                Candidates *candidates, Error *error)
{
    const size_t singles_limit = 1 + (size_t)MISTAKE_COUNT * VARIANT_LIMIT;
    *candidates = (Candidates){
        .items = memory_alloc(singles_limit * singles_limit, sizeof(Candidate), error)};
    Survey survey = {
        .painter = {.renderer = renderer, .frame = *frame, .texel_limit = GRID_TEXEL_LIMIT},
        .candidates = candidates,
    };
    bool ok = candidates->items && survey_begin(&survey, picture, error);
    if (ok) {
        singles_add(candidates, frame->technique);
        ok = singles_measure(&survey, error);
    }
    if (ok) {
        const int first_pair = candidates->count;
        pairs_add(candidates);
        ok = candidates_measure(&survey, first_pair, error);
    }
    painter_free(&survey.painter);
    image_free(&survey.pixels[0]);
    image_free(&survey.pixels[1]);
    return ok;
}
