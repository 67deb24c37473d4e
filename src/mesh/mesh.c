#include "mesh/mesh.h"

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
