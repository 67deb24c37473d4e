/* Mesh files of every format. */
#ifndef EMBM_FILES_MESH_LOAD_H
#define EMBM_FILES_MESH_LOAD_H

#include "mesh/mesh.h"
#include "texture/normals.h"
#include "texture/read_params.h"

typedef struct {
    bool skip_normal_maps, skip_color_maps; /* the user has named others */
    bool maps_only; /* ignore the materials' strengths, wrap modes and sides, as embm 1.0.0 did */
    NormalParams normals; /* for the mesh's own bump and normal maps */
    ByteOrder byte_order; /* of those that are raw files */
} MeshParams;

/* Reads a mesh file, centred and scaled to radius 1. */
bool mesh_load(const char *path, const MeshParams *params, Mesh *mesh, Error *error);

/* Keeps outputs from replacing the files that a mesh names, as mesh_load() does. */
void mesh_protect(const char *path);

/* Whether the path's extension is that of a mesh format, even one that this build cannot read. */
bool mesh_extension_is_known(const char *path);

#endif
