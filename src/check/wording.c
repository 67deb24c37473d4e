#include "check/wording.h"

#include <string.h>

#include <cglm/struct.h>

#include "base/options.h"
#include "base/text.h"
#include "scene/camera.h"

#define SAY(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

typedef struct {
    Report *report;
    const Task *task;
    const Port *port;
    Values wrong;
} Words;

/* For %g, which then prints 59 and 3.2. Adding 0 turns -0 into 0. */
static double rounded(float value, double unit)
{
    return round(value / unit) * unit + 0.0;
}

static double yaw_rounded(float degrees)
{
    const double yaw = rounded(remainderf(degrees, 360), 1);
    return yaw == -180 ? 180 : yaw;
}

static bool room_reflects(const Words *words)
{
    const Frame *frame = &words->task->frame;
    return frame->technique == TECHNIQUE_REFLECT && frame->view == VIEW_SHADED &&
           glms_vec3_max(frame->material.specular) > 0;
}

/* ---- Numbers ---- */

static void room_word(const Words *words, Finding *finding)
{
    const float *values = words->port->values;
    const float behind = values[VALUE_BACKGROUND_YAW], reflected = values[VALUE_REFLECTION_YAW];
    const Diagnosis *diagnosis = &words->report->diagnosis;
    const bool both = diagnosis->room_shows && room_reflects(words) &&
                      diagnosis->remainders[SIDE_OBJECT].recognised;
    const float yaw = diagnosis->room_shows ? behind : reflected;
    const bool apart = both && fabsf(remainderf(behind - reflected, 360)) > 2;
    if (apart && !(words->wrong & VALUE(REFLECTION_YAW)))
        SAY(finding->how, "only the background is turned by %g°", yaw_rounded(behind));
    else if (apart && !(words->wrong & VALUE(BACKGROUND_YAW)))
        SAY(finding->how, "only the reflection is turned by %g°", yaw_rounded(reflected));
    else if (apart)
        SAY(finding->how, "the background is turned by %g°, and the reflection by %g°",
            yaw_rounded(behind), yaw_rounded(reflected));
    else if (words->wrong & ~VALUE(PITCH) & measures[MEASURE_ROOM].values)
        SAY(finding->how, "the room is turned by %g°", yaw_rounded(yaw));

    const bool mirrored =
        (port_flaws(words->port, SIDE_BACKGROUND) | port_flaws(words->port, SIDE_OBJECT)) &
        FLAW(UNFLIP_Z);
    if (fabsf(behind) > 178 || fabsf(reflected) > 178)
        SAY(finding->how, mirrored ? ", so x is negated in place of z" : ", as in three.js");
    if (words->wrong & VALUE(PITCH))
        SAY(finding->how, "%s tilted by %g°", *finding->how ? ", and it is" : "the room is",
            rounded(values[VALUE_PITCH], 0.1));
}

static void tone_word(const Words *words, Finding *finding)
{
    const Values behind = BACKGROUND_TONE_VALUES;
    const bool seen = words->wrong & behind;
    const Value exposure = seen ? VALUE_BACKGROUND_EXPOSURE : VALUE_OBJECT_EXPOSURE;
    const bool both = seen && (words->wrong & measures[MEASURE_TONE].values & ~behind);
    SAY(finding->how, "%s has an exposure of %g and a gamma of %g, not 1 and 1",
        both   ? "the picture"
        : seen ? "the background"
               : "the object",
        rounded(port_factor(words->port, exposure), 0.01),
        rounded(port_factor(words->port, exposure + 1), 0.01));
}

static void light_word(const Words *words, Finding *finding)
{
    const float diffuse = port_factor(words->port, VALUE_DIFFUSE);
    const float ambient = port_factor(words->port, VALUE_AMBIENT);
    if (!(words->wrong & VALUE(DIFFUSE))) {
        SAY(finding->how, "the ambient light has %g times its strength", rounded(ambient, 0.1));
        return;
    }
    SAY(finding->how, "the light has %g times its strength%s", rounded(diffuse, 0.01),
        fabsf(diffuse * GLM_PIf - 1) < 0.06f   ? ": it is divided by pi, as in three.js"
        : fabsf(diffuse / GLM_PIf - 1) < 0.06f ? ": it is multiplied by pi"
                                               : "");
}

static void measure_word(const Words *words, MeasureName name, Finding *finding)
{
    const Port *port = words->port, right = {0};
    const Task *task = words->task;
    const float *values = port->values, distance = port_distance(port, task);
    const vec3s turn = {{values[VALUE_TURN_X], values[VALUE_TURN_Y], values[VALUE_TURN_Z]}};
    const Frame frame = port_frame(port, task);
    float angles[3];
    rotation_to_degrees(frame.model_view, angles);
    switch (name) {
    case MEASURE_FOV:
        SAY(finding->how, "the field of view is %g°, not %g°", rounded(port_fov(port, task), 0.1),
            rounded(port_fov(&right, task), 0.1));
        break;
    case MEASURE_STRETCH:
        SAY(finding->how, "everything has %g times its width",
            rounded(port_factor(port, VALUE_STRETCH), 0.01));
        break;
    case MEASURE_SHIFT:
        SAY(finding->how, "the picture has moved by %g pixels to the right and %g upwards",
            rounded(values[VALUE_SHIFT_X] * (float)task->frame.height, 0.5),
            rounded(values[VALUE_SHIFT_Y] * (float)task->frame.height, 0.5));
        break;
    case MEASURE_ROOM:
        room_word(words, finding);
        break;
    case MEASURE_TONE:
        tone_word(words, finding);
        break;
    case MEASURE_DISTANCE:
        SAY(finding->how, "the distance is %.3g, not %.3g", distance, port_distance(&right, task));
        break;
    case MEASURE_OFFSET:
        SAY(finding->how, "the object has moved by %g to the right and %g upwards",
            rounded(values[VALUE_OFFSET_X] * distance, 0.01),
            rounded(values[VALUE_OFFSET_Y] * distance, 0.01));
        break;
    case MEASURE_TURN:
        SAY(finding->how, "the object is off by %g°: it has --rotate %g,%g,%g, not %g,%g,%g",
            rounded(glms_vec3_norm(turn), 0.1), rounded(angles[0], 0.5), rounded(angles[1], 0.5),
            rounded(angles[2], 0.5), task->angles.x, task->angles.y, task->angles.z);
        break;
    case MEASURE_BUMP:
        SAY(finding->how, "the bumps have %g times their strength",
            rounded(port_factor(port, VALUE_BUMP), 0.01));
        break;
    case MEASURE_BLUR:
        SAY(finding->how, "the reflection is never sharper than mipmap level %g",
            rounded(values[VALUE_BLUR], 0.1));
        break;
    case MEASURE_LAMP:
        SAY(finding->how, "the light comes from the direction of (%g, %g, %g), not (%g, %g, %g)",
            rounded(frame.light.x, 0.1), rounded(frame.light.y, 0.1), rounded(frame.light.z, 0.1),
            task->frame.light.x, task->frame.light.y, task->frame.light.z);
        break;
    case MEASURE_LIGHT:
        light_word(words, finding);
        break;
    default:
        SAY(finding->how, "the reflection has %g times its strength",
            rounded(port_factor(port, VALUE_SPECULAR), 0.01));
    }
}

/* ---- Findings ---- */

static void mistake_word(const Words *words, int row, Finding *finding)
{
    const Mistake *mistake = &catalogue[row];
    const Diagnosis *diagnosis = &words->report->diagnosis;
    const int behind = words->port->forms[SIDE_BACKGROUND][row];
    const int on_object = words->port->forms[SIDE_OBJECT][row];
    SAY(finding->how, "%s", mistake->forms[(on_object ? on_object : behind) - 1].how);
    if (mistake->reach == REACH_OBJECT || !diagnosis->room_shows ||
        !diagnosis->remainders[SIDE_OBJECT].explained || behind == on_object)
        return;
    if (behind && on_object)
        SAY(finding->how, "; in the background, %s", mistake->forms[behind - 1].how);
    else
        SAY(finding->how, behind ? "; in the background only" : "; on the object only");
}

static void findings_list(const Words *words)
{
    Report *report = words->report;
    for (MeasureName name = 0; name < MEASURE_COUNT; name++) {
        const Measure *measure = &measures[name];
        if (!(words->wrong & measure->values))
            continue;
        Finding *finding = &report->findings[report->finding_count++];
        *finding = (Finding){measure->name, "", measure->symptom, measure->remedy};
        measure_word(words, name, finding);
    }
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        const Mistake *mistake = &catalogue[row];
        if (!(port_mistakes(words->port) >> row & 1))
            continue;
        Finding *finding = &report->findings[report->finding_count++];
        *finding = (Finding){mistake->name, "", mistake->symptom, mistake->remedy};
        mistake_word(words, row, finding);
    }
}

/* The values that this picture really shows. */
static Values values_shown(const Words *words)
{
    const Diagnosis *diagnosis = &words->report->diagnosis;
    const Frame *frame = &words->task->frame;
    const Flaws flaws = port_flaws(words->port, SIDE_OBJECT);
    Values shown = words->wrong;
    if (diagnosis->room_shows && diagnosis->remainders[SIDE_BACKGROUND].explained)
        shown |= VALUE(FOV) | VALUE(BACKGROUND_YAW) | VALUE(BACKGROUND_EXPOSURE);
    if (!diagnosis->remainders[SIDE_OBJECT].explained)
        return shown;
    shown |= VALUE(FOV) | PLACE_VALUES | (flaws & POSE_FLAWS ? 0 : TURN_VALUES);
    if (frame->view == VIEW_SHADED && glms_vec3_max(frame->material.diffuse) > 0)
        shown |= VALUE(DIFFUSE);
    if (frame->view == VIEW_SHADED && glms_vec3_max(frame->material.specular) > 0)
        shown |= VALUE(SPECULAR) | (frame->technique == TECHNIQUE_PHONG ? 0 : VALUE(BLUR));
    const int missing = choices_find((Choices)CHOICES(catalogue), "bumps-missing");
    if (!(flaws & (FLAW(IGNORE_BUMPS) | FLAW(HALVE_DUDV))) && !(diagnosis->hidden >> missing & 1))
        shown |= VALUE(BUMP);
    return shown | (room_reflects(words) ? VALUE(REFLECTION_YAW) : 0);
}

static Measured measured_of(const Words *words, Values shown, float given_yaw)
{
    const Port *port = words->port;
    const Flaws flaws = port_flaws(port, SIDE_OBJECT);
    float values[VALUE_COUNT];
    for (Value value = 0; value < VALUE_COUNT; value++)
        values[value] = shown >> value & 1 ? port->values[value] : NAN;
    const float yaw =
        values[shown & VALUE(BACKGROUND_YAW) ? VALUE_BACKGROUND_YAW : VALUE_REFLECTION_YAW];
    const float yaws[2] = {remainderf(given_yaw + yaw, 360),
                           remainderf(given_yaw + values[VALUE_REFLECTION_YAW], 360)};
    return (Measured){
        .fov = shown & VALUE(FOV) ? port_fov(port, words->task) : NAN,
        .distance = shown & VALUE(DISTANCE) ? port_distance(port, words->task) : NAN,
        .env_yaw = yaws[0] < -179.5f ? yaws[0] + 360 : yaws[0],
        .reflection_yaw = yaws[1] < -179.5f ? yaws[1] + 360 : yaws[1],
        .bump_scale = flaws & FLAW(IGNORE_BUMPS) ? 0
                      : flaws & FLAW(HALVE_DUDV) ? port_factor(port, VALUE_BUMP) / 2
                                                 : exp2f(values[VALUE_BUMP]),
        .light_scale = exp2f(values[VALUE_DIFFUSE]),
        .reflection_scale = exp2f(values[VALUE_SPECULAR]),
    };
}

/* ---- The text ---- */

static void right_word(const Words *words, Values shown)
{
    Report *report = words->report;
    const Flaws flaws =
        port_flaws(words->port, SIDE_BACKGROUND) | port_flaws(words->port, SIDE_OBJECT);
    const char *subjects[MEASURE_COUNT];
    int count = 0;
    for (const Measure *measure = measures; measure->name; measure++)
        if (measure->subject && (shown & measure->values) && !(words->wrong & measure->values) &&
            !(measure == &measures[MEASURE_TONE] && (flaws & COLOR_FLAWS)))
            subjects[count++] = measure->subject;
    for (int i = 0; i < count; i++)
        SAY(report->text, "%s%s%s",
            i == 0          ? "right: "
            : i < count - 1 ? ", "
                            : " and ",
            subjects[i], i == count - 1 ? "\n" : "");
}

/* A view shows one step alone. Each of these is the step before. */
static const char *view_before(const Frame *frame, const Remainder *object)
{
    if (frame->view == VIEW_SHADED)
        return view_names[object->only_colors  ? VIEW_COLOR
                          : object->recognised ? VIEW_REFLECTION
                                               : VIEW_NORMAL];
    return frame->view == VIEW_REFLECTION ? view_names[VIEW_NORMAL]
           : frame->view == VIEW_NORMAL   ? view_names[VIEW_TANGENT]
           : frame->view == VIEW_UV       ? NULL
                                          : view_names[VIEW_UV];
}

static void remainders_word(const Words *words)
{
    Report *report = words->report;
    const Remainder *remainders = report->diagnosis.remainders, *object = &remainders[SIDE_OBJECT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Remainder *left = &remainders[side];
        const int x = report->viewport.left + left->worst.left;
        const int y = report->viewport.top + left->worst.top;
        if (!left->explained)
            SAY(report->text,
                "unexplained: the %s is off by %.1f of 255, where %.1f would pass; mostly from "
                "(%d, %d) to (%d, %d)\n",
                side == SIDE_OBJECT ? "object" : "background", left->residue, left->tolerance, x, y,
                x + left->worst.width, y + left->worst.height);
        if (side == SIDE_BACKGROUND && !left->explained && object->explained)
            SAY(report->text,
                "  The object fits. If the port draws no room, or another colour, add "
                "--background R,G,B.\n");
    }
    if (object->explained)
        return;
    if (object->only_colors && words->task->frame.view == VIEW_SHADED)
        SAY(report->text, "  Its bumps and its reflection fit, but not its colours. Compare the "
                          "material with the kit's.\n");
    if (!object->recognised)
        SAY(report->text, "  Make sure that the port draws this scene: name its kit's folder after "
                          "the picture.\n");
    report->next_view = view_before(&words->task->frame, object);
    if (report->next_view)
        SAY(report->text,
            "  Next, make the port draw what the kit's view_%s.png shows, and check that picture "
            "with --view %s.\n",
            report->next_view, report->next_view);
}

static void ties_word(Report *report)
{
    const Diagnosis *diagnosis = &report->diagnosis;
    char names[1024];
    for (int i = 0; i < diagnosis->alternative_count; i++) {
        choices_join((Choices)CHOICES(catalogue), diagnosis->alternatives[i], " with ", names,
                     sizeof names);
        SAY(report->text, "In this scene %s fits as well.\n", names);
    }
    choices_join((Choices)CHOICES(catalogue), diagnosis->hidden, ", ", names, sizeof names);
    if (diagnosis->hidden && report->finding_count)
        SAY(report->text, "This picture would not show %s.\n", names);
    for (int row = 0; !report->finding_count && row < MISTAKE_COUNT; row++)
        if (diagnosis->hidden >> row & 1)
            SAY(report->text, "This scene would not show %s; to test for it, %s.\n",
                catalogue[row].name, catalogue[row].exposed_by);
}

void report_word(Report *report, const Task *task, const CheckParams *params)
{
    const Port *port = &report->diagnosis.port;
    const Words words = {report, task, port, port_wrong_values(port, task)};
    const Remainder *remainders = report->diagnosis.remainders;
    const Values shown = values_shown(&words);
    findings_list(&words);
    report->measured = measured_of(&words, shown, params->settings->env_yaw);
    report->verdict = report->finding_count ? VERDICT_MISTAKE
                      : remainders[SIDE_BACKGROUND].explained && remainders[SIDE_OBJECT].explained
                          ? VERDICT_MATCH
                          : VERDICT_UNKNOWN;

    if (report->verdict != VERDICT_MISTAKE)
        SAY(report->text,
            report->verdict == VERDICT_MATCH
                ? "matches\n"
                : "unknown: neither the scene nor any known fault gives this picture\n");
    for (const Finding *f = report->findings; f < report->findings + report->finding_count; f++)
        SAY(report->text, "mistake: %s (%s)\n  %s\n  %s\n", f->name, f->how, f->symptom, f->remedy);
    remainders_word(&words);
    if (report->verdict != VERDICT_MATCH)
        right_word(&words, shown);

    const Viewport viewport = report->viewport;
    if (viewport.width < params->picture->width || viewport.height < params->picture->height)
        SAY(report->text, "The viewport is %dx%d, at (%d, %d) in a frame.\n", viewport.width,
            viewport.height, viewport.left, viewport.top);
    if (port->basis == BASIS_OF_DERIVATIVES && remainders[SIDE_OBJECT].explained)
        SAY(report->text, "The tangents seem to come from derivatives, which is no fault.\n");
    ties_word(report);
}
