#include "check/diagnosis.h"

#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "base/memory.h"
#include "check/fit.h"
#include "check/measures.h"
#include "check/shortlist.h"

/* A residue may be so many steps of 1/255, for rounding and JPEG, plus a share of what the choice
 * between linear and trilinear filtering does to the same picture. A cell on the object's outline
 * is only estimated, so it may be further off. */
static const float tolerance_floors[SIDE_COUNT] = {2.5f, 1.6f};
#define FILTERING_SHARE 0.6f
#define OUTLINE_TOLERANCE 3.0f

#define RECOGNISED_SHARE 0.3f /* of the picture's own contrast, which a pattern may leave */
#define SURE_GAIN 1.25f       /* in misfit, for a fault on a side that is not wholly explained */
#define SAME_PICTURE 0.15f    /* a mean difference, in steps of 1/255 */

static Lens lens_on(Judge *judge, ScaleName scale, Side side)
{
    return (Lens){judge, scale, side == SIDE_OBJECT ? ASPECT_OBJECT : ASPECT_ROOM};
}

static Lens lens_of_pattern(Lens lens)
{
    lens.aspect = lens_side(lens) == SIDE_OBJECT ? ASPECT_OBJECT_PATTERN : ASPECT_ROOM_PATTERN;
    return lens;
}

static bool cell_counts(Lens lens, int i)
{
    const Scale *scale = lens_scale(lens);
    return lens.aspect <= ASPECT_ROOM ? scale->far[i] : scale->object[i].cover > 0;
}

static float steps_of(vec3s difference)
{
    return 255 * glms_vec3_norm(difference) / sqrtf(3);
}

/* Between the pictures of two ports, or with a NULL `b` between a's and the real one. */
static float mean_difference(Lens lens, const Port *a, const Port *b)
{
    const Scale *scale = lens_scale(lens);
    const int count = scale_cell_count(scale);
    vec3s *others = memory_zeroed((size_t)count, sizeof *others, lens.judge->error);
    lens.judge->failed |= !others;
    if (others && b && isfinite(lens_misfit(lens, b)))
        memcpy(others, scale->residuals, (size_t)count * sizeof *others);
    lens_misfit(lens, a);
    float sum = 0, used = 1e-6f;
    for (int i = 0; others && i < count; i++) {
        if (cell_counts(lens, i)) {
            sum += steps_of(glms_vec3_sub(scale->residuals[i], others[i]));
            used++;
        }
    }
    free(others);
    return sum / used;
}

/* The mean distance of the picture's cells from their mean. */
static float picture_contrast(Lens lens)
{
    const Scale *scale = lens_scale(lens);
    vec3s total = GLMS_VEC3_ZERO;
    float sum = 0, used = 1e-6f;
    for (int i = 0; i < scale_cell_count(scale); i++) {
        total = glms_vec3_muladds(scale->picture[i], cell_counts(lens, i), total);
        used += (float)cell_counts(lens, i);
    }
    for (int i = 0; i < scale_cell_count(scale); i++)
        if (cell_counts(lens, i))
            sum += steps_of(glms_vec3_muladds(total, -1 / used, scale->picture[i]));
    return sum / used;
}

static float outline_share(const Scale *scale)
{
    float outline = 0, covered = 1e-6f;
    for (const Cell *cell = scale->object; cell < scale->object + scale_cell_count(scale); cell++) {
        covered += (float)(cell->cover > 0);
        outline += (float)(cell->cover > 0 && cell->cover < 0.99f);
    }
    return outline / covered;
}

/* The box around the last residuals, by their mean and spread. */
static Viewport residuals_locate(Lens lens)
{
    const Scale *scale = lens_scale(lens);
    const int cells[2] = {scale->lattice.columns, scale->lattice.rows};
    const int pixels[2] = {lens.judge->task.frame.width, lens.judge->task.frame.height};
    int box[2][2];
    for (int axis = 0; axis < 2; axis++) {
        double total = 1e-12, mean = 0, square = 0;
        for (int i = 0; i < scale_cell_count(scale); i++) {
            const double weight = cell_counts(lens, i) ? glms_vec3_norm2(scale->residuals[i]) : 0;
            const int cell = axis ? i / cells[0] : i % cells[0];
            const double at = (cell + 0.5) / cells[axis];
            total += weight, mean += weight * at, square += weight * at * at;
        }
        mean /= total;
        const double reach = sqrt(3 * fmax(square / total - mean * mean, 0));
        box[axis][0] = (int)(fmax(mean - reach, 0) * pixels[axis]);
        box[axis][1] = (int)ceil(fmin(mean + reach, 1) * pixels[axis]) - box[axis][0];
    }
    return (Viewport){box[0][0], box[1][0], box[0][1], box[1][1]};
}

static Remainder remainder_find(Judge *judge, ScaleName scale, Side side, const Port *port)
{
    Port linear = *port, trilinear = *port;
    linear.bump_sampler = linear.room_sampler = (Sampler){.filter = FILTER_LINEAR, .anisotropy = 1};
    trilinear.bump_sampler = trilinear.room_sampler =
        (Sampler){.filter = FILTER_TRILINEAR, .anisotropy = 1, .lod_bias = 0.5f};
    const float filtering = mean_difference(lens_on(judge, SCALE_FINE, side), &linear, &trilinear);

    Lens lens = lens_on(judge, scale, side);
    Remainder remainder = {.residue = mean_difference(lens, port, NULL),
                           .tolerance = tolerance_floors[side] + FILTERING_SHARE * filtering};
    if (side == SIDE_OBJECT)
        remainder.tolerance += OUTLINE_TOLERANCE * outline_share(lens_scale(lens));
    remainder.recognised = remainder.explained = remainder.residue <= remainder.tolerance;
    if (!remainder.explained) {
        remainder.worst = residuals_locate(lens);
        lens = lens_of_pattern(lens);
        const float left = mean_difference(lens, port, NULL);
        remainder.only_colors =
            left <= remainder.tolerance && left < RECOGNISED_SHARE * picture_contrast(lens);
        remainder.recognised = left < RECOGNISED_SHARE * picture_contrast(lens);
    }
    return remainder;
}

static Values side_values(const Judge *judge, Side side)
{
    const Values behind = room_values(judge) | BACKGROUND_TONE_VALUES;
    return side == SIDE_BACKGROUND ? behind : judge->counts[SIDE_BACKGROUND] ? ~behind : ~0U;
}

/* On a side that is not wholly explained, a fault may only be a stand-in for the unknown one. It
 * stays if the picture is far worse without it. Some faults can stand in for almost anything: light
 * and tone must also leave no more than the best pattern does, and a pose or a loss of detail must
 * leave little. */
static void guesses_drop(Judge *judge, Side side, Remainder remainder, Port *port)
{
    if (remainder.explained)
        return;
    const Lens lens = lens_on(judge, SCALE_MEDIUM, side);
    const Port fitted = *port;
    const float misfit = lens_misfit(lens, port);
    const float needed = remainder.recognised ? SURE_GAIN * misfit : INFINITY;

    Flaws doubtful_flaws = 0;
    Values doubtful_values = 0;
    if (misfit > 1.1f * lens_misfit(lens_of_pattern(lens), port)) {
        doubtful_flaws |= COLOR_FLAWS;
        doubtful_values |= measures[MEASURE_TONE].values | LIGHT_VALUES;
    }
    if (side == SIDE_OBJECT && !remainder.only_colors &&
        remainder.residue > 1.5f * remainder.tolerance) {
        doubtful_flaws |= FLAW(IGNORE_BUMPS) | FLAW(CLAMP_BUMP_MAP) | LIGHT_FLAWS;
        doubtful_values |= VALUE(FOV) | VALUES_FROM(DISTANCE, BLUR);
    }

    for (int row = 0; row < MISTAKE_COUNT; row++) {
        Port without = fitted;
        without.forms[side][row] = 0;
        if (fitted.forms[side][row] && lens_misfit(lens, &without) < needed)
            port->forms[side][row] = 0;
    }
    port_drop_forms(port, side, doubtful_flaws);
    for (const Measure *measure = measures; measure->name; measure++) {
        const Values values = measure->values & side_values(judge, side);
        Port without = fitted;
        port_reset(&without, values);
        if ((values & doubtful_values) || lens_misfit(lens, &without) < needed)
            port_reset(port, values);
    }
}

static bool ports_look_alike(Judge *judge, const Port *a, const Port *b)
{
    return mean_difference(lens_on(judge, SCALE_COARSE, SIDE_OBJECT), a, b) < SAME_PICTURE &&
           (!judge->counts[SIDE_BACKGROUND] ||
            mean_difference(lens_on(judge, SCALE_COARSE, SIDE_BACKGROUND), a, b) < SAME_PICTURE);
}

static Port port_with(const Port *port, int row, int form)
{
    Port changed = *port;
    changed.forms[SIDE_OBJECT][row] = (uint8_t)form;
    changed.forms[SIDE_BACKGROUND][row] = catalogue[row].reach == REACH_OBJECT ? 0 : (uint8_t)form;
    return changed;
}

/* Of two mistakes that give one picture, the earlier in the catalogue is the likelier. */
static void ties_break(Judge *judge, Port *port)
{
    for (int old = 0; old < MISTAKE_COUNT; old++) {
        for (int row = 0; row < old && port->forms[SIDE_OBJECT][old]; row++) {
            const Port without = port_with(port, old, 0), other = port_with(&without, row, 1);
            if (!(port_mistakes(port) >> row & 1) &&
                mistake_applies(&catalogue[row], judge->task.frame.technique) &&
                ports_look_alike(judge, port, &other))
                *port = other;
        }
    }
}

static void ties_note(Judge *judge, Diagnosis *diagnosis)
{
    Port *port = &diagnosis->port;
    ties_break(judge, port);
    const uint64_t found = port_mistakes(port);
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        if ((found >> row & 1) || !mistake_applies(&catalogue[row], judge->task.frame.technique))
            continue;
        const Port added = port_with(port, row, 1);
        if (ports_look_alike(judge, port, &added)) {
            diagnosis->hidden |= (uint64_t)1 << row;
            continue;
        }
        for (int old = 0; old < MISTAKE_COUNT; old++) {
            const Port other = port_with(&added, old, 0);
            if ((found >> old & 1) && diagnosis->alternative_count < ALTERNATIVE_LIMIT &&
                ports_look_alike(judge, port, &other))
                diagnosis->alternatives[diagnosis->alternative_count++] = port_mistakes(&other);
        }
    }
}

static void listener_tell(Listener listener, int step)
{
    if (listener.tell)
        listener.tell(listener.context, (float)step / (3 * EFFORT_COUNT + 1));
}

/* With few cells, or cells of one colour, some guess would fit by chance. */
static bool side_shows(Judge *judge, Side side)
{
    const Lens lens = lens_on(judge, SCALE_FINE, side);
    lens_misfit(lens, &(Port){0});
    int count = 0;
    for (int i = 0; i < scale_cell_count(lens_scale(lens)); i++)
        count += cell_counts(lens, i);
    if (side == SIDE_OBJECT)
        return count >= 24 && picture_contrast(lens) > 0.5f;
    return count >= 60 && count > scale_cell_count(lens_scale(lens)) / 20 &&
           !judge->task.frame.plain_background && picture_contrast(lens) > 3;
}

/* Leaves the port with the room's faults on both sides, which is the likeliest. */
static void room_explain(Judge *judge, int efforts, Listener listener, Port *port)
{
    judge->counts[SIDE_BACKGROUND] = true;
    Remainder remainder = {0};
    for (int effort = 0; effort < efforts && !remainder.explained; effort++) {
        fit_room(judge, effort, port);
        remainder = remainder_find(judge, SCALE_FINE, SIDE_BACKGROUND, port);
        listener_tell(listener, 1 + effort);
    }
    if (!remainder.recognised)
        *port = (Port){0};
    judge->counts[SIDE_BACKGROUND] = remainder.recognised;
    port_copy_forms(port, SIDE_BACKGROUND);
    port->values[VALUE_REFLECTION_YAW] = port->values[VALUE_BACKGROUND_YAW];
    port->values[VALUE_OBJECT_EXPOSURE] = port->values[VALUE_BACKGROUND_EXPOSURE];
    port->values[VALUE_OBJECT_GAMMA] = port->values[VALUE_BACKGROUND_GAMMA];
    judge_divide(judge, port, true);
}

/* Now that the object has had its say. A background that told nothing has the object's faults, if
 * it looks so; an engine often leaves a plain one alone. */
static void background_settle(Judge *judge, Port *port)
{
    const Lens lens = lens_on(judge, SCALE_MEDIUM, SIDE_BACKGROUND);
    judge_divide(judge, port, false);
    if (judge->counts[SIDE_BACKGROUND]) {
        fit_changes(lens, true, port);
        fit_room_finely(judge, port);
        return;
    }
    Port alike = *port;
    port_copy_forms(&alike, SIDE_OBJECT);
    alike.values[VALUE_BACKGROUND_YAW] = port->values[VALUE_REFLECTION_YAW];
    alike.values[VALUE_BACKGROUND_EXPOSURE] = port->values[VALUE_OBJECT_EXPOSURE];
    alike.values[VALUE_BACKGROUND_GAMMA] = port->values[VALUE_OBJECT_GAMMA];
    if (lens_misfit(lens, &alike) <= lens_misfit(lens, port))
        *port = alike;
}

static bool port_beats(Lens lens, const Port *a, const Port *b)
{
    return guess_make(lens, a, 0, 0).score < 0.98f * guess_make(lens, b, 0, 0).score;
}

/* Whether the picture shows some other object. A mirror has no diffuse light, which leaves any
 * wrong guess further off. */
static bool object_is_foreign(const Judge *judge, Remainder remainder)
{
    const bool is_mirror = glms_vec3_eq(judge->task.frame.material.diffuse, 0);
    return !remainder.recognised &&
           remainder.residue > (is_mirror ? 10.0f : 7.0f) * remainder.tolerance;
}

static Remainder object_explain(Judge *judge, int efforts, Listener listener, Port *port)
{
    const Lens shape = {judge, SCALE_COARSE, ASPECT_OBJECT_PATTERN};
    const Port start = *port;
    Remainder remainder = {0};
    judge->counts[SIDE_OBJECT] = true;
    for (int effort = 0; effort < efforts; effort++) {
        /* The second effort starts afresh, since a wrong guess can hide the right one. */
        Port trial = effort == 1 ? start : *port;
        fit_object_shape(judge, effort, &trial);
        listener_tell(listener, EFFORT_COUNT + 2 * effort + 1);
        bool better =
            effort == 0 || (effort == 1 && remainder.recognised) || port_beats(shape, &trial, port);
        if (better)
            fit_object_colors(judge, effort, &trial);
        better = better && (effort == 0 ||
                            port_beats(lens_on(judge, SCALE_MEDIUM, SIDE_OBJECT), &trial, port));
        if (better) {
            *port = trial;
            background_settle(judge, port);
            remainder = remainder_find(judge, fit_object_finely(judge, port), SIDE_OBJECT, port);
        }
        judge_divide(judge, port, false);
        listener_tell(listener, EFFORT_COUNT + 2 * effort + 2);
        if (remainder.residue < 0.6f * remainder.tolerance ||
            (effort > 0 &&
             (remainder.explained || remainder.only_colors || object_is_foreign(judge, remainder))))
            break;
    }
    return remainder;
}

bool diagnosis_make(const Task *task, const Image *picture, int efforts, Listener listener,
                    Diagnosis *diagnosis, Error *error)
{
    Judge *judge = judge_create(task, picture, error);
    if (!judge)
        return false;
    *diagnosis = (Diagnosis){0};
    Port *port = &diagnosis->port;
    Remainder *remainders = diagnosis->remainders;
    judge_divide(judge, port, true);
    if (side_shows(judge, SIDE_BACKGROUND)) {
        room_explain(judge, efforts, listener, port);
        if (!judge->counts[SIDE_BACKGROUND] && efforts == EFFORT_COUNT)
            efforts--; /* the picture is most likely of something else */
    }
    diagnosis->room_shows = judge->counts[SIDE_BACKGROUND];

    const bool object_shows = side_shows(judge, SIDE_OBJECT);
    remainders[SIDE_OBJECT] = object_shows ? object_explain(judge, efforts, listener, port)
                                           : remainder_find(judge, SCALE_FINE, SIDE_OBJECT, port);
    remainders[SIDE_BACKGROUND] = remainder_find(judge, SCALE_FINE, SIDE_BACKGROUND, port);
    if (diagnosis->room_shows)
        guesses_drop(judge, SIDE_BACKGROUND, remainders[SIDE_BACKGROUND], port);
    guesses_drop(judge, SIDE_OBJECT, remainders[SIDE_OBJECT], port);
    if (!diagnosis->room_shows && !remainders[SIDE_OBJECT].explained)
        port_copy_forms(port, SIDE_OBJECT);
    if (remainders[SIDE_OBJECT].explained)
        ties_note(judge, diagnosis);

    const bool ok = !judge->failed;
    judge_free(judge);
    return ok;
}
