/* Normals for triangles that have none: smooth, except across creases. */
#include <stdlib.h>

#include "base/memory.h"
#include "mesh/draft.h"

#define CREASE_COSINE 0.766f /* 40 degrees: a chamfer is a crease, a ten-sided tube is round */

/* Weighing by angle makes the result independent of how a polygon was split. Weighing by area as
 * well keeps a large flat face flat beside a small rounded edge. */
typedef struct {
    vec3s normal;
    float weights[3];
} Facet;

typedef enum { CORNER_FIRST, CORNER_FOLLOWS, CORNER_DONE } CornerState;

typedef struct {
    Draft *draft;
    Facet *facets;
    uint8_t *states;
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

/* Cuts the turns at creases. A triangle that keeps its own normals has a zero facet, so all its
 * edges count as creases. */
static void creases_cut(const Smoother *smoother)
{
    const Draft *draft = smoother->draft;
    const uint32_t triangles = draft->mesh->index_count / 3;
#pragma omp parallel if (triangles >= DRAFT_THREADS_FROM)
    {
#pragma omp for
        for (uint32_t i = 0; i < triangles; i++)
            smoother->facets[i] =
                draft->lacks[i] & LACKS_NORMALS ? facet_of(draft->mesh, i) : (Facet){0};
#pragma omp for
        for (uint32_t corner = 0; corner < 3 * triangles; corner++) {
            const uint32_t turn = draft->turns[corner];
            if (turn != NO_INDEX &&
                glms_vec3_dot(smoother->facets[corner / 3].normal,
                              smoother->facets[turn / 3].normal) > CREASE_COSINE)
                smoother->states[turn] = CORNER_FOLLOWS;
            else
                draft->turns[corner] = NO_INDEX;
        }
    }
}

static uint32_t fan_next(const Smoother *smoother, uint32_t corner, uint32_t first)
{
    const uint32_t turn = smoother->draft->turns[corner];
    return turn == first ? NO_INDEX : turn;
}

static vec3s fan_normal(const Smoother *smoother, uint32_t first)
{
    vec3s sum = {{0, 0, 0}};
    for (uint32_t corner = first; corner != NO_INDEX; corner = fan_next(smoother, corner, first)) {
        const Facet *facet = &smoother->facets[corner / 3];
        sum = glms_vec3_muladds(facet->normal, facet->weights[corner % 3], sum);
    }
    const vec3s normal = direction_of(sum), own = smoother->facets[first / 3].normal;
    if (glms_vec3_norm2(normal) > 0)
        return normal;
    return glms_vec3_norm2(own) > 0 ? own : (vec3s){{0, 0, 1}}; /* no area, so no pixels */
}

/* Gives one normal to each run of corners that starts at a corner in this state. */
static bool fans_smooth(const Smoother *smoother, CornerState start, Error *error)
{
    Draft *draft = smoother->draft;
    for (uint32_t first = 0; first < draft->mesh->index_count; first++) {
        if (smoother->states[first] != start || !(draft->lacks[first / 3] & LACKS_NORMALS))
            continue;
        const vec3s normal = fan_normal(smoother, first);
        for (uint32_t at = first; at != NO_INDEX; at = fan_next(smoother, at, first)) {
            Vertex *vertex = draft_claim(draft, at, first, error);
            if (!vertex)
                return false;
            vertex->normal = normal;
            smoother->states[at] = CORNER_DONE;
        }
    }
    return true;
}

bool draft_make_normals(Draft *draft, Error *error)
{
    if (!draft_claims_begin(draft, LACKS_NORMALS))
        return true;
    const Smoother smoother = {
        draft,
        memory_alloc(draft->mesh->index_count / 3, sizeof(Facet), error),
        memory_zeroed(draft->mesh->index_count, 1, error),
    };
    bool ok = smoother.facets && smoother.states;
    if (ok) {
        creases_cut(&smoother);
        /* Runs from crease to crease come first. What is left are whole rings. */
        ok = fans_smooth(&smoother, CORNER_FIRST, error) &&
             fans_smooth(&smoother, CORNER_FOLLOWS, error);
    }
    free(smoother.facets);
    free(smoother.states);
    return ok;
}
