/* The heights are halved again and again, down to one texel. The surface is then rebuilt from
 * coarse to fine. At each level, the detail is the difference between that level and the surface so
 * far. Detail is added only where it is stronger than the error that rounding would leave there.
 * Elsewhere the surface is only lifted, to pass through the middle of each riser between two
 * terraces. docs/normals.md explains the method, and terraces_lanes.c has the arithmetic. */
#include "texture/terraces.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/progress.h"
#include "base/threads.h"
#include "texture/terraces_lanes.h"

/* The mean distance between two columns (axis 0) or two rows (axis 1). */
static double lines_apart(const Image *image, int axis, int first, int second)
{
    const int length = axis ? image->width : image->height;
    double sum = 0;
    for (int i = 0; i < length; i++) {
        float a, b;
        image_get_span(image, axis ? i : first, axis ? first : i, 1, 1, &a);
        image_get_span(image, axis ? i : second, axis ? second : i, 1, 1, &b);
        sum += isnan(a - b) ? 0 : fabsf(a - b);
    }
    return sum / length;
}

/* Where a map's opposite sides do not meet, each side is smoothed without regard to the other. */
static bool sides_meet(const Image *image, int axis, float step)
{
    const int last = (axis ? image->height : image->width) - 1;
    return last < 3 || lines_apart(image, axis, 0, last) <=
                           1.01 * step + 2 * (lines_apart(image, axis, 0, 1) +
                                              lines_apart(image, axis, last - 1, last));
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Into how many equal shares, one for each thread, a level's rows are divided. */
static int shares_of(const Image *level)
{
    return smaller(level->height / rows_worth_a_thread(level->width) + 1, thread_count());
}

typedef struct {
    LevelPair pair;
    TileWork *work;
    TileMemory *memories; /* one for each share */
    int rows, shares;     /* rows of tiles; see shares_of() */
    Progress progress;
} Pass;

enum { WIDTH = TILE_WIDTH - 2 * TILE_MARGIN, HEIGHT = TILE_HEIGHT - 2 * TILE_MARGIN };

static void share_run(void *job, int share)
{
    Pass *pass = job;
    const LevelPair *pair = &pass->pair;
    const int width = pair->coarse->marks.width, height = pair->coarse->marks.height;
    const int first = pass->rows * share / pass->shares;
    for (int row = first; row < pass->rows * (share + 1) / pass->shares; row++) {
        const int y = row * HEIGHT;
        for (int x = 0; x < width; x += WIDTH)
            pass->work(pair, (Tile){x, y, smaller(WIDTH, width - x), smaller(HEIGHT, height - y)},
                       &pass->memories[share]);
        if (pair->fine->smooth.data) { /* the last pass; only adjacent tiles read these rows */
            image_discard_rows(&pair->fine->heights, 2 * (first + 1) * HEIGHT, 2 * (y - HEIGHT));
            image_discard_rows(&pair->coarse->smooth, (first + 1) * HEIGHT, y - HEIGHT);
        }
        progress_add(&pass->progress, 1);
    }
}

/* Tiles lie in the same places for any number of threads, so the result is the same too. */
static void tiles_run(LevelPair pair, TileWork *work, TileMemory *memories)
{
    const int rows = (pair.coarse->marks.height + HEIGHT - 1) / HEIGHT;
    Pass pass = {pair,
                 work,
                 memories,
                 rows,
                 shares_of(&pair.fine->heights),
                 progress_begin("smoothing terraces", (size_t)rows)};
    parallel_each(pass.shares, share_run, &pass);
    progress_end(&pass.progress);
}

/* Fills pair.fine->smooth, by way of all the coarser levels. */
static bool level_smooth(LevelPair pair, TileMemory *memories, Error *error)
{
    Level next = {0}, *fine = pair.fine, *coarse = pair.coarse = &next;
    const int width = fine->heights.width, height = fine->heights.height;
    const SampleType type = fine->heights.type == SAMPLE_U8 ? SAMPLE_U16 : SAMPLE_F32;
    if (width == 1 && height == 1) {
        uint8_t *mark = fine->marks.data;
        if (mark && *mark == MARK_PLANE) /* the whole map is one plane */
            *mark = MARK_PINNED;
        return image_convert(&fine->heights, 1, type, &fine->smooth, error);
    }

    const int across = (width + 1) / 2, down = (height + 1) / 2;
    bool ok = image_alloc(&coarse->heights, across, down, 1, SAMPLE_F32, error) &&
              image_alloc(&coarse->marks, across, down, 1, SAMPLE_U8, error);
    if (ok)
        tiles_run(pair, LANES_WIDEST(tile_reduce), memories);
    LevelPair coarser = pair;
    coarser.fine = coarse;
    coarser.depth++;
    ok = ok && level_smooth(coarser, memories, error);
    image_free(&coarse->heights);
    ok = ok && image_alloc(&fine->smooth, width, height, 1, type, error);
    if (ok)
        tiles_run(pair, LANES_WIDEST(tile_refine), memories);
    image_free(&coarse->smooth);
    image_free(&coarse->marks);
    return ok;
}

bool terraces_smooth(Image *heights, float step, Edge edge, Image *smooth, Error *error)
{
    Level source = {.heights = *heights};
    LevelPair pair = {.fine = &source, .step = step};
    image_get_span(heights, heights->width / 2, heights->height / 2, 1, 1, &pair.tread);
    pair.tread = isnan(pair.tread) ? 0 : pair.tread;
    for (int axis = 0; axis < 2; axis++)
        pair.tiles[axis] = edge == EDGE_WRAP && sides_meet(heights, axis, step);
    TileMemory *memories = memory_alloc((size_t)shares_of(heights), sizeof *memories, error);
    const bool ok = memories && level_smooth(pair, memories, error);
    free(memories);
    *smooth = source.smooth;
    return ok;
}
