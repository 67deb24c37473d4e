/* From a file to a mesh that any renderer can draw. */
#include "files/mesh/load.h"

#include <stdlib.h>

#include "base/memory.h"
#include "files/mesh/maps.h"
#include "mesh/tangents.h"

static int serials_compare(const Texture *a, const Texture *b)
{
    const uint64_t first = a ? a->serial : 0, second = b ? b->serial : 0;
    return (first > second) - (first < second);
}

/* Pieces that share their maps come together and make one part. */
static int pieces_compare(const void *first, const void *second)
{
    const Piece *a = first, *b = second;
    const int by_color = serials_compare(a->color_map, b->color_map);
    const int by_normal = serials_compare(a->normal_map, b->normal_map);
    return by_color ? by_color : by_normal ? by_normal : pieces_order(a, b);
}

static bool import_read(const char *path, Import *import, Error *error)
{
    Extent extent;
    if (!mesh_check_file(path, &extent, error))
        return false;
    if (!text_same(path_extension(path), "obj"))
        return assimp_read(path, extent, import, error) || FAIL_IN(error, path);
    Source source;
    if (!source_open(&source, path, error))
        return false;
    const bool ok = obj_read(&source, import, error);
    source_close(&source);
    return ok || FAIL_IN(error, path);
}

static bool draft_read(const char *path, const MeshParams *params, Draft *draft, Error *error)
{
    Import import = {0};
    bool ok = import_read(path, &import, error) &&
              mesh_maps_load(path, params, &import, draft->mesh, error);
    if (ok) {
        qsort(import.pieces, import.piece_count, sizeof(Piece), pieces_compare);
        ok = pieces_weld(import.pieces, import.piece_count, draft, error) || FAIL_IN(error, path);
    }
    import_free(&import);
    return ok;
}

static bool draft_complete(Draft *draft, Error *error)
{
    if (!draft_survey(draft, error) || !draft_find_closed(draft, error) ||
        !draft_make_normals(draft, error) || !draft_make_uvs(draft, error) ||
        !tangents_make(draft, error))
        return false;
    Mesh *mesh = draft->mesh;
    Vertex *fitted = memory_resize(mesh->vertices, mesh->vertex_count, sizeof *fitted, error);
    if (fitted)
        mesh->vertices = fitted;
    return fitted != NULL;
}

bool mesh_load(const char *path, const MeshParams *params, Mesh *mesh, Error *error)
{
    *mesh = (Mesh){.tiles = {{1, 1}}, .serial = serial_next()};
    Draft draft = {.mesh = mesh};
    const bool ok = draft_read(path, params, &draft, error) &&
                    (draft_complete(&draft, error) || FAIL_IN(error, path));
    if (ok && draft.non_finite > 0)
        notice("%s: left out the triangles with a NaN or infinite corner (%zu)", path,
               draft.non_finite);
    draft_free(&draft);
    if (!ok)
        mesh_free(mesh);
    return ok;
}

bool mesh_extension_is_known(const char *path)
{
    static const char *const extensions[] = {"obj", "gltf", "glb",   "ply", "stl", "fbx",
                                             "dae", "3ds",  "blend", "x",   "off", "md2",
                                             "md3", "ase",  "lwo",   "3mf", NULL};
    return choices_find((Choices)CHOICES(extensions), path_extension(path)) >= 0;
}
