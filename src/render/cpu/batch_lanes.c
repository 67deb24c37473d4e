#include "render/cpu/batch.h"

#include "base/lanes_quads.h"

/* ---- The vertex shader. Only the triangles that show ever need it. ---- */

typedef float Vec4 __attribute__((vector_size(16)));

/* The basis is in eye space, and `uvs` holds both sets. */
typedef struct {
    Vec4 tangent, bitangent, normal, uvs, color;
} Attributes;

LANES_INLINE Vec4 vec4_rotate(const FrameMatrix *matrix, vec3s v)
{
    Vec4 x, y, z;
    memcpy(&x, matrix->raw[0], sizeof x);
    memcpy(&y, matrix->raw[1], sizeof y);
    memcpy(&z, matrix->raw[2], sizeof z);
    return x * v.x + y * v.y + z * v.z;
}

LANES_INLINE Vec4 vec4_yzx(Vec4 v)
{
    return __builtin_shufflevector(v, v, 1, 2, 0, 3);
}

LANES_INLINE Vec4 vec4_cross(Vec4 a, Vec4 b)
{
    return vec4_yzx(a * vec4_yzx(b) - vec4_yzx(a) * b);
}

/* A `sign` of -1 negates the whole basis, and with it the bumped normal. */
LANES_INLINE Attributes attributes_of(const Shader *shader, uint32_t index, float sign)
{
    const Frame *frame = shader->frame;
    const Vertex *vertex = &frame->mesh->vertices[index];
    const Vec4 tangent = vec4_rotate(&frame->model_view, vertex->tangent);
    const Vec4 normal = vec4_rotate(&frame->model_view, vertex->normal) * sign;
    Vec4 uvs = {vertex->uv.x, vertex->uv.y, vertex->uv2.x, vertex->uv2.y}, color = {0};
    if (shader->part->vertex_colors)
        color = (Vec4){vertex->color[0], vertex->color[1], vertex->color[2]} * (1.0f / 255);

    /* Multiplying by w here, and dividing by it in each pixel, undoes perspective correction. */
    if (frame->affine)
        uvs *= -(vec4_rotate(&frame->model_view, vertex->position)[2] + frame->model_view.m32);
    return (Attributes){tangent * sign, vec4_cross(normal, tangent) * vertex->handedness, normal,
                        uvs, color};
}

LANES_INLINE Attributes attributes_minus(Attributes a, Attributes b)
{
    return (Attributes){a.tangent - b.tangent, a.bitangent - b.bitangent, a.normal - b.normal,
                        a.uvs - b.uvs, a.color - b.color};
}

/* ---- Interpolation ---- */

/* A triangle's first vertex, and the changes from there to the second and the third. */
typedef struct {
    Attributes first, to_second, to_third;
} Triangle;

LANES_INLINE Floats mix(const Floats weights[2], float first, float to_second, float to_third)
{
    return first + weights[0] * to_second + weights[1] * to_third;
}

LANES_INLINE Vec3 mix3(const Floats weights[2], const Vec4 *a, const Vec4 *b, const Vec4 *c)
{
    return (Vec3){mix(weights, (*a)[0], (*b)[0], (*c)[0]), mix(weights, (*a)[1], (*b)[1], (*c)[1]),
                  mix(weights, (*a)[2], (*b)[2], (*c)[2])};
}

LANES_INLINE void varying_store(Varying varying, int pixel, Floats value)
{
    ints_store((float *)varying + pixel, (Ints)value);
}

LANES_INLINE void varying3_store(Varying3 *varying, int pixel, Vec3 value)
{
    varying_store(varying->x, pixel, value.x);
    varying_store(varying->y, pixel, value.y);
    varying_store(varying->z, pixel, value.z);
}

LANES_INLINE Floats places_x(Ints places)
{
    return floats_of(places & (TILE_WIDTH - 1));
}

LANES_INLINE Floats places_y(Ints places)
{
    return floats_of((Ints)((Words)places / TILE_WIDTH % TILE_HEIGHT));
}

LANES_INLINE Vec3 ray_through(const Batch *batch, Floats x, Floats y)
{
    return (Vec3){batch->ray_x.at_origin + batch->ray_x.per_x * x,
                  batch->ray_y.at_origin + batch->ray_y.per_y * y, floats_all(-1)};
}

/* Stores whole vectors. The next triangle overwrites the lanes past `count`. The function is not
 * inlined, so that it reads the triangle from memory as it goes; that is quicker than spilling 33
 * vectors first. */
__attribute__((noinline)) static void triangle_interpolate(Batch *batch, const Facet *facet,
                                                           const Triangle *triangle,
                                                           const int32_t *places, int count)
{
    const Attributes *a = &triangle->first, *b = &triangle->to_second, *c = &triangle->to_third;
    const bool affine = batch->shader.frame->affine, colors = batch->shader.part->vertex_colors;
    const bool tangents = batch->shader.reads_tangents, uv2 = batch->shader.reads_uv2;
    Varyings *out = &batch->varyings;

    for (int i = 0, at = batch->count; i < count; i += LANES, at += LANES) {
        const Ints here = ints_load(&places[i]);
        const Floats x = places_x(here), y = places_y(here);
        const Floats inverse_w = plane_at(facet->inverse_w, x, y), w = 1 / inverse_w;
        const Floats weights[2] = {plane_at(facet->weights_over_w[0], x, y) * w,
                                   plane_at(facet->weights_over_w[1], x, y) * w};
        const Floats uv_scale = affine ? inverse_w : floats_all(1);

        ints_store(&batch->places[at], here);
        varying3_store(&out->position, at, vec3_scale(ray_through(batch, x, y), w));
        varying3_store(&out->normal, at, mix3(weights, &a->normal, &b->normal, &c->normal));
        if (tangents) {
            varying3_store(&out->tangent, at, mix3(weights, &a->tangent, &b->tangent, &c->tangent));
            varying3_store(&out->bitangent, at,
                           mix3(weights, &a->bitangent, &b->bitangent, &c->bitangent));
        }
        for (int k = 0; k < 2; k++)
            varying_store(out->uv[k], at, mix(weights, a->uvs[k], b->uvs[k], c->uvs[k]) * uv_scale);
        for (int k = 2; uv2 && k < 4; k++)
            varying_store(out->uv2[k - 2], at,
                          mix(weights, a->uvs[k], b->uvs[k], c->uvs[k]) * uv_scale);
        if (colors)
            varying3_store(&out->color, at, mix3(weights, &a->color, &b->color, &c->color));
    }
}

/* ---- The batch ---- */

void batch_begin(Batch *batch, const Job *job, Ints *colors)
{
    *batch = (Batch){.shader = {.frame = job->frame,
                                .environment = job->environment,
                                .sampler = job->frame->sampler},
                     .hook = job->hook,
                     .colors = colors};
}

/* Inverts the projection, ndc = scale * ray - shift, to find the ray through each sample. */
void batch_aim(Batch *batch, Box box, Sample sample)
{
    const Frame *frame = batch->shader.frame;
    const FrameMatrix *projection = &frame->projection;
    const float pixel_x = 2.0f / (float)frame->width, pixel_y = -2.0f / (float)frame->height;
    const float ndc_x = ((float)box.left + 0.5f + (float)sample.x / SUBPIXELS) * pixel_x - 1;
    const float ndc_y = ((float)box.top + 0.5f + (float)sample.y / SUBPIXELS) * pixel_y + 1;
    batch->ray_x =
        (Plane){(ndc_x + projection->m20) / projection->m00, .per_x = pixel_x / projection->m00};
    batch->ray_y =
        (Plane){(ndc_y + projection->m21) / projection->m11, .per_y = pixel_y / projection->m11};
    batch->shader.sampler.lod_bias = sample.lod_bias;
}

void batch_flush(Batch *batch)
{
    const int count = batch->count, group = GROUP_VECTORS * LANES;
    if (count == 0)
        return;
    Ints pixels[BATCH_VECTORS];
    const int vectors = (count + group - 1) / group * GROUP_VECTORS;
    if (batch->hook.surface)
        batch->hook.surface(batch->hook.context, &batch->shader, &batch->varyings, vectors, pixels);
    else
        shade_surface(&batch->shader, &batch->varyings, vectors, pixels);

    Quad *colors = (Quad *)batch->colors;
    const Quad *places = (const Quad *)batch->places, *shaded = (const Quad *)pixels;
#pragma GCC unroll 4
    for (int i = 0; i < count / 4; i++) {
        Quad *to = &colors[quad_slot(places[i][0] & ~PLACE_HELPER) / 4];
        const Quad helpers = places[i] >> 31;
        *to = (*to & helpers) | (shaded[i] & ~helpers);
    }
    batch->count = 0;
}

/* A batch holds the pixels of one part. */
LANES_INLINE void batch_bind(Batch *batch, const Part *part)
{
    if (part != batch->shader.part) {
        batch_flush(batch);
        shader_bind(&batch->shader, part);
    }
}

/* Makes room, and returns how many of `wanted` pixels fit. */
LANES_INLINE int batch_room(Batch *batch, int wanted)
{
    if (batch->count == BATCH_PIXELS)
        batch_flush(batch);
    return int_min(wanted, BATCH_PIXELS - batch->count);
}

void batch_add_facet(Batch *batch, const Facet *facet, const int32_t *places, int count)
{
    const Shader *shader = &batch->shader;
    const Frame *frame = shader->frame;
    batch_bind(batch, &frame->parts[facet->source.part]);
    const uint32_t *three = frame->mesh->indices + 3 * (size_t)facet->source.triangle;
    const float sign = facet->back && frame->view != VIEW_TANGENT ? -1 : 1;
    const Attributes first = attributes_of(shader, three[0], sign);
    const Triangle triangle = {first,
                               attributes_minus(attributes_of(shader, three[1], sign), first),
                               attributes_minus(attributes_of(shader, three[2], sign), first)};

    for (int done = 0, taken; done < count; done += taken) {
        taken = batch_room(batch, count - done);
        triangle_interpolate(batch, facet, &triangle, places + done, taken);
        batch->count += taken;
    }
}
