/* The loops of difference.c, which are compiled for each vector width. */
#ifndef EMBM_TEXTURE_DIFFERENCE_LANES_H
#define EMBM_TEXTURE_DIFFERENCE_LANES_H

#include "base/vectorize.h"
#include "texture/image.h"

/* The percentile comes from a histogram with this many bins to a step of 1/255. */
enum { BINS_PER_STEP = 8, BINS = 256 * BINS_PER_STEP };

typedef struct {
    const Image *a, *b;
    int channels;
} Pair;

typedef struct {
    double sum, squares;
    float max;
    uint32_t bins[BINS];
} Tally;

/* |a - b| for each sample of a span, in steps of 1/255. */
typedef void PairSubtract(const Pair *pair, int x, int y, int count, float *steps);
PairSubtract LANES_COPIES(pair_subtract);

typedef void TallyAdd(Tally *tally, const float *steps, int count);
TallyAdd LANES_COPIES(tally_add);

#endif
