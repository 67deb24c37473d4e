/* Mesh files as people have them: which are read, and which are refused with what message. */
#include <string.h>

#include "support/mesh_bytes.h"
#include "support/meshes.h"

#define LIMIT "limit of 20 million triangles"
#define PLY_HEADER                                                                                 \
    "ply\nformat %s 1.0\nelement vertex %s\nproperty float x\nproperty float y\n"                  \
    "property float z\nelement face %s\nproperty list uchar int vertex_indices\nend_header\n"

static Buffer binary_ply(const char *vertices, const char *faces)
{
    Buffer buffer = buffer_of(format(PLY_HEADER, "binary_little_endian", vertices, faces));
    buffer_add(&buffer, triangle_corners, sizeof triangle_corners);
    buffer_add(&buffer, "\3\0\0\0\0\1\0\0\0\2\0\0\0", 13);
    return buffer;
}

static Buffer binary_stl(uint32_t triangles)
{
    Buffer buffer = buffer_of(format("%-80s", "solid, says this header"));
    buffer_add(&buffer, &triangles, 4);
    buffer.size += 12;
    buffer_add(&buffer, triangle_corners, sizeof triangle_corners);
    buffer.size += 2;
    return buffer;
}

static void assert_is_the_triangle(const char *path)
{
    Mesh mesh = mesh_from_file(path);
    const vec3s second = {{GLM_SQRT1_2f, -GLM_SQRT1_2f, 0}};
    assert_near(vertex_at(&mesh, 1)->position, second, 1e-6);
    mesh_free(&mesh);
}

static const char *text_ply(void)
{
    return format(PLY_HEADER "0 0 0\n1 0 0\n0 1 0\n3 0 1 2", "ascii", "3", "1");
}

static const char text_stl[] =
    "solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
    "vertex 0 1 0\nendloop\nendfacet\nendsolid";

/* With a byte order mark, and with each kind of line end. */
static void assert_spellings_read(const char *name, const char *text)
{
    const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(line_ends); i++) {
        Buffer buffer = buffer_of("\xEF\xBB\xBF");
        for (const char *c = text; *c; c++)
            buffer_add(&buffer, *c == '\n' ? line_ends[i] : c,
                       *c == '\n' ? strlen(line_ends[i]) : 1);
        assert_is_the_triangle(saved(name, buffer));
    }
}

static void spellings_of_obj_read_the_same(void **state)
{
    (void)state;
    assert_spellings_read("T.OBJ", "v 0 0 0\nv 1 0 0\nv 0 1 0\nmtllib gone.mtl\nf 1 2 3");
    assert_spellings_read("indented.obj", " v 0 0 0\n\tv 1 0 0\nv 0 1 0\n  f 1 2 3 # one face\n");
    assert_spellings_read("UPPER.OBJ", "V 0 0 0\nV 1,0 0 0\nV 0 1E0 0\nF 1 2 3\n");
    assert_spellings_read("long.obj", TRIANGLE "f 1 2 \\\n  3\n");
}

static void spellings_of_ply_and_stl_read_the_same(void **state)
{
    (void)state;
    assert_spellings_read("T.PLY", text_ply());
    assert_spellings_read(
        "unended.ply", format(PLY_HEADER "0 0 0\n1 0 0\n0 1 0.00000\n3 0 1 2", "ascii", "3", "1"));
    assert_spellings_read("T.Stl", format("\n  %s", text_stl));
    const char *empty_face =
        format(PLY_HEADER "0 0 0\n1 0 0\n0 1 0\n0\n3 0 1 2\n", "ascii", "3", "2");
    assert_is_the_triangle(saved("empty_face.ply", buffer_of(empty_face)));
    Buffer padded = binary_stl(1);
    padded.size += 7;
    assert_is_the_triangle(saved("padded.stl", padded));

    for (const char *first_byte = "\t\n\r "; *first_byte; first_byte++) {
        Buffer ply = binary_ply("3", "1");
        ply.bytes[ply.size - 13 - sizeof triangle_corners] = (uint8_t)*first_byte;
        assert_is_the_triangle(saved("blank.ply", ply));
    }
}

/* Each try of a file for Assimp starts a process, so those files are cut in steps. */
static void assert_cuts_refused(const char *name, Buffer buffer, size_t step)
{
    for (size_t size = buffer.size - 1; size < buffer.size; size -= step) {
        write_file(scratch(name), buffer.bytes, size);
        assert_mesh_refused(scratch(name), size ? "" : "is empty");
    }
}

static void an_obj_cut_anywhere_in_its_only_face_is_refused(void **state)
{
    (void)state;
    const Buffer whole = buffer_of(TRIANGLE "f 1/1 2/2 3/3");
    assert_is_the_triangle(saved("cut.obj", whole));
    assert_cuts_refused("cut.obj", whole, 1);
    assert_mesh_refused(saved("cut.obj", buffer_of(TRIANGLE FACE "f 1/1 2")), "cut off");
}

static void a_glb_that_is_cut_or_promises_too_much_is_refused(void **state)
{
    (void)state;
    assert_is_the_triangle(saved("cut.glb", glb("3", NULL)));
    assert_cuts_refused("cut.glb", glb("3", NULL), 1);
    assert_mesh_refused(saved("a.glb", glb("3000000", NULL)), "does not fit");
    assert_mesh_refused(saved("a.glb", glb("21000000", NULL)), LIMIT);
}

/* Version 1 has no chunks: the data follows the JSON at once. */
static void a_glb_of_gltf_1_is_read(void **state)
{
    (void)state;
    needs_assimp();
    const char *json = format(
        "%-700s", "{\"asset\":{\"version\":\"1.0\"},\"extensionsUsed\":[\"KHR_binary_glTF\"],"
                  "\"scene\":\"s\",\"scenes\":{\"s\":{\"nodes\":[\"n\"]}},\"nodes\":{\"n\":{"
                  "\"meshes\":[\"m\"]}},"
                  "\"meshes\":{\"m\":{\"primitives\":[{\"attributes\":{\"POSITION\":\"a\"}}]}},"
                  "\"accessors\":{\"a\":{\"bufferView\":\"v\",\"componentType\":5126,\"count\":3,"
                  "\"type\":\"VEC3\"}},\"bufferViews\":{\"v\":{\"buffer\":\"binary_glTF\","
                  "\"byteLength\":36}}}");
    Buffer buffer = buffer_of("glTF");
    buffer_add(&buffer, (uint32_t[]){1, 20 + 700 + sizeof triangle_corners, 700, 0}, 16);
    buffer_add(&buffer, json, 700);
    buffer_add(&buffer, triangle_corners, sizeof triangle_corners);
    assert_is_the_triangle(saved("old.glb", buffer));
}

static void each_collada_node_places_a_copy_of_its_mesh(void **state)
{
    (void)state;
    needs_assimp();
    const char *node = "<node><translate>%d 0 0</translate><instance_geometry url='#g'/></node>";
    Mesh mesh = mesh_from_text(
        "copies.dae",
        format("<COLLADA version='1.4.1'><library_geometries><geometry id='g'><mesh><source id='s'>"
               "<float_array id='a' count='9'>0 0 0 1 0 0 0 1 0</float_array><technique_common>"
               "<accessor source='#a' count='3' stride='3'><param name='X'/><param name='Y'/>"
               "<param name='Z'/></accessor></technique_common></source><vertices id='v'>"
               "<input semantic='POSITION' source='#s'/></vertices><triangles count='1'>"
               "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh>"
               "</geometry></library_geometries><library_visual_scenes><visual_scene id='w'>%s%s%s"
               "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#w'/>"
               "</scene></COLLADA>",
               format(node, 0), format(node, 2), format(node, 4)));
    assert_int_equal(mesh.index_count, 9);
    const float start = vertex_at(&mesh, 0)->position.x;
    const float unit = vertex_at(&mesh, 1)->position.x - start;
    for (uint32_t copy = 0; copy < 3; copy++)
        assert_float_equal((vertex_at(&mesh, 3 * copy)->position.x - start) / unit, 2 * copy, 1e-5);
    mesh_free(&mesh);
}

static void cut_ply_and_stl_files_are_refused(void **state)
{
    (void)state;
    const Buffer files[] = {binary_ply("3", "1"), buffer_of(text_ply()), binary_stl(1),
                            buffer_of(text_stl)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *name = i < 2 ? "cut.ply" : "cut.stl";
        assert_is_the_triangle(saved(name, files[i]));
        assert_cuts_refused(name, files[i], 17);
    }
}

static void false_promises_and_the_limit_are_refused(void **state)
{
    (void)state;
    needs_assimp();
    const char *promise = "promises more";
    assert_mesh_refused(saved("a.stl", binary_stl(19000000)), promise);
    assert_mesh_refused(saved("a.ply", binary_ply("900000000", "1")), promise);
    assert_mesh_refused(saved("a.ply", binary_ply("3", "19000000")), promise);
    assert_mesh_refused(saved("a.off", buffer_of("OFF\n353535235358 6 0\n0 0 0\n")), "damaged");
    assert_mesh_refused(saved("a.off", buffer_of("OFF\n3 2 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")),
                        promise);
    assert_mesh_refused(saved("a.ply", binary_ply("3", "20000001")), LIMIT);

    saved("a.stl", binary_stl(20000001));
    assert_runs("truncate -s %d a.stl", 84 + 50 * 20000001);
    assert_mesh_refused(scratch("a.stl"), LIMIT);
}

static void an_objs_faults_are_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {TRIANGLE "l 1 2\n", "no triangles"},
        {TRIANGLE "f 1 1 2\n", "no area"},
        {"v 0 0 0\nv 0.1 0.2 0.3\nv 0.3 0.6 0.9\nf 1 2 3\n", "no area"},
        {TRIANGLE "v inf 0 0\nf 1 2 4\n", "infinite"},
        {"\xFF\xFEv", "UTF-16"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_mesh_refused(saved("a.obj", buffer_of(cases[i][0])), cases[i][1]);
    assert_mesh_refused(scratch("absent.obj"), "No such file");
    assert_mesh_refused(saved("a.fbx", buffer_of("version https://git-lfs.github.com/")), "LFS");
}

static void an_obj_over_a_limit_is_refused(void **state)
{
    (void)state;
    const char *hundred = assert_runs("printf ' 3%%.0s' $(seq 100)");
    assert_runs("(printf '" TRIANGLE "f 1'; yes '%s' | head -n 100 | tr -d '\\n'; echo) >a.obj",
                hundred);
    assert_mesh_refused(scratch("a.obj"), "line 7: a face is over the limit of 10000 corners");

    /* A large file is counted first, so here the faces' missing vertices are never noticed. */
    assert_runs("yes 'f%s 1 2' | head -n 200001 >a.obj && truncate -s 1G a.obj", hundred);
    assert_mesh_refused(scratch("a.obj"), LIMIT);
}

static void faults_in_other_formats_are_named(void **state)
{
    (void)state;
#ifdef HAVE_ASSIMP
    const char *ply = format(PLY_HEADER "0 0 0\n1 0 0\n0 1 0\n4 0 1 2 99\n", "ascii", "3", "1");
    assert_mesh_refused(saved("a.ply", buffer_of(ply)), "vertex that does not exist");
    assert_mesh_refused(saved("a.xyz", buffer_of("Nothing of the kind")), "known mesh format");
    Buffer stl = binary_stl(1);
    stl.size += 50;
    assert_mesh_refused(saved("a.stl", stl), "more triangles than its header says");
    assert_mesh_refused(saved("a.stl", buffer_of(format("SOLID%s", text_stl + 5))), "lower case");
    assert_mesh_refused(saved("a.stl", buffer_of("\xFF\xFEs")), "UTF-16");
#else
    assert_mesh_refused(saved("a.stl", buffer_of(text_stl)), "libassimp-dev");
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_obj_read_the_same),
        cmocka_unit_test(spellings_of_ply_and_stl_read_the_same),
        cmocka_unit_test(an_obj_cut_anywhere_in_its_only_face_is_refused),
        cmocka_unit_test(a_glb_that_is_cut_or_promises_too_much_is_refused),
        cmocka_unit_test(each_collada_node_places_a_copy_of_its_mesh),
        cmocka_unit_test(cut_ply_and_stl_files_are_refused),
        cmocka_unit_test(false_promises_and_the_limit_are_refused),
        cmocka_unit_test(an_objs_faults_are_named),
        cmocka_unit_test(an_obj_over_a_limit_is_refused),
        cmocka_unit_test(a_glb_of_gltf_1_is_read),
        cmocka_unit_test(faults_in_other_formats_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
