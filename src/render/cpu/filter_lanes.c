/* The filters of OpenGL 2.1, section 3.8.8. Each is one or two taps, and a tap is a bilinear blend
 * of 2 x 2 texels; a nearest filter gives one of them all the weight. */
#include "render/cpu/filter.h"

#include <assert.h>

#include "base/lanes_quads.h"

/* The precision of a bilinear weight, as on GPUs. */
enum { SUBTEXEL_BITS = 8, SUBTEXELS = 1 << SUBTEXEL_BITS };

typedef struct {
    uint32_t upper[LANES], lower[LANES]; /* the index of the left texel in each of its two rows */
    Ints right_share, lower_share;       /* in subtexels */
} Tap;

/* The level that each lane reads. */
typedef struct {
    Ints width, height;
    Words start;
} Level;

LANES_INLINE Level level_at(const Padded *texture, Ints index)
{
    return (Level){quads_look_up(texture->widths, index), quads_look_up(texture->heights, index),
                   (Words)quads_look_up((const int32_t *)texture->starts, index)};
}

/* From a coordinate to subtexels, counted from the margin. Texel i has its centre at
 * (i + 0.5) / size and is number i + 1 in its row. So a linear filter blends from texel
 * coordinate * size + 0.5, and a nearest one takes coordinate * size + 1, rounded down.
 *
 * Stopping at the margins is all that clamping and the border need, and makes any input safe. */
LANES_INLINE Ints subtexel_of(Floats coordinate, Ints size, bool linear)
{
    const Floats span = floats_of(size << SUBTEXEL_BITS);
    const Floats exact = coordinate * span + (linear ? 0.5f * SUBTEXELS + 0.5f : SUBTEXELS);
    return ints_of(floats_min(floats_max(exact, floats_all(0)), span + SUBTEXELS));
}

LANES_INLINE void tap_aim(Tap *tap, const Lookup *lookup, Level level, bool cube, bool linear)
{
    const Ints x = subtexel_of(lookup->s, level.width, linear);
    const Ints y = subtexel_of(lookup->t, level.height, linear);
    Ints row = y >> SUBTEXEL_BITS;
    if (cube)
        row += lookup->face * (level.height + 2);
    const Words pitch = (Words)level.width + 2;
    const Words upper = level.start + (Words)(x >> SUBTEXEL_BITS) + (Words)row * pitch;

    const int32_t fraction = linear ? SUBTEXELS - 1 : 0;
    ints_store(tap->upper, (Ints)upper);
    ints_store(tap->lower, (Ints)(upper + pitch));
    tap->right_share = x & fraction;
    tap->lower_share = y & fraction;
}

/* Blends all four channels of two texels, two channels to an instruction, and loses no bit. */
LANES_INLINE Texel row_blend(Words left_texel, Words right_texel, Ints right_share)
{
    const Halves left = (Halves)left_texel, right = (Halves)right_texel;
    const Halves of_right = halves_twice(right_share), of_left = SUBTEXELS - of_right;
    return (Texel){(left & 255) * of_left + (right & 255) * of_right,
                   (left >> 8) * of_left + (right >> 8) * of_right};
}

/* Loading has a loop to itself, so that the processor can wait for many texels at once. */
static void taps_blend(const uint32_t *stored, const Tap *taps, int count, Texel *texels)
{
    Words corners[BATCH_VECTORS][4];
    for (int i = 0; i < count; i++) {
        words_gather_pairs(stored, taps[i].upper, &corners[i][0], &corners[i][1]);
        words_gather_pairs(stored, taps[i].lower, &corners[i][2], &corners[i][3]);
    }
    for (int i = 0; i < count; i++) {
        const Texel upper = row_blend(corners[i][0], corners[i][1], taps[i].right_share);
        const Texel lower = row_blend(corners[i][2], corners[i][3], taps[i].right_share);
        texels[i] = texel_mix(upper, lower, taps[i].lower_share << (SHARE_BITS - SUBTEXEL_BITS));
    }
}

LANES_INLINE Ints coarser_share(const Lookup *lookup)
{
    return lookup->lod & (SHARE_WHOLE - 1);
}

/* Blends in the next level, for those vectors in which a quad lies between two. */
static void coarser_levels_add(const Padded *texture, bool linear, const Lookup *lookups, int count,
                               Texel *texels)
{
    int which[BATCH_VECTORS], between = 0;
    for (int i = 0; i < count; i++) {
        which[between] = i;
        between += mask_bits(coarser_share(&lookups[i]) != 0) != 0;
    }
    if (between == 0)
        return;

    Tap taps[BATCH_VECTORS];
    for (int k = 0; k < between; k++) {
        const Lookup *lookup = &lookups[which[k]];
        const Level level = level_at(texture, (lookup->lod + (SHARE_WHOLE - 1)) >> SHARE_BITS);
        tap_aim(&taps[k], lookup, level, texture->cube, linear);
    }
    Texel coarser[BATCH_VECTORS];
    taps_blend(texture->texels, taps, between, coarser);
    for (int k = 0; k < between; k++)
        texels[which[k]] =
            texel_mix(texels[which[k]], coarser[k], coarser_share(&lookups[which[k]]));
}

void lookups_filter(const Padded *texture, Filter filter, const Lookup *lookups, int count,
                    Texel *texels)
{
    assert(count > 0);
    const bool linear = filter % 2, cube = texture->cube;
    Tap taps[BATCH_VECTORS];
    if (filter_uses_levels(filter, texture)) {
        for (int i = 0; i < count; i++)
            tap_aim(&taps[i], &lookups[i], level_at(texture, lookups[i].lod >> SHARE_BITS), cube,
                    linear);
        taps_blend(texture->texels, taps, count, texels);
        coarser_levels_add(texture, linear, lookups, count, texels);
    } else {
        const Level finest = level_at(texture, ints_all(0));
        for (int i = 0; i < count; i++)
            tap_aim(&taps[i], &lookups[i], finest, cube, linear);
        taps_blend(texture->texels, taps, count, texels);
    }
}
