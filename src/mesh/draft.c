#include "mesh/draft.h"

#include <stdlib.h>

#include "base/memory.h"

#define LABEL_NONE UINT32_MAX
#define LABEL_KEPT (UINT32_MAX - 1)

/* Copies beyond these are not searched, so that a vertex with countless labels stays cheap. */
enum { COPIES_SEARCHED = 8 };

void draft_free(Draft *draft)
{
    free(draft->points);
    free(draft->turns);
    free(draft->lacks);
    free(draft->claims);
    *draft = (Draft){0};
}

/* In double precision, since a file's coordinates may be anything finite. */
static void mesh_fit_unit_sphere(Mesh *mesh)
{
    vec3s low = mesh->vertices[0].position, high = low;
    for (uint32_t i = 1; i < mesh->vertex_count; i++) {
        low = glms_vec3_minv(low, mesh->vertices[i].position);
        high = glms_vec3_maxv(high, mesh->vertices[i].position);
    }
    double centre[3], farthest = 0;
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = ((double)low.raw[axis] + high.raw[axis]) / 2;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const vec3s at = mesh->vertices[i].position;
        const double x = at.x - centre[0], y = at.y - centre[1], z = at.z - centre[2];
        const double square = x * x + y * y + z * z;
        farthest = square > farthest ? square : farthest;
    }
    const double scale = 1 / sqrt(farthest);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        float *at = mesh->vertices[i].position.raw;
        for (int axis = 0; axis < 3; axis++)
            at[axis] = (float)((at[axis] - centre[axis]) * scale);
    }
    mesh->radius = 1;
}

/* Normals are of no use if one is missing, or if none points out of the triangle's front. */
static uint8_t triangle_lacks(const Mesh *mesh, uint32_t triangle)
{
    const float least_cosine = 1e-3f;
    const vec3s area = triangle_area_vector(mesh, triangle);
    float facing = -FLT_MAX;
    unsigned lacks = 0;
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const Vertex *vertex = corner_vertex(mesh, corner);
        lacks |= glms_vec3_norm2(vertex->normal) == 0 ? LACKS_NORMALS : 0;
        lacks |= isnan(vertex->uv.x) ? LACKS_UVS : 0;
        lacks |= vertex->handedness == 0 ? LACKS_TANGENTS : 0;
        facing = glm_max(facing, glms_vec3_dot(vertex->normal, area));
    }
    if (facing < least_cosine * glms_vec3_norm(area))
        lacks |= LACKS_NORMALS;
    return (uint8_t)(lacks ? lacks | LACKS_TANGENTS : 0);
}

/* Whether some triangle is wider than rounding alone would make it. The mesh has radius 1. */
static bool mesh_has_area(const Mesh *mesh)
{
    for (uint32_t corner = 0; corner < mesh->index_count; corner += 3) {
        const vec3s a = corner_vertex(mesh, corner)->position;
        const float sides = glms_vec3_distance(a, corner_vertex(mesh, corner + 1)->position) +
                            glms_vec3_distance(a, corner_vertex(mesh, corner + 2)->position);
        if (glms_vec3_norm(triangle_area_vector(mesh, corner / 3)) > 4 * FLT_EPSILON * sides)
            return true;
    }
    return false;
}

/* `lacking` gets the Lack bits of all the triangles. */
static bool draft_survey(Draft *draft, unsigned *lacking, Error *error)
{
    Mesh *mesh = draft->mesh;
    const uint32_t triangles = mesh->index_count / 3;
    draft->lacks = memory_alloc(triangles, 1, error);
    draft->claims = memory_alloc(draft->vertex_capacity, sizeof(Claim), error);
    if (!draft->lacks || !draft->claims)
        return false;
    mesh_fit_unit_sphere(mesh);
    if (!mesh_has_area(mesh))
        return FAIL(error, "has nothing to draw: each triangle has no area");
    unsigned all = 0;
#pragma omp parallel for reduction(| : all) if (triangles >= DRAFT_THREADS_FROM)
    for (uint32_t triangle = 0; triangle < triangles; triangle++)
        all |= draft->lacks[triangle] = triangle_lacks(mesh, triangle);
    *lacking = all;
    return true;
}

/* Where nothing gave the tangent a direction, any one across the normal serves. */
static void vertex_finish(Vertex *vertex)
{
    vec3s tangent = part_across(direction_of(vertex->tangent), vertex->normal);
    if (glms_vec3_norm2(tangent) < 1e-4f) {
        const bool along_x = fabsf(vertex->normal.x) > 0.9f;
        tangent = part_across(along_x ? (vec3s){{0, 0, -1}} : (vec3s){{1, 0, 0}}, vertex->normal);
    }
    vertex->tangent = direction_of(tangent);
    vertex->handedness = vertex->handedness < 0 ? -1 : 1;
    vertex->uv2 = isnan(vertex->uv2.x) ? vertex->uv : vertex->uv2;
}

bool draft_complete(Draft *draft, Error *error)
{
    Mesh *mesh = draft->mesh;
    mesh->tiles = (vec2s){{1, 1}};
    mesh->serial = serial_next();
    unsigned lacking = 0;
    if (!draft_survey(draft, &lacking, error) ||
        ((lacking || !mesh->closed) && !draft_find_turns(draft, error)) ||
        (!mesh->closed && !draft_find_closed(draft, error)) ||
        (lacking & LACKS_NORMALS && !draft_make_normals(draft, error)) ||
        (lacking & LACKS_UVS && !draft_make_uvs(draft, error)) ||
        (lacking & LACKS_TANGENTS && !draft_make_tangents(draft, error)))
        return false;
#pragma omp parallel for if (mesh->vertex_count >= DRAFT_THREADS_FROM)
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        vertex_finish(&mesh->vertices[i]);
    Vertex *fitted = memory_resize(mesh->vertices, mesh->vertex_count, sizeof *fitted, error);
    mesh->vertices = fitted ? fitted : mesh->vertices;
    return true;
}

void draft_claims_begin(Draft *draft, Lack lack)
{
    const Mesh *mesh = draft->mesh;
    uint32_t lacking = 0;
    for (uint32_t triangle = 0; triangle < mesh->index_count / 3; triangle++)
        lacking += (draft->lacks[triangle] & lack) != 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        draft->claims[i] = (Claim){LABEL_NONE, NO_INDEX};
    if (lacking < mesh->index_count / 3)
        for (uint32_t corner = 0; corner < mesh->index_count; corner++)
            if (!(draft->lacks[corner / 3] & lack))
                draft->claims[mesh->indices[corner]].label = LABEL_KEPT;
}

static bool draft_grow(Draft *draft, Error *error)
{
    const uint32_t capacity = draft->vertex_capacity + draft->vertex_capacity / 2;
    Claim *claims = memory_resize(draft->claims, capacity, sizeof *claims, error);
    if (!claims)
        return false;
    draft->claims = claims;
    Vertex *vertices = memory_resize(draft->mesh->vertices, capacity, sizeof *vertices, error);
    if (!vertices)
        return false;
    draft->mesh->vertices = vertices;
    draft->vertex_capacity = capacity;
    return true;
}

Vertex *draft_claim(Draft *draft, uint32_t corner, uint32_t label, Error *error)
{
    Mesh *mesh = draft->mesh;
    const uint32_t original = mesh->indices[corner];
    if (draft->claims[original].label == LABEL_NONE)
        draft->claims[original].label = label;

    uint32_t copy = original;
    for (int searched = 0; searched < COPIES_SEARCHED && copy != NO_INDEX; searched++) {
        if (draft->claims[copy].label == label) {
            mesh->indices[corner] = copy;
            return &mesh->vertices[copy];
        }
        copy = draft->claims[copy].next;
    }

    if (mesh->vertex_count == draft->vertex_capacity && !draft_grow(draft, error))
        return NULL;
    copy = mesh->vertex_count++;
    mesh->vertices[copy] = mesh->vertices[original];
    draft->claims[copy] = (Claim){label, draft->claims[original].next};
    draft->claims[original].next = copy;
    mesh->indices[corner] = copy;
    return &mesh->vertices[copy];
}

/* Bits for each corner. */
enum { FOLLOWS = 1, CLAIMED = 2, FIRST = 4 };

static inline uint32_t fan_next(const Draft *draft, const uint8_t *states, uint32_t corner,
                                uint32_t first)
{
    const uint32_t turn = draft->turns[corner];
    return turn != NO_INDEX && turn != first && states[turn] & FOLLOWS ? turn : NO_INDEX;
}

/* Claims the vertices of each fan that can start at a corner in this state. */
static bool fans_claim(Draft *draft, Lack lack, uint8_t *states, uint8_t start, Error *error)
{
    for (uint32_t first = 0; first < draft->mesh->index_count; first++) {
        if (states[first] != start || !(draft->lacks[first / 3] & lack))
            continue;
        states[first] |= FIRST;
        for (uint32_t at = first; at != NO_INDEX; at = fan_next(draft, states, at, first)) {
            states[at] |= CLAIMED;
            if (!draft_claim(draft, at, first, error))
                return false;
        }
    }
    return true;
}

bool draft_sum_fans(Draft *draft, const FanSum *sum, Error *error)
{
    const uint32_t corners = draft->mesh->index_count;
    uint8_t *states = memory_zeroed(corners, 1, error);
    if (!states)
        return false;
#pragma omp parallel for if (corners >= 3 * DRAFT_THREADS_FROM)
    for (uint32_t corner = 0; corner < corners; corner++) {
        const uint32_t turn = draft->turns[corner];
        if (turn != NO_INDEX && draft->lacks[corner / 3] & draft->lacks[turn / 3] & sum->lack &&
            sum->joins(sum->context, corner, turn))
            states[turn] = FOLLOWS;
    }

    /* Fans with a first corner come first. What is left are whole rings. */
    draft_claims_begin(draft, sum->lack);
    const bool ok = fans_claim(draft, sum->lack, states, 0, error) &&
                    fans_claim(draft, sum->lack, states, FOLLOWS, error);
#pragma omp parallel for if (corners >= 3 * DRAFT_THREADS_FROM)
    for (uint32_t first = 0; first < corners; first++) {
        if (!ok || !(states[first] & FIRST))
            continue;
        vec3s total = {{0, 0, 0}};
        for (uint32_t at = first; at != NO_INDEX; at = fan_next(draft, states, at, first))
            total = glms_vec3_add(total, sum->term(sum->context, at));
        for (uint32_t at = first, last = NO_INDEX; at != NO_INDEX;
             last = draft->mesh->indices[at], at = fan_next(draft, states, at, first))
            if (draft->mesh->indices[at] != last)
                sum->store(sum->context, at, total);
    }
    free(states);
    return ok;
}
