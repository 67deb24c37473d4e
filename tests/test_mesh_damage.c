/* Whatever a damaged file does to Assimp, the program goes on. */
#include <stdlib.h>
#include <string.h>

#include "files/input.h"
#include "support/meshes.h"

static void work_badly(const char *job, FILE *stream)
{
    fputc('!', stream);
    fflush(stream);
    system_child_allow(1, 1 << 30);
    for (volatile const char *spins = job; *spins;) {
    }
    abort();
}
SYSTEM_CHILD(work_badly)

static void a_child_that_crashes_or_spins_only_ends_its_stream(void **state)
{
    (void)state;
    for (int spins = 0; spins < 2; spins++) {
        Child child = {0};
        FILE *output = NULL;
        Temporary *temporary = system_temporary_create(scratch("hidden"), "output", &output);
        assert_true(temporary && system_child_start(&child, "work_badly", spins ? "spin" : ""));
        assert_int_equal(fgetc(child.stream), '!');
        assert_int_equal(fgetc(child.stream), EOF);
        system_child_end(&child);
        fclose(output);
        assert_int_equal(remove(scratch("hidden")), 0); /* the child has left it alone */
        system_temporary_forget(temporary);
    }
}

/* Assimp 5.2 follows the indices of an ASE file wherever they lead. */
static void wild_indices_give_a_mesh_or_an_error(void **state)
{
    (void)state;
    needs_assimp();
    const char *const indices[] = {"2", "3", "900000000", "4294967295"};
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        const char *text = format(
            "*3DSMAX_ASCIIEXPORT 200\n*GEOMOBJECT {\n*NODE_NAME \"a\"\n*MESH {\n"
            "*MESH_NUMVERTEX 3\n*MESH_NUMFACES 1\n*MESH_VERTEX_LIST {\n*MESH_VERTEX 0 0 0 0\n"
            "*MESH_VERTEX 1 1 0 0\n*MESH_VERTEX 2 0 1 0\n}\n*MESH_FACE_LIST {\n"
            "*MESH_FACE 0: A: 0 B: 1 C: %s\n}\n}\n}\n",
            indices[i]);
        write_file(scratch("wild.ase"), text, strlen(text));
        Error error;
        Mesh mesh;
        if (mesh_load(scratch("wild.ase"), &(MeshParams){0}, &mesh, &error)) {
            assert_mesh_sound(&mesh, indices[i]);
        } else {
            print_message("%s\n", error.message);
            assert_true(i > 0 && strstr(error.message, "wild.ase: "));
        }
        mesh_free(&mesh);
    }
}

/* Assimp gets an OBJ that has another extension. */
static void what_the_child_opens_is_watched_and_is_an_input(void **state)
{
    (void)state;
    const char *text = "mtllib late.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n";
    Watch watch = {0};
    watch_begin(&watch);
    Mesh mesh = mesh_from_text("a.for_assimp", text);
    watch_end();
    mesh_free(&mesh);
    assert_false(watch_changed(&watch));
    assert_runs("echo newmtl a >late.mtl");
    assert_true(watch_changed(&watch) && !input_was_read(scratch("late.mtl")));
    mesh = mesh_from_file(scratch("a.for_assimp"));
    assert_true(input_was_read(scratch("late.mtl")));
    mesh_free(&mesh);
    watch_free(&watch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_that_crashes_or_spins_only_ends_its_stream),
        cmocka_unit_test(wild_indices_give_a_mesh_or_an_error),
        cmocka_unit_test(what_the_child_opens_is_watched_and_is_an_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
