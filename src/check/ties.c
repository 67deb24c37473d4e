/* Finds the other faults that would give the same picture: beside those that were found, which the
 * scene then hides, or in place of one of them. */
#include "check/diagnosis.h"

/* A port whose error at LEVEL_COARSE is this much larger needs no closer look. */
#define COARSE_LIMIT 1.5f

enum { SYMMETRY_SAMPLES = 256 };

typedef struct {
    Check *check;
    bool counts[SIDE_COUNT];               /* the side is explained */
    float errors[SIDE_COUNT][LEVEL_COUNT]; /* of the report's ports */
    FaultSet found, listed;
} Ties;

static float error_of(const Ties *ties, Side side, Level level, const Port *port)
{
    const bool exact = ties->check->report->sides[side].fit == FIT_EXACT;
    return objective_error(
        (Objective){ties->check, side, level, exact ? METRIC_COLORS : METRIC_PATTERN}, port);
}

/* Tries one form of a mistake in place of the fault `old`, or with -1 beside all. Returns true if
 * the ports change: to a mistake that fits clearly better, or a likelier one that fits as well. */
static bool form_try(Ties *ties, int row, int form, int old)
{
    Report *report = ties->check->report;
    const bool is_shared =
        old < 0 || (catalogue[row].forms[form - 1].flaws & (POSE_FLAWS | FACE_FLAWS));
    Port others[SIDE_COUNT] = {report->sides[0].port, report->sides[1].port};
    float ratio = 1;
    for (int side = SIDE_OBJECT; side >= 0; side--) {
        const bool had_old = old >= 0 && port_faults(ties->check, &others[side]) >> old & 1;
        if (!ties->counts[side])
            continue;
        if (had_old)
            others[side] = port_without_fault(&others[side], old);
        if ((side == SIDE_OBJECT || catalogue[row].reach == REACH_BOTH) && (had_old || is_shared))
            others[side].forms[row] = (uint8_t)form;
        const float *errors = ties->errors[side];
        if (error_of(ties, side, LEVEL_COARSE, &others[side]) > COARSE_LIMIT * errors[LEVEL_COARSE])
            return false;
        ratio *= error_of(ties, side, LEVEL_FINE, &others[side]) / errors[LEVEL_FINE];
        if (ratio >= CLEAR_GAIN || !ranges_test(ties->check, side, true).explained)
            return false;
    }
    if (ratio < 1 / CLEAR_GAIN || (row < old && old < MISTAKE_COUNT && ratio < FAULT_GAIN)) {
        report->sides[0].port = others[0], report->sides[1].port = others[1];
        return true;
    }
    const FaultSet bit = (FaultSet)1 << row;
    ties->listed |= bit;
    report->hidden |= old < 0 && ties->counts[SIDE_OBJECT] ? bit : 0;
    if (old >= 0 && report->alternative_count < ALTERNATIVE_LIMIT)
        report->alternatives[report->alternative_count++] = ties->found ^ (FaultSet)1 << old ^ bit;
    return false;
}

/* Returns true if the ports have changed. */
static bool mistakes_try(Check *check)
{
    Ties ties = {.check = check, .counts = {check->room_shows, check->object->fit >= FIT_PATTERN}};
    check->report->hidden = check->report->alternative_count = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Port *port = &check->report->sides[side].port;
        if (!ties.counts[side])
            continue;
        Port tested = *port; /* an exact port keeps the rounding that was fitted to it */
        port_test(check, side, check->report->sides[side].fit == FIT_EXACT ? &tested : port);
        ties.listed = ties.found |= port_faults(check, port);
        ties.errors[side][LEVEL_COARSE] = error_of(&ties, side, LEVEL_COARSE, port);
        ties.errors[side][LEVEL_FINE] = error_of(&ties, side, LEVEL_FINE, port);
    }
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        const Mistake *mistake = &catalogue[row];
        if (!mistake_applies(mistake, check->scene.technique) ||
            !(ties.counts[SIDE_OBJECT] || (ties.counts[0] && mistake->reach == REACH_BOTH)))
            continue;
        for (int old = -1; old < SET_SIZE; old++)
            for (int form = 1; mistake->forms[form - 1].how && !(ties.listed >> row & 1); form++)
                if ((old < 0 ? form == 1 : ties.found >> old & 1) &&
                    form_try(&ties, row, form, old))
                    return true;
    }
    return false;
}

/* Whether the map's z stays the same when u is mirrored, when v is, or when they are exchanged. */
static bool map_is_symmetric(const Image *map)
{
    Vector differences = {0};
    for (int i = 0; i < SYMMETRY_SAMPLES; i++) {
        const int x = i * 61 % map->width, y = i * map->height / SYMMETRY_SAMPLES;
        const int places[4][2] = {{map->width - 1 - x, y},
                                  {x, map->height - 1 - y},
                                  {y % map->width, x % map->height},
                                  {x, y}};
        float normals[4][3];
        for (int k = 0; k < 4; k++)
            image_get_span(map, places[k][0], places[k][1], 1, 3, normals[k]);
        for (int k = 0; k < 3; k++)
            differences[k] += fabsf(normals[k][2] - normals[3][2]) / (1.001f - normals[3][2]);
    }
    return fminf(fminf(differences[0], differences[1]), differences[2]) < 0.1f * SYMMETRY_SAMPLES;
}

void symmetries_note(Check *check)
{
    Report *report = check->report;
    const Texture *map = check->scene.parts[0].normal_map;
    for (Finding *f = report->findings; f < report->findings + report->finding_count; f++)
        if (f->fault.stage == IN_MAP && (f->fault.other_stages & (IN_UV | IN_BASIS)) == IN_BASIS &&
            map_is_symmetric(&map->images[0][0])) {
            f->fault.other_stages |= IN_UV;
            SAY(f->how, "; the map is symmetric, so a mirrored or turned uv can look the same");
        }
}

void ties_find(Check *check)
{
    for (int round = 0; round < 4 && mistakes_try(check);)
        round++;
}
