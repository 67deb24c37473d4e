/* A run of texels from one row, laid out for vector instructions. */
#ifndef EMBM_TEXTURE_BLOCKS_BATCH_H
#define EMBM_TEXTURE_BLOCKS_BATCH_H

#include "base/vectorize.h"

enum { BATCH_TEXELS = 128, BATCH_BLOCKS = BATCH_TEXELS / 4 };

/* Unsigned values run from 0 to 1, and signed ones from -1 to 1. */
typedef struct {
    _Alignas(64) float channels[4][BATCH_TEXELS];
} Batch;

/* NaN gives `low`. */
static ALWAYS_INLINE float clamp_float(float value, float low, float high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

/* NaN gives 0. */
static ALWAYS_INLINE float clamp_magnitude(float value, float limit)
{
    return clamp_float(value, 0, limit) - clamp_float(-value, 0, limit);
}

/* The length of the batch that starts at x. */
static inline int batch_length(int x, int width)
{
    return width - x < BATCH_TEXELS ? width - x : BATCH_TEXELS;
}

#endif
