/* Texture coordinates for triangles that have none. Each takes those of the side of a box that it
 * faces, so that no shape has a pole, a smeared seam or a mirrored picture. */
#include "scene/mesh_draft.h"

typedef struct {
    vec3s right, up;
} BoxSide;

/* Facing +x, -x, +y, -y, +z and -z, upright as on the built-in cube. */
static const BoxSide sides[] = {
    {{{0, 0, -1}}, {{0, 1, 0}}}, {{{0, 0, 1}}, {{0, 1, 0}}}, {{{1, 0, 0}}, {{0, 0, -1}}},
    {{{1, 0, 0}}, {{0, 0, 1}}},  {{{1, 0, 0}}, {{0, 1, 0}}}, {{{-1, 0, 0}}, {{0, 1, 0}}},
};

static uint32_t side_facing(vec3s direction)
{
    const float x = fabsf(direction.x), y = fabsf(direction.y), z = fabsf(direction.z);
    const uint32_t axis = z >= x && z >= y ? 2 : y > x;
    return 2 * axis + (direction.raw[axis] < 0);
}

/* The smooth normals give a less ragged border, but must not squeeze the triangle. */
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
    if (!draft_claims_begin(draft, LACKS_UVS))
        return true;
    Mesh *mesh = draft->mesh;
    const float scale = 0.5f / mesh_half_side(mesh);
    bool file_has_uvs = false;
    for (uint32_t triangle = 0; triangle < mesh->index_count / 3; triangle++) {
        if (!(draft->lacks[triangle] & LACKS_UVS)) {
            file_has_uvs = true;
            continue;
        }
        const uint32_t side = triangle_side(mesh, triangle);
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            Vertex *vertex = draft_claim(draft, corner, side, error);
            if (!vertex)
                return false;
            vertex->uv.x = 0.5f + scale * glms_vec3_dot(vertex->position, sides[side].right);
            vertex->uv.y = 0.5f + scale * glms_vec3_dot(vertex->position, sides[side].up);
        }
    }
    if (!file_has_uvs)
        mesh->tiles = (vec2s){{2, 2}};
    return true;
}
