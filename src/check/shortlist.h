/* Keeps the best few of many guesses, which are then worth fitting properly. */
#ifndef EMBM_CHECK_SHORTLIST_H
#define EMBM_CHECK_SHORTLIST_H

#include "check/judge.h"

enum { SHORTLIST_LIMIT = 12 };

/* A score is the misfit, raised by a few percent for each fault that the guess assumes. */
typedef struct {
    Port port;
    float misfit, score;
} Guess;

/* Set the first members, and leave the others zero. */
typedef struct {
    Lens lens;
    int limit;
    Values fitted; /* these get one round of fitting before a guess is scored */

    int count;
    Guess guesses[SHORTLIST_LIMIT]; /* the best first */
} Shortlist;

/* Fits these values, for at most so many rounds, and scores the result. */
Guess guess_make(Lens lens, const Port *port, Values values, int rounds);

void shortlist_offer(Shortlist *list, const Port *port);

/* Adds a guess, whatever its score, to a list whose limit leaves room. Offer nothing after it. */
void shortlist_keep(Shortlist *list, const Port *port);

/* Takes out the forms that have any of these flaws on one side, and offers the port with every set
 * of at most `most` such forms. */
void shortlist_offer_forms(Shortlist *list, const Port *port, Side side, Flaws flaws, int most);

/* Fits each guess on the list, and the port itself, through `lens`. The port becomes the best of
 * them. Returns whether that is a clear gain. */
bool shortlist_choose(const Shortlist *list, Lens lens, Values values, int rounds, Port *port);

#endif
