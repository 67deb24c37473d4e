/* Triangles with a tangent basis at each vertex. */
#ifndef EMBM_SCENE_MESH_H
#define EMBM_SCENE_MESH_H

#include <cglm/types-struct.h>

#include "texture/normals.h"
#include "texture/texture.h"

enum { MESH_TRIANGLE_LIMIT = 20000000 };

/* Every value is finite, and the normal and the tangent are perpendicular unit vectors. */
typedef struct {
    vec3s position;
    vec3s normal;
    vec3s tangent;    /* along +u */
    float handedness; /* 1 or -1: cross(normal, tangent) times this runs along +v */
    vec2s uv;         /* v runs up */
} Vertex;

/* A run of indices that is drawn with one pair of maps. */
typedef struct {
    uint32_t first, count;
    const Texture *normal_map;
    const Texture *color_map;
} Part;

/* All zeros is an empty mesh. */
typedef struct {
    Vertex *vertices;
    uint32_t vertex_count;
    uint32_t *indices; /* three a triangle, anticlockwise from the front */
    uint32_t index_count;
    Part *parts; /* at least one; a map is NULL unless the mesh's file names one */
    int part_count;
    Texture *textures; /* what the parts point to, ready to draw */
    int texture_count;
    bool closed;     /* no back face can be seen from outside */
    bool convex;     /* no front face can hide another */
    float radius;    /* of the sphere about the origin that holds it */
    vec2s tiles;     /* how often the maps repeat unless the user says otherwise */
    uint64_t serial; /* see serial_next() */
} Mesh;

void mesh_free(Mesh *mesh);

typedef enum { SHAPE_SPHERE, SHAPE_TORUS, SHAPE_CUBE, SHAPE_PLANE, SHAPE_TEAPOT } Shape;

extern const char *const shape_names[]; /* ends with NULL */

bool mesh_of_shape(Shape shape, Mesh *mesh, Error *error);

typedef struct {
    bool skip_normal_maps, skip_color_maps; /* the user has named others */
    NormalParams normals;                   /* for the mesh's own bump and normal maps */
} MeshParams;

/* Reads a mesh file, centred and scaled to radius 1. */
bool mesh_load(const char *path, const MeshParams *params, Mesh *mesh, Error *error);

#endif
