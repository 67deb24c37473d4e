#include "render/cpu/raster.h"

/* An edge function: at_origin + per_x * x + per_y * y is 0 or more on the triangle's side. */
typedef struct {
    int32_t at_origin, per_x, per_y;
} EdgeFunction;

/* Beyond this, an edge function cannot change its sign within a tile. */
enum { EDGE_REACH = 1 << 30 };
_Static_assert((int64_t)(TILE_WIDTH + TILE_HEIGHT) * 2 * (GUARD_BAND + 1) * SUBPIXELS < EDGE_REACH,
               "edge functions must fit 32 bits");

/* The function of the edge from a to b is the area that they make with a pixel's centre. It is an
 * exact integer, and the triangle across the edge has its negative, so there are no cracks. Where
 * it is 0, the pixel belongs to the triangle whose top or left edge this is.
 *
 * From pixel to pixel it changes by multiples of SUBPIXELS. Dividing by that and rounding down
 * keeps every sign, and makes it fit a lane. */
LANES_INLINE EdgeFunction edge_between(const Point *a, const Point *b, const Point *origin)
{
    const int32_t per_x = b->y - a->y, per_y = a->x - b->x;
    const bool top_left = (per_x > 0) | ((per_x == 0) & (per_y > 0));
    int64_t value = (points_area(a, b, origin) - !top_left) >> SUBPIXEL_BITS;
    value = value < -EDGE_REACH ? -EDGE_REACH : value;
    value = value > EDGE_REACH ? EDGE_REACH : value;
    return (EdgeFunction){(int32_t)value, per_x, per_y};
}

LANES_INLINE Ints edge_at(EdgeFunction edge, int x, int y)
{
    return edge.at_origin + edge.per_x * x + edge.per_y * y + edge.per_x * block_x() +
           (edge.per_y & -block_y());
}

/* Whether a box lies wholly outside an edge: its most favourable corner does. */
LANES_INLINE bool edge_excludes(EdgeFunction edge, Box box)
{
    return edge.at_origin + edge.per_x * (edge.per_x > 0 ? box.right : box.left) +
               edge.per_y * (edge.per_y > 0 ? box.bottom : box.top) <
           0;
}

/* The barycentric coordinates of the second and third corners, as planes. Each is the area
 * opposite its corner, over the whole area. */
typedef struct {
    double at_origin[2], per_x[2], per_y[2];
} Barycentrics;

LANES_INLINE Barycentrics barycentrics_of(const Point *a, const Point *b, const Point *c,
                                          const Point *origin)
{
    const double scale = 1 / (double)points_area(a, b, c), step = scale * SUBPIXELS;
    return (Barycentrics){
        .at_origin = {(double)points_area(c, a, origin) * scale,
                      (double)points_area(a, b, origin) * scale},
        .per_x = {(a->y - c->y) * step, (b->y - a->y) * step},
        .per_y = {(c->x - a->x) * step, (a->x - b->x) * step},
    };
}

/* The plane that has the values a, b and c at the corners. */
LANES_INLINE Plane plane_through(const Barycentrics *share, double a, double b, double c)
{
    return (Plane){
        .at_origin = (float)(a + share->at_origin[0] * (b - a) + share->at_origin[1] * (c - a)),
        .per_x = (float)(share->per_x[0] * (b - a) + share->per_x[1] * (c - a)),
        .per_y = (float)(share->per_y[0] * (b - a) + share->per_y[1] * (c - a)),
    };
}

/* Gives the next facet the pixels of `box` that are inside its edges and nearer than any before.
 * Every block is treated alike, since a mispredicted branch costs more than several blocks do. */
LANES_INLINE void blocks_cover(Raster *raster, Box box, const EdgeFunction edges[3], Plane depth)
{
    const int left = box.left & -BLOCK_WIDTH, top = box.top & -2;
    const Ints owner = ints_all(raster->first_owner + raster->facet_count);
    Ints row0 = edge_at(edges[0], left, top), row1 = edge_at(edges[1], left, top),
         row2 = edge_at(edges[2], left, top);
    const Floats first_x = floats_of(block_x() + left);
    Floats lanes_y = floats_of(block_y() + top);
    int touched_count = raster->touched_count;

    for (int y = top; y <= box.bottom; y += 2) {
        Ints e0 = row0, e1 = row1, e2 = row2;
        Floats lanes_x = first_x;
        for (int x = left; x <= box.right; x += BLOCK_WIDTH) {
            const unsigned place = (unsigned)(y * TILE_WIDTH + x), block = quad_slot(place) / LANES;
            const Floats inverse_w = plane_at(depth, lanes_x, lanes_y);
            const Ints won = ((e0 | e1 | e2) >= 0) & (inverse_w > raster->inverse_w[block]);
            raster->inverse_w[block] = floats_select(won, inverse_w, raster->inverse_w[block]);
            raster->owners[block] = ints_select(won, owner, raster->owners[block]);
            raster->touched[touched_count] = (uint16_t)place;
            touched_count += mask_bits(won) != 0;

            e0 += edges[0].per_x * BLOCK_WIDTH;
            e1 += edges[1].per_x * BLOCK_WIDTH;
            e2 += edges[2].per_x * BLOCK_WIDTH;
            lanes_x += (float)BLOCK_WIDTH;
        }
        row0 += edges[0].per_y * 2;
        row1 += edges[1].per_y * 2;
        row2 += edges[2].per_y * 2;
        lanes_y += 2;
    }
    raster->touched_count = touched_count;
}

LANES_INLINE void facet_add(Raster *raster, Binned source, bool cull, Corner a, Corner b, Corner c)
{
    const int64_t area = points_area(&a.point, &b.point, &c.point);
    const Box on_screen = points_box(&a.point, &b.point, &c.point, 0, raster->box);
    if (area == 0 || (area < 0 && cull) || box_is_empty(on_screen))
        return;

    /* From here on, coordinates are the tile's own, and the edges run anticlockwise. */
    const int x = raster->box.left, y = raster->box.top;
    const Point origin = {.x = x * SUBPIXELS, .y = y * SUBPIXELS};
    const Box box = {on_screen.left - x, on_screen.top - y, on_screen.right - x,
                     on_screen.bottom - y};
    const Point second = area > 0 ? b.point : c.point, third = area > 0 ? c.point : b.point;
    const EdgeFunction edges[3] = {edge_between(&a.point, &second, &origin),
                                   edge_between(&second, &third, &origin),
                                   edge_between(&third, &a.point, &origin)};
    if (edge_excludes(edges[0], box) || edge_excludes(edges[1], box) ||
        edge_excludes(edges[2], box))
        return;

    /* What is linear in space is linear on the screen, once divided by w (OpenGL 2.1, 3.5.1). */
    const Barycentrics share = barycentrics_of(&a.point, &b.point, &c.point, &origin);
    const double qa = a.point.inverse_w, qb = b.point.inverse_w, qc = c.point.inverse_w;
    const Plane inverse_w = plane_through(&share, qa, qb, qc);

    const int touched_before = raster->touched_count;
    blocks_cover(raster, box, edges, inverse_w);
    raster->facets[raster->facet_count] = (Facet){
        .source = source,
        .inverse_w = inverse_w,
        .weights_over_w = {plane_through(&share, a.weights[0] * qa, b.weights[0] * qb,
                                         c.weights[0] * qc),
                           plane_through(&share, a.weights[1] * qa, b.weights[1] * qb,
                                         c.weights[1] * qc)},
        .back = area < 0,
        .touched_end = raster->touched_count,
    };
    raster->facet_count += raster->touched_count > touched_before;
}

/* Moving the mesh against the sample's offset brings the sample to the pixel's centre. */
LANES_INLINE Corner corner_shifted(const Raster *raster, Corner corner)
{
    corner.point.x -= raster->sample.x;
    corner.point.y -= raster->sample.y;
    return corner;
}

static void clipped_add(Raster *raster, const Job *job, Binned source)
{
    Polygon polygon;
    geometry_clip(job->geometry, source.triangle, &polygon);
    for (int i = 0; i < polygon.count; i++)
        polygon.corners[i] = corner_shifted(raster, polygon.corners[i]);
    for (int i = 2; i < polygon.count; i++)
        facet_add(raster, source, job->frame->cull, polygon.corners[0], polygon.corners[i - 1],
                  polygon.corners[i]);
}

static bool raster_has_room(const Raster *raster)
{
    const int fan = 1 + CLIP_PLANES; /* the most facets that a triangle can make */
    return raster->facet_count + fan <= FACET_LIMIT &&
           raster->touched_count + fan * TILE_BLOCKS <= TOUCHED_LIMIT;
}

uint32_t raster_add(Raster *raster, const Job *job, const Binned *items, uint32_t count)
{
    const uint32_t *indices = job->frame->mesh->indices;
    const Point *points = job->geometry->points;
    uint32_t taken = 0;
    for (; taken < count && raster_has_room(raster); taken++) {
        if (taken + 2 * PREFETCH_AHEAD < count) {
            __builtin_prefetch(indices + 3 * (size_t)items[taken + 2 * PREFETCH_AHEAD].triangle);
            points_prefetch(points, indices + 3 * (size_t)items[taken + PREFETCH_AHEAD].triangle);
        }
        const uint32_t *three = indices + 3 * (size_t)items[taken].triangle;
        const Point a = points[three[0]], b = points[three[1]], c = points[three[2]];
        if (a.outside | b.outside | c.outside)
            clipped_add(raster, job, items[taken]);
        else
            facet_add(raster, items[taken], job->frame->cull,
                      corner_shifted(raster, (Corner){a, {0, 0}}),
                      corner_shifted(raster, (Corner){b, {1, 0}}),
                      corner_shifted(raster, (Corner){c, {0, 1}}));
    }
    return taken;
}

void raster_begin(Raster *raster, const Frame *frame, Box box, Sample sample)
{
    /* Starting at the far plane, where z = w, clips against it. */
    const Floats far = floats_all((frame->projection.m22 + 1) / frame->projection.m32);
    for (int i = 0; i < TILE_BLOCKS; i++) {
        raster->inverse_w[i] = far;
        raster->owners[i] = ints_all(OWNER_BACKGROUND);
    }
    raster->box = box;
    raster->sample = sample;
    raster->first_owner = raster->facet_count = raster->touched_count = 0;
}
