/* embm kit as people run it. */
#include <string.h>

#include "files/image/file.h"
#include "support/meshes.h"
#include "support/support.h"
#include "texture/difference.h"

/* Small, so that a kit takes little time to write. */
#define SMALL "--size 96x80 --env ../room.png"

static int inputs_make(void **state)
{
    (void)state;
    assert_runs("embm-tex cube $ROOT/data/room_px.raw --size 16 -o room.png && "
                "embm-tex convert room.png --format rgba32f --no-mips -o hdr.dds && "
                "embm-tex normal $ROOT/data/tiles.raw -o tiles.png && "
                "embm-tex dudv $ROOT/data/hammered.raw -o dudv.dds && "
                "embm-tex convert room.png --format x8l8v8u8 -o luminance.dds");
    return 0;
}

static double files_psnr(const char *a, const char *b)
{
    Error error;
    Texture textures[2];
    Difference difference;
    assert_ok(texture_load(scratch(a), NULL, &textures[0], &error));
    assert_ok(texture_load(scratch(b), NULL, &textures[1], &error));
    assert_ok(difference_measure(&textures[0].images[0][0], &textures[1].images[0][0], &difference,
                                 &error));
    texture_free(&textures[0]);
    texture_free(&textures[1]);
    return difference.psnr;
}

/* Makes a kit from copies of the inputs, deletes those, moves the kit, and draws it from afar. */
static void assert_kit_stands_alone(const char *options, double psnr)
{
    assert_runs("rm -rf own 'moved kit' && mkdir own && cp *.* own && cd own && "
                "cp tiles.png \"it's #1.PNG\" && embm kit a/b --size 96x80 %s && "
                "embm render --renderer cpu --samples 1 --size 96x80 %s -o ../direct.png && "
                "mv a/b '../moved kit' && cd .. && rm -r own && "
                "embm render --renderer cpu '@moved kit/scene.options' -o again.png",
                options, options);
    assert_true(isinf(files_psnr("direct.png", "moved kit/expected.png")));
    const double found = files_psnr("again.png", "moved kit/expected.png");
    assert_that(found >= psnr, "%s: %.1f dB", options, found);
}

static void the_options_redraw_the_expected_picture(void **state)
{
    static const char *const scenes[] = {
        "--shape teapot --height hammered --depth 0.1 --color test --rotate 20,30,10",
        "--env hdr.dds --exposure 1 --env-yaw 30 --normal \"it's #1.PNG\" --normal-y down",
        "--env room.png --technique phong --background 0,0.5,1 --filter nearest --view lod",
        "--env room.png --technique dudv --env-yaw 50 --material gold",
        "--env room.png --dudv dudv.dds --env2d hdr.dds --env-coords uv --wrap mirror",
        "--env room.png --dudv luminance.dds --luminance 0.7,0.1 --bump-matrix 0.1,0.2,0.3,0.4",
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_kit_stands_alone(scenes[i], INFINITY);
}

/* The mesh is centred and scaled once more on its way back in, which moves its last bits. */
static void a_mesh_keeps_the_maps_of_its_parts(void **state)
{
    static const char obj[] = "mtllib parts.mtl\nv 0 0 0\nv 2 0 1\nv 2 2 0\nv 0 2 1\nv 4 1 0\n"
                              "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3\n"
                              "usemtl b\nf 1/1 3/3 4/4\nusemtl c\nf 2/1 5/2 3/4\n";
    static const char mtl[] = "newmtl a\nnorm tiles.png\nnewmtl b\nmap_Kd room.png\nnewmtl c\n";
    (void)state;
    needs_assimp();
    write_file(scratch("parts.obj"), obj, strlen(obj));
    write_file(scratch("parts.mtl"), mtl, strlen(mtl));
    assert_kit_stands_alone("--env room.png --mesh parts.obj --tiles 2x1.5 --normal-y down", 55);
    assert_string_equal(assert_runs("cd 'moved kit' && ls normal*.png color*.png"),
                        "color.png\nnormal.png\nnormal2.png\n");
}

static void the_manifest_is_json_and_lists_every_file(void **state)
{
    (void)state;
    if (run("command -v jq").status != 0)
        test_skip("jq is not installed");
    assert_runs("mkdir listed && cd listed && embm kit . " SMALL
                " --technique dudv --distance 4 && "
                "jq -r '.files[]' scene.json | sort >../names && "
                "find . -type f | cut -c 3- | sort | cmp - ../names && jq . mesh.gltf && "
                "diff -r glsl120 $ROOT/shaders/glsl120 && diff -r glsl330 $ROOT/shaders/glsl330");
    assert_string_equal(
        assert_runs("jq -c '[.version, .matrices.model_view[12:], .light.position, "
                    ".matrices.eye_to_cube[8], .dudv.bump_matrix]' listed/scene.json"),
        "[1,[0,0,-4,1],[4,5,6],-1,[0.5,0,0,0.5]]\n");
}

static void a_folder_with_other_files_is_refused(void **state)
{
    (void)state;
    assert_runs("mkdir mine theirs && echo mine >mine/normal.png && "
                "echo '{\"files\": [\"scene.json\"]}' >theirs/scene.json");
    assert_refused("holds normal.png", "embm kit mine");
    assert_refused("holds scene.json", "embm kit theirs");
    assert_refused("not a folder", "embm kit room.png");
    assert_string_equal(assert_runs("ls -A mine && cat mine/*"), "normal.png\nmine\n");

    assert_runs("mkdir added && cd added && embm kit . " SMALL " && touch glsl330/mine.frag");
    assert_refused("holds glsl330/mine.frag", "embm kit added");
}

static void an_earlier_kit_is_replaced_whole(void **state)
{
    (void)state;
    assert_runs("mkdir old new && cd old && embm kit . " SMALL " --technique dudv --color test && "
                "embm kit . " SMALL " && cd ../new && embm kit . " SMALL " && diff -r . ../old");
    assert_refused("is also an input", "embm kit old @old/scene.options --shape cube");
    assert_runs("diff -r old new");
}

static void a_failure_leaves_nothing(void **state)
{
    (void)state;
    assert_refused("absent.png", "embm kit none/kit --height absent.png");
    assert_refused("cannot write",
                   "ulimit -f 200 && embm kit none/kit --size 16x16 --env room.png");
    assert_runs("test ! -e none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_options_redraw_the_expected_picture),
        cmocka_unit_test(a_mesh_keeps_the_maps_of_its_parts),
        cmocka_unit_test(the_manifest_is_json_and_lists_every_file),
        cmocka_unit_test(a_folder_with_other_files_is_refused),
        cmocka_unit_test(an_earlier_kit_is_replaced_whole),
        cmocka_unit_test(a_failure_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, inputs_make, NULL);
}
