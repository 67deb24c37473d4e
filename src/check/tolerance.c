/* Decides whether a drawing explains the picture. The drawing is made with every kind of texture
 * filter, which gives each cell the range of colours that a correct driver may give it. So the test
 * is strict where the scene is smooth, and lenient where it sparkles. */
#include "base/memory.h"
#include "check/comparison.h"

#define SLACK_FLOOR 2.0f      /* steps of 1/255, for rounding and JPEG */
#define SLACK_PER_EDGE 0.1f   /* of the step to the next cell, for half a pixel's shift */
#define SLACK_PER_RANGE 0.8f  /* of the radii around, for the filters that are not drawn */
#define OUTLIER_LIMIT 0.015f  /* a share of the cells, for the cube's seams, poles and the like */
#define USUAL_TOLERANCE 12.0f /* a scene that sparkles more may have as many more outliers */
#define BIAS_LIMIT 1.25f      /* steps of 1/255 in a channel's mean, which filters hardly change */

/* The first is the scene's own, and the background is drawn with the first three alone. In an 8-bit
 * map, rounding can lean a normal by a step in any direction, and a mirror magnifies that. */
static const Filtering filterings[] = {
    {.sampler = {.anisotropy = 0}},
    {.sampler = {FILTER_LINEAR, 0, 1, 0}},
    {.sampler = {FILTER_NEAREST, 0, 1, 0}},
    {.sampler = {FILTER_LINEAR_MIP_NEAREST, 0, 1, -0.25f}},
    {{FILTER_TRILINEAR, 0, 1, -1}, 0, {1, 0}},
    {{FILTER_TRILINEAR, 0, 1, 0.5f}, 0, {-1, 0}},
    {{FILTER_TRILINEAR, 0, 8, 0}, 0, {0, 1}},
    {{FILTER_TRILINEAR, 0, 1, -0.5f}, 1, {0, -1}},
};

/* From the nearest colour within the radius. */
static Vector range_excess(const ColorRange *range, Vector color)
{
    Vector excess = color - range->centre;
    for (int c = 0; c < 3; c++)
        excess[c] = fabsf(excess[c]) > range->radius[c]
                        ? excess[c] - copysignf(range->radius[c], excess[c])
                        : 0;
    return excess;
}

bool range_holds(const ColorRange *range, Vector color)
{
    return COLOR_LENGTH(range_excess(range, color)) <= range->slack;
}

static void slacks_set(Check *check, Side side, float factor)
{
    const int columns = check->fine->lattice.columns, count = check->fine->lattice.count;
    ColorRange *ranges = check->ranges[side];

    /* Where the uv wraps, neighbouring pixels are black and white. */
    const float per_edge = SLACK_PER_EDGE * (check->scene.view == VIEW_UV ? 3.0f : 1);
    for (int i = 0; i < count; i++) {
        const int around[5] = {i, i - (i % columns > 0), i + ((i + 1) % columns > 0), i - columns,
                               i + columns};
        float edge = 0, radius = 0;
        for (const int *k = around; k < around + 5; k++) {
            if (*k < 0 || *k >= count || (side == SIDE_OBJECT && !ranges[*k].compared))
                continue;
            edge = fmaxf(edge, COLOR_LENGTH(ranges[*k].centre - ranges[i].centre));
            radius = fmaxf(radius, COLOR_LENGTH(ranges[*k].radius));
        }
        ranges[i].slack = factor * (SLACK_FLOOR + per_edge * edge + SLACK_PER_RANGE * radius);
    }
}

Residue port_test(Check *check, Side side, Port *port)
{
    const Grid *grid = check->fine;
    float least = INFINITY;
    Port trial = *port;
    for (size_t k = 0; k < (side == SIDE_OBJECT ? COUNT_OF(filterings) : 3); k++) {
        trial.filtering = filterings[k];
        const float error =
            objective_error((Objective){check, side, LEVEL_FINE, METRIC_COLORS}, &trial);
        port->filtering = error < least ? trial.filtering : port->filtering;
        least = fminf(error, least);
        for (int i = 0; i < grid->lattice.count; i++) {
            ColorRange *range = &check->ranges[side][i];
            if (k == 0)
                *range = (ColorRange){.centre = grid->cells[side][i].color,
                                      .compared = grid->compared[i]};
            const Vector growth = range_excess(range, grid->cells[side][i].color) / 2;
            range->centre += growth;
            range->radius += (Vector){fabsf(growth[0]), fabsf(growth[1]), fabsf(growth[2])};
        }
    }

    /* A driver converts texels before it filters, where the port's shader converts afterwards. And
     * a clamped map spreads the rounding of one row of texels over the surface. */
    const Flaws rough = FLAW(DECODE_TEXTURES) | FLAW(DECODE_BUMP_MAP) | FLAW(READ_SIGNED_BYTES) |
                        FLAW(CLAMP_BUMP_MAP);
    slacks_set(check, side, port_flaws(port) & rough ? 2 : 1);
    return ranges_test(check, side, false);
}

void ranges_move(Check *check, Side side, float slack_factor)
{
    for (int i = 0; i < check->fine->lattice.count; i++)
        check->ranges[side][i].centre = check->fine->cells[side][i].color;
    slacks_set(check, side, slack_factor);
}

Residue ranges_test(const Check *check, Side side, bool drawn)
{
    const Grid *grid = check->fine;
    Residue residue = {0};
    Vector bias = {0}, sum = {0}, squares = {0};
    for (int i = 0; i < grid->lattice.count; i++) {
        const ColorRange *range = &check->ranges[side][i];
        if (!range->compared)
            continue;
        const Vector color = drawn ? grid->cells[side][i].color : grid->picture[i];
        const int row = i / grid->lattice.columns;
        const Vector at = {(float)(i % grid->lattice.columns), (float)row};
        residue.cells++;
        residue.mean += COLOR_LENGTH(color - range->centre);
        residue.tolerance += range->slack + COLOR_LENGTH(range->radius);
        if (range_holds(range, color))
            bias += range_excess(range, color);
        else
            residue.outliers++, sum += at, squares += at * at;
    }

    /* The box has the outliers' mean and variance, as if it were evenly filled. */
    const float cells = fmaxf((float)residue.cells, 1), outliers = fmaxf(residue.outliers, 1);
    const float pixels = (float)check->scene.width / (float)grid->lattice.columns;
    const Vector mean = sum / outliers, variance = squares / outliers - mean * mean;
    const Vector reach = {sqrtf(3 * fabsf(variance[0])), sqrtf(3 * fabsf(variance[1]))};
    const Vector first = pixels * (mean - reach), end = pixels * (mean + reach + 1);
    const int left = (int)fmaxf(first[0], 0), top = (int)fmaxf(first[1], 0);
    residue.box = (Viewport){left, top, (int)fminf(end[0], (float)check->scene.width) - left,
                             (int)fminf(end[1], (float)check->scene.height) - top};
    residue.mean /= cells, residue.tolerance /= cells, residue.outliers /= cells;
    residue.explained =
        residue.outliers <= OUTLIER_LIMIT * fmaxf(residue.tolerance / USUAL_TOLERANCE, 1);
    for (int c = 0; c < 3; c++)
        residue.explained &= fabsf(bias[c]) <= BIAS_LIMIT * cells;
    return residue;
}
