/* A step's picture, pixel by pixel, beside what the reference shader has there. */
#ifndef EMBM_CHECK_STEPS_H
#define EMBM_CHECK_STEPS_H

#include "check/diagnosis.h"

typedef struct {
    Check *check;
    Fragment *fragments; /* one for each pixel of LEVEL_FINE */
    int *pixels, count;  /* those in the object's cells */
} Step;

/* Returns false if there are no such pixels. step_end() follows in any case. */
bool step_begin(Check *check, const Port *pose, Step *step);
void step_end(Step *step);

/* The picture's colour, from 0 to 1; and the unit vector that it stands for. */
Vector step_color(const Step *step, int pixel);
Vector step_vector(const Step *step, int pixel);

#endif
