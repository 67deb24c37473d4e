/* Writes a mesh for other engines. The caller finds write errors on the streams. */
#ifndef EMBM_KIT_MESH_EXPORT_H
#define EMBM_KIT_MESH_EXPORT_H

#include <stdio.h>

#include "mesh/mesh.h"

/* The files that hold a part's maps, as seen from the mesh's file. Either may be NULL. */
typedef struct {
    const char *normal, *color;
} PartImages;

typedef struct {
    const Mesh *mesh;
    vec2s tiles;              /* multiplies the uv */
    const PartImages *images; /* one for each part, or NULL */
} MeshExport;

/* glTF 2.0, with a primitive and a material for each part. `buffer_name` is the file that `buffer`
 * goes to. glTF's v runs down, so TEXCOORD_0 is (u * tiles.x, 1 - v * tiles.y). */
void mesh_export_gltf(const MeshExport *source, FILE *json, FILE *buffer, const char *buffer_name);

/* OBJ, whose v runs up and which has no tangents. `mtl_name` is the file that `mtl` goes to. */
void mesh_export_obj(const MeshExport *source, FILE *obj, FILE *mtl, const char *mtl_name);

#endif
