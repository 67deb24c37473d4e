/* The filters of OpenGL 2.1, section 3.8.8. Each is one or two taps, and a tap is a bilinear blend
 * of 2 x 2 texels; a nearest filter gives one of them all the weight. Texels are read where the
 * texture keeps them. */
#include "render/cpu/filter.h"

#include "base/lanes_quads.h"
#include "render/cpu/geometry.h"

/* Each kind of texture gets its own copy of the loops, in which the kind is a constant. */
typedef enum { KIND_FLAT8, KIND_FLAT16, KIND_CUBE } Kind;

LANES_INLINE int texel_size(Kind kind)
{
    return kind == KIND_FLAT16 ? 3 * sizeof(uint16_t) : 4;
}

typedef struct {
    const Texture *texture;
    const uint8_t *const *images; /* see Cube */
    const Cube *cube;
    Wrap wrap[2];
    bool linear, levels;
} Reader;

LANES_INLINE bool reader_has_border(const Reader *reader)
{
    return reader->wrap[0] == WRAP_BORDER || reader->wrap[1] == WRAP_BORDER;
}

/* A tap for each lane. Its first texel always lies in the image. The second column is the next one
 * to the right, and the second row is the next one below. At the image's left and top edges they
 * are the column and the row beyond that edge instead. */
typedef struct {
    int32_t image[LANES];
    uint32_t rows[2][LANES]; /* where each row's first texel lies in the image, in bytes */
    int32_t texel[2][LANES]; /* for a cube: the first texel's column and row */
    Floats shares[2];        /* of the second column and the second row */
    Ints edges;              /* that the tap crosses: see CROSSING_S */
    Floats inside;           /* with WRAP_BORDER: the share that the border leaves to the texels */
    Ints words[2][3];        /* each row's two texels, as they lie in memory */
} Tap;

/* A crossing is a tap whose texels are not all neighbours in memory. It is noted in one word: the
 * pixel's index, and at these two shifts the edge that it crosses along s and along t. An edge is 0
 * for none, 1 for the low edge and 2 for the high edge. */
enum { CROSSING_S = 16, CROSSING_T = 24 };

/* ---- Addresses ---- */

/* Where a tap lies along s or t. */
typedef struct {
    Ints index;    /* of the first texel */
    Floats share;  /* of the second */
    Floats excess; /* how far it is beyond the centre of an outer texel; negative at the low edge */
} Span;

/* `exact` is measured in texels, with the centre of texel i at i. Beyond the edge, clamping and
 * mirroring both give the outer texel again, so the tap stops there. `goes_on` is true for
 * repeating maps and for cubes, which have other texels beyond the edge. The limits make any input
 * safe, NaN too. */
LANES_INLINE Span span_at(Floats coordinate, Floats size, bool linear, bool goes_on)
{
    const Floats exact = linear ? coordinate * size - 0.5f : floats_floor(coordinate * size);
    const Floats inner = floats_min(floats_max(exact, floats_all(0)), size - 1);
    const Floats excess = floats_clamp(exact - inner, -1, 1);
    const Floats share = floats_fract(inner);
    return (Span){ints_of(inner), goes_on ? share + floats_abs(excess) : share, excess};
}

LANES_INLINE Ints span_edge(Span span, int shift)
{
    return ((span.excess < 0) & 1 << shift) | ((span.excess > 0) & 2 << shift);
}

LANES_INLINE void tap_aim(Tap *tap, const Reader *reader, const Lookup *lookup, Ints level,
                          Kind kind)
{
    const bool cube = kind == KIND_CUBE;
    const bool s_goes_on = reader->linear && (cube || reader->wrap[0] == WRAP_REPEAT);
    const bool t_goes_on = reader->linear && (cube || reader->wrap[1] == WRAP_REPEAT);
    const Image *finest = &reader->texture->images[0][0];
    const Ints width = quads_halve(finest->width, level);
    const Ints height = cube ? width : quads_halve(finest->height, level);
    const Span s = span_at(lookup->s, floats_of(width), reader->linear, s_goes_on);
    const Span t = span_at(lookup->t, floats_of(height), reader->linear, t_goes_on);

    /* A texel whose weight is 0 may be read from any valid address, such as after the row's end. */
    const Words size = (Words)ints_all(texel_size(kind)), pitch = (Words)width * size;
    const Words first = (Words)t.index * pitch + (Words)s.index * size;
    Ints second = (Ints)(first + (pitch & (Words)(t.index < height - 1)));
    if (!cube && t_goes_on) {
        const Words across = (Words)(height - 1) * pitch;
        second = ints_select(t.excess < 0, (Ints)(first + across), second);
        second = ints_select(t.excess > 0, (Ints)(first - across), second);
    }
    ints_store(tap->image, cube ? lookup->face * TEXTURE_LEVEL_LIMIT + level : level);
    ints_store(tap->rows[0], (Ints)first);
    ints_store(tap->rows[1], second);
    tap->shares[0] = s.share;
    tap->shares[1] = t.share;
    if (cube) {
        ints_store(tap->texel[0], s.index);
        ints_store(tap->texel[1], t.index);
    } else if (reader_has_border(reader)) {
        tap->inside = (1 - floats_abs(s.excess) * (float)(reader->wrap[0] == WRAP_BORDER)) *
                      (1 - floats_abs(t.excess) * (float)(reader->wrap[1] == WRAP_BORDER));
    }
    tap->edges = !s_goes_on
                     ? ints_all(0)
                     : span_edge(s, CROSSING_S) | (cube ? span_edge(t, CROSSING_T) : ints_all(0));
}

/* ---- Loads ---- */

/* Neighbours in a row come in one load, which may run into an image's spare bytes. */
LANES_INLINE void tap_load(Tap *tap, const uint8_t *const *images, Kind kind)
{
    const int count = texel_size(kind) / 2;
    const uint8_t *image = NULL;
    Floats rows[2][4] = {0};
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        if (kind == KIND_CUBE || lane % 4 == 0)
            image = images[tap->image[lane]];
        gather_lane(rows[0], count, lane, image + tap->rows[0][lane]);
        gather_lane(rows[1], count, lane, image + tap->rows[1][lane]);
    }
    gather_finish(rows[0], count);
    gather_finish(rows[1], count);
#pragma GCC unroll 3
    for (int i = 0; i < count; i++) {
        tap->words[0][i] = (Ints)rows[0][i];
        tap->words[1][i] = (Ints)rows[1][i];
    }
}

/* Where a cube map is magnified, as a background mostly is, all the texels that a vector needs lie
 * in one small window. Four loads then fetch them, in place of two for each lane. */
enum { WINDOW_WIDTH = LANES / 2, WINDOW_HEIGHT = 4 };

/* Returns false, and loads nothing, if the tap does not fit a window. */
LANES_INLINE bool tap_load_window(Tap *tap, const Reader *reader)
{
    const int image = tap->image[0];
    const int side = reader->texture->images[0][(unsigned)image % TEXTURE_LEVEL_LIMIT].width;
    const int left = int_min(tap->texel[0][0], tap->texel[0][LANES - 1]);
    const int top = int_min(tap->texel[1][0], tap->texel[1][LANES - 1]);
    const Words x = (Words)(ints_load(tap->texel[0]) - left);
    const Words y = (Words)(ints_load(tap->texel[1]) - top);
    if (left + WINDOW_WIDTH > side || top + WINDOW_HEIGHT > side ||
        mask_bits((ints_load(tap->image) != image) | (x >= WINDOW_WIDTH - 1) |
                  (y >= WINDOW_HEIGHT - 1)))
        return false;

    const ptrdiff_t pitch = side;
    const uint32_t *texels = (const uint32_t *)reader->images[image] + top * pitch + left;
    const Ints upper = halves_load(texels, texels + pitch);
    const Ints lower = halves_load(texels + 2 * pitch, texels + 3 * pitch);
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        tap->words[i / 2][i % 2] =
            ints_look_up(upper, lower, (Ints)((y + i / 2) * WINDOW_WIDTH + x + i % 2));
    return true;
}

/* Where a tap crosses the left or right edge of a repeating image, its second column lies at the
 * other end of the rows. */
LANES_INLINE void tap_repeat(Tap *tap, size_t lane, unsigned edge, const Texture *texture,
                             Kind kind)
{
    const Image *image = &texture->images[0][tap->image[lane]];
    const ptrdiff_t across = (ptrdiff_t)(image->width - 1) * texel_size(kind);
    const uint8_t *other_end = (const uint8_t *)image->data + (edge == 1 ? across : 0);
#pragma GCC unroll 2
    for (int row = 0; row < 2; row++) {
        const uint8_t *texel = other_end + (tap->rows[row][lane] - (edge == 1 ? 0 : across));
        if (kind == KIND_FLAT16) {
            memcpy((uint16_t *)&tap->words[row][1] + 2 * lane + 1, texel, 2);
            memcpy((uint32_t *)&tap->words[row][2] + lane, texel + 2, 4);
        } else {
            memcpy((uint32_t *)&tap->words[row][1] + lane, texel, 4);
        }
    }
}

LANES_INLINE uint32_t texels_mean(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t mean = 0;
#pragma GCC unroll 3
    for (int shift = 0; shift < 24; shift += 8)
        mean |= ((a >> shift & 255) + (b >> shift & 255) + (c >> shift & 255) + 1) / 3 << shift;
    return mean;
}

/* Loads the texels of a tap that lie on a neighbouring face: its second column, its second row, or
 * both. */
LANES_INLINE void tap_cross_seam(Tap *tap, unsigned lane, unsigned s_edge, unsigned t_edge,
                                 const Cube *cube)
{
    const Seam *seams = cube->seams[tap->image[lane]];
    if (s_edge && t_edge) {
        /* Only three texels meet at a corner. The fourth is their mean (OpenGL 3.3, 3.8.10). */
        const Seam *s = &seams[s_edge - 1], *t = &seams[t_edge + 1];
        const uint32_t beside = s->first[tap->texel[1][lane] * s->step];
        const uint32_t above = t->first[tap->texel[0][lane] * t->step];
        tap->words[0][1][lane] = (int32_t)beside;
        tap->words[1][0][lane] = (int32_t)above;
        tap->words[1][1][lane] =
            (int32_t)texels_mean((uint32_t)tap->words[0][0][lane], beside, above);
        return;
    }
    const size_t crosses_s = s_edge != 0;
    const Seam *seam = &seams[s_edge + t_edge + 1 - 2 * crosses_s];
    const uint32_t *beyond = seam->first + tap->texel[crosses_s][lane] * seam->step;
    tap->words[1 - crosses_s][crosses_s][lane] = (int32_t)beyond[0];
    tap->words[1][1][lane] = (int32_t)beyond[tap->shares[crosses_s][lane] > 0 ? seam->step : 0];
}

/* The loads are in a loop of their own, so that the processor can wait for many texels at once. The
 * few taps that cross an edge are put right afterwards, one at a time. */
LANES_INLINE void taps_load(Tap *taps, int count, const Reader *reader, Kind kind)
{
    int32_t crossings[BATCH_PIXELS + LANES];
    int crossing_count = 0, windows = 0;
    for (int i = 0; i < count; i++)
        crossing_count += lanes_keep(crossings + crossing_count,
                                     taps[i].edges | (ints_ramp() + i * LANES), taps[i].edges != 0);

    while (kind == KIND_CUBE && WINDOW_WIDTH > 2 && windows < count &&
           tap_load_window(&taps[windows], reader))
        windows++;
    for (int i = windows; i < count; i++)
        tap_load(&taps[i], reader->images, kind);

    for (int i = 0; i < crossing_count; i++) {
        const unsigned crossing = (unsigned)crossings[i];
        const unsigned pixel = crossing % BATCH_PIXELS, s_edge = crossing >> CROSSING_S & 3;
        Tap *tap = &taps[pixel / LANES];
        if (kind == KIND_CUBE)
            tap_cross_seam(tap, pixel % LANES, s_edge, crossing >> CROSSING_T, reader->cube);
        else
            tap_repeat(tap, pixel % LANES, s_edge, reader->texture, kind);
    }
}

/* ---- Blends ---- */

/* The channels stay where they are in the word, so green is 2^8 and blue 2^16 times too large. */
LANES_INLINE Vec3 texel8(Ints word)
{
    return (Vec3){floats_of(word & 0xff), floats_of(word & 0xff00), floats_of(word & 0xff0000)};
}

LANES_INLINE Floats half_of(const Ints *words, int index)
{
    return floats_of(index % 2 ? (Ints)((Words)words[index / 2] >> 16) : words[index / 2] & 0xffff);
}

LANES_INLINE Vec3 row_blend(const Ints *words, Floats share, Kind kind)
{
    if (kind != KIND_FLAT16)
        return vec3_mix(texel8(words[0]), texel8(words[1]), share);
    return vec3_mix((Vec3){half_of(words, 0), half_of(words, 1), half_of(words, 2)},
                    (Vec3){half_of(words, 3), half_of(words, 4), half_of(words, 5)}, share);
}

LANES_INLINE Vec3 tap_blend(const Tap *tap, const Reader *reader, Kind kind)
{
    const vec3s scale = kind == KIND_FLAT16
                            ? (vec3s){{1.0f / 0xffff, 1.0f / 0xffff, 1.0f / 0xffff}}
                            : (vec3s){{1.0f / 0xff, 1.0f / 0xff00, 1.0f / 0xff0000}};
    const Vec3 color =
        vec3_mul(vec3_mix(row_blend(tap->words[0], tap->shares[0], kind),
                          row_blend(tap->words[1], tap->shares[0], kind), tap->shares[1]),
                 vec3_all(scale));
    if (kind != KIND_CUBE && reader_has_border(reader))
        return vec3_mix(vec3_all((vec3s){{1, 0, 1}}), color, tap->inside);
    return color;
}

/* ---- Filters ---- */

LANES_INLINE void levels_filter(const Reader *reader, const Lookup *lookups, int count,
                                Vec3 *colors, Kind kind)
{
    Tap taps[BATCH_VECTORS];
    for (int i = 0; i < count; i++)
        tap_aim(&taps[i], reader, &lookups[i],
                reader->levels ? ints_of(lookups[i].lod) : ints_all(0), kind);
    taps_load(taps, count, reader, kind);
    for (int i = 0; i < count; i++)
        colors[i] = tap_blend(&taps[i], reader, kind);
    if (!reader->levels)
        return;

    int which[BATCH_VECTORS], between = 0; /* the vectors in which a quad lies between two levels */
    for (int i = 0; i < count; i++) {
        which[between] = i;
        between += mask_bits(floats_fract(lookups[i].lod) > 0) != 0;
    }
    for (int k = 0; k < between; k++) {
        const Lookup *lookup = &lookups[which[k]];
        tap_aim(&taps[k], reader, lookup, -ints_of(floats_floor(-lookup->lod)), kind);
    }
    taps_load(taps, between, reader, kind);
    for (int k = 0; k < between; k++)
        colors[which[k]] = vec3_mix(colors[which[k]], tap_blend(&taps[k], reader, kind),
                                    floats_fract(lookups[which[k]].lod));
}

void filter_flat(const Stage *stage, Filter filter, const Lookup *lookups, int count, Vec3 *colors)
{
    const Texture *texture = stage->texture;
    const uint8_t *images[TEXTURE_LEVEL_LIMIT];
    for (int level = 0; level < texture->levels; level++)
        images[level] = texture->images[0][level].data;
    const Reader reader = {.texture = texture,
                           .images = images,
                           .wrap = {stage->wrap[0], stage->wrap[1]},
                           .linear = filter_magnifying(filter) == FILTER_LINEAR,
                           .levels = filter_uses_levels(filter, texture)};
    if (texture->images[0][0].type == SAMPLE_U16)
        levels_filter(&reader, lookups, count, colors, KIND_FLAT16);
    else
        levels_filter(&reader, lookups, count, colors, KIND_FLAT8);
}

void filter_cube(const Cube *cube, Filter filter, const Lookup *lookups, int count, Vec3 *colors)
{
    const Reader reader = {.texture = cube->texture,
                           .images = cube->images,
                           .cube = cube,
                           .linear = filter_magnifying(filter) == FILTER_LINEAR,
                           .levels = filter_uses_levels(filter, cube->texture)};
    levels_filter(&reader, lookups, count, colors, KIND_CUBE);
}
