/* Splits a polygon into triangles. */
#ifndef EMBM_MESH_POLYGON_H
#define EMBM_MESH_POLYGON_H

#include "mesh/draft.h"

enum { POLYGON_WORK_SIZE = 64 };

/* Writes 3 (count - 2) of the `count` indices to `triangles`, with the same winding. The polygon
 * may be concave. `work` is allocated memory, POLYGON_WORK_SIZE bytes for each corner. */
void polygon_split(const vec3s *positions, const uint32_t *indices, uint32_t count, void *work,
                   uint32_t *triangles);

#endif
