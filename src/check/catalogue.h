/* The mistakes that people make when they port the effect. */
#ifndef EMBM_CHECK_CATALOGUE_H
#define EMBM_CHECK_CATALOGUE_H

#include "check/change.h"
#include "scene/settings.h"

enum { MISTAKE_COUNT = 20, VARIANT_LIMIT = 5 };

/* One way of making a mistake. Two ways may look alike until a second mistake joins them. */
typedef struct {
    const char *how;
    Change change;
} Variant;

typedef struct {
    const char *name;
    unsigned techniques; /* a bit for each Technique that can have it */
    const char *symptom, *remedy;
    const char *exposed_by;              /* what to do if a scene hides it */
    Variant variants[VARIANT_LIMIT + 1]; /* the usual one first; one without `how` ends them */
} Mistake;

/* Among explanations that give one picture, the earlier is reported. A row without a name ends the
 * table. A set of mistakes is a bit for each row. */
extern const Mistake catalogue[MISTAKE_COUNT + 1];

static inline bool mistake_applies(const Mistake *mistake, Technique technique)
{
    return mistake->techniques >> technique & 1;
}

/* Picks technique dudv if none was named and a mistake needs it. Fails for a mistake that does not
 * apply to the technique. */
bool catalogue_accept(uint64_t mistakes, Settings *settings, Error *error);

#endif
