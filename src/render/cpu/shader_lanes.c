/* The formulas are those of scene/frame.h, under the same names. Where a GLSL shader takes one
 * pixel through all its lines, these take a whole batch through a few lines at a time. */
#include "render/cpu/shader.h"

#include <assert.h>

#include "render/cpu/sampler.h"

/* A batch on its way through the stages. */
typedef struct {
    const Job *job;
    const Maps *maps;
    const Varyings *in;
    int count;
    Vec3 N[BATCH_VECTORS], R[BATCH_VECTORS];
    Vec3 base[BATCH_VECTORS];        /* only if there is a colour map */
    Vec3 environment[BATCH_VECTORS]; /* or what the technique puts in its place */
} Batch;

LANES_INLINE Vec3 varying_at(const Varying3 *varying, int i)
{
    return (Vec3){varying->x[i], varying->y[i], varying->z[i]};
}

static void normals_bump(Batch *batch)
{
    const Frame *frame = batch->job->frame;
    const Varyings *in = batch->in;
    Vec3 texels[BATCH_VECTORS];
    sample_flat(frame, batch->maps->bumps, in->s, in->t, batch->count, texels);

    for (int i = 0; i < batch->count; i++) {
        const Vec3 t = vec3_normalize_roughly(varying_at(&in->tangent, i));
        const Vec3 b = vec3_normalize_roughly(varying_at(&in->bitangent, i));
        const Vec3 n = vec3_normalize_roughly(varying_at(&in->normal, i));
        const Vec3 m = vec3_remap(texels[i], 2, -1);
        const Vec3 bumped = frame->quirks.basis_transposed
                                ? (Vec3){vec3_dot(t, m), vec3_dot(b, m), vec3_dot(n, m)}
                                : vec3_combine(t, b, n, m);
        batch->N[i] = vec3_scale(vec3_normalize(bumped), in->facing[i]);
    }
}

static void normals_smooth(Batch *batch)
{
    const Varyings *in = batch->in;
    for (int i = 0; i < batch->count; i++)
        batch->N[i] = vec3_scale(vec3_normalize(varying_at(&in->normal, i)), in->facing[i]);
}

static void reflections_find(Batch *batch)
{
    const bool swapped = batch->job->frame->quirks.reflect_swapped;
    for (int i = 0; i < batch->count; i++) {
        const Vec3 incident = vec3_normalize(varying_at(&batch->in->position, i));
        /* The sign of reflect()'s second argument makes no difference. */
        batch->R[i] =
            swapped ? vec3_reflect(batch->N[i], incident) : vec3_reflect(incident, batch->N[i]);
    }
}

static void environment_reflect(Batch *batch)
{
    const Frame *frame = batch->job->frame;
    Vec3 directions[BATCH_VECTORS];
    for (int i = 0; i < batch->count; i++)
        directions[i] = vec3_transform(&frame->reflection_to_cube, batch->R[i]);
    sample_cube(frame, batch->job->environment, directions, batch->count, batch->environment);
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

static void environment_phong(Batch *batch)
{
    const Vec3 light = vec3_all(batch->job->frame->light);
    for (int i = 0; i < batch->count; i++) {
        const Vec3 p = varying_at(&batch->in->position, i);
        const Vec3 L = vec3_normalize(vec3_sub(light, p));
        const Vec3 H = vec3_normalize(vec3_sub(L, vec3_normalize(p)));
        const Floats highlight = phong_power(vec3_dot(batch->N[i], H));
        batch->environment[i] = (Vec3){highlight, highlight, highlight};
    }
}

static void environment_dudv(Batch *batch)
{
    const Frame *frame = batch->job->frame;
    const Varyings *in = batch->in;
    const Dudv *dudv = &frame->dudv;
    Vec3 texels[BATCH_VECTORS];
    sample_flat(frame, batch->maps->bumps, in->s, in->t, batch->count, texels);

    Floats u[BATCH_VECTORS], v[BATCH_VECTORS];
    for (int i = 0; i < batch->count; i++) {
        u[i] = in->s[i];
        v[i] = in->t[i];
        if (dudv->coords == ENV_COORDS_SPHERE) {
            const Vec3 R = batch->R[i];
            const Floats inverse_m =
                0.5f * floats_rsqrt(vec3_length_squared((Vec3){R.x, R.y, R.z + 1}));
            u[i] = 0.5f + R.x * inverse_m;
            v[i] = 0.5f - R.y * inverse_m;
        }
        const Floats du = (255 * texels[i].x - 128) * (1.0f / 127);
        const Floats dv = (255 * texels[i].y - 128) * (1.0f / 127);
        u[i] += dudv->matrix[0] * du + dudv->matrix[2] * dv;
        v[i] += dudv->matrix[1] * du + dudv->matrix[3] * dv;
    }
    sample_flat(frame, batch->job->dudv_picture, u, v, batch->count, batch->environment);

    for (int i = 0; i < batch->count; i++) {
        const Floats luminance = texels[i].z * dudv->luminance[0] + dudv->luminance[1];
        batch->environment[i] = vec3_scale(batch->environment[i], floats_clamp(luminance, 0, 1));
    }
}

static void pixels_light(const Batch *batch, Ints *pixels)
{
    const Frame *frame = batch->job->frame;
    const Vec3 light = vec3_all(frame->light), ambient = vec3_all(frame->material.ambient),
               diffuse = vec3_all(frame->material.diffuse),
               specular = vec3_all(frame->material.specular);
    const bool has_base = batch->maps->color;

    for (int i = 0, count = batch->count; i < count; i++) {
        const Vec3 L = vec3_normalize_roughly(vec3_sub(light, varying_at(&batch->in->position, i)));
        const Floats lambert = floats_max(vec3_dot(batch->N[i], L), floats_all(0));
        Vec3 lit = vec3_add(ambient, vec3_scale(diffuse, lambert));
        if (has_base)
            lit = vec3_mul(batch->base[i], lit);
        pixels[i] = pixel_of(vec3_add(lit, vec3_mul(specular, batch->environment[i])));
    }
}

/* The colour in any view but the shaded one. */
LANES_INLINE Vec3 view_color(const Batch *batch, int i)
{
    const Varyings *in = batch->in;
    switch (batch->job->frame->view) {
    case VIEW_NORMAL:
        return vec3_remap(batch->N[i], 0.5f, 0.5f);
    case VIEW_REFLECTION:
        return vec3_remap(batch->R[i], 0.5f, 0.5f);
    case VIEW_TANGENT:
        return vec3_remap(vec3_normalize(varying_at(&in->tangent, i)), 0.5f, 0.5f);
    case VIEW_UV:
        return (Vec3){.x = floats_fract(in->s[i]), .y = floats_fract(1 - in->t[i])};
    default:
        return batch->maps->color ? batch->base[i] : vec3_all((vec3s){{1, 1, 1}});
    }
}

static const struct {
    void (*find_normals)(Batch *batch);
    void (*find_environment)(Batch *batch);
} techniques[] = {
    [TECHNIQUE_REFLECT] = {normals_bump, environment_reflect},
    [TECHNIQUE_PHONG] = {normals_bump, environment_phong},
    [TECHNIQUE_DUDV] = {normals_smooth, environment_dudv},
};

void shade_surface(const Job *job, const Maps *maps, const Varyings *in, int count, Ints *pixels)
{
    const Frame *frame = job->frame;
    Batch batch; /* an initialiser would clear its arrays */
    batch.job = job;
    batch.maps = maps;
    batch.in = in;
    batch.count = count;

    if (maps->color)
        sample_flat(frame, maps->color, in->s, in->t, count, batch.base);
    techniques[frame->technique].find_normals(&batch);
    reflections_find(&batch);

    if (frame->view == VIEW_SHADED) {
        techniques[frame->technique].find_environment(&batch);
        pixels_light(&batch, pixels);
    } else {
        for (int i = 0; i < count; i++)
            pixels[i] = pixel_of(view_color(&batch, i));
    }
}

void shade_background(const Job *job, const Varyings *in, int count, Ints *pixels)
{
    assert(count > 0);
    Vec3 directions[BATCH_VECTORS], colors[BATCH_VECTORS];
    for (int i = 0; i < count; i++)
        directions[i] =
            vec3_transform(&job->frame->background_to_cube, varying_at(&in->position, i));
    sample_cube(job->frame, job->environment, directions, count, colors);
    for (int i = 0; i < count; i++)
        pixels[i] = pixel_of(colors[i]);
}
