#include "check/comparison.h"

#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "base/memory.h"
#include "base/threads.h"
#include "texture/mipmaps.h"

enum {
    FINE_PIXEL_LIMIT = 520000, /* 800 x 600 is still compared pixel for pixel */
    COARSE_CELLS_ACROSS = 30,  /* the object */
    BLOCK_SIDE = 8,            /* in cells, for METRIC_PATTERN */
};

/* Errors below this many steps are rounding. Without the floor, a fit would chase them. */
#define ERROR_FLOOR 0.7f

/* The silhouette is only known to about a cell, which costs up to this share of its area. */
#define OUTLINE_SLACK 0.12f

/* ---- Grids ---- */

static Lattice lattice_of(const Frame *scene, Level level)
{
    const float area = (float)scene->width * (float)scene->height;
    const int shrink = (int)ceilf(sqrtf(area / FINE_PIXEL_LIMIT));
    const int width = scene->width / shrink, height = scene->height / shrink;
    if (level == LEVEL_FINE)
        return (Lattice){width, height, 4, width / 4, height / 4};

    /* The middle levels give the object about as many cells however large it is. */
    const float across = (float)scene->height * scene->projection.m11 * scene->mesh->radius /
                         fmaxf(-scene->model_view.m32, scene->mesh->radius);
    const float coarse = glm_clamp(COARSE_CELLS_ACROSS * sqrtf(area) / across, 36, 72);
    const float side = level == LEVEL_TINY ? 16 : level == LEVEL_COARSE ? coarse : 2 * coarse;
    const float factor = fminf(side / sqrtf(area) * (float)shrink, 0.25f);
    const int columns = (int)fmaxf(factor * (float)width, 1);
    const int rows = (int)fmaxf(factor * (float)height, 1);
    return (Lattice){2 * columns, 2 * rows, 2, columns, rows};
}

void *comparison_alloc(Comparison *comparison, int count, size_t size)
{
    void *block = memory_zeroed((uint64_t)count, size, comparison->error);
    comparison->failed |= !block;
    return block;
}

/* Fills a grid's array that has three floats for each cell, from an image of three channels. */
static void cells_shrink(Comparison *comparison, const Image *from, Lattice lattice, void *to)
{
    Image shrunk;
    if (!image_shrink(from, lattice.columns, lattice.rows, MEAN_OF_VALUES, &shrunk,
                      comparison->error)) {
        comparison->failed = true;
        return;
    }
    const int count = 3 * lattice_cells(lattice);
    for (int i = 0; i < count; i++)
        ((float *)to)[i] = from->type == SAMPLE_U8 ? (float)((uint8_t *)shrunk.data)[i]
                                                   : ((float *)shrunk.data)[i];
    image_free(&shrunk);
}

void comparison_spread_pixels(Comparison *comparison)
{
    const Grid *fine = &comparison->grids[LEVEL_FINE];
    const Lattice lattice = fine->lattice;
    memset(fine->picture, 0, (size_t)lattice_cells(lattice) * sizeof(vec3s));
    for (int y = 0; y < lattice.rows * lattice.side; y++) {
        for (int x = 0; x < lattice.columns * lattice.side; x++) {
            const uint8_t *pixel = image_texel(&comparison->pixels, x, y);
            vec3s *cell = &fine->picture[lattice_cell_at(lattice, x, y)];
            *cell = glms_vec3_muladds((vec3s){{pixel[0], pixel[1], pixel[2]}},
                                      1.0f / (float)(lattice.side * lattice.side), *cell);
        }
    }
    for (const Grid *grid = comparison->grids; grid < fine; grid++)
        cells_shrink(comparison, &comparison->pixels, grid->lattice, grid->picture);
}

void comparison_spread_masks(Comparison *comparison)
{
    const Grid *fine = &comparison->grids[LEVEL_FINE];
    const Image masks = {fine->lattice.columns, fine->lattice.rows, 3, SAMPLE_F32, fine->masks};
    for (const Grid *grid = comparison->grids; grid < fine; grid++)
        cells_shrink(comparison, &masks, grid->lattice, grid->masks);
}

Comparison *comparison_create(const Frame *scene, const Image *picture, Error *error)
{
    Comparison *c = memory_zeroed(1, sizeof *c, error);
    if (!c)
        return NULL;
    c->scene = *scene;
    c->error = error;
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        Grid *grid = &c->grids[level];
        grid->lattice = lattice_of(scene, level);
        const int count = lattice_cells(grid->lattice);
        grid->picture = comparison_alloc(c, count, sizeof(vec3s));
        grid->masks = comparison_alloc(c, count, sizeof(Mask));
        grid->compared = comparison_alloc(c, count, sizeof(bool));
        grid->residuals = comparison_alloc(c, count, sizeof(vec3s));
        for (Side side = 0; side < SIDE_COUNT; side++)
            grid->cells[side] = comparison_alloc(c, count, sizeof(Cell));
    }
    const Lattice fine = c->grids[LEVEL_FINE].lattice;
    for (Side side = 0; side < SIDE_COUNT; side++)
        c->ranges[side] = comparison_alloc(c, lattice_cells(fine), sizeof(ColorRange));
    if (c->failed || !(c->cpu = cpu_renderer_create(0, error)) ||
        !image_shrink(picture, fine.width, fine.height, MEAN_OF_VALUES, &c->pixels, error)) {
        comparison_free(c);
        return NULL;
    }
    comparison_spread_pixels(c);
    return c;
}

void comparison_free(Comparison *comparison)
{
    for (Grid *grid = comparison->grids; grid < comparison->grids + LEVEL_COUNT; grid++) {
        for (int i = 0; i < grid->surface.capacity; i++)
            free(grid->surface.recordings[i]);
        void *const arrays[] = {grid->picture,           grid->masks,    grid->compared,
                                grid->cells[0],          grid->cells[1], grid->residuals,
                                grid->surface.recordings};
        for (size_t i = 0; i < COUNT_OF(arrays); i++)
            free(arrays[i]);
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        free(comparison->ranges[side]);
    if (comparison->cpu)
        comparison->cpu->destroy(comparison->cpu);
    image_free(&comparison->pixels);
    free(comparison);
}

/* ---- Drawing ---- */

static bool same_pose(const Port *a, const Port *b)
{
    bool same = !((port_flaws(a) ^ port_flaws(b)) & POSE_FLAWS);
    for (Value value = 0; value < VALUE_COUNT; value++)
        same = same && (!(POSE_VALUES >> value & 1) || a->values[value] == b->values[value]);
    return same;
}

static void object_draw(Objective objective, const Port *port)
{
    Comparison *c = objective.comparison;
    Grid *grid = objective_grid(objective);
    Cell *cells = grid->cells[SIDE_OBJECT];
    if (!c->failed && !(grid->recorded && same_pose(port, &grid->posed))) {
        /* For so small a picture, threads would only wait for each other. */
        const int threads = thread_count();
        thread_count_set(1);
        grid->posed = *port;
        grid->recorded = cell_kernels()->surface_record(&grid->surface, c->cpu, &c->uniforms,
                                                        grid->lattice, cells, c->error);
        thread_count_set(threads);
        c->failed = !grid->recorded;
    }
    if (!c->failed && objective.metric != METRIC_OUTLINE)
        cell_kernels()->surface_shade(&grid->surface, &c->uniforms, grid->lattice,
                                      objective.metric != METRIC_COLORS, cells);
    for (int i = 0; i < lattice_cells(grid->lattice); i++)
        grid->compared[i] = (cells[i].cover == 1 || objective.metric == METRIC_OUTLINE) &&
                            grid->masks[i].overlay == 0;
}

void objective_draw(Objective objective, const Port *port)
{
    Comparison *c = objective.comparison;
    Grid *grid = objective_grid(objective);
    uniforms_set(&c->uniforms, port, &c->scene);

    /* A small level stands for means of many pixels, which mipmaps give best. But a clamped map
     * spreads its edge over the surface, and must have the edge of the level that the port reads.
     */
    const float to_full_size = log2f((float)grid->lattice.height / (float)c->scene.height) + 0.5f;
    if (objective.level < LEVEL_FINE)
        c->uniforms.port.filtering =
            (Filtering){.sampler = {FILTER_TRILINEAR, 0, 1, -0.5f},
                        .map_bias = c->uniforms.flaws & FLAW(CLAMP_BUMP_MAP) ? to_full_size : 0};
    if (objective.side == SIDE_OBJECT) {
        object_draw(objective, port);
        return;
    }
    const int count = lattice_cells(grid->lattice);
    for (int pass = objective.level == LEVEL_FINE ? 0 : 1; pass < 2; pass++) {
        for (int i = 0; i < count; i++)
            grid->compared[i] = pass == 0 || grid->masks[i].object + grid->masks[i].overlay < 0.01f;
        if (pass == 0 || objective.level < LEVEL_FINE)
            cell_kernels()->room_shade(&c->uniforms, grid->lattice, grid->compared,
                                       grid->cells[SIDE_BACKGROUND]);
    }
}

/* ---- Errors ---- */

static float residual_error(vec3s residual)
{
    return sqrtf(glms_vec3_norm2(residual) / 3 + ERROR_FLOOR * ERROR_FLOOR);
}

/* Sums over all blocks. */
typedef struct {
    float error, contrast;
    float variance, without_reflection, left; /* sums of squares */
} Regression;

/* Fits picture = a matte + b reflection + c to these cells, in each channel. A light cannot be
 * negative, so neither can a. For the background, the room takes the reflection's place. */
static void block_regress(const Grid *grid, const Cell *cells, const int *indices, int count,
                          Regression *sums)
{
    vec3s matte = GLMS_VEC3_ZERO, color = GLMS_VEC3_ZERO, picture = GLMS_VEC3_ZERO;
    for (const int *i = indices; i < indices + count; i++) {
        matte = glms_vec3_muladds(cells[*i].matte, 1 / (float)count, matte);
        color = glms_vec3_muladds(cells[*i].color, 1 / (float)count, color);
        picture = glms_vec3_muladds(grid->picture[*i], 1 / (float)count, picture);
    }
    for (int c = 0; c < 3; c++) {
        /* The ridge keeps a term that is as good as constant from being amplified. */
        float mm = 0.25f * (float)count, rr = mm, mr = 0, my = 0, ry = 0, yy = 0;
        for (const int *i = indices; i < indices + count; i++) {
            const float m = cells[*i].matte.raw[c] - matte.raw[c];
            const float r = cells[*i].color.raw[c] - color.raw[c] - m;
            const float y = grid->picture[*i].raw[c] - picture.raw[c];
            mm += m * m, rr += r * r, mr += m * r, my += m * y, ry += r * y, yy += y * y;
        }
        const float a = fmaxf((my * rr - ry * mr) / (mm * rr - mr * mr), 0), b = (ry - a * mr) / rr;
        for (const int *i = indices; i < indices + count; i++)
            grid->residuals[*i].raw[c] = grid->picture[*i].raw[c] - picture.raw[c] -
                                         (a - b) * (cells[*i].matte.raw[c] - matte.raw[c]) -
                                         b * (cells[*i].color.raw[c] - color.raw[c]);
        sums->variance += yy;
        sums->without_reflection += yy - fmaxf(my, 0) * my / mm;
        sums->left += yy - a * my - b * ry;
    }
    for (const int *i = indices; i < indices + count; i++) {
        sums->error += residual_error(grid->residuals[*i]);
        sums->contrast += residual_error(glms_vec3_sub(grid->picture[*i], picture));
    }
}

static float regression_error(Objective objective)
{
    Comparison *c = objective.comparison;
    const Grid *grid = objective_grid(objective);
    const int columns = grid->lattice.columns, rows = grid->lattice.rows;
    const int side = objective.metric == METRIC_PATTERN ? BLOCK_SIDE : columns + rows;
    int *indices = comparison_alloc(c, columns * rows, sizeof *indices);
    Regression sums = {1, 1, 1, 1, 1};
    for (int top = 0; indices && top < rows; top += side) {
        for (int left = 0; left < columns; left += side) {
            int count = 0;
            for (int y = top; y < top + side && y < rows; y++)
                for (int x = left; x < left + side && x < columns; x++)
                    if (grid->compared[y * columns + x])
                        indices[count++] = y * columns + x;
            if (count > 0)
                block_regress(grid, grid->cells[objective.side], indices, count, &sums);
        }
    }
    free(indices);
    c->light_share = 1 - sums.without_reflection / sums.variance;
    c->reflection_share = 1 - sums.left / sums.without_reflection;
    return sums.error / sums.contrast;
}

static float color_error(const Grid *grid, const Cell *cells)
{
    float sum = 0;
    int count = 0;
    for (int i = 0; i < lattice_cells(grid->lattice); i++) {
        if (grid->compared[i]) {
            grid->residuals[i] = glms_vec3_sub(grid->picture[i], cells[i].color);
            sum += residual_error(grid->residuals[i]);
            count++;
        }
    }
    return count ? sum / (float)count : 255;
}

static float outline_error(const Grid *grid, bool with_residuals)
{
    float between = 0, area = 1;
    for (int i = 0; i < lattice_cells(grid->lattice); i++) {
        const Mask *mask = &grid->masks[i];
        const float off = mask->overlay ? 0 : mask->silhouette - grid->cells[SIDE_OBJECT][i].cover;
        between += fabsf(off);
        area += mask->silhouette;
        if (with_residuals)
            grid->residuals[i] = glms_vec3_broadcast(off);
    }
    return between / area;
}

float objective_error(Objective objective, const Port *port)
{
    const Comparison *c = objective.comparison;
    const Grid *grid = objective_grid(objective);
    objective_draw(objective, port);
    float error = objective.metric == METRIC_OUTLINE ? outline_error(grid, true)
                  : objective.metric == METRIC_COLORS
                      ? color_error(grid, grid->cells[objective.side])
                      : regression_error(objective);

    /* Else an object could escape the comparison by shrinking or by moving away. */
    if (objective.side == SIDE_OBJECT && objective.metric != METRIC_OUTLINE && c->has_silhouette)
        error *= 1 + 2 * fmaxf(outline_error(grid, false) - OUTLINE_SLACK, 0);
    return c->failed || isnan(error) ? INFINITY : error;
}
