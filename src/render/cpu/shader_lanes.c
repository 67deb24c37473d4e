/* The formulas are those of scene/frame.h, under the same names. Where a GLSL shader takes one
 * pixel through all its lines, these take a whole batch through a few lines at a time: in a short
 * loop the processor overlaps several rounds, and in a long one it waits on each. */
#include "render/cpu/shader.h"

#include <assert.h>

/* A batch on its way through the stages. */
typedef struct {
    const Job *job;
    const Maps *maps;
    const Varyings *in;
    int count;
    Vec3 bump[BATCH_VECTORS];
    Vec3 N[BATCH_VECTORS], R[BATCH_VECTORS];
    Vec3 environment[BATCH_VECTORS]; /* or what the technique puts in its place */
    Texel base[BATCH_VECTORS];       /* only if there is a colour map */
} Fragments;

LANES_INLINE Vec3 varying_at(const Varying3 *varying, int i)
{
    return (Vec3){varying->x[i], varying->y[i], varying->z[i]};
}

static void normals_bump(Fragments *f)
{
    const Frame *frame = f->job->frame;
    const Varyings *in = f->in;
    Texel texels[BATCH_VECTORS];
    sample_flat(frame, f->maps->bumps, in->s, in->t, f->count, texels);

    for (int i = 0; i < f->count; i++) {
        const Vec3 t = vec3_normalize_roughly(varying_at(&in->tangent, i));
        const Vec3 b = vec3_normalize_roughly(varying_at(&in->bitangent, i));
        const Vec3 n = vec3_normalize_roughly(varying_at(&in->normal, i));
        const Vec3 m = f->bump[i] = texel_range(texels[i], -1, 1);
        f->N[i] = vec3_combine(t, b, n, m);
    }
    for (int i = 0; i < f->count; i++)
        f->N[i] = vec3_normalize(f->N[i]);
}

static void normals_smooth(Fragments *f)
{
    for (int i = 0; i < f->count; i++)
        f->N[i] = vec3_normalize(varying_at(&f->in->normal, i));
}

LANES_INLINE vec3s lane_of(Vec3 v, int lane)
{
    return (vec3s){{v.x[lane], v.y[lane], v.z[lane]}};
}

static void hook_call(Fragments *f)
{
    const bool bumped = f->job->frame->technique != TECHNIQUE_DUDV;
    for (int i = 0; i < f->count; i++) {
        const Vec3 t = vec3_normalize(varying_at(&f->in->tangent, i));
        const Vec3 b = vec3_normalize(varying_at(&f->in->bitangent, i));
        const Vec3 n = vec3_normalize(varying_at(&f->in->normal, i));
        Fragment shown[LANES];
        for (int k = 0; k < LANES; k++)
            shown[k] = (Fragment){lane_of(varying_at(&f->in->position, i), k),
                                  lane_of(t, k),
                                  lane_of(b, k),
                                  lane_of(n, k),
                                  bumped ? lane_of(f->bump[i], k) : (vec3s){{0, 0, 1}},
                                  lane_of(f->N[i], k),
                                  lane_of(f->R[i], k)};
        f->job->hook.change(f->job->hook.context, shown, LANES);
        for (int k = 0; k < LANES; k++) {
            f->N[i].x[k] = shown[k].N.x, f->N[i].y[k] = shown[k].N.y, f->N[i].z[k] = shown[k].N.z;
            f->R[i].x[k] = shown[k].R.x, f->R[i].y[k] = shown[k].R.y, f->R[i].z[k] = shown[k].R.z;
        }
    }
}

static void reflections_find(Fragments *f)
{
    for (int i = 0; i < f->count; i++)
        f->R[i] = vec3_reflect(vec3_normalize_roughly(varying_at(&f->in->position, i)), f->N[i]);
    if (f->job->hook.change)
        hook_call(f);
}

static void environment_reflect(Fragments *f)
{
    const Frame *frame = f->job->frame;
    const mat3s to_cube = frame->reflection_to_cube;
    reflections_find(f);
    for (int i = 0; i < f->count; i++)
        f->R[i] = vec3_transform(&to_cube, f->R[i]);

    Texel texels[BATCH_VECTORS];
    sample_cube(frame, f->job->environment, f->R, f->count, texels);
    for (int i = 0; i < f->count; i++)
        f->environment[i] = texel_range(texels[i], 0, 1);
}

/* By repeated squaring. Below the floor the power is far too small to show, and would pass through
 * denormal numbers, which are slow. */
LANES_INLINE Floats phong_power(Floats cosine)
{
    Floats power = floats_all(1), square = floats_max(cosine, floats_all(0.75f));
#pragma GCC unroll 8
    for (int exponent = (int)PHONG_EXPONENT; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            power *= square;
        square *= square;
    }
    return power;
}

static void environment_phong(Fragments *f)
{
    const Vec3 light = vec3_all(f->job->frame->light);
    if (f->job->hook.change)
        reflections_find(f);
    Vec3 halfway[BATCH_VECTORS];
    for (int i = 0; i < f->count; i++) {
        const Vec3 p = varying_at(&f->in->position, i);
        const Vec3 L = vec3_normalize_roughly(vec3_sub(light, p));
        halfway[i] = vec3_sub(L, vec3_normalize_roughly(p));
    }
    for (int i = 0; i < f->count; i++) {
        const Floats highlight = phong_power(vec3_dot(f->N[i], vec3_normalize(halfway[i])));
        f->environment[i] = (Vec3){highlight, highlight, highlight};
    }
}

static void sphere_map_coordinates(Fragments *f, Floats *u, Floats *v)
{
    reflections_find(f);
    for (int i = 0; i < f->count; i++) {
        const Vec3 R = f->R[i];
        const Floats inverse_m =
            0.5f * floats_rsqrt(vec3_length_squared((Vec3){R.x, R.y, R.z + 1}));
        u[i] = 0.5f + R.x * inverse_m;
        v[i] = 0.5f - R.y * inverse_m;
    }
}

static void environment_dudv(Fragments *f)
{
    const Frame *frame = f->job->frame;
    const Dudv *dudv = &frame->dudv;
    Texel bumps[BATCH_VECTORS], texels[BATCH_VECTORS];
    sample_flat(frame, f->maps->bumps, f->in->s, f->in->t, f->count, bumps);

    Floats u[BATCH_VECTORS], v[BATCH_VECTORS];
    if (dudv->coords == COORDS_SPHERE) {
        sphere_map_coordinates(f, u, v);
    } else {
        memcpy(u, f->in->s, sizeof u);
        memcpy(v, f->in->t, sizeof v);
    }
    for (int i = 0; i < f->count; i++) {
        const Vec3 d = vec3_scale(texel_range(bumps[i], -128, 127), floats_all(1.0f / 127));
        u[i] += dudv->matrix[0] * d.x + dudv->matrix[2] * d.y;
        v[i] += dudv->matrix[1] * d.x + dudv->matrix[3] * d.y;
    }
    sample_flat(frame, f->job->dudv_picture, u, v, f->count, texels);

    for (int i = 0; i < f->count; i++) {
        const Floats luminance =
            texel_range(bumps[i], 0, 1).z * dudv->luminance[0] + dudv->luminance[1];
        f->environment[i] = vec3_scale(texel_range(texels[i], 0, 1), floats_clamp(luminance, 0, 1));
    }
}

static void pixels_light(const Fragments *f, Ints *pixels)
{
    const Frame *frame = f->job->frame;
    const int count = f->count;
    const Vec3 light = vec3_all(frame->light);
    Floats lambert[BATCH_VECTORS];
    for (int i = 0; i < count; i++) {
        const Vec3 L = vec3_normalize_roughly(vec3_sub(light, varying_at(&f->in->position, i)));
        lambert[i] = floats_max(vec3_dot(f->N[i], L), floats_all(0));
    }

    const Vec3 ambient = vec3_all(frame->material.ambient),
               diffuse = vec3_all(frame->material.diffuse),
               specular = vec3_all(frame->material.specular);
    const bool has_base = f->maps->color;
    for (int i = 0; i < count; i++) {
        Vec3 lit = vec3_add(ambient, vec3_scale(diffuse, lambert[i]));
        if (has_base)
            lit = vec3_mul(texel_range(f->base[i], 0, 1), lit);
        pixels[i] = pixel_of(vec3_add(lit, vec3_mul(specular, f->environment[i])));
    }
}

/* The colour in any view but the shaded one. */
LANES_INLINE Vec3 view_color(const Fragments *f, int i)
{
    switch (f->job->frame->view) {
    case VIEW_NORMAL:
        return vec3_remap(f->N[i], 0.5f, 0.5f);
    case VIEW_REFLECTION:
        return vec3_remap(f->R[i], 0.5f, 0.5f);
    case VIEW_TANGENT:
        return vec3_remap(vec3_normalize(varying_at(&f->in->tangent, i)), 0.5f, 0.5f);
    case VIEW_UV:
        return (Vec3){.x = floats_fract(f->in->s[i]), .y = floats_fract(1 - f->in->t[i])};
    default:
        return f->maps->color ? texel_range(f->base[i], 0, 1) : vec3_all((vec3s){{1, 1, 1}});
    }
}

static const struct {
    void (*find_normals)(Fragments *f);
    void (*find_environment)(Fragments *f);
} techniques[] = {
    [TECHNIQUE_REFLECT] = {normals_bump, environment_reflect},
    [TECHNIQUE_PHONG] = {normals_bump, environment_phong},
    [TECHNIQUE_DUDV] = {normals_smooth, environment_dudv},
};

void shade_surface(const Job *job, const Maps *maps, const Varyings *in, int count, Ints *pixels)
{
    const Frame *frame = job->frame;
    Fragments f; /* an initialiser would clear its arrays */
    f.job = job;
    f.maps = maps;
    f.in = in;
    f.count = count;

    if (maps->color)
        sample_flat(frame, maps->color, in->s, in->t, count, f.base);
    techniques[frame->technique].find_normals(&f);
    if (frame->view == VIEW_SHADED) {
        techniques[frame->technique].find_environment(&f);
        pixels_light(&f, pixels);
    } else {
        reflections_find(&f);
        for (int i = 0; i < count; i++)
            pixels[i] = pixel_of(view_color(&f, i));
    }
}

void shade_background(const Job *job, const Varyings *in, int count, Ints *pixels)
{
    assert(count > 0);
    const mat3s to_cube = job->frame->background_to_cube;
    Vec3 directions[BATCH_VECTORS];
    for (int i = 0; i < count; i++)
        directions[i] = vec3_transform(&to_cube, varying_at(&in->position, i));

    Texel texels[BATCH_VECTORS];
    sample_cube(job->frame, job->environment, directions, count, texels);
    for (int i = 0; i < count; i++)
        pixels[i] = texel_pixel(texels[i]);
}
