/* Writes an animated WebP frame by frame. The animation is lossy, and loops for ever. Only
 * compressed frames stay in memory. These functions exist only if HAVE_WEBP is defined. */
#ifndef EMBM_FILES_IMAGE_ANIMATION_H
#define EMBM_FILES_IMAGE_ANIMATION_H

#include <stdio.h>

#include "texture/image.h"

typedef struct Animation Animation;

Animation *animation_begin(int width, int height, double frames_a_second, Error *error);

/* The frame has the animation's size. */
bool animation_add(Animation *animation, const Image *frame, Error *error);

/* If `ok`, writes the file to the stream. Always frees the animation, and returns false unless the
 * file was written. */
bool animation_finish(Animation *animation, bool ok, FILE *stream, Error *error);

#endif
