/* Ear clipping: cut off a convex corner whose triangle holds no other corner, until three are left.
 * If a triangle holds any corner it holds one that is not convex, so only those are tried. */
#include "scene/import/polygon.h"

#include <string.h>

/* Positive if a, b, c turn left. Floats would misjudge a corner that lies nearly on a diagonal. */
static double turn_of(vec2s a, vec2s b, vec2s c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool corner_is_convex(const PolygonCorner *corners, uint32_t i)
{
    return turn_of(corners[corners[i].previous].at, corners[i].at, corners[corners[i].next].at) > 0;
}

/* Lays the polygon flat along the axis that it faces most, so that it runs anticlockwise. */
static void corners_flatten(const vec3s *positions, const uint32_t *indices, uint32_t count,
                            PolygonCorner *corners)
{
    vec3s area = {{0, 0, 0}};
    for (uint32_t i = 2; i < count; i++)
        area = glms_vec3_add(area, area_vector(positions[indices[0]], positions[indices[i - 1]],
                                               positions[indices[i]]));
    const vec3s size = glms_vec3_abs(area);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const int x = (axis + (area.raw[axis] > 0 ? 1 : 2)) % 3, y = 3 - axis - x;
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (PolygonCorner){
            .at = {{positions[indices[i]].raw[x], positions[indices[i]].raw[y]}},
            .previous = (i ? i : count) - 1,
            .next = i + 1 < count ? i + 1 : 0,
        };
}

/* A corner that lies on one of the triangle's own is where a hole is joined to the outline. */
static bool corner_is_ear(const PolygonCorner *corners, uint32_t i, uint32_t first_dent)
{
    if (corners[i].is_dent)
        return false;
    const vec2s a = corners[corners[i].previous].at, b = corners[i].at,
                c = corners[corners[i].next].at;
    for (uint32_t dent = first_dent; dent != NO_INDEX; dent = corners[dent].next_dent) {
        const vec2s p = corners[dent].at;
        if (corners[dent].is_dent && turn_of(c, a, p) >= 0 && turn_of(a, b, p) >= 0 &&
            turn_of(b, c, p) >= 0 && !glms_vec2_eqv(p, a) && !glms_vec2_eqv(p, b) &&
            !glms_vec2_eqv(p, c))
            return false;
    }
    return true;
}

void polygon_split(const vec3s *positions, const uint32_t *indices, uint32_t count,
                   PolygonCorner *work, uint32_t *triangles)
{
    if (count == 3) {
        memcpy(triangles, indices, 3 * sizeof *indices);
        return;
    }
    corners_flatten(positions, indices, count, work);
    uint32_t first_dent = NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        work[i].is_dent = !corner_is_convex(work, i);
        work[i].next_dent = first_dent;
        first_dent = work[i].is_dent ? i : first_dent;
    }

    /* A whole round without an ear means that the outline crosses itself. The rest becomes a fan.
     */
    uint32_t misses = 0;
    for (uint32_t i = 1; count >= 3; i = work[i].next) {
        if (count > 3 && misses < count && !corner_is_ear(work, i, first_dent)) {
            misses++;
            continue;
        }
        misses = misses < count ? 0 : misses;
        const uint32_t previous = work[i].previous, next = work[i].next;
        *triangles++ = indices[previous];
        *triangles++ = indices[i];
        *triangles++ = indices[next];
        work[previous].next = next;
        work[next].previous = previous;
        work[previous].is_dent = !corner_is_convex(work, previous);
        work[next].is_dent = !corner_is_convex(work, next);
        count--;
    }
}
