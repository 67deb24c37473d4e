/* Triangles as a file gives them, and the step that joins them into one mesh. */
#ifndef EMBM_FILES_MESH_PIECE_H
#define EMBM_FILES_MESH_PIECE_H

#include "mesh/draft.h"

/* One placed copy of a file's mesh. Any value but an index may be nonsense. */
typedef struct {
    const vec3s *positions;
    const vec3s *normals, *tangents, *bitangents, *uvs; /* each may be NULL */
    uint32_t vertex_count;
    const uint32_t *indices;
    uint32_t index_count;
    uint32_t shape; /* rises through the file; copies of one mesh have the same */
    mat4s transform;
    mat3s uv_transform;
    int material;
    const Texture *normal_map, *color_map;
} Piece;

/* For qsort(): the file's order, with the copies of one mesh together. */
int pieces_order(const void *a, const void *b);

/* Fills an empty draft. Neighbouring pieces with the same maps make one part. Equal vertices
 * become one; a triangle is left out if two of its corners coincide or one is not finite. A normal
 * or tangent that is missing or useless is zero, and such a uv is NaN. Sets draft->turns. */
bool pieces_weld(const Piece *pieces, size_t count, Draft *draft, Error *error);

#endif
