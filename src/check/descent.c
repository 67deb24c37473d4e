/* Levenberg and Marquardt's method. Slopes are central differences over a step that is about half
 * a cell, and a cell weighs less the further it is off, so that what is still unexplained does not
 * pull the rest. */
#include "check/descent.h"

#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "base/memory.h"
#include "check/measures.h"

#define STEP_LIMIT 8.0 /* in one round */

typedef struct {
    Lens lens;
    int count; /* of the values */
    Value values[VALUE_COUNT];
    int cells;
    vec3s *residuals, *slopes; /* an item for each cell; and that for each value */
    double system[VALUE_COUNT][VALUE_COUNT + 1];
} Descent;

static float step_at(Lens lens, Value value)
{
    static const float shares[SCALE_COUNT] = {2, 1, 0.5f, 0.25f, 0.25f};
    return value_step(value) * shares[lens.scale];
}

static void value_move(Port *port, Value value, float by)
{
    float *moved = &port->values[value];
    *moved = value_clamp(value, *moved + by);
}

static void slopes_find(Descent *descent, const Port *port)
{
    const vec3s *residuals = lens_scale(descent->lens)->residuals;
    for (int k = 0; k < descent->count; k++) {
        vec3s *slopes = descent->slopes + (size_t)k * descent->cells;
        for (int sign = -1; sign <= 1; sign += 2) {
            Port moved = *port;
            value_move(&moved, descent->values[k],
                       (float)sign * step_at(descent->lens, descent->values[k]));
            lens_misfit(descent->lens, &moved);
            for (int i = 0; i < descent->cells; i++)
                slopes[i] = sign < 0
                                ? residuals[i]
                                : glms_vec3_scale(glms_vec3_sub(slopes[i], residuals[i]), 0.5f);
        }
    }
}

static void system_fill(Descent *descent, float misfit)
{
    const int count = descent->count;
    memset(descent->system, 0, sizeof descent->system);
    for (int i = 0; i < descent->cells; i++) {
        const vec3s residual = descent->residuals[i], *slopes = descent->slopes + i;
        const float square = glms_vec3_norm2(residual) / 3;
        const float weight = 1 / (misfit * sqrtf(square + misfit * misfit / 4));
        for (int a = 0; square > 0 && a < count; a++) {
            const vec3s slope = glms_vec3_scale(slopes[(size_t)a * descent->cells], weight);
            for (int b = a; b < count; b++)
                descent->system[a][b] += glms_vec3_dot(slope, slopes[(size_t)b * descent->cells]);
            descent->system[a][count] += glms_vec3_dot(slope, residual);
        }
    }
}

/* Gaussian elimination, on the upper half of a symmetric matrix. The constant on the diagonal holds
 * a value still if the picture does not show it. */
static Port system_step(const Descent *descent, const Port *port, double damping, double stretch)
{
    const int count = descent->count;
    double m[VALUE_COUNT][VALUE_COUNT + 1], steps[VALUE_COUNT], longest = 1e-9;
    memcpy(m, descent->system, sizeof m);
    for (int a = 0; a < count; a++)
        m[a][a] = m[a][a] * (1 + damping) + 0.5;
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count; b++)
            for (int c = b; c <= count; c++)
                m[b][c] -= m[a][c] * m[a][b] / m[a][a];
    for (int a = count - 1; a >= 0; a--) {
        for (int b = a + 1; b < count; b++)
            m[a][count] -= m[a][b] * steps[b];
        steps[a] = m[a][count] / m[a][a];
        longest = fmax(longest, fabs(steps[a]));
    }

    Port moved = *port;
    for (int a = 0; a < count; a++)
        value_move(&moved, descent->values[a],
                   (float)(steps[a] * stretch * fmin(1, STEP_LIMIT / longest)) *
                       step_at(descent->lens, descent->values[a]));
    return moved;
}

/* Noise in the slopes makes a step too short, so a good step is tried at twice its length too. */
static float round_run(Descent *descent, Port *port, float misfit)
{
    const Port start = *port;
    double damping = 0, stretch = 1;
    for (int attempt = 0; attempt < 4; attempt++) {
        const Port moved = system_step(descent, &start, damping, stretch);
        const float tried = lens_misfit(descent->lens, &moved);
        if (tried < misfit) {
            misfit = tried;
            *port = moved;
            memcpy(descent->residuals, lens_scale(descent->lens)->residuals,
                   (size_t)descent->cells * sizeof(vec3s));
            stretch *= 2;
        } else if (stretch > 1 || damping > 1) {
            break;
        } else {
            damping = damping > 0 ? 2 : 0.3;
        }
    }
    return misfit;
}

float descent_run(Lens lens, Port *port, Values values, int rounds)
{
    Descent descent = {.lens = lens, .cells = scale_cell_count(lens_scale(lens))};
    for (Value value = 0; value < VALUE_COUNT; value++)
        if (values >> value & 1)
            descent.values[descent.count++] = value;
    float misfit = lens_misfit(lens, port);
    if (descent.count == 0 || isinf(misfit))
        return misfit;

    descent.residuals =
        memory_alloc((size_t)(descent.count + 1) * descent.cells, sizeof(vec3s), lens.judge->error);
    if (!descent.residuals) {
        lens.judge->failed = true;
        return INFINITY;
    }
    descent.slopes = descent.residuals + descent.cells;
    memcpy(descent.residuals, lens_scale(lens)->residuals, (size_t)descent.cells * sizeof(vec3s));
    for (float before = INFINITY; rounds > 0 && misfit < 0.99f * before; rounds--) {
        before = misfit;
        slopes_find(&descent, port);
        system_fill(&descent, misfit);
        misfit = round_run(&descent, port, misfit);
    }
    free(descent.residuals);
    return misfit;
}

float descent_stride(Lens lens, Port *port, Values values)
{
    float misfit = lens_misfit(lens, port);
    for (int length = 8, sweeps = 0; length > 0 && sweeps < 24; sweeps++) {
        const float before = misfit;
        for (int i = 0; i < 2 * VALUE_COUNT; i++) {
            const Value value = i / 2;
            if (!(values >> value & 1))
                continue;
            Port moved = *port;
            value_move(&moved, value, (float)(i % 2 ? length : -length) * step_at(lens, value));
            const float tried = lens_misfit(lens, &moved);
            if (tried < 0.998f * misfit) {
                misfit = tried;
                *port = moved;
                i |= 1; /* the way back is known */
            }
        }
        length /= misfit < before ? 1 : 2;
    }
    return misfit;
}
