#include "check/judge.h"

#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "base/memory.h"
#include "base/threads.h"
#include "texture/mipmaps.h"

enum { FINE_PIXEL_LIMIT = 520000 };

/* ---- Scales ---- */

/* The coarse and medium scales give the object about as many pixels however large it is. */
static Lattice lattice_of(const Frame *frame, ScaleName name)
{
    const float area = (float)frame->width * (float)frame->height;
    const int shrink = (int)ceilf(sqrtf(area / FINE_PIXEL_LIMIT));
    const int width = (frame->width + shrink - 1) / shrink;
    const int height = (frame->height + shrink - 1) / shrink;
    if (name >= SCALE_FINE) {
        const int k = name == SCALE_DENSE ? 2 : 1;
        return (Lattice){k * width, k * height, k * 4, (width + 3) / 4, (height + 3) / 4};
    }

    const float across = (float)frame->height * frame->projection.m11 * frame->mesh->radius /
                         fmaxf(-frame->model_view.m32, frame->mesh->radius);
    const float cells = glm_clamp(30 * sqrtf(area) / across, 36, 72);
    const float wanted = name == SCALE_TINY ? 16 : name == SCALE_COARSE ? cells : 2 * cells;
    const float factor = fminf(wanted / sqrtf(area), 0.5f / (float)shrink);
    const int columns = (int)ceilf(factor * (float)frame->width);
    const int rows = (int)ceilf(factor * (float)frame->height);
    return (Lattice){2 * columns, 2 * rows, 2, columns, rows};
}

/* The small scales have whole cells, which need not be whole numbers of the picture's pixels. */
static bool picture_to_cells(const Image *picture, ScaleName name, Scale *scale, Error *error)
{
    Lattice lattice = scale->lattice;
    const int k = name == SCALE_FINE ? 1 : 2;
    lattice.width /= k;
    lattice.height /= k;
    lattice.side /= k;
    Image shrunk = {0};
    if (!image_shrink(picture, lattice.width, lattice.height, MEAN_OF_VALUES, &shrunk, error))
        return false;
    for (int y = 0; y < lattice.height; y++) {
        for (int x = 0; x < lattice.width; x++) {
            const int column = x / lattice.side, row = y / lattice.side;
            const uint8_t *pixel = image_texel(&shrunk, x, y);
            vec3s *cell = &scale->picture[row * lattice.columns + column];
            *cell = glms_vec3_muladds((vec3s){{pixel[0], pixel[1], pixel[2]}},
                                      lattice_weight(lattice, column, row) / 255, *cell);
        }
    }
    image_free(&shrunk);
    return true;
}

static bool scale_prepare(Judge *judge, ScaleName name, Error *error)
{
    Scale *scale = &judge->scales[name];
    scale->lattice = lattice_of(&judge->task.frame, name);
    const size_t count = (size_t)scale_cell_count(scale);
    return (scale->picture = memory_zeroed(count, sizeof(vec3s), error)) &&
           (scale->residuals = memory_zeroed(count, sizeof(vec3s), error)) &&
           (scale->backdrop = memory_zeroed(count, sizeof(vec3s), error)) &&
           (scale->object = memory_zeroed(count, sizeof(Cell), error)) &&
           (scale->room = memory_zeroed(count, sizeof(Cell), error)) &&
           (scale->near = memory_zeroed(count, sizeof(bool), error)) &&
           (scale->far = memory_zeroed(count, sizeof(bool), error)) &&
           picture_to_cells(judge->picture, name, scale, error);
}

Judge *judge_create(const Task *task, const Image *picture, Error *error)
{
    Judge *judge = memory_zeroed(1, sizeof *judge, error);
    if (!judge)
        return NULL;
    judge->task = *task;
    judge->picture = picture;
    judge->error = error;
    bool ok = (judge->cpu = cpu_renderer_create(0, error)) != NULL;
    for (ScaleName name = 0; ok && name < SCALE_COUNT; name++)
        ok = scale_prepare(judge, name, error);
    if (!ok)
        judge_free(judge);
    return ok ? judge : NULL;
}

void judge_free(Judge *judge)
{
    for (Scale *scale = judge->scales; scale < judge->scales + SCALE_COUNT; scale++) {
        void *const arrays[] = {scale->picture, scale->residuals, scale->backdrop, scale->object,
                                scale->room,    scale->near,      scale->far};
        for (size_t i = 0; i < COUNT_OF(arrays); i++)
            free(arrays[i]);
        for (int i = 0; i < scale->surface.capacity; i++)
            free(scale->surface.recordings[i]);
        free(scale->surface.recordings);
    }
    if (judge->cpu)
        judge->cpu->destroy(judge->cpu);
    free(judge);
}

/* ---- Drawing ---- */

/* The small scales stand for means of many pixels, which mipmaps give best. But a clamped map
 * spreads its edge over the surface, and must have the edge of the level that the port reads. */
static void uniforms_prepare(Lens lens, const Port *port)
{
    Uniforms *uniforms = &lens.judge->uniforms;
    uniforms_set(uniforms, port, &lens.judge->task);
    if (lens.scale >= SCALE_FINE)
        return;
    Port *own = &uniforms->port;
    own->bump_sampler = own->room_sampler =
        (Sampler){.filter = FILTER_TRILINEAR, .anisotropy = 1, .lod_bias = -0.5f};
    if (uniforms->flaws[SIDE_OBJECT] & FLAW(CLAMP_BUMP_MAP))
        own->bump_sampler.lod_bias =
            log2f((float)lens_scale(lens)->lattice.height / (float)uniforms->frame.height);
}

static bool same_pose(const Port *a, const Port *b)
{
    const Values pose = VALUES_FROM(FOV, SHIFT_Y) | PLACE_VALUES | TURN_VALUES;
    bool same = !((port_flaws(a, SIDE_OBJECT) ^ port_flaws(b, SIDE_OBJECT)) & POSE_FLAWS);
    for (Value value = 0; value < VALUE_COUNT; value++)
        same = same && (!(pose >> value & 1) || a->values[value] == b->values[value]);
    return same;
}

static void object_rasterise(Lens lens, const Port *port)
{
    Judge *judge = lens.judge;
    Scale *scale = lens_scale(lens);
    if (judge->failed || (scale->recorded && same_pose(port, &scale->posed)))
        return;
    scale->posed = *port;

    /* The search draws thousands of small pictures, and threads would only wait for each other. */
    const int threads = thread_count();
    thread_count_set(1);
    scale->recorded = cell_kernels()->surface_record(&scale->surface, judge->cpu, &judge->uniforms,
                                                     scale->lattice, scale->object, judge->error);
    thread_count_set(threads);
    judge->failed = !scale->recorded;
}

/* ---- Patterns ---- */

/* Least squares for one channel, with three terms. The gains of the first two cannot be negative.
 */
typedef struct {
    double products[3][4]; /* of each term with each term, and with the picture */
} Regression;

static inline void regression_add(Regression *sums, float a, float b, float c, float wanted)
{
    double(*p)[4] = sums->products;
    p[0][0] += a * a, p[0][1] += a * b, p[0][2] += a * c, p[0][3] += a * wanted;
    p[1][1] += b * b, p[1][2] += b * c, p[1][3] += b * wanted;
    p[2][2] += c * c, p[2][3] += c * wanted;
}

/* The third term is eliminated, which leaves two equations. */
static vec3s regression_solve(const Regression *sums)
{
    const double(*p)[4] = sums->products;
    const double cc = p[2][2] + 1e-9, ridge = 1e-5 * cc;
    const double aa = p[0][0] - p[0][2] * p[0][2] / cc + ridge;
    const double bb = p[1][1] - p[1][2] * p[1][2] / cc + ridge;
    const double ab = p[0][1] - p[0][2] * p[1][2] / cc;
    const double ay = p[0][3] - p[0][2] * p[2][3] / cc, by = p[1][3] - p[1][2] * p[2][3] / cc;
    double a = (ay * bb - by * ab) / (aa * bb - ab * ab), b = (by - ab * a) / bb;
    if (!(a >= 0 && b >= 0)) {
        a = fmax(ay / aa, 0);
        b = fmax(by / bb, 0);
        *(a * ay > b * by ? &b : &a) = 0;
    }
    return (vec3s){{(float)a, (float)b, (float)((p[2][3] - p[0][2] * a - p[1][2] * b) / cc)}};
}

/* For each channel: the gain in x, and the offset in z. */
static void room_regress(const Scale *scale, vec3s gains[3])
{
    Regression sums[3] = {0};
    for (int i = 0; i < scale_cell_count(scale); i++)
        for (int c = 0; scale->far[i] && c < 3; c++)
            regression_add(&sums[c], scale->room[i].color.raw[c], 0, 1, scale->picture[i].raw[c]);
    for (int c = 0; c < 3; c++)
        gains[c] = regression_solve(&sums[c]);
}

/* ---- The object's part of the picture, and the room's ---- */

void judge_divide(Judge *judge, const Port *port, bool rough)
{
    judge->division++;
    judge->divider = *port;
    judge->divider_is_rough = rough;
}

/* A rough division leaves more room, and allows for a picture that is upside down. */
static void near_cells_mark(Scale *scale, bool rough)
{
    const int columns = scale->lattice.columns, rows = scale->lattice.rows;
    const int margin = rows / (rough ? 24 : 64) + (rows > 20);
    memset(scale->near, 0, (size_t)scale_cell_count(scale));
    for (int i = 0; i < scale_cell_count(scale); i++) {
        const int column = i % columns, row = i / columns;
        const int left = column > margin ? column - margin : 0;
        const int count = (column + margin < columns ? column + margin + 1 : columns) - left;
        for (int y = row - margin; scale->object[i].cover > 0 && y <= row + margin; y++) {
            if (y >= 0 && y < rows)
                memset(&scale->near[y * columns + left], true, (size_t)count);
            if (y >= 0 && y < rows && rough)
                memset(&scale->near[(rows - 1 - y) * columns + left], true, (size_t)count);
        }
    }
}

static void scale_divide(Lens lens)
{
    Judge *judge = lens.judge;
    Scale *scale = lens_scale(lens);
    const int count = scale_cell_count(scale);
    scale->division = judge->division;
    uniforms_prepare(lens, &judge->divider);
    object_rasterise(lens, &judge->divider);
    near_cells_mark(scale, judge->divider_is_rough);

    memset(scale->far, true, (size_t)count);
    cell_kernels()->room_shade(&judge->uniforms, scale->lattice, scale->far, scale->room);
    int far_count = 0;
    for (int i = 0; i < count; i++)
        far_count += scale->far[i] = !scale->near[i];
    vec3s gains[3] = {{{1, 0, 0}}, {{1, 0, 0}}, {{1, 0, 0}}};
    if (far_count > count / 20)
        room_regress(scale, gains);
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            scale->backdrop[i].raw[c] = gains[c].x * scale->room[i].color.raw[c] + gains[c].z;
}

/* ---- Misfits ---- */

static void room_compare(Lens lens)
{
    Scale *scale = lens_scale(lens);
    cell_kernels()->room_shade(&lens.judge->uniforms, scale->lattice, scale->far, scale->room);
    vec3s gains[3] = {{{1, 0, 0}}, {{1, 0, 0}}, {{1, 0, 0}}};
    if (lens.aspect == ASPECT_ROOM_PATTERN)
        room_regress(scale, gains);
    for (int i = 0; i < scale_cell_count(scale); i++)
        for (int c = 0; scale->far[i] && c < 3; c++)
            scale->residuals[i].raw[c] =
                scale->picture[i].raw[c] - gains[c].x * scale->room[i].color.raw[c] - gains[c].z;
}

static void object_compare(Lens lens, const Port *port)
{
    Scale *scale = lens_scale(lens);
    const int count = scale_cell_count(scale);
    const bool outline = lens.aspect == ASPECT_OUTLINE, exact = lens.aspect == ASPECT_OBJECT;
    object_rasterise(lens, port);
    if (!outline && !lens.judge->failed)
        cell_kernels()->surface_shade(&scale->surface, &lens.judge->uniforms, scale->lattice,
                                      !exact, scale->object);

    Regression sums[3] = {0};
    for (int i = 0; i < count; i++) {
        Cell *cell = &scale->object[i];
        if (!outline && !scale->near[i])
            continue;
        if (outline)
            cell->color = cell->matte = GLMS_VEC3_ZERO;
        const vec3s wanted = scale->residuals[i] =
            glms_vec3_muladds(scale->backdrop[i], cell->cover - 1, scale->picture[i]);
        for (int c = 0; !exact && cell->cover > 0 && c < 3; c++)
            regression_add(&sums[c], cell->matte.raw[c], cell->color.raw[c] - cell->matte.raw[c],
                           cell->cover, wanted.raw[c]);
    }
    vec3s gains[3];
    for (int c = 0; c < 3; c++)
        gains[c] = exact ? (vec3s){{1, 1, 0}} : regression_solve(&sums[c]);
    for (int i = 0; i < count; i++) {
        const Cell *cell = &scale->object[i];
        for (int c = 0; cell->cover > 0 && (outline || scale->near[i]) && c < 3; c++)
            scale->residuals[i].raw[c] -= (gains[c].x - gains[c].y) * cell->matte.raw[c] +
                                          gains[c].y * cell->color.raw[c] +
                                          gains[c].z * cell->cover;
    }
}

float lens_misfit(Lens lens, const Port *port)
{
    Scale *scale = lens_scale(lens);
    const int count = scale_cell_count(scale);
    if (scale->division != lens.judge->division)
        scale_divide(lens);
    uniforms_prepare(lens, port);
    memset(scale->residuals, 0, (size_t)count * sizeof(vec3s));
    if (lens.aspect <= ASPECT_ROOM)
        room_compare(lens);
    else
        object_compare(lens, port);

    const bool *compared = lens.aspect <= ASPECT_ROOM ? scale->far : scale->near;
    float sum = 0;
    int used = 0;
    for (int i = 0; i < count; i++) {
        if (compared[i] || lens.aspect == ASPECT_OUTLINE) {
            sum += sqrtf(glms_vec3_norm2(scale->residuals[i]) / 3 + MISFIT_FLOOR * MISFIT_FLOOR);
            used++;
        }
    }
    return lens.judge->failed || isnan(sum) ? INFINITY : used ? sum / (float)used : MISFIT_FLOOR;
}
