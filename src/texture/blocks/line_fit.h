/* A part of a BC1 to BC5 block stores the two ends of a line, and for each texel one of a few
 * evenly spaced positions on it. This finds such lines for BATCH_BLOCKS blocks at once: the last
 * index of every array is the block, so each loop runs on all of a vector's lanes. */
#ifndef EMBM_TEXTURE_BLOCKS_LINE_FIT_H
#define EMBM_TEXTURE_BLOCKS_LINE_FIT_H

#include "texture/blocks/batch.h"

typedef float PerBlock[BATCH_BLOCKS];

/* The values that an end can take in one channel: floor(code * spacing), for codes up to `top`. */
typedef struct {
    float top, spacing;
} EndGrid;

typedef struct {
    int channels; /* 1 or 3 */
    int steps;    /* the positions run from 0 at the first end to this at the second */
    EndGrid grids[3];
} LineFormat;

typedef struct {
    _Alignas(64) PerBlock values[3][16]; /* in the units of the grids */
} BlockTexels;

/* All of these are whole numbers. */
typedef struct {
    _Alignas(64) PerBlock codes[3][2]; /* by channel and end */
    PerBlock positions[16];
} Lines;

/* Seeks the least squared error. Spoils the texels. */
void lines_fit(const LineFormat *format, BlockTexels *texels, Lines *lines);

#endif
