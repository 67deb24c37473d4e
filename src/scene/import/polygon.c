/* Ear clipping: cut off a convex corner whose triangle holds no other corner, until three are left.
 * If a triangle holds any corner it holds a dent, one that is not convex, so only those are tried.
 * A cut makes or spoils no ear but its two neighbours, so only those are looked at again. */
#include "scene/import/polygon.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { LEAF_SIZE = 8 }; /* so few dents are tried one by one */

typedef struct {
    vec2s at;
    uint32_t previous, next; /* among the corners that are left */
    bool is_dent;
    bool queued, changed; /* changed: it has had a new neighbour while in the queue */
} Corner;

typedef struct {
    vec2s low, high;
} Box;

/* Dents are sorted along a Z-order curve, which makes a tree of their array: the middle one of a
 * run has the box round the whole run, and so on for the runs before and after it. */
typedef struct {
    uint64_t order;
    Box box;
    vec2s at;
    uint32_t corner;
} Dent;

typedef struct {
    const uint32_t *indices;
    uint32_t *triangles; /* where the next one goes */
    Corner *corners;
    uint32_t count, left, first; /* of the corners: all, those not yet cut off, and one of those */
    Dent *dents;                 /* as they were at the start */
    uint32_t dent_count;
    uint32_t *queue; /* a ring of the corners that may be ears */
    uint32_t queue_start, queue_length;
} Polygon;

static_assert(sizeof(Dent) + sizeof(Corner) + sizeof(uint32_t) <= POLYGON_WORK_SIZE, "too small");

/* Positive if a, b, c turn left. Floats would misjudge a corner that lies nearly on a diagonal. */
static double turn_of(vec2s a, vec2s b, vec2s c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool corner_is_convex(const Corner *corners, uint32_t i)
{
    return turn_of(corners[corners[i].previous].at, corners[i].at, corners[corners[i].next].at) > 0;
}

/* Lays the polygon flat along the axis that it faces most, so that it runs anticlockwise. */
static void corners_flatten(const vec3s *positions, const uint32_t *indices, uint32_t count,
                            Corner *corners)
{
    vec3s area = {{0, 0, 0}};
    for (uint32_t i = 2; i < count; i++)
        area = glms_vec3_add(area, area_vector(positions[indices[0]], positions[indices[i - 1]],
                                               positions[indices[i]]));
    const vec3s size = glms_vec3_abs(area);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const int x = (axis + (area.raw[axis] > 0 ? 1 : 2)) % 3, y = 3 - axis - x;
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (Corner){
            .at = {{positions[indices[i]].raw[x], positions[indices[i]].raw[y]}},
            .previous = (i ? i : count) - 1,
            .next = i + 1 < count ? i + 1 : 0,
        };
}

static Box box_join(Box a, Box b)
{
    return (Box){glms_vec2_minv(a.low, b.low), glms_vec2_maxv(a.high, b.high)};
}

/* Sets the boxes of a run that is not empty, and returns the one round it all. */
static Box boxes_set(Dent *dents, uint32_t count)
{
    const uint32_t half = count / 2;
    Box box = {dents[half].at, dents[half].at};
    if (half > 0)
        box = box_join(box, boxes_set(dents, half));
    if (half + 1 < count)
        box = box_join(box, boxes_set(dents + half + 1, count - half - 1));
    return dents[half].box = box;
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

static int dent_order(const void *a, const void *b)
{
    const uint64_t first = ((const Dent *)a)->order, second = ((const Dent *)b)->order;
    return (first > second) - (first < second);
}

static void dents_find(Polygon *polygon)
{
    Corner *corners = polygon->corners;
    Dent *dents = polygon->dents;
    uint32_t count = 0;
    for (uint32_t i = polygon->first, n = 0; n < polygon->left; i = corners[i].next, n++) {
        corners[i].is_dent = !corner_is_convex(corners, i);
        if (corners[i].is_dent)
            dents[count++] = (Dent){.at = corners[i].at, .corner = i};
    }
    polygon->dent_count = count;
    if (count <= LEAF_SIZE)
        return;
    const Box all = boxes_set(dents, count);
    const vec2s size = glms_vec2_sub(all.high, all.low);
    for (Dent *dent = dents; dent < dents + count; dent++)
        dent->order = bits_spread(((double)dent->at.x - all.low.x) / size.x) << 1 |
                      bits_spread(((double)dent->at.y - all.low.y) / size.y);
    qsort(dents, count, sizeof *dents, dent_order);
    boxes_set(dents, count);
}

/* Whether any of the box is on the line from a to b, or to its left. */
static bool box_reaches(const Box *box, vec2s a, vec2s b)
{
    const vec2s farthest = {
        {b.y > a.y ? box->low.x : box->high.x, b.x > a.x ? box->high.y : box->low.y}};
    return turn_of(a, b, farthest) >= 0;
}

typedef struct {
    vec2s a, b, c; /* anticlockwise */
    Box box;
} Triangle;

static bool triangle_meets(const Triangle *t, const Box *box)
{
    return box->low.x <= t->box.high.x && box->high.x >= t->box.low.x &&
           box->low.y <= t->box.high.y && box->high.y >= t->box.low.y &&
           box_reaches(box, t->c, t->a) && box_reaches(box, t->a, t->b) &&
           box_reaches(box, t->b, t->c);
}

/* A corner that lies on one of the triangle's own is where a hole is joined to the outline. */
static bool triangle_holds(const Triangle *t, const Corner *corners, const Dent *dents,
                           uint32_t count)
{
    if (count > LEAF_SIZE) {
        const uint32_t half = count / 2;
        return triangle_meets(t, &dents[half].box) &&
               (triangle_holds(t, corners, dents + half, 1) ||
                triangle_holds(t, corners, dents, half) ||
                triangle_holds(t, corners, dents + half + 1, count - half - 1));
    }
    for (const Dent *dent = dents; dent < dents + count; dent++)
        if (triangle_meets(t, &(Box){dent->at, dent->at}) && corners[dent->corner].is_dent &&
            !glms_vec2_eqv(dent->at, t->a) && !glms_vec2_eqv(dent->at, t->b) &&
            !glms_vec2_eqv(dent->at, t->c))
            return true;
    return false;
}

static bool corner_is_ear(const Polygon *polygon, uint32_t i)
{
    const Corner *corners = polygon->corners;
    const vec2s a = corners[corners[i].previous].at, b = corners[i].at,
                c = corners[corners[i].next].at;
    const Triangle triangle = {a, b, c, box_join((Box){a, a}, box_join((Box){b, b}, (Box){c, c}))};
    return !corners[i].is_dent &&
           !triangle_holds(&triangle, corners, polygon->dents, polygon->dent_count);
}

static void queue_push(Polygon *polygon, uint32_t i)
{
    Corner *corner = &polygon->corners[i];
    corner->changed = corner->queued;
    if (!corner->queued)
        polygon->queue[(polygon->queue_start + polygon->queue_length++) % polygon->count] = i;
    corner->queued = true;
}

/* NO_INDEX if there is none. A corner that has changed goes to the back first, so the cuts go round
 * and round the outline, and do not fan out in slivers from one place. */
static uint32_t ear_take(Polygon *polygon)
{
    while (polygon->queue_length > 0) {
        const uint32_t i = polygon->queue[polygon->queue_start];
        polygon->queue_start = (polygon->queue_start + 1) % polygon->count;
        polygon->queue_length--;
        polygon->corners[i].queued = false;
        if (polygon->corners[i].changed)
            queue_push(polygon, i);
        else if (corner_is_ear(polygon, i))
            return i;
    }
    return NO_INDEX;
}

static void corner_cut(Polygon *polygon, uint32_t i)
{
    const uint32_t previous = polygon->corners[i].previous, next = polygon->corners[i].next;
    *polygon->triangles++ = polygon->indices[previous];
    *polygon->triangles++ = polygon->indices[i];
    *polygon->triangles++ = polygon->indices[next];
    polygon->corners[previous].next = next;
    polygon->corners[next].previous = previous;
    polygon->first = next;
    polygon->left--;
}

static void ears_cut(Polygon *polygon)
{
    Corner *corners = polygon->corners;
    dents_find(polygon);
    for (uint32_t i = polygon->first, n = 0; n < polygon->left; i = corners[i].next, n++)
        queue_push(polygon, i);
    for (uint32_t ear; polygon->left > 3 && (ear = ear_take(polygon)) != NO_INDEX;) {
        const uint32_t previous = corners[ear].previous, next = corners[ear].next;
        corner_cut(polygon, ear);
        corners[previous].is_dent = !corner_is_convex(corners, previous);
        corners[next].is_dent = !corner_is_convex(corners, next);
        queue_push(polygon, previous);
        queue_push(polygon, next);
    }
}

void polygon_split(const vec3s *positions, const uint32_t *indices, uint32_t count, void *work,
                   uint32_t *triangles)
{
    if (count == 3) {
        memcpy(triangles, indices, 3 * sizeof *indices);
        return;
    }
    Corner *corners = (Corner *)((Dent *)work + count);
    Polygon polygon = {
        indices,       triangles,  corners,       .count = count,
        .left = count, .first = 1, .dents = work, .queue = (uint32_t *)(corners + count)};
    corners_flatten(positions, indices, count, corners);

    /* A corner that is named twice in a row would seem to turn neither way. */
    for (uint32_t i = 0; i < count && polygon.left > 3; i++)
        if (glms_vec2_eqv(corners[i].at, corners[corners[i].next].at))
            corner_cut(&polygon, i);
    ears_cut(&polygon);

    /* The last triangle; or a fan, if the outline crosses itself and ran out of ears. */
    while (polygon.left >= 3)
        corner_cut(&polygon, polygon.first);
}
