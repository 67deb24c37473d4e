#include "mesh/tangents.h"

/* Each range of vertices is summed by one thread, so the result does not depend on their number. */
typedef struct {
    uint32_t first, count;
} Range;

/* 1 if the triangle is anticlockwise in uv, -1 if it is mirrored, and 0 if it has no area there. */
static int triangle_handedness(const Vertex *a, const Vertex *b, const Vertex *c)
{
    const float area =
        (b->uv.x - a->uv.x) * (c->uv.y - a->uv.y) - (c->uv.x - a->uv.x) * (b->uv.y - a->uv.y);
    return (area > 0) - (area < 0);
}

static bool mirrors_split(Draft *draft, Error *error)
{
    const Mesh *mesh = draft->mesh;
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        if (!(draft->lacks[first / 3] & LACKS_TANGENTS))
            continue;
        const int handedness =
            triangle_handedness(corner_vertex(mesh, first), corner_vertex(mesh, first + 1),
                                corner_vertex(mesh, first + 2));
        if (handedness == 0) { /* it has no say, and takes its neighbours' tangents */
            draft->lacks[first / 3] &= (uint8_t)~LACKS_TANGENTS;
            continue;
        }
        for (uint32_t corner = first; corner < first + 3; corner++) {
            Vertex *vertex = draft_claim(draft, corner, handedness > 0, error);
            if (!vertex)
                return false;
            vertex->tangent = (vec3s){{0, 0, 0}};
            vertex->handedness = (float)handedness;
        }
    }
    return true;
}

/* With edges e1 and e2 from a corner, dP/du = (e1 dv2 - e2 dv1) / (du1 dv2 - du2 dv1), and the
 * handedness is the divisor's sign. Its direction in the plane across the vertex's normal counts
 * by the corner's angle in that plane. */
static void corner_add(Vertex *vertex, const Vertex *next, const Vertex *previous)
{
    const vec3s e1 = part_across(glms_vec3_sub(next->position, vertex->position), vertex->normal);
    const vec3s e2 =
        part_across(glms_vec3_sub(previous->position, vertex->position), vertex->normal);
    const vec3s along_u = glms_vec3_sub(glms_vec3_scale(e1, previous->uv.y - vertex->uv.y),
                                        glms_vec3_scale(e2, next->uv.y - vertex->uv.y));
    vertex->tangent = glms_vec3_muladds(
        direction_of(along_u), vertex->handedness * angle_between(e1, e2), vertex->tangent);
}

static void range_sum(const Draft *draft, Range range)
{
    const Mesh *mesh = draft->mesh;
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        if (mesh->indices[corner] - range.first < range.count &&
            draft->lacks[corner / 3] & LACKS_TANGENTS)
            corner_add(corner_vertex(mesh, corner), corner_vertex(mesh, corner_next(corner)),
                       corner_vertex(mesh, corner_previous(corner)));
}

/* Where nothing gave a direction, any one across the normal serves. */
static void vertex_finish(Vertex *vertex)
{
    vec3s tangent = part_across(direction_of(vertex->tangent), vertex->normal);
    if (glms_vec3_norm2(tangent) < 1e-4f) {
        const bool along_x = fabsf(vertex->normal.x) > 0.9f;
        tangent = part_across(along_x ? (vec3s){{0, 0, -1}} : (vec3s){{1, 0, 0}}, vertex->normal);
    }
    vertex->tangent = direction_of(tangent);
    vertex->handedness = vertex->handedness < 0 ? -1 : 1;
}

bool tangents_make(Draft *draft, Error *error)
{
    enum { RANGES = 4 };
    const bool lacking = draft_claims_begin(draft, LACKS_TANGENTS);
    if (lacking && !mirrors_split(draft, error))
        return false;
    const Mesh *mesh = draft->mesh;
    const uint32_t share = mesh->vertex_count / RANGES + 1;
#pragma omp parallel if (mesh->vertex_count >= DRAFT_THREADS_FROM)
    {
#pragma omp for
        for (uint32_t i = 0; i < (lacking ? RANGES : 0); i++)
            range_sum(draft, (Range){i * share, share});
#pragma omp for
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            vertex_finish(&mesh->vertices[i]);
    }
    return true;
}
