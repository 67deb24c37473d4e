#include "check/search.h"

#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "check/least_squares.h"

enum { FAULT_LIMIT = 6 };

/* the share of the error that a fault must remove to be tried further */
#define FAULT_PRICE 0.03f
#define STEP_LIMIT 8.0f /* in one round of least squares, in units of a value's step */

/* ---- Numbers: Levenberg and Marquardt's method ---- */

typedef struct {
    Objective objective;
    int count;
    Value values[VALUE_COUNT];
} Unknowns;

static Port port_moved(const Unknowns *unknowns, const Port *port, const float *steps, float factor)
{
    static const float level_steps[LEVEL_COUNT] = {2, 1, 0.5f, 0.25f};
    Port moved = *port;
    for (int k = 0; k < unknowns->count; k++) {
        const Value value = unknowns->values[k];
        const ValueLimits *limits = &value_limits[value];
        const float to = port->values[value] +
                         steps[k] * factor * limits->step * level_steps[unknowns->objective.level];
        moved.values[value] =
            value == VALUE_YAW ? remainderf(to, 360) : glm_clamp(to, -limits->most, limits->most);
    }
    return moved;
}

/* Slopes are central differences. `slopes` has a plane of cells for each unknown. A cell that some
 * trial does not compare gets NaN, and is left out. */
static Equations equations_of(const Unknowns *unknowns, const Port *port, vec3s *slopes)
{
    const Grid *grid = objective_grid(unknowns->objective);
    const int cells = lattice_cells(grid->lattice), count = unknowns->count;
    memset(slopes, 0, (size_t)cells * count * sizeof *slopes);
    for (int trial = 0; trial < 2 * count; trial++) {
        float steps[VALUE_COUNT] = {0};
        const float sign = steps[trial / 2] = trial % 2 ? 1 : -1;
        const Port moved = port_moved(unknowns, port, steps, 1);
        objective_error(unknowns->objective, &moved);
        vec3s *plane = slopes + (size_t)(trial / 2) * cells;
        for (int i = 0; i < cells; i++)
            plane[i] = glms_vec3_muladds(grid->residuals[i], grid->compared[i] ? -sign / 2 : NAN,
                                         plane[i]);
    }

    objective_error(unknowns->objective, port);
    float usual = 1e-3f, compared = 1;
    for (int i = 0; i < cells; i++) {
        usual += grid->compared[i] ? color_length(grid->residuals[i]) : 0;
        compared += (float)(grid->compared[i] && grid->residuals[i].x != 0);
    }
    Equations equations = {.count = count};
    for (int i = 0; i < cells; i++) {
        const float weight = robust_weight(color_length(grid->residuals[i]), 2 * usual / compared);
        for (int c = 0; grid->compared[i] && c < 3; c++) {
            float terms[VALUE_COUNT], sum = 0;
            for (int k = 0; k < count; k++)
                sum += terms[k] = slopes[(size_t)k * cells + i].raw[c];
            if (!isnan(sum))
                equations_add(&equations, terms, grid->residuals[i].raw[c], weight);
        }
    }
    return equations;
}

/* Noise in the slopes makes a step too short, so a good step is tried at twice its length too. */
static float step_take(const Unknowns *unknowns, const Equations *equations, float error,
                       Port *port)
{
    const Port start = *port;
    float damping = 0.001f, factor = 1;
    for (int attempt = 0; attempt < 4; attempt++) {
        float steps[VALUE_COUNT], longest = STEP_LIMIT;
        equations_solve(equations, damping, steps);
        for (int k = 0; k < unknowns->count; k++)
            longest = fmaxf(longest, fabsf(steps[k]));
        const Port moved = port_moved(unknowns, &start, steps, factor * STEP_LIMIT / longest);
        const float tried = objective_error(unknowns->objective, &moved);
        if (tried < error) {
            error = tried;
            *port = moved;
            factor *= 2;
        } else if (factor > 1 || damping > 0.1f) {
            break;
        } else {
            damping = 1;
        }
    }
    return error;
}

float values_fit(Objective objective, Port *port, Values values, int rounds)
{
    Unknowns unknowns = {.objective = objective};
    for (Value value = 0; value < VALUE_COUNT; value++)
        if (values >> value & 1 && value != VALUE_BLUR) /* which is a whole number */
            unknowns.values[unknowns.count++] = value;
    float error = objective_error(objective, port);
    if (unknowns.count == 0)
        return error;

    const int cells = lattice_cells(objective_grid(objective)->lattice);
    vec3s *slopes = comparison_alloc(objective.comparison, cells * unknowns.count, sizeof *slopes);
    for (float before = INFINITY; slopes && rounds > 0 && error < 0.98f * before; rounds--) {
        before = error;
        const Equations equations = equations_of(&unknowns, port, slopes);
        error = step_take(&unknowns, &equations, error, port);
    }
    free(slopes);
    return error;
}

/* ---- Mistakes ---- */

/* About 1 for each fault. Of two ports that draw one picture, the likelier gets less: a mistake
 * comes before a wrong number, and an earlier row before a later one. A fault of the
 * background counts only if the object lacks it. */
static float port_complexity(const Port *port, const Comparison *comparison)
{
    const FaultSet faults = port_faults(port, comparison);
    float sum = port->basis == BASIS_OF_MESH ? 0 : 0.5f;
    for (int bit = 0; bit < SET_SIZE; bit++)
        if (comparison->room_faults >> bit & 1)
            sum += (float)!(faults >> bit & 1);
        else if (faults >> bit & 1)
            sum += bit < MISTAKE_COUNT
                       ? 1 + 0.3f * (float)(port->forms[bit] - 1) + 0.002f * (float)bit
                       : 2;

    /* But engines often differ by right angles. */
    const float yaw = port->values[VALUE_YAW];
    return sum - (fabsf(yaw) > 45 && fabsf(remainderf(yaw, 90)) < 2 ? 1.0f : 0);
}

/* Whether least squares would bring them together. */
static bool ports_near(const Port *a, const Port *b)
{
    bool near = memcmp(a->forms, b->forms, sizeof a->forms) == 0 && a->basis == b->basis;
    for (Value value = 0; value < VALUE_COUNT; value++)
        near = near && fabsf(a->values[value] - b->values[value]) < 2 * value_limits[value].step;
    return near;
}

static void beam_insert(Beam *beam, const Port *port, float error)
{
    /* A pattern keeps much noise that no fault explains, so there a true fault removes less. */
    const float price = beam->objective.metric == METRIC_COLORS ? 2 * FAULT_PRICE : FAULT_PRICE;
    const float cost = error * expf(price * port_complexity(port, beam->objective.comparison));
    int place = 0; /* of the candidate that makes way */
    while (place < beam->count && !ports_near(port, &beam->best[place].port))
        place++;
    place -= place == BEAM_WIDTH;
    if (place < beam->count && !(cost < beam->best[place].cost))
        return;
    beam->count += place == beam->count;
    for (; place > 0 && cost < beam->best[place - 1].cost; place--)
        beam->best[place] = beam->best[place - 1];
    beam->best[place] = (Candidate){*port, cost};
}

void beam_offer(Beam *beam, const Port *port)
{
    beam_insert(beam, port, objective_error(beam->objective, port));
}

void beam_offer_forms(Beam *beam, const Port *port, Flaws flaws, Values values)
{
    const Objective objective = beam->objective;
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        const Mistake *mistake = &catalogue[row];
        if (!mistake_applies(mistake, objective.comparison->scene.technique) ||
            (objective.side == SIDE_BACKGROUND && mistake->reach == REACH_OBJECT))
            continue;
        for (int form = 1; mistake->forms[form - 1].how; form++) {
            if (!(mistake->forms[form - 1].flaws & flaws))
                continue;
            Port trial = *port;
            trial.forms[row] = (uint8_t)(port->forms[row] == form ? 0 : form);
            const float error = values_fit(objective, &trial, values, 2);
            beam_insert(beam, &trial, error);
        }
    }
}

bool beam_expand(Beam *beam, int width, Flaws flaws, Values values)
{
    const Beam old = *beam;
    for (int i = 0; i < old.count && i < width; i++)
        beam_offer_forms(beam, &old.best[i].port, flaws, values);
    return beam->best[0].cost < (1 - FAULT_PRICE / 2) * old.best[0].cost;
}

Beam beam_refine(const Beam *beam, Objective objective, int width, Values values, Values if_wrong)
{
    Beam refined = {.objective = objective};
    for (int i = 0; i < beam->count && i < width; i++) {
        Port port = beam->best[i].port;
        const Values wrong = port_wrong_values(&port, objective.comparison);
        Values fitted = values;
        for (int number = 0; number < NUMBER_COUNT; number++)
            if (measured_faults[number].values & wrong)
                fitted |= measured_faults[number].values & if_wrong;
        beam_offer(&refined, &port);
        const float error = values_fit(objective, &port, fitted, 4);
        beam_insert(&refined, &port, error);
    }
    return refined;
}

/* ---- Proof ---- */

static Values values_in_use(const Port *port)
{
    Values used = 0;
    for (Value value = 0; value < VALUE_COUNT; value++)
        used |= (Values)(port->values[value] != 0) << value;
    return used;
}

void port_prune(Comparison *comparison, Side side, Metric metric, Port *port)
{
    const Objective fine = {comparison, side, LEVEL_FINE, metric};
    const bool exact = metric == METRIC_COLORS;
    float error = objective_error(fine, port);
    for (int bit = SET_SIZE - 1; bit >= 0; bit--) {
        if (!(port_faults(port, comparison) >> bit & 1))
            continue;
        Port rest = port_without_fault(port, bit);
        if (objective_error(fine, &rest) > CLEAR_GAIN * CLEAR_GAIN * error)
            continue;
        values_fit(fine, &rest, values_in_use(&rest) & ~POSE_VALUES, 1);
        const bool passes = exact && port_test(comparison, side, &rest).explained;
        const float without = objective_error(fine, &rest);
        if (without < (passes ? CLEAR_GAIN : FAULT_GAIN) * error) {
            *port = rest;
            error = without;
        }
    }
}

bool port_is_plausible(const Port *port, const Comparison *comparison)
{
    /* An exposure and a gamma, with other faults in the colours, can stand in for any curve. */
    const Values wrong = port_wrong_values(port, comparison);
    const bool is_toned =
        (wrong & MATERIAL_VALUES) || (port_flaws(port) & FLAWS_FROM(DECODE_TEXTURES, ENCODE_GAMMA));
    bool plausible = __builtin_popcountll(port_faults(port, comparison)) <= FAULT_LIMIT &&
                     (!(is_toned && (wrong & TONE_VALUES)) ||
                      comparison->room_faults >> (MISTAKE_COUNT + FAULT_TONE) & 1);
    for (Value value = 0; value < VALUE_COUNT; value++)
        plausible = plausible && fabsf(port->values[value]) < value_limits[value].most;
    return plausible;
}

Residue port_prove(Comparison *comparison, Side side, Port *port)
{
    /* A value that is within its limit is most likely noise of the smaller levels. */
    const Objective fine = {comparison, side, LEVEL_FINE, METRIC_COLORS};
    const Values kept = port_wrong_values(port, comparison) | comparison->free_values;
    const Port rounded = port_without(port, 0, ~kept);
    if (objective_error(fine, &rounded) < FAULT_GAIN * objective_error(fine, port))
        *port = rounded;

    Residue residue = port_test(comparison, side, port);
    if (residue.mean > 2 * residue.tolerance)
        return residue; /* no small change would mend this */
    values_fit(fine, port, values_in_use(port), 2);
    port_prune(comparison, side, METRIC_COLORS, port);
    residue = port_test(comparison, side, port);
    residue.explained =
        residue.explained && residue.cells >= FEWEST_CELLS && port_is_plausible(port, comparison);
    return residue;
}
