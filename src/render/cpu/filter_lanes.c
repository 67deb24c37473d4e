/* The filters of OpenGL 2.1, section 3.8.8. Each is one or two taps, and a tap is a bilinear blend
 * of 2 x 2 texels; a nearest filter gives one of them all the weight. Texels are read where the
 * texture keeps them. */
#include "render/cpu/filter.h"

#include "base/lanes_quads.h"
#include "render/cpu/edges.h"

/* Each kind of texture gets its own copy of the loops, in which the kind is a constant. */
typedef enum { KIND_FLAT8, KIND_FLAT16, KIND_CUBE } Kind;

LANES_INLINE int texel_size(Kind kind)
{
    return kind == KIND_FLAT16 ? 3 * sizeof(uint16_t) : 4;
}

typedef struct {
    const Texture *texture;
    const Wrap *wrap;
    bool linear;
    float reach[2]; /* how far beyond the outer texels' centres a tap may go, along s and t */
} Reader;

/* One tap for each pixel of a batch. */
typedef struct {
    int32_t image[BATCH_PIXELS];                       /* face * TEXTURE_LEVEL_LIMIT + level */
    int32_t left[BATCH_PIXELS], top[BATCH_PIXELS];     /* the upper left texel */
    uint32_t upper[BATCH_PIXELS], lower[BATCH_PIXELS]; /* where the rows begin, in bytes */
    Floats right_share[BATCH_VECTORS], lower_share[BATCH_VECTORS];
    uint64_t on_edge[BATCH_PIXELS / 64]; /* a bit for each tap that leaves its image */

    /* The texels of each tap, at its quads_slot(). Four of 8 bits fit in texels[0]. With 16 bits,
     * texels[0] has the upper two and texels[1] the lower two. */
    Quad texels[2][BATCH_PIXELS];
} Taps;

/* ---- Addresses ---- */

/* Texel i has its centre at (i + 0.5) / size, and here at i. The limits make any input safe. */
LANES_INLINE Floats texel_coordinate(const Reader *reader, int axis, Floats coordinate, Floats size)
{
    const float reach = reader->reach[axis];
    const Floats exact =
        floats_min(floats_max(coordinate * size - 0.5f, floats_all(-reach)), size + (reach - 1));
    return reader->linear ? exact : floats_floor(exact + 0.5f);
}

LANES_INLINE void taps_aim(Taps *taps, int i, const Reader *reader, const Lookup *lookup,
                           Ints level, Kind kind)
{
    const Image *finest = &reader->texture->images[0][0];
    const Ints width = quads_halve(finest->width, level);
    const Floats columns = floats_of(width);
    const Floats rows = kind == KIND_CUBE ? columns : floats_of(quads_halve(finest->height, level));
    const Floats x = texel_coordinate(reader, 0, lookup->s, columns);
    const Floats y = texel_coordinate(reader, 1, lookup->t, rows);
    const Floats left = floats_floor(x), top = floats_floor(y);
    const Ints on_edge = (floats_min(x, y) < 0) | (floats_max(x - columns, y - rows) > -1);

    /* A texel without weight may be any: the one after a row's end, or the upper one again. */
    const Words pitch = (Words)width * (uint32_t)texel_size(kind);
    const Words upper =
        ((Words)ints_of(top) * (Words)width + (Words)ints_of(left)) * (uint32_t)texel_size(kind);
    const Words lower = upper + (pitch & (Words)(y > top));
    const int at = i * LANES;
    ints_store(&taps->image[at],
               kind == KIND_CUBE ? lookup->face * TEXTURE_LEVEL_LIMIT + level : level);
    ints_store(&taps->left[at], ints_of(left));
    ints_store(&taps->top[at], ints_of(top));
    ints_store(&taps->upper[at], (Ints)upper & ~on_edge);
    ints_store(&taps->lower[at], (Ints)lower & ~on_edge);
    taps->right_share[i] = x - left;
    taps->lower_share[i] = y - top;
    taps->on_edge[at / 64] |= (uint64_t)mask_bits(on_edge) << at % 64;
}

/* ---- Loads ---- */

LANES_INLINE uint8_t *taps_row(Taps *taps, unsigned slot, int row, Kind kind)
{
    return kind == KIND_FLAT16 ? (uint8_t *)&taps->texels[row][slot]
                               : (uint8_t *)&taps->texels[0][slot] + (size_t)row * 8;
}

/* Neighbours in a row come in one load, which may run into an image's spare bytes. Loading has a
 * loop to itself, so that the processor can wait for many texels at once. */
LANES_INLINE void taps_load(Taps *taps, const Texture *texture, int count, Kind kind)
{
    const size_t size = kind == KIND_FLAT16 ? 16 : 8;
    const uint8_t *images[CUBE_FACES * TEXTURE_LEVEL_LIMIT], *image = NULL;
    for (int face = 0; face < (kind == KIND_CUBE ? CUBE_FACES : 1); face++)
        for (int level = 0; level < texture->levels; level++)
            images[face * TEXTURE_LEVEL_LIMIT + level] = texture->images[face][level].data;

    for (size_t at = 0; at < (size_t)count * LANES; at += LANES) {
#pragma GCC unroll 16
        for (unsigned k = 0; k < LANES; k++) {
            if (kind == KIND_CUBE || k % 4 == 0)
                image = images[taps->image[at + k]];
            memcpy(taps_row(taps, at + quads_slot(k), 0, kind), image + taps->upper[at + k], size);
            memcpy(taps_row(taps, at + quads_slot(k), 1, kind), image + taps->lower[at + k], size);
        }
    }
}

LANES_INLINE void tap_load_on_edge(Taps *taps, unsigned pixel, const Reader *reader, Kind kind)
{
    const unsigned slot = pixel - pixel % LANES + quads_slot(pixel % LANES);
    const unsigned image = (unsigned)taps->image[pixel];
    const int x = taps->left[pixel], y = taps->top[pixel];
    if (kind == KIND_CUBE) {
        cube_texels(reader->texture, (int)(image / TEXTURE_LEVEL_LIMIT),
                    image % TEXTURE_LEVEL_LIMIT, x, y, (uint32_t *)&taps->texels[0][slot]);
        return;
    }
    const size_t size = (size_t)texel_size(kind);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        memcpy(taps_row(taps, slot, i / 2, kind) + i % 2 * size,
               flat_texel(&reader->texture->images[0][image], reader->wrap, x + i % 2, y + i / 2,
                          size),
               size);
}

/* ---- Blends ---- */

/* The channels stay where they are in the word, so green is 2^8 and blue 2^16 times too large. */
LANES_INLINE Vec3 texel8(Floats word)
{
    return (Vec3){floats_of((Ints)word & 0xff), floats_of((Ints)word & 0xff00),
                  floats_of((Ints)word & 0xff0000)};
}

LANES_INLINE Floats low_half(Floats word)
{
    return floats_of((Ints)word & 0xffff);
}

LANES_INLINE Floats high_half(Floats word)
{
    return floats_of((Ints)((Words)word >> 16));
}

LANES_INLINE Vec3 row16_blend(const Quad *texels, Floats right_share)
{
    Floats words[4];
    quads_load_transposed(texels, words);
    return vec3_mix((Vec3){low_half(words[0]), high_half(words[0]), low_half(words[1])},
                    (Vec3){high_half(words[1]), low_half(words[2]), high_half(words[2])},
                    right_share);
}

LANES_INLINE Vec3 taps_blend(const Taps *taps, int i, Kind kind)
{
    const Floats right = taps->right_share[i], lower = taps->lower_share[i];
    const size_t at = (size_t)i * LANES;
    if (kind == KIND_FLAT16)
        return vec3_scale(vec3_mix(row16_blend(&taps->texels[0][at], right),
                                   row16_blend(&taps->texels[1][at], right), lower),
                          floats_all(1.0f / 0xffff));
    Floats words[4];
    quads_load_transposed(&taps->texels[0][at], words);
    return vec3_mul(vec3_mix(vec3_mix(texel8(words[0]), texel8(words[1]), right),
                             vec3_mix(texel8(words[2]), texel8(words[3]), right), lower),
                    vec3_all((vec3s){{1.0f / 0xff, 1.0f / 0xff00, 1.0f / 0xff0000}}));
}

/* ---- Filters ---- */

LANES_INLINE void taps_fetch(Taps *taps, const Reader *reader, int count, Kind kind)
{
    taps_load(taps, reader->texture, count, kind);
    for (unsigned i = 0; i < BATCH_PIXELS / 64; i++)
        for (; taps->on_edge[i]; taps->on_edge[i] &= taps->on_edge[i] - 1)
            tap_load_on_edge(taps, 64 * i + (unsigned)__builtin_ctzll(taps->on_edge[i]), reader,
                             kind);
}

LANES_INLINE void levels_filter(Reader reader, bool levels, const Lookup *lookups, int count,
                                Vec3 *colors, Kind kind)
{
    Taps taps;
    memset(taps.on_edge, 0, sizeof taps.on_edge);
    int which[BATCH_VECTORS], between = 0; /* the vectors in which a quad lies between two levels */
    for (int i = 0; i < count; i++) {
        const Floats lod = levels ? lookups[i].lod : floats_all(0);
        taps_aim(&taps, i, &reader, &lookups[i], ints_of(lod), kind);
        which[between] = i;
        between += mask_bits(floats_fract(lod) > 0) != 0;
    }
    taps_fetch(&taps, &reader, count, kind);
    for (int i = 0; i < count; i++)
        colors[i] = taps_blend(&taps, i, kind);
    if (between == 0)
        return;

    for (int k = 0; k < between; k++) {
        const Lookup *lookup = &lookups[which[k]];
        taps_aim(&taps, k, &reader, lookup, -ints_of(floats_floor(-lookup->lod)), kind);
    }
    taps_fetch(&taps, &reader, between, kind);
    for (int k = 0; k < between; k++)
        colors[which[k]] = vec3_mix(colors[which[k]], taps_blend(&taps, k, kind),
                                    floats_fract(lookups[which[k]].lod));
}

/* Clamping and mirroring find the outer texel again, which is the same as stopping at it. */
static float reach_of(Wrap wrap, bool linear)
{
    return wrap == WRAP_BORDER ? 1 : wrap == WRAP_REPEAT && linear ? 0.5f : 0;
}

void lookups_filter(const Texture *texture, const Wrap wrap[2], Filter filter,
                    const Lookup *lookups, int count, Vec3 *colors)
{
    const bool linear = filter_magnifying(filter) == FILTER_LINEAR;
    const bool levels = filter_uses_levels(filter, texture), cube = texture->faces == CUBE_FACES;
    const Reader reader = {texture,
                           wrap,
                           linear,
                           {reach_of(cube ? WRAP_REPEAT : wrap[0], linear),
                            reach_of(cube ? WRAP_REPEAT : wrap[1], linear)}};
    if (cube)
        levels_filter(reader, levels, lookups, count, colors, KIND_CUBE);
    else if (texture->images[0][0].type == SAMPLE_U16)
        levels_filter(reader, levels, lookups, count, colors, KIND_FLAT16);
    else
        levels_filter(reader, levels, lookups, count, colors, KIND_FLAT8);
}
