/* Explains a picture of a port: as correct, by one or two mistakes, or not at all. */
#ifndef EMBM_CHECK_DIAGNOSIS_H
#define EMBM_CHECK_DIAGNOSIS_H

#include "check/cells.h"
#include "check/survey.h"

typedef enum { VERDICT_MATCH, VERDICT_MISTAKE, VERDICT_UNKNOWN } Verdict;

enum { ALTERNATIVE_LIMIT = 16 };

/* Sets of mistakes have a bit for each row of the catalogue. */
typedef struct {
    Verdict verdict;
    Explanation explanation; /* the nearest one, even if the verdict is unknown */
    Residue residue;         /* what it leaves unexplained */
    Residue tolerance;       /* what a correct driver might */

    unsigned alternatives[ALTERNATIVE_LIMIT]; /* other sets that fit as well */
    int alternative_count;
    unsigned hidden; /* mistakes that could be there too, and would not show */
} Diagnosis;

/* `picture` has the frame's size and three channels of SAMPLE_U8. `renderer` makes quirks. */
bool diagnosis_make(Renderer *renderer, const Frame *frame, const Image *picture,
                    Diagnosis *diagnosis, Error *error);

#endif
