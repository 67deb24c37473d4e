/* Recovers the smooth surface that whole-number heights were rounded from. */
#ifndef EMBM_TEXTURE_TERRACES_H
#define EMBM_TEXTURE_TERRACES_H

#include "texture/normals.h"

/* The most that a height moves, in steps. */
#define TERRACE_TOLERANCE 0.6f

/* The step that the heights were rounded to, or 0 if they have no terraces. `unit` is one level of
 * a file of integers, and 0 for floats. `span` is at least the distance from the lowest height to
 * the highest. */
float terraces_find_step(const Image *heights, float unit, float span);

/* `heights` is any image, whose values were rounded to multiples of `step`. Colour gives its luma,
 * and a NaN stays a NaN. The result has one channel: SAMPLE_U16 from SAMPLE_U8, and else floats.
 * The texels of `heights` are discarded on the way. */
bool terraces_smooth(Image *heights, float step, Edge edge, Image *smooth, Error *error);

#endif
