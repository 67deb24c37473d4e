/* Finds the other faults that would give the same picture: beside those that were found, which the
 * scene then hides, or in place of one of them. */
#include <string.h>

#include "check/diagnosis.h"

/* A port whose error at LEVEL_COARSE is this much larger needs no closer look. */
#define COARSE_LIMIT 1.5f

typedef struct {
    Comparison *comparison;
    Diagnosis *diagnosis;
    bool counts[SIDE_COUNT];     /* the side is explained */
    FaultSet faults[SIDE_COUNT]; /* these three are of the diagnosis's ports */
    float coarse_errors[SIDE_COUNT], errors[SIDE_COUNT];
    FaultSet tied; /* the mistakes that have been listed */
} Ties;

static float error_of(const Ties *ties, Side side, Level level, const Port *port)
{
    const bool exact = ties->diagnosis->fits[side] == FIT_EXACT;
    return objective_error(
        (Objective){ties->comparison, side, level, exact ? METRIC_COLORS : METRIC_PATTERN}, port);
}

/* The other ports' error as a multiple of the diagnosis's, or infinity if they draw a picture that
 * the diagnosis's ports do not explain. */
static float others_compare(const Ties *ties, const Port others[SIDE_COUNT])
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (ties->counts[side] && error_of(ties, side, LEVEL_COARSE, &others[side]) >
                                      COARSE_LIMIT * ties->coarse_errors[side])
            return INFINITY;
    float ratio = 1;
    for (int side = SIDE_OBJECT; side >= 0; side--) {
        if (!ties->counts[side])
            continue;
        ratio *= error_of(ties, side, LEVEL_FINE, &others[side]) / ties->errors[side];
        if (!ranges_test(ties->comparison, side, true).explained)
            return INFINITY;
    }
    return ratio;
}

/* Tries one form of a mistake in place of the fault `old`, or with -1 beside all. Returns true if
 * the ports have changed: to a mistake that fits clearly better, or a likelier one that fits as
 * well. */
static bool form_try(Ties *ties, int row, int form, int old)
{
    Diagnosis *diagnosis = ties->diagnosis;
    const bool is_shared = catalogue[row].forms[form - 1].flaws & (POSE_FLAWS | FACE_FLAWS);
    const bool is_likelier =
        row < old && (old < MISTAKE_COUNT || old == MISTAKE_COUNT + FAULT_TONE);
    Port others[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Port *port = &diagnosis->ports[side];
        const bool had_old = old >= 0 && ties->faults[side] >> old & 1;
        others[side] = had_old ? port_without_fault(port, old) : *port;
        if (ties->counts[side] && (side == SIDE_OBJECT || catalogue[row].reach == REACH_BOTH) &&
            (old < 0 || had_old || is_shared))
            others[side].forms[row] = (uint8_t)form;
    }
    const float ratio = others_compare(ties, others);
    if (ratio < 1 / CLEAR_GAIN || (is_likelier && ratio < FAULT_GAIN)) {
        memcpy(diagnosis->ports, others, sizeof others);
        return true;
    }
    if (ratio >= CLEAR_GAIN)
        return false;
    ties->tied |= (FaultSet)1 << row;
    if (old < 0 && ties->counts[SIDE_OBJECT])
        diagnosis->hidden |= (FaultSet)1 << row;
    if (old >= 0 && diagnosis->alternative_count < ALTERNATIVE_LIMIT)
        diagnosis->alternatives[diagnosis->alternative_count++] =
            (ties->faults[0] | ties->faults[1]) ^ (FaultSet)1 << old ^ (FaultSet)1 << row;
    return false;
}

/* Returns true if the ports have changed. */
static bool mistakes_try(Ties *ties)
{
    Diagnosis *diagnosis = ties->diagnosis;
    diagnosis->hidden = ties->tied = 0;
    diagnosis->alternative_count = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Port *port = &diagnosis->ports[side];
        if (!ties->counts[side])
            continue;
        ranges_draw(ties->comparison, side, port);
        ties->faults[side] = port_faults(port, ties->comparison);
        ties->coarse_errors[side] = error_of(ties, side, LEVEL_COARSE, port);
        ties->errors[side] = error_of(ties, side, LEVEL_FINE, port);
    }
    const FaultSet found = ties->faults[0] | ties->faults[1];
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        const Mistake *mistake = &catalogue[row];
        if ((found >> row & 1) || !mistake_applies(mistake, ties->comparison->scene.technique) ||
            (mistake->reach == REACH_OBJECT && !ties->counts[SIDE_OBJECT]))
            continue;
        for (int old = -1; old < SET_SIZE; old++)
            for (int form = 1; mistake->forms[form - 1].how && !(ties->tied >> row & 1); form++)
                if ((old < 0 ? form == 1 : found >> old & 1) && form_try(ties, row, form, old))
                    return true;
    }
    return false;
}

void ties_find(Comparison *comparison, Diagnosis *diagnosis)
{
    Ties ties = {.comparison = comparison,
                 .diagnosis = diagnosis,
                 .counts = {diagnosis->room_shows, diagnosis->fits[SIDE_OBJECT] >= FIT_PATTERN}};
    if (ties.counts[SIDE_BACKGROUND] || ties.counts[SIDE_OBJECT])
        for (int round = 0; round < 4 && mistakes_try(&ties);)
            round++;
}
