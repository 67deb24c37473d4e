#include "check/tolerance.h"

#include <cglm/struct.h>

#include "base/memory.h"

#define SLACK_FLOOR 2.0f /* steps of 1/255, for rounding, 8-bit normals and JPEG */
/* of the step to the next cell: the picture may be half a pixel off */
#define SLACK_PER_EDGE 0.1f
#define SLACK_PER_RANGE 0.4f  /* of the ranges around: these few do not span every driver's */
#define OUTLIER_LIMIT 0.015f  /* a share of the cells, for the cube's seams, poles and the like */
#define USUAL_TOLERANCE 12.0f /* a scene that sparkles more may have as many more outliers */
#define BIAS_LIMIT 1.25f      /* steps of 1/255 in a channel's mean, which no filter changes much */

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

static vec3s range_centre(const ColorRange *range)
{
    return glms_vec3_center(range->low, range->high);
}

static float range_width(const ColorRange *range)
{
    return color_length(glms_vec3_sub(range->high, range->low));
}

static void slacks_set(Comparison *comparison, Side side, float factor)
{
    const Lattice lattice = comparison->grids[LEVEL_FINE].lattice;
    ColorRange *ranges = comparison->ranges[side];

    /* Where the uv wraps, neighbouring pixels are black and white. */
    const float per_edge = SLACK_PER_EDGE * (comparison->scene.view == VIEW_UV ? 3.0f : 1);
    for (int i = 0; i < lattice_cells(lattice); i++) {
        const int column = i % lattice.columns, row = i / lattice.columns;
        const int neighbours[4] = {i - (column > 0), i + (column + 1 < lattice.columns),
                                   row > 0 ? i - lattice.columns : i,
                                   row + 1 < lattice.rows ? i + lattice.columns : i};
        if (side == SIDE_OBJECT && !ranges[i].compared)
            continue;
        const vec3s centre = range_centre(&ranges[i]);
        float edge = 0, width = range_width(&ranges[i]);
        for (int k = 0; k < 4; k++) {
            const ColorRange *other = &ranges[neighbours[k]];
            if (side == SIDE_OBJECT && !other->compared)
                continue;
            edge = fmaxf(edge, color_length(glms_vec3_sub(range_centre(other), centre)));
            width = fmaxf(width, range_width(other));
        }
        ranges[i].slack = factor * (SLACK_FLOOR + per_edge * edge + SLACK_PER_RANGE * width);
    }
}

void ranges_draw(Comparison *comparison, Side side, Port *port)
{
    const Objective objective = {comparison, side, LEVEL_FINE, METRIC_COLORS};
    const Grid *grid = objective_grid(objective);
    float least = INFINITY;
    for (size_t k = 0; k < (side == SIDE_OBJECT ? COUNT_OF(filterings) : 3); k++) {
        Port trial = *port;
        trial.filtering = filterings[k];
        const float error = objective_error(objective, &trial);
        if (error < least) {
            least = error;
            port->filtering = trial.filtering;
        }
        for (int i = 0; i < lattice_cells(grid->lattice); i++) {
            ColorRange *range = &comparison->ranges[side][i];
            const vec3s color = grid->cells[side][i].color;
            range->low = k ? glms_vec3_minv(range->low, color) : color;
            range->high = k ? glms_vec3_maxv(range->high, color) : color;
            range->compared = grid->compared[i];
        }
    }
    /* A driver decodes sRGB before it filters, where the port's shader decodes afterwards. And a
     * clamped map spreads the rounding of one row of texels over the surface. */
    const Flaws rough = FLAW(DECODE_TEXTURES) | FLAW(DECODE_BUMP_MAP) | FLAW(READ_SIGNED_BYTES) |
                        FLAW(CLAMP_BUMP_MAP);
    slacks_set(comparison, side, port_flaws(port) & rough ? 2 : 1);
}

void ranges_move(Comparison *comparison, Side side, float slack_factor)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    for (int i = 0; i < lattice_cells(grid->lattice); i++) {
        ColorRange *range = &comparison->ranges[side][i];
        const vec3s move = glms_vec3_sub(grid->cells[side][i].color, range_centre(range));
        range->low = glms_vec3_add(range->low, move);
        range->high = glms_vec3_add(range->high, move);
    }
    slacks_set(comparison, side, slack_factor);
}

/* From the nearest colour between `low` and `high`. */
static vec3s range_excess(const ColorRange *range, vec3s color)
{
    return glms_vec3_sub(color, glms_vec3_minv(glms_vec3_maxv(color, range->low), range->high));
}

bool range_holds(const ColorRange *range, vec3s color)
{
    return color_length(range_excess(range, color)) <= range->slack;
}

/* The span that has this mean and variance, if it is evenly filled. */
static void span_find(float count, float sum, float squares, int pixels, int *first, int *length)
{
    const float mean = sum / count, reach = sqrtf(3 * fmaxf(squares / count - mean * mean, 0));
    *first = (int)(fmaxf(mean - reach, 0) * (float)pixels);
    *length = (int)ceilf(fminf(mean + reach, 1) * (float)pixels) - *first;
}

Residue ranges_test(const Comparison *comparison, Side side, bool drawn)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    const int columns = grid->lattice.columns, rows = grid->lattice.rows;
    Residue residue = {0};
    vec3s bias = GLMS_VEC3_ZERO;
    vec2s sum = GLMS_VEC2_ZERO, squares = GLMS_VEC2_ZERO;
    for (int i = 0; i < columns * rows; i++) {
        const ColorRange *range = &comparison->ranges[side][i];
        if (!range->compared || grid->masks[i].overlay > 0)
            continue;
        const vec3s color = drawn ? grid->cells[side][i].color : grid->picture[i];
        residue.cells++;
        residue.mean += color_length(glms_vec3_sub(color, range_centre(range)));
        residue.tolerance += range->slack + range_width(range) / 2;
        if (range_holds(range, color)) {
            bias = glms_vec3_add(bias, range_excess(range, color));
            continue;
        }
        const int row = i / columns;
        const vec2s at = {
            {((float)(i % columns) + 0.5f) / (float)columns, ((float)row + 0.5f) / (float)rows}};
        residue.outliers++;
        sum = glms_vec2_add(sum, at);
        squares = glms_vec2_muladd(at, at, squares);
    }
    const float cells = fmaxf((float)residue.cells, 1), outliers = fmaxf(residue.outliers, 1);
    Viewport *box = &residue.box;
    span_find(outliers, sum.x, squares.x, comparison->scene.width, &box->left, &box->width);
    span_find(outliers, sum.y, squares.y, comparison->scene.height, &box->top, &box->height);
    residue.mean /= cells;
    residue.tolerance /= cells;
    residue.outliers /= cells;
    residue.explained =
        !comparison->failed &&
        residue.outliers <= OUTLIER_LIMIT * fmaxf(residue.tolerance / USUAL_TOLERANCE, 1) &&
        glms_vec3_max(glms_vec3_abs(bias)) <= BIAS_LIMIT * cells;
    return residue;
}

Residue port_test(Comparison *comparison, Side side, Port *port)
{
    ranges_draw(comparison, side, port);
    return ranges_test(comparison, side, false);
}
