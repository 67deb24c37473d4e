/* Splits a polygon into triangles. */
#ifndef EMBM_SCENE_IMPORT_POLYGON_H
#define EMBM_SCENE_IMPORT_POLYGON_H

#include "scene/import/draft.h"

typedef struct {
    vec2s at;
    uint32_t previous, next; /* among the corners that are left */
    uint32_t next_dent;      /* the list of corners that were not convex at the start */
    bool is_dent;
} PolygonCorner;

/* Writes 3 (count - 2) of the `count` indices to `triangles`, with the same winding. The polygon
 * may be concave, and `work` has room for its corners. The time is that of its corners times its
 * concave ones. */
void polygon_split(const vec3s *positions, const uint32_t *indices, uint32_t count,
                   PolygonCorner *work, uint32_t *triangles);

#endif
