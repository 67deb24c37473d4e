#include "texture/terraces_lanes.h"

#include <math.h>

/* Second differences, in steps. */
#define PLANE_BEND 0.1f       /* less than this is only the error of floats */
#define SOURCE_EDGE_BEND 2.5f /* rounding alone bends the source by up to 2 */
#define COARSE_EDGE_BEND 1.3f /* rounding alone bends a smaller level by about 1 */

/* The detail that rounding leaves, in steps. Theory gives an RMS of 0.29 that halves at each level,
 * and 0.5 beside the riser of a wide terrace. These figures add the margin that gave the best
 * normals on waves, hills, lettering and the built-in maps. */
#define ROUNDING_NOISE 0.31f /* RMS in the source */
#define NOISE_FALL 1.7f      /* divides ROUNDING_NOISE at each level */
#define TERRACE_NOISE 0.6f   /* RMS at any level whose texels are narrower than the terraces */
#define TERRACE_SLOPE 0.55f  /* the steps in one texel at which TERRACE_NOISE has halved */
#define CERTAIN_DETAIL 0.65f /* more than rounding can cause */

/* Detail is dropped where its energy is under NOISE_RATIO times that of the noise, and is kept
 * where it is over SIGNAL_RATIO times that. */
#define NOISE_RATIO 1.2f
#define SIGNAL_RATIO 3.2f

/* Risers lift the surface where its slope, in steps per texel of a level, is between these two. */
#define LIFT_LEAST_SLOPE 0.15f
#define LIFT_MOST_SLOPE 0.9f
#define LIFT_LEAST_WEIGHT 0.04f /* of the risers nearby; under this the lift fades out */

/* An image_get_span() of marks gives these values. */
#define MARK_VALUE(mark) ((float)(mark) / UINT8_MAX)

enum { TAPS = 5, LIFT_LEAST_DEPTH = 2 };

static ALWAYS_INLINE float larger(float a, float b)
{
    return a > b ? a : b;
}

static ALWAYS_INLINE float fourth_power(float value)
{
    return value * value * (value * value);
}

static ALWAYS_INLINE float clamped(float value, float low, float high)
{
    value = larger(value, low);
    return value < high ? value : high;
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
    const float sixth = 1 / 6.0f;
    x = fabsf(x);
    return x < 1   ? (x + 1) * (x - 1) * (x - 2) / 2
           : x < 2 ? (1 - x) * (x - 2) * (x - 3) * sixth
                   : 0;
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
            both[i] = most > edge ? MARK_EDGE : most > plane ? (float)MARK_BENT : MARK_PLANE;
        }
    } else {
#pragma omp simd
        for (int i = 0; i < 2 * cells; i++) {
            const float most = larger(bend(texels + i), bend(texels + TEXEL_ROW + i));
            const float mark = larger(marks[i], marks[TEXEL_ROW + i]) * UINT8_MAX + 0.5f;
            both[i] = ((most > edge) & (mark > MARK_BENT)) ? MARK_EDGE : mark;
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
    tile_read(pair, fine, window, TEXEL_ROW, memory->heights[0]);
    if (pair->depth > 0)
        tile_read(pair, &pair->fine->marks, tile_texels(tile), TEXEL_ROW, memory->detail[0]);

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

/* The detail is the fine heights less the enlarged coarse surface. */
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

/* Detail that rounding cannot have caused gets a large weight, so that even a single texel of it is
 * kept. */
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
    const float rounded = value + 0x1.8p23f;
    return value - (rounded - 0x1.8p23f);
}

/* Over 3 x 3 cells. */
static ALWAYS_INLINE float local_mean(const float *at)
{
    const float *above = at - CELL_ROW, *below = at + CELL_ROW;
    return (above[-1] + above[1] + below[-1] + below[1] +
            2 * (above[0] + below[0] + at[-1] + at[1]) + 4 * at[0]) /
           16;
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
    float *trust = memory->trust[y];
#pragma omp simd
    for (int x = 1; x < cells - 1; x++) {
        const float along = fraction((surface[x + 1] - surface[x - 1]) * to_slope) * to_level;
        const float down =
            fraction((surface[x + CELL_ROW] - surface[x - CELL_ROW]) * to_slope) * to_level;
        const float per_noise =
            clamped((1 + along * along + down * down) * (1 / TERRACE_NOISE), 0, 1 / white);
        const float ratio = local_mean(energy + x) * per_noise * per_noise;
        trust[x] = clamped((ratio - NOISE_RATIO) * (1 / (SIGNAL_RATIO - NOISE_RATIO)), 0, 1);
    }
}

/* A plane that reaches up to something much sharper than itself is real: a floor, say, and not the
 * top terrace of a hill. Its cells get a trust of PINNED_TRUST, which acts as 1. */
#define PINNED_TRUST 1.001f
#define CREASE 0.03f /* the least jump, in steps, that shows in a mirror */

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

/* A riser is the one place where a rounded height is known exactly: the surface is halfway between
 * two terraces there. Each cell gets the weight of its risers, and the weighted sum of the steps by
 * which the surface so far misses them. */
static void risers_measure(const LevelPair *pair, int y, int cells, TileMemory *memory)
{
    const float to_steps = 1 / pair->step, *surface = &memory->coarse[y + 2][2];
    const float *heights = memory->heights[2L * y], *detail = memory->detail[2L * y];
#pragma omp simd
    for (ptrdiff_t x = 0; x < cells; x++) {
        const float along = surface[x + 1] - surface[x - 1];
        const float down = surface[x + CELL_ROW] - surface[x - CELL_ROW];
        const float slope = sqrtf(along * along + down * down) * to_steps / 4;
        float weights = 0, misses = 0;
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < 4; i++) {
            /* This texel is `off` steps above halfway, so its riser lies `off` texels downhill. */
            const ptrdiff_t at = 2 * x + i % 2 + i / 2 * TEXEL_ROW;
            const float off = fraction((heights[at] - pair->tread) * to_steps + 0.5f);
            const float weight = fourth_power(1 - 4 * off * off) / 4;
            weights += weight;
            misses += weight * (detail[at] * to_steps - off * larger(1 - slope, 0));
        }
        const float steep = fourth_power(slope / LIFT_LEAST_SLOPE);
        memory->risers[y][x] = weights;
        memory->misses[y][x] =
            misses * steep / ((1 + steep) * (1 + fourth_power(slope / LIFT_MOST_SLOPE)));
    }
}

/* Gives each cell of a row the height to add, so that the surface goes through nearby risers. */
static void lift_measure(const LevelPair *pair, int y, int cells, TileMemory *memory)
{
#pragma omp simd
    for (int x = 1; x < cells - 1; x++)
        memory->lift[y][x] = pair->step * local_mean(&memory->misses[y][x]) /
                             (local_mean(&memory->risers[y][x]) + LIFT_LEAST_WEIGHT);
}

/* Interpolates the values of cells at the texels of the tile's row y. */
static void row_enlarge(const float *cells, int y, int count, float *texels)
{
    const float *own = cells + (ptrdiff_t)(y / 2 + TILE_MARGIN) * CELL_ROW + TILE_MARGIN;
    const float *next = own + (y % 2 ? CELL_ROW : -CELL_ROW);
#pragma omp simd
    for (ptrdiff_t x = 0; x < count / 2; x++) {
        const float middle = 0.75f * (0.75f * own[x] + 0.25f * next[x]);
        texels[2 * x] = middle + 0.25f * (0.75f * own[x - 1] + 0.25f * next[x - 1]);
        texels[2 * x + 1] = middle + 0.25f * (0.75f * own[x + 1] + 0.25f * next[x + 1]);
    }
}

/* Stores `count` texels of the tile's row y. Where detail is not trusted, the lift replaces it. */
static void row_finish(const LevelPair *pair, Tile texels, int y, int count,
                       const TileMemory *memory)
{
    float trust[TEXEL_ROW], lift[TEXEL_ROW] = {0}, heights[TEXEL_ROW];
    if (count <= 0)
        return;
    row_enlarge(memory->trust[0], y, texels.width, trust);
    if (pair->depth >= LIFT_LEAST_DEPTH)
        row_enlarge(memory->lift[0], y, texels.width, lift);

    Level *fine = pair->fine;
    const float limit = pair->depth ? INFINITY : TERRACE_TOLERANCE * pair->step;
    const float *detail = &memory->detail[y + 2 * TILE_MARGIN][2L * TILE_MARGIN];
    const float *stored = fine->heights.type == SAMPLE_F32 /* with any NaN */
                              ? image_texel(&fine->heights, texels.x, texels.y + y)
                              : &memory->heights[y + 2 * TILE_MARGIN][2L * TILE_MARGIN];
#pragma omp simd
    for (int x = 0; x < count; x++)
        heights[x] =
            stored[x] - clamped(larger(1 - trust[x], 0) * (detail[x] - lift[x]), -limit, limit);
    image_put_span(&fine->smooth, texels.x, texels.y + y, count, heights);

    if (pair->depth == 0)
        return;

    /* The rim of a pinned area stays pinned only where that leaves no crease. */
    const float *pins = &memory->trust[y / 2 + TILE_MARGIN][TILE_MARGIN];
    uint8_t *marks = image_texel(&fine->marks, texels.x, texels.y + y);
    for (int x = 0; x < count; x++)
        if (pins[x / 2] > 1 &&
            (trust[x] > PINNED_TRUST - 1e-5f || fabsf(detail[x]) < CREASE * pair->step))
            marks[x] = MARK_PINNED;
}

void LANES_NAME(tile_refine)(const LevelPair *pair, Tile tile, TileMemory *memory)
{
    const Image *fine = &pair->fine->heights;
    const Tile whole = tile_grown(tile, TILE_MARGIN), texels = tile_texels(tile);
    tile_read(pair, fine, tile_texels(whole), TEXEL_ROW, memory->heights[0]);
    tile_read(pair, &pair->coarse->smooth, tile_grown(whole, 2), CELL_ROW, memory->coarse[0]);
    tile_read(pair, &pair->coarse->marks, tile_grown(whole, 2), CELL_ROW, memory->marks[0]);
    detail_measure(pair, whole, memory);
    energy_measure(pair, whole, memory);
    tile_extend(pair, &pair->coarse->marks, whole, CELL_ROW, 1, memory->energy[0]);
    for (int y = 0; y < whole.height && pair->depth >= LIFT_LEAST_DEPTH; y++)
        risers_measure(pair, y, whole.width, memory);
    for (int y = 1; y < whole.height - 1; y++) {
        if (pair->depth >= LIFT_LEAST_DEPTH)
            lift_measure(pair, y, whole.width, memory);
        trust_measure(pair, y, whole.width, memory);
        planes_pin(y, whole.width, memory);
    }
    const int count = texels.width - (texels.x + texels.width > fine->width);
    for (int y = 0; y < texels.height && texels.y + y < fine->height; y++)
        row_finish(pair, texels, y, count, memory);
}
