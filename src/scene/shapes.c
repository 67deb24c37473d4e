/* The built-in shapes. Each is a few sheets: grids over (s, t) from 0 to 1, on which s runs right
 * and t runs up as seen from outside. */
#include <cglm/struct.h>
#include <math.h>

#include "base/memory.h"
#include "scene/mesh.h"

const char *const shape_names[] = {"sphere", "torus", "cube", "plane", "teapot", NULL};

typedef struct {
    Vertex (*vertex_at)(int sheet, double s, double t);
    int sheets, columns, rows;
    vec2s tiles;
    bool closed;
} Surface;

typedef struct {
    float cos, sin;
} Turn;

/* Exact at each quarter turn, so that the two sides of a seam meet to the bit. */
static Turn turn_of(double turns)
{
    double cosine = cos(2 * GLM_PI * turns), sine = sin(2 * GLM_PI * turns);
    return (Turn){fabs(cosine) < 1e-9 ? 0 : (float)cosine, fabs(sine) < 1e-9 ? 0 : (float)sine};
}

static Vertex sphere_vertex(int sheet, double s, double t)
{
    (void)sheet;
    Turn around = turn_of(s), up = turn_of(t / 2);
    vec3s point = {{up.sin * around.cos, -up.cos, -up.sin * around.sin}};
    return (Vertex){point, point, {{-around.sin, 0, -around.cos}}, 1, {{(float)s, (float)t}}};
}

/* The ring faces the camera. s runs clockwise from the top, and t from the hole over the front. */
static Vertex torus_vertex(int sheet, double s, double t)
{
    (void)sheet;
    const float ring_radius = 0.75f, tube_radius = 0.35f;
    Turn ring = turn_of(s), tube = turn_of(t);
    vec3s centre = {{ring_radius * ring.sin, ring_radius * ring.cos, 0}};
    vec3s normal = {{-tube.cos * ring.sin, -tube.cos * ring.cos, tube.sin}};
    vec3s point = glms_vec3_add(centre, glms_vec3_scale(normal, tube_radius));
    return (Vertex){point, normal, {{ring.cos, -ring.sin, 0}}, 1, {{(float)s, (float)t}}};
}

static Vertex cube_vertex(int sheet, double s, double t)
{
    static const struct {
        vec3s normal, right;
    } faces[] = {
        {{{0, 0, 1}}, {{1, 0, 0}}},  {{{1, 0, 0}}, {{0, 0, -1}}}, {{{0, 0, -1}}, {{-1, 0, 0}}},
        {{{-1, 0, 0}}, {{0, 0, 1}}}, {{{0, 1, 0}}, {{1, 0, 0}}},  {{{0, -1, 0}}, {{1, 0, 0}}},
    };
    const float half_side = 0.65f;
    vec3s normal = faces[sheet].normal, right = faces[sheet].right;
    vec3s point = glms_vec3_muladds(right, (float)(2 * s - 1), normal);
    point = glms_vec3_muladds(glms_vec3_cross(normal, right), (float)(2 * t - 1), point);
    return (Vertex){glms_vec3_scale(point, half_side), normal, right, 1, {{(float)s, (float)t}}};
}

static Vertex plane_vertex(int sheet, double s, double t)
{
    (void)sheet;
    vec3s point = {{(float)(2 * s - 1), (float)(2 * t - 1), 0}};
    return (Vertex){point, {{0, 0, 1}}, {{1, 0, 0}}, 1, {{(float)s, (float)t}}};
}

static const Surface surfaces[] = {
    [SHAPE_SPHERE] = {sphere_vertex, 1, 64, 32, {{8, 4}}, true},
    [SHAPE_TORUS] = {torus_vertex, 1, 96, 48, {{6, 3}}, true},
    [SHAPE_CUBE] = {cube_vertex, 6, 1, 1, {{2, 2}}, true},
    [SHAPE_PLANE] = {plane_vertex, 1, 1, 1, {{1, 1}}, false},
    [SHAPE_TEAPOT] = {sphere_vertex, 1, 64, 32, {{8, 4}}, true},
};

/* Leaves out the triangles that have no area because an edge of the sheet shrinks to a point. */
static void triangle_add(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    vec3s at_a = mesh->vertices[a].position, at_b = mesh->vertices[b].position,
          at_c = mesh->vertices[c].position;
    if (glms_vec3_eqv(at_a, at_b) || glms_vec3_eqv(at_b, at_c) || glms_vec3_eqv(at_c, at_a))
        return;
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = b;
    mesh->indices[mesh->index_count++] = c;
}

static void sheet_add(Mesh *mesh, const Surface *surface, int sheet)
{
    uint32_t stride = (uint32_t)surface->columns + 1;
    for (int row = 0; row <= surface->rows; row++) {
        for (int column = 0; column <= surface->columns; column++) {
            Vertex vertex = surface->vertex_at(sheet, (double)column / surface->columns,
                                               (double)row / surface->rows);
            vertex.position = glms_vec3_adds(vertex.position, 0); /* -0 becomes 0 */
            mesh->radius = fmaxf(mesh->radius, glms_vec3_norm(vertex.position));

            uint32_t here = mesh->vertex_count++;
            mesh->vertices[here] = vertex;
            if (row > 0 && column > 0) {
                triangle_add(mesh, here - stride - 1, here - stride, here);
                triangle_add(mesh, here - stride - 1, here, here - 1);
            }
        }
    }
}

bool mesh_of_shape(Shape shape, Mesh *mesh, Error *error)
{
    const Surface *surface = &surfaces[shape];
    size_t points = (size_t)surface->sheets * (surface->columns + 1) * (surface->rows + 1);
    *mesh = (Mesh){
        .vertices = memory_alloc(points, sizeof(Vertex), error),
        .indices = memory_alloc(points, 6 * sizeof(uint32_t), error),
        .parts = memory_alloc(1, sizeof(Part), error),
        .part_count = 1,
        .closed = surface->closed,
        .tiles = surface->tiles,
        .serial = serial_next(),
    };
    if (!mesh->vertices || !mesh->indices || !mesh->parts) {
        mesh_free(mesh);
        return false;
    }
    for (int sheet = 0; sheet < surface->sheets; sheet++)
        sheet_add(mesh, surface, sheet);
    mesh->parts[0] = (Part){.count = mesh->index_count};
    return true;
}
