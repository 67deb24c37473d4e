/* Fits a port to a picture, and decides what of that can be stated as fact. */
#ifndef EMBM_CHECK_DIAGNOSIS_H
#define EMBM_CHECK_DIAGNOSIS_H

#include "check/port.h"
#include "check/viewport.h"

/* A picture that one effort leaves unexplained gets the next, which tries more guesses. */
enum { EFFORT_COUNT = 3, ALTERNATIVE_LIMIT = 8 };

/* What is left between one side of the picture and the fitted port. */
typedef struct {
    float residue, tolerance; /* mean errors, in steps of 1/255 */
    bool explained;           /* the residue is within the tolerance */
    bool recognised;  /* the pattern is this scene's, so the port's faults on this side are sure */
    bool only_colors; /* it is not explained, but its pattern is */
    Viewport worst;   /* the part with most of the residue, if that is not explained */
} Remainder;

/* Sets of mistakes have a bit for each row of the catalogue. */
typedef struct {
    Port port; /* without the faults that are only guesses */
    Remainder remainders[SIDE_COUNT];
    bool room_shows; /* the background is the room, and enough of it is in the picture */

    uint64_t alternatives[ALTERNATIVE_LIMIT]; /* other sets that fit as well */
    int alternative_count;
    uint64_t hidden; /* mistakes that could be there too, and would not show */
} Diagnosis;

/* Is told, now and then, what share of the longest possible search is done. */
typedef struct {
    void (*tell)(void *context, float share); /* or NULL */
    void *context;
} Listener;

/* The picture has the size of the task's frame, and three channels of SAMPLE_U8. There are
 * at most EFFORT_COUNT efforts. */
bool diagnosis_make(const Task *task, const Image *picture, int efforts, Listener listener,
                    Diagnosis *diagnosis, Error *error);

#endif
