#include "mesh/draft.h"

#include <stdlib.h>

#include "base/memory.h"

#define LABEL_NONE UINT32_MAX
#define LABEL_KEPT (UINT32_MAX - 1)

/* Copies beyond these are not searched, so that a vertex with countless labels stays cheap. */
enum { COPIES_SEARCHED = 8 };

void draft_free(Draft *draft)
{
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

bool draft_survey(Draft *draft, Error *error)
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
#pragma omp parallel for if (triangles >= DRAFT_THREADS_FROM)
    for (uint32_t triangle = 0; triangle < triangles; triangle++)
        draft->lacks[triangle] = triangle_lacks(mesh, triangle);
    return true;
}

bool draft_claims_begin(Draft *draft, Lack lack)
{
    const Mesh *mesh = draft->mesh;
    uint32_t lacking = 0;
    for (uint32_t triangle = 0; triangle < mesh->index_count / 3; triangle++)
        lacking += (draft->lacks[triangle] & lack) != 0;
    if (lacking == 0)
        return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        draft->claims[i] = (Claim){LABEL_NONE, NO_INDEX};
    if (lacking < mesh->index_count / 3)
        for (uint32_t corner = 0; corner < mesh->index_count; corner++)
            if (!(draft->lacks[corner / 3] & lack))
                draft->claims[mesh->indices[corner]].label = LABEL_KEPT;
    return true;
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
