/* Two renderers as one: each draws the part of the picture on its side of a divider. */
#ifndef EMBM_RENDER_SPLIT_H
#define EMBM_RENDER_SPLIT_H

#include "render/renderer.h"

/* All zeros is a split that has drawn nothing yet. */
typedef struct {
    Renderer base;
    float divider; /* 0 at the left edge, 1 at the right */
    Renderer *left, *right;
    Image picture;
} Split;

/* The result borrows both renderers. The left one finishes its picture before the right one starts,
 * so the two may share a back buffer, or wrap the same renderer. */
Renderer *split_between(Split *split, Renderer *left, Renderer *right);

/* The first column to the right of the divider. */
int split_column(const Split *split, int width);

void split_free(Split *split);

#endif
