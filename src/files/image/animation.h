/* Writes an animated WebP frame by frame. It is lossy, and loops for ever. Only compressed frames
 * stay in memory. Errors begin with the file's name. */
#ifndef EMBM_FILES_IMAGE_ANIMATION_H
#define EMBM_FILES_IMAGE_ANIMATION_H

#include "texture/image.h"

typedef struct Animation Animation;

/* `path` outlives the animation. Without libwebp this fails, and names the package. */
Animation *animation_begin(const char *path, int width, int height, double frames_a_second,
                           Error *error);

/* The frame is RGB or RGBA, of the animation's size. */
bool animation_add(Animation *animation, const Image *frame, Error *error);

/* If `ok`, writes the file and puts it in place. Frees the animation, which may be NULL, and
 * returns whether the file is in place. */
bool animation_finish(Animation *animation, bool ok, Error *error);

#endif
