/* Finds the points of a plane that lie in a triangle, without trying them all. */
#ifndef EMBM_MESH_POINT_TREE_H
#define EMBM_MESH_POINT_TREE_H

#include <stdbool.h>
#include <stdint.h>

#include <cglm/struct.h>

typedef struct {
    vec2s low, high;
} Box;

typedef struct {
    vec2s at;
    uint32_t id;
    Box box; /* this and the next are the tree's own */
    uint64_t order;
} TreePoint;

typedef struct {
    vec2s a, b, c; /* anticlockwise */
} Triangle;

/* Positive if a, b, c turn left. Floats would misjudge a point that lies nearly on a line. */
static inline double turn_of(vec2s a, vec2s b, vec2s c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

/* Makes a tree of the points, in place. */
void point_tree_build(TreePoint *points, uint32_t count);

typedef bool PointTest(const void *context, const Triangle *triangle, uint32_t id);

/* Whether any point that is in the triangle, or on its rim, passes the test. */
bool point_tree_any(const TreePoint *points, uint32_t count, const Triangle *triangle,
                    PointTest *test, const void *context);

#endif
