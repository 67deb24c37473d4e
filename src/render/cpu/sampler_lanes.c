/* From a shader's coordinates to a place on a texture and a level of detail. Sections are those of
 * the OpenGL 2.1 specification. */
#include "render/cpu/sampler.h"

#include "base/lanes_quads.h"

/* ---- Level of detail ---- */

/* A value at the first pixel of each quad in a group, with GLSL's dFdx and dFdy of it. */
typedef struct {
    Floats first, dx, dy;
} Slopes;

LANES_INLINE Slopes slopes_of(Floats a, Floats b, Floats c, Floats d)
{
    Floats pixels[4] = {a, b, c, d};
    quads_transpose(pixels);
    return (Slopes){pixels[0], pixels[1] - pixels[0], pixels[2] - pixels[0]};
}

/* For a pixel that spans rho texels of level 0, the level of detail is log2(rho) (3.8.8). */
LANES_INLINE Floats lod_of(const Sampler *sampler, const Texture *texture, Floats rho_squared)
{
    const Floats lambda = 0.5f * floats_log2(rho_squared) + sampler->lod_bias;
    const Floats lod = floats_clamp(lambda, 0, (float)(texture->levels - 1));
    const bool blends =
        sampler->filter == FILTER_TRILINEAR || sampler->filter == FILTER_NEAREST_MIP_LINEAR;
    return blends ? lod : -floats_floor(0.5f - lod);
}

/* Copies each quad's level of detail from its lane of `lod` to the quad's four pixels. */
LANES_INLINE void group_set_lod(Lookup group[GROUP_VECTORS], Floats lod)
{
    group[0].lod = QUADS_SPREAD(lod, 0);
    group[1].lod = QUADS_SPREAD(lod, 1);
    group[2].lod = QUADS_SPREAD(lod, 2);
    group[3].lod = QUADS_SPREAD(lod, 3);
}

/* ---- Flat textures ---- */

/* Brings a coordinate of the repeating modes into 0 to 1 (3.8.7). */
LANES_INLINE Floats coordinate_wrap(Floats coordinate, Wrap wrap)
{
    if (wrap == WRAP_REPEAT)
        return floats_fract(coordinate);
    if (wrap == WRAP_MIRROR)
        return 1 - floats_abs(2 * floats_fract(0.5f * coordinate) - 1);
    return coordinate;
}

/* What a pixel covers of a flat texture: its two steps to the next pixels. */
typedef struct {
    Floats longer_squared, shorter_squared; /* in texels */
    Floats along_s, along_t;                /* the longer step */
} Footprint;

LANES_INLINE Footprint group_footprint(const Texture *texture, const Floats s[GROUP_VECTORS],
                                       const Floats t[GROUP_VECTORS])
{
    const Slopes ds = slopes_of(s[0], s[1], s[2], s[3]), dt = slopes_of(t[0], t[1], t[2], t[3]);
    const float width = (float)texture->images[0][0].width,
                height = (float)texture->images[0][0].height;
    const Floats ux = ds.dx * width, vx = dt.dx * height, uy = ds.dy * width, vy = dt.dy * height;
    const Floats x = ux * ux + vx * vx, y = uy * uy + vy * vy;
    return (Footprint){floats_max(x, y), floats_min(x, y), floats_select(x > y, ds.dx, ds.dy),
                       floats_select(x > y, dt.dx, dt.dy)};
}

/* EXT_texture_filter_anisotropic: the mean of n look-ups in a line along the longer step, each n
 * times finer, where n is the ratio of the steps. */
typedef struct {
    Floats n[BATCH_VECTORS], along_s[BATCH_VECTORS], along_t[BATCH_VECTORS];
    Lookup centres[BATCH_VECTORS];
} Lines;

LANES_INLINE void group_spread(Floats group[GROUP_VECTORS], Floats value)
{
    group[0] = group[1] = group[2] = group[3] = value;
    quads_transpose(group);
}

static void lines_find(const Sampler *sampler, const Stage *stage, const Floats *s, const Floats *t,
                       int count, Lines *lines)
{
    const Texture *texture = stage->texture;
    for (int i = 0; i < count; i += GROUP_VECTORS) {
        /* A step counts as one texel at least, since more look-ups would find nothing new. The 0.01
         * keeps a rounding error from doubling the look-ups on a surface that faces the eye. */
        const Footprint steps = group_footprint(texture, &s[i], &t[i]);
        const Floats shorter_squared = floats_max(steps.shorter_squared, floats_all(1));
        const Floats ratio =
            steps.longer_squared * floats_rsqrt(steps.longer_squared * shorter_squared);
        const Floats n = floats_clamp(-floats_floor(0.01f - ratio), 1, (float)sampler->anisotropy);

        group_spread(&lines->n[i], n);
        group_spread(&lines->along_s[i], steps.along_s);
        group_spread(&lines->along_t[i], steps.along_t);
        group_set_lod(&lines->centres[i], lod_of(sampler, texture, steps.longer_squared / (n * n)));
    }
}

static void sample_anisotropic(const Sampler *sampler, const Stage *stage, const Floats *s,
                               const Floats *t, int count, Vec3 *means)
{
    Lines lines;
    lines_find(sampler, stage, s, t, count, &lines);
    int which[BATCH_VECTORS]; /* the vectors that still need look-ups */
    for (int i = 0; i < count; i++)
        which[i] = i;

    for (int turn = 1; count > 0; turn++) {
        Lookup lookups[BATCH_VECTORS];
        for (int k = 0; k < count; k++) {
            const int i = which[k];
            const Floats offset = (float)turn / (lines.n[i] + 1) - 0.5f;
            lookups[k].s = coordinate_wrap(s[i] + offset * lines.along_s[i], stage->wrap[0]);
            lookups[k].t = coordinate_wrap(t[i] + offset * lines.along_t[i], stage->wrap[1]);
            lookups[k].lod = lines.centres[i].lod;
        }
        Vec3 colors[BATCH_VECTORS];
        filter_flat(stage, FILTER_TRILINEAR, lookups, count, colors);

        int left = 0;
        for (int k = 0; k < count; k++) {
            const int i = which[k];
            const Floats share = floats_select(lines.n[i] >= (float)turn,
                                               floats_all(1 / (float)turn), floats_all(0));
            means[i] = turn == 1 ? colors[k] : vec3_mix(means[i], colors[k], share);
            which[left] = i;
            left += mask_bits(lines.n[i] > (float)turn) != 0;
        }
        count = left;
    }
}

void sample_flat(const Sampler *sampler, const Stage *stage, const Floats *s, const Floats *t,
                 int count, Vec3 *colors)
{
    const Texture *texture = stage->texture;
    const Filter filter = sampler->filter;
    if (filter == FILTER_TRILINEAR && sampler->anisotropy > 1) {
        sample_anisotropic(sampler, stage, s, t, count, colors);
        return;
    }

    Lookup lookups[BATCH_VECTORS];
    if (filter_uses_levels(filter, texture))
        for (int i = 0; i < count; i += GROUP_VECTORS)
            group_set_lod(
                &lookups[i],
                lod_of(sampler, texture, group_footprint(texture, &s[i], &t[i]).longer_squared));
    for (int i = 0; i < count; i++) {
        lookups[i].s = coordinate_wrap(s[i], stage->wrap[0]);
        lookups[i].t = coordinate_wrap(t[i], stage->wrap[1]);
    }
    filter_flat(stage, filter, lookups, count, colors);
}

/* ---- Cubes ---- */

/* Which axis a direction is longest in. Where neither mask is set, it is z. */
typedef struct {
    Ints x, y;
} Axis;

LANES_INLINE Axis major_axis_of(Vec3 r)
{
    const Floats x = floats_abs(r.x), y = floats_abs(r.y), z = floats_abs(r.z);
    return (Axis){x > floats_max(y, z), (y >= x) & (y > z)};
}

LANES_INLINE Floats axis_pick(Axis axis, Vec3 v)
{
    return floats_select(axis.x, v.x, floats_select(axis.y, v.y, v.z));
}

/* Table 3.19 of the specification. On the positive faces of x, y and z, (sc, tc) is (-z, -y), (x,
 * z) and (x, -y). On the negative faces of x and z, sc changes its sign; on that of y, tc does. */
LANES_INLINE void lookup_aim(Lookup *lookup, Vec3 r)
{
    const Axis axis = major_axis_of(r);
    const Floats ma = axis_pick(axis, r);
    const Floats with_sign = 0.5f / ma, without_sign = floats_abs(with_sign);
    lookup->s =
        0.5f + floats_select(axis.x, -r.z, r.x) * floats_select(axis.y, without_sign, with_sign);
    lookup->t =
        0.5f + floats_select(axis.y, r.z, -r.y) * floats_select(axis.y, with_sign, without_sign);
    lookup->face = (~(axis.x | axis.y) & 4) + (axis.y & 2) + (Ints)((Words)ma >> 31);
}

/* The ray r meets the cube at r / ma. By the quotient rule, a step dr moves that point by
 * (dr - point * dma) / ma. This is the square of the bracket. */
LANES_INLINE Floats cube_step_squared(Axis axis, Vec3 point, Vec3 dr)
{
    const Vec3 step = vec3_sub(dr, vec3_scale(point, axis_pick(axis, dr)));
    return vec3_dot(step, step);
}

/* A quad may straddle faces. Its footprint is measured on the face of its first pixel. */
LANES_INLINE Floats group_rho_squared(const Texture *cube, const Vec3 r[GROUP_VECTORS])
{
    const Slopes x = slopes_of(r[0].x, r[1].x, r[2].x, r[3].x);
    const Slopes y = slopes_of(r[0].y, r[1].y, r[2].y, r[3].y);
    const Slopes z = slopes_of(r[0].z, r[1].z, r[2].z, r[3].z);
    const Vec3 first = {x.first, y.first, z.first};
    const Axis axis = major_axis_of(first);
    const Floats inverse_ma = 1 / axis_pick(axis, first);
    const Vec3 point = vec3_scale(first, inverse_ma);
    const Floats texels = 0.5f * (float)cube->images[0][0].width * inverse_ma;
    return floats_max(cube_step_squared(axis, point, (Vec3){x.dx, y.dx, z.dx}),
                      cube_step_squared(axis, point, (Vec3){x.dy, y.dy, z.dy})) *
           (texels * texels);
}

void sample_cube(const Sampler *sampler, const Cube *cube, const Vec3 *directions, int count,
                 Vec3 *colors)
{
    Lookup lookups[BATCH_VECTORS];
    if (filter_uses_levels(sampler->filter, cube->texture))
        for (int i = 0; i < count; i += GROUP_VECTORS)
            group_set_lod(&lookups[i], lod_of(sampler, cube->texture,
                                              group_rho_squared(cube->texture, &directions[i])));
    for (int i = 0; i < count; i++)
        lookup_aim(&lookups[i], directions[i]);
    filter_cube(cube, sampler->filter, lookups, count, colors);
}
