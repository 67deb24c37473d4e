#include "check/comparison.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/threads.h"
#include "texture/mipmaps.h"

enum {
    FINE_PIXEL_LIMIT = 520000, /* 800 x 600 is still compared pixel for pixel */
    COARSE_CELLS_ACROSS = 30,  /* the object */
    BLOCK_SIDE = 8,            /* in cells, for METRIC_PATTERN */
};

#define OUTLINE_SLACK 0.12f /* of the silhouette's area, which is only known to about a cell */

#define KERNELS LANES_PICK(&cell_kernels, lanes_widest())

/* ---- Grids ---- */

float object_pixels(const Frame *scene)
{
    return (float)scene->height * scene->projection.m11 * scene->mesh->radius /
           fmaxf(-scene->model_view.m32, scene->mesh->radius);
}

static Lattice lattice_of(const Frame *scene, Level level)
{
    /* The middle levels give the object about as many cells however large it is. */
    const float side = sqrtf((float)scene->width * (float)scene->height);
    const float coarse = fminf(fmaxf(COARSE_CELLS_ACROSS * side / object_pixels(scene), 36), 72);
    const float wanted[LEVEL_COUNT] = {16, coarse, 2 * coarse, INFINITY};
    const float pixels = fmaxf(side / wanted[level], 4 * ceilf(side / sqrtf(FINE_PIXEL_LIMIT)));
    const int columns = (int)fmaxf((float)scene->width / pixels, 1);
    const int rows = (int)fmaxf((float)scene->height / pixels, 1), n = level == LEVEL_FINE ? 4 : 2;
    return (Lattice){n * columns, n * rows, n, columns, rows, columns * rows};
}

void *check_alloc(Check *check, int count, size_t size)
{
    void *block = memory_zeroed((uint64_t)count, size, check->error);
    check->failed |= !block;
    return block;
}

void grids_update(Check *check, bool pixels_changed)
{
    const Grid *fine = check->fine;
    const Lattice lattice = fine->lattice;
    for (int y = 0; pixels_changed && y < lattice.height; y++) {
        for (int x = 0; x < lattice.width; x++) {
            const uint8_t *pixel = image_texel(&check->pixels, x, y);
            Vector *cell = &fine->picture[lattice_cell_at(lattice, x, y)];
            *cell =
                ((x | y) % 4 ? *cell : (Vector){0}) + (Vector){pixel[0], pixel[1], pixel[2]} / 16;
        }
    }
    const Image from = {lattice.columns, lattice.rows, 4, SAMPLE_F32,
                        pixels_changed ? fine->picture : fine->masks};
    for (const Grid *grid = check->grids; grid < fine && !check->failed; grid++) {
        Image to = {0};
        check->failed = !image_shrink(&from, grid->lattice.columns, grid->lattice.rows,
                                      MEAN_OF_VALUES, &to, check->error);
        if (!check->failed)
            memcpy(pixels_changed ? grid->picture : grid->masks, to.data,
                   grid->lattice.count * sizeof(Vector));
        image_free(&to);
    }
}

bool comparison_begin(Check *check, const Image *picture)
{
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        Grid *grid = check->fine = &check->grids[level];
        grid->lattice = lattice_of(&check->scene, level);
        const int count = grid->lattice.count;
        grid->picture = check_alloc(check, count, sizeof(Vector));
        grid->masks = check_alloc(check, count, sizeof(Vector));
        grid->residuals = check_alloc(check, count, sizeof(Vector));
        grid->compared = check_alloc(check, count, sizeof(bool));
        for (Side side = 0; side < SIDE_COUNT; side++)
            grid->cells[side] = check_alloc(check, count, sizeof(Cell));
        grid->posed.values[VALUE_FOV] = NAN; /* which equals no pose */
    }
    const Lattice fine = check->fine->lattice;
    for (Side side = 0; side < SIDE_COUNT; side++)
        check->ranges[side] = check_alloc(check, fine.count, sizeof(ColorRange));
    if (check->failed || !(check->cpu = cpu_renderer_create(0, check->error)) ||
        !image_shrink(picture, fine.width, fine.height, MEAN_OF_VALUES, &check->pixels,
                      check->error))
        return false;
    grids_update(check, true);
    return true;
}

void comparison_end(Check *check)
{
    for (Grid *grid = check->grids; grid < check->grids + LEVEL_COUNT; grid++) {
        for (int i = 0; i < grid->surface.capacity; i++)
            free(grid->surface.recordings[i]);
        void *const arrays[] = {grid->picture,           grid->masks,    grid->compared,
                                grid->cells[0],          grid->cells[1], grid->residuals,
                                grid->surface.recordings};
        for (size_t i = 0; i < COUNT_OF(arrays); i++)
            free(arrays[i]);
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        free(check->ranges[side]);
    if (check->cpu)
        check->cpu->destroy(check->cpu);
    image_free(&check->pixels);
}

/* ---- Drawing ---- */

static void object_draw(Check *check, Grid *grid, Metric metric, const Port *port)
{
    bool same_pose = !((port_flaws(port) ^ port_flaws(&grid->posed)) & POSE_FLAWS);
    for (Value value = 0; value < VALUE_COUNT; value++)
        same_pose &=
            !(POSE_VALUES >> value & 1) || port->values[value] == grid->posed.values[value];
    Cell *cells = grid->cells[SIDE_OBJECT];
    if (!check->failed && !same_pose) {
        const int threads = thread_count();
        thread_count_set(1); /* for so small a picture, threads would only wait for each other */
        grid->posed = *port;
        check->failed = !KERNELS->surface_record(&grid->surface, check->cpu, &check->uniforms,
                                                 grid->lattice, cells, check->error);
        thread_count_set(threads);
    }
    if (!check->failed && metric != METRIC_OUTLINE)
        KERNELS->surface_shade(&grid->surface, &check->uniforms, grid->lattice,
                               metric != METRIC_COLORS, cells, NULL);
    for (int i = 0; i < grid->lattice.count; i++)
        grid->compared[i] =
            (cells[i].cover == 1 || metric == METRIC_OUTLINE) && grid->masks[i][MASK_OVERLAY] == 0;
}

void objective_draw(Objective objective, const Port *port)
{
    Check *check = objective.check;
    Grid *grid = &check->grids[objective.level];
    Uniforms *uniforms = &check->uniforms;
    uniforms_set(uniforms, port, &check->scene);

    /* A small level stands for means of many pixels, which mipmaps give best. But a clamped map
     * spreads its edge over the surface, and must have the edge of the level that the port reads.
     */
    const float to_full_size = log2f((float)grid->lattice.height / (float)check->scene.height);
    if (grid != check->fine)
        uniforms->port.filtering = (Filtering){.sampler = {FILTER_TRILINEAR, 0, 1, -0.5f}};
    if (grid != check->fine && (uniforms->flaws & FLAW(CLAMP_BUMP_MAP)))
        uniforms->port.filtering.map_bias = to_full_size + 0.5f;
    if (objective.side == SIDE_OBJECT) {
        object_draw(check, grid, objective.metric, port);
        return;
    }
    for (int i = 0; i < grid->lattice.count; i++)
        grid->compared[i] = grid->masks[i][MASK_OBJECT] + grid->masks[i][MASK_OVERLAY] < 0.01f;
    KERNELS->room_shade(uniforms, grid->lattice, grid == check->fine ? NULL : grid->compared,
                        grid->cells[SIDE_BACKGROUND]);
}

/* ---- Errors ---- */

static float residual_error(Vector residual)
{
    return sqrtf(dot(residual, residual) / 3 + ERROR_FLOOR * ERROR_FLOOR);
}

typedef struct {
    float error, contrast;
    float variance, without_reflection, left; /* sums of squares */
} Regression;

/* Fits picture = a matte + b reflection + c to these cells, in each channel, and adds to the sums.
 * A light cannot be negative, so neither can a. For the background, the room is the reflection. */
static void block_regress(const Grid *grid, const Cell *cells, const int *first, const int *end,
                          Regression *sums)
{
    const float count = (float)(end - first);
    Vector matte = {0}, color = {0}, picture = {0};
    for (const int *i = first; i < end; i++)
        matte += cells[*i].matte, color += cells[*i].color, picture += grid->picture[*i];
    matte /= count, color /= count, picture /= count;

    /* The ridge keeps a term that is as good as constant from being amplified. */
    Vector mm = (Vector){0} + count / 4, rr = mm, mr = {0}, my = {0}, ry = {0}, yy = {0};
    for (const int *i = first; i < end; i++) {
        const Vector m = cells[*i].matte - matte, r = cells[*i].color - color - m;
        const Vector y = grid->picture[*i] - picture;
        mm += m * m, rr += r * r, mr += m * r, my += m * y, ry += r * y, yy += y * y;
    }
    Vector a = (my * rr - ry * mr) / (mm * rr - mr * mr), b = {0};
    for (int c = 0; c < 3; c++) {
        a[c] = a[c] > 0 ? a[c] : 0;
        b[c] = (ry[c] - a[c] * mr[c]) / rr[c];
        sums->variance += yy[c];
        sums->without_reflection += yy[c] - (my[c] > 0 ? my[c] * my[c] / mm[c] : 0);
        sums->left += yy[c] - a[c] * my[c] - b[c] * ry[c];
    }
    for (const int *i = first; i < end; i++) {
        const Vector y = grid->picture[*i] - picture;
        grid->residuals[*i] =
            y - (a - b) * (cells[*i].matte - matte) - b * (cells[*i].color - color);
        sums->error += residual_error(grid->residuals[*i]);
        sums->contrast += residual_error(y);
    }
}

static float regression_error(Check *check, const Grid *grid, const Cell *cells, int side)
{
    const int columns = grid->lattice.columns, rows = grid->lattice.rows;
    int *indices = check_alloc(check, columns * rows, sizeof *indices);
    Regression sums = {1, 1, 1, 1, 1};
    for (int top = 0; indices && top < rows; top += side) {
        for (int left = 0; left < columns; left += side) {
            int *end = indices;
            for (int y = top; y < top + side && y < rows; y++)
                for (int x = left; x < left + side && x < columns; x++)
                    if (grid->compared[y * columns + x])
                        *end++ = y * columns + x;
            if (end > indices)
                block_regress(grid, cells, indices, end, &sums);
        }
    }
    free(indices);
    check->light_share = 1 - sums.without_reflection / sums.variance;
    check->reflection_share = 1 - sums.left / sums.without_reflection;
    return sums.error / sums.contrast;
}

float objective_error(Objective objective, const Port *port)
{
    Check *check = objective.check;
    const Grid *grid = &check->grids[objective.level];
    const Cell *cells = grid->cells[objective.side];
    const Metric metric = objective.metric;
    objective_draw(objective, port);

    float colors = 0, count = 0, between = 0, area = 1;
    for (int i = 0; i < grid->lattice.count; i++) {
        const Vector mask = grid->masks[i];
        const float off = mask[MASK_OVERLAY] > 0 ? 0 : mask[MASK_SILHOUETTE] - cells[i].cover;
        between += fabsf(off), area += mask[MASK_SILHOUETTE];
        grid->residuals[i] =
            metric == METRIC_OUTLINE ? (Vector){off} : grid->picture[i] - cells[i].color;
        if (metric == METRIC_COLORS && grid->compared[i])
            colors += residual_error(grid->residuals[i]), count++;
    }
    float error = metric == METRIC_OUTLINE ? between / area : count > 0 ? colors / count : 255;
    if (metric == METRIC_GAINS || metric == METRIC_PATTERN)
        error = regression_error(check, grid, cells,
                                 metric == METRIC_GAINS ? grid->lattice.count : BLOCK_SIDE);

    /* Else an object could escape the comparison by shrinking or by moving away. */
    if (objective.side == SIDE_OBJECT && metric != METRIC_OUTLINE && check->has_silhouette)
        error *= 1 + 2 * fmaxf(between / area - OUTLINE_SLACK, 0);
    return check->failed || isnan(error) ? INFINITY : error;
}
