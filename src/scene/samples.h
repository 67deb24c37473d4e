/* Where the samples of a pixel lie. */
#ifndef EMBM_SCENE_SAMPLES_H
#define EMBM_SCENE_SAMPLES_H

#include "scene/frame.h"

/* From the pixel's centre, in pixels, with y up. The offsets of all the samples add up to zero. */
vec2s sample_offset(int index, int samples);

/* The frame as sample `index` of `samples` sees it: shifted by part of a pixel, and with sharper
 * texture look-ups. The mean of all of them is the finished picture. */
Frame frame_of_sample(const Frame *frame, int index, int samples);

#endif
