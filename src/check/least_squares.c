#include "check/least_squares.h"

Vector terms_sum(const Vector *terms, const float *x, int count)
{
    Vector sum = {0};
    for (int k = 0; k < count; k++)
        sum += x[k] * terms[k];
    return sum;
}

void equations_add(Equations *equations, const Vector *terms, Vector wanted, float weight)
{
    const int count = equations->count;
    for (int a = 0; a < count; a++)
        if (isnan(terms[a][0]))
            return;
    for (int a = 0; a < count; a++)
        for (int b = a; b <= count; b++)
            equations->sums[a][b] += weight * dot(terms[a], b < count ? terms[b] : wanted);
}

/* Gaussian elimination, which needs no pivoting for a positive definite matrix. */
void equations_solve(const Equations *equations, double damping, float *x)
{
    const int count = equations->count;
    Equations copy = *equations;
    double(*m)[UNKNOWN_LIMIT + 1] = copy.sums, trace = 1e-9;
    for (int a = 0; a < count; a++)
        trace += m[a][a];
    for (int a = 0; a < count; a++)
        m[a][a] += damping * m[a][a] + 1e-7 * trace;
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count; b++)
            for (int c = b; c <= count; c++)
                m[b][c] -= m[a][c] * m[a][b] / m[a][a];
    for (int a = count - 1; a >= 0; a--) {
        for (int b = a + 1; b < count; b++)
            m[a][count] -= m[a][b] * x[b];
        x[a] = (float)(m[a][count] / m[a][a]);
    }
}
