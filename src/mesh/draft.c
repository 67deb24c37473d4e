#include "mesh/draft.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"

#define LABEL_NONE UINT32_MAX
#define LABEL_KEPT (UINT32_MAX - 1)

/* Only so many copies of a vertex are searched for a label, so that the time stays linear. */
enum { COPIES_SEARCHED = 8 };

void draft_free(Draft *draft)
{
    free(draft->points);
    free(draft->neighbours);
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

static void triangles_survey(void *job, int first, int end)
{
    Draft *draft = job;
    for (int triangle = first; triangle < end; triangle++)
        draft->lacks[triangle] = triangle_lacks(draft->mesh, (uint32_t)triangle);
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
    parallel_ranges((int)triangles, DRAFT_THREAD_SHARE, triangles_survey, draft);
    for (uint32_t triangle = 0; triangle < triangles; triangle++)
        all |= draft->lacks[triangle];
    *lacking = all;
    return true;
}

/* Where nothing gave the tangent a direction, any perpendicular to the normal serves. */
static void vertex_finish(Vertex *vertex)
{
    vec3s tangent = perpendicular_part(direction_of(vertex->tangent), vertex->normal);
    if (glms_vec3_norm2(tangent) < 1e-4f) {
        const bool along_x = fabsf(vertex->normal.x) > 0.9f;
        tangent =
            perpendicular_part(along_x ? (vec3s){{0, 0, -1}} : (vec3s){{1, 0, 0}}, vertex->normal);
    }
    vertex->tangent = direction_of(tangent);
    vertex->handedness = vertex->handedness < 0 ? -1 : 1;
    vertex->uv2 = isnan(vertex->uv2.x) ? vertex->uv : vertex->uv2;
}

/* The shaders light a back face with its bumped normal reversed, so the whole basis is reversed. */
static bool part_add_back(Draft *draft, const Part *part, Error *error)
{
    Mesh *mesh = draft->mesh;
    Part *added = &mesh->parts[mesh->part_count++];
    *added = *part;
    added->first = mesh->index_count;
    for (uint32_t i = 0; i < part->count; i++) {
        const uint32_t front = mesh->indices[part->first + part->count - 1 - i];
        mesh->indices[mesh->index_count] = front;
        Vertex *back = draft_claim(draft, mesh->index_count++, 0, error);
        if (!back)
            return false;
        back->normal = glms_vec3_negate(mesh->vertices[front].normal);
        back->tangent = glms_vec3_negate(mesh->vertices[front].tangent);
        back->handedness = -mesh->vertices[front].handedness;
    }
    return true;
}

static bool draft_add_backs(Draft *draft, Error *error)
{
    Mesh *mesh = draft->mesh;
    const int fronts = mesh->part_count;
    uint32_t corners = mesh->index_count;
    for (int i = 0; i < fronts; i++)
        corners += mesh->parts[i].needs_back ? mesh->parts[i].count : 0;
    if (corners == mesh->index_count)
        return true;
    if (corners / 3 > MESH_TRIANGLE_LIMIT)
        return FAIL(error, "is over the limit of triangles, counting double-sided ones twice");
    uint32_t *indices = memory_resize(mesh->indices, corners, sizeof *indices, error);
    mesh->indices = indices ? indices : mesh->indices;
    Part *parts = memory_resize(mesh->parts, 2 * (uint64_t)fronts, sizeof *parts, error);
    mesh->parts = parts ? parts : mesh->parts;
    bool ok = indices && parts;
    draft_claims_begin(draft, LACKS_NOTHING);
    for (int i = 0; ok && i < fronts; i++)
        ok = !parts[i].needs_back || part_add_back(draft, &parts[i], error);
    return ok;
}

static void vertices_finish(void *vertices, int first, int end)
{
    for (int i = first; i < end; i++)
        vertex_finish((Vertex *)vertices + i);
}

bool draft_complete(Draft *draft, Error *error)
{
    Mesh *mesh = draft->mesh;
    mesh->tiles = (vec2s){{1, 1}};
    mesh->serial = serial_next();
    unsigned lacking = 0;
    if (!draft_survey(draft, &lacking, error) ||
        ((lacking || !mesh->closed) && !draft_find_neighbours(draft, error)) ||
        (!mesh->closed && !draft_find_closed(draft, error)) ||
        (lacking & LACKS_NORMALS && !draft_make_normals(draft, error)) ||
        (lacking & LACKS_UVS && !draft_make_uvs(draft, error)) ||
        (lacking & LACKS_TANGENTS && !draft_make_tangents(draft, error)))
        return false;
    parallel_ranges((int)mesh->vertex_count, DRAFT_THREAD_SHARE, vertices_finish, mesh->vertices);
    if (!draft_add_backs(draft, error))
        return false;
    Vertex *fitted = memory_resize(mesh->vertices, mesh->vertex_count, sizeof *fitted, error);
    mesh->vertices = fitted ? fitted : mesh->vertices;
    return true;
}

void draft_claims_begin(Draft *draft, Lack lack)
{
    const Mesh *mesh = draft->mesh;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        draft->claims[i] = (Claim){LABEL_NONE, NO_INDEX};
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

/* The corner whose neighbour is `corner`, or NO_INDEX. */
static uint32_t neighbour_clockwise(const Draft *draft, uint32_t corner)
{
    const uint32_t across = draft->neighbours[corner_next(corner)];
    return across == NO_INDEX ? NO_INDEX : corner_next(across);
}

/* Gathers the fan on both sides of `seed`, and stores its sum. */
static bool fan_sum(Draft *draft, const FanSum *sum, uint32_t seed, bool *done, Error *error)
{
    vec3s total = sum->term(sum->context, seed);
    uint32_t ends[2] = {seed, seed}, count = 1;
    done[seed] = true;
    for (int back = 0; back < 2; back++) {
        for (;; count++) {
            const uint32_t at = ends[back],
                           next = back ? neighbour_clockwise(draft, at) : draft->neighbours[at];
            if (next == NO_INDEX || done[next] || !(draft->lacks[next / 3] & sum->lack) ||
                !sum->joins(sum->context, back ? next : at, back ? at : next))
                break;
            total = glms_vec3_add(total, sum->term(sum->context, next));
            done[ends[back] = next] = true;
        }
    }
    const uint32_t *indices = draft->mesh->indices;
    for (uint32_t at = ends[1], last = NO_INDEX; count--;
         last = indices[at], at = draft->neighbours[at]) {
        if (!draft_claim(draft, at, seed, error))
            return false;
        if (indices[at] != last)
            sum->store(sum->context, at, total);
    }
    return true;
}

bool draft_sum_fans(Draft *draft, const FanSum *sum, Error *error)
{
    bool *done = memory_zeroed(draft->mesh->index_count, sizeof *done, error), ok = done;
    draft_claims_begin(draft, sum->lack);
    for (int late = 0; late < 2; late++)
        for (uint32_t seed = 0; ok && seed < draft->mesh->index_count; seed++)
            if (!done[seed] && draft->lacks[seed / 3] & sum->lack &&
                (late || !sum->go_first || sum->go_first[seed / 3]))
                ok = fan_sum(draft, sum, seed, done, error);
    free(done);
    return ok;
}
