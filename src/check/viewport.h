/* Finds the scene in a screenshot, which may be cropped, or have a frame and a desktop around it.
 */
#ifndef EMBM_CHECK_VIEWPORT_H
#define EMBM_CHECK_VIEWPORT_H

#include "texture/image.h"

typedef struct {
    int left, top, width, height;
} Viewport;

/* The thumbnail shows the scene as high as its field of view, and twice as wide. Without one, the
 * viewport is the one around the picture's middle. Images have three channels of SAMPLE_U8. */
Viewport viewport_find(const Image *picture, const Image *thumbnail);

#endif
