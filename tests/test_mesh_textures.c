/* The textures that mesh files name or embed. */
#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"
#include "support/mesh_bytes.h"
#include "support/meshes.h"

#define RENDER "embm render --renderer cpu --samples 1 --size 16x16 -o out.png "

/* An 8 x 8 picture whose channels all rise by `slope` a texel to the right. */
static void picture_save(const char *name, int red, int green, int blue, int slope)
{
    uint8_t texels[8 * 8 * 3];
    for (int i = 0; i < 8 * 8 * 3; i++)
        texels[i] = (uint8_t)((int[]){red, green, blue}[i % 3] + slope * (i / 3 % 8));
    Error error;
    assert_ok(image_save(scratch(name), &(Image){8, 8, 3, SAMPLE_U8, texels}, &error));
}

static void assert_texel(const Texture *texture, int red, int green, int blue)
{
    assert_that(texture && texture->levels == 4, "a map is missing or not ready");
    const Image *image = &texture->images[0][0];
    int texel[3];
    for (int i = 0, at = 3 * image->channels; i < 3; i++, at++)
        texel[i] = image->type == SAMPLE_U8 ? ((const uint8_t *)image->data)[at]
                                            : (((const uint16_t *)image->data)[at] + 128) / 257;
    assert_that(abs(texel[0] - red) <= 1 && abs(texel[1] - green) <= 1 && abs(texel[2] - blue) <= 1,
                "the texel is (%d, %d, %d)", texel[0], texel[1], texel[2]);
}

static Mesh mesh_with_material(const char *statements)
{
    saved("one.mtl", buffer_of(format("\xEF\xBB\xBFnewmtl m\r\n%s\r\n", statements)));
    return mesh_from_text("one.obj", "mtllib ONE.MTL\n" TRIANGLE "usemtl m\n" FACE);
}

static void textures_are_found_however_they_are_spelled(void **state)
{
    (void)state;
    assert_runs("mkdir Maps textures");
    picture_save("Maps/Red Brick.png", 200, 40, 10, 0);
    picture_save("textures/wall.png", 200, 40, 10, 0);
    const char *const names[] = {
        "Maps/Red Brick.png",      ".\\maps\\RED BRICK.PNG",
        "Maps/Red%20Brick.png",    "C:\\Users\\me\\Maps\\Red Brick.png",
        "/home/me/wall.png",       "\\\\server\\art\\wall.png",
        "file:///D:/art/wall.png", scratch("Maps/Red Brick.png"),
        "\"Maps/Red Brick.png\"",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Mesh mesh = mesh_with_material(format("map_Kd %s", names[i]));
        assert_texel(mesh.parts[0].color_map, 200, 40, 10);
        mesh_free(&mesh);
    }
    assert_true(input_was_read(scratch("one.mtl")) && input_was_read(scratch("textures/wall.png")));
}

static void a_bump_map_is_told_by_its_content(void **state)
{
    (void)state;
    picture_save("normals.png", 128, 204, 230, 0);
    picture_save("heights.png", 180, 180, 180, 10);
    Mesh mesh = mesh_with_material("map_Bump -bm 1 normals.png");
    assert_texel(mesh.parts[0].normal_map, 128, 204, 230);
    mesh_free(&mesh);

    mesh = mesh_with_material("bump heights.png");
    const double slope = 0.05 * 8 * 10 / 255;
    assert_texel(mesh.parts[0].normal_map, (int)lround(127.5 * (1 - slope)), 128, 255);
    mesh_free(&mesh);
}

/* The mesh goes through OBJ, and then through glTF. */
#ifdef HAVE_JSON
enum { LAST_ROUND = 2 };
#else
enum { LAST_ROUND = 1 };
#endif

static void parts_share_maps_and_survive_export(void **state)
{
    (void)state;
    picture_save("red.png", 255, 0, 0, 0);
    picture_save("tilt 100%.png", 204, 128, 230, 0);
    saved("many.mtl", buffer_of("newmtl a\nmap_Kd red.png\nnewmtl b\nmap_Kd ./red.png\n"
                                "norm tilt 100%.png\nnewmtl c\nmap_Kd RED.png\n"
                                "newmtl unused\nmap_Kd many.obj\n"));
    Mesh mesh = mesh_from_text("many.obj", "mtllib many.mtl\n" TRIANGLE "usemtl a\n" FACE
                                           "usemtl b\n" FACE "usemtl c\n" FACE);
    const PartImages images[] = {{NULL, "red.png"}, {"tilt 100%.png", "red.png"}};
    for (int round = 0;; round++) {
        assert_true(mesh.texture_count == 2 && mesh.part_count == 2 && mesh.parts[0].count == 6);
        assert_true(mesh.parts[0].color_map == mesh.parts[1].color_map &&
                    !mesh.parts[0].normal_map);
        assert_texel(mesh.parts[1].color_map, 255, 0, 0);
        assert_texel(mesh.parts[1].normal_map, 204, 128, 230);
        if (round == LAST_ROUND)
            break;
        const char *path =
            mesh_saved(&(MeshExport){&mesh, {{1, 1}}, .images = images}, "again", round);
        mesh_free(&mesh);
        mesh = mesh_from_file(path);
    }
    mesh_free(&mesh);
}

static void an_embedded_picture_loads(void **state)
{
    (void)state;
    picture_save("inside.png", 1, 99, 200, 0);
    Error error;
    Bytes picture;
    assert_ok(input_read(scratch("inside.png"), &picture, &error));
    const char *path = saved("inside.glb", glb("3", &picture));
    free(picture.data);
    Mesh mesh = mesh_from_file(path);
    assert_int_equal(mesh.texture_count, 1);
    assert_texel(mesh.parts[0].color_map, 1, 99, 200);
    mesh_free(&mesh);
}

static void a_missing_texture_is_watched_and_a_broken_one_named(void **state)
{
    (void)state;
    Watch watch = {0};
    watch_begin(&watch);
    Mesh mesh = mesh_with_material("map_Kd late.png");
    watch_end();
    assert_true(!mesh.parts[0].color_map && mesh.texture_count == 0 && !watch_changed(&watch));
    mesh_free(&mesh);
    saved("late.png", buffer_of("\x89PNG\r\n\x1a\n"));
    assert_true(watch_changed(&watch));
    watch_free(&watch);
    const Run broken = run(RENDER "--mesh one.obj");
    assert_true(broken.status == 0 && strstr(broken.err, "late.png: is cut off"));
    assert_null(strstr(run(RENDER "--mesh one.obj --color test").err, "late.png"));
}

/* Writes crowd/a.obj, whose materials spell the files t00000, t00001 and so on with a capital T. */
static void crowd_save(int count)
{
    assert_runs("cd crowd && seq -f %%05g 0 %d >n && sed 's/.*/newmtl &\\nmap_Kd T&/' n >a.mtl && "
                "(printf 'mtllib a.mtl\\n" TRIANGLE
                "'; sed 's|.*|usemtl &\\nf 1/1 2/2 3/3|' n) >a.obj",
                count - 1);
}

static void thousands_of_textures_load_up_to_the_limit(void **state)
{
    (void)state;
    const char *limits = limits_require();
    assert_runs("mkdir crowd && yes 'P3 1 1 255 0 0 255' | head -n 10001 | split -l 1 -a 5 -d - "
                "crowd/t");
    crowd_save(5000);
    const Run result = run("%s " RENDER "--height none --mesh crowd/a.obj", limits);
    assert_that(result.status == 0 && !*result.err, "%d: %s", result.status, result.err);
    crowd_save(10001);
    assert_mesh_refused(scratch("crowd/a.obj"), "limit of 10000 different textures");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_are_found_however_they_are_spelled),
        cmocka_unit_test(a_bump_map_is_told_by_its_content),
        cmocka_unit_test(parts_share_maps_and_survive_export),
        cmocka_unit_test(an_embedded_picture_loads),
        cmocka_unit_test(a_missing_texture_is_watched_and_a_broken_one_named),
        cmocka_unit_test(thousands_of_textures_load_up_to_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
