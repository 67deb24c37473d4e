/* Our OBJ reader, against Assimp's, against formulas for area, and on what people write. */
#include <stdlib.h>
#include <string.h>

#include "files/input.h"
#include "files/mesh/import.h"
#include "files/mesh/obj_text.h"
#include "support/mesh_bytes.h"
#include "support/meshes.h"

/* A wavy sheet over several chunks, with indices of both signs and lines that go on. */
static void sheet_write(const char *path, const char *line_end, uint64_t seed)
{
    enum { SIDE = 90 };
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++)
            fprintf(file, "v %d.0 %e %.9f%svt %g %g%svn 0 %.3f 1%s", x, (double)y,
                    random_between(&seed, -0.1, 0.1), line_end, x / 8.0, y / -8.0, line_end,
                    random_between(&seed, -0.2, 0.2), line_end);
        for (int x = 1; y > 0 && x < SIDE; x++) {
            const int last = y * SIDE + x + 1, back = x % 2 ? (y + 1) * SIDE + 1 : 0;
            const int corners[] = {last - SIDE - 1, last - SIDE, last, last - 1};
            fputc('f', file);
            for (int i = 0; i < 4; i++) {
                const int n = corners[i] - back;
                fprintf(file, " %d/%d/%d%s%s", n, n, n, i < 3 ? " \\" : "", line_end);
            }
        }
    }
    assert_int_equal(fclose(file), 0);
}

static void a_long_file_reads_as_assimp_reads_it(void **state)
{
    (void)state;
    sheet_write(scratch("sheet.for_assimp"), "\n", 3);
    Mesh theirs = mesh_from_file(scratch("sheet.for_assimp"));
    const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(line_ends); i++) {
        sheet_write(scratch("sheet.obj"), line_ends[i], 3);
        Mesh ours = mesh_from_file(scratch("sheet.obj"));
        assert_int_equal(ours.index_count, theirs.index_count);
        assert_int_equal(ours.vertex_count, theirs.vertex_count);
        for (uint32_t corner = 0; corner < ours.index_count; corner++) {
            const Vertex *a = vertex_at(&ours, corner), *b = vertex_at(&theirs, corner);
            assert_near(a->position, b->position, 1e-6);
            assert_near(a->normal, b->normal, 1e-6);
            assert_true(glms_vec2_distance(a->uv, b->uv) < 1e-5);
        }
        mesh_free(&ours);
    }
    mesh_free(&theirs);
}

static void numbers_read_as_strtod_reads_them(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < 20000; i++) {
        char text[128], *at = text;
        const double number = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -9, 12));
        snprintf(text, sizeof text, i % 4 ? "%.*f \n" : "%+.*e\n", i % 23, number);
        float found = 0;
        assert_true(obj_take_number(&at, &found) && *at == '\n');
        assert_that(found == (float)strtod(text, NULL) || found == strtof(text, NULL), "%s", text);
    }
}

static void loose_spellings_give_the_same_triangle(void **state)
{
    (void)state;
    const char *const files[] = {
        "v 0, 0, 0\nv 1.0f 0 0;\nv 0.0, 1.0, 0.0\nfo 1 2 3\n",
        "v 0 0 0 1\nv 3 0 0 3\nv 0 1 0 0.5 0.5 0.5\nf 1 2 3\n",
        TRIANGLE "vn 0 0 1\nf 1/1/1 2/2/2 3/9/3\n",
        TRIANGLE "g a\\\nf 1 \\\r\r\n2 \\\r\r\n3\r\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Mesh mesh = mesh_from_text("loose.obj", files[i]);
        assert_near(vertex_at(&mesh, 1)->position, ((vec3s){{GLM_SQRT1_2f, -GLM_SQRT1_2f, 0}}),
                    1e-6);
        mesh_free(&mesh);
    }
}

static void a_hole_joined_to_the_outline_stays_open(void **state)
{
    (void)state;
    Mesh mesh = mesh_from_text("frame.obj", "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\n"
                                            "v -1 -1 0\nv -1 1 0\nv 1 1 0\nv 1 -1 0\n"
                                            "f 1 2 3 4 1 5 6 7 8 5\n");
    float area = 0;
    for (uint32_t corner = 0; corner < mesh.index_count; corner += 3)
        area += differences_at(&mesh, corner).area;
    assert_float_equal(area, (16 - 4) / 8.0, 1e-5); /* the radius was sqrt(8) */
    mesh_free(&mesh);
}

static void faults_name_their_line(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {TRIANGLE "f 1 2 4\n", "line 7: a face names a vertex that no earlier line defines"},
        {TRIANGLE "f 1 2 0\n", "line 7: a face names"},
        {TRIANGLE "f 1 2 -4\n", "line 7: a face names"},
        {TRIANGLE "f 1 2 18446744073709551617\n", "line 7: a face names"},
        {TRIANGLE "\nf 1 2 x\n", "line 8: a face's corner is not"},
        {"# a\r\nv 0 0\r\nf 1 1 1\r\n", "line 2: a number"},
        {"# a\rv 0 0 1.2.3\rf 1 1 1\r", "line 2: a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file(scratch("bad.obj"), cases[i][0], strlen(cases[i][0]));
        assert_mesh_refused(scratch("bad.obj"), cases[i][1]);
    }
    assert_runs("truncate -s 4G bad.obj");
    assert_mesh_refused(scratch("bad.obj"), "line over the limit");
}

/* The maps of material "m", with this line in the OBJ. */
static MeshMaterial maps_read(const char *mtllib, Import *import)
{
    const char *text =
        format("# from C:\\models\\\n%s\n" TRIANGLE "usemtl m 1\nf 1/1 2/2 3/3\n", mtllib);
    write_file(scratch("maps.obj"), text, strlen(text));
    Error error;
    Source source;
    import_free(import);
    assert_ok(source_open(&source, scratch("maps.obj"), &error) &&
              obj_read(&source, import, &error));
    source_close(&source);
    return *import->pieces[0].material;
}

static void libraries_are_found_and_their_options_read(void **state)
{
    (void)state;
    assert_runs(
        "printf 'newmtl m 1 \\n\\tmap_Kd -s 2 3 -clamp on -o 0.5 -mm 0 1 1 a.png \\n' >'a b.mtl' "
        "&& "
        "printf 'newmtl m\\nmap_Kd no.png\\nnewmtl m 1\\nnorm n.png\\nbump h.png' >b.mtl && "
        "printf 'NEWMTL m 1\\nMAP_BUMP -bm 2 twin.png' >maps.mtl");
    Import import = {0};
    MeshMaterial maps = maps_read("mtllib a b.mtl", &import);
    assert_string_equal(maps.color.name, "1 a.png");
    const vec3s moved = glms_mat3_mulv(maps.color.transform, GLMS_VEC3_ONE);
    assert_true(moved.x == 2.5f && moved.y == 3 && !maps.normal.name);

    maps = maps_read("mtllib gone.mtl b.mtl", &import);
    assert_true(!maps.color.name && !maps.normal.maybe_heights);
    assert_string_equal(maps.normal.name, "n.png");

    maps = maps_read("mtllib before the renaming.mtl", &import);
    assert_true(maps.normal.maybe_heights);
    assert_string_equal(maps.normal.name, "twin.png");

    assert_runs("printf 'newmtl m 1\\nmap_Ka C:\\\\\\nmap_Kd c #2.png # wood\\nbump d e.png -bm "
                "0.05' >a.mtl");
    maps = maps_read("mtllib b.mtl\nmtllib a b.mtl\nmtllib a.mtl", &import);
    assert_string_equal(maps.color.name, "c #2.png");
    assert_string_equal(maps_read("mtllib a.mtl", &import).normal.name, "d e.png");

    /* Faces before any usemtl get the library's material, if it has only one. */
    assert_non_null(maps_read("mtllib a.mtl\n" TRIANGLE "f 1 2 3", &import).color.name);
    assert_null(maps_read("mtllib b.mtl\n" TRIANGLE "f 1 2 3", &import).color.name);
    import_free(&import);
}

static void any_library_of_stray_words_is_read_safely(void **state)
{
    (void)state;
    static const char *const words[] = {
        "newmtl m 1\n", "map_Kd ", "bump ", "norm", "-s ", "-o ", "-clamp ", "-mm ", "1",   "1.#",
        "nan",          " ",       "\n",    "\r",   "\\",  "#",   "\t",      "x",    "\xFF"};
    uint64_t seed = 8;
    Import import = {0};
    int named = 0;
    for (int round = 0; round < 2000; round++) {
        char text[512] = "newmtl m 1\n";
        for (uint32_t n = random_next(&seed) % 24; n > 0; n--)
            text_append(text, sizeof text, "%s", words[random_next(&seed) % COUNT_OF(words)]);
        write_file(scratch("stray.mtl"), text, strlen(text));
        const char *name = maps_read("mtllib stray.mtl", &import).color.name;
        assert_true(!name || (*name && !strpbrk(name, "\r\n\t") && name[strlen(name) - 1] != ' '));
        named += name != NULL;
    }
    assert_true(named > 50);
    import_free(&import);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_file_reads_as_assimp_reads_it),
        cmocka_unit_test(numbers_read_as_strtod_reads_them),
        cmocka_unit_test(loose_spellings_give_the_same_triangle),
        cmocka_unit_test(a_hole_joined_to_the_outline_stays_open),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(libraries_are_found_and_their_options_read),
        cmocka_unit_test(any_library_of_stray_words_is_read_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
