/* Linear least squares, by the normal equations. */
#ifndef EMBM_CHECK_LEAST_SQUARES_H
#define EMBM_CHECK_LEAST_SQUARES_H

enum { UNKNOWN_LIMIT = 24 };

/* Set the count, and leave the rest zero. */
typedef struct {
    int count;
    double sums[UNKNOWN_LIMIT][UNKNOWN_LIMIT + 1]; /* the upper half, and the right-hand side */
} Equations;

/* Adds the equation terms . x = wanted. */
void equations_add(Equations *equations, const float *terms, float wanted, float weight);

/* An unknown that the equations do not determine comes out as 0. `damping` shortens the solution,
 * as in Levenberg and Marquardt's method. */
void equations_solve(const Equations *equations, double damping, float *x);

/* Cauchy's weight, with which an equation that is far beyond the usual error hardly counts. */
static inline float robust_weight(float error, float usual)
{
    return 1 / (1 + error * error / (usual * usual));
}

#endif
