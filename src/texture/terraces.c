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
#include "texture/texture.h"

typedef struct {
    Level levels[TEXTURE_LEVEL_LIMIT];
    float step, tread;
    bool tiles[2];
    int threads;
    TileMemory *memories; /* one for each thread */
} Pyramid;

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

static int shares_of(const Image *level)
{
    return smaller(level->height / rows_worth_a_thread(level->width) + 1, thread_count());
}

typedef struct {
    LevelPair pair;
    TileWork *work;
    TileMemory *memories;
    int rows, shares; /* rows of tiles, and the number of equal parts that they are done in */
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
static void tiles_run(Pyramid *pyramid, int depth, TileWork *work)
{
    Level *fine = &pyramid->levels[depth], *coarse = fine + 1;
    const int rows = (coarse->marks.height + HEIGHT - 1) / HEIGHT;
    Pass pass = {{fine,
                  coarse,
                  depth,
                  pyramid->step,
                  pyramid->tread,
                  {pyramid->tiles[0], pyramid->tiles[1]}},
                 work,
                 pyramid->memories,
                 rows,
                 smaller(shares_of(&fine->heights), pyramid->threads),
                 progress_begin("smoothing terraces", (size_t)rows)};
    parallel_each(pass.shares, share_run, &pass);
    progress_end(&pass.progress);
}

/* Fills levels[depth].smooth, by way of all the coarser levels. */
static bool level_smooth(Pyramid *pyramid, int depth, Error *error)
{
    Level *fine = &pyramid->levels[depth], *coarse = fine + 1;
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
        tiles_run(pyramid, depth, LANES_PICK(tile_reduce, lanes_widest()));
    ok = ok && level_smooth(pyramid, depth + 1, error);
    image_free(&coarse->heights);
    ok = ok && image_alloc(&fine->smooth, width, height, 1, type, error);
    if (ok)
        tiles_run(pyramid, depth, LANES_PICK(tile_refine, lanes_widest()));
    image_free(&coarse->smooth);
    image_free(&coarse->marks);
    return ok;
}

bool terraces_smooth(Image *heights, float step, Edge edge, Image *smooth, Error *error)
{
    Pyramid pyramid = {
        .levels = {{.heights = *heights}},
        .step = step,
        .threads = shares_of(heights),
    };
    image_get_span(heights, heights->width / 2, heights->height / 2, 1, 1, &pyramid.tread);
    pyramid.tread = isnan(pyramid.tread) ? 0 : pyramid.tread;
    for (int axis = 0; axis < 2; axis++)
        pyramid.tiles[axis] = edge == EDGE_WRAP && sides_meet(heights, axis, step);
    pyramid.memories = memory_alloc((size_t)pyramid.threads, sizeof(TileMemory), error);
    const bool ok = pyramid.memories && level_smooth(&pyramid, 0, error);
    free(pyramid.memories);
    *smooth = pyramid.levels[0].smooth;
    return ok;
}
