/* Ear clipping: cut off a convex corner whose triangle holds no other corner, until three are left.
 * If a triangle holds any corner it holds a dent, one that is not convex, so only those are tried.
 * A cut makes or spoils no ear but its two neighbours, so only those are looked at again. */
#include "mesh/polygon.h"

#include <assert.h>
#include <string.h>

#include "mesh/point_tree.h"

enum { PASSES = 4 };

typedef struct {
    vec2s at;
    uint32_t previous, next; /* among the corners that are left */
    bool is_dent;
    bool queued, changed; /* changed: it has had a new neighbour while in the queue */
} Corner;

typedef struct {
    const uint32_t *indices;
    uint32_t *triangles; /* where the next one goes */
    Corner *corners;
    uint32_t count, left, first; /* of the corners: all, those not yet cut off, and one of those */
    TreePoint *dents;            /* as they were at the start */
    uint32_t dent_count;
    uint32_t *queue; /* a ring of the corners that may be ears */
    uint32_t queue_start, queue_length;
    bool wary; /* ears in doubt are left for later */
} Polygon;

static_assert(sizeof(TreePoint) + sizeof(Corner) + sizeof(uint32_t) <= POLYGON_WORK_SIZE,
              "too small");

/* Corner i and its neighbours. */
static Triangle triangle_at(const Corner *corners, uint32_t i)
{
    return (Triangle){corners[corners[i].previous].at, corners[i].at, corners[corners[i].next].at};
}

static bool corner_is_convex(const Corner *corners, uint32_t i)
{
    const Triangle t = triangle_at(corners, i);
    return turn_of(t.a, t.b, t.c) > 0;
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

static void dents_find(Polygon *polygon)
{
    Corner *corners = polygon->corners;
    TreePoint *dents = polygon->dents;
    uint32_t count = 0;
    for (uint32_t i = polygon->first, n = 0; n < polygon->left; i = corners[i].next, n++) {
        corners[i].is_dent = !corner_is_convex(corners, i);
        if (corners[i].is_dent)
            dents[count++] = (TreePoint){.at = corners[i].at, .id = i};
    }
    polygon->dent_count = count;
    point_tree_build(dents, count);
}

/* Whether the edge from p, which is in the triangle or on its rim, to q runs into it. */
static bool edge_enters(const Triangle *t, vec2s p, vec2s q)
{
    return (turn_of(t->a, t->b, p) > 0 || turn_of(t->a, t->b, q) > 0) &&
           (turn_of(t->b, t->c, p) > 0 || turn_of(t->b, t->c, q) > 0) &&
           (turn_of(t->c, t->a, p) > 0 || turn_of(t->c, t->a, q) > 0);
}

/* A dent on the triangle's rim is where the outline touches itself, as on the way to a hole. It
 * spoils the ear if it lies on the cut, or if the outline goes on from it into the ear. One that
 * goes back along both of the ear's sides leaves it in doubt whether the ear is inside. */
static bool dent_spoils(const void *context, const Triangle *t, uint32_t i)
{
    const Polygon *polygon = context;
    const Triangle dent = triangle_at(polygon->corners, i);
    const vec2s from = dent.a, p = dent.b, to = dent.c;
    const bool on_cut =
        turn_of(t->c, t->a, p) == 0 && !glms_vec2_eqv(p, t->a) && !glms_vec2_eqv(p, t->c);
    const bool doubt =
        glms_vec2_eqv(from, t->c) && glms_vec2_eqv(p, t->b) && glms_vec2_eqv(to, t->a);
    return polygon->corners[i].is_dent &&
           (on_cut || edge_enters(t, p, from) || edge_enters(t, p, to) || (doubt && polygon->wary));
}

static bool corner_is_ear(const Polygon *polygon, uint32_t i)
{
    const Triangle triangle = triangle_at(polygon->corners, i);
    return !polygon->corners[i].is_dent &&
           !point_tree_any(polygon->dents, polygon->dent_count, &triangle, dent_spoils, polygon);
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

/* Whether the outline stays where it is, or turns straight back. */
static bool corner_is_spike(const Corner *corners, uint32_t i)
{
    const Triangle t = triangle_at(corners, i);
    return turn_of(t.a, t.b, t.c) == 0 &&
           glms_vec2_dot(glms_vec2_sub(t.b, t.a), glms_vec2_sub(t.c, t.b)) <= 0;
}

/* Spikes have no area, and would make their neighbours seem to turn the wrong way. */
static void spikes_cut(Polygon *polygon)
{
    uint32_t i = polygon->first;
    for (uint32_t unseen = polygon->left; unseen > 0 && polygon->left > 3;) {
        if (corner_is_spike(polygon->corners, i)) {
            corner_cut(polygon, i);
            i = polygon->corners[i].previous;
            unseen += 2; /* both neighbours have changed */
        } else {
            i = polygon->corners[i].next;
            unseen--;
        }
    }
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

/* Where an outline touches itself, a cut can leave a spike, or free an ear elsewhere. */
static void passes_run(Polygon *polygon, bool wary)
{
    polygon->wary = wary;
    uint32_t before = 0;
    for (int pass = 0; pass < PASSES && polygon->left > 3 && polygon->left != before; pass++) {
        before = polygon->left;
        spikes_cut(polygon);
        ears_cut(polygon);
    }
}

void polygon_split(const vec3s *positions, const uint32_t *indices, uint32_t count, void *work,
                   uint32_t *triangles)
{
    if (count == 3) {
        memcpy(triangles, indices, 3 * sizeof *indices);
        return;
    }
    Corner *corners = (Corner *)((TreePoint *)work + count);
    Polygon polygon = {
        .indices = indices,
        .triangles = triangles,
        .corners = corners,
        .count = count,
        .left = count,
        .first = 1,
        .dents = work,
        .queue = (uint32_t *)(corners + count),
    };
    corners_flatten(positions, indices, count, corners);

    bool convex = true;
    for (uint32_t i = 0; convex && i < count; i++)
        convex = corner_is_convex(corners, i);

    if (!convex) {
        passes_run(&polygon, true);
        passes_run(&polygon, false);
    }

    /* A fan of what is left: one triangle, a convex polygon, or an outline that crosses itself. */
    while (polygon.left >= 3)
        corner_cut(&polygon, polygon.first);
}
