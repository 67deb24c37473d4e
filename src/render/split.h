/* Two renderers as one: each draws the part of the picture on its side of a divider. */
#ifndef EMBM_RENDER_SPLIT_H
#define EMBM_RENDER_SPLIT_H

#include "render/renderer.h"

typedef struct {
    Renderer base;
    float divider; /* 0 at the left edge, 1 at the right */
    Renderer *left, *right;
    Image *picture;
} Split;

/* The result borrows both renderers, and needs no destroying. */
Renderer *split_between(Split *split, Renderer *left, Renderer *right);

/* The first column to the right of the divider. */
int split_column(const Split *split, int width);

#endif
