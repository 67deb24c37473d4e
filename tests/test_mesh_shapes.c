/* The built-in shapes, against their formulas and their own finite differences. */
#include <stdlib.h>
#include <string.h>

#include "support/meshes.h"

static Mesh shape_mesh(Shape shape)
{
    Error error;
    Mesh mesh;
    assert_ok(mesh_of_shape(shape, &mesh, &error));
    assert_mesh_sound(&mesh, shape_names[shape]);
    return mesh;
}

static float cosine(vec3s a, vec3s b)
{
    return glms_vec3_dot(a, b) / (glms_vec3_norm(a) * glms_vec3_norm(b));
}

static void sphere_and_plane_follow_their_formulas(void **state)
{
    (void)state;
    Mesh mesh = shape_mesh(SHAPE_SPHERE);
    assert_int_equal(mesh.index_count, 3 * (2 * 64 * 32 - 2 * 64));
    assert_true(mesh.tiles.x == 8 && mesh.tiles.y == 4);
    for (const Vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        const float s = 2 * GLM_PIf * v->uv.x, t = GLM_PIf * v->uv.y;
        const vec3s point = {{sinf(t) * cosf(s), -cosf(t), -sinf(t) * sinf(s)}};
        const vec3s east = {{-sinf(s), 0, -cosf(s)}};
        assert_near(v->position, point, 1e-6);
        assert_near(v->normal, point, 1e-6);
        assert_near(v->tangent, east, 1e-6);
    }
    mesh_free(&mesh);

    mesh = shape_mesh(SHAPE_PLANE);
    assert_true(!mesh.closed && mesh.tiles.x == 1 && mesh.tiles.y == 1);
    for (const Vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        const vec3s point = {{2 * v->uv.x - 1, 2 * v->uv.y - 1, 0}};
        assert_near(v->position, point, 0);
    }
    mesh_free(&mesh);
}

/* A triangle spans a range of directions, so its corners' mean is held to the tighter bound. */
static void bases_agree_with_finite_differences(void **state)
{
    (void)state;
    for (Shape shape = 0; shape_names[shape]; shape++) {
        Mesh mesh = shape_mesh(shape);
        double area = 0, error = 0;
        for (uint32_t first = 0; first < mesh.index_count; first += 3) {
            const Differences own = differences_at(&mesh, first);
            vec3s mean = {{0, 0, 0}};
            for (uint32_t corner = first; corner < first + 3; corner++) {
                const Vertex *vertex = vertex_at(&mesh, corner);
                const float least = shape == SHAPE_TEAPOT ? 0.3f : 0.99f;
                assert_that(cosine(vertex->normal, own.normal) > least &&
                                cosine(vertex->tangent, own.along_u) > least &&
                                cosine(bitangent_of(vertex), own.along_v) > 0,
                            "%s: corner %u: %g %g %g", shape_names[shape], corner,
                            cosine(vertex->normal, own.normal),
                            cosine(vertex->tangent, own.along_u),
                            cosine(bitangent_of(vertex), own.along_v));
                mean = glms_vec3_add(mean, vertex->tangent);
            }
            area += own.area;
            error += own.area * acosf(fminf(cosine(mean, own.along_u), 1));
        }
        assert_that(error / area < glm_rad(1.5f), "%s: the tangents are %g degrees out on average",
                    shape_names[shape], glm_deg((float)(error / area)));
        mesh_free(&mesh);
    }
}

typedef struct {
    uint32_t from[3], to[3];
} EdgeBits;

static int edges_compare(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(EdgeBits));
}

static EdgeBits edge_between(const Vertex *from, const Vertex *to)
{
    EdgeBits edge;
    memcpy(edge.from, from->position.raw, sizeof edge.from);
    memcpy(edge.to, to->position.raw, sizeof edge.to);
    return edge;
}

static void solids_are_watertight_to_the_bit_and_face_outwards(void **state)
{
    (void)state;
    const double volumes[] = {
        [SHAPE_SPHERE] = 4 * GLM_PI / 3,
        [SHAPE_TORUS] = 2 * GLM_PI * GLM_PI * 0.75 * 0.35 * 0.35,
        [SHAPE_CUBE] = 1.3 * 1.3 * 1.3,
    };
    for (Shape shape = 0; shape_names[shape]; shape++) {
        if (shape == SHAPE_PLANE)
            continue;
        Mesh mesh = shape_mesh(shape);
        EdgeBits *edges = test_malloc(mesh.index_count * sizeof *edges);
        double volume = 0;
        for (uint32_t i = 0; i < mesh.index_count; i++) {
            edges[i] = edge_between(vertex_at(&mesh, i), vertex_at(&mesh, i - i % 3 + (i + 1) % 3));
            const Differences own = differences_at(&mesh, i - i % 3);
            volume += own.area * glms_vec3_dot(own.normal, vertex_at(&mesh, i)->position) / 9;
        }
        qsort(edges, mesh.index_count, sizeof *edges, edges_compare);
        for (uint32_t i = 0; i < mesh.index_count; i++) {
            const EdgeBits opposite =
                edge_between(vertex_at(&mesh, i - i % 3 + (i + 1) % 3), vertex_at(&mesh, i));
            assert_that(bsearch(&opposite, edges, mesh.index_count, sizeof *edges, edges_compare) &&
                            (i == 0 || edges_compare(&edges[i - 1], &edges[i]) != 0),
                        "%s: an edge has no opposite, or two", shape_names[shape]);
        }
        assert_true(mesh.closed && volume > 0);
        if (shape < SHAPE_TEAPOT)
            assert_float_equal(volume / volumes[shape], 1, 0.01);
        test_free(edges);
        mesh_free(&mesh);
    }
}

static void tiles_are_mostly_square_and_of_one_size(void **state)
{
    (void)state;
    const Shape shapes[] = {SHAPE_TORUS, SHAPE_CUBE, SHAPE_TEAPOT};
    for (int i = 0; i < 3; i++) {
        Mesh mesh = shape_mesh(shapes[i]);
        double area = 0, good = 0;
        for (uint32_t first = 0; first < mesh.index_count; first += 3) {
            const Differences own = differences_at(&mesh, first);
            const float wide = glms_vec3_norm(own.along_u) / mesh.tiles.x;
            const float high = glms_vec3_norm(own.along_v) / mesh.tiles.y;
            area += own.area;
            if (wide > 0.4f && wide < 1.2f && wide < 1.6f * high && high < 1.6f * wide)
                good += own.area;
        }
        assert_that(good / area > 0.8, "%s: %g of it", shape_names[shapes[i]], good / area);
        mesh_free(&mesh);
    }
}

static void the_eggs_right_half_mirrors_its_left(void **state)
{
    (void)state;
    Mesh mesh = shape_mesh(SHAPE_EGG);
    const uint32_t half = mesh.vertex_count / 2, stride = 33;
    for (uint32_t i = 0; i < half; i++) {
        const Vertex *left = &mesh.vertices[i];
        const Vertex *right = &mesh.vertices[half + i - i % stride + (stride - 1 - i % stride)];
        assert_true(left->position.x <= 0 && left->handedness == 1 && right->handedness == -1);
        assert_float_equal(right->position.x, -left->position.x, 1e-6);
        assert_true(glms_vec2_eqv(left->uv, right->uv));
    }
    mesh_free(&mesh);
}

static void cube_sides_are_upright(void **state)
{
    (void)state;
    Mesh mesh = shape_mesh(SHAPE_CUBE);
    for (const Vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++)
        assert_true(v->handedness == 1 && (v->normal.y != 0 || bitangent_of(v).y == 1));
    mesh_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sphere_and_plane_follow_their_formulas),
        cmocka_unit_test(bases_agree_with_finite_differences),
        cmocka_unit_test(solids_are_watertight_to_the_bit_and_face_outwards),
        cmocka_unit_test(tiles_are_mostly_square_and_of_one_size),
        cmocka_unit_test(the_eggs_right_half_mirrors_its_left),
        cmocka_unit_test(cube_sides_are_upright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
