/* The points are sorted along a Z-order curve, which makes a tree of their array: the middle one of
 * a run has the box round the whole run, and so on for the runs before and after it. */
#include "mesh/point_tree.h"

#include <stdlib.h>

enum { LEAF_SIZE = 8 }; /* so few points are tried one by one */

static Box box_join(Box a, Box b)
{
    return (Box){glms_vec2_minv(a.low, b.low), glms_vec2_maxv(a.high, b.high)};
}

/* Sets the boxes of a run that is not empty, and returns the one round it all. */
static Box boxes_set(TreePoint *points, uint32_t count)
{
    const uint32_t half = count / 2;
    Box box = {points[half].at, points[half].at};
    if (half > 0)
        box = box_join(box, boxes_set(points, half));
    if (half + 1 < count)
        box = box_join(box, boxes_set(points + half + 1, count - half - 1));
    return points[half].box = box;
}

/* A share from 0 to 1 as 32 bits, with a zero before each. */
static uint64_t bits_spread(double share)
{
    const uint32_t bits = share > 0 && share <= 1 ? (uint32_t)(share * UINT32_MAX) : 0;
    uint64_t spread = 0;
    for (int i = 0; i < 32; i++)
        spread |= (uint64_t)(bits >> i & 1) << 2 * i;
    return spread;
}

static int point_order(const void *a, const void *b)
{
    const uint64_t first = ((const TreePoint *)a)->order, second = ((const TreePoint *)b)->order;
    return (first > second) - (first < second);
}

void point_tree_build(TreePoint *points, uint32_t count)
{
    if (count <= LEAF_SIZE)
        return;
    const Box all = boxes_set(points, count);
    const vec2s size = glms_vec2_sub(all.high, all.low);
    for (TreePoint *point = points; point < points + count; point++)
        point->order = bits_spread(((double)point->at.x - all.low.x) / size.x) << 1 |
                       bits_spread(((double)point->at.y - all.low.y) / size.y);
    qsort(points, count, sizeof *points, point_order);
    boxes_set(points, count);
}

typedef struct {
    const Triangle *triangle;
    Box box; /* round the triangle */
    PointTest *test;
    const void *context;
} Search;

/* Whether any of the box is on the line from a to b, or to its left. */
static bool box_reaches(const Box *box, vec2s a, vec2s b)
{
    const vec2s farthest = {
        {b.y > a.y ? box->low.x : box->high.x, b.x > a.x ? box->high.y : box->low.y}};
    return turn_of(a, b, farthest) >= 0;
}

static bool search_meets(const Search *search, const Box *box)
{
    const Triangle *t = search->triangle;
    return box->low.x <= search->box.high.x && box->high.x >= search->box.low.x &&
           box->low.y <= search->box.high.y && box->high.y >= search->box.low.y &&
           box_reaches(box, t->c, t->a) && box_reaches(box, t->a, t->b) &&
           box_reaches(box, t->b, t->c);
}

static bool search_run(const Search *search, const TreePoint *points, uint32_t count)
{
    if (count > LEAF_SIZE) {
        const uint32_t half = count / 2;
        return search_meets(search, &points[half].box) &&
               (search_run(search, points + half, 1) || search_run(search, points, half) ||
                search_run(search, points + half + 1, count - half - 1));
    }
    for (const TreePoint *point = points; point < points + count; point++)
        if (search_meets(search, &(Box){point->at, point->at}) &&
            search->test(search->context, search->triangle, point->id))
            return true;
    return false;
}

bool point_tree_any(const TreePoint *points, uint32_t count, const Triangle *triangle,
                    PointTest *test, const void *context)
{
    const vec2s a = triangle->a, b = triangle->b, c = triangle->c;
    const Box box = box_join((Box){a, a}, box_join((Box){b, b}, (Box){c, c}));
    return search_run(&(Search){triangle, box, test, context}, points, count);
}
