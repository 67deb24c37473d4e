#include "check/shortlist.h"

#include <string.h>

#include "check/descent.h"
#include "check/measures.h"

/* What one more fault must take off the misfit. Outlines and patterns keep much noise that no fault
 * explains, so there a true fault takes less. */
static const float fault_prices[] = {
    [ASPECT_ROOM_PATTERN] = 0.04f,   [ASPECT_ROOM] = 0.08f,   [ASPECT_OUTLINE] = 0.01f,
    [ASPECT_OBJECT_PATTERN] = 0.02f, [ASPECT_OBJECT] = 0.04f,
};

/* At the picture's own size, a driver's noise is all that is left, and anything that lowers the
 * contrast takes a little off that. */
#define FINAL_PRICE 0.11f

Guess guess_make(Lens lens, const Port *port, Values values, int rounds)
{
    Guess guess = {.port = *port};
    guess.misfit = descent_run(lens, &guess.port, values, rounds);
    const float complexity =
        port_complexity(&guess.port, &lens.judge->task, lens.judge->counts, lens_side(lens));
    const float price = lens.scale >= SCALE_FINE ? FINAL_PRICE : fault_prices[lens.aspect];
    guess.score = guess.misfit * expf(price * complexity);
    return guess;
}

/* Two guesses are one if they give the same picture, or if fitting would bring them together. */
static bool guesses_alike(const Guess *a, const Guess *b, const Task *task)
{
    bool near = memcmp(a->port.forms, b->port.forms, sizeof a->port.forms) == 0 &&
                a->port.basis == b->port.basis &&
                port_wrong_values(&a->port, task) == port_wrong_values(&b->port, task);
    for (Value value = 0; value < VALUE_COUNT; value++)
        near = near && fabsf(a->port.values[value] - b->port.values[value]) < 3 * value_step(value);
    return near || fabsf(a->misfit - b->misfit) < 1e-4f * a->misfit;
}

void shortlist_offer(Shortlist *list, const Port *port)
{
    const Guess guess = guess_make(list->lens, port, list->fitted, 1);
    int place = 0; /* of the guess that makes way */
    while (place < list->count &&
           !guesses_alike(&guess, &list->guesses[place], &list->lens.judge->task))
        place++;
    place -= place == list->limit;
    if (place < list->count && !(guess.score < list->guesses[place].score))
        return;
    list->count += place == list->count;
    for (; place > 0 && guess.score < list->guesses[place - 1].score; place--)
        list->guesses[place] = list->guesses[place - 1];
    list->guesses[place] = guess;
}

void shortlist_keep(Shortlist *list, const Port *port)
{
    list->guesses[list->count++] = (Guess){.port = *port};
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as `most` */
static void sets_offer(Shortlist *list, Port *port, Side side, Flaws flaws, int first_row, int most)
{
    shortlist_offer(list, port);
    for (int row = first_row; most > 0 && row < MISTAKE_COUNT; row++) {
        const Mistake *mistake = &catalogue[row];
        if (port->forms[side][row] || (side == SIDE_BACKGROUND && mistake->reach == REACH_OBJECT) ||
            !mistake_applies(mistake, list->lens.judge->task.frame.technique))
            continue;
        for (int form = 0; mistake->forms[form].how; form++) {
            port->forms[side][row] = (uint8_t)(form + 1);
            if (mistake->forms[form].flaws & flaws)
                sets_offer(list, port, side, flaws, row + 1, most - 1);
        }
        port->forms[side][row] = 0;
    }
}

void shortlist_offer_forms(Shortlist *list, const Port *port, Side side, Flaws flaws, int most)
{
    Port cleared = *port;
    port_drop_forms(&cleared, side, flaws);
    sets_offer(list, &cleared, side, flaws, 0, most);
}

static bool ports_same(const Port *a, const Port *b)
{
    bool same = a->basis == b->basis && memcmp(a->forms, b->forms, sizeof a->forms) == 0;
    for (Value value = 0; value < VALUE_COUNT; value++)
        same = same && a->values[value] == b->values[value];
    return same;
}

bool shortlist_choose(const Shortlist *list, Lens lens, Values values, int rounds, Port *port)
{

    const Guess kept = guess_make(lens, port, values, rounds);
    Guess best = kept;
    for (const Guess *listed = list->guesses; listed < list->guesses + list->count; listed++) {
        if (ports_same(&listed->port, port))
            continue;
        const Guess guess = guess_make(lens, &listed->port, values, rounds);
        if (guess.score < best.score)
            best = guess;
    }
    *port = best.port;
    return best.score < 0.995f * kept.score;
}
