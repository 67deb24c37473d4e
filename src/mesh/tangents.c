/* Tangents as glTF prescribes them, which is what normal maps are baked against: MikkTSpace, from
 * Morten Mikkelsen's "Simulation of Wrinkled Surfaces Revisited" (2008). Round each vertex, it
 * averages the triangles that are joined by edges and have the same handedness. */
#include <stdlib.h>

#include "base/memory.h"
#include "mesh/draft.h"

typedef struct {
    const Mesh *mesh;
    int8_t *own;     /* each triangle's handedness: 1, -1, or 0 if it has no area in uv */
    int8_t *adopted; /* a copy, in which a 0 becomes the handedness of the first fan to reach it */
} Surface;

/* 1 if the triangle is anticlockwise in uv, -1 if it is mirrored, and 0 if it has no area there. */
static int triangle_handedness(const Mesh *mesh, uint32_t triangle)
{
    const vec2s a = corner_vertex(mesh, 3 * triangle)->uv;
    const float area = glms_vec2_cross(glms_vec2_sub(corner_vertex(mesh, 3 * triangle + 1)->uv, a),
                                       glms_vec2_sub(corner_vertex(mesh, 3 * triangle + 2)->uv, a));
    return (area > 0) - (area < 0);
}

/* The two corners are at one position. */
static inline bool corners_agree(const Mesh *mesh, uint32_t first, uint32_t second)
{
    const Vertex *a = corner_vertex(mesh, first), *b = corner_vertex(mesh, second);
    return a == b || (glms_vec2_eqv(a->uv, b->uv) && glms_vec3_eqv(a->normal, b->normal));
}

/* The edge between a corner and its neighbour must have the same normals and uvs on both sides. */
static bool edge_joins(const void *context, uint32_t corner, uint32_t neighbour)
{
    const Surface *surface = context;
    int8_t *a = &surface->adopted[corner / 3], *b = &surface->adopted[neighbour / 3];
    if (*a * *b < 0 || !corners_agree(surface->mesh, corner, neighbour) ||
        !corners_agree(surface->mesh, corner_previous(corner), corner_next(neighbour)))
        return false;
    *a = *b = (int8_t)(*a ? *a : *b);
    return true;
}

/* With edges e1 and e2, dP/du = (e1 dv2 - e2 dv1) / (du1 dv2 - du2 dv1). The divisor's sign is the
 * handedness. */
static vec3s triangle_along_u(const Mesh *mesh, uint32_t triangle, int handedness)
{
    const Vertex *a = corner_vertex(mesh, 3 * triangle), *b = corner_vertex(mesh, 3 * triangle + 1),
                 *c = corner_vertex(mesh, 3 * triangle + 2);
    const vec3s e1 = glms_vec3_sub(b->position, a->position);
    const vec3s e2 = glms_vec3_sub(c->position, a->position);
    return glms_vec3_muladds(e1, (float)handedness * (c->uv.y - a->uv.y),
                             glms_vec3_scale(e2, (float)handedness * (a->uv.y - b->uv.y)));
}

/* The direction of dP/du in the plane perpendicular to the vertex's normal, weighted by the
 * corner's angle in that plane. */
static vec3s corner_term(const void *context, uint32_t corner)
{
    const Surface *surface = context;
    const Mesh *mesh = surface->mesh;
    const vec3s at = corner_vertex(mesh, corner)->position,
                normal = corner_vertex(mesh, corner)->normal;
    const vec3s e1 = glms_vec3_sub(corner_vertex(mesh, corner_next(corner))->position, at);
    const vec3s e2 = glms_vec3_sub(corner_vertex(mesh, corner_previous(corner))->position, at);
    const vec3s along_u = triangle_along_u(mesh, corner / 3, surface->own[corner / 3]);
    return glms_vec3_scale(
        direction_of(perpendicular_part(along_u, normal)),
        angle_between(perpendicular_part(e1, normal), perpendicular_part(e2, normal)));
}

static void tangent_store(const void *context, uint32_t corner, vec3s sum)
{
    const Surface *surface = context;
    corner_vertex(surface->mesh, corner)->tangent = sum;
    corner_vertex(surface->mesh, corner)->handedness = surface->adopted[corner / 3] < 0 ? -1 : 1;
}

/* Where more than two triangles meet at an edge, as on a sheet with two sides, equal positions do
 * not tell which triangles belong together, but shared vertices do. */
static bool neighbours_find_by_vertex(Draft *draft, Error *error)
{
    free(draft->points);
    draft->points = memory_alloc(draft->mesh->vertex_count, sizeof(uint32_t), error);
    for (uint32_t i = 0; draft->points && i < draft->mesh->vertex_count; i++)
        draft->points[i] = i;
    return draft->points && draft_find_neighbours(draft, error);
}

bool draft_make_tangents(Draft *draft, Error *error)
{
    if (draft->non_manifold && !neighbours_find_by_vertex(draft, error))
        return false;
    const uint32_t triangles = draft->mesh->index_count / 3;
    int8_t *own = memory_alloc(triangles, 2, error);
    if (!own)
        return false;
    const Surface surface = {draft->mesh, own, own + triangles};
    for (uint32_t i = 0; i < triangles; i++)
        own[i] = surface.adopted[i] = (int8_t)triangle_handedness(draft->mesh, i);
    const FanSum sum = {LACKS_TANGENTS, &surface, edge_joins, corner_term, tangent_store, own};
    const bool ok = draft_sum_fans(draft, &sum, error);
    free(own);
    return ok;
}
