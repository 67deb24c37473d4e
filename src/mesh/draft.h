/* A mesh on its way from a file to the renderers, and the steps that complete it.
 *
 * A corner is a place in mesh->indices, so corner / 3 is its triangle. A corner's neighbour is the
 * next corner anticlockwise round the same position, across a shared edge. */
#ifndef EMBM_MESH_DRAFT_H
#define EMBM_MESH_DRAFT_H

#include <cglm/struct.h>
#include <float.h>

#include "mesh/mesh.h"

#define NO_INDEX UINT32_MAX

/* Fewer vertices or triangles than this do not repay waking a thread. */
enum { DRAFT_THREAD_SHARE = 10000 };

typedef enum { LACKS_NOTHING = 0, LACKS_NORMALS = 1, LACKS_UVS = 2, LACKS_TANGENTS = 4 } Lack;

/* Which corners use a vertex during one step: see draft_claim(). */
typedef struct {
    uint32_t label;
    uint32_t next; /* a copy of this vertex that has another label */
} Claim;

typedef struct {
    Mesh *mesh;
    uint32_t vertex_capacity;
    size_t non_finite;    /* triangles left out for a NaN or infinite corner */
    uint32_t *points;     /* for each vertex, the lowest index of a vertex at the same position */
    uint32_t *neighbours; /* for each corner: its neighbour, or NO_INDEX at an open edge */
    bool non_manifold;    /* an edge has more than two triangles, which are paired in their order */
    uint8_t *lacks;       /* for each triangle, its Lack bits */
    Claim *claims;        /* for each vertex */
} Draft;

/* Frees everything except the mesh. */
void draft_free(Draft *draft);

/* Takes a draft with vertices, indices, parts and points, in which a missing normal or tangent is
 * zero and a missing uv NaN. Centres it, scales it to radius 1, and makes whatever it lacks.
 * A part with needs_back is double-sided in a mesh whose back faces are not drawn, so it gets a
 * second set of triangles that face the other way. */
bool draft_complete(Draft *draft, Error *error);

/* The rest serves the steps of draft_complete(). */

/* Starts a step that gives new values to the triangles with this lack. */
void draft_claims_begin(Draft *draft, Lack lack);

/* Returns the vertex in which to store a corner's new values. Corners with the same label go on
 * sharing their vertex. The vertex is copied if a corner with another label, or a triangle outside
 * this step, uses it too. This may move mesh->vertices. */
Vertex *draft_claim(Draft *draft, uint32_t corner, uint32_t label, Error *error);

/* A fan is a run of corners that follow each other round one position. */
typedef struct {
    Lack lack; /* of the triangles that get new values */
    const void *context;
    bool (*joins)(const void *context, uint32_t corner, uint32_t neighbour); /* in one fan? */
    vec3s (*term)(const void *context, uint32_t corner);
    void (*store)(const void *context, uint32_t corner, vec3s sum); /* into the corner's vertex */
    const int8_t *go_first; /* NULL, or non-zero for the triangles whose fans are gathered first */
} FanSum;

/* Gives each fan vertices of its own, and stores in them the sum of its corners' terms. */
bool draft_sum_fans(Draft *draft, const FanSum *sum, Error *error);

bool draft_find_neighbours(Draft *draft, Error *error);

/* Sets mesh->closed: every edge has its opposite, and every shell a positive volume. */
bool draft_find_closed(Draft *draft, Error *error);

bool draft_make_normals(Draft *draft, Error *error);
bool draft_make_uvs(Draft *draft, Error *error);
bool draft_make_tangents(Draft *draft, Error *error);

static inline uint32_t corner_next(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t corner_previous(uint32_t corner)
{
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

static inline Vertex *corner_vertex(const Mesh *mesh, uint32_t corner)
{
    return &mesh->vertices[mesh->indices[corner]];
}

/* The unit vector, or zero if `vector` is zero or not finite. */
static inline vec3s direction_of(vec3s vector)
{
    const float square = glms_vec3_norm2(vector);
    const bool usable = square >= FLT_MIN && square <= FLT_MAX;
    return usable ? glms_vec3_scale(vector, 1 / sqrtf(square)) : (vec3s){{0, 0, 0}};
}

/* Normals take the cofactor matrix: the inverse transpose times the determinant, which exists even
 * for a transform that flattens. `mirror` becomes the determinant's sign, and the result is
 * multiplied by that sign. */
static inline mat3s normal_matrix(mat3s linear, float *mirror)
{
    *mirror = glms_mat3_det(linear) < 0 ? -1 : 1;
    mat3s cofactors;
    for (int i = 0; i < 3; i++)
        cofactors.col[i] = glms_vec3_scale(
            glms_vec3_cross(linear.col[(i + 1) % 3], linear.col[(i + 2) % 3]), *mirror);
    return cofactors;
}

/* The part of `vector` that is perpendicular to the unit vector `normal`. */
static inline vec3s perpendicular_part(vec3s vector, vec3s normal)
{
    return glms_vec3_muladds(normal, -glms_vec3_dot(vector, normal), vector);
}

/* From 0 to pi, within 1e-4 (Abramowitz and Stegun, 4.4.45); 0 if a vector is zero. */
static inline float angle_between(vec3s a, vec3s b)
{
    const float lengths = sqrtf(glms_vec3_norm2(a) * glms_vec3_norm2(b));
    const float cosine = lengths > 0 ? glms_vec3_dot(a, b) / lengths : 1;
    const float x = glm_min(fabsf(cosine), 1);
    const float acute =
        sqrtf(1 - x) * (1.5707288f + x * (-0.2121144f + x * (0.0742610f - x * 0.0187293f)));
    return cosine < 0 ? GLM_PIf - acute : acute;
}

/* The normal of an anticlockwise triangle, as long as twice its area. */
static inline vec3s area_vector(vec3s a, vec3s b, vec3s c)
{
    return glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
}

static inline vec3s triangle_area_vector(const Mesh *mesh, uint32_t triangle)
{
    return area_vector(corner_vertex(mesh, 3 * triangle)->position,
                       corner_vertex(mesh, 3 * triangle + 1)->position,
                       corner_vertex(mesh, 3 * triangle + 2)->position);
}

#endif
