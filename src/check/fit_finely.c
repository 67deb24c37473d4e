/* At the picture's own size, a guess can filter each texture just as the port does. Only then is a
 * weak bump or a blurred reflection told from a mipmap, which a correct port may choose freely. */
#include <string.h>

#include "base/memory.h"
#include "check/descent.h"
#include "check/fit.h"
#include "check/measures.h"
#include "check/shortlist.h"

static const Sampler samplers[] = {
    {.anisotropy = 0},
    {.filter = FILTER_TRILINEAR, .anisotropy = 1},
    {.filter = FILTER_LINEAR, .anisotropy = 1},
    {.filter = FILTER_TRILINEAR, .anisotropy = 4},
    {.filter = FILTER_TRILINEAR, .anisotropy = 16},
    {.filter = FILTER_TRILINEAR, .anisotropy = 1, .lod_bias = -1},
    {.filter = FILTER_TRILINEAR, .anisotropy = 1, .lod_bias = 0.5f},
    {.filter = FILTER_LINEAR_MIP_NEAREST, .anisotropy = 1},
    {.filter = FILTER_NEAREST_MIP_LINEAR, .anisotropy = 1},
    {.filter = FILTER_NEAREST, .anisotropy = 1},
};
enum { DENSE_SAMPLERS = 6 }; /* the first ones */

/* The values that a wrong choice of sampler would have spoilt. */
#define FILTERED_VALUES (VALUE(BUMP) | VALUE(BLUR) | VALUE(SPECULAR))

static Guess samplers_choose(Lens lens, const Port *port)
{
    const int count = lens.scale == SCALE_DENSE ? DENSE_SAMPLERS : (int)COUNT_OF(samplers);
    Guess best = guess_make(lens, port, 0, 0);
    for (int room = 0; room < 2; room++) {
        for (int i = 0; i < count; i++) {
            if (room && samplers[i].anisotropy > 1 &&
                lens.judge->task.frame.technique != TECHNIQUE_DUDV)
                continue;
            Port trial = best.port;
            *(room ? &trial.room_sampler : &trial.bump_sampler) = samplers[i];
            const Guess guess = guess_make(lens, &trial, 0, 0);
            if (guess.score < 0.999f * best.score)
                best = guess;
        }
    }
    return best;
}

static Guess sampling_choose(Lens lens, const Port *port)
{
    const Guess as_found = samplers_choose(lens, port);
    Port plain = as_found.port;
    port_reset(&plain, FILTERED_VALUES);
    const Guess guess = port_wrong_values(port, &lens.judge->task) & FILTERED_VALUES
                            ? samplers_choose(lens, &plain)
                            : guess_make(lens, &plain, 0, 0);
    return guess.score < as_found.score ? guess : as_found;
}

void fit_room_finely(Judge *judge, Port *port)
{
    const Lens lens = {judge, SCALE_FINE, ASPECT_ROOM};
    const Values tone = BACKGROUND_TONE_VALUES;
    descent_run(lens, port, room_values(judge) | (port_wrong_values(port, &judge->task) & tone), 2);
    fit_changes(lens, false, port);
}

/* The port may have many samples a pixel. Returns the scale that suits it better. */
static ScaleName density_choose(Judge *judge, Guess *guess)
{
    const Lens lens = {judge, SCALE_DENSE, ASPECT_OBJECT};
    Port sharp = guess->port;
    sharp.bump_sampler = sharp.room_sampler = samplers[1];
    if (guess->misfit < 2 * MISFIT_FLOOR ||
        lens_misfit(lens, &sharp) > fminf(1.15f * guess->misfit, HOPELESS_MISFIT))
        return SCALE_FINE;
    Port port = sampling_choose(lens, &sharp).port;
    if (guess_make(lens, &port, 0, 0).score > guess->score)
        return SCALE_FINE;
    descent_run(lens, &port, port_wrong_values(&port, &judge->task) & FILTERED_VALUES, 2);
    fit_changes(lens, false, &port);
    *guess = guess_make(lens, &port, 0, 0);
    return SCALE_DENSE;
}

static ScaleName guess_settle(Judge *judge, Guess *guess)
{
    const Lens lens = {judge, SCALE_FINE, ASPECT_OBJECT};
    Port *port = &guess->port;
    if (guess->misfit < HOPELESS_MISFIT) {
        descent_run(lens, port, object_pose_values(judge) | object_shading_values(judge, port), 2);
        fit_changes(lens, false, port);
        *guess = samplers_choose(lens, port);
    }
    return density_choose(judge, guess);
}

/* The object as the scene has it, before the background that was found. */
static Port port_acquitted(const Judge *judge, const Port *port)
{
    Port innocent = judge->counts[SIDE_BACKGROUND] ? *port : (Port){0};
    memset(innocent.forms[SIDE_OBJECT], 0, MISTAKE_COUNT);
    port_reset(&innocent, VALUE(REFLECTION_YAW) | VALUES_FROM(OBJECT_EXPOSURE, SPECULAR));
    innocent.basis = BASIS_OF_MESH;
    return innocent;
}

ScaleName fit_object_finely(Judge *judge, Port *port)
{
    const Lens lens = {judge, SCALE_FINE, ASPECT_OBJECT};
    judge_divide(judge, port, false);
    Guess found = sampling_choose(lens, port);
    ScaleName scale = guess_settle(judge, &found);

    /* Bumps that are finer than the small scales' pixels can lead the search astray, so the correct
     * object always gets a hearing. */
    const Port innocent = port_acquitted(judge, &found.port);
    if (found.misfit > 2 * MISFIT_FLOOR && lens_misfit(lens, &innocent) < 4 * found.misfit) {
        Guess correct = samplers_choose(lens, &innocent);
        const ScaleName its_scale =
            correct.misfit < 1.6f * found.misfit ? guess_settle(judge, &correct) : SCALE_FINE;
        if (correct.score < found.score) {
            found = correct;
            scale = its_scale;
        }
    }
    *port = found.port;
    judge_divide(judge, port, false);
    return scale;
}
