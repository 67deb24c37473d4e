/* Splits a polygon into triangles. */
#ifndef EMBM_MESH_POLYGON_H
#define EMBM_MESH_POLYGON_H

#include "mesh/draft.h"

/* The time to split a concave polygon grows with the square of its corners. */
#define POLYGON_CORNER_LIMIT 10000

typedef struct {
    vec3s position;
    uint32_t vertex;

    /* polygon_split() fills in the rest. */
    vec2s at;                /* in the polygon's plane */
    uint32_t previous, next; /* among the corners that are not yet cut off */
    bool is_reflex;          /* it is not convex */
    bool tried;              /* it was no ear, and has had the same neighbours since */
} PolygonCorner;

/* Writes the vertices of count - 2 triangles, which have the polygon's winding. The polygon may be
 * concave, and may touch itself. */
void polygon_split(PolygonCorner *corners, uint32_t count, uint32_t *triangles);

#endif
