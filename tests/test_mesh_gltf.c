/* glTF's geometry against the formulas of its specification, and files that are damaged or huge. */
#include <string.h>

#include "base/memory.h"
#include "support/gltf_files.h"

/* Compares the corners with points in the file's own units. The first two points give the scale. */
static void assert_corners(const char *path, const vec3s *points, uint32_t count)
{
    Mesh mesh = mesh_from_file(path);
    assert_int_equal(mesh.index_count, count);
    const vec3s origin = vertex_at(&mesh, 0)->position;
    const float scale = glms_vec3_distance(points[0], points[1]) /
                        glms_vec3_distance(origin, vertex_at(&mesh, 1)->position);
    for (uint32_t i = 0; i < count; i++) {
        const vec3s got = glms_vec3_muladds(glms_vec3_sub(vertex_at(&mesh, i)->position, origin),
                                            scale, points[0]);
        assert_near(got, points[i], 1e-4);
    }
    mesh_free(&mesh);
}

/* The square with its upper right corner moved. */
static void assert_square(const char *path, float x, float y, float z)
{
    const vec3s a = {{-1, -1, 0}}, b = {{1, -1, 0}}, c = {{x, y, z}}, d = {{-1, 1, 0}};
    assert_corners(path, (vec3s[]){a, b, c, a, c, d}, 6);
}

#define PRIMITIVE(members) "'meshes':[{'primitives':[{'attributes':{'POSITION':0}," members "}]}]"

/* Section 3.11: a signed byte is max(c / 127, -1), and so on. */
static void every_component_type_is_decoded(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
#define FOUR "'count':4,'type':'VEC3'"
    GLTF_ADD(&file, int8_t, BYTES NORMALIZED FOUR, //
             -128, -127, 0, 127, -128, 0, 127, 127, 127, -127, 127, 0);
    GLTF_ADD(&file, int16_t, SHORTS NORMALIZED FOUR, //
             -32768, -32767, 0, 32767, -32768, 0, 32767, 32767, 32767, -32767, 32767, 0);
    GLTF_ADD(&file, int8_t, BYTES FOUR, -9, -9, 0, 9, -9, 0, 9, 9, 9, -9, 9, 0);
    GLTF_ADD(&file, int16_t, SHORTS FOUR, -300, -300, 0, 300, -300, 0, 300, 300, 300, -300, 300, 0);
    GLTF_ADD(&file, uint8_t, UNSIGNED_BYTES FOUR, 0, 0, 0, 200, 0, 0, 200, 200, 100, 0, 200, 0);
    for (int i = 4; i < file.count; i++)
        assert_square(gltf_save(&file, format("'POSITION':%d", i), "", ""), 1, 1, 1);
}

static void strips_and_fans_keep_their_winding(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    GLTF_ADD(&file, uint8_t, UNSIGNED_BYTES "'count':4,'type':'SCALAR'", 0, 1, 3, 2);
    const vec3s a = {{-1, -1, 0}}, b = {{1, -1, 0}}, c = {{1, 1, 0}}, d = {{-1, 1, 0}};
    assert_corners(gltf_save(&file, "", "", PRIMITIVE("'mode':5,'indices':4")),
                   (vec3s[]){a, b, d, b, c, d}, 6);
    assert_corners(gltf_save(&file, "", "", PRIMITIVE("'mode':6")), (vec3s[]){b, c, a, c, d, a}, 6);
}

/* The target is sparse, and has no buffer view of its own, as exporters write it. */
static void morph_targets_take_their_default_weights(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    GLTF_ADD(&file, uint8_t, UNSIGNED_BYTES "'count':1,'type':'SCALAR'", 2);
    GLTF_ADD(&file, float, FLOATS "'count':1,'type':'VEC3'", 2, 0, 4);
    file.accessors = format("%s,{" FLOATS FOUR ",'sparse':{'count':1,'values':{'bufferView':5},"
                            "'indices':{" UNSIGNED_BYTES "'bufferView':4}}}",
                            file.accessors);
    const char *mesh = "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':3,"
                       "'targets':[{'POSITION':6},{'POSITION':6}]}]";
    assert_square(gltf_save(&file, "", "", format("%s}]", mesh)), 1, 1, 0);
    assert_square(gltf_save(&file, "", "", format("%s,'weights':[1,-0.5]}]", mesh)), 2, 1, 2);
    const char *path =
        gltf_save(&file, "", "",
                  format("%s,'weights':[1,1]}],'nodes':[{'mesh':0,'weights':[0,0.25]}]", mesh));
    assert_square(path, 1.5f, 1, 1);

    /* Without normals in the file, each triangle is flat. */
    Mesh bent = mesh_from_file(path);
    for (uint32_t i = 0; i < 6; i++)
        assert_near(vertex_at(&bent, i)->normal, differences_at(&bent, i - i % 3).normal, 1e-6);
    mesh_free(&bent);
}

static void joints_are_blended_and_the_skinned_node_is_ignored(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    GLTF_ADD(&file, uint8_t, UNSIGNED_BYTES "'count':4,'type':'VEC4'", [9] = 1, [15] = 0);
    GLTF_ADD(&file, uint8_t, UNSIGNED_BYTES NORMALIZED "'count':4,'type':'VEC4'", //
             255, 0, 0, 0, 255, 0, 0, 0, 204, 51, 0, 0, 255, 0, 0, 0);
    assert_square(gltf_save(&file, SQUARE ",'JOINTS_0':4,'WEIGHTS_0':5", "",
                            "'nodes':[{'mesh':0,'skin':0,'scale':[1,7,1]},{'children':[2]},"
                            "{'translation':[0,0,5]}],'skins':[{'joints':[1,2]}]"),
                  1, 1, 1);
}

static void the_default_scene_shows_with_its_instances(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    GLTF_ADD(&file, float, FLOATS "'count':2,'type':'VEC3'", 0, 0, 0, 0, 0, 3);
    GLTF_ADD(&file, float, FLOATS "'count':2,'type':'VEC4'", 0, 0, 0, 1, 0, 0, 1, 0);
    const vec3s points[] = {{{-2, -1, 0}}, {{2, -1, 0}}, {{2, 1, 0}},
                            {{2, 1, 3}},   {{-2, 1, 3}}, {{-2, -1, 3}}};
    assert_corners(
        gltf_save(
            &file, "", "",
            PRIMITIVE(
                "'mode':4") ",'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1,2]}],"
                            "'nodes':[{'mesh':0},{'mesh':0,'scale':[2,1,1],'extensions':"
                            "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':4,'ROTATION':"
                            "5}}}},"
                            "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}]"),
        points, COUNT_OF(points));
}

static void data_uris_and_loose_text_read_the_same(void **state)
{
    (void)state;
    const GltfFile file = gltf_square();
    gltf_save(&file, SQUARE, "", "");
    const char *encoded = assert_runs("base64 -w 0 model.bin");
    const char *escaped =
        assert_runs("base64 -w 60 model.bin | sed 's|/|\\\\/|g; s|$|\\\\n|' | tr -d '\\n'");
    for (int i = 0; i < 2; i++)
        assert_square(gltf_save(&file, SQUARE, "",
                                format("'buffers':[{'byteLength':%zu,'uri':"
                                       "'data:application/octet-stream;base64,%s'}]",
                                       file.size, i ? escaped : encoded)),
                      1, 1, 0);
    assert_runs("(printf '\\357\\273\\277 \\r\\n'; cat model.gltf) >no_extension");
    Error error;
    Mesh mesh;
    assert_ok(mesh_load(scratch("no_extension"), &(MeshParams){0}, &mesh, &error));
    mesh_free(&mesh);
}

static void faults_are_named(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    GLTF_ADD(&file, uint8_t, UNSIGNED_BYTES "'count':3,'type':'SCALAR'", 0, 1, 4);
    GLTF_ADD(&file, uint8_t, UNSIGNED_BYTES "'count':4,'type':'SCALAR'", 0, 1, 2);
    const char *const cases[][2] = {
        {"'extensionsRequired':['ACME_bending']", "requires the extension ACME_bending"},
        {"'asset':{'version':'3.0'}", "is glTF 3.0"},
        {"'nodes':[{'mesh':0,'children':[0]}]", "own ancestor"},
        {"'nodes':[{'mesh':0},{'children':[2]},{'children':[1]}]", "own ancestor"},
        {"'nodes':[{'children':[1,1]},{'mesh':0}]", "two parents"},
        {"'nodes':[{'mesh':-1}]", "\"meshes\""},
        {"'nodes':[{'mesh':4294967296}]", "\"meshes\""},
        {"'nodes':[{}]", "no mesh"},
        {"'scene':1", "default scene"},
        {"'buffers':[{'uri':'gone.bin','byteLength':200}]", "gone.bin: No such file"},
        {"'buffers':[{'uri':'model.bin','byteLength':2000}]", "model.bin: is cut off"},
        {"'buffers':[{'uri':'model.bin','byteLength':20}]", "past the end"},
        {"'buffers':[{'uri':'data:;base64,A*AA','byteLength':3}]", "base64"},
        {PRIMITIVE("'indices':4"), "vertex that does not exist"},
        {PRIMITIVE("'indices':5"), "does not fit"},
        {PRIMITIVE("'indices':0"), "wrong type"},
        {PRIMITIVE("'mode':0"), "no triangles"},
        {"'a':nan", "JSON"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_mesh_refused(gltf_save(&file, SQUARE, "", cases[i][0]), cases[i][1]);
    assert_mesh_refused(json_save("a.glb", "version https://git-lfs.github.com/spec/v1\n"), "LFS");
    assert_mesh_refused(json_save("a.gltf", "<html>"), "not a glTF");
}

static void text_that_is_cut_anywhere_is_refused(void **state)
{
    (void)state;
    const GltfFile file = gltf_square();
    gltf_save(&file, SQUARE, "'name':'} \\' \\\\'", "");
    const char *text = assert_runs("cat model.gltf");
    for (size_t size = 0; size < strlen(text); size++) {
        write_file(scratch("cut.gltf"), text, size);
        assert_mesh_refused(scratch("cut.gltf"), size ? "is cut off" : "is empty");
    }
}

#define RENDER "embm render --renderer cpu --samples 1 --size 8x8 -o out.png --mesh "

/* Writes huge.gltf: the last file, with `head`, many times `item`, and `tail` before its last }. */
static void huge_save(const char *head, const char *item, int count, const char *tail)
{
    json_save("head", head);
    json_save("item", item);
    json_save("tail", tail);
    assert_runs("(head -c -1 model.gltf; cat head; yes \"$(cat item)\" | head -n %d; cat tail; "
                "echo }) >huge.gltf",
                count);
}

static void huge_files_are_refused_within_the_limits(void **state)
{
    (void)state;
    const char *render = format("%s " RENDER, limits_require());
    GltfFile file = gltf_square();
    file.accessors = format("%s,{" FLOATS "'count':9000000,'type':'VEC3'},"
                            "{" FLOATS "'count':4000000000,'type':'VEC3'},"
                            "{" FLOATS "'count':1000001,'type':'VEC3'}",
                            file.accessors);
    assert_refused(
        "20 million", "%s '%s'", render,
        gltf_save(&file, "", "", "'meshes':[{'primitives':[{'attributes':{'POSITION':5}}]}]"));
    assert_refused("unpacks to", "%s '%s'", render, gltf_save(&file, "'POSITION':5", "", ""));
    for (int accessor = 4; accessor <= 6; accessor++)
        assert_refused(
            accessor == 5 ? "20 million" : "a million separate objects", "%s '%s'", render,
            gltf_save(&file, SQUARE, "",
                      format("'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                             "{'attributes':{'SCALE':%d}}}}]",
                             accessor)));

    gltf_save(&file, SQUARE, "", "'scenes':[]");
    huge_save(",'nodes':[", "{'mesh':0},", 1000,
              "{}],'meshes':[{'primitives':[{'attributes':{'POSITION':4}}]}]");
    assert_refused("20 million", "%s huge.gltf", render);
    huge_save(",'extras':", "[", 100000, "");
    assert_refused("cut off", "%s huge.gltf", render);
    assert_runs("yes ] | head -n 100001 >>huge.gltf");
    assert_refused("depth", "%s huge.gltf", render);
    huge_save(",'extras':[", "{},", 1400000, "0]");
    assert_refused("JSON values", "%s huge.gltf", render);
    huge_save(",'extras':{", "'a':0,", 2000000, "'a':0}");
    assert_refused("JSON values", "%s huge.gltf", render);
    assert_runs("truncate -s 4G huge.gltf");
    assert_refused("MiB of JSON", "%s huge.gltf", render);
}

static void a_long_chain_of_nodes_loads_within_the_limits(void **state)
{
    (void)state;
    const char *limits = limits_require();
    const GltfFile file = gltf_square();
    gltf_save(&file, SQUARE, "", "");
    assert_runs("(head -c -1 model.gltf; echo ',\"nodes\":['; "
                "seq -f '{\"mesh\":0,\"translation\":[0,0,1],\"children\":[%%.0f]},' 50000; "
                "echo '{}]}') >chain.gltf; %s " RENDER "chain.gltf",
                limits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_component_type_is_decoded),
        cmocka_unit_test(strips_and_fans_keep_their_winding),
        cmocka_unit_test(morph_targets_take_their_default_weights),
        cmocka_unit_test(joints_are_blended_and_the_skinned_node_is_ignored),
        cmocka_unit_test(the_default_scene_shows_with_its_instances),
        cmocka_unit_test(data_uris_and_loose_text_read_the_same),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(text_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(huge_files_are_refused_within_the_limits),
        cmocka_unit_test(a_long_chain_of_nodes_loads_within_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
