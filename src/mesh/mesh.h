/* Triangles with a tangent basis at each vertex. */
#ifndef EMBM_MESH_MESH_H
#define EMBM_MESH_MESH_H

#include <cglm/types-struct.h>

#include "texture/texture.h"

enum { MESH_TRIANGLE_LIMIT = 20000000 };

/* Every value is finite, and the normal and the tangent are perpendicular unit vectors. */
typedef struct {
    vec3s position;
    vec3s normal;
    vec3s tangent;    /* along +u */
    float handedness; /* 1 or -1: cross(normal, tangent) times this runs along +v */
    vec2s uv;         /* v runs up; the bump map always lies on this set */
    vec2s uv2;        /* a second set, or else the same as uv */
    uint8_t color[4]; /* red, green and blue from 0 to 255, for a part with vertex_colors */
} Vertex;

_Static_assert(sizeof(Vertex) == 15 * sizeof(float),
               "GL reads a tangent and its handedness as one");

typedef enum { WRAP_REPEAT, WRAP_MIRROR, WRAP_CLAMP, WRAP_BORDER /* magenta */ } Wrap;

/* A run of indices that is drawn with one material. Make one with part_plain(). */
typedef struct {
    uint32_t first, count;
    const Texture *normal_map, *color_map;
    Wrap normal_wrap[2], color_wrap[2]; /* along u and v; WRAP_REPEAT leaves it to the scene */

    /* The colour map lies at color_transform * (u, v, 1) of uv or uv2, with v up. */
    bool color_on_uv2;
    mat3s color_transform;

    /* The base colour is the colour map, times the tint, times the vertex's colour. */
    vec3s tint;
    bool vertex_colors;

    bool needs_back; /* only while the mesh is loaded; see draft_complete() */
} Part;

/* A white part without maps. */
static inline Part part_plain(uint32_t first, uint32_t count)
{
    return (Part){.first = first,
                  .count = count,
                  .color_transform = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                  .tint = {{1, 1, 1}}};
}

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
    bool closed;      /* back faces are not drawn: none shows from outside, or the file says so */
    bool has_uv2;     /* uv2 is a real second set, not a copy of uv */
    bool has_heights; /* one of its bump maps was made from heights */
    float radius;     /* of the sphere about the origin that holds it */
    vec2s tiles;      /* how often the maps repeat unless the user says otherwise */
    uint64_t serial;  /* see serial_next() */
} Mesh;

void mesh_free(Mesh *mesh);

typedef enum { SHAPE_SPHERE, SHAPE_TORUS, SHAPE_CUBE, SHAPE_PLANE, SHAPE_TEAPOT, SHAPE_EGG } Shape;

extern const char *const shape_names[]; /* ends with NULL */

bool mesh_of_shape(Shape shape, Mesh *mesh, Error *error);

#endif
