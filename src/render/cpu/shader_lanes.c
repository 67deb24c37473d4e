/* The formulas are those of scene/frame.h, under the same names. A GLSL shader takes one pixel
 * through all its lines. This file takes a whole batch through a few lines at a time, because the
 * processor overlaps the iterations of a short loop, but waits on each iteration of a long one. */
#include "render/cpu/shader.h"

/* A batch on its way through the shader. */
typedef struct {
    const Shader *shader;
    const Frame *frame;
    const Varyings *in;
    int count;
    Vec3 bump[BATCH_VECTORS]; /* the bump map's colour */
    Vec3 N[BATCH_VECTORS], R[BATCH_VECTORS];
    Vec3 environment[BATCH_VECTORS]; /* or what the technique puts in its place */
    Vec3 base[BATCH_VECTORS];        /* before the tint */
} Fragments;

/* ---- Stages ---- */

/* A place on a flat map for each pixel. */
typedef struct {
    Floats s[BATCH_VECTORS], t[BATCH_VECTORS];
} Places;

LANES_INLINE void place_set(Places *places, int i, const mat3s *to_map, Floats u, Floats v)
{
    places->s[i] = to_map->m20 + to_map->m00 * u + to_map->m10 * v;
    places->t[i] = to_map->m21 + to_map->m01 * u + to_map->m11 * v;
}

static void places_find(const Fragments *f, StageName name, Places *places)
{
    const Coords coords = f->shader->stages[name].coords;
    const mat3s to_map = f->shader->stages[name].to_map;
    const int count = f->count;
    if (coords == COORDS_SPHERE) {
        for (int i = 0; i < count; i++) {
            const Vec3 R = f->R[i];
            const Floats inverse_m =
                0.5f * floats_rsqrt(vec3_length_squared((Vec3){R.x, R.y, R.z + 1}));
            place_set(places, i, &to_map, 0.5f + R.x * inverse_m, 0.5f + R.y * inverse_m);
        }
    } else if (coords == COORDS_SCREEN) {
        /* The projection without its jitter, which moves the sample and not the picture. */
        const float scale_x = f->frame->projection.m00, scale_y = f->frame->projection.m11;
        for (int i = 0; i < count; i++) {
            const Vec3 p = varying_at(&f->in->position, i);
            const Floats half_over_w = -0.5f / p.z;
            place_set(places, i, &to_map, 0.5f + scale_x * p.x * half_over_w,
                      0.5f + scale_y * p.y * half_over_w);
        }
    } else {
        const Varying *uv = coords == COORDS_UV ? f->in->uv : f->in->uv2;
        for (int i = 0; i < count; i++)
            place_set(places, i, &to_map, uv[0][i], uv[1][i]);
    }
}

static void stage_sample(const Fragments *f, StageName name, const Places *places, Vec3 *colors)
{
    sample_flat(&f->shader->sampler, &f->shader->stages[name], places->s, places->t, f->count,
                colors);
}

static void stage_read(const Fragments *f, StageName name, Vec3 *colors)
{
    Places places;
    places_find(f, name, &places);
    stage_sample(f, name, &places, colors);
}

/* ---- N and R ---- */

static void normals_bump(Fragments *f)
{
    const int count = f->count;
    stage_read(f, STAGE_BUMPS, f->bump);
    for (int i = 0; i < count; i++) {
        const Vec3 t = varying_at(&f->in->tangent, i), b = varying_at(&f->in->bitangent, i),
                   n = varying_at(&f->in->normal, i);
        const Vec3 inverse_lengths = {floats_rsqrt(vec3_length_squared(t)),
                                      floats_rsqrt(vec3_length_squared(b)),
                                      floats_rsqrt(vec3_length_squared(n))};
        f->N[i] = vec3_combine(t, b, n, vec3_mul(vec3_remap(f->bump[i], 2, -1), inverse_lengths));
    }
    for (int i = 0; i < count; i++)
        f->N[i] = vec3_normalize(f->N[i]);
}

static void normals_smooth(Fragments *f)
{
    for (int i = 0; i < f->count; i++)
        f->N[i] = vec3_normalize(varying_at(&f->in->normal, i));
}

static void reflections_find(Fragments *f)
{
    for (int i = 0; i < f->count; i++)
        f->R[i] = vec3_reflect(vec3_normalize(varying_at(&f->in->position, i)), f->N[i]);
}

/* ---- The environment ---- */

static void environment_reflect(Fragments *f)
{
    const mat3s to_cube = f->frame->reflection_to_cube;
    for (int i = 0; i < f->count; i++)
        f->R[i] = vec3_transform(&to_cube, f->R[i]);
    sample_cube(&f->shader->sampler, f->shader->environment, f->R, f->count, f->environment);
}

static void environment_phong(Fragments *f)
{
    const Vec3 light = vec3_all(f->frame->light);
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

static void environment_dudv(Fragments *f)
{
    const Dudv dudv = f->frame->dudv;
    const int count = f->count;
    stage_read(f, STAGE_BUMPS, f->bump);

    Places places;
    places_find(f, STAGE_ENV2D, &places);
    for (int i = 0; i < count; i++) {
        const Vec3 d = vec3_remap(f->bump[i], 255.0f / 127, -128.0f / 127);
        places.s[i] += dudv.matrix[0] * d.x + dudv.matrix[2] * d.y;
        places.t[i] += dudv.matrix[1] * d.x + dudv.matrix[3] * d.y;
    }
    stage_sample(f, STAGE_ENV2D, &places, f->environment);

    for (int i = 0; i < count; i++) {
        const Floats luminance = f->bump[i].z * dudv.luminance[0] + dudv.luminance[1];
        f->environment[i] = vec3_scale(f->environment[i], floats_clamp(luminance, 0, 1));
    }
}

static void environment_gloss(Fragments *f)
{
    Vec3 gloss[BATCH_VECTORS];
    stage_read(f, STAGE_GLOSS, gloss);
    for (int i = 0; i < f->count; i++)
        f->environment[i] = vec3_mul(f->environment[i], gloss[i]);
}

/* ---- The colour ---- */

/* Returns false, and fills nothing, if the tint is all that there is. */
static bool base_find(Fragments *f)
{
    const bool mapped = f->shader->stages[STAGE_COLOR].texture;
    const bool colored = f->shader->part->vertex_colors;
    if (mapped)
        stage_read(f, STAGE_COLOR, f->base);
    for (int i = 0; colored && i < f->count; i++) {
        const Vec3 color = varying_at(&f->in->color, i);
        f->base[i] = mapped ? vec3_mul(f->base[i], color) : color;
    }
    return mapped || colored;
}

static void pixels_light(Fragments *f, Ints *pixels)
{
    const Frame *frame = f->frame;
    const int count = f->count;
    const bool base_varies = base_find(f);
    const Vec3 light = vec3_all(frame->light);
    Floats lambert[BATCH_VECTORS];
    for (int i = 0; i < count; i++) {
        const Vec3 L = vec3_sub(light, varying_at(&f->in->position, i));
        lambert[i] = floats_max(vec3_dot(f->N[i], L), floats_all(0)) *
                     floats_rough_rsqrt(vec3_length_squared(L));
    }

    const Vec3 ambient = vec3_all(frame->material.ambient),
               diffuse = vec3_all(frame->material.diffuse),
               specular = vec3_all(frame->material.specular),
               tint = vec3_all(f->shader->part->tint);
    const Combine combine = frame->combine;
    for (int i = 0; i < count; i++) {
        const Vec3 base = base_varies ? vec3_mul(f->base[i], tint) : tint;
        const Vec3 lit = vec3_add(ambient, vec3_scale(diffuse, lambert[i]));
        pixels[i] =
            pixel_of(color_combine(combine, base, lit, vec3_mul(specular, f->environment[i])));
    }
}

/* Any view but the shaded one. */
static void pixels_view(Fragments *f, Ints *pixels)
{
    const View view = f->frame->view;
    const bool base_varies = (view == VIEW_COLOR || view == VIEW_LOD) && base_find(f);
    Places uv;
    places_find(f, STAGE_COLOR, &uv);
    for (int i = 0; i < f->count; i++) {
        Vec3 color = vec3_all(f->shader->part->tint);
        if (view == VIEW_NORMAL || view == VIEW_REFLECTION)
            color = vec3_remap(view == VIEW_NORMAL ? f->N[i] : f->R[i], 0.5f, 0.5f);
        else if (view == VIEW_TANGENT)
            color = vec3_remap(vec3_normalize(varying_at(&f->in->tangent, i)), 0.5f, 0.5f);
        else if (view == VIEW_UV)
            color = (Vec3){.x = floats_fract(uv.s[i]), .y = floats_fract(1 - uv.t[i])};
        else if (base_varies)
            color = vec3_mul(f->base[i], color);
        pixels[i] = pixel_of(color);
    }
}

/* ---- The shaders ---- */

static const struct {
    void (*find_normals)(Fragments *f);
    void (*find_environment)(Fragments *f);
} techniques[] = {
    [TECHNIQUE_REFLECT] = {normals_bump, environment_reflect},
    [TECHNIQUE_PHONG] = {normals_bump, environment_phong},
    [TECHNIQUE_DUDV] = {normals_smooth, environment_dudv},
};

void shader_bind(Shader *shader, const Part *part)
{
    const Frame *frame = shader->frame;
    shader->part = part;
    shader->reads_tangents = frame->technique != TECHNIQUE_DUDV || frame->view == VIEW_TANGENT;
    shader->reads_uv2 = false;
    for (StageName name = 0; name < STAGE_COUNT; name++) {
        shader->stages[name] = frame_stage(frame, part, name);
        shader->reads_uv2 |= shader->stages[name].coords == COORDS_UV2;
    }
}

static bool shader_reads_reflections(const Shader *shader)
{
    const Frame *frame = shader->frame;
    return frame->technique == TECHNIQUE_REFLECT || frame->view == VIEW_REFLECTION ||
           (frame->technique == TECHNIQUE_DUDV &&
            shader->stages[STAGE_ENV2D].coords == COORDS_SPHERE);
}

void shade_surface(const Shader *shader, const Varyings *in, int count, Ints *pixels)
{
    const Frame *frame = shader->frame;
    Fragments f; /* an initialiser would clear its arrays */
    f.shader = shader;
    f.frame = frame;
    f.in = in;
    f.count = count;

    techniques[frame->technique].find_normals(&f);
    if (shader_reads_reflections(shader))
        reflections_find(&f);
    if (frame->view != VIEW_SHADED) {
        pixels_view(&f, pixels);
        return;
    }
    techniques[frame->technique].find_environment(&f);
    if (shader->stages[STAGE_GLOSS].texture)
        environment_gloss(&f);
    pixels_light(&f, pixels);
}
