/* Small changes to a guess: one mistake more or less, a number put right, the other side's faults.
 * They mend what the search got wrong while other faults were still in the way. */
#include <string.h>

#include "check/descent.h"
#include "check/fit.h"
#include "check/measures.h"
#include "check/shortlist.h"

enum { CHANGE_LIMIT = 6 };

#define DETAIL_FLAWS FLAWS_FROM(INVERT_RED, LIGHT_FROM_CENTRE)

/* The values that may have stood in for these flaws. */
static Values values_like(Flaws flaws, Side side)
{
    const Values yaw = flaws & (REFLECTION_FLAWS | FACE_FLAWS) ? VALUE(BACKGROUND_YAW) << side : 0;
    if (side == SIDE_BACKGROUND)
        return yaw | (flaws & COLOR_FLAWS ? BACKGROUND_TONE_VALUES : 0);
    return yaw | (flaws & POSE_FLAWS ? TURN_VALUES : 0) | (flaws & BUMP_FLAWS ? VALUE(BUMP) : 0) |
           (flaws & COLOR_FLAWS ? VALUE(OBJECT_GAMMA) | LIGHT_VALUES : 0) |
           (flaws & LIGHT_FLAWS ? LAMP_VALUES | LIGHT_VALUES : 0);
}

static void forms_offer(Shortlist *list, const Port *port, Side side, Flaws flaws)
{
    const Task *task = &list->lens.judge->task;
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        const Mistake *mistake = &catalogue[row];
        if (!mistake_applies(mistake, task->frame.technique) ||
            (side == SIDE_BACKGROUND && mistake->reach == REACH_OBJECT))
            continue;
        for (int form = 0; mistake->forms[form].how; form++) {
            const Flaws own = mistake->forms[form].flaws;
            if (!(own & flaws) && (list->lens.scale < SCALE_FINE || !port->forms[side][row]))
                continue;
            Port trial = *port;
            trial.forms[side][row] = (uint8_t)(port->forms[side][row] == form + 1 ? 0 : form + 1);
            shortlist_offer(list, &trial);
            if (port_wrong_values(port, task) & values_like(own, side)) {
                port_reset(&trial, values_like(own, side));
                shortlist_offer(list, &trial);
            }
        }
    }
}

/* Half a turn of the room, with both pairs of walls swapped, changes only the floor and the
 * ceiling. And several faults in the bumps can add up to one. */
static void regroupings_offer(Shortlist *list, const Port *port, Side side)
{
    Port trial = *port;
    float *yaw = &trial.values[VALUE_BACKGROUND_YAW + side];
    *yaw = remainderf(*yaw + 180, 360);
    if ((port_flaws(port, side) | port_flaws(port, !side)) & FACE_FLAWS)
        shortlist_offer_forms(list, &trial, side, FACE_FLAWS | FLAW(UNFLIP_Z), 2);

    trial = *port;
    port_reset(&trial, VALUE(BUMP));
    if (side == SIDE_OBJECT && (port_flaws(port, side) & BUMP_FLAWS))
        shortlist_offer_forms(list, &trial, side, BUMP_FLAWS, 1);
}

static void resets_offer(Shortlist *list, const Port *port, Values values)
{
    const Task *task = &list->lens.judge->task;
    const Values wrong = port_wrong_values(port, task) & values;
    for (int i = 0; i < MEASURE_COUNT + VALUE_COUNT; i++) {
        const Values reset = i < MEASURE_COUNT ? measures[i].values : 1U << (i - MEASURE_COUNT);
        if (!(wrong & reset) || (i < MEASURE_COUNT && !(reset & (reset - 1))))
            continue;
        Port trial = *port;
        if (reset == VALUE(FOV) && list->lens.aspect > ASPECT_ROOM)
            port_zoom(&trial, task, 0);
        port_reset(&trial, reset & values);
        shortlist_offer(list, &trial);
    }
}

/* The other side's mistakes, its turn of the room and its tone curve, in every combination. */
static void copies_offer(Shortlist *list, const Port *port, Side side)
{
    const Value own = side == SIDE_OBJECT ? VALUE_OBJECT_EXPOSURE : VALUE_BACKGROUND_EXPOSURE;
    const Value other = side == SIDE_OBJECT ? VALUE_BACKGROUND_EXPOSURE : VALUE_OBJECT_EXPOSURE;
    const Task *task = &list->lens.judge->task;
    for (int copies = 1; copies < 8 && list->lens.judge->counts[!side]; copies++) {
        Port trial = *port;
        if (copies & 1)
            port_copy_forms(&trial, !side);
        if (copies & 2)
            trial.values[VALUE_BACKGROUND_YAW + side] = port->values[VALUE_BACKGROUND_YAW + !side];
        for (int i = 0; (copies & 4) && i < 2; i++)
            trial.values[own + i] = port->values[other + i];
        if (memcmp(trial.forms, port->forms, sizeof port->forms) != 0 ||
            port_wrong_values(&trial, task) != port_wrong_values(port, task) || copies == 7)
            shortlist_offer(list, &trial);
    }
}

static void value_offer(Shortlist *list, const Port *port, Value value, float amount)
{
    Port trial = *port;
    trial.values[value] = amount;
    shortlist_offer(list, &trial);
}

/* Values that least squares would not reach from where they are. */
static void leaps_offer(Shortlist *list, const Port *port)
{
    const Judge *judge = list->lens.judge;
    for (int i = -4; i <= 4; i++) {
        value_offer(list, port, VALUE_BUMP, 0.4f * (float)i);
        Port zoomed = *port;
        port_zoom(&zoomed, &judge->task, 6 * (float)i);
        if (object_pose_values(judge) & VALUE(FOV))
            shortlist_offer(list, &zoomed);
    }
    if (list->lens.aspect != ASPECT_OBJECT)
        return;
    for (int level = 2; level <= 7; level++)
        value_offer(list, port, VALUE_BLUR, (float)level);

    /* A light and a reflection that are wrong alike are one wrong exposure. */
    Port trial = *port;
    trial.values[VALUE_OBJECT_EXPOSURE] += port->values[VALUE_SPECULAR];
    port_reset(&trial, LIGHT_VALUES);
    shortlist_offer(list, &trial);
    if (port_wrong_values(port, &judge->task) & LIGHT_VALUES) {
        descent_run(list->lens, &trial, VALUES_FROM(OBJECT_EXPOSURE, OBJECT_GAMMA), 4);
        shortlist_offer(list, &trial);
    }
}

static void bases_offer(Shortlist *list, const Port *port)
{
    for (int i = 0; i < 2 * BASIS_COUNT; i++) {
        Port trial = *port;
        trial.basis = i / 2;
        port_reset(&trial, i % 2 ? VALUE(BUMP) : 0);
        if (trial.basis != port->basis)
            shortlist_offer(list, &trial);
    }
}

/* Lists the changes that either side can have. */
static void changes_offer(Shortlist *list, bool exchanges, const Port *port)
{
    const Side side = lens_side(list->lens);
    const bool fine = list->lens.scale >= SCALE_FINE;
    const bool pattern = list->lens.aspect == ASPECT_OBJECT_PATTERN;
    const Flaws flaws = fine ? DETAIL_FLAWS : pattern ? ~(COLOR_FLAWS | DETAIL_FLAWS) : ALL_FLAWS;
    forms_offer(list, port, side, flaws);
    for (int row = 0; exchanges && row < MISTAKE_COUNT; row++) {
        Port without = *port;
        without.forms[side][row] = 0;
        if (port->forms[side][row])
            forms_offer(list, &without, side, flaws);
    }
    if (!fine)
        regroupings_offer(list, port, side);
    if (!pattern)
        copies_offer(list, port, side);
}

/* Makes the best change, and returns whether there was one. */
static bool change_make(Lens lens, bool exchanges, Port *port)
{
    const Judge *judge = lens.judge;
    const bool fine = lens.scale >= SCALE_FINE;
    Shortlist list = {.lens = lens, .limit = fine ? 2 : 3};
    changes_offer(&list, exchanges, port);
    if (lens_side(lens) == SIDE_BACKGROUND) {
        resets_offer(&list, port, room_values(judge) | BACKGROUND_TONE_VALUES);
        return shortlist_choose(&list, lens, fine ? 0 : room_values(judge), 2, port);
    }

    const Values pose = object_pose_values(judge);
    Values fitted = object_shading_values(judge, port);
    if (lens.aspect == ASPECT_OBJECT_PATTERN) {
        fitted &= ~(LIGHT_VALUES | VALUE(OBJECT_GAMMA));
        resets_offer(&list, port, fitted | pose);
        fitted |= port_wrong_values(port, &judge->task) & TURN_VALUES ? pose : 0;
    } else {
        resets_offer(&list, port, fitted | pose | VALUE(OBJECT_EXPOSURE));
    }
    bases_offer(&list, port);
    if (!fine)
        leaps_offer(&list, port);
    return shortlist_choose(&list, lens, fine ? 0 : fitted, 2, port);
}

void fit_changes(Lens lens, bool exchanges, Port *port)
{
    for (int i = 0; i < CHANGE_LIMIT && change_make(lens, exchanges, port); i++) {
        const bool posed = lens_side(lens) == SIDE_OBJECT && lens.scale < SCALE_FINE;
        const float misfit = descent_run(lens, port, posed ? object_pose_values(lens.judge) : 0, 2);
        if (lens.scale == SCALE_MEDIUM && misfit > 2 * HOPELESS_MISFIT)
            break;
    }
}
