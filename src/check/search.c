/* Looks for a port that draws the picture: numbers by least squares, mistakes by a beam search. */
#include <stdlib.h>
#include <string.h>

#include "check/diagnosis.h"
#include "check/least_squares.h"

enum { FAULT_LIMIT = 6 };

#define FAULT_PRICE 0.03f /* the share of a pattern's error that a fault must remove */
#define STEP_LIMIT 8.0f   /* in one round of least squares, in units of a value's step */

Values port_wrong_values(const Check *check, const Port *port)
{
    Values wrong = 0;
    for (Value value = 0; value < VALUE_COUNT; value++) {
        const ValueLimits *limits = &value_limits[value];
        const float pixel = limits->per_pixel / (float)check->scene.height;
        const bool is_strict = check->is_strict && STRICT_VALUES >> value & 1;
        const float limit = is_strict ? STRICT_PIXELS * pixel : limits->limit + pixel;
        wrong |= (Values)(fabsf(port->values[value]) > limit) << value;
    }
    return wrong & ~check->report->crop_values;
}

FaultSet port_faults(const Check *check, const Port *port)
{
    const Values wrong = port_wrong_values(check, port);
    FaultSet set = 0;
    for (int bit = 0; bit < SET_SIZE; bit++)
        if (bit < MISTAKE_COUNT ? port->forms[bit]
                                : wrong & measured_faults[bit - MISTAKE_COUNT].values)
            set |= (FaultSet)1 << bit;
    return set;
}

/* ---- Numbers: Levenberg and Marquardt's method ---- */

/* `steps` has an item for each of these values. */
static Port port_moved(Port port, Level level, Values values, const float *steps, float factor)
{
    for (Value value = 0; value < VALUE_COUNT; value++) {
        if (!(values >> value & 1))
            continue;
        const ValueLimits *limits = &value_limits[value];
        const float to = port.values[value] +
                         *steps++ * factor * ldexpf(limits->step, LEVEL_COARSE - (int)level);
        port.values[value] = value == VALUE_YAW ? remainderf(to, 360)
                                                : fminf(fmaxf(to, -limits->most), limits->most);
    }
    return port;
}

/* Slopes are central differences. A cell that some trial does not compare gets NaN for a slope. */
static void equations_fill(Objective objective, const Port *port, Values values,
                           Equations *equations)
{
    const Grid *grid = &objective.check->grids[objective.level];
    const int cells = grid->lattice.count, count = equations->count;
    Vector *slopes = check_alloc(objective.check, cells * count, sizeof *slopes);
    for (int trial = 0; slopes && trial < 2 * count; trial++) {
        float steps[VALUE_COUNT] = {0};
        const float sign = steps[trial / 2] = trial % 2 ? 1 : -1;
        const Port moved = port_moved(*port, objective.level, values, steps, 1);
        objective_error(objective, &moved);
        for (int i = 0; i < cells; i++)
            slopes[i * count + trial / 2] -=
                grid->residuals[i] * (grid->compared[i] ? sign / 2 : NAN);
    }

    objective_error(objective, port);
    float sum = 1e-3f, compared = 1;
    for (int i = 0; i < cells; i++)
        if (grid->compared[i] && grid->residuals[i][0] != 0)
            sum += length(grid->residuals[i]), compared++;
    for (int i = 0; slopes && i < cells; i++)
        if (grid->compared[i])
            equations_add(equations, slopes + (size_t)i * count, grid->residuals[i],
                          robust_weight(length(grid->residuals[i]), 2 * sum / compared));
    free(slopes);
}

/* Noise in the slopes makes a step too short, so a good step is tried at twice its length too. */
float values_fit(Objective objective, Port *port, Values values, int rounds)
{
    /* The blur is a whole number, and the background gives the field of view more exactly. */
    const bool has_fov = objective.check->shared_faults >> (MISTAKE_COUNT + FAULT_FOV) & 1;
    values &= ~(VALUE(BLUR) | (has_fov ? VALUE(FOV) : 0));
    float error = objective_error(objective, port);
    for (float before = INFINITY; values && rounds > 0 && error < 0.98f * before; rounds--) {
        const Port start = *port;
        Equations equations = {.count = __builtin_popcount(values)};
        equations_fill(objective, port, values, &equations);
        before = error;
        float damping = 0.001f, factor = 1;
        for (int attempt = 0; attempt < 4; attempt++) {
            float steps[VALUE_COUNT], longest = STEP_LIMIT;
            equations_solve(&equations, damping, steps);
            for (int k = 0; k < equations.count; k++)
                longest = fmaxf(longest, fabsf(steps[k]));
            const Port moved =
                port_moved(start, objective.level, values, steps, factor * STEP_LIMIT / longest);
            const float tried = objective_error(objective, &moved);
            if (tried < error)
                error = tried, *port = moved, factor *= 2;
            else if (factor > 1 || attempt > 0)
                break;
            else
                damping = 1;
        }
    }
    return error;
}

/* ---- Mistakes ---- */

/* About 1 for each fault. Of two ports that draw one picture, the likelier gets less: a mistake
 * comes before a wrong number, and an earlier row or form before a later one. A fault of the
 * background counts only if the object lacks it. And engines often differ by right angles. */
static float port_complexity(const Check *check, const Port *port)
{
    const FaultSet faults = port_faults(check, port);
    const float yaw = port->values[VALUE_YAW];
    float sum = port->basis == BASIS_OF_MESH ? 0 : 0.5f;
    for (int bit = 0; bit < SET_SIZE; bit++) {
        if (check->shared_faults >> bit & 1)
            sum += faults >> bit & 1 ? 0 : 1.0f;
        else if (faults >> bit & 1)
            sum += bit < MISTAKE_COUNT ? 0.7f + 0.3f * (float)port->forms[bit] + 0.002f * (float)bit
                                       : 2;
    }
    return sum - (fabsf(yaw) > 45 && fabsf(remainderf(yaw, 90)) < 2 ? 1.0f : 0);
}

/* Whether least squares would bring them together. */
static bool ports_near(const Port *a, const Port *b)
{
    bool near = memcmp(a->forms, b->forms, sizeof a->forms) == 0 && a->basis == b->basis;
    for (Value value = 0; value < VALUE_COUNT; value++)
        near &= fabsf(a->values[value] - b->values[value]) < 2 * value_limits[value].step;
    return near;
}

void beam_offer(Beam *beam, Port port, Values values)
{
    /* The colours keep less noise than a pattern does, so there a true fault removes more. */
    const float price = beam->objective.metric == METRIC_COLORS ? 2 * FAULT_PRICE : FAULT_PRICE;
    const float error = values_fit(beam->objective, &port, values, 4);
    const float cost = error * expf(price * port_complexity(beam->objective.check, &port));
    int place = 0; /* of the port that makes way */
    while (place < beam->count && !ports_near(&port, &beam->ports[place]))
        place++;
    place -= place == BEAM_WIDTH;
    if (place < beam->count && !(cost < beam->costs[place]))
        return;
    beam->count += place == beam->count;
    for (; place > 0 && cost < beam->costs[place - 1]; place--)
        beam->ports[place] = beam->ports[place - 1], beam->costs[place] = beam->costs[place - 1];
    beam->ports[place] = port, beam->costs[place] = cost;
}

void beam_offer_forms(Beam *beam, Port port, Flaws flaws, Values values)
{
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        const Mistake *mistake = &catalogue[row];
        for (int form = 1; mistake->forms[form - 1].how; form++) {
            Port trial = port;
            trial.forms[row] = (uint8_t)(port.forms[row] == form ? 0 : form);
            if ((mistake->forms[form - 1].flaws & flaws) &&
                mistake_applies(mistake, beam->objective.check->scene.technique))
                beam_offer(beam, trial, values);
        }
    }
}

void beam_expand(Beam *beam, int width, Flaws flaws)
{
    const Beam old = *beam;
    for (int i = 0; i < old.count && i < width; i++)
        beam_offer_forms(beam, old.ports[i], flaws, 0);
}

void beam_refine(Beam *beam, Level level, Metric metric, int width, Values values, Values if_wrong)
{
    const Beam old = *beam;
    if (level != old.objective.level || metric != old.objective.metric)
        *beam = (Beam){.objective = {old.objective.check, old.objective.side, level, metric}};
    for (int i = 0; i < old.count && i < width; i++) {
        const FaultSet faults = port_faults(old.objective.check, &old.ports[i]);
        Values fitted = values;
        for (int number = 0; number < NUMBER_COUNT; number++)
            fitted |= faults >> (MISTAKE_COUNT + number) & 1
                          ? measured_faults[number].values & if_wrong
                          : 0;
        beam_offer(beam, old.ports[i], 0);
        beam_offer(beam, old.ports[i], fitted);
    }
}

/* ---- Proof ---- */

/* A value that is within its limit is most likely noise, or makes up for a false fault. */
static Port port_rounded(Objective objective, Port port)
{
    const Check *check = objective.check;
    const Port rounded =
        port_without(&port, 0, ~(port_wrong_values(check, &port) | check->report->crop_values));
    return objective_error(objective, &rounded) < FAULT_GAIN * objective_error(objective, &port)
               ? rounded
               : port;
}

bool port_prune(Check *check, Side side, Metric metric, Port *port)
{
    const Objective fine = {check, side, LEVEL_FINE, metric};
    float error = objective_error(fine, port);
    for (int bit = SET_SIZE - 1; bit >= 0; bit--) {
        if (!(port_faults(check, port) >> bit & 1))
            continue;
        Port rest = port_rounded(fine, port_without_fault(port, bit));
        if (objective_error(fine, &rest) > 2 * CLEAR_GAIN * error)
            continue;
        values_fit(fine, &rest, port_wrong_values(check, &rest) & ~POSE_VALUES, 1);
        const bool passes = metric == METRIC_COLORS && port_test(check, side, &rest).explained;
        const float without = objective_error(fine, &rest);
        if (without < (passes ? CLEAR_GAIN : FAULT_GAIN) * error)
            *port = rest, error = without;
    }
    bool plausible = __builtin_popcountll(port_faults(check, port)) <= FAULT_LIMIT;
    for (Value value = 0; value < VALUE_COUNT; value++)
        plausible &= fabsf(port->values[value]) < 0.9f * value_limits[value].most;
    return plausible;
}

Residue port_prove(Check *check, Side side, Port *port)
{
    const Objective fine = {check, side, LEVEL_FINE, METRIC_COLORS};
    const Values kept = port_wrong_values(check, port) | check->report->crop_values;
    *port = port_rounded(fine, *port);
    Residue residue = port_test(check, side, port);
    if (residue.mean > 2 * residue.tolerance)
        return residue; /* no small change would mend this */
    Values used = 0;
    for (Value value = 0; value < VALUE_COUNT; value++)
        used |= (Values)(port->values[value] != 0) << value;
    values_fit(fine, port, residue.explained ? kept : used, 2);
    const bool plausible = port_prune(check, side, METRIC_COLORS, port);
    residue = port_test(check, side, port);
    residue.explained &= plausible && residue.cells >= FEWEST_CELLS;
    return residue;
}
