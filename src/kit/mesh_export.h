/* Writes a mesh for other engines. The caller finds write errors on the streams. */
#ifndef EMBM_KIT_MESH_EXPORT_H
#define EMBM_KIT_MESH_EXPORT_H

#include <stdio.h>

#include "scene/frame.h"
#include "texture/exposure.h"

/* The files that hold a part's maps, as seen from the mesh's file. Either may be NULL. */
typedef struct {
    const char *normal, *color;
} PartImages;

/* The object, the camera and the light in world space. */
typedef struct {
    FrameMatrix model, camera;
    vec3s light;
    float fov_degrees, aspect_ratio, near_plane, far_plane;
} Staging;

typedef struct {
    const Mesh *mesh;
    vec2s tiles;              /* multiplies both sets of uvs */
    const PartImages *images; /* one for each part, or NULL */
    const Staging *staging;   /* for glTF; NULL gives the mesh alone */
} MeshExport;

/* The buffer begins with the vertices, each of 12 floats: position, normal, tangent and uv. Then
 * come these blocks. An offset of 0 means that the mesh has no such data. */
typedef struct {
    size_t indices;       /* 32 bits each */
    size_t uv2;           /* two floats a vertex */
    size_t colors;        /* three floats a vertex, as the shaders take them */
    size_t linear_colors; /* the same as linear light, which glTF asks for */
    size_t size;
} BufferLayout;

enum { BUFFER_VERTEX_STRIDE = 48 };

BufferLayout buffer_layout(const Mesh *mesh);

/* In the buffer v runs down, as in glTF, so a uv is (u * tiles.x, 1 - v * tiles.y). Changes a
 * matrix that takes the mesh's (u, v, 1) into one that takes the buffer's (u, v, 1). */
mat3s buffer_to_map(mat3s to_map, vec2s tiles);

void buffer_export(const MeshExport *source, FILE *buffer);

/* glTF 2.0 over that buffer, with a primitive and a material for each part. Here a part's
 * color_transform must turn the buffer's uv into the colour map's coordinates, with v down in
 * both. */
bool gltf_export(const MeshExport *source, Filter filter, const char *buffer_name, FILE *stream,
                 Error *error);

/* OBJ, whose v runs up and which has no tangents, and its materials. The caller writes the
 * `mtllib` line. */
void obj_export(const MeshExport *source, FILE *obj);
void mtl_export(const MeshExport *source, FILE *mtl);

#endif
