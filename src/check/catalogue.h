/* The mistakes that people make when they port the effect. */
#ifndef EMBM_CHECK_CATALOGUE_H
#define EMBM_CHECK_CATALOGUE_H

#include "check/flaws.h"
#include "scene/settings.h"

enum { MISTAKE_COUNT = 27, FORM_LIMIT = 5 };

/* A port draws the background and the object with different shaders, so each can be wrong alone. */
typedef enum { SIDE_BACKGROUND, SIDE_OBJECT, SIDE_COUNT } Side;

/* Which sides a mistake spoils. */
typedef enum { REACH_OBJECT, REACH_EITHER, REACH_BOTH } Reach;

/* One way of making a mistake. */
typedef struct {
    const char *how;
    Flaws flaws;
} Form;

typedef struct {
    const char *name;
    unsigned techniques; /* a bit for each Technique that can have it */
    Reach reach;
    const char *symptom, *remedy;
    const char *exposed_by;     /* what to do if a scene hides it */
    Form forms[FORM_LIMIT + 1]; /* the usual one first; one without `how` ends them */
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
