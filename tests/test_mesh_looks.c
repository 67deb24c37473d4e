/* How a mesh file's materials look in a picture, and the notices for what is not drawn. */
#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"
#include "support/drivers.h"
#include "support/gltf_files.h"

#define RENDER                                                                                     \
    "embm render --renderer cpu --samples 1 --size 64x64 --distance 1.5 --filter nearest "         \
    "--background 0,0,0 -o out.png "

#define SQUARE_OBJ                                                                                 \
    "mtllib model.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"                         \
    "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"

static const char *obj_save(const char *statements)
{
    json_save("model.mtl", format("newmtl m\n%s\n", statements));
    return json_save("model.obj", SQUARE_OBJ);
}

/* The square's four quarters from left to right, as letters: red, green, blue, white, or . for
 * black. */
static const char *quarters_of(const char *path, const char *options)
{
    assert_runs(RENDER "--view color --mesh '%s' %s", path, options);
    Image picture = picture_load("out.png");
    char letters[5] = "";
    for (int i = 0; i < 4; i++) {
        const uint8_t *pixel = pixel_at(&picture, 12 + 13 * i, 32);
        letters[i] = ".rg?b??w"[(pixel[0] > 250) + 2 * (pixel[1] > 250) + 4 * (pixel[2] > 250)];
    }
    image_free(&picture);
    return format("%s", letters);
}

#define assert_quarters(path, letters) assert_string_equal(quarters_of(path, ""), letters)

static void assert_middle(const char *path, const char *options, int red, int green, int blue)
{
    assert_runs(RENDER "--mesh '%s' %s", path, options);
    Image picture = picture_load("out.png");
    const uint8_t *got = pixel_at(&picture, 30, 32);
    assert_that(abs(got[0] - red) <= 1 && abs(got[1] - green) <= 1 && abs(got[2] - blue) <= 1,
                "%s %s: the middle is (%d, %d, %d)", path, options, got[0], got[1], got[2]);
    image_free(&picture);
}

static const char *notices_of(const char *path)
{
    const Run result = run(RENDER "--height none --mesh '%s'", path);
    assert_that(result.status == 0, "%s", result.err);
    return result.err;
}

#define assert_notice(path, words)                                                                 \
    do {                                                                                           \
        const char *notices = notices_of(path);                                                    \
        assert_that(strstr(notices, words), "wanted \"%s\" in: %s", words, notices);               \
    } while (0)

static void integer_attributes_look_like_floats(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    assert_quarters(gltf_save(&file, SQUARE, COLOR_MAP, ""), "rrgg");
    GLTF_ADD(&file, uint16_t, UNSIGNED_SHORTS NORMALIZED "'count':4,'type':'VEC2'", //
             0, 65535, 65535, 65535, 65535, 0, 0, 0);
    GLTF_ADD(&file, uint16_t, UNSIGNED_SHORTS "'count':4,'type':'VEC3'", //
             0, 0, 0, 16383, 0, 0, 16383, 16383, 0, 0, 16383, 0);
    assert_quarters(gltf_save(&file, "'POSITION':0,'TEXCOORD_0':4", COLOR_MAP, ""), "rrgg");
    assert_quarters(gltf_save(&file, "'POSITION':5,'TEXCOORD_0':4", COLOR_MAP,
                              "'extensionsRequired':['KHR_mesh_quantization']"),
                    "rrgg");
}

#define TIMES(n) "'extensions':{'KHR_texture_transform':{'scale':[" #n "," #n "]}}"
#define COLOR_MAP_WITH(members)                                                                    \
    "'pbrMetallicRoughness':{'baseColorTexture':{'index':0," members "}}"
#define NORMAL_MAP_WITH(members) ",'normalTexture':{'index':1," members "}"

static void each_map_has_its_own_uv_set_and_transform(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    GLTF_ADD(&file, float, FLOATS "'count':4,'type':'VEC2'", 1, 1, 0, 1, 0, 0, 1, 0);
    const char *const cases[][2] = {
        {COLOR_MAP NORMAL_MAP_WITH(TIMES(2)), "rrgg"},
        {COLOR_MAP NORMAL_MAP_WITH(TIMES(0)), "rrgg"},
        {COLOR_MAP_WITH(TIMES(2)), "rgrg"},
        {COLOR_MAP_WITH(TIMES(2)) NORMAL_MAP_WITH(TIMES(5)), "rgrg"},
        {COLOR_MAP NORMAL_MAP_WITH("'texCoord':1"), "rrgg"},
        {COLOR_MAP_WITH("'texCoord':1"), "ggrr"},
        {COLOR_MAP_WITH("'texCoord':1," TIMES(2)) NORMAL_MAP_WITH("'texCoord':0"), "grgr"},
        {COLOR_MAP_WITH("'extensions':{'KHR_texture_transform':{'texCoord':1}}"), "ggrr"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_quarters(gltf_save(&file, SQUARE ",'TEXCOORD_1':4", cases[i][0], ""), cases[i][1]);

    /* The tangents follow the normal map's set, which is mirrored. */
    const char *mirrored = COLOR_MAP NORMAL_MAP_WITH("'texCoord':1");
    assert_middle(gltf_save(&file, SQUARE ",'TEXCOORD_1':4", mirrored, ""), "--view normal", 51,
                  128, 230);
}

static void the_environment_can_lie_on_the_second_uv_set(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    GLTF_ADD(&file, float, FLOATS "'count':4,'type':'VEC2'", 1, 1, 0, 1, 0, 0, 1, 0);
    const char *path = gltf_save(&file, SQUARE ",'TEXCOORD_1':4", "", "");
    const char *mirror = "--view shaded --material mirror --height none --env2d halves.png";
    assert_string_equal(quarters_of(path, format("%s --env-coords uv", mirror)), "rrgg");
    assert_string_equal(quarters_of(path, format("%s --env-coords uv2", mirror)), "ggrr");
}

static void samplers_repeat_mirror_and_clamp(void **state)
{
    (void)state;
    const GltfFile file = gltf_square();
    const char *const cases[][2] = {
        {"'wrapT':33071", "rgrg"}, {"'wrapS':33648", "rggr"}, {"'wrapS':33071", "rggg"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_quarters(gltf_save(&file, SQUARE, COLOR_MAP_WITH(TIMES(2)),
                                  format("'textures':[{'source':0,'sampler':0}],'samplers':[{%s}]",
                                         cases[i][0])),
                        cases[i][1]);
    assert_string_equal(quarters_of("model.gltf", "--mesh-materials maps"), "rgrg");
    assert_quarters(obj_save("map_Kd -s 2 2 -clamp on halves.png"), "rggg");
}

static void a_webp_texture_is_drawn(void **state)
{
    (void)state;
#ifndef HAVE_WEBP
    test_skip("this build has no libwebp");
#endif
    const GltfFile file = gltf_square();
    assert_runs("embm-tex convert halves.png -o halves.webp");
    assert_quarters(gltf_save(&file, SQUARE, COLOR_MAP,
                              "'extensionsRequired':['EXT_texture_webp'],"
                              "'textures':[{'extensions':{'EXT_texture_webp':{'source':0}}}],"
                              "'images':[{'uri':'halves.webp'}]"),
                    "rrgg");
}

/* glTF's colours are linear light: 0.2159 is 128 in sRGB. An OBJ's are shown as they stand. */
static void material_and_vertex_colours_show(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    const char *blue = "'pbrMetallicRoughness':{'baseColorFactor':[0,0.2159,1,1]}";
    assert_middle(gltf_save(&file, SQUARE, blue, ""), "--view color", 0, 128, 255);
    assert_runs(RENDER "--height none --mesh model.gltf");
    Image shaded = picture_load("out.png");
    assert_true(pixel_at(&shaded, 32, 32)[2] > pixel_at(&shaded, 32, 32)[0] + 50);
    image_free(&shaded);

    GLTF_ADD(&file, uint8_t, UNSIGNED_BYTES NORMALIZED "'count':4,'type':'VEC4'", //
             255, 255, 55, 0, 255, 255, 55, 0, 255, 255, 55, 0, 255, 255, 55, 0);
    assert_middle(gltf_save(&file, SQUARE ",'COLOR_0':4", blue, ""), "--view color", 0, 128, 128);
    assert_middle(obj_save("Kd 0 0.5 1"), "--view color", 0, 128, 255);
    assert_quarters(obj_save("Kd 0 0 0\nmap_Kd halves.png"), "rrgg");
    assert_quarters(json_save("a.obj", "v -1 -1 0 0 0 1\nv 1 -1 0 0 0 1\nv 1 1 0 0 0 1\n"
                                       "v -1 1 0 0 0 1\nf 1 2 3 4\n"),
                    "bbbb");
}

/* (0.6 s, 0, 0.8) is 45 degrees from z at a strength s of 4/3. */
static void a_strength_scales_the_normals_x_and_y(void **state)
{
    (void)state;
    const GltfFile file = gltf_square();
    const char *view = "--view normal";
    assert_middle(gltf_save(&file, SQUARE, "'normalTexture':{'index':1,'scale':1.3333}", ""), view,
                  217, 128, 218);
    assert_middle(gltf_save(&file, SQUARE, "'normalTexture':{'index':1,'scale':0}", ""), view, 128,
                  128, 255);
    assert_middle("model.gltf", "--view normal --mesh-materials maps", 204, 128, 230);
    assert_middle(obj_save("map_Bump -bm 1.3333 tilt.png"), view, 217, 128, 218);
    assert_middle(obj_save("map_Bump -bm 0 tilt.png"), view, 128, 128, 255);
}

static void a_bind_pose_undoes_its_turned_armature(void **state)
{
    (void)state;
    GltfFile file = gltf_square();
    GLTF_ADD(&file, uint8_t, UNSIGNED_BYTES "'count':4,'type':'VEC4'", [15] = 0);
    GLTF_ADD(&file, float, FLOATS "'count':4,'type':'VEC4'",
             1, [4] = 1, [8] = 1, [12] = 1, [15] = 0);
    GLTF_ADD(&file, float, FLOATS "'count':1,'type':'MAT4'", 1, [6] = -1, [9] = 1, [15] = 1);
    const char *path =
        gltf_save(&file, SQUARE ",'JOINTS_0':4,'WEIGHTS_0':5", COLOR_MAP,
                  "'nodes':[{'children':[1,2],'rotation':[0.70710678,0,0,0.70710678]},"
                  "{'mesh':0,'skin':0},{}],'skins':[{'joints':[2],'inverseBindMatrices':6}]");
    assert_quarters(path, "rrgg");
    assert_middle(path, "--view normal --height none", 128, 128, 255);
}

static void only_a_double_sided_material_shows_from_behind(void **state)
{
    (void)state;
    const GltfFile file = gltf_square();
    const char *behind = "--rotate 0,180,0";
    assert_string_equal(quarters_of(gltf_save(&file, SQUARE, COLOR_MAP, ""), behind), "....");
    assert_string_equal(quarters_of("model.gltf", "--rotate 0,180,0 --mesh-materials maps"),
                        "ggrr");
    gltf_save(&file, SQUARE, COLOR_MAP ",'doubleSided':true", "");
    assert_string_equal(quarters_of("model.gltf", behind), "ggrr");
}

/* The same square twice: double-sided with maps, and single-sided and white just behind it. */
static void single_and_double_sided_materials_can_share_a_file(void **state)
{
    (void)state;
    const GltfFile file = gltf_square();
    const char *material = COLOR_MAP ",'normalTexture':{'index':1},'doubleSided':true";
    const char *behind = "--rotate 0,180,0 --view normal --mesh model.gltf";
    gltf_save(&file, SQUARE, material, "");
    assert_runs(RENDER "%s", behind);
    Image alone = picture_load("out.png");
    const uint8_t *normal = pixel_at(&alone, 30, 32);
    const char *path =
        gltf_save(&file, SQUARE, material,
                  "'scenes':[],'nodes':[{'mesh':0},{'mesh':1,'translation':[0,0,-0.01]}],'meshes':["
                  "{'primitives':[{'attributes':{" SQUARE "},'indices':3,'material':0}]},"
                  "{'primitives':[{'attributes':{" SQUARE "},'indices':3}]}]");
    assert_string_equal(quarters_of(path, "--rotate 0,180,0"), "ggrr");
    assert_middle(path, "--rotate 0,180,0 --view normal", normal[0], normal[1], normal[2]);
    image_free(&alone);
}

static void what_is_not_drawn_gets_a_notice(void **state)
{
    (void)state;
    const GltfFile file = gltf_square();
    assert_string_equal(notices_of(gltf_save(&file, SQUARE, COLOR_MAP, "")), "");
    const char *const cases[][3] = {
        {"'alphaMode':'MASK'", "", "cut-outs"},
        {"'alphaMode':'BLEND'", "", "transparency"},
        {"'emissiveFactor':[0,1,0]", "", "emission"},
        {"'occlusionTexture':{'index':0}", "", "occlusion"},
        {"'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0}}", "", "roughness"},
        {"'extensions':{'KHR_materials_sheen':{}}", "", "KHR_materials_sheen"},
        {"", "'animations':[{}]", "animation"},
        {"",
         "'meshes':[{'primitives':[{'attributes':{" SQUARE "}},"
         "{'attributes':{" SQUARE "},'mode':1}]}]",
         "points and lines"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_notice(gltf_save(&file, SQUARE, cases[i][0], cases[i][1]), cases[i][2]);
    assert_string_equal(notices_of(obj_save("d 1\nKe 0 0 0\nNs 250")), "");
    assert_notice(obj_save("d 0.5\nKe 0 1 0"), "transparency, emission");
    assert_notice(obj_save("Tr 0.5\nmap_refl halves.png"), "transparency, metalness");
    assert_notice(json_save("a.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
                  "gone.mtl, which is missing");
}

static void an_unreadable_texture_costs_only_itself(void **state)
{
    (void)state;
    const GltfFile file = gltf_square();
    json_save("a.ktx2", "\xABKTX 20\xBB\r\n\x1A\n and so on, for a header's length");
    const char *const cases[][2] = {
        {"{'uri':'a.ktx2'}", "KTX2"},
        {"{'uri':'gone.png'}", "gone.png is missing"},
        {"{'uri':'-'}", "- is missing"},
        {"{'uri':'data:image/png;base64,iVBORw0KGgo='}", "embedded image 1"},
        {"{'bufferView':99}", "bufferViews"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = gltf_save(&file, SQUARE, COLOR_MAP ",'normalTexture':{'index':1}",
                                     format("'images':[{'uri':'halves.png'},%s]", cases[i][0]));
        assert_quarters(path, "rrgg");
        const char *notices = run(RENDER "--mesh model.gltf").err;
        assert_that(strstr(notices, cases[i][1]), "%s", notices);
    }
}

static void an_obj_that_lost_its_last_faces_gets_a_notice(void **state)
{
    (void)state;
    Error error;
    Mesh ball;
    assert_ok(mesh_of_shape(SHAPE_SPHERE, &ball, &error));
    const char *path = mesh_saved(&(MeshExport){&ball, .tiles = {{1, 1}}}, "ball", false);
    mesh_free(&ball);
    assert_string_equal(notices_of(path), "");
    assert_runs("head -n -200 ball.obj >cut.obj");
    assert_notice("cut.obj", "may be cut off");
}

static void a_mesh_can_come_through_a_pipe(void **state)
{
    (void)state;
    assert_string_equal(quarters_of("-", format("<'%s'", obj_save(""))), "wwww");
}

/* The buffer is the square with its uvs, as draco_encoder packs it. */
static void draco_is_read_and_its_other_extensions_are_named(void **state)
{
    (void)state;
    needs_assimp();
    gltf_square(); /* for its pictures */
    const char *text = format(
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
        "'extensionsUsed':['KHR_draco_mesh_compression','KHR_texture_transform','EXT_texture_webp']"
        ","
        "'extensionsRequired':['KHR_draco_mesh_compression'],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'indices':2,"
        "'material':0,'extensions':{'KHR_draco_mesh_compression':"
        "{'bufferView':0,'attributes':{'POSITION':0,'TEXCOORD_0':1}}}}]}],"
        "'materials':[{%s}],'textures':[{'source':0}],'images':[{'uri':'halves.png'}],"
        "'accessors':[{" FLOATS "'count':4,'type':'VEC3'},{" FLOATS "'count':4,'type':'VEC2'},"
        "{" UNSIGNED_SHORTS "'count':6,'type':'SCALAR'}],"
        "'bufferViews':[{'buffer':0,'byteLength':132}],"
        "'buffers':[{'byteLength':132,'uri':'data:application/octet-stream;base64,"
        "RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgEDCQIAAQIBAQEAAwMBMAEQAwAogpgAAAAA"
        "AA8AAAAAAIC/"
        "AACAvwAAAAAAAABABAUBAQADAwEwARADACSCJgACAAAAAQEgAAAAAA8AAAAAAAAAAAAAAAAAgD8E'}]}",
        COLOR_MAP_WITH(TIMES(2)));
    const char *path = json_save("draco.gltf", text);
    if (strstr(run(RENDER "--mesh draco.gltf").err, "Draco mesh compression not"))
        test_skip("this Assimp was built without Draco");
    assert_quarters(path, "rgrg");
    assert_notice(path, "not drawn: EXT_texture_webp in a Draco file");
    assert_string_equal(quarters_of(path, "--rotate 0,180,0"), "....");
    assert_runs("sed 's/5126/5122/' draco.gltf >integers.gltf");
    assert_refused("Draco compression of quantised", RENDER "--mesh integers.gltf");
}

static double distance_after_packing(const char *options, const char *view)
{
    assert_runs("gltfpack -i pot/mesh.gltf -o pot/packed.glb %s && "
                "for m in mesh.gltf packed.glb; do embm render --renderer cpu --samples 4 "
                "--size 96x96 --rotate 20,30,0 --view %s --mesh pot/$m -o $m.png; done",
                options, view);
    Image before = picture_load("mesh.gltf.png"), after = picture_load("packed.glb.png");
    const double rms = pictures_rms(&before, &after);
    image_free(&before);
    image_free(&after);
    return rms;
}

static void gltfpack_leaves_the_picture_the_same(void **state)
{
    (void)state;
    need_json();
#ifndef HAVE_MESHOPT
    test_skip("this build has no meshoptimizer");
#endif
    if (run("command -v gltfpack").status != 0)
        test_skip("gltfpack is not installed");
    assert_runs("embm kit pot --size 8x8 --shape teapot --height studs --color test");
    const char *const options[] = {"", "-c", "-cc"}, *const views[] = {"color", "normal"};
    for (size_t i = 0; i < 2 * COUNT_OF(options); i++) {
        const double rms = distance_after_packing(options[i / 2], views[i % 2]);
        assert_that(rms < 1, "gltfpack %s, %s: %.2f", options[i / 2], views[i % 2], rms);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_attributes_look_like_floats),
        cmocka_unit_test(each_map_has_its_own_uv_set_and_transform),
        cmocka_unit_test(the_environment_can_lie_on_the_second_uv_set),
        cmocka_unit_test(samplers_repeat_mirror_and_clamp),
        cmocka_unit_test(a_webp_texture_is_drawn),
        cmocka_unit_test(material_and_vertex_colours_show),
        cmocka_unit_test(a_strength_scales_the_normals_x_and_y),
        cmocka_unit_test(a_bind_pose_undoes_its_turned_armature),
        cmocka_unit_test(only_a_double_sided_material_shows_from_behind),
        cmocka_unit_test(single_and_double_sided_materials_can_share_a_file),
        cmocka_unit_test(what_is_not_drawn_gets_a_notice),
        cmocka_unit_test(an_unreadable_texture_costs_only_itself),
        cmocka_unit_test(an_obj_that_lost_its_last_faces_gets_a_notice),
        cmocka_unit_test(a_mesh_can_come_through_a_pipe),
        cmocka_unit_test(draco_is_read_and_its_other_extensions_are_named),
        cmocka_unit_test(gltfpack_leaves_the_picture_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
