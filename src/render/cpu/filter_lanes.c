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

/* A tap for each lane. Its first texel always lies in the image. The second column is the next to
 * the right, and the second row the next below, except that beyond the left or top edge they are
 * column or row -1. */
typedef struct {
    int32_t image[LANES];           /* face * TEXTURE_LEVEL_LIMIT + level */
    uint32_t rows[2][LANES];        /* where the first column lies in each row, in bytes */
    int32_t x[LANES], y[LANES];     /* the coordinates in texels, rounded down */
    Floats column_share, row_share; /* of the second column and the second row */
    Ints words[2][3]; /* each row's two texels: two words of 8 bits a channel, or three */
} Tap;

typedef struct {
    Tap taps[BATCH_VECTORS];
    int32_t on_edge[BATCH_PIXELS + LANES]; /* the pixels whose taps leave their images */
    int on_edge_count;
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

LANES_INLINE void tap_aim(Taps *taps, int i, const Reader *reader, const Lookup *lookup, Ints level,
                          Kind kind)
{
    const Image *finest = &reader->texture->images[0][0];
    const Ints width = quads_halve(finest->width, level);
    const Floats columns = floats_of(width);
    const Floats rows = kind == KIND_CUBE ? columns : floats_of(quads_halve(finest->height, level));
    const Floats x = texel_coordinate(reader, 0, lookup->s, columns);
    const Floats y = texel_coordinate(reader, 1, lookup->t, rows);
    const Floats inner_x = floats_min(floats_max(x, floats_all(0)), columns - 1);
    const Floats inner_y = floats_min(floats_max(y, floats_all(0)), rows - 1);
    const Ints column = ints_of(inner_x), row = ints_of(inner_y);

    /* A texel that has no weight may be any: the one after a row's end, or the first row again. */
    const uint32_t size = (uint32_t)texel_size(kind);
    const Words pitch = (Words)width * size, first = (Words)row * pitch + (Words)column * size;
    Tap *tap = &taps->taps[i];
    ints_store(tap->image, kind == KIND_CUBE ? lookup->face * TEXTURE_LEVEL_LIMIT + level : level);
    ints_store(tap->rows[0], (Ints)first);
    ints_store(tap->rows[1], (Ints)(first + (pitch & (Words)(inner_y > floats_of(row)))));
    ints_store(tap->x, column | (Ints)x >> 31);
    ints_store(tap->y, row | (Ints)y >> 31);
    tap->column_share = floats_abs(x - floats_of(column));
    tap->row_share = floats_abs(y - floats_of(row));
    taps->on_edge_count += lanes_keep(&taps->on_edge[taps->on_edge_count], ints_ramp() + i * LANES,
                                      (x != inner_x) | (y != inner_y));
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

LANES_INLINE void tap_cross_edge(Tap *tap, int lane, const Reader *reader, Kind kind)
{
    const Image *image = &reader->texture->images[0][tap->image[lane]];
    const size_t size = (size_t)texel_size(kind);
    const int x = tap->x[lane], y = tap->y[lane];
    const int columns[2] = {x < 0 ? 0 : x, x < 0 ? -1 : x + 1};
    const int rows[2] = {y < 0 ? 0 : y, y < 0 ? -1 : y + 1};
#pragma GCC unroll 2
    for (int row = 0; row < 2; row++) {
        uint64_t first, second;
        memcpy(&first, flat_texel(image, reader->wrap, columns[0], rows[row], size), 8);
        memcpy(&second, flat_texel(image, reader->wrap, columns[1], rows[row], size), 8);
        tap->words[row][0][lane] = (int32_t)first;
        if (kind == KIND_FLAT16) {
            tap->words[row][1][lane] = (int32_t)((first >> 32 & 0xffff) | second << 16);
            tap->words[row][2][lane] = (int32_t)(second >> 16);
        } else {
            tap->words[row][1][lane] = (int32_t)second;
        }
    }
}

LANES_INLINE void tap_cross_seam(Tap *tap, int lane, const Texture *cube)
{
    const unsigned image = (unsigned)tap->image[lane];
    const int level = image % TEXTURE_LEVEL_LIMIT, x = tap->x[lane], y = tap->y[lane];
    const Seam *seams = cube_seams[image / TEXTURE_LEVEL_LIMIT];
    const unsigned last = (unsigned)cube->images[0][level].width - 1;
    const bool crosses_x = (unsigned)x >= last, crosses_y = (unsigned)y >= last;
    ptrdiff_t step;
    if (crosses_x & crosses_y) {
        /* Only three texels meet at a corner. The fourth is their mean (OpenGL 3.3, 3.8.10). */
        const uint32_t beside = *seam_texel(cube, level, &seams[x >= 0], y + (y < 0), &step);
        const uint32_t above = *seam_texel(cube, level, &seams[2 + (y >= 0)], x + (x < 0), &step);
        tap->words[0][1][lane] = (int32_t)beside;
        tap->words[1][0][lane] = (int32_t)above;
        tap->words[1][1][lane] =
            (int32_t)texels_mean((uint32_t)tap->words[0][0][lane], beside, above);
        return;
    }
    const int along = x ^ ((x ^ y) & -crosses_x), across = x ^ y ^ along;
    const uint32_t *beyond =
        seam_texel(cube, level, &seams[2 * crosses_y + (across >= 0)], along, &step);
    tap->words[crosses_y][crosses_x][lane] = (int32_t)beyond[0];
    tap->words[1][1][lane] = (int32_t)beyond[step];
}

/* Loading has a loop to itself, so that the processor can wait for many texels at once. The few
 * taps that leave their images are put right afterwards, one at a time. */
LANES_INLINE void taps_load(Taps *taps, const Reader *reader, int count, Kind kind)
{
    const Texture *texture = reader->texture;
    const int faces = kind == KIND_CUBE ? CUBE_FACES : 1;
    const uint8_t *images[CUBE_FACES * TEXTURE_LEVEL_LIMIT];
    for (int level = 0; level < texture->levels; level++)
#pragma GCC unroll 6
        for (int face = 0; face < faces; face++)
            images[face * TEXTURE_LEVEL_LIMIT + level] = texture->images[face][level].data;
    for (int i = 0; i < count; i++)
        tap_load(&taps->taps[i], images, kind);

    for (int i = 0, end = taps->on_edge_count; i < end; i++) {
        const unsigned pixel = (unsigned)taps->on_edge[i];
        if (kind == KIND_CUBE)
            tap_cross_seam(&taps->taps[pixel / LANES], pixel % LANES, texture);
        else
            tap_cross_edge(&taps->taps[pixel / LANES], pixel % LANES, reader, kind);
    }
    taps->on_edge_count = 0;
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

LANES_INLINE Vec3 tap_blend(const Tap *tap, Kind kind)
{
    const vec3s scale = kind == KIND_FLAT16
                            ? (vec3s){{1.0f / 0xffff, 1.0f / 0xffff, 1.0f / 0xffff}}
                            : (vec3s){{1.0f / 0xff, 1.0f / 0xff00, 1.0f / 0xff0000}};
    return vec3_mul(vec3_mix(row_blend(tap->words[0], tap->column_share, kind),
                             row_blend(tap->words[1], tap->column_share, kind), tap->row_share),
                    vec3_all(scale));
}

/* ---- Filters ---- */

LANES_INLINE void levels_filter(Reader reader, bool levels, const Lookup *lookups, int count,
                                Vec3 *colors, Kind kind)
{
    Taps taps;
    taps.on_edge_count = 0;
    int which[BATCH_VECTORS], between = 0; /* the vectors in which a quad lies between two levels */
    for (int i = 0; i < count; i++) {
        const Floats lod = levels ? lookups[i].lod : floats_all(0);
        tap_aim(&taps, i, &reader, &lookups[i], ints_of(lod), kind);
        which[between] = i;
        between += mask_bits(floats_fract(lod) > 0) != 0;
    }
    taps_load(&taps, &reader, count, kind);
    for (int i = 0; i < count; i++)
        colors[i] = tap_blend(&taps.taps[i], kind);
    if (between == 0)
        return;

    for (int k = 0; k < between; k++) {
        const Lookup *lookup = &lookups[which[k]];
        tap_aim(&taps, k, &reader, lookup, -ints_of(floats_floor(-lookup->lod)), kind);
    }
    taps_load(&taps, &reader, between, kind);
    for (int k = 0; k < between; k++)
        colors[which[k]] = vec3_mix(colors[which[k]], tap_blend(&taps.taps[k], kind),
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
