/* A step's picture holds a vector or the uv itself. That is linear in what a port can get wrong, so
 * least squares gives what the port does, with no list and no search. */
#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "base/memory.h"
#include "base/text.h"
#include "check/diagnosis.h"
#include "check/least_squares.h"

enum { SAMPLES = 4000, ROUNDS = 5, TILE_BINS = 16 };

#define IN_PLACE 0.85f    /* the correlation of edges above which the bumps have not moved */
#define DRIFT_LIMIT 0.06f /* radians; a wrong map or uv gave at most a third of this */
#define NEGLIGIBLE 0.04f  /* a weight, or an angle in radians, that the words leave out */

/* The pixels of the object's cells. */
typedef struct {
    Comparison *comparison;
    Fragment *fragments; /* one for each pixel of LEVEL_FINE */
    int *pixels, count;
    int stride; /* which leaves about SAMPLES of them */
} Step;

static bool step_begin(Comparison *comparison, const Port *pose, Step *step)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    const Lattice lattice = grid->lattice;
    objective_draw((Objective){comparison, SIDE_OBJECT, LEVEL_FINE, METRIC_COLORS}, pose);
    *step = (Step){.comparison = comparison};
    step->fragments =
        comparison_alloc(comparison, lattice.width * lattice.height, sizeof(Fragment));
    step->pixels = comparison_alloc(comparison, lattice.width * lattice.height, sizeof(int));
    if (comparison->failed)
        return false;
    cell_kernels()->surface_sample(&grid->surface, &comparison->uniforms, step->fragments);
    for (int y = 0; y < lattice.rows * lattice.side; y++)
        for (int x = 0; x < lattice.columns * lattice.side; x++)
            if (grid->compared[lattice_cell_at(lattice, x, y)])
                step->pixels[step->count++] = y * lattice.width + x;
    step->stride = step->count / SAMPLES | 1;
    return step->count > 0;
}

static void step_end(Step *step)
{
    free(step->fragments);
    free(step->pixels);
}

/* From 0 to 1. */
static vec3s color_at(const Step *step, int pixel)
{
    const uint8_t *bytes = (const uint8_t *)step->comparison->pixels.data + 3 * (size_t)pixel;
    return glms_vec3_scale((vec3s){{bytes[0], bytes[1], bytes[2]}}, 1.0f / 255);
}

static vec3s vector_at(const Step *step, int pixel)
{
    return glms_vec3_normalize(glms_vec3_subs(color_at(step, pixel), 0.5f));
}

/* Tests the picture against a solution's colours, from 0 to 1. The ranges are the pose's. */
static bool solution_test(const Step *step, vec3s (*color_of)(const void *, const Fragment *),
                          const void *solution)
{
    const Grid *grid = &step->comparison->grids[LEVEL_FINE];
    const Lattice lattice = grid->lattice;
    Cell *cells = grid->cells[SIDE_OBJECT];
    for (int i = 0; i < lattice_cells(lattice); i++)
        cells[i].color = GLMS_VEC3_ZERO;
    for (const int *pixel = step->pixels; pixel < step->pixels + step->count; pixel++) {
        Cell *cell =
            &cells[lattice_cell_at(lattice, *pixel % lattice.width, *pixel / lattice.width)];
        cell->color = glms_vec3_muladds(color_of(solution, &step->fragments[*pixel]),
                                        255.0f / (float)(lattice.side * lattice.side), cell->color);
    }
    ranges_move(step->comparison, SIDE_OBJECT, 1);
    return ranges_test(step->comparison, SIDE_OBJECT, false).explained;
}

/* ---- The sRGB curve ---- */

static float srgb_decoded(float c)
{
    return c <= 0.04045f ? c / 12.92f : powf((c + 0.055f) / 1.055f, 2.4f);
}

/* A vector has length 1, however wrong it is. A tiled uv has about the mean that it should have. */
bool step_decode(Comparison *comparison, const Port *pose)
{
    const View view = comparison->scene.view;
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    objective_draw((Objective){comparison, SIDE_OBJECT, LEVEL_FINE, METRIC_COLORS}, pose);
    float errors[2] = {0, 0};
    for (int i = 0; i < 2 * lattice_cells(grid->lattice); i++) {
        const vec3s drawn = glms_vec3_divs(grid->cells[SIDE_OBJECT][i / 2].color, 255);
        vec3s seen = glms_vec3_divs(grid->picture[i / 2], 255);
        for (int c = 0; i % 2 && c < 3; c++)
            seen.raw[c] = srgb_decoded(seen.raw[c]);
        if (grid->compared[i / 2])
            errors[i % 2] += view == VIEW_UV
                                 ? seen.x + seen.y - drawn.x - drawn.y
                                 : fabsf(glms_vec3_norm(glms_vec3_subs(seen, 0.5f)) - 0.5f);
    }
    if (view == VIEW_COLOR || view == VIEW_LOD || !(2 * fabsf(errors[1]) < fabsf(errors[0])))
        return false;

    uint8_t decoded[256], *bytes = comparison->pixels.data;
    for (int i = 0; i < 256; i++)
        decoded[i] = (uint8_t)lroundf(255 * srgb_decoded((float)i / 255));
    for (int i = 0; i < 3 * grid->lattice.width * grid->lattice.height; i++)
        bytes[i] = decoded[bytes[i]];
    comparison_spread_pixels(comparison);
    return true;
}

/* ---- Words ---- */

/* Appends a vector as GLSL would have it. Column k of the matrix multiplies names[k]. */
static void formula_word(Finding *finding, const float *columns, int rows, const char *names,
                         float scale)
{
    for (int row = 0; row < rows; row++) {
        SAY(finding->how, row ? ", " : "(");
        bool first = true;
        for (int k = 0; names[k]; k++) {
            const float weight = columns[k * rows + row] / scale;
            if (fabsf(weight) < NEGLIGIBLE)
                continue;
            SAY(finding->how, first ? (weight < 0 ? "-" : "") : weight < 0 ? " - " : " + ");
            if (names[k] == '1' || fabsf(fabsf(weight) - 1) > NEGLIGIBLE / 2)
                SAY(finding->how, "%.2f%s", fabsf(weight), names[k] == '1' ? "" : " ");
            SAY(finding->how, "%.*s", names[k] != '1', &names[k]);
            first = false;
        }
        SAY(finding->how, "%s%s", first ? "0" : "", row == rows - 1 ? ")" : "");
    }
}

static mat3s matrix_of(const float *columns)
{
    mat3s matrix;
    memcpy(matrix.raw, columns, sizeof matrix.raw);
    return matrix;
}

/* The scale at which a matrix is as large as a rotation. */
static float matrix_scale(const float *columns)
{
    float squares = 1e-12f;
    for (int i = 0; i < 9; i++)
        squares += columns[i] * columns[i];
    return sqrtf(squares / 3);
}

typedef vec3s Vector(const Fragment *fragment);

/* Says what a matrix does to one of the shader's vectors, unless that is nothing. A vector may keep
 * to a plane, so matrices are compared by their effect. Returns false if no plain words fit. */
static bool matrix_word(const Step *step, const char *name, Vector *vector, const float *columns,
                        Finding *finding)
{
    const Frame *frame = &step->comparison->uniforms.frame;
    const mat3s to_object = glms_mat4_pick3t(frame->model_view);
    const mat3s unflip = {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}};
    const struct {
        const char *words;
        mat3s matrix;
    } known[] = {
        {NULL, GLMS_MAT3_IDENTITY},
        {"is negated", glms_mat3_scale(GLMS_MAT3_IDENTITY, -1)},
        {"is still in object space", to_object},
        {"is in world space", glms_mat3_mul(unflip, frame->reflection_to_cube)},
        {"is in the cube's space already", frame->reflection_to_cube},
        {"is turned by the transposed matrix", glms_mat3_mul(to_object, to_object)},
    };
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        float sum = 0;
        for (int i = 0; i < step->count; i += step->stride) {
            const vec3s v = vector(&step->fragments[step->pixels[i]]);
            sum += glms_vec3_distance(glms_vec3_normalize(glms_mat3_mulv(matrix_of(columns), v)),
                                      glms_mat3_mulv(known[k].matrix, v));
        }
        if (sum * (float)step->stride < NEGLIGIBLE * (float)step->count) {
            if (known[k].words)
                SAY(finding->how, "%s%s %s", *finding->how ? ", and " : "", name, known[k].words);
            return true;
        }
    }
    SAY(finding->how, "%swhere %s should be (x, y, z), it is ", *finding->how ? "; " : "", name);
    formula_word(finding, columns, 3, "xyz", matrix_scale(columns));
    return false;
}

/* ---- Vectors ---- */

static vec3s tangent_of(const Fragment *f)
{
    return f->basis.col[0];
}

static vec3s normal_of(const Fragment *f)
{
    return f->basis.col[2];
}

static vec3s bumped_normal_of(const Fragment *f)
{
    return glms_vec3_normalize(glms_mat3_mulv(f->basis, f->bump));
}

static vec3s view_vector_of(const Fragment *f)
{
    return glms_vec3_normalize(f->position);
}

static vec3s reflected(vec3s incident, vec3s normal)
{
    return glms_vec3_muladds(normal, -2 * glms_vec3_dot(normal, incident), incident);
}

static vec3s reflection_of(const Fragment *f)
{
    return reflected(view_vector_of(f), bumped_normal_of(f));
}

/* The nine terms whose weights are the columns of a matrix M in `axes * M * v`. */
static void matrix_terms(mat3s axes, vec3s v, vec3s *terms)
{
    for (int k = 0; k < 9; k++)
        terms[k] = glms_vec3_scale(axes.col[k % 3], v.raw[k / 3]);
}

/* The port's vector is parallel to a weighted sum of a model's terms. */
typedef enum {
    MODEL_SLOPES,     /* N, from a 2 x 2 matrix on the map's x and y */
    MODEL_MAP,        /* N, from a 3 x 4 matrix on (x, y, z, 1) */
    MODEL_NO_BASIS,   /* N, from one matrix on the map's vector alone */
    MODEL_BASIS,      /* N, from a matrix on t and one on n */
    MODEL_TANGENT,    /* t, from a matrix on t */
    MODEL_REFLECTION, /* R, from a matrix on R */
    MODEL_VIEW,       /* R, from a matrix on the view vector */
    MODEL_COUNT,
} Model;

static const struct {
    View view;
    int count;
    FaultName fault;
} models[] = {
    {VIEW_NORMAL, 5, FAULT_MAP},
    {VIEW_NORMAL, 12, FAULT_MAP},
    {VIEW_NORMAL, 9, FAULT_BASIS},
    {VIEW_NORMAL, 19, FAULT_BASIS},
    {VIEW_TANGENT, 9, FAULT_BASIS},
    {VIEW_REFLECTION, 9, FAULT_REFLECTION},
    {VIEW_REFLECTION, 9, FAULT_REFLECTION},
};

typedef struct {
    Model model;
    float weights[UNKNOWN_LIMIT];
    mat3s on_t, on_n; /* for MODEL_BASIS: the last round's matrices, which give b and the lengths */
} Solution;

static void basis_terms(const Solution *solution, const Fragment *f, vec3s *terms)
{
    const vec3s t = glms_mat3_mulv(solution->on_t, tangent_of(f));
    const vec3s n = glms_mat3_mulv(solution->on_n, normal_of(f));
    const float handedness = glms_mat3_det(f->basis) < 0 ? -1 : 1;
    matrix_terms(GLMS_MAT3_IDENTITY,
                 glms_vec3_scale(tangent_of(f), f->bump.x / (glms_vec3_norm(t) + 1e-3f)), terms);
    matrix_terms(GLMS_MAT3_IDENTITY,
                 glms_vec3_scale(normal_of(f), f->bump.z / (glms_vec3_norm(n) + 1e-3f)), terms + 9);
    terms[18] = glms_vec3_scale(glms_vec3_crossn(n, t), handedness * f->bump.y);
}

static void terms_of(const Solution *solution, const Fragment *f, vec3s *terms)
{
    mat3s mirror = GLMS_MAT3_IDENTITY;
    switch (solution->model) {
    case MODEL_SLOPES:
        for (int k = 0; k < 4; k++)
            terms[k] = glms_vec3_scale(f->basis.col[k % 2], f->bump.raw[k / 2]);
        terms[4] = glms_vec3_scale(normal_of(f), f->bump.z);
        break;
    case MODEL_MAP:
        matrix_terms(f->basis, f->bump, terms);
        memcpy(terms + 9, f->basis.col, sizeof f->basis.col);
        break;
    case MODEL_BASIS:
        basis_terms(solution, f, terms);
        break;
    case MODEL_VIEW:
        for (int k = 0; k < 3; k++)
            mirror.col[k] = reflected(mirror.col[k], bumped_normal_of(f));
        matrix_terms(mirror, view_vector_of(f), terms);
        break;
    default:
        matrix_terms(GLMS_MAT3_IDENTITY,
                     solution->model == MODEL_NO_BASIS  ? f->bump
                     : solution->model == MODEL_TANGENT ? tangent_of(f)
                                                        : reflection_of(f),
                     terms);
    }
}

static vec3s terms_sum(const Solution *solution, const vec3s *terms)
{
    vec3s sum = GLMS_VEC3_ZERO;
    for (int k = 0; k < models[solution->model].count; k++)
        sum = glms_vec3_muladds(terms[k], solution->weights[k], sum);
    return sum;
}

static vec3s vector_color(const void *solution, const Fragment *f)
{
    vec3s terms[UNKNOWN_LIMIT];
    terms_of(solution, f, terms);
    return glms_vec3_adds(glms_vec3_scale_as(terms_sum(solution, terms), 0.5f), 0.5f);
}

/* The sum must have no part across the picture's vector. A weak further equation asks for length 1
 * along it, which rules out zero and the opposite direction. Returns the mean angle that the round
 * before had left, by which each round weighs its pixels. */
static float solution_improve(const Step *step, float usual, Solution *solution)
{
    const int count = models[solution->model].count;
    Equations equations = {.count = count};
    float angles = 0;
    for (int i = 0; i < step->count; i += step->stride) {
        const vec3s seen = vector_at(step, step->pixels[i]);
        vec3s terms[UNKNOWN_LIMIT];
        terms_of(solution, &step->fragments[step->pixels[i]], terms);
        const float angle =
            glms_vec3_distance(glms_vec3_normalize(terms_sum(solution, terms)), seen);
        const float weight = robust_weight(angle, usual);
        float along[UNKNOWN_LIMIT], across[UNKNOWN_LIMIT];
        for (int k = 0; k < count; k++)
            along[k] = glms_vec3_dot(terms[k], seen);
        equations_add(&equations, along, 1, 1e-3f * weight);
        for (int c = 0; c < 3; c++) {
            for (int k = 0; k < count; k++)
                across[k] = terms[k].raw[c] - along[k] * seen.raw[c];
            equations_add(&equations, across, 0, weight);
        }
        angles += angle;
    }
    equations_solve(&equations, 0, solution->weights);
    const float *w = solution->weights;
    solution->on_t = glms_mat3_scale(matrix_of(w), 1 / matrix_scale(w));
    solution->on_n = glms_mat3_scale(matrix_of(w + 9), 1 / matrix_scale(w + 9));
    return angles * (float)step->stride / (float)step->count;
}

/* If x and y only have other signs and one strength, a port can draw that. */
static bool slopes_word(const Step *step, const float *w, Diagnosis *diagnosis, Finding *finding)
{
    const float z = fmaxf(fabsf(w[4]), 0.1f * matrix_scale(w)), x = w[0] / z, y = w[3] / z;
    const float strength = (fabsf(x) + fabsf(y)) / 2;
    const bool crosses = fabsf(w[1]) + fabsf(w[2]) > 2 * NEGLIGIBLE * z;
    if (!crosses && w[4] > 0 && fabsf(fabsf(x) - strength) < NEGLIGIBLE * (1 + strength)) {
        Port port = diagnosis->ports[SIDE_OBJECT];
        const bool flat = strength < NEGLIGIBLE;
        port.forms[mistake_with(FLAW(IGNORE_BUMPS))] = flat;
        port.forms[mistake_with(FLAW(NEGATE_X))] = !flat && x < 0;
        port.forms[mistake_with(FLAW(NEGATE_Y))] = !flat && y < 0;
        port.values[VALUE_BUMP] = flat ? 0 : log2f(strength);
        const Residue residue = port_prove(step->comparison, SIDE_OBJECT, &port);
        if (residue.explained) {
            diagnosis->ports[SIDE_OBJECT] = port;
            diagnosis->residues[SIDE_OBJECT] = residue;
            diagnosis->fits[SIDE_OBJECT] = FIT_EXACT;
            return true;
        }
    }
    const bool exchanged =
        crosses && strength < NEGLIGIBLE && fabsf(w[1] * w[2]) > NEGLIGIBLE * z * z;
    SAY(finding->how, "%sthe map's (x, y, z) acts as ",
        exchanged ? "the map's x and y are exchanged: " : "");
    formula_word(finding, (const float[]){w[0], w[1], 0, w[2], w[3], 0, 0, 0, w[4]}, 3, "xyz", z);
    return exchanged;
}

/* Returns whether plain words fit. */
static bool solution_word(const Step *step, const Solution *solution, Diagnosis *diagnosis,
                          Finding *finding)
{
    const float *w = solution->weights;
    switch (solution->model) {
    case MODEL_SLOPES:
        return slopes_word(step, w, diagnosis, finding);
    case MODEL_MAP:
        SAY(finding->how, "the map's (x, y, z) acts as ");
        formula_word(finding, w, 3, "xyz1", fmaxf(matrix_scale(w), matrix_scale(w + 3)));
        return false;
    case MODEL_NO_BASIS:
        SAY(finding->how, "t, b and n are not used: N is the map's ");
        formula_word(finding, w, 3, "xyz", matrix_scale(w));
        return true;
    case MODEL_BASIS:
        return (int)matrix_word(step, "t", tangent_of, w, finding) &
               (int)matrix_word(step, "n", normal_of, w + 9, finding);
    case MODEL_TANGENT:
        return matrix_word(step, "t", tangent_of, w, finding);
    case MODEL_REFLECTION:
        return matrix_word(step, "R", reflection_of, w, finding);
    default:
        return matrix_word(step, "the view vector", view_vector_of, w, finding);
    }
}

/* The simplest model that explains the picture has the word. */
static bool vector_solve(const Step *step, Diagnosis *diagnosis, Finding *finding)
{
    for (Model model = 0; model < MODEL_COUNT; model++) {
        if (models[model].view != step->comparison->scene.view)
            continue;
        Solution solution = {model, {0}, GLMS_MAT3_IDENTITY, GLMS_MAT3_IDENTITY};
        float usual = 1;
        for (int round = 0; round < (model == MODEL_BASIS ? 2 * ROUNDS : ROUNDS); round++)
            usual = solution_improve(step, usual, &solution) + 1e-3f;
        if (usual < 0.2f && solution_test(step, vector_color, &solution)) {
            finding->fault = measured_faults[models[model].fault].fault;
            return solution_word(step, &solution, diagnosis, finding);
        }
    }
    return false;
}

/* ---- The uv ---- */

/* The solution has the columns that multiply the expected u, v and 1. */
static vec3s uv_color(const void *solution, const Fragment *f)
{
    const float *m = solution;
    const float u = m[0] * f->uv.x + m[2] * f->uv.y + m[4],
                v = m[1] * f->uv.x + m[3] * f->uv.y + m[5];
    return (vec3s){{u - floorf(u), v - floorf(v), 0}};
}

/* The picture has only the fraction of a coordinate. So the steps from pixel to pixel give the
 * matrix, a circular mean gives the offset, and the last rounds fit what is then left. */
static void coordinate_solve(const Step *step, int c, float solution[6])
{
    const int width = step->comparison->pixels.width;
    for (int round = 0; round < 2 * ROUNDS; round++) {
        Equations equations = {.count = 3};
        vec2s circle = GLMS_VEC2_ZERO;
        for (int i = 0; i < step->count; i += round < ROUNDS ? 1 : step->stride) {
            /* The other pixel lies in the same cell. */
            const int pixel = step->pixels[i], x = pixel % width, y = pixel / width;
            const int other = i / 4 % 2 ? y * width + (x ^ 1) : (y ^ 1) * width + x;
            const Fragment *f = &step->fragments[pixel], *g = &step->fragments[other];
            float left = color_at(step, pixel).raw[c] - uv_color(solution, f).raw[c];
            if (round == ROUNDS - 1)
                circle = glms_vec2_add(
                    circle, (vec2s){{cosf(2 * GLM_PIf * left), sinf(2 * GLM_PIf * left)}});
            float terms[3] = {f->uv.x, f->uv.y, 1};
            if (round < ROUNDS - 1) {
                left -= color_at(step, other).raw[c] - uv_color(solution, g).raw[c];
                terms[0] -= g->uv.x, terms[1] -= g->uv.y, terms[2] = 0;
                if (fabsf(terms[0]) + fabsf(terms[1]) > 0.1f) /* a seam or a pole */
                    continue;
            }
            left -= rintf(left);
            equations_add(&equations, terms, left, robust_weight(left, 0.03f));
        }
        float change[3] = {0, 0, atan2f(circle.y, circle.x) / (2 * GLM_PIf)};
        if (round != ROUNDS - 1)
            equations_solve(&equations, 0, change);
        for (int k = 0; k < 3; k++)
            solution[2 * k + c] += change[k];
    }
    solution[4 + c] -= rintf(solution[4 + c]);
}

static bool uv_solve(const Step *step, Finding *finding)
{
    float m[6] = {0};
    coordinate_solve(step, 0, m);
    coordinate_solve(step, 1, m);
    if (!solution_test(step, uv_color, m))
        return false;

    const vec2s tiles = step->comparison->scene.tiles;
    const float straight = fabsf(m[0]) + fabsf(m[3]), crossed = fabsf(m[1]) + fabsf(m[2]);
    finding->fault = measured_faults[FAULT_UV].fault;
    if (straight + crossed < NEGLIGIBLE)
        SAY(finding->how, "uv is the same everywhere: ");
    else if (straight < NEGLIGIBLE && m[1] * m[1] > 1e-3f && m[2] * m[2] > 1e-3f)
        SAY(finding->how, "u and v are exchanged: ");
    else if (crossed < NEGLIGIBLE && fabsf(fabsf(m[0]) - 1) + fabsf(fabsf(m[3]) - 1) > NEGLIGIBLE)
        SAY(finding->how,
            "the map is tiled %g x %g, not %g x %g: ", round(fabsf(m[0]) * tiles.x * 20.0) / 20,
            round(fabsf(m[3]) * tiles.y * 20.0) / 20, tiles.x, tiles.y);
    else if (crossed < NEGLIGIBLE && (m[0] < 0 || m[3] < 0))
        SAY(finding->how, "the map is %s: ", m[3] < 0 ? "upside down" : "mirrored");
    SAY(finding->how, "what belongs at (u, v) is read at ");
    formula_word(finding, m, 2, "uv1", 1);
    return true;
}

bool step_solve(Comparison *comparison, const Port *pose, Diagnosis *diagnosis, Finding *fallback)
{
    Step step;
    ranges_draw(comparison, SIDE_OBJECT, &(Port[]){*pose}[0]);
    const bool has_words =
        step_begin(comparison, pose, &step) &&
        (comparison->scene.view == VIEW_UV ? uv_solve(&step, fallback)
                                           : vector_solve(&step, diagnosis, fallback));
    step_end(&step);
    if (!*fallback->how) /* the solution is the scene's own, so it says nothing */
        fallback->fault.name = NULL;
    return has_words && (fallback->fault.name || diagnosis->fits[SIDE_OBJECT] == FIT_EXACT);
}

/* ---- What no model explains ---- */

/* How much the bump differs between the picture's quarters, at the same place in a tile. Both are
 * NaN if the quarters have too few places in common. */
typedef struct {
    float mean;  /* the mean length of the differences */
    float drift; /* the length of their mean, in which noise cancels */
} Spread;

/* The bump is the expected one, or the picture's N taken back through the expected basis. */
static Spread tiles_spread(const Step *step, bool seen)
{
    const int width = step->comparison->pixels.width;
    vec4s sums[TILE_BINS * TILE_BINS][4] = {0};
    for (int i = 0; i < step->count; i++) {
        const int pixel = step->pixels[i];
        const Fragment *f = &step->fragments[pixel];
        const vec3s bump =
            seen ? glms_mat3_mulv(glms_mat3_transpose(f->basis), vector_at(step, pixel)) : f->bump;
        const unsigned u = (unsigned)(TILE_BINS * (f->uv.x - floorf(f->uv.x))) % TILE_BINS;
        const unsigned v = (unsigned)(TILE_BINS * (f->uv.y - floorf(f->uv.y))) % TILE_BINS;
        vec4s *sum =
            &sums[v * TILE_BINS + u][2 * (pixel % width) / width + 2 * (2 * i / step->count)];
        *sum = glms_vec4_add(*sum, glms_vec4(bump, 1));
    }
    Spread spread = {0, 0};
    float pairs = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        vec4s drift = GLMS_VEC4_ZERO;
        for (int bin = 0; bin < TILE_BINS * TILE_BINS; bin++) {
            const vec4s a = sums[bin][quarter], b = sums[bin][(quarter + 1) % 4];
            if (a.w == 0 || b.w == 0)
                continue;
            const vec4s difference = glms_vec4_sub(glms_vec4_divs(a, a.w), glms_vec4_divs(b, b.w));
            spread.mean += glms_vec4_norm(difference);
            drift = glms_vec4_add(drift, difference);
            pairs++;
        }
        spread.drift += glms_vec4_norm(drift);
    }
    pairs = pairs >= TILE_BINS * TILE_BINS ? pairs : NAN;
    return (Spread){spread.mean / pairs, spread.drift / pairs};
}

/* The correlation between how fast the picture's N changes and how fast the map does. */
static float edges_correlation(const Step *step)
{
    double n = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0;
    for (const int *pixel = step->pixels; pixel < step->pixels + step->count; pixel += 2, n++) {
        const double seen =
            glms_vec3_distance(vector_at(step, pixel[0]), vector_at(step, pixel[1]));
        const double drawn =
            glms_vec3_distance(step->fragments[pixel[0]].bump, step->fragments[pixel[1]].bump);
        a += seen, b += drawn, aa += seen * seen, bb += drawn * drawn, ab += seen * drawn;
    }
    return (float)((n * ab - a * b) / sqrt((n * aa - a * a) * (n * bb - b * b) + 1e-9));
}

/* A fault in the map is the same in every tile, and one in the uv is so on average. A fault in the
 * basis is not, but leaves each bump in its place. */
static void normal_narrow(const Step *step, Diagnosis *diagnosis)
{
    const Spread seen = tiles_spread(step, true), usual = tiles_spread(step, false);
    const bool in_place = edges_correlation(step) > IN_PLACE,
               drifts = seen.drift > usual.drift + DRIFT_LIMIT;
    const bool repeats = !drifts && (in_place ? seen.mean < 2 * usual.mean : !isnan(seen.mean));
    diagnosis->next_view = VIEW_UV;
    diagnosis->suspects[SIDE_OBJECT] =
        IN_CAMERA | IN_UV | (drifts ? 0 : IN_MAP) | (repeats ? 0 : IN_BASIS);
    if (in_place && (drifts || seen.mean > 3 * usual.mean)) {
        finding_add(
            diagnosis, &measured_faults[FAULT_BASIS].fault,
            "the same bump leans differently in each tile, and no matrix on t and n says how");
        diagnosis->suspects[SIDE_OBJECT] = IN_BASIS;
        diagnosis->next_view = VIEW_TANGENT;
    }
}

void step_narrow(Comparison *comparison, const Port *pose, Diagnosis *diagnosis)
{
    const View view = comparison->scene.view;
    Stages *suspects = &diagnosis->suspects[SIDE_OBJECT];
    if (diagnosis->outline_fits && (view == VIEW_UV || view == VIEW_TANGENT)) {
        /* Nothing but the pose comes before these two steps. */
        const Fault *fault = &measured_faults[view == VIEW_UV ? FAULT_UV : FAULT_BASIS].fault;
        finding_add(diagnosis, fault, "%s differs, and no matrix says how",
                    view == VIEW_UV ? "uv" : "t")
            ->fault.other_stages = IN_CAMERA;
        *suspects = fault->stage | IN_CAMERA;
        return;
    }
    *suspects = view == VIEW_REFLECTION ? 2 * IN_REFLECTION - IN_CAMERA : IN_ANY;
    diagnosis->next_view = view == VIEW_REFLECTION ? VIEW_NORMAL
                           : view == VIEW_UV       ? VIEW_SHADED
                                                   : VIEW_UV;
    Step step = {0};
    if (view == VIEW_NORMAL && step_begin(comparison, pose, &step))
        normal_narrow(&step, diagnosis);
    step_end(&step);
}
