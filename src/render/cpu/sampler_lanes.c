/* Sections are those of the OpenGL 2.1 specification.
 *
 * Every filter is a weighted sum of taps, and a tap is a bilinear blend of 2 x 2 texels. One loop
 * works out the taps' addresses and another loads and blends them, so that the processor can wait
 * for many texels at once. */
#include "render/cpu/sampler.h"

#include "base/lanes_quads.h"

enum {
    SUBTEXEL_BITS = 8, /* the precision of a bilinear weight, as on GPUs */
    SUBTEXELS = 1 << SUBTEXEL_BITS,
    TAP_LIMIT = 256 / LANES,
};

typedef struct {
    uint32_t upper[LANES], lower[LANES]; /* the index of the left texel in each of its two rows */
    Ints right_share, lower_share;       /* in subtexels */
    Floats weight;
} Tap;

typedef struct {
    const Padded *texture;
    Filter filter;
    float lod_bias;
    int count;
    Vec3 *sums[TAP_LIMIT]; /* what each tap is added to */
    Tap taps[TAP_LIMIT];
} Taps;

/* A point on a texture, with s and t from 0 to 1 across an image. */
typedef struct {
    Floats s, t;
    Ints face;
} Spot;

/* ---- Blending ---- */

/* The same 16-bit number in both halves of each lane. */
LANES_INLINE Halves halves_twice(Ints value)
{
    return (Halves)((Words)value | (Words)value << 16);
}

/* Blends two channels of four texels at once, each channel in the low byte of a half. The results
 * have eight more bits. */
LANES_INLINE Words channels_blend(Halves upper_left, Halves upper_right, Halves lower_left,
                                  Halves lower_right, Halves right_share, Halves lower_share)
{
    const Halves left_share = SUBTEXELS - right_share;
    const Halves upper = upper_left * left_share + upper_right * right_share;
    const Halves lower = lower_left * left_share + lower_right * right_share;
    return (Words)(upper - halves_scale(upper, lower_share) + halves_scale(lower, lower_share));
}

LANES_INLINE Vec3 tap_blend(const uint32_t *texels, const Tap *tap)
{
    Words a, b, c, d;
    words_gather_pairs(texels, tap->upper, &a, &b);
    words_gather_pairs(texels, tap->lower, &c, &d);

    const Halves right = halves_twice(tap->right_share);
    const Halves lower = halves_twice(tap->lower_share) << (16 - SUBTEXEL_BITS);
    const Words red_blue = channels_blend((Halves)a & 255, (Halves)b & 255, (Halves)c & 255,
                                          (Halves)d & 255, right, lower);
    const Words green_alpha = channels_blend((Halves)a >> 8, (Halves)b >> 8, (Halves)c >> 8,
                                             (Halves)d >> 8, right, lower);
    const Vec3 color = {floats_of((Ints)(red_blue & 0xffff)),
                        floats_of((Ints)(green_alpha & 0xffff)), floats_of((Ints)(red_blue >> 16))};
    return vec3_scale(color, tap->weight * (1.0f / (255 * SUBTEXELS)));
}

static void taps_resolve(Taps *taps)
{
    const uint32_t *texels = taps->texture->texels;
    for (int i = 0, count = taps->count; i < count; i++)
        *taps->sums[i] = vec3_add(*taps->sums[i], tap_blend(texels, &taps->taps[i]));
    taps->count = 0;
}

/* ---- Addressing ---- */

/* From a coordinate to subtexels, counted from the centre of the margin's texel. Texel i has its
 * centre at (i + 0.5) / size, so that is coordinate * size + 0.5 (3.8.8). Stopping at the margins
 * is all that clamping and the border need, and it makes any coordinate safe. */
LANES_INLINE Ints subtexel_of(Floats coordinate, Ints size, bool linear)
{
    const Floats span = floats_of(size) * SUBTEXELS;
    const Floats exact = coordinate * span + (linear ? 0.5f * SUBTEXELS + 0.5f : SUBTEXELS);
    const Ints held = ints_of(floats_min(floats_max(exact, floats_all(0)), span + SUBTEXELS));
    return linear ? held : held & -SUBTEXELS;
}

LANES_INLINE void taps_add(Taps *taps, Spot spot, Ints level, Floats weight, Vec3 *sum)
{
    const Padded *texture = taps->texture;
    const Ints width = quads_look_up(texture->widths, level);
    const Ints height = quads_look_up(texture->heights, level);
    const Words start = (Words)quads_look_up((const int32_t *)texture->starts, level);

    const bool linear = taps->filter % 2;
    const Ints x = subtexel_of(spot.s, width, linear), y = subtexel_of(spot.t, height, linear);
    const Words row = (Words)(spot.face * (height + 2) + (y >> SUBTEXEL_BITS));
    const Words pitch = (Words)width + 2;
    const Words upper = start + row * pitch + (Words)(x >> SUBTEXEL_BITS);

    Tap *tap = &taps->taps[taps->count];
    ints_store(tap->upper, (Ints)upper);
    ints_store(tap->lower, (Ints)(upper + pitch));
    tap->right_share = x & (SUBTEXELS - 1);
    tap->lower_share = y & (SUBTEXELS - 1);
    tap->weight = weight;
    taps->sums[taps->count] = sum;
    if (++taps->count == TAP_LIMIT)
        taps_resolve(taps);
}

/* Brings a coordinate of the repeating modes into 0 to 1 (3.8.7). The margin does the rest. */
LANES_INLINE Floats coordinate_wrap(Floats coordinate, Wrap wrap)
{
    if (wrap == WRAP_REPEAT)
        return floats_fract(coordinate);
    if (wrap == WRAP_MIRROR)
        return 1 - floats_abs(2 * floats_fract(0.5f * coordinate) - 1);
    return coordinate;
}

LANES_INLINE Spot flat_spot(Floats s, Floats t, Wrap wrap)
{
    return (Spot){.s = coordinate_wrap(s, wrap), .t = coordinate_wrap(t, wrap)};
}

/* ---- Level of detail ---- */

LANES_INLINE bool taps_use_levels(const Taps *taps)
{
    return taps->filter >= FILTER_NEAREST_MIP_NEAREST && taps->texture->levels > 1;
}

/* Adds the taps of one look-up, for a pixel that spans rho texels of level 0 (3.8.8). */
LANES_INLINE void taps_add_levels(Taps *taps, Spot spot, Floats rho_squared, Floats weight,
                                  Vec3 *sum)
{
    const float last = (float)(taps->texture->levels - 1);
    const Floats lod = floats_clamp(0.5f * floats_log2(rho_squared) + taps->lod_bias, 0, last);
    if (taps->filter < FILTER_NEAREST_MIP_LINEAR) {
        taps_add(taps, spot, ints_of(-floats_floor(0.5f - lod)), weight, sum);
        return;
    }
    const Ints level = ints_of(lod);
    const Floats coarser_share = lod - floats_of(level);
    const Ints between = coarser_share > 0;
    taps_add(taps, spot, level, weight - weight * coarser_share, sum);
    if (mask_bits(between))
        taps_add(taps, spot, level - between, weight * coarser_share, sum);
}

/* GLSL's dFdx and dFdy, one for the whole quad. */
LANES_INLINE Floats quads_dx(Floats value)
{
    return QUADS_SPREAD(value, 1) - QUADS_SPREAD(value, 0);
}

LANES_INLINE Floats quads_dy(Floats value)
{
    return QUADS_SPREAD(value, 2) - QUADS_SPREAD(value, 0);
}

/* A step of one pixel across the screen, as a step across a flat texture. */
typedef struct {
    Floats s, t;
    Floats texels_squared;
} Step;

LANES_INLINE Step step_of(const Padded *texture, Floats s, Floats t)
{
    const Floats u = s * (float)texture->widths[0], v = t * (float)texture->heights[0];
    return (Step){s, t, u * u + v * v};
}

/* EXT_texture_filter_anisotropic: N look-ups along the longer step, each N times finer, where N is
 * the ratio of the steps. No more than one look-up is spent on a texel. */
LANES_INLINE void taps_add_anisotropic(Taps *taps, Floats s, Floats t, Step dx, Step dy, int limit,
                                       Vec3 *sum)
{
    const Ints x_longer = dx.texels_squared > dy.texels_squared;
    const Floats along_s = floats_select(x_longer, dx.s, dy.s);
    const Floats along_t = floats_select(x_longer, dx.t, dy.t);
    const Floats longer = floats_max(dx.texels_squared, dy.texels_squared);
    const Floats shorter = floats_min(dx.texels_squared, dy.texels_squared);

    /* The allowance keeps rounding from doubling the look-ups on a surface seen squarely. */
    const Floats ratio = longer * floats_rsqrt(longer * floats_max(shorter, floats_all(1)));
    const Floats n = floats_clamp(-floats_floor(0.01f - ratio), 1, (float)limit);
    const Floats weight = 1 / n, spacing = 1 / (n + 1);

    for (int i = 1; mask_bits(n >= (float)i); i++) {
        const Floats offset = (float)i * spacing - 0.5f;
        const Spot spot =
            flat_spot(s + offset * along_s, t + offset * along_t, taps->texture->wrap);
        taps_add_levels(taps, spot, longer * weight * weight,
                        floats_select(n >= (float)i, weight, floats_all(0)), sum);
    }
}

/* ---- Cubes ---- */

/* Which axis a direction is longest in. Where neither mask is set, it is z. */
typedef struct {
    Ints x, y;
    Floats sign;
} MajorAxis;

LANES_INLINE MajorAxis major_axis_of(Vec3 r)
{
    const Floats x = floats_abs(r.x), y = floats_abs(r.y), z = floats_abs(r.z);
    const Ints on_x = x > floats_max(y, z), on_y = ~on_x & (y > z);
    return (MajorAxis){on_x, on_y, floats_select(on_x, r.x, floats_select(on_y, r.y, r.z))};
}

/* Table 3.19: a vector as (sc, tc, |ma|) of the face that `axis` picks. */
LANES_INLINE Vec3 face_coordinates(MajorAxis axis, Vec3 r)
{
    const Floats across = floats_times_sign(floats_select(axis.x, -r.z, r.x), axis.sign);
    const Floats major = floats_select(axis.x, r.x, floats_select(axis.y, r.y, r.z));
    return (Vec3){
        .x = floats_select(axis.y, r.x, across),
        .y = floats_select(axis.y, floats_times_sign(r.z, axis.sign), -r.y),
        .z = floats_times_sign(major, axis.sign),
    };
}

LANES_INLINE Ints face_index(MajorAxis axis)
{
    const Ints positive =
        ints_select(axis.x, ints_all(0), ints_select(axis.y, ints_all(2), ints_all(4)));
    return positive - ((Ints)axis.sign >> 31);
}

/* The squared length on a face of a step `dr` in direction, by the quotient rule on sc / |ma| and
 * tc / |ma|, which are `u` and `v`. It is still to be divided by ma squared. */
LANES_INLINE Floats face_step_squared(MajorAxis axis, Vec3 dr, Floats u, Floats v)
{
    const Vec3 d = face_coordinates(axis, dr);
    const Floats du = d.x - u * d.z, dv = d.y - v * d.z;
    return du * du + dv * dv;
}

/* ---- The look-ups ---- */

LANES_INLINE void taps_begin(Taps *taps, const Frame *frame, const Padded *texture)
{
    taps->texture = texture;
    taps->filter = frame->sampler.filter;
    taps->lod_bias = frame->lod_bias;
    taps->count = 0;
}

void sample_flat(const Frame *frame, const Padded *texture, const Floats *s, const Floats *t,
                 int count, Vec3 *colors)
{
    Taps taps;
    taps_begin(&taps, frame, texture);
    const int anisotropy = taps.filter == FILTER_TRILINEAR ? frame->sampler.anisotropy : 1;
    const Floats whole = floats_all(1);

    for (int i = 0; i < count; i++) {
        colors[i] = (Vec3){0};
        const Spot spot = flat_spot(s[i], t[i], texture->wrap);
        if (!taps_use_levels(&taps) && anisotropy <= 1) {
            taps_add(&taps, spot, ints_all(0), whole, &colors[i]);
            continue;
        }
        const Step dx = step_of(texture, quads_dx(s[i]), quads_dx(t[i]));
        const Step dy = step_of(texture, quads_dy(s[i]), quads_dy(t[i]));
        if (anisotropy > 1)
            taps_add_anisotropic(&taps, s[i], t[i], dx, dy, anisotropy, &colors[i]);
        else
            taps_add_levels(&taps, spot, floats_max(dx.texels_squared, dy.texels_squared), whole,
                            &colors[i]);
    }
    taps_resolve(&taps);
}

void sample_cube(const Frame *frame, const Padded *cube, const Vec3 *directions, int count,
                 Vec3 *colors)
{
    Taps taps;
    taps_begin(&taps, frame, cube);
    const Floats whole = floats_all(1);

    for (int i = 0; i < count; i++) {
        colors[i] = (Vec3){0};
        const Vec3 r = directions[i];
        const MajorAxis axis = major_axis_of(r);
        const Vec3 on_face = face_coordinates(axis, r);
        const Floats inverse_ma = 1 / on_face.z;
        const Floats u = on_face.x * inverse_ma, v = on_face.y * inverse_ma;
        const Spot spot = {0.5f * u + 0.5f, 0.5f * v + 0.5f, face_index(axis)};
        if (!taps_use_levels(&taps)) {
            taps_add(&taps, spot, ints_all(0), whole, &colors[i]);
            continue;
        }
        /* A quad may straddle faces. Its level is measured on the face of its first pixel. */
        const Vec3 dx = {quads_dx(r.x), quads_dx(r.y), quads_dx(r.z)};
        const Vec3 dy = {quads_dy(r.x), quads_dy(r.y), quads_dy(r.z)};
        const Floats texels = 0.5f * (float)cube->widths[0] * inverse_ma;
        const Floats rho_squared =
            floats_max(face_step_squared(axis, dx, u, v), face_step_squared(axis, dy, u, v)) *
            texels * texels;
        taps_add_levels(&taps, spot, QUADS_SPREAD(rho_squared, 0), whole, &colors[i]);
    }
    taps_resolve(&taps);
}
