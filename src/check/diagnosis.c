/* The survey picks the finalists. Each is then drawn whole, sampled as the port seems to be, and
 * three questions settle the verdict: which fits best, does a simpler one fit nearly as well, and
 * is what remains small enough for a driver to have caused it. */
#include "check/diagnosis.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "check/painter.h"
#include "texture/mipmaps.h"

enum {
    FINAL_SINGLES = 6,
    FINAL_PAIRS = 9,
    FINALIST_LIMIT = 1 + FINAL_SINGLES + FINAL_PAIRS,
    PIXEL_LIMIT = 1 << 22, /* a larger picture is judged at a fraction of its size */
};

/* A residue may be this much, for rounding and JPEG, plus a share of what the choice between linear
 * and trilinear filtering does to the same picture. */
#define OBJECT_FLOOR 2.3f
#define BACKGROUND_FLOOR 3.0f
#define TOLERANCE_SHARE 0.6f

/* The ways of sampling that a correct port may use. The last is too slow for all the finalists. */
enum { AS_GIVEN, LINEAR, TRILINEAR, FOUR_SAMPLES, SIXTEEN_SAMPLES, SAMPLING_COUNT };

typedef struct {
    int candidate;
    Cells cells;
} Finalist;

typedef struct {
    Painter painter;
    Filter given_filter;
    Candidates candidates;
    Cells picture, mask;
    Finalist finalists[FINALIST_LIMIT]; /* in the candidates' order */
    int finalist_count;
} Trial;

static const Explanation *explanation_of(const Trial *trial, const Finalist *finalist)
{
    return &trial->candidates.items[finalist->candidate].explanation;
}

/* Those with the least error among the different pictures that so many mistakes give. */
static void finalists_choose(Trial *trial)
{
    const int places[] = {1, FINAL_SINGLES, FINAL_PAIRS};
    const Candidate *items = trial->candidates.items;
    for (int i = 0; i < trial->candidates.count; i++) {
        const int mistakes = items[i].explanation.count;
        int rank = 0;
        for (int j = 0; j < trial->candidates.count; j++)
            rank +=
                items[j].twin == j && items[j].explanation.count == mistakes &&
                (items[j].error < items[i].error || (items[j].error == items[i].error && j < i));
        if (items[i].twin == i && rank < places[mistakes])
            trial->finalists[trial->finalist_count++].candidate = i;
    }
}

static bool finalist_draw(Trial *trial, const Finalist *finalist, int sampling, Cells *cells,
                          Error *error)
{
    const Filter given = trial->given_filter;
    const struct {
        Filter filter;
        int samples;
    } samplings[SAMPLING_COUNT] = {
        {given, 1}, {FILTER_LINEAR, 1}, {FILTER_TRILINEAR, 1}, {given, 4}, {given, 16}};

    trial->painter.frame.sampler.filter = samplings[sampling].filter;
    Image drawn = {0};
    const bool ok =
        painter_draw(&trial->painter, explanation_change(explanation_of(trial, finalist)),
                     samplings[sampling].samples, &drawn, error) &&
        cells_of_image(&drawn, cells, error);
    image_free(&drawn);
    return ok;
}

/* One finalist under several samplings. */
typedef struct {
    Cells cells[SAMPLING_COUNT];
    int nearest;
} Samplings;

static void samplings_free(Samplings *samplings)
{
    for (int i = 0; i < SAMPLING_COUNT; i++)
        cells_free(&samplings->cells[i]);
}

static bool samplings_try(Trial *trial, const Finalist *finalist, int count, Samplings *samplings,
                          Error *error)
{
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        if (!finalist_draw(trial, finalist, i, &samplings->cells[i], error))
            return false;
        const float distance = cells_distance(&trial->picture, &samplings->cells[i]);
        if (distance < least) {
            least = distance;
            samplings->nearest = i;
        }
    }
    return true;
}

/* Draws every finalist with the sampling that suits `*best`, and makes that the nearest of them.
 * If another sampling suits the new best, there is a second round. */
static bool finalists_draw(Trial *trial, const Finalist **best, Error *error)
{
    Samplings samplings = {0};
    bool ok = true;
    for (int round = 0, drawn_with = -1; ok && round < 2; round++) {
        const Finalist *tried = *best;
        ok = samplings_try(trial, tried, SIXTEEN_SAMPLES, &samplings, error);
        if (samplings.nearest == drawn_with)
            break;
        drawn_with = samplings.nearest;
        float least = INFINITY;
        for (int i = 0; ok && i < trial->finalist_count; i++) {
            Finalist *finalist = &trial->finalists[i];
            ok = finalist_draw(trial, finalist, drawn_with, &finalist->cells, error);
            const float distance = ok ? cells_distance(&trial->picture, &finalist->cells) : least;
            if (distance < least) {
                least = distance;
                *best = finalist;
            }
        }
        if (*best == tried)
            break;
    }
    samplings_free(&samplings);
    return ok;
}

static const Finalist *survey_favourite(const Trial *trial)
{
    const Candidate *items = trial->candidates.items;
    const Finalist *favourite = trial->finalists;
    for (int i = 1; i < trial->finalist_count; i++)
        if (items[trial->finalists[i].candidate].error < items[favourite->candidate].error)
            favourite = &trial->finalists[i];
    return favourite;
}

/* The first that gives the best one's picture, or needs fewer mistakes and is not clearly worse. */
static const Finalist *finalist_simplest(const Trial *trial, const Finalist *best)
{
    const Finalist *finalist = trial->finalists;
    for (; finalist != best; finalist++) {
        const bool fewer =
            explanation_of(trial, finalist)->count < explanation_of(trial, best)->count;
        if (cells_alike(&finalist->cells, &best->cells, &trial->mask) ||
            (fewer && !cells_favour(&trial->picture, &best->cells, &finalist->cells)))
            break;
    }
    return finalist;
}

/* The object's outline in the picture that a finalist draws. */
static bool mask_find(Trial *trial, const Finalist *finalist, Error *error)
{
    const Change change = explanation_change(explanation_of(trial, finalist));
    const Image *upright = painter_mask(&trial->painter, error);
    Image mask = {0};
    if (!upright || !image_convert(upright, 3, SAMPLE_U8, &mask, error))
        return false;
    image_edit(&mask, change.picture & EDIT_REVERSE_ROWS, NULL);
    const bool ok = cells_of_image(&mask, &trial->mask, error);
    image_free(&mask);
    return ok;
}

static bool verdict_reach(Trial *trial, const Finalist *chosen, Diagnosis *diagnosis, Error *error)
{
    Samplings samplings = {0};
    const bool ok = samplings_try(trial, chosen, SAMPLING_COUNT, &samplings, error);
    if (ok) {
        const Cells *cells = samplings.cells;
        const Residue residue =
            cells_residue(&trial->picture, &cells[samplings.nearest], &trial->mask);
        const Residue filtering = cells_residue(&cells[LINEAR], &cells[TRILINEAR], &trial->mask);
        const Residue tolerance = {OBJECT_FLOOR + TOLERANCE_SHARE * filtering.object,
                                   BACKGROUND_FLOOR + TOLERANCE_SHARE * filtering.background};
        const bool fits =
            residue.object <= tolerance.object && residue.background <= tolerance.background;
        *diagnosis = (Diagnosis){
            .explanation = *explanation_of(trial, chosen),
            .residue = residue,
            .tolerance = tolerance,
        };
        diagnosis->verdict = !fits                          ? VERDICT_UNKNOWN
                             : diagnosis->explanation.count ? VERDICT_MISTAKE
                                                            : VERDICT_MATCH;
    }
    samplings_free(&samplings);
    return ok;
}

/* Notes an explanation that fits as well as the reported one. */
static void tie_note(Diagnosis *diagnosis, const Explanation *tie)
{
    const unsigned reported = diagnosis->explanation.mistakes, added = tie->mistakes & ~reported;
    if (tie->count == diagnosis->explanation.count + 1 && (tie->mistakes & reported) == reported) {
        for (int i = 0; i < tie->count; i++)
            if (tie->variants[i] == 0)
                diagnosis->hidden |= added & 1U << tie->rows[i];
        return;
    }
    bool is_new = added != 0;
    for (int i = 0; i < diagnosis->alternative_count; i++)
        is_new = is_new && (diagnosis->alternatives[i] & ~tie->mistakes) != 0;
    if (is_new && diagnosis->alternative_count < ALTERNATIVE_LIMIT)
        diagnosis->alternatives[diagnosis->alternative_count++] = tie->mistakes;
}

static void ties_note(const Trial *trial, const Finalist *chosen, Diagnosis *diagnosis)
{
    int tied[FINALIST_LIMIT], count = 0;
    for (const Finalist *other = trial->finalists; other < trial->finalists + trial->finalist_count;
         other++)
        if (!cells_favour(&trial->picture, &chosen->cells, &other->cells))
            tied[count++] = other->candidate;

    for (int i = 1; i < trial->candidates.count; i++) {
        const Candidate *candidate = &trial->candidates.items[i];
        const Explanation *explanation = &candidate->explanation;
        if (candidate->twin == 0 && explanation->count == 1 && explanation->variants[0] == 0)
            diagnosis->hidden |= explanation->mistakes & ~diagnosis->explanation.mistakes;
        for (int k = 0; k < count; k++)
            if (candidate->twin == tied[k])
                tie_note(diagnosis, explanation);
    }
}

static bool trial_run(Trial *trial, const Image *picture, Diagnosis *diagnosis, Error *error)
{
    if (!cells_of_image(picture, &trial->picture, error))
        return false;
    finalists_choose(trial);
    const Finalist *best = survey_favourite(trial);
    if (!finalists_draw(trial, &best, error) || !mask_find(trial, best, error))
        return false;
    const Finalist *chosen = finalist_simplest(trial, best);
    if (!mask_find(trial, chosen, error) || !verdict_reach(trial, chosen, diagnosis, error))
        return false;
    if (diagnosis->verdict != VERDICT_UNKNOWN)
        ties_note(trial, chosen, diagnosis);
    return true;
}

/* Shrinks a huge picture, and the frame with it. Otherwise leaves `smaller` empty. */
static bool picture_limit(const Image *picture, Frame *frame, Image *smaller, Error *error)
{
    const int factor = (int)ceil(sqrt((double)picture->width * picture->height / PIXEL_LIMIT));
    if (factor == 1)
        return true;
    frame->width = (picture->width + factor - 1) / factor;
    frame->height = (picture->height + factor - 1) / factor;
    return image_shrink(picture, frame->width, frame->height, MEAN_OF_VALUES, smaller, error);
}

bool diagnosis_make(Renderer *renderer, const Frame *frame, const Image *picture,
                    Diagnosis *diagnosis, Error *error)
{
    Trial trial = {
        .painter = {.renderer = renderer, .frame = *frame},
        .given_filter = frame->sampler.filter,
    };
    Image smaller = {0};
    const bool ok = survey_run(renderer, frame, picture, &trial.candidates, error) &&
                    picture_limit(picture, &trial.painter.frame, &smaller, error) &&
                    trial_run(&trial, smaller.data ? &smaller : picture, diagnosis, error);
    image_free(&smaller);
    painter_free(&trial.painter);
    free(trial.candidates.items);
    cells_free(&trial.picture);
    cells_free(&trial.mask);
    for (int i = 0; i < trial.finalist_count; i++)
        cells_free(&trial.finalists[i].cells);
    return ok;
}
