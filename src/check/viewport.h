/* Finds what a program drew, in a screenshot that may have a window frame around it. */
#ifndef EMBM_CHECK_VIEWPORT_H
#define EMBM_CHECK_VIEWPORT_H

#include "texture/image.h"

typedef struct {
    int left, top, width, height;
} Viewport;

/* The picture has three channels of SAMPLE_U8, and its middle must lie in the viewport. Without a
 * frame, the answer is the whole picture. */
Viewport viewport_find(const Image *picture, bool plain_background);

/* A copy of that part, in a new image. */
bool viewport_cut(const Image *picture, Viewport viewport, Image *part, Error *error);

#endif
