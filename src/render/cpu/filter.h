/* Texture filtering: from a place and a level of detail to a colour, for a batch of pixels. */
#ifndef EMBM_RENDER_CPU_FILTER_H
#define EMBM_RENDER_CPU_FILTER_H

#include "base/lanes_vec3.h"
#include "render/cpu/padded.h"

#define lookups_filter LANES_NAME(lookups_filter)

/* Enough pixels to hide each stage's latency, and few enough to stay in the first-level cache. */
enum { BATCH_PIXELS = 256, BATCH_VECTORS = BATCH_PIXELS / LANES };

/* A share of a blend, and the fraction of a level of detail, count in parts of 65536. */
enum { SHARE_BITS = 16, SHARE_WHOLE = 1 << SHARE_BITS };

typedef struct {
    Floats s, t; /* from 0 to 1 across the image; anything else, NaN too, reads its margin */
    Ints face;   /* only for a cube */
    Ints lod;    /* only for filters that use levels; the same throughout a quad */
} Lookup;

/* A filtered colour. Each channel has 16 bits, of which the upper 8 are a texel's own. */
typedef struct {
    Halves red_blue, green_alpha;
} Texel;

static inline bool filter_uses_levels(Filter filter, const Padded *texture)
{
    return filter >= FILTER_NEAREST_MIP_NEAREST && texture->levels > 1;
}

void lookups_filter(const Padded *texture, Filter filter, const Lookup *lookups, int count,
                    Texel *texels);

/* The same 16-bit number in both halves of each lane. */
LANES_INLINE Halves halves_twice(Ints value)
{
    return (Halves)((Words)value | (Words)value << 16);
}

/* GLSL's mix(). Blending equal colours changes nothing, so a du/dv map's zero stays zero. */
LANES_INLINE Texel texel_mix(Texel a, Texel b, Ints share_of_b)
{
    const Halves share = halves_twice(share_of_b);
    return (Texel){
        a.red_blue - halves_scale(a.red_blue, share) + halves_scale(b.red_blue, share),
        a.green_alpha - halves_scale(a.green_alpha, share) + halves_scale(b.green_alpha, share),
    };
}

/* Red, green and blue, from `low` for 0 to `high` for 255. */
LANES_INLINE Vec3 texel_range(Texel texel, float low, float high)
{
    const Words red_blue = (Words)texel.red_blue, green_alpha = (Words)texel.green_alpha;
    const Vec3 stored = {floats_of((Ints)(red_blue & 0xffff)),
                         floats_of((Ints)(green_alpha & 0xffff)),
                         floats_of((Ints)(red_blue >> 16))};
    return vec3_remap(stored, (high - low) / 0xff00, low);
}

/* Rounded to the bytes of an opaque pixel. */
LANES_INLINE Ints texel_pixel(Texel texel)
{
    const Halves bytes = (texel.red_blue + 128) >> 8 | ((texel.green_alpha + 128) & 0xff00);
    return (Ints)bytes | ~0xffffff;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "red must be a word's low byte");

#endif
