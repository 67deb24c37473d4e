/* Texture coordinates for triangles that have none. Each triangle is projected onto the side of a
 * box that it faces, so that no shape has a pole, a smeared seam or a mirrored picture. A ball, on
 * which the box's edges would show, is mapped like the built-in sphere between its polar caps. */
#include "base/memory.h"
#include "mesh/draft.h"

#define TILE_SIDE 0.55f

typedef struct {
    vec3s right, up;
} BoxSide;

/* Facing +x, -x, +y, -y, +z and -z, upright as on the built-in cube. */
static const BoxSide sides[] = {
    {{{0, 0, -1}}, {{0, 1, 0}}}, {{{0, 0, 1}}, {{0, 1, 0}}}, {{{1, 0, 0}}, {{0, 0, -1}}},
    {{{1, 0, 0}}, {{0, 0, 1}}},  {{{1, 0, 0}}, {{0, 1, 0}}}, {{{-1, 0, 0}}, {{0, 1, 0}}},
};

/* A chart is one projection: an index of `sides`, or one of these two. */
enum { CHART_GLOBE = COUNT_OF(sides), CHART_GLOBE_SEAM };

static uint32_t side_facing(vec3s direction)
{
    const float x = fabsf(direction.x), y = fabsf(direction.y), z = fabsf(direction.z);
    const uint32_t axis = z >= x && z >= y ? 2 : y > x;
    return 2 * axis + (direction.raw[axis] < 0);
}

/* Choosing the side by the smooth normals gives less ragged borders. The flat normal decides where
 * that side would see the triangle nearly edge-on. */
static uint32_t triangle_side(const Mesh *mesh, uint32_t triangle)
{
    const float least_cosine = 0.4f;
    vec3s smooth = {{0, 0, 0}};
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        smooth = glms_vec3_add(smooth, corner_vertex(mesh, corner)->normal);
    const vec3s area = triangle_area_vector(mesh, triangle);
    const uint32_t side = side_facing(smooth);
    const float shadow = side % 2 ? -area.raw[side / 2] : area.raw[side / 2];
    return shadow >= least_cosine * glms_vec3_norm(area) ? side : side_facing(area);
}

static bool triangle_faces_outwards(const Mesh *mesh, uint32_t triangle)
{
    const float least_cosine = 0.9f, least_radius = 0.8f;
    const vec3s area = triangle_area_vector(mesh, triangle);
    const vec3s at = corner_vertex(mesh, 3 * triangle)->position;
    const float radius = glms_vec3_norm(at);
    return radius > least_radius &&
           glms_vec3_dot(area, at) > least_cosine * glms_vec3_norm(area) * radius;
}

/* Judges by a sample of the triangles. */
static bool mesh_is_ball(const Draft *draft)
{
    enum { SAMPLES = 4096 };
    const uint32_t triangles = draft->mesh->index_count / 3;
    float whole = 0, rounded = 0;
    for (uint32_t i = 0; i < triangles; i += (triangles / SAMPLES) | 1) {
        const float area = glms_vec3_norm(triangle_area_vector(draft->mesh, i));
        whole += area;
        rounded += triangle_faces_outwards(draft->mesh, i) ? area : 0;
    }
    return rounded > 0.8f * whole;
}

static uint32_t triangle_chart(const Mesh *mesh, uint32_t triangle, bool ball)
{
    const float cap_height = 0.96f;
    if (!ball || !triangle_faces_outwards(mesh, triangle))
        return triangle_side(mesh, triangle);
    bool in_cap = false, left = true;
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const vec3s at = corner_vertex(mesh, corner)->position;
        in_cap |= fabsf(at.y) > cap_height * glms_vec3_norm(at);
        left &= at.x < 0;
    }
    return in_cap ? triangle_side(mesh, triangle) : left ? CHART_GLOBE_SEAM : CHART_GLOBE;
}

/* The globe's u runs from -1 to 1, and on past 1 in the half where it would jump. */
static vec2s chart_uv(uint32_t chart, vec3s at, float half_side)
{
    if (chart < CHART_GLOBE)
        return (vec2s){{0.5f + 0.5f * glms_vec3_dot(at, sides[chart].right) / half_side,
                        0.5f + 0.5f * glms_vec3_dot(at, sides[chart].up) / half_side}};
    const float u = atan2f(-at.z, at.x) / GLM_PIf;
    return (vec2s){{chart == CHART_GLOBE_SEAM && u < 0 ? u + 2 : u,
                    atan2f(hypotf(at.x, at.z), -at.y) / GLM_PIf}};
}

static float mesh_half_side(const Mesh *mesh)
{
    float half_side = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        for (int axis = 0; axis < 3; axis++)
            half_side = glm_max(half_side, fabsf(mesh->vertices[i].position.raw[axis]));
    return half_side;
}

bool draft_make_uvs(Draft *draft, Error *error)
{
    Mesh *mesh = draft->mesh;
    const bool ball = mesh_is_ball(draft);
    const float half_side = mesh_half_side(mesh);
    bool file_has_uvs = false;
    draft_claims_begin(draft, LACKS_UVS);
    for (uint32_t triangle = 0; triangle < mesh->index_count / 3; triangle++) {
        if (!(draft->lacks[triangle] & LACKS_UVS)) {
            file_has_uvs = true;
            continue;
        }
        const uint32_t chart = triangle_chart(mesh, triangle, ball);
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
            if (!draft_claim(draft, corner, chart, error))
                return false;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (draft->claims[i].label <= CHART_GLOBE_SEAM)
            mesh->vertices[i].uv =
                chart_uv(draft->claims[i].label, mesh->vertices[i].position, half_side);
    if (!file_has_uvs)
        mesh->tiles.x = mesh->tiles.y = roundf(2 * half_side / TILE_SIDE);
    return true;
}
