/* From a mesh's vertices to points on the screen: transform, clipping and snapping.
 *
 * Screen coordinates run right and down, like the picture. They are in fixed point and counted from
 * the centre of the upper left pixel, so that pixel centres are the multiples of SUBPIXELS. */
#ifndef EMBM_RENDER_CPU_GEOMETRY_H
#define EMBM_RENDER_CPU_GEOMETRY_H

#include "scene/frame.h"

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    FRAME_SIDE_LIMIT = 16384,
    /* The rasteriser skips what lies off the screen for free, so triangles are only cut at this
     * many pixels from its centre. Two coordinates then differ by less than 2^23. */
    GUARD_BAND = 16000,
    CLIP_PLANES = 5, /* the near plane, and the four sides of the guard band */
};

typedef struct {
    int32_t x, y;
    float inverse_w;
    uint32_t outside; /* a bit for each clip plane that it is beyond; if not 0, x and y are unset */
} Point;

/* A triangle's corner, or a point where clipping cut it. */
typedef struct {
    Point point;
    float weights[2]; /* its barycentric weights of the triangle's second and third vertices */
} Corner;

/* What clipping leaves of a triangle. It is convex. Each plane adds one corner at most. */
typedef struct {
    Corner corners[3 + CLIP_PLANES];
    int count;
} Polygon;

/* All zeros is empty. */
typedef struct {
    double to_clip[3][4]; /* gives x w, y w and w, with x and y in pixels from the centre */
    double centre[2];
    double near;
    const Mesh *mesh;
    Point *points; /* one for each vertex */
    uint32_t capacity;
} Geometry;

/* Puts the frame's vertices on the screen. */
bool geometry_project(Geometry *geometry, const Frame *frame, Error *error);
void geometry_free(Geometry *geometry);

/* Clips a triangle that has a point outside. Triangles that share an edge cut it at the same
 * point. */
void geometry_clip(const Geometry *geometry, uint32_t triangle, Polygon *polygon);

/* Vertices are prefetched this many triangles ahead. A large mesh does not fit the caches, and its
 * triangles may come in any order. */
enum { PREFETCH_AHEAD = 8 };

static inline void points_prefetch(const Point *points, const uint32_t three[3])
{
    __builtin_prefetch(&points[three[0]]);
    __builtin_prefetch(&points[three[1]]);
    __builtin_prefetch(&points[three[2]]);
}

/* Twice the area, positive if the points run anticlockwise in the picture. */
static inline int64_t points_area(const Point *a, const Point *b, const Point *c)
{
    return (int64_t)(b->y - a->y) * (c->x - a->x) - (int64_t)(b->x - a->x) * (c->y - a->y);
}

/* Pixels from (left, top) to (right, bottom), both included. */
typedef struct {
    int left, top, right, bottom;
} Box;

static inline int int_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int int_max(int a, int b)
{
    return a > b ? a : b;
}

/* The pixels of `limit` whose centres lie within `reach` subpixels of the box around the points. */
static inline Box points_box(const Point *a, const Point *b, const Point *c, int reach, Box limit)
{
    const int up = SUBPIXELS - 1 - reach;
    return (Box){
        .left = int_max(limit.left, (int_min(a->x, int_min(b->x, c->x)) + up) >> SUBPIXEL_BITS),
        .top = int_max(limit.top, (int_min(a->y, int_min(b->y, c->y)) + up) >> SUBPIXEL_BITS),
        .right =
            int_min(limit.right, (int_max(a->x, int_max(b->x, c->x)) + reach) >> SUBPIXEL_BITS),
        .bottom =
            int_min(limit.bottom, (int_max(a->y, int_max(b->y, c->y)) + reach) >> SUBPIXEL_BITS),
    };
}

static inline bool box_is_empty(Box box)
{
    return ((box.right - box.left) | (box.bottom - box.top)) < 0;
}

#endif
