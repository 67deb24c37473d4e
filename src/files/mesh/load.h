/* Mesh files of every format. */
#ifndef EMBM_FILES_MESH_LOAD_H
#define EMBM_FILES_MESH_LOAD_H

#include "mesh/mesh.h"
#include "texture/normals.h"

typedef struct {
    bool skip_normal_maps, skip_color_maps; /* the user has named others */
    bool maps_only; /* ignore the materials' strengths, wrap modes and sides, as embm 1.0.0 did */
    NormalParams normals; /* for the mesh's own bump and normal maps */
} MeshParams;

/* Reads a mesh file, centred and scaled to radius 1. */
bool mesh_load(const char *path, const MeshParams *params, Mesh *mesh, Error *error);

/* Whether the path's extension is that of a mesh format, even one that this build cannot read. */
bool mesh_extension_is_known(const char *path);

/* Whether a file of any name begins as a GLB or .gltf file does. mesh_load() reads those too. */
bool mesh_content_is_gltf(const char *path);

#endif
