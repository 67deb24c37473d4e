#include "render/cpu/bins.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"

enum { SLICE_TRIANGLES = 16384, SLICE_LIMIT = 16 };

/* One thread's share of the work. */
typedef struct {
    const Bins *bins;
    const Geometry *geometry;
    int index;
    Box screen;
    int reach;
    bool cull;
    Error *error;
} Slice;

static bool bin_grow(Bin *bin, Error *error)
{
    const uint32_t capacity = bin->capacity + bin->capacity / 2 + 16;
    Binned *items = memory_resize(bin->items, capacity, sizeof *items, error);
    if (!items)
        return false;
    bin->items = items;
    bin->capacity = capacity;
    return true;
}

static inline bool slice_add(const Slice *slice, Box box, Binned item)
{
    for (int row = box.top / TILE_HEIGHT; row <= box.bottom / TILE_HEIGHT; row++) {
        for (int column = box.left / TILE_WIDTH; column <= box.right / TILE_WIDTH; column++) {
            Bin *bin = bins_at(slice->bins, slice->index, column, row);
            if (bin->count == bin->capacity && !bin_grow(bin, slice->error))
                return false;
            bin->items[bin->count++] = item;
        }
    }
    return true;
}

/* Whether a triangle may show, and where. Most of a dense mesh falls between the pixel centres. */
static inline bool may_show(const Slice *slice, const Point *a, const Point *b, const Point *c,
                            Box *box)
{
    const int64_t area = points_area(a, b, c);
    if (slice->cull ? area <= 0 : area == 0)
        return false;
    *box = points_box(a, b, c, slice->reach, slice->screen);
    return !box_is_empty(*box);
}

/* Clipping is rare, so each tile does it again and the polygon need not be kept. */
static bool slice_add_clipped(const Slice *slice, Binned item)
{
    Polygon polygon;
    geometry_clip(slice->geometry, item.triangle, &polygon);
    const Corner *corners = polygon.corners;

    Box all = {FRAME_SIDE_LIMIT, FRAME_SIDE_LIMIT, -1, -1}, box;
    for (int i = 2; i < polygon.count; i++)
        if (may_show(slice, &corners[0].point, &corners[i - 1].point, &corners[i].point, &box))
            all = (Box){int_min(all.left, box.left), int_min(all.top, box.top),
                        int_max(all.right, box.right), int_max(all.bottom, box.bottom)};
    return box_is_empty(all) || slice_add(slice, all, item);
}

static bool slice_add_run(const Slice *slice, uint32_t part, int first, int end)
{
    const uint32_t *indices = slice->geometry->mesh->indices;
    const Point *points = slice->geometry->points;
    for (int triangle = first; triangle < end; triangle++) {
        if (triangle + 2 * PREFETCH_AHEAD < end)
            points_prefetch(points, indices + 3 * (size_t)(triangle + 2 * PREFETCH_AHEAD));
        const uint32_t *three = indices + 3 * (size_t)triangle;
        const Point *a = &points[three[0]], *b = &points[three[1]], *c = &points[three[2]];
        const Binned item = {(uint32_t)triangle, part};
        Box box;
        if (a->outside | b->outside | c->outside) {
            if (!(a->outside & b->outside & c->outside) && !slice_add_clipped(slice, item))
                return false;
        } else if (may_show(slice, a, b, c, &box) && !slice_add(slice, box, item)) {
            return false;
        }
    }
    return true;
}

static bool slice_fill(const Slice *slice, const Frame *frame)
{
    const Bins *bins = slice->bins;
    Bin *own = bins_at(bins, slice->index, 0, 0);
    for (int i = 0; i < bins->columns * bins->rows; i++)
        own[i].count = 0;

    const int64_t triangles = frame->mesh->index_count / 3;
    const int first = (int)(triangles * slice->index / bins->slices);
    const int end = (int)(triangles * (slice->index + 1) / bins->slices);
    for (int i = 0; i < frame->mesh->part_count; i++) {
        const Part *part = &frame->parts[i];
        if (!slice_add_run(slice, (uint32_t)i, int_max(first, (int)(part->first / 3)),
                           int_min(end, (int)((part->first + part->count) / 3))))
            return false;
    }
    return true;
}

/* Keeps the bins, and the room in them, while the frame's shape stays the same. */
static bool bins_shape(Bins *bins, const Frame *frame, Error *error)
{
    Bins shape = {
        .columns = (frame->width + TILE_WIDTH - 1) / TILE_WIDTH,
        .rows = (frame->height + TILE_HEIGHT - 1) / TILE_HEIGHT,
        .slices = int_min((int)(frame->mesh->index_count / 3 / SLICE_TRIANGLES) + 1, SLICE_LIMIT),
    };
    if (shape.columns == bins->columns && shape.rows == bins->rows && shape.slices == bins->slices)
        return true;

    bins_free(bins);
    shape.bins =
        memory_zeroed((size_t)shape.slices * shape.rows * shape.columns, sizeof(Bin), error);
    if (!shape.bins)
        return false;
    *bins = shape;
    return true;
}

typedef struct {
    Slice slice; /* what all slices have in common */
    const Frame *frame;
    bool ok;
} Filling;

static void slice_fill_one(void *job, int index)
{
    Filling *filling = job;
    Error error;
    Slice slice = filling->slice;
    slice.index = index;
    slice.error = &error;
    if (!slice_fill(&slice, filling->frame)) {
        critical_begin();
        *filling->slice.error = error;
        filling->ok = false;
        critical_end();
    }
}

bool bins_fill(Bins *bins, const Frame *frame, const Geometry *geometry, int reach, Error *error)
{
    if (!bins_shape(bins, frame, error))
        return false;
    Filling filling = {.slice = {.bins = bins,
                                 .geometry = geometry,
                                 .screen = {0, 0, frame->width - 1, frame->height - 1},
                                 .reach = reach,
                                 .cull = frame->cull,
                                 .error = error},
                       .frame = frame,
                       .ok = true};
    parallel_each(bins->slices, slice_fill_one, &filling);
    return filling.ok;
}

void bins_free(Bins *bins)
{
    for (int i = 0; i < bins->slices * bins->rows * bins->columns; i++)
        free(bins->bins[i].items);
    free(bins->bins);
    *bins = (Bins){0};
}
