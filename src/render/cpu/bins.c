#include "render/cpu/bins.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"

enum { SLICE_TRIANGLES = 16384, SLICE_LIMIT = 16 };

/* One thread's share of the triangles. */
typedef struct {
    const Bins *bins;
    const Geometry *geometry;
    const Frame *frame;
    int index;
    Box screen;
    int reach;
    bool cull;
    atomic_bool *failed; /* for lack of memory */
} Slice;

static bool bin_grow(Bin *bin)
{
    const uint32_t capacity = bin->capacity + bin->capacity / 2 + 16;
    Binned *items = memory_resize(bin->items, capacity, sizeof *items, &(Error){0});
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
            if (bin->count == bin->capacity && !bin_grow(bin))
                return false;
            bin->items[bin->count++] = item;
        }
    }
    return true;
}

/* Whether a triangle may cover a sample, and in which box of pixels. Most of a dense mesh falls
 * between the pixel centres. */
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

/* `job` is a Slice without its index. */
static void slice_fill(void *job, int index)
{
    Slice slice = *(const Slice *)job;
    slice.index = index;
    const Bins *bins = slice.bins;
    Bin *own = bins_at(bins, index, 0, 0);
    for (int i = 0; i < bins->columns * bins->rows; i++)
        own[i].count = 0;

    const int64_t triangles = slice.frame->mesh->index_count / 3;
    const int first = (int)(triangles * index / bins->slices);
    const int end = (int)(triangles * (index + 1) / bins->slices);
    for (int i = 0; i < slice.frame->mesh->part_count; i++) {
        const Part *part = &slice.frame->parts[i];
        if (!slice_add_run(&slice, (uint32_t)i, int_max(first, (int)(part->first / 3)),
                           int_min(end, (int)((part->first + part->count) / 3))))
            *slice.failed = true;
    }
}

/* Keeps the bins and their memory while the numbers of tiles and slices stay the same. */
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

bool bins_fill(Bins *bins, const Frame *frame, const Geometry *geometry, int reach, Error *error)
{
    if (!bins_shape(bins, frame, error))
        return false;
    atomic_bool failed = false;
    const Box screen = {0, 0, frame->width - 1, frame->height - 1};
    parallel_each(bins->slices, slice_fill,
                  &(Slice){bins, geometry, frame, 0, screen, reach, frame->cull, &failed});
    return !failed || FAIL(error, "out of memory while sorting the triangles into tiles");
}

void bins_free(Bins *bins)
{
    for (int i = 0; i < bins->slices * bins->rows * bins->columns; i++)
        free(bins->bins[i].items);
    free(bins->bins);
    *bins = (Bins){0};
}
