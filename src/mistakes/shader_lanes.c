/* Without flaws these give the pixels of render/cpu/shader_lanes.c, which is the one to learn from.
 * Where a real port spoils a texture as it uploads it, these spoil the look-up or its result. */
#include "mistakes/shader.h"

#include <cglm/struct.h>

#include "base/lanes_quads.h"
#include "mistakes/painter.h"

typedef struct {
    const Uniforms *uniforms;
    const Frame *frame;
    const Part *part;
    const Varyings *in;
    Sampler sampler;
    Flaws flaws;
    int count;
    Vec3 bump[BATCH_VECTORS]; /* along t, b and n; or du, dv and the luminance */
    Vec3 N[BATCH_VECTORS], R[BATCH_VECTORS];
} Fragments;

typedef struct {
    Floats s[BATCH_VECTORS], t[BATCH_VECTORS];
} Places;

LANES_INLINE Vec3 cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LANES_INLINE Vec3 in_object_space(const Fragments *f, Vec3 v)
{
    const mat3s eye_to_object = glms_mat3_transpose(glms_mat4_pick3(f->frame->model_view));
    return vec3_transform(&eye_to_object, v);
}

/* ---- Colour spaces ---- */

#define EACH(function, v) ((Vec3){function((v).x), function((v).y), function((v).z)})

/* Within 0.1%: the whole part of the result's logarithm goes into the exponent, and a cubic gives
 * the mantissa. */
LANES_INLINE Floats power(Floats value, float exponent)
{
    const Floats logarithm =
        floats_clamp(exponent * floats_log2(floats_max(value, floats_all(1e-9f))), -60, 60);
    const Floats whole = floats_floor(logarithm), f = logarithm - whole;
    return (Floats)((ints_of(whole) + 127) << 23) *
           (1 + f * (0.69583f + f * (0.22606f + f * 0.07811f)));
}

/* OpenGL 3.3, equations 3.24 and 4.1. */
LANES_INLINE Floats srgb_decoded(Floats c)
{
    return floats_select(c <= 0.04045f, c / 12.92f, power((c + 0.055f) / 1.055f, 2.4f));
}

LANES_INLINE Floats srgb_encoded(Floats c)
{
    return floats_select(c < 0.0031308f, c * 12.92f, 1.055f * power(c, 1 / 2.4f) - 0.055f);
}

LANES_INLINE Floats gamma_encoded(Floats c)
{
    return power(c, 1 / 2.2f);
}

LANES_INLINE Floats saturated(Floats c)
{
    return floats_clamp(c, 0, 1);
}

/* Krzysztof Narkowicz's fit of the ACES curve. */
LANES_INLINE Floats aces(Floats c)
{
    return c * (2.51f * c + 0.03f) / (c * (2.43f * c + 0.59f) + 0.14f);
}

LANES_INLINE Vec3 bgr(Vec3 color)
{
    return (Vec3){color.z, color.y, color.x};
}

/* From a texture's file to the shader. */
static void colors_upload(Flaws flaws, Vec3 *colors, int count)
{
    for (int i = 0; (flaws & FLAW(DECODE_TEXTURES)) && i < count; i++)
        colors[i] = EACH(srgb_decoded, colors[i]);
    for (int i = 0; (flaws & FLAW(SWAP_TEXTURE_RED_BLUE)) && i < count; i++)
        colors[i] = bgr(colors[i]);
}

/* From the shader to the picture. */
static void colors_finish(Flaws flaws, Vec3 *colors, int count)
{
    for (int i = 0; i < count; i++) {
        Vec3 c = flaws & FLAW(TONE_CURVE) ? EACH(aces, colors[i]) : colors[i];
        c = EACH(saturated, c);
        c = flaws & FLAW(ENCODE_SRGB) ? EACH(srgb_encoded, c) : c;
        c = flaws & FLAW(ENCODE_GAMMA) ? EACH(gamma_encoded, c) : c;
        colors[i] = flaws & FLAW(SWAP_RED_BLUE) ? bgr(c) : c;
    }
}

/* ---- Textures ---- */

static Sampler sampler_chosen(Sampler own, Sampler scenes)
{
    own.lod_bias += scenes.lod_bias;
    return own.anisotropy ? own : scenes;
}

static void places_find(const Fragments *f, const Stage *stage, Places *places)
{
    const Varying *uv = stage->coords == COORDS_UV2 ? f->in->uv2 : f->in->uv;
    for (int i = 0; i < f->count; i++) {
        Vec3 place = {uv[0][i], uv[1][i], floats_all(1)};
        if (stage->coords == COORDS_SPHERE) {
            const Vec3 m = vec3_normalize((Vec3){f->R[i].x, f->R[i].y, f->R[i].z + 1});
            place.x = 0.5f + 0.5f * m.x;
            place.y = 0.5f + 0.5f * m.y;
        } else if (stage->coords == COORDS_SCREEN) {
            const Vec3 p = varying_at(&f->in->position, i);
            place.x = 0.5f - 0.5f * f->frame->projection.m00 * p.x / p.z;
            place.y = 0.5f - 0.5f * f->frame->projection.m11 * p.y / p.z;
        }
        place = vec3_transform(&stage->to_map, place);
        places->s[i] = place.x;
        places->t[i] = place.y;
    }
}

static void map_read(const Fragments *f, StageName name, Vec3 *texels)
{
    const bool bumps = name == STAGE_BUMPS;
    Stage stage = frame_stage(f->frame, f->part, name);
    if (f->flaws & (bumps ? FLAW(CLAMP_BUMP_MAP) : FLAW(CLAMP_COLOR_MAP)))
        stage.wrap[0] = stage.wrap[1] = WRAP_CLAMP;
    if (f->flaws & FLAW(TILE_FROM_TOP))
        stage.to_map.m21 -= floorf(stage.to_map.m11 + 1);
    if (f->flaws & (bumps ? FLAW(FLIP_BUMP_MAP) : FLAW(FLIP_COLOR_MAP)))
        stage.to_map = glms_mat3_mul((mat3s){{{1, 0, 0}, {0, -1, 0}, {0, 1, 1}}}, stage.to_map);

    Sampler sampler = f->sampler;
    sampler.lod_bias += f->uniforms->port.filtering.map_bias;
    Places places;
    places_find(f, &stage, &places);
    sample_flat(&sampler, &stage, places.s, places.t, f->count, texels);
}

/* The direction in which the right cube has the texel that the wrong one has along `d`. */
LANES_INLINE Vec3 faces_undo(Flaws flaws, Vec3 d)
{
    const Floats x = floats_abs(d.x), y = floats_abs(d.y), z = floats_abs(d.z);
    const Ints on_x = x > floats_max(y, z), on_y = (y >= x) & (y > z), on_z = ~(on_x | on_y);
    const Ints walls =
        (on_x & -!!(flaws & FLAW(SWAP_X_FACES))) | (on_z & -!!(flaws & FLAW(SWAP_Z_FACES)));
    const Ints floors = on_y & -!!(flaws & FLAW(SWAP_Y_FACES));
    const Ints flipped = ints_all(-!!(flaws & FLAW(FLIP_FACES)));
    return (Vec3){floats_select(walls, -d.x, d.x),
                  floats_select(floors ^ (flipped & ~on_y), -d.y, d.y),
                  floats_select((walls | floors) ^ (flipped & on_y), -d.z, d.z)};
}

/* The directions are in the cube's space, and get changed. */
static void cube_read(const Uniforms *uniforms, const Sampler *sampler, Vec3 *directions, int count,
                      Vec3 *colors)
{
    for (int i = 0; (uniforms->flaws & FACE_FLAWS) && i < count; i++)
        directions[i] = faces_undo(uniforms->flaws, directions[i]);
    if (uniforms->flaws & FLAW(BLACK_CUBE))
        memset(colors, 0, count * sizeof *colors);
    else
        sample_cube(sampler, &uniforms->room, directions, count, colors);
}

/* ---- Bumps ---- */

static void bumps_read(Fragments *f)
{
    const Flaws flaws = f->flaws;
    const bool dudv = f->frame->technique == TECHNIQUE_DUDV;
    const float strength = port_bump_scale(&f->uniforms->port);
    map_read(f, STAGE_BUMPS, f->bump);
    for (int i = 0; i < f->count; i++) {
        Vec3 texel = flaws & FLAW(SWAP_BUMP_RED_BLUE) ? bgr(f->bump[i]) : f->bump[i];
        texel.x += f->uniforms->port.filtering.rounding[0] / 255;
        texel.y += f->uniforms->port.filtering.rounding[1] / 255;
        texel = flaws & FLAW(BLACK_BUMP_MAP) ? vec3_all(GLMS_VEC3_ZERO) : texel;
        if (flaws & FLAW(READ_SIGNED_BYTES)) {
            texel.x = floats_fract(texel.x + 127.5f / 255);
            texel.y = floats_fract(texel.y + 127.5f / 255);
        }
        if (flaws & FLAW(DECODE_BUMP_MAP))
            texel = EACH(srgb_decoded, texel);

        const Vec3 bump = flaws & FLAW(SKIP_EXPANSION) ? texel
                          : dudv ? vec3_remap(texel, 255.0f / 127, -128.0f / 127)
                                 : vec3_remap(texel, 2, -1);
        f->bump[i] = (Vec3){bump.x * (flaws & FLAW(NEGATE_X) ? -strength : strength),
                            bump.y * (flaws & FLAW(NEGATE_Y) ? -strength : strength),
                            dudv ? texel.z : bump.z};
    }
}

#define DX(value) (QUADS_SPREAD(value, 1) - QUADS_SPREAD(value, 0))
#define DY(value) (QUADS_SPREAD(value, 2) - QUADS_SPREAD(value, 0))

/* t and b are the gradients of the tiled u and v over the surface. */
LANES_INLINE void basis_derive(const Fragments *f, int i, Vec3 n, Vec3 *t, Vec3 *b)
{
    const Vec3 p = varying_at(&f->in->position, i);
    const Vec3 dx = {DX(p.x), DX(p.y), DX(p.z)}, dy = {DY(p.x), DY(p.y), DY(p.z)};
    const Floats u = f->in->uv[0][i] * f->frame->bump_tiles.x;
    const Floats v = f->in->uv[1][i] * f->frame->bump_tiles.y;
    const Floats per_area = 1 / vec3_dot(cross(dx, dy), n);
    const Vec3 along_x = vec3_scale(cross(dy, n), per_area);
    const Vec3 along_y = vec3_scale(cross(n, dx), per_area);
    *t = vec3_add(vec3_scale(along_x, DX(u)), vec3_scale(along_y, DY(u)));
    *b = vec3_add(vec3_scale(along_x, DX(v)), vec3_scale(along_y, DY(v)));

    const bool unit = f->uniforms->port.basis == BASIS_OF_UNIT_DERIVATIVES;
    const Floats longer = floats_max(vec3_length_squared(*t), vec3_length_squared(*b));
    *t = vec3_scale(*t, floats_rsqrt(unit ? vec3_length_squared(*t) : longer));
    *b = vec3_scale(*b, floats_rsqrt(unit ? vec3_length_squared(*b) : longer));
}

static void normals_find(Fragments *f)
{
    const bool smooth = f->frame->technique == TECHNIQUE_DUDV || (f->flaws & FLAW(IGNORE_BUMPS));
    for (int i = 0; i < f->count; i++) {
        const Vec3 n = f->N[i] = vec3_normalize(varying_at(&f->in->normal, i)), m = f->bump[i];
        if (smooth)
            continue;
        Vec3 t = vec3_normalize(varying_at(&f->in->tangent, i));
        Vec3 b = vec3_normalize(varying_at(&f->in->bitangent, i));
        if (f->uniforms->port.basis != BASIS_OF_MESH)
            basis_derive(f, i, n, &t, &b);
        if (f->flaws & FLAW(IGNORE_HANDEDNESS))
            b = cross(n, t);
        f->N[i] = vec3_normalize(f->flaws & FLAW(TRANSPOSE_BASIS)
                                     ? (Vec3){vec3_dot(t, m), vec3_dot(b, m), vec3_dot(n, m)}
                                     : vec3_combine(t, b, n, m));
    }
}

/* ---- The reflection ---- */

LANES_INLINE Vec3 view_ray(const Fragments *f, int i)
{
    return f->flaws & FLAW(CONSTANT_VIEW) ? vec3_all((vec3s){{0, 0, -1}})
                                          : vec3_normalize(varying_at(&f->in->position, i));
}

LANES_INLINE Vec3 to_light(const Fragments *f, int i)
{
    const Vec3 from = f->flaws & FLAW(LIGHT_FROM_EYE) ? vec3_all(GLMS_VEC3_ZERO)
                      : f->flaws & FLAW(LIGHT_FROM_CENTRE)
                          ? vec3_all(glms_vec3(f->frame->model_view.col[3]))
                          : varying_at(&f->in->position, i);
    return vec3_normalize(vec3_sub(vec3_all(f->frame->light), from));
}

static void reflections_find(Fragments *f)
{
    const Flaws flaws = f->flaws;
    for (int i = 0; i < f->count; i++) {
        const Vec3 ray = vec3_remap(view_ray(f, i), flaws & FLAW(NEGATE_VIEW) ? -1 : 1, 0);
        const Vec3 N = flaws & FLAW(REFLECT_OBJECT_NORMAL) ? in_object_space(f, f->N[i]) : f->N[i];
        const Vec3 R = flaws & FLAW(SWAP_REFLECT) ? vec3_reflect(N, ray) : vec3_reflect(ray, N);
        f->R[i] = flaws & FLAW(REFLECT_IN_OBJECT) ? in_object_space(f, R) : R;
        f->N[i] = flaws & FLAW(LIGHT_OBJECT_NORMAL) ? N : f->N[i];
    }
}

static void highlights_find(const Fragments *f, Vec3 *colors)
{
    for (int i = 0; i < f->count; i++) {
        const Vec3 H = vec3_normalize(vec3_sub(to_light(f, i), view_ray(f, i)));
        const Floats highlight = phong_power(vec3_dot(f->N[i], H));
        colors[i] = (Vec3){highlight, highlight, highlight};
    }
}

static void picture_read(const Fragments *f, Vec3 *colors)
{
    const float *m = f->frame->dudv.matrix;
    const bool transposed = f->flaws & FLAW(TRANSPOSE_MATRIX);
    Stage stage = frame_stage(f->frame, f->part, STAGE_ENV2D);
    stage.texture = &f->uniforms->blurred;
    Places places;
    places_find(f, &stage, &places);
    for (int i = 0; i < f->count; i++) {
        places.s[i] += m[0] * f->bump[i].x + m[transposed ? 1 : 2] * f->bump[i].y;
        places.t[i] += m[transposed ? 2 : 1] * f->bump[i].x + m[3] * f->bump[i].y;
    }
    sample_flat(&f->sampler, &stage, places.s, places.t, f->count, colors);
}

static void environment_read(Fragments *f, Vec3 *colors)
{
    const bool dudv = f->frame->technique == TECHNIQUE_DUDV;
    for (int i = 0; !dudv && i < f->count; i++)
        f->R[i] = vec3_transform(&f->frame->reflection_to_cube, f->R[i]);
    if (dudv)
        picture_read(f, colors);
    else
        cube_read(f->uniforms, &f->sampler, f->R, f->count, colors);
    colors_upload(f->flaws, colors, f->count);

    const float *luminance = f->frame->dudv.luminance;
    for (int i = 0; dudv && i < f->count; i++)
        colors[i] =
            vec3_scale(colors[i], floats_clamp(f->bump[i].z * luminance[0] + luminance[1], 0, 1));
}

/* ---- The colour ---- */

static void base_find(const Fragments *f, Vec3 *base)
{
    const Part *part = f->part;
    if (part->color_map) {
        map_read(f, STAGE_COLOR, base);
        colors_upload(f->flaws, base, f->count);
    }
    for (int i = 0; i < f->count; i++) {
        base[i] = part->color_map ? vec3_mul(base[i], vec3_all(part->tint)) : vec3_all(part->tint);
        if (part->vertex_colors)
            base[i] = vec3_mul(base[i], varying_at(&f->in->color, i));
    }
}

/* `colors` comes with the base colour. */
static void colors_light(Fragments *f, Vec3 *colors, Vec3 *matte)
{
    const Frame *frame = f->frame;
    Vec3 seen[BATCH_VECTORS], gloss[BATCH_VECTORS];
    if (frame->technique == TECHNIQUE_PHONG)
        highlights_find(f, seen);
    else
        environment_read(f, seen);
    if (frame->gloss)
        map_read(f, STAGE_GLOSS, gloss);

    for (int i = 0; i < f->count; i++) {
        const Floats lambert = floats_max(vec3_dot(f->N[i], to_light(f, i)), floats_all(0));
        const Vec3 lit = vec3_add(vec3_all(frame->material.ambient),
                                  vec3_scale(vec3_all(frame->material.diffuse), lambert));
        const Vec3 e = vec3_mul(vec3_all(frame->material.specular),
                                frame->gloss ? vec3_mul(seen[i], gloss[i]) : seen[i]);
        if (matte)
            matte[i] = color_combine(frame->combine, colors[i], lit, vec3_all(GLMS_VEC3_ZERO));
        colors[i] = color_combine(frame->combine, colors[i], lit, e);
    }
}

static void colors_of_view(const Fragments *f, Vec3 *colors)
{
    const View view = f->frame->view;
    const Stage stage = frame_stage(f->frame, f->part, STAGE_COLOR);
    Places uv;
    places_find(f, &stage, &uv);
    for (int i = 0; i < f->count; i++) {
        if (view == VIEW_NORMAL || view == VIEW_REFLECTION)
            colors[i] = vec3_remap(view == VIEW_NORMAL ? f->N[i] : f->R[i], 0.5f, 0.5f);
        else if (view == VIEW_TANGENT)
            colors[i] = vec3_remap(vec3_normalize(varying_at(&f->in->tangent, i)), 0.5f, 0.5f);
        else if (view == VIEW_UV)
            colors[i] = (Vec3){.x = floats_fract(uv.s[i]), .y = floats_fract(1 - uv.t[i])};
    }
}

void port_shade_surface(const Uniforms *uniforms, const Part *part, Sampler sampler,
                        const Varyings *in, int count, Vec3 *colors, Vec3 *aside)
{
    Fragments f; /* an initialiser would clear its arrays */
    f.uniforms = uniforms;
    f.frame = &uniforms->frame;
    f.part = part;
    f.in = in;
    f.sampler = sampler_chosen(uniforms->port.filtering.sampler, sampler);
    f.flaws = uniforms->flaws;
    f.count = count;

    bumps_read(&f);
    normals_find(&f);
    reflections_find(&f);
    base_find(&f, colors);
    if (f.frame->view == VIEW_SHADED)
        colors_light(&f, colors, aside);
    else
        colors_of_view(&f, colors);
    colors_finish(f.flaws, colors, count);
    if (aside && f.frame->view == VIEW_SHADED)
        colors_finish(f.flaws, aside, count);
    else if (aside)
        memcpy(aside, f.bump, count * sizeof *aside);
}

void port_shade_background(const Uniforms *uniforms, Vec3 *directions, int count, Vec3 *colors)
{
    const Frame *frame = &uniforms->frame;
    if (frame->plain_background) {
        for (int i = 0; i < count; i++)
            colors[i] = vec3_all(frame->background_color);
    } else {
        const Sampler sampler = sampler_chosen(uniforms->port.filtering.sampler, frame->sampler);
        cube_read(uniforms, &sampler, directions, count, colors);
        colors_upload(uniforms->flaws, colors, count);
    }
    colors_finish(uniforms->flaws, colors, count);
}

static void surface_paint(void *sides, const Shader *shader, const Varyings *in, int count,
                          void *pixels)
{
    Vec3 colors[BATCH_VECTORS];
    port_shade_surface((Uniforms *)sides + SIDE_OBJECT, shader->part, shader->sampler, in, count,
                       colors, NULL);
    for (int i = 0; i < count; i++)
        ((Ints *)pixels)[i] = pixel_of(colors[i]);
}

static void background_paint(void *sides, void *directions, int count, void *colors)
{
    port_shade_background((Uniforms *)sides + SIDE_BACKGROUND, directions, count, colors);
}

const ShaderHook LANES_NAME(port_hook) = {surface_paint, background_paint, NULL};
