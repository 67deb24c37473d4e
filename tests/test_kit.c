/* embm kit as people run it. tests/test_ports.c draws kits with other programs. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "support/desktop.h"
#include "support/kit_scenes.h"
#include "support/support.h"

/* Small, so that a kit takes little time to write. */
#define SMALL "--size 96x80 --shape sphere --env room.png"

static int inputs_make(void **state)
{
    (void)state;
    kit_inputs_make();
    return 0;
}

static void need_kits(void)
{
#ifndef HAVE_JSON
    assert_refused("libjansson-dev", "embm kit none " SMALL);
#endif
    need_json();
}

static void need_jq(void)
{
    need_kits();
    if (run("command -v jq").status != 0)
        test_skip("jq is not installed");
}

/* Makes a kit from copies of the inputs, deletes those, moves the kit, and draws it from afar. */
static void assert_kit_stands_alone(const char *options, double psnr)
{
    need_kits();
    assert_runs("rm -rf own 'moved kit' && mkdir own && cp *.* own && cd own && "
                "cp tiles.png \"it's #1.PNG\" && embm kit a/b --size 96x80 %s && "
                "embm render --renderer cpu --samples 1 --normal-bits 8 --size 96x80 %s "
                "-o ../direct.png && mv a/b '../moved kit' && cd .. && rm -r own",
                options, options);
    assert_true(isinf(files_psnr("direct.png", "moved kit/expected.png")));

    static const char *const pictures[][2] = {
        {"", "expected"}, {"--view normal", "view_normal"}, {"--view color", "view_color"}};
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        const Run again =
            run("embm render --renderer cpu '@moved kit/scene.options' %s -o again.png",
                pictures[i][0]);
        const bool flipped = strstr(options, "--normal-y down"); /* which earns a notice */
        assert_that(again.status == 0 && (i > 0 || flipped || !*again.err), "%s: %s", options,
                    again.err);
        const double found = files_psnr("again.png", format("moved kit/%s.png", pictures[i][1]));
        assert_that(found >= psnr, "%s: %s: %.1f dB", options, pictures[i][1], found);
    }
}

static void the_options_redraw_the_pictures(void **state)
{
    static const char *const scenes[] = {
        "--shape teapot --height hammered --depth 0.1 --color test --rotate 20,30,10",
        "--env hdr.dds --exposure 1 --env-yaw 30 --normal \"it's #1.PNG\" --normal-y down",
        "--env room.png --technique phong --background 0,0.5,1 --filter nearest --view lod",
        "--env room.png --technique dudv --env-yaw 50 --material gold",
        "--env room.png --dudv dudv.dds --env2d hdr.dds --env-coords uv --wrap mirror",
        "--env room.png --dudv luminance.dds --luminance 0.7,0.1 --bump-matrix 0.1,0.2,0.3,0.4",
        "--env room.png --dudv chart.png --dudv-encoding unsigned --luminance 0.7,0.1",
        "--env room.png --dudv dudv.dds --luminance 0.5,0.1 --time 1.5 --bump-spin 70",
        "--env room.png --technique dudv --env-coords screen --shape plane --distance 1.5",
        "--env room.png --gloss chart.png --combine modulate2x --tiles 2x3 --bump-tiles 5x1",
        "--env room.png --time 7 --scroll 0.1,-0.3 --bump-scale 1.5 --light -3,2,4 --pan 0.5,0.2",
        "--env room.png --scene glass --time 2",
        "--env room.png --height none",
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_kit_stands_alone(scenes[i], INFINITY);
}

/* A mesh is centred and scaled once more on its way back in, which moves its last bits. */
static void a_mesh_keeps_what_its_parts_have(void **state)
{
    static const char *const scenes[] = {
        "--mesh rich.gltf",
        "--mesh rich.gltf --tiles 2x2 --bump-tiles 0.5x1.5 --gloss chart.png --time 1 --scroll "
        "0.3,0",
        "--mesh rich.gltf --color test --tiles 2x3 --bump-tiles 0.5x1.5",
        "--mesh rich.gltf --height hammered --wrap mirror --tiles 2x2",
        "--mesh rich.gltf --dudv dudv.dds --env2d chart.png --env-coords uv2 --env-tiles 2x3 "
        "--bump-tiles 0.5x0.5",
        "--mesh parts.obj --tiles 2x1.5 --normal-y down",
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_kit_stands_alone(format("--env room.png --rotate 10,20,0 %s", scenes[i]), 55);
    assert_string_equal(assert_runs("cd 'moved kit' && ls normal*.png color*.png"),
                        "color.png\nnormal.png\nnormal2.png\n");
}

static void a_transparent_background_is_black(void **state)
{
    (void)state;
    need_kits();
    assert_runs("embm kit clear " SMALL " --background none && "
                "embm kit black " SMALL " --background 0,0,0 && diff -r clear black");
}

static void maps_have_8_bits(void **state)
{
    (void)state;
    need_kits();
    assert_runs("embm kit 16 " SMALL " --technique dudv --normal-bits 16 && "
                "embm kit 8 " SMALL " --technique dudv --normal-bits 8 && diff -r 16 8");
    assert_string_equal(assert_runs("for f in normal dudv; do od -An -tu1 -j24 -N1 16/$f.png; done "
                                    "| tr -d ' '"),
                        "8\n8\n");
}

static void the_manifest_lists_every_file(void **state)
{
    (void)state;
    need_jq();
    assert_runs("embm kit listed " SMALL " --technique dudv --distance 4 && cd listed && "
                "jq -r '.files[]' scene.json | sort >../names && "
                "find . -type f | cut -c 3- | sort | cmp - ../names && "
                "diff -r glsl120 $ROOT/shaders/glsl120 && diff -r glsl330 $ROOT/shaders/glsl330");
    assert_string_equal(
        assert_runs("jq -c '[.version, .matrices.model_view[12:], .light.position, "
                    ".matrices.eye_to_cube[8], .dudv.bump_matrix, .matrices.uv_matrix, "
                    ".mesh.vertex_stride, .mesh.tiles, .shaders.fragment]' listed/scene.json"),
        "[2,[0,0,-4,1],[4,5,6],-1,[0.5,0,0,0.5],[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],48,[8,4],"
        "\"dudv.frag\"]\n");
}

/* The buffer's (s, t) is (4 u, 1 - 2 v). So the bumps lie at (s + 0.5, t - 0.25), and the gloss
 * map at (2 u, 1 - v), which is (s / 2, (1 + t) / 2). */
static void the_manifest_describes_each_stage(void **state)
{
    (void)state;
    need_jq();
    assert_string_equal(
        assert_runs("embm kit staged " SMALL " --gloss chart.png --tiles 2x1 --bump-tiles 4x2 "
                    "--time 2 --scroll 0.25,0.125 --combine modulate --wrap mirror && cd staged && "
                    "for d in glsl120 glsl330; do glslangValidator -l "
                    "$(jq -r '\"-D\" + .mesh.parts[0].defines[]' scene.json) "
                    "$(jq -r \".shaders | \\\"$d/\\\" + (.vertex, .fragment)\" scene.json) "
                    ">/dev/null || exit 1; done && jq -c '[.combine, .time.seconds, "
                    ".shaders.reference, (.mesh.parts[0].stages | .bumps.matrix, .gloss.matrix, "
                    ".gloss.map.png, .gloss.wrap[1], .color)]' scene.json"),
        "[\"modulate\",2,false,[1,0,0,0,1,0,0.5,-0.25,1],[0.5,0,0,0,0.5,0,0,0.5,1],\"gloss.png\","
        "\"GL_MIRRORED_REPEAT\",null]\n");
}

static void the_gltf_says_what_its_source_said(void **state)
{
    (void)state;
    need_jq();
    assert_string_equal(
        assert_runs("embm kit rich --size 32x32 --env room.png --mesh rich.gltf --filter linear "
                    "2>/dev/null && jq -c 'def short: map(. * 100 | round); . as $all | "
                    ".extensionsUsed, (.meshes[0].primitives[0].attributes | keys), "
                    "(.materials[0].pbrMetallicRoughness.baseColorFactor | short), "
                    "(.materials[1].pbrMetallicRoughness.baseColorTexture | .texCoord, "
                    " $all.samplers[$all.textures[.index].sampler], "
                    " (.extensions[] | .offset + [.rotation] + .scale | short))' rich/mesh.gltf"),
        "[\"KHR_texture_transform\"]\n"
        "[\"COLOR_0\",\"NORMAL\",\"POSITION\",\"TANGENT\",\"TEXCOORD_0\",\"TEXCOORD_1\",\"_STORED_"
        "COLOR\"]\n"
        "[100,60,30,100]\n1\n"
        "{\"magFilter\":9729,\"minFilter\":9729,\"wrapS\":33648,\"wrapT\":33071}\n"
        "[20,-30,50,200,150]\n");
}

/* Numbers by jq, from the two files alone. The camera's node is the inverse of the view, so the
 * object's node must be the camera's times model_view. */
static void the_scene_gltf_has_the_camera_the_pose_and_the_light(void **state)
{
    (void)state;
    need_jq();
    assert_runs("embm kit staged --shape egg --size 96x64 --rotate 25,-20,30 --env-yaw 35 "
                "--env-pitch 15 --pan 0.3,-0.1 --fov 50 --light 1,2,3");
    assert_runs(
        "jq -se 'def times(a; b): [range(b | length) as $i | "
        "  [range(4) as $k | a[4 * $k + $i %% 4] * b[$i - $i %% 4 + $k]] | add]; "
        "def near(a; b): [a, b] | transpose | all(.[0] - .[1] | fabs < 1e-4); "
        ".[0].matrices as $m | .[1] | (.nodes | map({(.name): .}) | add) as $n | "
        "near(times($m.view; $m.model); $m.model_view) and "
        "near(times($n.camera.matrix; $m.model_view); $n.object.matrix) and "
        "near(times($m.view; $n.light.translation + [1]); [1, 2, 3, 1]) and "
        "near($n.object.matrix[12:]; [0, 0, 0, 1]) and (.cameras[0].perspective | "
        "near([.yfov, .aspectRatio]; [0.872665, 1.5]))' staged/scene.json staged/scene.gltf");

    /* The panorama is the room, and embm's own reader takes the scene for a mesh. */
    const char *room = "embm render --renderer cpu --size 96x64 --env-yaw 70 --material mirror";
    assert_runs("%s -o cube.png && %s --env staged/panorama.png -o flat.png && "
                "embm-tex diff cube.png flat.png --min-psnr 33 && %s staged/scene.gltf -o a.png",
                room, room, room);
}

static void the_examples_run_in_a_kit(void **state)
{
    (void)state;
    need_kits();
    assert_int_equal(desktop_start(state), 0);
    assert_runs("embm kit whole " SMALL);
    for (const char *const *name = (const char *[]){"gl21", "gl33", NULL}; *name; name++) {
        assert_runs("cd whole && cc examples/%s.c -lglut -lGLEW -lGLU -lGL -lm", *name);
        desktop_launch("env -C whole ./a.out");
        assert_int_equal(desktop_quit(), 0); /* it reads all its files before it takes a key */
    }
}

static void a_kit_may_have_more_textures_than_open_files(void **state)
{
    enum { PARTS = 300 };
    (void)state;
    need_kits();
    assert_runs("mkdir many");
    FILE *obj = fopen(scratch("many/a.obj"), "w"), *mtl = fopen(scratch("many/a.mtl"), "w");
    fputs("mtllib a.mtl\nvt 0 0\n", obj);
    for (int i = 0; i < PARTS; i++) {
        const int x = i % 20, y = i / 20;
        fprintf(obj, "v %d %d 0\nv %d %d 0\nv %d %d 0\nusemtl m%d\nf -3/1 -2/1 -1/1\n", x, y, x + 1,
                y, x, y + 1, i);
        fprintf(mtl, "newmtl m%d\nmap_Kd %d.ppm\n", i, i);
        const char *texel = format("P3 1 1 255 %d %d 99\n", 12 * x, 16 * y);
        write_file(scratch(format("many/%d.ppm", i)), texel, strlen(texel));
    }
    assert_int_equal(fclose(obj) | fclose(mtl), 0);
    assert_runs("ulimit -n 40 && for twice in 1 2; do embm kit many/kit --mesh many/a.obj "
                "--size 96x80 --env room.png || exit 1; done && test -f many/kit/color%d.dds && "
                "embm render @many/kit/scene.options --renderer cpu -o again.png",
                PARTS);
    assert_true(files_psnr("again.png", "many/kit/expected.png") > 55);
}

static void a_folder_with_other_files_is_refused(void **state)
{
    (void)state;
    assert_runs("mkdir mine theirs && echo mine >mine/normal.png && "
                "echo '01234567 notes.txt' >theirs/checksums.txt");
    assert_refused("holds normal.png", "embm kit mine");
    assert_refused("holds checksums.txt", "embm kit theirs");
    assert_refused("not a folder", "embm kit room.png");
    assert_string_equal(assert_runs("ls -A mine && cat mine/*"), "normal.png\nmine\n");
}

static void an_earlier_kit_is_replaced_whole(void **state)
{
    (void)state;
    need_kits();
    assert_runs("embm kit old " SMALL " --technique dudv --color test --combine modulate && "
                "rm old/scene.json old/dudv.png && embm kit old " SMALL " && "
                "embm kit new " SMALL " && diff -r old new");
    assert_refused("is also an input", "embm kit old @old/scene.options --shape cube");
    assert_runs("diff -r old new");
}

static void the_users_work_is_never_replaced(void **state)
{
    static const char *const names[] = {"glsl330/embm.frag", "scene.json", "normal.png",
                                        "examples/gl21.c"};
    (void)state;
    need_kits();
    assert_runs("embm kit work " SMALL);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        /* The edit keeps the file's length and its time. */
        assert_runs(
            "rm -rf edited before && cp -a work edited && printf '~' | dd of=edited/%s bs=1 "
            "seek=40 conv=notrunc && touch -r work/%s edited/%s && cp -a edited before",
            names[i], names[i], names[i]);
        assert_refused(format("edited/%s: was changed", names[i]),
                       "embm kit edited " SMALL " --fov 50");
        assert_runs("diff -r edited before");
    }

    /* Files of the user's own stay beside a new kit, unless it needs their name. */
    assert_runs("cd work && echo mine | tee color.png glsl330/mine.frag && "
                "sed -i 's/$/\\r/' checksums.txt");
    assert_refused("work/color.png: is no part", "embm kit work " SMALL " --color test");
    assert_string_equal(assert_runs("embm kit work " SMALL
                                    " --fov 50 && cat work/color.png work/glsl330/mine.frag"),
                        "mine\nmine\n");
}

static void a_kit_without_checksums_is_kept(void **state)
{
    (void)state;
    assert_runs("cp -r $ROOT/tests/stored/kit-reflect first && sleep 0.1 && "
                "echo mine >first/normal.png");
    assert_refused("(the newest is normal.png)", "embm kit first " SMALL);
    assert_runs("sleep 0.1 && echo mine >first/glsl330/embm.frag");
    assert_refused("(the newest is glsl330/embm.frag)", "embm kit first " SMALL);
    assert_string_equal(assert_runs("cat first/normal.png first/glsl330/embm.frag"),
                        "mine\nmine\n");
}

static void a_kit_of_version_1_can_be_written_anew(void **state)
{
    (void)state;
    need_kits();
    assert_runs(
        "cp -r $ROOT/tests/stored/kit-reflect stored && embm kit anew @stored/scene.options");
    assert_true(files_psnr("anew/expected.png", "stored/expected.png") >= 50);
}

/* Kills the program at its n-th rename(), by which each file is put in place. */
static const char killer[] = "#define _GNU_SOURCE\n#include <fcntl.h>\n#include <signal.h>\n"
                             "#include <stdio.h>\n#include <stdlib.h>\n"
                             "int rename(const char *from, const char *to) { static int count;\n"
                             "  if (++count == atoi(getenv(\"N\"))) raise(SIGKILL);\n"
                             "  return renameat(AT_FDCWD, from, AT_FDCWD, to); }\n";

static void an_interrupted_kit_can_be_written_again(void **state)
{
    (void)state;
    need_kits();
    write_file(scratch("killer.c"), killer, strlen(killer));
    assert_runs("cc -shared -fPIC killer.c -o killer.so && embm kit clean " SMALL);
    const char *kill =
        "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/killer.so embm kit cut";
    for (int n = 1; n <= 41; n += 20) {
        assert_runs("rm -rf cut");
        for (int fov = 40; fov <= 50; fov += 10) { /* in a new folder, and then over a kit */
            assert_int_equal(run("N=%d %s " SMALL " --color test --fov %d", n, kill, fov).status,
                             128 + 9);
            assert_runs("embm kit cut " SMALL " && diff -r cut clean");
        }
    }
}

static void a_failure_leaves_nothing(void **state)
{
    (void)state;
    need_kits();
    assert_refused("absent.png", "embm kit none/kit --height absent.png");
    assert_refused("cannot write", "ulimit -f 200 && embm kit none/kit " SMALL);
    assert_runs("test ! -e none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_options_redraw_the_pictures),
        cmocka_unit_test(a_mesh_keeps_what_its_parts_have),
        cmocka_unit_test(a_transparent_background_is_black),
        cmocka_unit_test(maps_have_8_bits),
        cmocka_unit_test(the_manifest_lists_every_file),
        cmocka_unit_test(the_manifest_describes_each_stage),
        cmocka_unit_test(the_gltf_says_what_its_source_said),
        cmocka_unit_test(the_scene_gltf_has_the_camera_the_pose_and_the_light),
        cmocka_unit_test_teardown(the_examples_run_in_a_kit, desktop_stop),
        cmocka_unit_test(a_kit_may_have_more_textures_than_open_files),
        cmocka_unit_test(a_folder_with_other_files_is_refused),
        cmocka_unit_test(an_earlier_kit_is_replaced_whole),
        cmocka_unit_test(the_users_work_is_never_replaced),
        cmocka_unit_test(a_kit_without_checksums_is_kept),
        cmocka_unit_test(a_kit_of_version_1_can_be_written_anew),
        cmocka_unit_test(an_interrupted_kit_can_be_written_again),
        cmocka_unit_test(a_failure_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, inputs_make, NULL);
}
