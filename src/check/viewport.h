/* Finds the scene in a screenshot, which may be cropped, or have a frame and a desktop around it.
 */
#ifndef EMBM_CHECK_VIEWPORT_H
#define EMBM_CHECK_VIEWPORT_H

#include "texture/image.h"

typedef struct {
    int left, top, width, height;
} Viewport;

/* The part of the screenshot that shows the scene, and a rough guess at which part of the scene
 * that is: how much larger it looks than uncropped, and how far it has moved to the right and
 * upwards, as a share of the viewport's height. */
typedef struct {
    Viewport viewport;
    float zoom, shift[2];
} Placement;

/* The size of a thumbnail of the scene. Its height spans the field of view. */
enum { THUMBNAIL_WIDTH = 96, THUMBNAIL_HEIGHT = 48 };

/* Both images have three channels of SAMPLE_U8. Without a thumbnail, the viewport is the one around
 * the picture's middle. */
Placement viewport_find(const Image *picture, const Image *thumbnail);

/* A copy of that part, in a new image. */
bool viewport_cut(const Image *picture, Viewport viewport, Image *part, Error *error);

#endif
