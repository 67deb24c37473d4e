#include "files/image/png_filter.h"

#include "base/vectorize.h"

enum { TEXEL_MOST_SIZE = 8 };

/* Whichever neighbour is nearest to left + above - corner (section 9.4). With the first two sorted
 * into low and high, that is high until the corner is a third of the way from low to high, low
 * from two thirds on, and the corner itself in between. Masks stand in for branches, which would
 * be guessed wrong half of the time. */
static ALWAYS_INLINE uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner)
{
    const uint8_t low = left < above ? left : above, high = left < above ? above : left;
    const int16_t lean = (int16_t)(3 * corner - above - left);
    const uint8_t far = corner ^ ((corner ^ low) & -(lean >= high));
    return far ^ ((far ^ high) & -(lean <= low));
}

static ALWAYS_INLINE uint8_t predict(PngFilter filter, uint8_t left, uint8_t above, uint8_t corner)
{
    switch (filter) {
    case FILTER_SUB:
        return left;
    case FILTER_UP:
        return above;
    case FILTER_AVERAGE:
        return (uint8_t)((left + above) >> 1);
    case FILTER_PAETH:
        return paeth(left, above, corner);
    default:
        return 0;
    }
}

static ALWAYS_INLINE void row_subtract(PngFilter filter, RowPair rows, uint8_t *differences)
{
    const uint8_t *row = rows.row, *above = rows.above;
    const size_t step = rows.texel_size, size = rows.size;
    for (size_t i = 0; i < step; i++)
        differences[i] = row[i] - predict(filter, 0, above[i], 0);
#pragma omp simd
    for (size_t i = step; i < size; i++)
        differences[i] = row[i] - predict(filter, row[i - step], above[i], above[i - step]);
}

/* Each filter gets a loop of its own. */
static void row_filter(PngFilter filter, RowPair rows, uint8_t *differences)
{
    if (filter == FILTER_PAETH)
        row_subtract(FILTER_PAETH, rows, differences);
    else if (filter == FILTER_AVERAGE)
        row_subtract(FILTER_AVERAGE, rows, differences);
    else if (filter == FILTER_UP)
        row_subtract(FILTER_UP, rows, differences);
    else if (filter == FILTER_SUB)
        row_subtract(FILTER_SUB, rows, differences);
    else
        row_subtract(FILTER_NONE, rows, differences);
}

void png_filter_apply(PngFilter filter, RowPair rows, uint8_t *differences)
{
    row_filter(filter, rows, differences);
}

/* Each texel waits for the one to its left, which a constant `step` keeps in registers. */
static ALWAYS_INLINE void texels_add(PngFilter filter, RowPair rows, size_t step)
{
    uint8_t left[TEXEL_MOST_SIZE] = {0}, corner[TEXEL_MOST_SIZE] = {0};
    for (size_t i = 0; i < rows.size; i += step) {
#pragma GCC unroll 8
        for (size_t k = 0; k < step; k++) {
            const uint8_t above = rows.above[i + k];
            left[k] = rows.row[i + k] += predict(filter, left[k], above, corner[k]);
            corner[k] = above;
        }
    }
}

static ALWAYS_INLINE void row_add(PngFilter filter, RowPair rows)
{
    if (rows.texel_size == 1)
        texels_add(filter, rows, 1);
    else if (rows.texel_size == 2)
        texels_add(filter, rows, 2);
    else if (rows.texel_size == 3)
        texels_add(filter, rows, 3);
    else if (rows.texel_size == 4)
        texels_add(filter, rows, 4);
    else if (rows.texel_size == 6)
        texels_add(filter, rows, 6);
    else
        texels_add(filter, rows, TEXEL_MOST_SIZE);
}

void png_filter_undo(PngFilter filter, RowPair rows)
{
    if (filter == FILTER_PAETH) {
        row_add(FILTER_PAETH, rows);
    } else if (filter == FILTER_AVERAGE) {
        row_add(FILTER_AVERAGE, rows);
    } else if (filter == FILTER_SUB) {
        row_add(FILTER_SUB, rows);
    } else if (filter == FILTER_UP) {
#pragma omp simd
        for (size_t i = 0; i < rows.size; i++)
            rows.row[i] += rows.above[i];
    }
}
