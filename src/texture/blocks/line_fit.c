/* From a first guess, two steps take turns: each texel goes to its nearest position on the line,
 * and the ends move to where they suit those positions best. */
#include "texture/blocks/line_fit.h"

#include <float.h>
#include <string.h>

#include "base/vectorize.h"

/* Keeps the divisors of a flat block above zero. */
#define TINY 1e-6f

typedef struct {
    _Alignas(64) PerBlock codes[3][2];
    PerBlock error; /* squared, less a constant */
} Ends;

/* All that the error depends on, given each texel's position u from 0 to 1 and its value v less
 * the block's mean. */
typedef struct {
    _Alignas(64) PerBlock mean; /* of u */
    PerBlock spread;            /* the sum of (u - mean)^2 */
    PerBlock slope[3];          /* the sum of u v */
} Moments;

/* A texel's position is offset + direction . v, rounded. Unused channels hold zeros. */
typedef struct {
    _Alignas(64) PerBlock direction[3];
    PerBlock offset;
} Projection;

typedef struct {
    const LineFormat *format;
    const BlockTexels *texels; /* less their means */
    PerBlock *positions;
    _Alignas(64) PerBlock means[3];
    Ends best;
} Search;

static ALWAYS_INLINE float nearest_up_to(float value, float top)
{
    return (float)(int)clamp_float(value + 0.5f, 0, top);
}

static ALWAYS_INLINE float code_value(float code, float spacing)
{
    return (float)(int)(code * spacing);
}

static void channel_center(PerBlock values[16], PerBlock means)
{
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
        float sum = 0;
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++)
            sum += values[i][b];
        means[b] = sum / 16;
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++)
            values[i][b] -= sum / 16;
    }
}

static void products_sum(const PerBlock x[16], const PerBlock y[16], PerBlock sums)
{
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
        float sum = 0;
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++)
            sum += x[i][b] * y[i][b];
        sums[b] = sum;
    }
}

/* The direction in which the colours vary most: the covariance matrix's first eigenvector, by
 * power iteration from the column of the channel that varies most. Its length is arbitrary. */
static void axis_find(const BlockTexels *texels, PerBlock axis[3])
{
    _Alignas(64) PerBlock sums[3][3];
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            products_sum(texels->values[i], texels->values[j], sums[i][j]);

#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
        const float scale = 1 / (sums[0][0][b] + sums[1][1][b] + sums[2][2][b] + TINY);
        const float xx = sums[0][0][b] * scale, xy = sums[0][1][b] * scale;
        const float yy = sums[1][1][b] * scale, xz = sums[0][2][b] * scale;
        const float zz = sums[2][2][b] * scale, yz = sums[1][2][b] * scale;
        float x = (float)((xx > yy) & (xx > zz)), z = (float)((zz > yy) & (zz >= xx));
        float y = 1 - x - z;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const float next_x = xx * x + xy * y + xz * z, next_y = xy * x + yy * y + yz * z;
            z = xz * x + yz * y + zz * z;
            x = next_x;
            y = next_y;
        }
        axis[0][b] = x;
        axis[1][b] = y;
        axis[2][b] = z;
    }
}

static ALWAYS_INLINE float texel_project(const BlockTexels *texels, int i, int b, float x, float y,
                                         float z)
{
    return texels->values[0][i][b] * x + texels->values[1][i][b] * y + texels->values[2][i][b] * z;
}

/* Scales a direction so that the texels reach from the first position to the last. In one channel
 * the positions are kept a whole value apart or more, which stores a narrow range exactly. */
static void projection_span(const Search *search, Projection *projection)
{
    const BlockTexels *texels = search->texels;
    const float steps = (float)search->format->steps, top = search->format->grids[0].top;
    const float least_range = search->format->channels == 1 ? steps : TINY;
    const float last_start = search->format->channels == 1 ? top - steps : FLT_MAX;
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
        const float x = projection->direction[0][b], y = projection->direction[1][b];
        const float z = projection->direction[2][b];
        float low = last_start - search->means[0][b], high = 0;
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++) {
            const float along = texel_project(texels, i, b, x, y, z);
            low = along < low ? along : low;
            high = along > high ? along : high;
        }
        const float scale = steps / clamp_float(high - low, least_range, FLT_MAX);
        projection->direction[0][b] = x * scale;
        projection->direction[1][b] = y * scale;
        projection->direction[2][b] = z * scale;
        projection->offset[b] = -low * scale;
    }
}

/* The projection on to the line between two ends. */
static void projection_between(const Search *search, const Ends *ends, Projection *projection)
{
    _Alignas(64) PerBlock length_squared = {0};
    const float steps = (float)search->format->steps;
    *projection = (Projection){0};
    for (int c = 0; c < search->format->channels; c++) {
        const float spacing = search->format->grids[c].spacing;
#pragma omp simd
        for (int b = 0; b < BATCH_BLOCKS; b++) {
            const float start = code_value(ends->codes[c][0][b], spacing);
            const float along = code_value(ends->codes[c][1][b], spacing) - start;
            projection->direction[c][b] = along;
            projection->offset[b] += (search->means[c][b] - start) * along;
            length_squared[b] += along * along;
        }
    }
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
        const float scale = steps / (length_squared[b] + TINY);
        projection->direction[0][b] *= scale;
        projection->direction[1][b] *= scale;
        projection->direction[2][b] *= scale;
        projection->offset[b] *= scale;
    }
}

/* Sets the positions, and gives their moments. */
static void texels_place(const Search *search, const Projection *projection, Moments *moments)
{
    const BlockTexels *texels = search->texels;
    PerBlock *positions = search->positions;
    const float steps = (float)search->format->steps, step = 1 / steps;
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
        const float x = projection->direction[0][b], y = projection->direction[1][b];
        const float z = projection->direction[2][b], offset = projection->offset[b];
        float sum = 0, squares = 0, slope_x = 0, slope_y = 0, slope_z = 0;
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++) {
            const float at = nearest_up_to(offset + texel_project(texels, i, b, x, y, z), steps);
            sum += at;
            squares += at * at;
            slope_x += at * texels->values[0][i][b];
            slope_y += at * texels->values[1][i][b];
            slope_z += at * texels->values[2][i][b];
            positions[i][b] = at;
        }
        moments->mean[b] = sum * step / 16;
        moments->spread[b] = (squares - sum * sum / 16) * step * step;
        moments->slope[0][b] = slope_x * step;
        moments->slope[1][b] = slope_y * step;
        moments->slope[2][b] = slope_z * step;
    }
}

/* A line that starts at s and rises by d has, less the sum of v^2, the squared error
 *
 *     d (d spread - 2 slope) + 16 (s + d mean_u - mean_v)^2.
 *
 * Off the grid it is least at d = slope / spread. Three starts near that line's are tried, each
 * with the rise that is best for it, so that one end makes up for the rounding of the other. */
static void channel_solve(const Search *search, const Moments *moments, int c, Ends *ends)
{
    const float top = search->format->grids[c].top, spacing = search->format->grids[c].spacing;
    const float per_value = top / code_value(top, spacing);
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++) {
        const float mean_u = moments->mean[b], mean_v = search->means[c][b];
        const float spread = moments->spread[b], slope = moments->slope[c][b];
        const float free_rise = slope * spread / (spread * spread + TINY);
        const float ideal = (mean_v - mean_u * free_rise) * per_value;
        const float per_weight = 1 / (spread + 16 * mean_u * mean_u + TINY);
        float least = FLT_MAX, best_first = 0, best_second = 0;
#pragma GCC unroll 3
        for (int shift = -1; shift <= 1; shift++) {
            const float first = nearest_up_to(ideal + (float)shift, top);
            const float start = code_value(first, spacing);
            const float wanted = (slope + 16 * mean_u * (mean_v - start)) * per_weight;
            const float second = nearest_up_to((start + wanted) * per_value, top);
            const float rise = code_value(second, spacing) - start;
            const float bias = start + rise * mean_u - mean_v;
            const float error = rise * (rise * spread - 2 * slope) + 16 * bias * bias;
            best_first = error < least ? first : best_first;
            best_second = error < least ? second : best_second;
            least = error < least ? error : least;
        }
        ends->codes[c][0][b] = best_first;
        ends->codes[c][1][b] = best_second;
        ends->error[b] += least;
    }
}

/* Finds the ends for these moments, and keeps those that are the best so far. */
static void ends_solve(Search *search, const Moments *moments, Ends *ends)
{
    Ends *best = &search->best;
    *ends = (Ends){0};
    for (int c = 0; c < search->format->channels; c++)
        channel_solve(search, moments, c, ends);

    for (int i = 0; i < 2 * search->format->channels; i++) {
        float *kept = best->codes[i / 2][i % 2];
        const float *found = ends->codes[i / 2][i % 2];
#pragma omp simd
        for (int b = 0; b < BATCH_BLOCKS; b++) {
            const float old_code = kept[b], new_code = found[b];
            kept[b] = ends->error[b] < best->error[b] ? new_code : old_code;
        }
    }
#pragma omp simd
    for (int b = 0; b < BATCH_BLOCKS; b++)
        best->error[b] = clamp_float(ends->error[b], -FLT_MAX, best->error[b]);
}

/* Takes two turns: further ones gain next to nothing. */
static void search_from(Search *search, Moments *moments)
{
    Ends ends;
    Projection projection;
    ends_solve(search, moments, &ends);
    projection_between(search, &ends, &projection);
    texels_place(search, &projection, moments);
    ends_solve(search, moments, &ends);
}

static void blocks_fill(PerBlock values, float value)
{
    for (int b = 0; b < BATCH_BLOCKS; b++)
        values[b] = value;
}

void lines_fit(const LineFormat *format, BlockTexels *texels, Lines *lines)
{
    Search search = {.format = format, .texels = texels, .positions = lines->positions};
    Projection projection = {0};
    Moments moments;
    blocks_fill(search.best.error, FLT_MAX);
    for (int c = 0; c < 3; c++) {
        if (c < format->channels)
            channel_center(texels->values[c], search.means[c]);
        else
            memset(texels->values[c], 0, sizeof texels->values[c]);
    }

    if (format->channels == 3)
        axis_find(texels, projection.direction);
    else
        blocks_fill(projection.direction[0], 1);
    projection_span(&search, &projection);
    texels_place(&search, &projection, &moments);
    search_from(&search, &moments);

    /* A nearly flat colour often lies between the values of the coarse grid. The second guess has
     * all the texels at an inner position, which can reach it. */
    if (format->channels == 3) {
        moments = (Moments){0};
        blocks_fill(moments.mean, 1 / (float)format->steps);
        search_from(&search, &moments);
    }

    projection_between(&search, &search.best, &projection);
    texels_place(&search, &projection, &moments);
    memcpy(lines->codes, search.best.codes, sizeof lines->codes);
}
