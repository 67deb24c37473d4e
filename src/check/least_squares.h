/* Linear least squares, by the normal equations. */
#ifndef EMBM_CHECK_LEAST_SQUARES_H
#define EMBM_CHECK_LEAST_SQUARES_H

#include "check/cells.h"

enum { UNKNOWN_LIMIT = 20 };

/* Set the count, and leave the rest zero. */
typedef struct {
    int count;
    double sums[UNKNOWN_LIMIT][UNKNOWN_LIMIT + 1]; /* the upper half, and the right-hand side */
} Equations;

Vector terms_sum(const Vector *terms, const float *x, int count);

/* Adds the three equations terms_sum(terms, x) = wanted, unless a term is NaN. */
void equations_add(Equations *equations, const Vector *terms, Vector wanted, float weight);

/* An unknown that the equations do not determine comes out as 0. `damping` shortens the solution.
 */
void equations_solve(const Equations *equations, double damping, float *x);

/* Cauchy's weight, with which an equation that is far beyond the usual error hardly counts. */
static inline float robust_weight(float error, float usual)
{
    return 1 / (1 + error * error / (usual * usual));
}

#endif
