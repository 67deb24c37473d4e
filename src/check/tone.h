/* What engines do to a colour on its way from a texture and to the screen. For *_lanes.c files. */
#ifndef EMBM_CHECK_TONE_H
#define EMBM_CHECK_TONE_H

#include "base/lanes_vec3.h"
#include "check/flaws.h"

#define tone_decode LANES_NAME(tone_decode)
#define tone_apply LANES_NAME(tone_apply)

/* From sRGB to linear light, in place. */
void tone_decode(Vec3 *colors, int count);

/* From a shader's colours to the picture's, in place: the exposure, any tone mapping, encoding and
 * swap of channels among the flaws, and then the power 1 / gamma. */
void tone_apply(Flaws flaws, float exposure, float gamma, Vec3 *colors, int count);

LANES_INLINE Vec3 vec3_bgr(Vec3 color)
{
    return (Vec3){color.z, color.y, color.x};
}

#endif
