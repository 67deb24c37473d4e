/* The samples of a tile's pixels, added up.
 *
 * A sample that shows the mesh is opaque, and one that does not is all zeros. So the sum of the
 * alphas says how much of a pixel is left to the background, which needs only one sample. */
#ifndef EMBM_RENDER_CPU_TALLY_H
#define EMBM_RENDER_CPU_TALLY_H

#include "base/lanes_quads.h"
#include "render/cpu/raster.h"
#include "render/cpu/shader.h"

enum { NO_TRIANGLE = -1 };

/* One block's pixels. */
typedef struct {
    Words red_blue, green_alpha; /* sums of 16 bits each */
    Ints first;                  /* the first sample, and once the pixel is settled, its mean */
    Ints differs;                /* not 0 if another of the first samples disagrees with it */
    Ints triangle; /* that the first samples showed; NO_TRIANGLE if the pixel did not settle */
} Tally;

LANES_INLINE void tally_add(Tally *tally, Ints colors)
{
    tally->red_blue += (Words)colors & 0xff00ff;
    tally->green_alpha += (Words)colors >> 8 & 0xff00ff;
}

/* The first samples agree if no channel differs from the very first by more than this many steps of
 * 255. Their mean is then off by about two steps. The tolerance shrinks as more samples are asked
 * for. */
static inline uint8_t tally_tolerance(int count)
{
    return (uint8_t)int_min(20, 320 / count);
}

LANES_INLINE void tally_compare(Tally *tally, Ints colors, uint8_t tolerance)
{
    typedef uint8_t Channels __attribute__((vector_size(sizeof(Ints))));
    const Channels a = (Channels)tally->first, b = (Channels)colors, below = (Channels)(a < b);
    tally->differs |= (Ints)(((a - b) ^ below) - below > tolerance);
}

/* The samples in which the mesh does not show, out of `count`, times 255. */
LANES_INLINE Ints tally_uncovered(const Tally *tally, int count)
{
    return 255 * count - (Ints)(tally->green_alpha >> 16);
}

LANES_INLINE Ints tally_mean(const Tally *tally, int count, Ints background)
{
    const Vec3 sums = {floats_of((Ints)tally->red_blue & 0xffff),
                       floats_of((Ints)tally->green_alpha & 0xffff),
                       floats_of((Ints)(tally->red_blue >> 16))};
    const Vec3 behind = {floats_of(background & 255), floats_of(background >> 8 & 255),
                         floats_of(background >> 16 & 255)};
    const Floats uncovered = floats_of(tally_uncovered(tally, count)) * (1.0f / 255);
    return pixel_of(vec3_scale(vec3_add(sums, vec3_scale(behind, uncovered)),
                               floats_all(1 / (255.0f * (float)count))));
}

/* Call this after the first FIRST_SAMPLES samples. A quad is shaded whole, so its four pixels
 * settle together or not at all. */
LANES_INLINE void tally_settle(Tally *tally)
{
    const Ints differs = QUADS_SPREAD(tally->differs, 0) | QUADS_SPREAD(tally->differs, 1) |
                         QUADS_SPREAD(tally->differs, 2) | QUADS_SPREAD(tally->differs, 3);
    tally->triangle |= differs != 0;
    tally->first = tally_mean(tally, FIRST_SAMPLES, ints_all(0));
}

#endif
