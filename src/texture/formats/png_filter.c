#include "texture/formats/png_filter.h"

#include "base/vectorize.h"

static ALWAYS_INLINE int16_t magnitude(int16_t value)
{
    return (int16_t)(value < 0 ? -value : value);
}

/* Whichever neighbour is nearest to left + above - corner. */
static ALWAYS_INLINE uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner)
{
    const int16_t across = (int16_t)(above - corner), down = (int16_t)(left - corner);
    const int16_t to_left = magnitude(across), to_above = magnitude(down);
    const int16_t to_corner = magnitude((int16_t)(across + down));
    const uint8_t other = to_above <= to_corner ? above : corner;
    const int16_t to_other = (int16_t)(to_above <= to_corner ? to_above : to_corner);
    return to_left <= to_other ? left : other;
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
VECTORIZED static void row_filter(PngFilter filter, RowPair rows, uint8_t *differences)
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
