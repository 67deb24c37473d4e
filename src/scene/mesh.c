#include "scene/mesh.h"

#include <stdlib.h>

void mesh_free(Mesh *mesh)
{
    for (int i = 0; i < mesh->texture_count; i++)
        texture_free(&mesh->textures[i]);
    free(mesh->textures);
    free(mesh->parts);
    free(mesh->indices);
    free(mesh->vertices);
    *mesh = (Mesh){0};
}

bool mesh_load(const char *path, const MeshParams *params, Mesh *mesh, Error *error)
{
    (void)params;
    *mesh = (Mesh){0};
    return FAIL(error, "%s: this build reads no mesh files; install libassimp-dev", path);
}
