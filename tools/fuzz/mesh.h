/* What the fuzzers of the mesh readers share. */
#ifndef EMBM_TOOLS_FUZZ_MESH_H
#define EMBM_TOOLS_FUZZ_MESH_H

#include <stdlib.h>

#include "files/mesh/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Reads the bytes, makes a mesh of them, and aborts if a renderer could not draw that mesh. */
static inline int fuzz_mesh(bool (*read)(const Source *source, Import *import, Error *error),
                            const uint8_t *data, size_t size)
{
    enum { CORNERS_AT_MOST = 30000 }; /* to keep each run short */
    const Source source = source_of_memory(data, size);
    Error error;
    Import import = {0};
    Mesh mesh = {0};
    Draft draft = {.mesh = &mesh};
    bool ok = read(&source, &import, &error);
    uint64_t corners = 0;
    for (size_t i = 0; ok && i < import.piece_count; i++)
        corners += (uint64_t)import.pieces[i].index_count * import.pieces[i].copies;
    ok = ok && corners <= CORNERS_AT_MOST && import_weld(&import, &draft, &error) &&
         draft_complete(&draft, &error);
    for (uint32_t corner = 0; ok && corner < mesh.index_count; corner++) {
        if (mesh.indices[corner] >= mesh.vertex_count)
            abort();
        const Vertex *v = corner_vertex(&mesh, corner);
        if (!isfinite(glms_vec3_norm2(v->position) + glms_vec3_norm2(v->normal) +
                      glms_vec3_norm2(v->tangent) + v->uv.x + v->uv.y + v->uv2.x + v->uv2.y))
            abort();
    }
    for (int i = 0; ok && i < mesh.part_count; i++)
        if (!isfinite(glms_vec3_norm2(mesh.parts[i].tint)))
            abort();
    draft_free(&draft);
    mesh_free(&mesh);
    import_free(&import);
    return 0;
}

#endif
