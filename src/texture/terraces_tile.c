/* Reading the part of a level that a tile needs, which may reach past the level's sides. */
#include <math.h>

#include "texture/terraces_lanes.h"

/* The weight of sample k of `count` in the value at `place` of the straight line that fits them. */
static float fit_weight(int count, int k, int place)
{
    const float n = (float)count, middle = (n - 1) / 2, variance = (n * n - 1) / 12;
    return count == 1 ? 1 : (1 + ((float)k - middle) * ((float)place - middle) / variance) / n;
}

/* Rows or columns of a window. */
typedef struct {
    int first, count; /* in an image of `size` lines */
    int size;
    ptrdiff_t stride; /* from one line to the next */
} Lines;

/* Continues an image into the lines that lie outside it, by a fit to its `fitted` nearest lines. */
static void lines_extend(float *values, Lines lines, Lines other, int fitted)
{
    const int low = lines.first < 0 ? -lines.first : 0;
    const int high =
        (lines.size - lines.first < lines.count ? lines.size - lines.first : lines.count) - 1;
    fitted = high - low < fitted ? high - low + 1 : fitted;
    for (int line = 0; line < lines.count; line++) {
        if (line >= low && line <= high)
            continue;
        const int start = line < low ? low : high + 1 - fitted;
        float *result = values + line * lines.stride;
        for (int k = 0; k < fitted; k++) {
            const float weight = fit_weight(fitted, k, line - start);
            const float *known = values + (start + k) * lines.stride;
            for (ptrdiff_t i = 0; i < other.count * other.stride; i += other.stride)
                result[i] = (k > 0 ? result[i] : 0) + weight * known[i];
        }
    }
}

void tile_extend(const LevelPair *pair, const Image *image, Tile window, ptrdiff_t stride,
                 int fitted, float *values)
{
    const Lines columns = {window.x, window.width, image->width, 1};
    const Lines rows = {window.y, window.height, image->height, stride};
    if (!pair->tiles[0])
        lines_extend(values, columns, rows, fitted);
    if (!pair->tiles[1])
        lines_extend(values, rows, columns, fitted);
}

static int wrapped(int index, int size)
{
    return index >= 0 && index < size ? index : (index % size + size) % size;
}

void tile_read(const LevelPair *pair, const Image *image, Tile window, ptrdiff_t stride,
               float *rows)
{
    for (int y = 0; y < window.height; y++) {
        float *row = rows + y * stride;
        for (int done = 0, count; done < window.width; done += count) {
            const int x = wrapped(window.x + done, image->width);
            count = window.width - done < image->width - x ? window.width - done : image->width - x;
            image_get_span(image, x, wrapped(window.y + y, image->height), count, 1, row + done);
        }
        if (image->type == SAMPLE_F32 && image == &pair->fine->heights && pair->depth == 0)
#pragma omp simd
            for (int x = 0; x < window.width; x++)
                row[x] = isnan(row[x]) ? 0 : row[x]; /* a hole is a pit with a real edge */
    }
    const bool marks = image == &pair->fine->marks || image == &pair->coarse->marks;
    tile_extend(pair, image, window, stride, marks ? 1 : 4, rows);
}
