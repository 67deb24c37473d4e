/* A step's picture holds a vector or the uv itself. That is linear in what a port can get wrong, so
 * least squares gives what the port does, with no list and no search. */
#include <cglm/struct.h>

#include "check/least_squares.h"
#include "check/steps.h"

enum { SAMPLES = 4000, ROUNDS = 8 };

#define NEGLIGIBLE 0.04f   /* a weight, or an angle in radians, that the words leave out */
#define ALONG_WEIGHT 0.03f /* see vector_solve() */

/* The picture's vector is parallel to a weighted sum of a model's terms. Its uv is the fraction of
 * such a sum. The weights are the columns of matrices. */
typedef enum {
    MODEL_SLOPES,     /* N, from a matrix on the map's vector that keeps z apart from x and y */
    MODEL_MAP,        /* N, from a 3 x 4 matrix on the map's (x, y, z, 1) */
    MODEL_NO_BASIS,   /* N, from one matrix on the map's vector alone */
    MODEL_BASIS,      /* N, from a matrix on t and one on n */
    MODEL_TANGENT,    /* t, from a matrix on t */
    MODEL_REFLECTION, /* R, from a matrix on R */
    MODEL_VIEW,       /* R, from a 3 x 4 matrix on the position */
    MODEL_UV,         /* the uv, from a matrix on (u, v, 1) */
    MODEL_COUNT,
} Model;

static const struct {
    View view;
    int count;
    FaultName fault;
    const char *subject; /* the vector that the first matrix acts on */
} models[] = {
    {VIEW_NORMAL, 9, FAULT_MAP, NULL},
    {VIEW_NORMAL, 12, FAULT_MAP, NULL},
    {VIEW_NORMAL, 9, FAULT_BASIS, NULL},
    {VIEW_NORMAL, 19, FAULT_BASIS, "t"},
    {VIEW_TANGENT, 9, FAULT_BASIS, "t"},
    {VIEW_REFLECTION, 9, FAULT_REFLECTION, "R"},
    {VIEW_REFLECTION, 12, FAULT_REFLECTION, "the position"},
    {VIEW_UV, 9, FAULT_UV, NULL},
};

/* ---- Models ---- */

static Vector transformed(const float *m, Vector v)
{
    return (Vector){m[0], m[1], m[2]} * v[0] + (Vector){m[3], m[4], m[5]} * v[1] +
           (Vector){m[6], m[7], m[8]} * v[2];
}

/* The scale at which a matrix is as large as a rotation. */
static float matrix_scale(const float *m)
{
    float squares = 1e-12f;
    for (int i = 0; i < 9; i++)
        squares += m[i] * m[i];
    return sqrtf(squares / 3);
}

static Vector cross(Vector a, Vector b)
{
    return (Vector){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                    a[0] * b[1] - a[1] * b[0]};
}

static Vector mirrored(Vector ray, const Fragment *f)
{
    const Vector N =
        unit(f->bump[0] * f->basis[0] + f->bump[1] * f->basis[1] + f->bump[2] * f->basis[2]);
    return ray - 2 * dot(N, ray) * N;
}

static Vector subject_of(Model model, const Fragment *f)
{
    const Vector subjects[] = {f->bump,     f->bump,     f->bump,
                               f->basis[0], f->basis[0], mirrored(f->position, f),
                               f->position, f->uv};
    return subjects[model];
}

/* The shader normalises t and n, and b is their cross product. MODEL_BASIS takes all that from the
 * weights of the round before. */
static void terms_of(Model model, const float *weights, const Fragment *f, Vector *terms)
{
    const Vector subject = subject_of(model, f), axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int k = 0; k < 12; k++) {
        const Vector axis = model <= MODEL_MAP    ? f->basis[k % 3]
                            : model == MODEL_VIEW ? mirrored(axes[k % 3], f)
                                                  : axes[k % 3];
        const bool is_left_out = model == MODEL_SLOPES && (k % 3 == 2) != (k / 3 == 2);
        terms[k] = axis * (is_left_out ? 0 : k < 9 ? subject[k / 3] : 1);
    }
    if (model != MODEL_BASIS)
        return;
    const Vector t = transformed(weights, f->basis[0]) / matrix_scale(weights);
    const Vector n = transformed(weights + 9, f->basis[2]) / matrix_scale(weights + 9);
    for (int k = 0; k < 9; k++) {
        terms[k] *= f->bump[0] / (length(t) + 1e-3f);
        terms[9 + k] = axes[k % 3] * f->basis[2][k / 3] * f->bump[2] / (length(n) + 1e-3f);
    }
    terms[18] = unit(cross(n, t)) * f->bump[1] *
                copysignf(1, dot(cross(f->basis[2], f->basis[0]), f->basis[1]));
}

static Vector fraction(Vector v, float lowest)
{
    return (Vector){v[0] - floorf(v[0] - lowest), v[1] - floorf(v[1] - lowest), 0};
}

/* Tests the picture against the solution's colours. The ranges are the pose's. */
static bool solution_test(const Step *step, Model model, const float *weights)
{
    const Lattice lattice = step->check->fine->lattice;
    Cell *cells = step->check->fine->cells[SIDE_OBJECT];
    for (int i = 0; i < lattice.count; i++)
        cells[i].color = (Vector){0};
    for (const int *pixel = step->pixels; pixel < step->pixels + step->count; pixel++) {
        Vector terms[UNKNOWN_LIMIT];
        terms_of(model, weights, &step->fragments[*pixel], terms);
        const Vector sum = terms_sum(terms, weights, models[model].count);
        const Vector color =
            model == MODEL_UV ? fraction(sum, 0) : (unit(sum) + (Vector){1, 1, 1}) / 2;
        cells[lattice_cell_at(lattice, *pixel % lattice.width, *pixel / lattice.width)].color +=
            color * 255 / (float)(lattice.side * lattice.side);
    }
    ranges_move(step->check, SIDE_OBJECT, 1);
    return ranges_test(step->check, SIDE_OBJECT, false).explained;
}

/* ---- Solving ---- */

/* The sum must have no part across the picture's vector. A weak further equation
 * asks for length 1 along it, which rules out zero and the opposite direction. Each round
 * weighs the pixels by the angles that the round before has left. */
static void vector_solve(const Step *step, Model model, float *weights)
{
    const int count = models[model].count, stride = step->count / SAMPLES | 1;
    float usual = 1;
    for (int round = 0; round < ROUNDS; round++) {
        Equations equations = {.count = count};
        float angles = 0;
        for (int i = 0; i < step->count; i += stride) {
            const Vector seen = step_vector(step, step->pixels[i]);
            Vector terms[UNKNOWN_LIMIT];
            terms_of(model, weights, &step->fragments[step->pixels[i]], terms);
            const float angle = length(unit(terms_sum(terms, weights, count)) - seen);
            for (int k = 0; k < count; k++)
                terms[k] -= (1 - ALONG_WEIGHT) * dot(terms[k], seen) * seen;
            equations_add(&equations, terms, ALONG_WEIGHT * seen,
                          round ? robust_weight(angle, usual) : 1);
            angles += angle;
        }
        equations_solve(&equations, 0, weights);
        usual = angles * (float)stride / (float)step->count + 1e-3f;
    }
}

/* The picture has only the fraction of the uv. So the steps from pixel to pixel give the matrix,
 * a circular mean gives the offset, and the last rounds fit what is then left. */
static void uv_solve(const Step *step, float *weights)
{
    const int width = step->check->pixels.width;
    for (int round = 0; round < ROUNDS + 1; round++) {
        Equations equations = {.count = 9};
        Vector sines = {0}, cosines = {0};
        for (int i = 0; i < step->count; i += round < ROUNDS / 2 ? 1 : step->count / SAMPLES | 1) {
            const int pixel = step->pixels[i],
                      other = i / 4 % 2 ? pixel ^ 1 : (pixel / width ^ 1) * width + pixel % width;
            Fragment f = step->fragments[pixel];
            Vector seen = step_color(step, pixel), terms[UNKNOWN_LIMIT];
            if (round < ROUNDS / 2)
                f.uv -= step->fragments[other].uv, seen -= step_color(step, other);
            const Vector left = fraction(seen - transformed(weights, f.uv), -0.5f);
            terms_of(MODEL_UV, weights, &f, terms);
            if (round >= ROUNDS / 2 || length(f.uv) < 0.1f) /* not across a seam or a pole */
                equations_add(&equations, terms, left, robust_weight(length(left), 0.03f));
            for (int c = 0; round == ROUNDS / 2 && c < 2; c++)
                sines[c] += sinf(2 * GLM_PIf * left[c]), cosines[c] += cosf(2 * GLM_PIf * left[c]);
        }
        float change[9] = {[6] = atan2f(sines[0], cosines[0]) / (2 * GLM_PIf),
                           atan2f(sines[1], cosines[1]) / (2 * GLM_PIf)};
        if (round != ROUNDS / 2)
            equations_solve(&equations, 0, change);
        for (int k = 0; k < 9; k++)
            weights[k] = k < 6 ? weights[k] + change[k] : remainderf(weights[k] + change[k], 1);
    }
}

/* ---- Words ---- */

/* Appends a vector of so many rows. Column k of the matrix multiplies names[k]. */
static void formula_word(Finding *finding, const float *m, int rows, const char *names, float scale)
{
    for (int row = 0; row < rows; row++) {
        SAY(finding->how, row ? ", " : "(");
        bool first = true;
        for (int k = 0; names[k]; k++) {
            const float weight = m[3 * k + row] / scale;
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

/* Says what a matrix does to the model's subject, or with `of_n` to n, unless that is nothing. A
 * vector may keep to a plane, so matrices are compared by their effect. False if no words fit. */
static bool matrix_word(const Step *step, Model model, bool of_n, const float *m, Finding *finding)
{
    static const char *const words[] = {NULL, "is negated", "is still in object space",
                                        "is in world space", "is turned by the transposed matrix"};
    const Frame *frame = &step->check->uniforms.frame;
    const mat3s to_object = glms_mat4_pick3t(frame->model_view);
    const mat3s known[] = {
        GLMS_MAT3_IDENTITY, glms_mat3_scale(GLMS_MAT3_IDENTITY, -1), to_object,
        glms_mat3_mul((mat3s){{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}}, frame->reflection_to_cube),
        glms_mat3_mul(to_object, to_object)};
    const char *name = of_n ? "n" : models[model].subject, *comma = *finding->how ? "; " : "";
    for (int k = 0; k < 5; k++) {
        float sum = 0;
        for (int i = 0; i < step->count; i++) {
            const Fragment *f = &step->fragments[step->pixels[i]];
            const Vector v = of_n ? f->basis[2] : subject_of(model, f);
            sum += length(unit(transformed(m, v)) - unit(transformed((const float *)&known[k], v)));
        }
        if (sum < NEGLIGIBLE * (float)step->count && k > 0)
            SAY(finding->how, "%s%s %s", comma, name, words[k]);
        if (sum < NEGLIGIBLE * (float)step->count)
            return true;
    }
    SAY(finding->how, "%swhere %s should be (x, y, z), it is ", comma, name);
    formula_word(finding, m, 3, model == MODEL_VIEW ? "xyz1" : "xyz", matrix_scale(m));
    return false;
}

static bool is_exchange(const float *m, float scale)
{
    return fabsf(m[0]) + fabsf(m[4]) < NEGLIGIBLE * scale &&
           fminf(fabsf(m[1]), fabsf(m[3])) > NEGLIGIBLE * scale;
}

/* If x and y only have other signs and one strength, the port gets those faults by their names. */
static bool slopes_word(Check *check, const float *m, Finding *finding)
{
    const float z = fmaxf(fabsf(m[8]), 0.1f * matrix_scale(m)), x = m[0] / z, y = m[4] / z;
    const float strength = (fabsf(x) + fabsf(y)) / 2;
    Port port = check->object->port;
    port.forms[mistake_with(FLAW(IGNORE_BUMPS))] = strength < NEGLIGIBLE;
    port.forms[mistake_with(FLAW(NEGATE_X))] = x < -NEGLIGIBLE;
    port.forms[mistake_with(FLAW(NEGATE_Y))] = y < -NEGLIGIBLE;
    port.values[VALUE_BUMP] = strength < NEGLIGIBLE ? 0 : log2f(strength);
    const Residue residue = port_prove(check, SIDE_OBJECT, &port);
    if (residue.explained)
        *check->object = (SideReport){.port = port, .fit = FIT_EXACT, .residue = residue};
    SAY(finding->how, "%s (x, y, z) acts as ",
        is_exchange(m, z) ? "the map's x and y are exchanged, so" : "the map's");
    formula_word(finding, m, 3, "xyz", z);
    return residue.explained || is_exchange(m, z);
}

static void uv_word(vec2s tiles, const float *m, Finding *finding)
{
    const bool is_straight = fabsf(m[1]) + fabsf(m[3]) < NEGLIGIBLE;
    if (is_exchange(m, 1))
        SAY(finding->how, "u and v are exchanged: ");
    else if (is_straight && fabsf(fabsf(m[0]) - 1) + fabsf(fabsf(m[4]) - 1) > NEGLIGIBLE)
        SAY(finding->how,
            "the map is tiled %g x %g, not %g x %g: ", round(fabsf(m[0]) * tiles.x * 20.0) / 20,
            round(fabsf(m[4]) * tiles.y * 20.0) / 20, tiles.x, tiles.y);
    else if (is_straight && (m[0] < 0 || m[4] < 0))
        SAY(finding->how, "the map is %s: ", m[4] < 0 ? "upside down" : "mirrored");
    SAY(finding->how, "what belongs at (u, v) is read at ");
    formula_word(finding, m, 2, "uv1", 1);
}

/* Returns whether plain words fit. */
static bool solution_word(const Step *step, Model model, const float *m, Finding *finding)
{
    finding->fault = measured_faults[models[model].fault].fault;
    if (models[model].subject) {
        const bool has_words = matrix_word(step, model, false, m, finding);
        return (model != MODEL_BASIS || matrix_word(step, model, true, m + 9, finding)) &&
               has_words && *finding->how;
    }
    if (model == MODEL_SLOPES)
        return slopes_word(step->check, m, finding);
    if (model == MODEL_UV) {
        uv_word(step->check->scene.tiles, m, finding);
        return true;
    }
    SAY(finding->how, model == MODEL_MAP ? "the map's (x, y, z) acts as "
                                         : "t, b and n are not used: N is the map's ");
    formula_word(finding, m, 3, "xyz1", fmaxf(matrix_scale(m), matrix_scale(m + 3)));
    return model == MODEL_NO_BASIS;
}

/* The simplest model that explains the picture has the word. */
bool step_solve(Check *check, const Port *pose, Finding *finding)
{
    Step step;
    Port tested = *pose;
    port_test(check, SIDE_OBJECT, &tested);
    bool has_words = false;
    const bool has_pixels = step_begin(check, pose, &step);
    for (Model model = 0; has_pixels && model < MODEL_COUNT && !finding->fault.name; model++) {
        if (models[model].view != check->scene.view)
            continue;
        float weights[UNKNOWN_LIMIT] = {0};
        for (int i = 0; model == MODEL_BASIS && i < 9; i += 4)
            weights[i] = weights[9 + i] = 1;
        if (model == MODEL_UV)
            uv_solve(&step, weights);
        else
            vector_solve(&step, model, weights);
        has_words =
            solution_test(&step, model, weights) && solution_word(&step, model, weights, finding);
    }
    step_end(&step);
    return has_words;
}
