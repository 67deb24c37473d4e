/* Looks for a port that draws the picture: numbers by least squares, and mistakes by a beam search.
 * What it finds is only a candidate until port_prove() has passed it. */
#ifndef EMBM_CHECK_SEARCH_H
#define EMBM_CHECK_SEARCH_H

#include "check/faults.h"
#include "check/tolerance.h"

enum {
    BEAM_WIDTH = 8,
    FEWEST_CELLS = 24, /* with fewer, some port would fit by chance */
};

/* without a fault that is named, the error is at least this much larger, */
#define FAULT_GAIN 1.1f
#define CLEAR_GAIN 2.0f /* and this much, if the picture would pass without the fault */

typedef struct {
    Port port;
    float cost; /* the error, raised by a few percent for each fault */
} Candidate;

/* The best few ports that it was offered. Set the objective, and leave the rest zero. */
typedef struct {
    Objective objective;
    int count;
    Candidate best[BEAM_WIDTH]; /* the cheapest first */
} Beam;

/* Changes these values by least squares, for at most so many rounds. Returns the error. */
float values_fit(Objective objective, Port *port, Values values, int rounds);

void beam_offer(Beam *beam, const Port *port);

/* Offers the port with each form that has one of these flaws, put in or taken out. Fits `values`
 * each time. */
void beam_offer_forms(Beam *beam, const Port *port, Flaws flaws, Values values);

/* Does that for each of the first `width` ports. Returns whether the best became clearly better. */
bool beam_expand(Beam *beam, int width, Flaws flaws, Values values);

/* A new beam for another objective, of the first `width` ports with these values fitted, and also
 * those of `if_wrong` that are wrong already. */
Beam beam_refine(const Beam *beam, Objective objective, int width, Values values, Values if_wrong);

/* Takes out each fault that the picture does not need under this metric. */
void port_prune(Comparison *comparison, Side side, Metric metric, Port *port);

/* Settles the numbers at LEVEL_FINE, prunes the port and tests it. A long list of faults, or a
 * number at the end of its range, explains nothing. */
Residue port_prove(Comparison *comparison, Side side, Port *port);

bool port_is_plausible(const Port *port, const Comparison *comparison);

#endif
