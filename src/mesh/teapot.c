/* The Utah teapot: Martin Newell's bicubic Bezier patches (University of Utah, 1975), with the
 * bottom that was added later.
 *
 * Every ring of his control points is one of two outlines, stretched between two points in the
 * plane z = 0. So each sweep is an outline (s) swept along a Bezier curve of such sections (t).
 * Flat sweeps of our own close the gap round the lid and the ends of the tubes. */
#include <cglm/struct.h>
#include <math.h>

#include "base/memory.h"
#include "mesh/sheet.h"

#define SCALE 0.42f      /* from Newell's units to ours */
#define HALF_HEIGHT 1.5f /* in Newell's units */
#define TILE_SIDE 0.8f   /* in ours */

/* Points joined by Bezier segments that share their ends. Two points are a straight line. */
enum { COORDINATES = 5 };
typedef struct {
    const double (*points)[COORDINATES];
    int count;
} Curve;

typedef struct {
    double at[COORDINATES], slope[COORDINATES];
} CurvePoint;

#define CURVE(points)                                                                              \
    {                                                                                              \
        points, (int)COUNT_OF(points)                                                              \
    }

/* Outlines are (p, q), anticlockwise. */
enum { P, Q };
static const double circle[][COORDINATES] = {
    {1, 0},      {1, 0.56},   {0.56, 1}, {0, 1},     {-0.56, 1}, {-1, 0.56}, {-1, 0},
    {-1, -0.56}, {-0.56, -1}, {0, -1},   {0.56, -1}, {1, -0.56}, {1, 0},
};
static const double oval[][COORDINATES] = {
    {1, 0}, {1, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {1, -1}, {1, 0},
};

/* A section puts p = 1 at A, p = -1 at B, and q = 1 at z = -WIDTH. */
enum { AX, AY, BX, BY, WIDTH };
#define RING(radius, y)                                                                            \
    {                                                                                              \
        radius, y, -(radius), y, radius                                                            \
    }

/* clang-format off */
static const double bottom[][COORDINATES] = {
    RING(0, 0), RING(1.425, 0), RING(1.5, 0.075), RING(1.5, 0.15)};
static const double body[][COORDINATES] = {
    RING(1.5, 0.15), RING(1.5, 0.225), RING(2, 0.45),
    RING(2, 0.9), RING(2, 1.35), RING(1.75, 1.875),
    RING(1.5, 2.4), RING(1.4375, 2.53125), RING(1.3375, 2.53125), RING(1.4, 2.4)};
static const double collar[][COORDINATES] = {RING(1.4, 2.4), RING(1.3, 2.4)};
static const double lid[][COORDINATES] = {
    RING(1.3, 2.4), RING(1.3, 2.55), RING(0.4, 2.55), RING(0.2, 2.7)};
static const double knob[][COORDINATES] = {
    RING(0.2, 2.7), RING(0, 2.85), RING(0.8, 3.15), RING(0, 3.15)};
static const double handle[][COORDINATES] = {
    {-1.5,  2.25,   -1.6, 2.025, 0.3},
    {-2.5,  2.25,   -2.3, 2.025, 0.3},
    {-3,    2.25,   -2.7, 2.025, 0.3},
    {-3,    1.8,    -2.7, 1.8,   0.3},
    {-3,    1.35,   -2.7, 1.575, 0.3},
    {-2.65, 0.9375, -2.5, 1.125, 0.3},
    {-1.9,  0.6,    -2,   0.9,   0.3}};
static const double spout[][COORDINATES] = {
    {1.7,   0.6,     1.7, 1.425, 0.66},
    {3.1,   0.825,   2.6, 1.425, 0.66},
    {2.4,   2.025,   2.3, 2.1,   0.25},
    {3.3,   2.4,     2.7, 2.4,   0.25},
    {3.525, 2.49375, 2.8, 2.475, 0.25},
    {3.45,  2.5125,  2.9, 2.475, 0.15},
    {3.2,   2.4,     2.8, 2.4,   0.15}};
/* clang-format on */

typedef struct {
    Curve outline, sections;
    Grid grid;
    int tiles_around; /* 0 spreads the maps out from the middle, as on a disc */
    bool capped;
} Sweep;

static const Sweep sweeps[] = {
    {CURVE(circle), CURVE(bottom), {64, 12}, 0, false},
    {CURVE(circle), CURVE(body), {64, 39}, 6, false},
    {CURVE(circle), CURVE(collar), {64, 1}, 0, false},
    {CURVE(circle), CURVE(lid), {64, 12}, 0, false},
    {CURVE(circle), CURVE(knob), {64, 16}, 1, false},
    {CURVE(oval), CURVE(handle), {24, 32}, 1, true},
    {CURVE(oval), CURVE(spout), {32, 40}, 1, true},
};

/* In Bernstein form, which is exact at a segment's ends: adjacent sweeps share their positions. */
static CurvePoint curve_at(Curve curve, double t)
{
    const int degree = curve.count == 2 ? 1 : 3, segments = (curve.count - 1) / degree;
    const int segment = t < 1 ? (int)(t * segments) : segments - 1;
    const double b = t * segments - segment, a = 1 - b;
    const double weights[2][4] = {{a, b}, {a * a * a, 3 * a * a * b, 3 * a * b * b, b * b * b}};
    const double slopes[2][4] = {{-1, 1},
                                 {-3 * a * a, 3 * a * (a - 2 * b), 3 * b * (2 * a - b), 3 * b * b}};
    CurvePoint point = {0};
    for (int i = 0; i <= degree; i++) {
        for (int c = 0; c < COORDINATES; c++) {
            const double control = curve.points[segment * degree + i][c];
            point.at[c] += weights[degree / 3][i] * control;
            point.slope[c] += slopes[degree / 3][i] * control * segments;
        }
    }
    return point;
}

/* The point at (p, q) of a section, with `middle` as 1. It is linear in the section and in
 * (middle, p, q), so it also turns their slopes into the surface's. */
static vec3s section_point(const double *section, double middle, const double *outline)
{
    const double p = outline[P];
    const double x = middle * (section[AX] + section[BX]) + p * (section[AX] - section[BX]);
    const double y = middle * (section[AY] + section[BY]) + p * (section[AY] - section[BY]);
    const vec3s point = {{(float)x / 2, (float)y / 2, (float)(-outline[Q] * section[WIDTH])}};
    return glms_vec3_scale(point, SCALE);
}

static double section_radius(const double *section)
{
    return SCALE * hypot(section[AX] - section[BX], section[AY] - section[BY]) / 2;
}

typedef struct {
    vec3s along_s, along_t;
} Slopes;

/* Where a section shrinks to a point its slope along s vanishes, so take the limit. */
static double t_inside(double t)
{
    return fmin(fmax(t, 1e-4), 1 - 1e-4);
}

static Slopes sweep_slopes(const CurvePoint *outline, const CurvePoint *section)
{
    return (Slopes){section_point(section->at, 0, outline->slope),
                    section_point(section->slope, 1, outline->at)};
}

static void row_fill(const Sweep *sweep, int row, Vertex *vertices)
{
    const double t = (double)row / sweep->grid.rows;
    const CurvePoint section = curve_at(sweep->sections, t);
    const CurvePoint inside = curve_at(sweep->sections, t_inside(t));
    for (int column = 0; column <= sweep->grid.columns; column++) {
        const CurvePoint outline = curve_at(sweep->outline, (double)column / sweep->grid.columns);
        const Slopes slopes = sweep_slopes(&outline, &inside);
        const vec3s tangent = glms_vec3_normalize(slopes.along_s);
        vertices[column] = (Vertex){
            .position = section_point(section.at, 1, outline.at),
            .normal = glms_vec3_normalize(glms_vec3_cross(tangent, slopes.along_t)),
            .tangent = tangent,
            .handedness = 1,
        };
        vertices[column].position.y -= SCALE * HALF_HEIGHT;
    }
}

/* Sets u to the distance round the row, and returns the row's whole length. */
static float row_measure(Vertex *row, int columns)
{
    for (int i = 1; i <= columns; i++)
        row[i].uv.x = row[i - 1].uv.x + glms_vec3_distance(row[i - 1].position, row[i].position);
    return row[columns].uv.x;
}

/* The area between a row and the next. */
static float band_area(const Vertex *row, int columns)
{
    const Vertex *above = row + columns + 1;
    float area = 0;
    for (int i = 0; i < columns; i++) {
        const vec3s rising = glms_vec3_sub(above[i + 1].position, row[i].position);
        const vec3s falling = glms_vec3_sub(row[i + 1].position, above[i].position);
        area += glms_vec3_norm(glms_vec3_cross(rising, falling)) / 2;
    }
    return area;
}

/* Mercator's map, which keeps circles round: a whole number of tiles goes round each row, and v
 * rises by a band's height over the tile's side there. v is constant on a row, so the tangent is
 * the slope along s. */
static void tube_unwrap(const Sweep *sweep, Vertex *vertices)
{
    const int columns = sweep->grid.columns;
    const float tiles = (float)sweep->tiles_around;
    float v = 0, length_below = 0;
    Vertex *row = vertices;
    for (int r = 0; r <= sweep->grid.rows; r++, row += columns + 1) {
        const float length = row_measure(row, columns), mean = (length + length_below) / 2;
        if (r > 0)
            v += tiles * band_area(row - columns - 1, columns) / (mean * mean);
        for (int i = 0; i <= columns; i++) {
            const float around = length > 0 ? row[i].uv.x / length : (float)i / (float)columns;
            row[i].uv = (vec2s){{tiles * around, v}};
        }
        length_below = length;
    }
}

/* uv = reach(t) (p, q) up to scale, where the reach is the distance from the middle along the
 * surface. Following the surface with v held still gives the tangent: P_s v_t - P_t v_s. */
static void disc_unwrap(const Sweep *sweep, Vertex *vertices)
{
    const Grid grid = sweep->grid;
    const double *first = sweep->sections.points[0];
    const double *last = sweep->sections.points[sweep->sections.count - 1];
    const bool widens = section_radius(first) < section_radius(last);
    const double *outer = widens ? last : first;
    const double q_scale = (widens ? -SCALE : SCALE) * outer[WIDTH] / section_radius(outer);

    double reach = section_radius(widens ? first : last);
    const Vertex *inner_row = NULL;
    for (int step = 0; step <= grid.rows; step++) {
        const int r = widens ? step : grid.rows - step;
        Vertex *row = vertices + (size_t)r * (size_t)(grid.columns + 1);
        if (inner_row)
            reach += glms_vec3_distance(inner_row->position, row->position);
        inner_row = row;

        const CurvePoint section = curve_at(sweep->sections, t_inside((double)r / grid.rows));
        const double reach_slope =
            (widens ? SCALE : -SCALE) * hypot(section.slope[AX], section.slope[AY]);
        for (int i = 0; i <= grid.columns; i++) {
            const CurvePoint outline = curve_at(sweep->outline, (double)i / grid.columns);
            const Slopes slopes = sweep_slopes(&outline, &section);
            const double v_s = fmax(reach, section_radius(section.at)) * q_scale * outline.slope[Q];
            const double v_t = reach_slope * q_scale * outline.at[Q];
            row[i].tangent =
                glms_vec3_normalize(glms_vec3_sub(glms_vec3_scale(slopes.along_s, (float)v_t),
                                                  glms_vec3_scale(slopes.along_t, (float)v_s)));
            row[i].uv = (vec2s){{(float)(reach * outline.at[P] / TILE_SIDE),
                                 (float)(reach * q_scale * outline.at[Q] / TILE_SIDE)}};
        }
    }
}

static bool sweep_add(const Sweep *sweep, Mesh *mesh, Error *error)
{
    Vertex *vertices = sheet_begin(mesh, sweep->grid, error);
    if (!vertices)
        return false;
    for (int row = 0; row <= sweep->grid.rows; row++)
        row_fill(sweep, row, vertices + (size_t)row * (size_t)(sweep->grid.columns + 1));
    if (sweep->tiles_around)
        tube_unwrap(sweep, vertices);
    else
        disc_unwrap(sweep, vertices);
    sheet_end(mesh, sweep->grid);
    return true;
}

/* A flat fan over the tube's first or last section. */
static bool cap_add(const Sweep *tube, bool at_end, Mesh *mesh, Error *error)
{
    const double *rim = tube->sections.points[at_end ? tube->sections.count - 1 : 0];
    const double x = (rim[AX] + rim[BX]) / 2, y = (rim[AY] + rim[BY]) / 2;
    const double in_and_out[][COORDINATES] = {
        {x, y, x, y, 0}, {rim[AX], rim[AY], rim[BX], rim[BY], rim[WIDTH]}, {x, y, x, y, 0}};
    const Sweep cap = {tube->outline, {in_and_out + at_end, 2}, {tube->grid.columns, 1}, 0, false};
    return sweep_add(&cap, mesh, error);
}

bool teapot_add_sheets(Mesh *mesh, Error *error)
{
    for (const Sweep *sweep = sweeps; sweep < sweeps + COUNT_OF(sweeps); sweep++) {
        if (!sweep_add(sweep, mesh, error))
            return false;
        if (sweep->capped &&
            !(cap_add(sweep, false, mesh, error) && cap_add(sweep, true, mesh, error)))
            return false;
    }
    return true;
}
