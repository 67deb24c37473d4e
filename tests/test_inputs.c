/* No output replaces a file that an input names, and text is read as people save it. */
#include <string.h>

#include "base/memory.h"
#include "support/maps.h"

#define RENDER "embm render --renderer cpu --samples 1 --size 32x32 "
#define NBSP "\xC2\xA0"
#define QUAD                                                                                       \
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"

static void text_save(const char *name, const char *text)
{
    write_file(scratch(name), text, strlen(text));
}

static int files_make(void **state)
{
    (void)state;
    assert_runs("convert -size 8x8 gradient:red-lime original.png && cp original.png paint.png");
    text_save("quad.obj", "mtllib quad.mtl\nusemtl wall\n" QUAD);
    return 0;
}

static void assert_paint_is_kept(const char *command)
{
    const Run result = run("%s -o paint.png", command);
    assert_that(result.status == 2 && strstr(result.err, "paint.png: is also an input"), "%s: %s",
                command, result.err);
    assert_runs("cmp original.png paint.png && %s -o other.png", command);
}

static void a_texture_that_is_not_drawn_is_kept(void **state)
{
    static const char *const materials[] = {
        "newmtl wall\nmap_Kd paint.png\n", "newmtl wall\nbump -bm 2 C:\\art\\PAINT.png\n",
        "newmtl wall\nmap_Ks paint.png\n", "newmtl wall\nnewmtl unused\ndisp paint.png\n"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        text_save("quad.mtl", materials[i]);
        assert_paint_is_kept(RENDER "quad.obj --color test --height none");
    }
#ifdef HAVE_ASSIMP
    text_save(
        "a.ply",
        "ply\nformat ascii 1.0\ncomment TextureFile paint.png\nelement vertex 3\nproperty float x\n"
        "property float y\nproperty float z\nelement face 1\nproperty list uchar int "
        "vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    assert_paint_is_kept(RENDER "a.ply --color test");
#endif
#ifdef HAVE_JSON
    text_save("a.gltf",
              "{\"asset\": {\"version\": \"2.0\"}, \"images\": [{\"uri\": \"paint.png\"}], "
              "\"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": [{\"attributes\": "
              "{\"POSITION\": 0}}]}], "
              "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5121, \"count\": 3, "
              "\"type\": \"VEC3\"}], "
              "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 9}], "
              "\"buffers\": [{\"byteLength\": 9, \"uri\": \"data:;base64,AAAAAQAAAAEA\"}]}");
    assert_paint_is_kept(RENDER "a.gltf");
#endif
}

static void a_file_that_an_overruled_option_names_is_kept(void **state)
{
    (void)state;
    text_save("saved.options", "# embm options, version 2\n--color paint.png\n");
    assert_paint_is_kept(RENDER "@saved.options --color test");
    assert_paint_is_kept(RENDER "--gloss paint.png --gloss original.png");
    text_save("quad.mtl", "newmtl wall\nmap_Kd paint.png\n");
    text_save("mesh.options", "# embm options, version 2\n--mesh quad.obj\n");
    text_save("bare.obj", QUAD);
    assert_paint_is_kept(RENDER "@mesh.options --shape sphere");
    assert_paint_is_kept(RENDER "--mesh quad.obj --mesh bare.obj");
    assert_runs(
        "mkdir sky && embm-tex cube $ROOT/data/room_px.raw --size 8 --layout faces -o sky/a.png");
    assert_int_equal(run(RENDER "--env lake --env sky -o sky/a_ny.png").status, 2);
    assert_int_equal(run(RENDER "--env lake --env sky/a_px.png -o sky/a_ny.png").status, 2);

    text_save("output.options", "--output other.png\n");
    assert_runs(RENDER "@output.options && " RENDER "@output.options");
}

static void the_file_behind_standard_input_is_kept(void **state)
{
    (void)state;
    assert_paint_is_kept("embm-tex normal - <paint.png");
    assert_paint_is_kept(RENDER "--color - <paint.png");
}

static void a_percent_sign_is_not_always_a_frame_number(void **state)
{
    (void)state;
    assert_runs("mkdir My%%20docs 100%%done && " RENDER
                "--frames 2 -o My%%20docs/a%%20dog%%02d.png");
    assert_string_equal(assert_runs("ls My%%20docs"), "a%20dog00.png\na%20dog01.png\n");
    assert_refused("numbered files", RENDER "--frames 2 -o 100%%done/a.png");
#ifdef HAVE_WEBP
    assert_runs(RENDER "--frames 3 -o My%%20docs/a.webp && test -f My%%20docs/a.webp");
#endif
}

static void a_material_that_no_library_defines_gets_a_notice(void **state)
{
    (void)state;
    text_save("quad.mtl", "newmtl Wall\nKd 0 1 0\n");
    assert_says("'wall', which no library defines",
                RENDER "--mesh quad.obj --height none -o a.png");
    text_save("none.obj", "usemtl None\n" QUAD);
    assert_says("", RENDER "--mesh none.obj --height none -o a.png");
    assert_refused("quad.mtl: is UTF-16", "echo newmtl wall | iconv -t UTF-16 >quad.mtl && " RENDER
                                          "--mesh quad.obj -o a.png");
}

static void a_no_break_space_is_a_space(void **state)
{
    (void)state;
    text_save("quad.mtl", "newmtl wall\nmap_Kd -s 2 3 paint.png\n");
    assert_runs(RENDER "--mesh quad.obj --height none -o plain.png && cp paint.png 'my" NBSP
                       "paint.png'");
    text_save("quad.mtl", "newmtl" NBSP "wall" NBSP "\n" NBSP "map_Kd" NBSP "-s" NBSP "2" NBSP
                          "3" NBSP "my" NBSP "paint.png" NBSP "\n");
    assert_says("", RENDER "--mesh quad.obj --height none -o a.png && cmp plain.png a.png");

    text_save("plain.options", "# embm options, version 1\n--color paint.png\n--fov 50\n");
    text_save("pasted.options", "#" NBSP "embm options," NBSP "version" NBSP "1\n--color 'my" NBSP
                                "paint.png'\n--fov" NBSP "50" NBSP "\n");
    assert_says("", RENDER "@plain.options -o plain.png && " RENDER
                           "@pasted.options -o a.png && cmp plain.png a.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_that_is_not_drawn_is_kept),
        cmocka_unit_test(a_file_that_an_overruled_option_names_is_kept),
        cmocka_unit_test(the_file_behind_standard_input_is_kept),
        cmocka_unit_test(a_percent_sign_is_not_always_a_frame_number),
        cmocka_unit_test(a_material_that_no_library_defines_gets_a_notice),
        cmocka_unit_test(a_no_break_space_is_a_space),
    };
    return cmocka_run_group_tests(tests, files_make, NULL);
}
