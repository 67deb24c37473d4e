/* The mistakes that people make when they port the effect. */
#ifndef EMBM_MISTAKES_CATALOGUE_H
#define EMBM_MISTAKES_CATALOGUE_H

#include "mistakes/flaws.h"
#include "scene/settings.h"

enum { MISTAKE_COUNT = 33, FORM_LIMIT = 5 };

/* The steps of a port in which a fault can lie, in the order in which a pixel passes them. */
enum {
    IN_DRAW = 1 << 0,
    IN_CAMERA = 1 << 1,
    IN_UV = 1 << 2,
    IN_MAP = 1 << 3,
    IN_BASIS = 1 << 4,
    IN_REFLECTION = 1 << 5,
    IN_ROOM = 1 << 6,
    IN_SHADING = 1 << 7,
    IN_ANY = (1 << 8) - 1,
};

typedef unsigned Stages;

extern const char *const stage_names[]; /* one for each bit, and then NULL */

/* Anything that a report can name. */
typedef struct {
    const char *name;
    Stages stage, other_stages; /* the likeliest stage, and those that can give the same picture */
    const char *symptom, *remedy;
} Fault;

/* A port draws the background and the object with different shaders, so each can be wrong alone. */
typedef enum { SIDE_BACKGROUND, SIDE_OBJECT, SIDE_COUNT } Side;

/* Which sides a mistake can spoil. */
typedef enum { REACH_OBJECT, REACH_BOTH } Reach;

/* One way of making a mistake. */
typedef struct {
    const char *how;
    Flaws flaws;
} Form;

/* A fault that can be drawn. */
typedef struct {
    Fault fault;
    unsigned techniques; /* a bit for each Technique that can have it */
    Reach reach;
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
