/* The built-in shapes that have a formula. */
#include <cglm/struct.h>
#include <math.h>

#include "base/memory.h"
#include "mesh/sheet.h"

const char *const shape_names[] = {[SHAPE_SPHERE] = "sphere",
                                   [SHAPE_TORUS] = "torus",
                                   [SHAPE_CUBE] = "cube",
                                   [SHAPE_PLANE] = "plane",
                                   [SHAPE_TEAPOT] = "teapot",
                                   [SHAPE_EGG] = "egg",
                                   NULL};

typedef struct {
    Vertex (*vertex_at)(int sheet, double s, double t);
    int sheets;
    Grid grid;
    vec2s tiles;
    bool closed;
} Surface;

typedef struct {
    float cos, sin;
} Turn;

/* Exact at each quarter turn, so that the two sides of a seam have equal positions. */
static Turn turn_of(double turns)
{
    double cosine = cos(2 * GLM_PI * turns), sine = sin(2 * GLM_PI * turns);
    return (Turn){fabs(cosine) < 1e-9 ? 0 : (float)cosine, fabs(sine) < 1e-9 ? 0 : (float)sine};
}

static Vertex vertex_of(vec3s position, vec3s normal, vec3s tangent, double s, double t)
{
    return (Vertex){.position = position,
                    .normal = normal,
                    .tangent = tangent,
                    .handedness = 1,
                    .uv = {{(float)s, (float)t}}};
}

static Vertex sphere_vertex(int sheet, double s, double t)
{
    (void)sheet;
    Turn around = turn_of(s), up = turn_of(t / 2);
    vec3s point = {{up.sin * around.cos, -up.cos, -up.sin * around.sin}};
    return vertex_of(point, point, (vec3s){{-around.sin, 0, -around.cos}}, s, t);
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
    return vertex_of(point, normal, (vec3s){{ring.cos, -ring.sin, 0}}, s, t);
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
    return vertex_of(glms_vec3_scale(point, half_side), normal, right, s, t);
}

static Vertex plane_vertex(int sheet, double s, double t)
{
    (void)sheet;
    vec3s point = {{(float)(2 * s - 1), (float)(2 * t - 1), 0}};
    return vertex_of(point, (vec3s){{0, 0, 1}}, (vec3s){{1, 0, 0}}, s, t);
}

/* Two halves that meet at the front and the back. The right one is the left one's mirror image, uvs
 * included, as on a model of a face, so its tangents have the other handedness. */
static Vertex egg_vertex(int sheet, double s, double t)
{
    const float width = 0.95f, height = 1.2f, taper = 0.16f;
    const Turn around = turn_of((sheet + s) / 2), up = turn_of(t / 2);
    const vec3s outwards = {{-around.sin, 0, -around.cos}}, right = {{-around.cos, 0, around.sin}};
    const float radius = width * up.sin * (1 + taper * up.cos);
    const float widening = width * (up.cos + taper * (up.cos * up.cos - up.sin * up.sin));

    vec3s point = glms_vec3_scale(outwards, radius);
    vec3s normal = glms_vec3_scale(outwards, height * up.sin);
    point.y = -height * up.cos;
    normal.y = -widening;
    const float handedness = sheet ? -1 : 1;
    Vertex vertex = vertex_of(point, glms_vec3_normalize(normal),
                              glms_vec3_scale(right, handedness), sheet ? 1 - s : s, t);
    vertex.handedness = handedness;
    return vertex;
}

static const Surface surfaces[] = {
    [SHAPE_SPHERE] = {sphere_vertex, 1, {64, 32}, {{8, 4}}, true},
    [SHAPE_TORUS] = {torus_vertex, 1, {96, 48}, {{6, 3}}, true},
    [SHAPE_CUBE] = {cube_vertex, 6, {1, 1}, {{2, 2}}, true},
    [SHAPE_PLANE] = {plane_vertex, 1, {1, 1}, {{1, 1}}, false},
    [SHAPE_TEAPOT] = {.tiles = {{1, 1}}, .closed = true},
    [SHAPE_EGG] = {egg_vertex, 2, {32, 32}, {{3, 4}}, true},
};

static bool surface_add_sheets(const Surface *surface, Mesh *mesh, Error *error)
{
    const Grid grid = surface->grid;
    for (int sheet = 0; sheet < surface->sheets; sheet++) {
        Vertex *vertex = sheet_begin(mesh, grid, error);
        if (!vertex)
            return false;
        for (int row = 0; row <= grid.rows; row++)
            for (int column = 0; column <= grid.columns; column++)
                *vertex++ = surface->vertex_at(sheet, (double)column / grid.columns,
                                               (double)row / grid.rows);
        sheet_end(mesh, grid);
    }
    return true;
}

bool mesh_of_shape(Shape shape, Mesh *mesh, Error *error)
{
    const Surface *surface = &surfaces[shape];
    *mesh = (Mesh){
        .parts = memory_alloc(1, sizeof(Part), error),
        .part_count = 1,
        .closed = surface->closed,
        .tiles = surface->tiles,
        .serial = serial_next(),
    };
    const bool ok =
        mesh->parts && (shape == SHAPE_TEAPOT ? teapot_add_sheets(mesh, error)
                                              : surface_add_sheets(surface, mesh, error));
    if (ok)
        mesh->parts[0] = part_plain(0, mesh->index_count);
    else
        mesh_free(mesh);
    return ok;
}
