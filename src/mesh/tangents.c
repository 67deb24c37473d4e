/* Tangents as glTF prescribes them, which is what normal maps are baked against: MikkTSpace, from
 * Morten Mikkelsen's "Simulation of Wrinkled Surfaces Revisited" (2008). Round each vertex, it
 * averages the triangles that are joined by edges and have the same handedness. */
#include <stdlib.h>

#include "base/memory.h"
#include "mesh/draft.h"

typedef struct {
    const Mesh *mesh;
    int8_t *hands; /* for each triangle: 2 or -2, or 1 or -1 if it has no area in uv */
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

/* Whether the edge between a corner and its turn has the same normals and uvs on both sides. */
static inline bool edge_is_seamless(const Mesh *mesh, uint32_t corner, uint32_t turn)
{
    return corners_agree(mesh, corner, turn) &&
           corners_agree(mesh, corner_previous(corner), corner_next(turn));
}

static bool edge_joins(const void *context, uint32_t corner, uint32_t turn)
{
    const Surface *surface = context;
    return (surface->hands[corner / 3] > 0) == (surface->hands[turn / 3] > 0) &&
           edge_is_seamless(surface->mesh, corner, turn);
}

/* A triangle with no area in uv has no say, and joins its first neighbour that has a handedness. */
static int8_t handedness_borrow(const Draft *draft, const int8_t *hands, uint32_t triangle)
{
    uint32_t first = NO_INDEX;
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const uint32_t turn = draft->turns[corner];
        if (turn < first && hands[turn / 3] && edge_is_seamless(draft->mesh, corner, turn))
            first = turn;
    }
    return first != NO_INDEX && hands[first / 3] < 0 ? -1 : 1;
}

/* With edges e1 and e2 from a corner, dP/du = (e1 dv2 - e2 dv1) / (du1 dv2 - du2 dv1), and the
 * handedness is the divisor's sign. The direction of dP/du in the plane across the vertex's normal
 * is weighted by the corner's angle in that plane. */
static vec3s corner_term(const void *context, uint32_t corner)
{
    const Surface *surface = context;
    const Vertex *vertex = corner_vertex(surface->mesh, corner),
                 *next = corner_vertex(surface->mesh, corner_next(corner)),
                 *previous = corner_vertex(surface->mesh, corner_previous(corner));
    const vec3s e1 = part_across(glms_vec3_sub(next->position, vertex->position), vertex->normal);
    const vec3s e2 =
        part_across(glms_vec3_sub(previous->position, vertex->position), vertex->normal);
    const vec3s along_u = glms_vec3_sub(glms_vec3_scale(e1, previous->uv.y - vertex->uv.y),
                                        glms_vec3_scale(e2, next->uv.y - vertex->uv.y));
    const int sign = surface->hands[corner / 3] / 2;
    return glms_vec3_scale(direction_of(along_u), (float)sign * angle_between(e1, e2));
}

static void tangent_store(const void *context, uint32_t corner, vec3s sum)
{
    const Surface *surface = context;
    corner_vertex(surface->mesh, corner)->tangent = sum;
    corner_vertex(surface->mesh, corner)->handedness = surface->hands[corner / 3] > 0 ? 1 : -1;
}

/* Where more than two triangles meet at an edge, as on a sheet with two sides, only their vertices
 * tell which belong together. */
static bool turns_untangle(Draft *draft, Error *error)
{
    free(draft->points);
    draft->points = memory_alloc(draft->mesh->vertex_count, sizeof(uint32_t), error);
    for (uint32_t i = 0; draft->points && i < draft->mesh->vertex_count; i++)
        draft->points[i] = i;
    return draft->points && draft_find_turns(draft, error);
}

bool draft_make_tangents(Draft *draft, Error *error)
{
    if (draft->tangled && !turns_untangle(draft, error))
        return false;
    const uint32_t triangles = draft->mesh->index_count / 3;
    const Surface surface = {draft->mesh, memory_alloc(triangles, 1, error)};
    if (!surface.hands)
        return false;
#pragma omp parallel for if (triangles >= DRAFT_THREADS_FROM)
    for (uint32_t i = 0; i < triangles; i++)
        surface.hands[i] = (int8_t)(2 * triangle_handedness(draft->mesh, i));
    for (uint32_t i = 0; i < triangles; i++)
        if (surface.hands[i] == 0)
            surface.hands[i] = handedness_borrow(draft, surface.hands, i);
    const FanSum sum = {LACKS_TANGENTS, &surface, edge_joins, corner_term, tangent_store};
    const bool ok = draft_sum_fans(draft, &sum, error);
    free(surface.hands);
    return ok;
}
