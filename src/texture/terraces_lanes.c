#include "texture/terraces_lanes.h"

#include <math.h>

/* Second differences, in steps. */
#define PLANE_BEND 0.1f       /* less than this is only the error of floats */
#define SOURCE_EDGE_BEND 2.5f /* rounding alone bends the source by up to 2 */
#define COARSE_EDGE_BEND 1.3f /* rounding alone bends a smaller level by about 1 */

/* The detail that rounding leaves, in steps. Theory gives an RMS of 0.29 that halves at each level.
 * These figures add the room that gave the best normals on waves, terrain and the built-in maps. */
#define ROUNDING_NOISE 0.42f /* RMS in the source */
#define NOISE_FALL 1.75f     /* divides ROUNDING_NOISE at each level */
#define TERRACE_NOISE 0.36f  /* RMS at any level whose texels are narrower than the terraces */
#define TERRACE_SLOPE 0.55f  /* the steps in one texel at which TERRACE_NOISE has halved */
#define CERTAIN_DETAIL 0.65f /* more than rounding can cause */

/* Detail is dropped up to the first ratio of its energy to that of noise, and kept from the second
 * ratio on. */
#define NOISE_RATIO 1.2f
#define SIGNAL_RATIO 4.5f

/* An image_get_span() of marks gives these values. */
#define MARK_VALUE(mark) ((float)(mark) / UINT8_MAX)

enum { TAPS = 5 };

static ALWAYS_INLINE float larger(float a, float b)
{
    return a > b ? a : b;
}

static ALWAYS_INLINE float clamped(float value, float low, float high)
{
    value = larger(value, low);
    return value < high ? value : high;
}

/* Reading tiles */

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

static void window_extend(const LevelPair *pair, const Image *image, Tile window, ptrdiff_t stride,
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

/* Copies a window of an image, which may reach past its sides, into rows that are `stride` apart.
 */
static void window_read(const LevelPair *pair, const Image *image, Tile window, ptrdiff_t stride,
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
    window_extend(pair, image, window, stride, marks ? 1 : 4, rows);
}

static Tile tile_grown(Tile tile, int cells)
{
    return (Tile){tile.x - cells, tile.y - cells, tile.width + 2 * cells, tile.height + 2 * cells};
}

static Tile tile_texels(Tile tile)
{
    return (Tile){2 * tile.x, 2 * tile.y, 2 * tile.width, 2 * tile.height};
}

/* Resampling. A side of n texels has (n + 1) / 2 cells over the same length, so that a map with an
 * odd side still tiles. The cells of such a side drift against pairs of texels, by up to one texel,
 * and so each cell has weights of its own. */

/* Lagrange's cubic through four samples, as the weight of a sample that is x samples away. It
 * leaves any cubic surface as it is. */
static ALWAYS_INLINE float cubic(float x)
{
    x = fabsf(x);
    return x < 1 ? (x + 1) * (x - 1) * (x - 2) / 2 : x < 2 ? (1 - x) * (x - 2) * (x - 3) / 6 : 0;
}

/* For the even and the odd texel, each tap, and each cell of a tile. Tap t is t - 2 cells on. */
typedef struct {
    float of[2][TAPS][TILE_WIDTH];
} Weights;

/* `reducing` weighs texels to give a cell. Otherwise the weights are of cells, to give a texel. */
static void weights_make(int texels, int first_cell, int cells, bool reducing, Weights *weights)
{
    const float drift = (float)(texels % 2) / (float)(reducing ? texels + 1 : texels);
    for (int odd = 0; odd < 2; odd++) {
        const float from_centre = odd ? 0.25f : -0.25f;
        const float start = (float)first_cell + 0.5f + (reducing ? 0 : from_centre);
        for (int tap = 0; tap < TAPS; tap++) {
#pragma omp simd
            for (int i = 0; i < cells; i++) {
                const float shift = clamped(from_centre + drift * (start + (float)i), -1, 1);
                weights->of[odd][tap][i] = reducing ? cubic((float)(tap - 2) + shift) / 2
                                                    : cubic((float)(tap - 2) - shift);
            }
        }
    }
}

/* Adds up TAPS rows that are `stride` apart, with the weights of one cell. */
static ALWAYS_INLINE float rows_weigh(const float *column, ptrdiff_t stride, const Weights *weights,
                                      int odd, int cell)
{
    float sum = 0;
#pragma GCC unroll 5
    for (int tap = 0; tap < TAPS; tap++)
        sum += weights->of[odd][tap][cell] * column[tap * stride];
    return sum;
}

/* From fine to coarse */

/* The larger second difference at a texel. */
static ALWAYS_INLINE float bend(const float *at)
{
    return larger(fabsf(at[-1] + at[1] - 2 * at[0]),
                  fabsf(at[-TEXEL_ROW] + at[TEXEL_ROW] - 2 * at[0]));
}

/* `texels` is the upper of the two rows that the cells cover, and `marks` holds their marks. */
static void marks_reduce(const LevelPair *pair, const float *texels, const float *marks, int cells,
                         uint8_t *result)
{
    float both[TEXEL_ROW];
    const float edge = pair->step * (pair->depth ? COARSE_EDGE_BEND : SOURCE_EDGE_BEND);
    const float plane = pair->step * PLANE_BEND;
    if (pair->depth == 0) {
#pragma omp simd
        for (int i = 0; i < 2 * cells; i++) {
            const float most = larger(bend(texels + i), bend(texels + TEXEL_ROW + i));
            both[i] = most > edge ? MARK_EDGE : most > plane ? MARK_BENT : MARK_PLANE;
        }
    } else {
#pragma omp simd
        for (int i = 0; i < 2 * cells; i++) {
            const float most = larger(bend(texels + i), bend(texels + TEXEL_ROW + i));
            const float mark = larger(marks[i], marks[TEXEL_ROW + i]) * UINT8_MAX + 0.5f;
            both[i] = (most > edge) & (mark > MARK_BENT) ? MARK_EDGE : mark;
        }
    }
#pragma omp simd
    for (ptrdiff_t i = 0; i < cells; i++)
        result[i] = (uint8_t)(int)larger(both[2 * i], both[2 * i + 1]);
}

void LANES_NAME(tile_reduce)(const LevelPair *pair, Tile tile, TileMemory *memory)
{
    const Image *fine = &pair->fine->heights;
    const Tile window = tile_texels(tile_grown(tile, TILE_MARGIN));
    Weights across, down;
    weights_make(fine->width, tile.x, tile.width, true, &across);
    weights_make(fine->height, tile.y, tile.height, true, &down);
    window_read(pair, fine, window, TEXEL_ROW, memory->heights[0]);
    if (pair->depth > 0)
        window_read(pair, &pair->fine->marks, tile_texels(tile), TEXEL_ROW, memory->detail[0]);

    for (ptrdiff_t y = 0; y < tile.height; y++) {
        float line[TEXEL_ROW], evens[CELL_ROW], odds[CELL_ROW];
        const float *upper = memory->heights[2 * y], *lower = memory->heights[2 * y + 1];
#pragma omp simd
        for (int x = 0; x < window.width; x++)
            line[x] = rows_weigh(upper + x, 2L * TEXEL_ROW, &down, 0, (int)y) +
                      rows_weigh(lower + x, 2L * TEXEL_ROW, &down, 1, (int)y);
#pragma omp simd
        for (ptrdiff_t x = 0; x < window.width / 2; x++) {
            evens[x] = line[2 * x];
            odds[x] = line[2 * x + 1];
        }
        float *cells = image_texel(&pair->coarse->heights, tile.x, tile.y + (int)y);
#pragma omp simd
        for (int x = 0; x < tile.width; x++)
            cells[x] =
                rows_weigh(evens + x, 1, &across, 0, x) + rows_weigh(odds + x, 1, &across, 1, x);
        marks_reduce(pair, &memory->heights[2 * (y + TILE_MARGIN)][2L * TILE_MARGIN],
                     memory->detail[2 * y], tile.width,
                     image_texel(&pair->coarse->marks, tile.x, tile.y + (int)y));
    }
}

/* From coarse to fine. These functions index the memory by the cells of the tile with its margin.
 * `coarse` and `marks` start two cells earlier still. */

/* The detail is what the fine heights have over the enlarged coarse surface. */
static void detail_measure(const LevelPair *pair, Tile whole, TileMemory *memory)
{
    Weights across, down;
    weights_make(pair->fine->heights.width, whole.x, whole.width, false, &across);
    weights_make(pair->fine->heights.height, whole.y, whole.height, false, &down);
    for (int y = 0; y < whole.height + TAPS - 1; y++) {
        const float *cells = memory->coarse[y];
        float *texels = memory->widened[y];
#pragma omp simd
        for (ptrdiff_t x = 0; x < whole.width; x++) {
            texels[2 * x] = rows_weigh(cells + x, 1, &across, 0, (int)x);
            texels[2 * x + 1] = rows_weigh(cells + x, 1, &across, 1, (int)x);
        }
    }
    for (int y = 0; y < 2 * whole.height; y++) {
        const float *widened = memory->widened[y / 2], *heights = memory->heights[y];
        float *detail = memory->detail[y];
#pragma omp simd
        for (int x = 0; x < 2 * whole.width; x++)
            detail[x] = heights[x] - rows_weigh(widened + x, TEXEL_ROW, &down, y % 2, y / 2);
    }
}

/* Detail that rounding cannot have caused counts many times, so that even one texel of it is kept.
 */
static ALWAYS_INLINE float detail_energy(float steps)
{
    const float excess = larger(fabsf(steps) - CERTAIN_DETAIL, 0);
    return steps * steps + 100 * excess * excess;
}

static void energy_measure(const LevelPair *pair, Tile whole, TileMemory *memory)
{
    const float to_steps = 1 / pair->step;
    for (ptrdiff_t y = 0; y < whole.height; y++) {
        const float *upper = memory->detail[2 * y], *lower = memory->detail[2 * y + 1];
        float both[TEXEL_ROW], *energy = memory->energy[y];
#pragma omp simd
        for (int x = 0; x < 2 * whole.width; x++)
            both[x] = detail_energy(upper[x] * to_steps) + detail_energy(lower[x] * to_steps);
#pragma omp simd
        for (ptrdiff_t x = 0; x < whole.width; x++)
            energy[x] = (both[2 * x] + both[2 * x + 1]) / 4;
    }
}

/* The distance from the nearest whole number. Adding 1.5 * 2^23 rounds a float to that number. */
static ALWAYS_INLINE float fraction(float value)
{
    return value - ((value + 0x1.8p23f) - 0x1.8p23f);
}

/* Gives each cell of a row the share of its detail to keep, from 0 to 1.
 *
 * Where terraces are narrower than a texel of this level, their errors average out as noise does.
 * Wider terraces keep their full strength. A slope of nearly a whole number of steps per source
 * texel makes wide terraces too, so only the slope's distance from a whole number counts. */
static void trust_measure(const LevelPair *pair, int y, int cells, TileMemory *memory)
{
    const float scale = (float)(1 << pair->depth),
                white = ROUNDING_NOISE / powf(NOISE_FALL, (float)pair->depth);
    const float to_slope = 1 / (4 * scale * pair->step), to_level = scale / TERRACE_SLOPE;
    const float *energy = memory->energy[y], *surface = &memory->coarse[y + 2][2];
    float columns[CELL_ROW], *trust = memory->trust[y];
#pragma omp simd
    for (int x = 0; x < cells; x++)
        columns[x] = energy[x - CELL_ROW] + 2 * energy[x] + energy[x + CELL_ROW];
#pragma omp simd
    for (int x = 1; x < cells - 1; x++) {
        const float along = fraction((surface[x + 1] - surface[x - 1]) * to_slope) * to_level;
        const float down =
            fraction((surface[x + CELL_ROW] - surface[x - CELL_ROW]) * to_slope) * to_level;
        const float per_noise =
            clamped((1 + along * along + down * down) * (1 / TERRACE_NOISE), 0, 1 / white);
        const float ratio =
            (columns[x - 1] + 2 * columns[x] + columns[x + 1]) / 16 * per_noise * per_noise;
        trust[x] = clamped((ratio - NOISE_RATIO) * (1 / (SIGNAL_RATIO - NOISE_RATIO)), 0, 1);
    }
}

/* A plane that reaches up to something much sharper than itself is real: a floor, say, and not the
 * top terrace of a hill. Its cells get a trust of PINNED_TRUST, which acts as 1. */
#define PINNED_TRUST 1.001f

static void planes_pin(int y, int cells, TileMemory *memory)
{
    const float *marks = &memory->marks[y + 2][2];
    float columns[CELL_ROW], *near = columns + 2, *trust = memory->trust[y];
#pragma omp simd
    for (int x = -1; x <= cells; x++)
        near[x] = larger(larger(larger(marks[x - 2 * CELL_ROW], marks[x - CELL_ROW]), marks[x]),
                         larger(marks[x + CELL_ROW], marks[x + 2 * CELL_ROW]));
#pragma omp simd
    for (int x = 1; x < cells - 1; x++) {
        const float highest = larger(larger(larger(near[x - 2], near[x - 1]), near[x]),
                                     larger(near[x + 1], near[x + 2]));
        const float limit = highest > MARK_VALUE(MARK_EDGE - 0.5f) ? MARK_VALUE(MARK_PLANE + 0.5f)
                                                                   : MARK_VALUE(MARK_PINNED + 0.5f);
        trust[x] = marks[x] < limit ? PINNED_TRUST : trust[x];
    }
}

/* Stores `count` texels of the tile's row y, less the detail that is not trusted. */
static void row_finish(const LevelPair *pair, Tile texels, int y, int count,
                       const TileMemory *memory)
{
    const int cell_y = y / 2 + TILE_MARGIN;
    const float *own = &memory->trust[cell_y][TILE_MARGIN],
                *next = own + (y % 2 ? CELL_ROW : -CELL_ROW);
    float cells[CELL_ROW], *between = cells + 1, doubt[TEXEL_ROW], heights[TEXEL_ROW];
#pragma omp simd
    for (int x = -1; x <= texels.width / 2; x++)
        between[x] = 0.75f * own[x] + 0.25f * next[x];
#pragma omp simd
    for (ptrdiff_t x = 0; x < texels.width / 2; x++) {
        doubt[2 * x] = 1 - (0.75f * between[x] + 0.25f * between[x - 1]);
        doubt[2 * x + 1] = 1 - (0.75f * between[x] + 0.25f * between[x + 1]);
    }

    Level *fine = pair->fine;
    const float limit = pair->depth ? INFINITY : TERRACE_TOLERANCE * pair->step;
    const float *detail = &memory->detail[y + 2 * TILE_MARGIN][2L * TILE_MARGIN];
    const float *stored = fine->heights.type == SAMPLE_F32 /* with any NaN */
                              ? image_texel(&fine->heights, texels.x, texels.y + y)
                              : &memory->heights[y + 2 * TILE_MARGIN][2L * TILE_MARGIN];
#pragma omp simd
    for (int x = 0; x < count; x++)
        heights[x] = stored[x] - clamped(larger(doubt[x], 0) * detail[x], -limit, limit);
    image_put_span(&fine->smooth, texels.x, texels.y + y, count, heights);

    if (pair->depth > 0) {
        uint8_t *marks = image_texel(&fine->marks, texels.x, texels.y + y);
        for (int x = 0; x < count; x++)
            marks[x] = own[x / 2] == PINNED_TRUST ? MARK_PINNED : marks[x];
    }
}

void LANES_NAME(tile_refine)(const LevelPair *pair, Tile tile, TileMemory *memory)
{
    const Image *fine = &pair->fine->heights;
    const Tile whole = tile_grown(tile, TILE_MARGIN), texels = tile_texels(tile);
    window_read(pair, fine, tile_texels(whole), TEXEL_ROW, memory->heights[0]);
    window_read(pair, &pair->coarse->smooth, tile_grown(whole, 2), CELL_ROW, memory->coarse[0]);
    window_read(pair, &pair->coarse->marks, tile_grown(whole, 2), CELL_ROW, memory->marks[0]);
    detail_measure(pair, whole, memory);
    energy_measure(pair, whole, memory);
    window_extend(pair, &pair->coarse->heights, whole, CELL_ROW, 1, memory->energy[0]);
    for (int y = 1; y < whole.height - 1; y++) {
        trust_measure(pair, y, whole.width, memory);
        planes_pin(y, whole.width, memory);
    }
    const int count = texels.width - (texels.x + texels.width > fine->width);
    for (int y = 0; y < texels.height && texels.y + y < fine->height; y++)
        row_finish(pair, texels, y, count, memory);
}
