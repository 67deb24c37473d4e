/* Normals for triangles that have none: smooth, except across creases. */
#include <stdlib.h>

#include "base/memory.h"
#include "mesh/draft.h"

#define CREASE_COSINE 0.766f /* 40 degrees: a chamfer is a crease, a ten-sided tube is round */

/* Weighting by angle makes the result independent of how a polygon was split. Weighting by area as
 * well keeps a large flat face flat beside a small rounded edge. */
typedef struct {
    vec3s normal;
    float weights[3];
} Facet;

typedef struct {
    const Mesh *mesh;
    Facet *facets;
} Smoother;

static Facet facet_of(const Mesh *mesh, uint32_t triangle)
{
    const vec3s a = corner_vertex(mesh, 3 * triangle)->position,
                b = corner_vertex(mesh, 3 * triangle + 1)->position,
                c = corner_vertex(mesh, 3 * triangle + 2)->position;
    const vec3s area = area_vector(a, b, c);
    const float size = glms_vec3_norm(area);
    const float at_a = angle_between(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
    const float at_b = angle_between(glms_vec3_sub(a, b), glms_vec3_sub(c, b));
    const float at_c = glm_max(GLM_PIf - at_a - at_b, 0);
    return (Facet){direction_of(area), {size * at_a, size * at_b, size * at_c}};
}

static bool edge_is_smooth(const void *context, uint32_t corner, uint32_t neighbour)
{
    const Facet *facets = ((const Smoother *)context)->facets;
    return glms_vec3_dot(facets[corner / 3].normal, facets[neighbour / 3].normal) > CREASE_COSINE;
}

static vec3s corner_term(const void *context, uint32_t corner)
{
    const Facet *facet = &((const Smoother *)context)->facets[corner / 3];
    return glms_vec3_scale(facet->normal, facet->weights[corner % 3]);
}

/* A triangle with no area has no pixels, so any normal serves there. */
static void normal_store(const void *context, uint32_t corner, vec3s sum)
{
    const Smoother *smoother = context;
    vec3s normal = direction_of(sum);
    normal = glms_vec3_norm2(normal) > 0 ? normal : smoother->facets[corner / 3].normal;
    corner_vertex(smoother->mesh, corner)->normal =
        glms_vec3_norm2(normal) > 0 ? normal : (vec3s){{0, 0, 1}};
}

bool draft_make_normals(Draft *draft, Error *error)
{
    const uint32_t triangles = draft->mesh->index_count / 3;
    Smoother smoother = {draft->mesh, memory_alloc(triangles, sizeof(Facet), error)};
    if (!smoother.facets)
        return false;
    for (uint32_t i = 0; i < triangles; i++)
        smoother.facets[i] = facet_of(draft->mesh, i);
    const FanSum sum = {LACKS_NORMALS, &smoother, edge_is_smooth, corner_term, normal_store, NULL};
    const bool ok = draft_sum_fans(draft, &sum, error);
    free(smoother.facets);
    return ok;
}
