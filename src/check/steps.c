/* Reads a step's picture, and narrows down one that no solution explains. */
#include "check/steps.h"

#include <stdlib.h>

enum { TILE_BINS = 16 };

#define IN_PLACE 0.85f    /* the correlation of edges above which the bumps have not moved */
#define DRIFT_LIMIT 0.06f /* radians; a wrong map or uv stays well below this */

bool step_begin(Check *check, const Port *pose, Step *step)
{
    const Grid *grid = check->fine;
    const Lattice lattice = grid->lattice;
    const int count = lattice.width * lattice.height;
    objective_draw(ON_OBJECT(check, LEVEL_FINE, METRIC_COLORS), pose);
    *step = (Step){check, check_alloc(check, count, sizeof(Fragment)),
                   check_alloc(check, count, sizeof(int)), 0};
    if (check->failed)
        return false;
    LANES_PICK(&cell_kernels, lanes_widest())
        ->surface_shade(&grid->surface, &check->uniforms, lattice, false, grid->cells[SIDE_OBJECT],
                        step->fragments);
    for (int i = 0; i < count; i++)
        if (grid->compared[lattice_cell_at(lattice, i % lattice.width, i / lattice.width)])
            step->pixels[step->count++] = i;
    return step->count > 0;
}

void step_end(Step *step)
{
    free(step->fragments);
    free(step->pixels);
}

Vector step_color(const Step *step, int pixel)
{
    const uint8_t *bytes = (const uint8_t *)step->check->pixels.data + 3 * (size_t)pixel;
    return (Vector){bytes[0], bytes[1], bytes[2]} / 255;
}

Vector step_vector(const Step *step, int pixel)
{
    return unit(step_color(step, pixel) - (Vector){0.5f, 0.5f, 0.5f});
}

/* A vector has length 1, however wrong it is. A tiled uv has about the mean that it should have. */
bool step_decode(Check *check, const Port *pose)
{
    const View view = check->scene.view;
    const Grid *grid = check->fine;
    uint8_t decoded[256], *bytes = check->pixels.data;
    for (int i = 0; i < 256; i++)
        decoded[i] =
            (uint8_t)lround(i < 11 ? i / 12.92 : 255 * pow((i / 255.0 + 0.055) / 1.055, 2.4));
    objective_draw(ON_OBJECT(check, LEVEL_FINE, METRIC_COLORS), pose);
    float errors[2] = {0, 0};
    for (int i = 0; i < 2 * grid->lattice.count; i++) {
        Vector seen = grid->picture[i / 2];
        for (int c = 0; i % 2 && c < 3; c++)
            seen[c] = decoded[lroundf(seen[c])];
        const Vector off = seen - grid->cells[SIDE_OBJECT][i / 2].color;
        if (grid->compared[i / 2])
            errors[i % 2] +=
                view == VIEW_UV ? off[0] + off[1] : fabsf(length(2 * seen - 255) - 255);
    }
    if (view == VIEW_COLOR || view == VIEW_LOD || !(2 * fabsf(errors[1]) < fabsf(errors[0])))
        return false;
    for (int i = 0; i < 3 * grid->lattice.width * grid->lattice.height; i++)
        bytes[i] = decoded[bytes[i]];
    grids_update(check, true);
    return true;
}

/* How much the bump differs between the picture's quarters, at the same place in a tile: the mean
 * length of the differences, and the length of their mean, in which noise cancels. The bump is the
 * expected one, or the picture's N taken back through the expected basis. NaN without repeats. */
static Vector tiles_spread(const Step *step, bool seen)
{
    const int width = step->check->pixels.width;
    Vector sums[TILE_BINS * TILE_BINS][4] = {0}, spread = {0};
    for (int i = 0; i < step->count; i++) {
        const Fragment *f = &step->fragments[step->pixels[i]];
        const Vector N = step_vector(step, step->pixels[i]);
        const unsigned u = (unsigned)(TILE_BINS * (f->uv[0] - floorf(f->uv[0]))) % TILE_BINS;
        const unsigned v = (unsigned)(TILE_BINS * (f->uv[1] - floorf(f->uv[1]))) % TILE_BINS;
        Vector *sum = &sums[v * TILE_BINS + u]
                           [2 * (step->pixels[i] % width) / width + 2 * i / step->count * 2];
        *sum += seen ? (Vector){dot(N, f->basis[0]), dot(N, f->basis[1]), dot(N, f->basis[2])}
                     : f->bump;
        (*sum)[3]++;
    }
    for (int quarter = 0; quarter < 4; quarter++) {
        Vector drift = {0};
        for (int bin = 0; bin < TILE_BINS * TILE_BINS; bin++) {
            const Vector a = sums[bin][quarter], b = sums[bin][(quarter + 1) % 4];
            if (a[3] > 0 && b[3] > 0)
                drift += a / a[3] - b / b[3], spread += (Vector){length(a / a[3] - b / b[3]), 0, 1};
        }
        spread[1] += length(drift);
    }
    return spread / (spread[2] >= TILE_BINS * TILE_BINS ? spread[2] : NAN);
}

/* The correlation between how fast the picture's N changes and how fast the map does. */
static double edges_correlation(const Step *step)
{
    double n = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0;
    for (const int *pixel = step->pixels; pixel < step->pixels + step->count; pixel += 2, n++) {
        const double seen = length(step_vector(step, pixel[0]) - step_vector(step, pixel[1]));
        const double drawn =
            length(step->fragments[pixel[0]].bump - step->fragments[pixel[1]].bump);
        a += seen, b += drawn, aa += seen * seen, bb += drawn * drawn, ab += seen * drawn;
    }
    return (n * ab - a * b) / sqrt((n * aa - a * a) * (n * bb - b * b) + 1e-9);
}

/* A fault in the map is the same in every tile, and one in the uv is so on average. A fault in the
 * basis is not, but leaves each bump in its place. */
static void normal_narrow(Check *check, const Step *step)
{
    const Vector seen = tiles_spread(step, true), usual = tiles_spread(step, false);
    const bool in_place = edges_correlation(step) > IN_PLACE,
               drifts = seen[1] > usual[1] + DRIFT_LIMIT;
    const bool repeats = !drifts && (in_place ? seen[0] < 2 * usual[0] : !isnan(seen[0]));
    check->object->suspects = IN_CAMERA | IN_UV | (drifts ? 0 : IN_MAP) | (repeats ? 0 : IN_BASIS);
    check->report->next_view = VIEW_UV;
    if (in_place && (drifts || seen[0] > 3 * usual[0])) {
        finding_add(
            check, &measured_faults[FAULT_BASIS].fault,
            "the same bump leans differently in each tile, and no matrix on t and n says how");
        check->object->suspects = IN_BASIS;
        check->report->next_view = VIEW_TANGENT;
    }
}

void step_narrow(Check *check, const Port *pose)
{
    const View view = check->scene.view;
    Step step = {0};
    if (view == VIEW_NORMAL && step_begin(check, pose, &step)) {
        normal_narrow(check, &step);
    } else if (view == VIEW_REFLECTION) {
        check->object->suspects = IN_ROOM - IN_CAMERA;
        check->report->next_view = VIEW_NORMAL;
    } else if (check->outline_fits && (view == VIEW_UV || view == VIEW_TANGENT)) {
        /* Nothing but the pose comes before these two steps. */
        const Fault *fault = &measured_faults[view == VIEW_UV ? FAULT_UV : FAULT_BASIS].fault;
        finding_add(check, fault, "the %s differs, and no matrix says how", view_names[view])
            ->fault.other_stages = IN_CAMERA;
        check->object->suspects = fault->stage | IN_CAMERA;
    }
    step_end(&step);
}
