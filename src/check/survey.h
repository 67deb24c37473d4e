/* The first stage of a check: every mistake and every pair, tried on a sparse grid of pixels.
 *
 * A small copy of the picture would have lost its bumps. The grid's pixels are exactly some of the
 * picture's, so they keep the detail that tells one mistake from another. */
#ifndef EMBM_CHECK_SURVEY_H
#define EMBM_CHECK_SURVEY_H

#include "check/catalogue.h"
#include "render/renderer.h"

typedef struct {
    unsigned mistakes; /* a bit for each row of the catalogue: none, one or two */
    int count;
    int rows[2], variants[2];
} Explanation;

Change explanation_change(const Explanation *explanation);

typedef struct {
    Explanation explanation;
    double error;  /* less is better */
    uint64_t hash; /* of its picture */
    int twin;      /* the first candidate with that picture, which may be this one */
} Candidate;

/* In the order in which ties are settled: no mistake, each mistake, then the pairs. */
typedef struct {
    Candidate *items;
    int count;
} Candidates;

/* `picture` has the frame's size and three channels of SAMPLE_U8. The caller frees the items even
 * after a failure. */
bool survey_run(Renderer *renderer, const Frame *frame, const Image *picture,
                Candidates *candidates, Error *error);

#endif
