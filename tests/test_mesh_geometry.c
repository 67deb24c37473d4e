/* What mesh_load makes of a file's triangles, and the round trip through the exporters. */
#include <string.h>

#include "base/memory.h"
#include "support/gltf_files.h"

static const vec3s right = {{1, 0, 0}}, up = {{0, 1, 0}}, front = {{0, 0, 1}};

#define QUAD "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
#define TETRAHEDRON "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
#define OUTWARDS "f -4 -2 -3\nf -4 -3 -1\nf -3 -2 -1\nf -4 -1 -2\n"
#define INWARDS "f -4 -3 -2\nf -4 -1 -3\nf -3 -1 -2\nf -4 -2 -1\n"

static Mesh shape_mesh(Shape shape)
{
    Error error;
    Mesh mesh;
    assert_ok(mesh_of_shape(shape, &mesh, &error));
    return mesh;
}

static void mirrored_uvs_light_both_halves_alike(void **state)
{
    (void)state;
    Mesh mesh =
        mesh_from_text("mirror.obj", "v -1 0 0\nv 0 0 0\nv 1 0 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\n"
                                     "vt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\n"
                                     "f 1/1 2/2 5/4 4/3\nf 2/2 3/1 6/3 5/4\n");
    assert_int_equal(mesh.vertex_count, 8);
    for (uint32_t i = 0; i < mesh.index_count; i++) {
        const vec3s towards_middle = glms_vec3_scale(right, i < 6 ? 1 : -1);
        assert_near(vertex_at(&mesh, i)->tangent, towards_middle, 1e-6);
        assert_near(bitangent_of(vertex_at(&mesh, i)), up, 1e-6);
        assert_near(vertex_at(&mesh, i)->normal, front, 1e-6);
    }
    mesh_free(&mesh);
}

static void missing_and_useless_attributes_are_made(void **state)
{
    (void)state;
    const char *const files[] = {
        QUAD "f 1 2 3 4\n",
        QUAD "vt 0.3 0.3\nvn 0 0 0\nf 1/1/1 2/1/1 3/1/1 4/1/1\n",
        QUAD "vt nan 0\nvn inf 0 1\nf 1/1/1 2/1/1 3/1/1 4/1/1\n",
        QUAD "vn 1 0 0\nf 1//1 2//1 3//1 4//1\n", /* normals in the face's plane */
        QUAD "vn 0 0 5\nf 4//1 3//1 2//1 1//1\n", /* clockwise */
        QUAD "v 9 9 9\nv nan 0 0\nf 1 2 3 4\nf 1 5 6\nf 5 5 1\nl 1 5\np 5\n",
        "v -3e38 -3e38 1\nv 3e38 -3e38 1\nv 3e38 3e38 1\nv -3e38 3e38 1\nf 1 2 3\nf 1 3 4\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Mesh mesh = mesh_from_text("quad.obj", files[i]);
        assert_int_equal(mesh.index_count, 6);
        for (uint32_t corner = 0; corner < 6; corner++) {
            const Vertex *vertex = vertex_at(&mesh, corner);
            const vec3s by_uv = {
                {(2 * vertex->uv.x - 1) * GLM_SQRT1_2f, (2 * vertex->uv.y - 1) * GLM_SQRT1_2f, 0}};
            assert_near(vertex->position, by_uv, 1e-6);
            assert_near(vertex->normal, front, 1e-6);
            assert_near(vertex->tangent, right, 1e-6);
            assert_near(differences_at(&mesh, corner - corner % 3).normal, front, 1e-6);
        }
        mesh_free(&mesh);
    }
}

static void a_face_with_no_uv_area_takes_its_neighbours_tangent(void **state)
{
    (void)state;
    Mesh mesh = mesh_from_text("equal.obj", QUAD "vt 0 0\nvt 0 1\nvt -1 1\n"
                                                 "f 1/1 2/2 3/3\nf 1/1 3/3 4/1\n");
    assert_near(vertex_at(&mesh, 3)->tangent, glms_vec3_negate(up), 1e-6);
    mesh_free(&mesh);
}

/* A strip from a mirrored triangle over two that have no area in uv, listed in reverse. */
static void handedness_spreads_through_faces_with_no_uv_area(void **state)
{
    (void)state;
    Mesh mesh = mesh_from_text("strip.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nv 0 -1 0\n"
                                            "vt 0 0\nvt -1 0\nvt 0 1\n"
                                            "f 1/1 4/1 5/1\nf 1/1 3/3 4/1\nf 1/1 2/2 3/3\n");
    for (uint32_t corner = 0; corner < 9; corner += 3) {
        assert_near(vertex_at(&mesh, corner)->tangent, glms_vec3_negate(right), 1e-6);
        assert_true(vertex_at(&mesh, corner)->handedness == -1);
    }
    mesh_free(&mesh);
}

/* The second and third triangles both lie across the first one's edge from the origin to (0, 1). */
static void of_three_triangles_on_an_edge_the_first_two_are_averaged(void **state)
{
    (void)state;
    Mesh mesh = mesh_from_text("fin.obj",
                               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nv -2 0 0\nvn 0 0 1\n"
                               "vt 0 0\nvt 1 0\nvt 0 1\nvt -1 -1\nvt -1 2\n"
                               "f 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/4/1\nf 1/1/1 3/3/1 5/5/1\n");
    const vec3s second = {{GLM_SQRT1_2f, -GLM_SQRT1_2f, 0}},
                third = {{GLM_SQRT1_2f, GLM_SQRT1_2f, 0}};
    assert_near(vertex_at(&mesh, 0)->tangent, glms_vec3_normalize(glms_vec3_add(right, second)),
                1e-4);
    assert_near(vertex_at(&mesh, 6)->tangent, third, 1e-6);
    mesh_free(&mesh);
}

/* Three triangles meet at the origin with the same uv and normal. The first two share an edge, and
 * have corners of 90 and 45 degrees there. The third touches them only at that point. */
static void tangents_are_averaged_by_angle_and_only_across_edges(void **state)
{
    (void)state;
    Mesh mesh =
        mesh_from_text("fan.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 1 0\nv -1 0 0\nv 0 -1 0\n"
                                  "vt 0 0\nvt 1 0\nvt 0 1\nvt -1 0\nvt 0 2\nvt -2 0\n"
                                  "f 1/1 2/2 3/3\nf 1/1 3/3 4/4\nf 1/1 5/5 6/6\n");
    const vec3s second = {{GLM_SQRT1_2f, -GLM_SQRT1_2f, 0}};
    const vec3s mean = glms_vec3_normalize(glms_vec3_muladds(right, 2, second));
    assert_near(vertex_at(&mesh, 0)->tangent, mean, 1e-4);
    assert_near(vertex_at(&mesh, 3)->tangent, mean, 1e-4);
    assert_near(vertex_at(&mesh, 6)->tangent, up, 1e-6);
    mesh_free(&mesh);
}

static void closed_means_that_no_back_face_shows(void **state)
{
    (void)state;
    const struct {
        const char *text;
        bool closed;
    } cases[] = {
        {TETRAHEDRON OUTWARDS, true},
        {TETRAHEDRON INWARDS, false},
        {TETRAHEDRON "f 1 3 2\nf 1 2 4\nf 2 3 4\n", false},
        {TETRAHEDRON "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 3 4\n", false},
        {TETRAHEDRON OUTWARDS "v 5 0 0\nv 6 0 0\nv 5 1 0\nv 5 0 1\n" OUTWARDS, true},
        /* A small inside-out piece that touches a large one at a corner. */
        {TETRAHEDRON OUTWARDS "v 1 0 0\nv 1.1 0 0\nv 1 0.1 0\nv 1 0 0.1\n" INWARDS, false},
        /* Closed by position alone, across materials and rounding noise. */
        {TETRAHEDRON "f 1 3 2\nf 1 2 4\no b\nusemtl b\nv 1 1e-17 -0\nf 5 3 4\nf 1 4 3\n", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mesh mesh = mesh_from_text("solid.obj", cases[i].text);
        assert_that(mesh.closed == cases[i].closed && mesh.part_count == 1, "case %zu", i);
        mesh_free(&mesh);
    }
}

static Mesh mesh_through_stl(Shape shape)
{
    Mesh source = shape_mesh(shape);
    FILE *file = fopen(scratch("shape.STL"), "wb");
    assert_non_null(file);
    fputs("solid shape\r\n", file);
    for (uint32_t first = 0; first < source.index_count; first += 3) {
        const vec3s n = differences_at(&source, first).normal;
        fprintf(file, "facet normal %g %g %g\r\nouter loop\r\n", n.x, n.y, n.z);
        for (uint32_t corner = first; corner < first + 3; corner++) {
            const vec3s p = vertex_at(&source, corner)->position;
            fprintf(file, "vertex %.9g %.9g %.9g\r\n", 20 * p.x + 50, 20 * p.y, 20 * p.z);
        }
        fputs("endloop\r\nendfacet\r\n", file);
    }
    fputs("endsolid shape\r\n", file);
    assert_int_equal(fclose(file), 0);
    mesh_free(&source);
    return mesh_from_file(scratch("shape.STL"));
}

static void an_stl_cube_is_sharp_and_an_stl_ball_round(void **state)
{
    (void)state;
    Mesh cube = mesh_through_stl(SHAPE_CUBE), ball = mesh_through_stl(SHAPE_SPHERE);
    assert_true(cube.closed && ball.closed && cube.vertex_count == 24);
    for (uint32_t i = 0; i < cube.index_count; i++)
        assert_near(vertex_at(&cube, i)->normal, differences_at(&cube, i - i % 3).normal, 1e-6);
    for (uint32_t i = 0; i < ball.index_count; i++) {
        const Vertex *vertex = vertex_at(&ball, i);
        assert_near(vertex->normal, vertex->position, 0.025);
        const Differences own = differences_at(&ball, i - i % 3);
        const float longest = fmaxf(glms_vec3_norm(own.along_u), glms_vec3_norm(own.along_v));
        assert_that(longest < 3.3f && vertex->handedness == 1, "a uv is smeared or mirrored");
    }
    mesh_free(&cube);
    mesh_free(&ball);
}

/* One triangle in glTF's own terms: v runs down, and the tangent is not the one that its uvs give.
 */
static Mesh gltf_triangle(const char *nodes, float w, const char *material)
{
    const float data[][12] = {{0, 0, 0, 0, 0, 1, 0.6f, 0.8f, 0, w, 0, 1},
                              {1, 0, 0, 0, 0, 1, 0.6f, 0.8f, 0, w, 1, 1},
                              {0, 1, 0, 0, 0, 1, 0.6f, 0.8f, 0, w, 0, 0.25f}};
    write_file(scratch("a b.bin"), data, sizeof data);
    const char *text =
        format("{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[%s],"
               "'meshes':[{'primitives':[{'attributes':"
               "{'POSITION':0,'NORMAL':1,'TANGENT':2,'TEXCOORD_0':3},'material':0}]}],"
               "'materials':[{%s}],'textures':[{'source':0}],'images':[{'uri':'absent.png'}],"
               "'extensionsUsed':['KHR_texture_transform'],"
               "'buffers':[{'uri':'a%%20b.bin','byteLength':144}],"
               "'bufferViews':[{'buffer':0,'byteLength':144,'byteStride':48}],'accessors':["
               "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
               "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3','byteOffset':12},"
               "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC4','byteOffset':24},"
               "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC2','byteOffset':40}]}",
               nodes, material);
    return mesh_from_file(json_save("triangle.gltf", text));
}

static void gltf_keeps_its_tangents_and_gets_v_up(void **state)
{
    (void)state;
    for (int w = -1; w <= 1; w += 2) {
        Mesh mesh = gltf_triangle("{'mesh':0}", (float)w, "");
        const vec3s tangent = {{0.6f, 0.8f, 0}};
        assert_near(vertex_at(&mesh, 0)->tangent, tangent, 1e-6);
        assert_true(vertex_at(&mesh, 0)->handedness == (float)w);
        assert_true(vertex_at(&mesh, 0)->uv.y == 0 && vertex_at(&mesh, 2)->uv.y == 0.75f);
        mesh_free(&mesh);
    }
}

static void gltf_texture_transforms_follow_the_extension(void **state)
{
    (void)state;
    Mesh mesh = gltf_triangle("{'mesh':0}", 1,
                              "'normalTexture':{'index':0,'extensions':{'KHR_texture_transform':"
                              "{'offset':[0.2,0.3],'rotation':0.5,'scale':[2,3]}}}");
    const vec2s stored[] = {{{0, 1}}, {{1, 1}}, {{0, 0.25f}}};
    for (uint32_t i = 0; i < 3; i++) {
        const float u = 2 * stored[i].x, v = 3 * stored[i].y;
        const vec2s got = vertex_at(&mesh, i)->uv;
        assert_float_equal(got.x, 0.2f + cosf(0.5f) * u + sinf(0.5f) * v, 1e-5);
        assert_float_equal(1 - got.y, 0.3f - sinf(0.5f) * u + cosf(0.5f) * v, 1e-5);
    }
    mesh_free(&mesh);
}

static void nodes_place_mirror_and_repeat_a_mesh(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int round = 0; round < 40; round++) {
        mat4s parent = glms_mat4_identity();
        const char *numbers = "";
        for (int i = 0; i < 16; i++) {
            float *value = &parent.raw[i / 4][i % 4];
            if (i % 4 < 3)
                *value = (float)(random_between(&seed, -1, 1) + (i % 5 ? 0 : round % 2 ? 3 : -3));
            numbers = format("%s%s%.9g", numbers, i ? "," : "", *value);
        }
        Mesh mesh =
            gltf_triangle(format("{'children':[1,2]},{'mesh':0},{'matrix':[%s],'children':[3]},"
                                 "{'mesh':0,'translation':[0,0,2]}",
                                 numbers),
                          1, "");
        assert_int_equal(mesh.index_count, 6);

        const vec3s origin = vertex_at(&mesh, 0)->position;
        const float unit = glms_vec3_distance(origin, vertex_at(&mesh, 1)->position);
        const Vertex *copy = vertex_at(&mesh, 3);
        const vec3s place =
            glms_vec3_muladds(glms_mat4_mulv3(parent, (vec3s){{0, 0, 2}}, 1), unit, origin);
        const vec3s tangent = glms_mat4_mulv3(parent, (vec3s){{0.6f, 0.8f, 0}}, 0);
        const vec3s normal = glms_mat4_mulv3(glms_mat4_transpose(glms_mat4_inv(parent)), front, 0);
        assert_near(copy->position, place, 1e-5);
        assert_near(copy->tangent, glms_vec3_normalize(tangent), 1e-5);
        assert_near(copy->normal, glms_vec3_normalize(normal), 1e-5);
        assert_near(copy->normal, differences_at(&mesh, 3).normal, 1e-5);
        assert_true(copy->handedness == (glms_mat4_det(parent) < 0 ? -1 : 1));
        mesh_free(&mesh);
    }
}

/* OBJ holds no tangents, so there this compares computed tangents with analytic ones. */
static void exported_shapes_come_back(void **state)
{
    (void)state;
    for (int round = 0; shape_names[round / 2]; round++) {
        const bool gltf = round % 2;
        const Shape shape = (Shape)(round / 2);
        Mesh source = shape_mesh(shape);
        const MeshExport what = {&source, .tiles = {{3, 2}}};
        Mesh mesh = mesh_from_file(mesh_saved(&what, gltf ? "100% \"\xC3\xA9\"" : "a shape", gltf));
        assert_true(mesh.index_count == source.index_count && mesh.closed == source.closed);
        const Vertex *first = vertex_at(&mesh, 0), *source_first = vertex_at(&source, 0);
        const float scale = sqrtf(differences_at(&mesh, 0).area / differences_at(&source, 0).area);
        double tangent_error = 0;
        for (uint32_t i = 0; i < mesh.index_count; i++) {
            const Vertex *got = vertex_at(&mesh, i), *sent = vertex_at(&source, i);
            const vec3s offset = glms_vec3_sub(sent->position, source_first->position);
            assert_near(got->position, glms_vec3_muladds(offset, scale, first->position), 1e-3);
            assert_near(got->normal, sent->normal, 1e-5);
            assert_true(fabsf(got->uv.x - 3 * sent->uv.x) + fabsf(got->uv.y - 2 * sent->uv.y) <
                        1e-5);
            assert_true(got->handedness == sent->handedness);
            tangent_error += glms_vec3_distance(got->tangent, sent->tangent);
        }
        assert_that(tangent_error / mesh.index_count < (gltf ? 1e-6 : 0.02), "%s: %g",
                    shape_names[shape], tangent_error / mesh.index_count);
        mesh_free(&mesh);
        mesh_free(&source);
    }
}

static void any_soup_of_triangles_gives_a_sound_mesh(void **state)
{
    (void)state;
    const char *const numbers[] = {"0", "0", "1", "1", "-1", "0.5", "2", "1e-30", "1e30", "nan"};
    uint64_t seed = 11;
    for (int round = 0; round < 200; round++) {
        FILE *file = fopen(scratch("soup.obj"), "w");
        assert_non_null(file);
        const uint32_t kinds = round % 8 ? 8 : 10;
        fputs(TETRAHEDRON "f 1 2 3\n", file);
        for (int i = 0; i < 3 * 8 * 3; i++)
            fprintf(file, "%s %s%s", i % 3 ? "" : (const char *[]){"v", "vt", "vn"}[i / 24],
                    numbers[random_next(&seed) % kinds], i % 3 == 2 ? "\n" : "");
        fputs("o soup\n", file);
        for (int i = 0; i < 3 * 40; i++) {
            fprintf(file, "%s %u", i % 3 ? "" : "\nf", 1 + random_next(&seed) % 12);
            for (int attribute = 0; attribute < round % 3; attribute++)
                fprintf(file, "/%u", 1 + random_next(&seed) % 8);
        }
        assert_int_equal(fclose(file), 0);
        Error error;
        Mesh mesh;
        if (mesh_load(scratch("soup.obj"), &(MeshParams){0}, &mesh, &error))
            assert_mesh_sound(&mesh, "soup");
        else /* beside a corner at 1e30, all else is a line */
            assert_that(kinds == 10 && strstr(error.message, "no area"), "%s", error.message);
        mesh_free(&mesh);
    }
}

static void corpus_meshes_load(void **state)
{
    (void)state;
    const struct {
        const char *name;
        uint32_t triangles;
        bool closed;
        int textures;
    } files[] = {
        {"cube.obj", 12, true, 0},
        {"spot.obj", 5856, true, 0},
        {"spot_control_mesh.obj", 372, true, 0},
        {"NormalTangentTest/NormalTangentTest.gltf", 7774, false, 2},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Mesh mesh = mesh_from_file(corpus(format("corpus/mesh/%s", files[i].name)));
        assert_int_equal(mesh.index_count, 3 * files[i].triangles);
        assert_true(mesh.closed == files[i].closed && mesh.texture_count == files[i].textures);
        double agreement = 0;
        for (uint32_t corner = 0; corner < mesh.index_count; corner++)
            agreement += glms_vec3_dot(vertex_at(&mesh, corner)->normal,
                                       differences_at(&mesh, corner - corner % 3).normal);
        assert_that(agreement / mesh.index_count > 0.9, "%s: the normals are wrong", files[i].name);
        mesh_free(&mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirrored_uvs_light_both_halves_alike),
        cmocka_unit_test(missing_and_useless_attributes_are_made),
        cmocka_unit_test(a_face_with_no_uv_area_takes_its_neighbours_tangent),
        cmocka_unit_test(handedness_spreads_through_faces_with_no_uv_area),
        cmocka_unit_test(of_three_triangles_on_an_edge_the_first_two_are_averaged),
        cmocka_unit_test(tangents_are_averaged_by_angle_and_only_across_edges),
        cmocka_unit_test(closed_means_that_no_back_face_shows),
        cmocka_unit_test(an_stl_cube_is_sharp_and_an_stl_ball_round),
        cmocka_unit_test(gltf_keeps_its_tangents_and_gets_v_up),
        cmocka_unit_test(gltf_texture_transforms_follow_the_extension),
        cmocka_unit_test(nodes_place_mirror_and_repeat_a_mesh),
        cmocka_unit_test(exported_shapes_come_back),
        cmocka_unit_test(any_soup_of_triangles_gives_a_sound_mesh),
        cmocka_unit_test(corpus_meshes_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
