/* Texture filtering: from a place and a level of detail to a colour, for a batch of pixels. */
#ifndef EMBM_RENDER_CPU_FILTER_H
#define EMBM_RENDER_CPU_FILTER_H

#include "base/lanes_vec3.h"
#include "render/cpu/seams.h"
#include "scene/stage.h"

#define filter_flat LANES_NAME(filter_flat)
#define filter_cube LANES_NAME(filter_cube)

/* Enough pixels to hide each stage's latency, and few enough to stay in the first-level cache. */
enum { BATCH_PIXELS = 256, BATCH_VECTORS = BATCH_PIXELS / LANES };

typedef struct {
    Floats s, t; /* from 0 to 1 across the image; any other value, NaN too, is safe */
    Ints face;   /* only for a cube */
    Floats lod;  /* for mipmap filters: within the texture's levels, and equal across a quad */
} Lookup;

static inline bool filter_uses_levels(Filter filter, const Texture *texture)
{
    return filter != filter_magnifying(filter) && texture->levels > 1;
}

/* Both give red, green and blue from 0 to 1. The caller has already brought repeating and mirrored
 * coordinates into 0 to 1. */
void filter_flat(const Stage *stage, Filter filter, const Lookup *lookups, int count, Vec3 *colors);
void filter_cube(const Cube *cube, Filter filter, const Lookup *lookups, int count, Vec3 *colors);

#endif
