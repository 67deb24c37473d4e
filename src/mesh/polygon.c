/* Ear clipping: cut off a convex corner whose triangle holds no other corner, until three are left.
 * A triangle that holds any corner holds a reflex (not convex) one, so only those are tested. */
#include "mesh/polygon.h"

typedef struct {
    PolygonCorner *corners;
    uint32_t left, first; /* of the corners not yet cut off: their number, and one of them */
    uint32_t *triangles;  /* where the next one goes */
} Polygon;

typedef struct {
    vec2s a, b, c;
} Triangle;

/* 1 if a, b, c turn left, -1 if right, and 0 on a line. Floats would misjudge a point that lies
 * nearly on the line. The two products are compared, not subtracted, since a fused multiply-add
 * would round only one of them, and make equal ones differ. */
static int orientation_of(vec2s a, vec2s b, vec2s c)
{
    const double left = ((double)b.x - a.x) * ((double)c.y - a.y);
    const double right = ((double)b.y - a.y) * ((double)c.x - a.x);
    return (left > right) - (left < right);
}

/* Corner i between its neighbours. */
static Triangle triangle_at(const PolygonCorner *corners, uint32_t i)
{
    return (Triangle){corners[corners[i].previous].at, corners[i].at, corners[corners[i].next].at};
}

/* Classifies corner i anew, and returns whether it is reflex. */
static bool corner_classify(PolygonCorner *corners, uint32_t i)
{
    const Triangle t = triangle_at(corners, i);
    corners[i].tried = false;
    return corners[i].is_reflex = !(orientation_of(t.a, t.b, t.c) > 0);
}

/* Lays the polygon flat along the axis that it faces most, so that it runs anticlockwise. */
static void corners_flatten(PolygonCorner *corners, uint32_t count)
{
    vec3s area = {{0, 0, 0}};
    for (uint32_t i = 2; i < count; i++)
        area = glms_vec3_add(
            area, area_vector(corners[0].position, corners[i - 1].position, corners[i].position));
    const vec3s size = glms_vec3_abs(area);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const int x = (axis + (area.raw[axis] > 0 ? 1 : 2)) % 3, y = 3 - axis - x;
    for (uint32_t i = 0; i < count; i++)
        corners[i].at = (vec2s){{corners[i].position.raw[x], corners[i].position.raw[y]}};
}

/* Whether the edge from p, a point in or on the triangle, to q runs into the triangle. */
static bool edge_enters(const Triangle *t, vec2s p, vec2s q)
{
    return (orientation_of(t->a, t->b, p) > 0 || orientation_of(t->a, t->b, q) > 0) &&
           (orientation_of(t->b, t->c, p) > 0 || orientation_of(t->b, t->c, q) > 0) &&
           (orientation_of(t->c, t->a, p) > 0 || orientation_of(t->c, t->a, q) > 0);
}

/* A reflex corner on the ear's border is where the outline touches itself, as on a bridge to a
 * hole. That corner blocks the ear if it lies on the new diagonal, or if the outline goes on from
 * it into the ear. If the outline runs back along both of the ear's sides, the ear is in doubt, and
 * a cautious pass skips it. */
static bool reflex_blocks_ear(Triangle reflex, const Triangle *ear, bool cautious)
{
    const vec2s p = reflex.b;
    const int from_cut = orientation_of(ear->c, ear->a, p);
    if (from_cut < 0 || orientation_of(ear->a, ear->b, p) < 0 ||
        orientation_of(ear->b, ear->c, p) < 0)
        return false;
    const bool on_cut = from_cut == 0 && !glms_vec2_eqv(p, ear->a) && !glms_vec2_eqv(p, ear->c);
    const bool doubt = glms_vec2_eqv(reflex.a, ear->c) && glms_vec2_eqv(p, ear->b) &&
                       glms_vec2_eqv(reflex.c, ear->a);
    return on_cut || edge_enters(ear, p, reflex.a) || edge_enters(ear, p, reflex.c) ||
           (doubt && cautious);
}

static bool corner_is_ear(const PolygonCorner *corners, uint32_t i, const uint16_t *reflexes,
                          uint32_t reflex_count, bool cautious)
{
    const Triangle ear = triangle_at(corners, i);
    const vec2s low = glms_vec2_minv(ear.a, glms_vec2_minv(ear.b, ear.c));
    const vec2s high = glms_vec2_maxv(ear.a, glms_vec2_maxv(ear.b, ear.c));
    for (const uint16_t *reflex = reflexes; reflex < reflexes + reflex_count; reflex++) {
        const vec2s p = corners[*reflex].at;
        if (p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y &&
            corners[*reflex].is_reflex &&
            reflex_blocks_ear(triangle_at(corners, *reflex), &ear, cautious))
            return false;
    }
    return true;
}

static void corner_cut(Polygon *polygon, uint32_t i)
{
    PolygonCorner *corners = polygon->corners;
    const uint32_t previous = corners[i].previous, next = corners[i].next;
    *polygon->triangles++ = corners[previous].vertex;
    *polygon->triangles++ = corners[i].vertex;
    *polygon->triangles++ = corners[next].vertex;
    corners[previous].next = polygon->first = next;
    corners[next].previous = previous;
    polygon->left--;
}

/* At a spike, the outline stays where it is or turns straight back. A spike has no area, and would
 * make its neighbours seem to turn the wrong way. */
static void spikes_cut(Polygon *polygon)
{
    for (uint32_t i = polygon->first, unseen = polygon->left; unseen > 0 && polygon->left > 3;) {
        const Triangle t = triangle_at(polygon->corners, i);
        if (orientation_of(t.a, t.b, t.c) == 0 &&
            glms_vec2_dot(glms_vec2_sub(t.b, t.a), glms_vec2_sub(t.c, t.b)) <= 0) {
            corner_cut(polygon, i);
            i = polygon->corners[i].previous;
            unseen += 2; /* both neighbours have changed */
        } else {
            i = polygon->corners[i].next;
            unseen--;
        }
    }
}

/* Goes round and round the outline. It skips a corner after each cut, so that the cuts do not fan
 * out in slivers from one place. */
static void ears_cut(Polygon *polygon, bool cautious)
{
    PolygonCorner *corners = polygon->corners;
    uint16_t reflexes[POLYGON_CORNER_LIMIT];
    uint32_t reflex_count = 0, i = polygon->first;
    for (uint32_t n = 0; n < polygon->left; i = corners[i].next, n++)
        if (corner_classify(corners, i))
            reflexes[reflex_count++] = (uint16_t)i;
    for (uint32_t misses = 0; polygon->left > 3 && misses < polygon->left; i = corners[i].next) {
        if (corners[i].is_reflex || corners[i].tried ||
            !corner_is_ear(corners, i, reflexes, reflex_count, cautious)) {
            corners[i].tried = true;
            misses++;
            continue;
        }
        corner_cut(polygon, i);
        corner_classify(corners, corners[i].previous);
        corner_classify(corners, i = corners[i].next);
        misses = 0;
    }
}

void polygon_split(PolygonCorner *corners, uint32_t count, uint32_t *triangles)
{
    enum { CAUTIOUS_PASSES = 4, PASSES = 8 };
    Polygon polygon = {.corners = corners, .left = count, .first = 1};
    polygon.triangles = triangles;
    for (uint32_t i = 0; i < count; i++) {
        corners[i].previous = (i ? i : count) - 1;
        corners[i].next = i + 1 < count ? i + 1 : 0;
    }
    bool concave = false;
    if (count > 3)
        corners_flatten(corners, count);
    for (uint32_t i = 0; count > 3 && i < count; i++)
        concave |= corner_classify(corners, i);

    /* Where an outline touches itself, a cut can leave a spike, or free an ear elsewhere. */
    for (int pass = 0; concave && pass < PASSES && polygon.left > 3; pass++) {
        spikes_cut(&polygon);
        ears_cut(&polygon, pass < CAUTIOUS_PASSES);
    }

    /* A fan of what is left: one triangle, a convex polygon, or an outline that crosses itself. */
    while (polygon.left >= 3)
        corner_cut(&polygon, polygon.first);
}
