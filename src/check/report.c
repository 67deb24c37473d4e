/* Puts a diagnosis into words. */
#include <stdarg.h>
#include <string.h>

#include <cglm/struct.h>

#include "check/diagnosis.h"
#include "scene/camera.h"

/* Each step: how a port draws it, what it proves if it is right, and where to go from there. */
static const struct {
    const char *glsl;
    Stages proves;
    View next;
    const char *if_right;
} steps[VIEW_LOD + 1] = {
    [VIEW_SHADED] = {.proves = IN_ANY},
    [VIEW_UV] = {"fragColor = vec4(fract(uv.s), fract(1.0 - uv.t), 0.0, 1.0);", IN_MAP - 1,
                 VIEW_TANGENT,
                 "The uv is right. If N is wrong, the fault lies in the map or the basis."},
    [VIEW_TANGENT] = {"fragColor = vec4(normalize(t) * 0.5 + 0.5, 1.0);", IN_UV - 1, VIEW_SHADED,
                      "t is right. If N is wrong, look at n, at b and at the map."},
    [VIEW_NORMAL] = {"fragColor = vec4(N * 0.5 + 0.5, 1.0);", IN_REFLECTION - 1, VIEW_REFLECTION,
                     "N is right, so any fault lies in a later step."},
    [VIEW_REFLECTION] = {"fragColor = vec4(R * 0.5 + 0.5, 1.0);", IN_ROOM - 1, VIEW_SHADED,
                         "R is right, so any fault lies in `eyeToCube`, the cube or the shading."},
};

/* From -180 to 180, with a half turn always positive. */
static float yaw_wrapped(float degrees)
{
    const float yaw = remainderf(degrees, 360);
    return yaw < -179.5f ? yaw + 360 : yaw;
}

/* ---- Findings ---- */

Finding *finding_add(Check *check, const Fault *fault, const char *how, ...)
{
    Report *report = check->report;
    report->finding_count += report->finding_count < FINDING_LIMIT;
    Finding *finding = &report->findings[report->finding_count - 1];
    finding->fault = *fault;
    va_list arguments;
    va_start(arguments, how);
    vsnprintf(finding->how, sizeof finding->how, how, arguments);
    va_end(arguments);
    return finding;
}

/* As the reader knows it, and rounded for %g. Adding 0 turns -0 into 0. */
static double value_shown(Check *check, const Port *port, Value value)
{
    const Frame *scene = &check->scene;
    const Values bit = 1U << value, factors = VALUE(STRETCH) | VALUE(BUMP) | MATERIAL_VALUES;
    float angles[3], shown = bit & factors ? port_factor(port, value) : port->values[value];
    uniforms_set(&check->uniforms, port, scene);
    rotation_to_degrees(check->uniforms.frame.model_view, angles);
    shown = bit & VALUE(FOV)        ? port_fov(port, scene)
            : bit & SHIFT_VALUES    ? shown * (float)scene->height
            : bit & VALUE(YAW)      ? yaw_wrapped(shown)
            : bit & VALUE(DISTANCE) ? port_distance(port, scene)
            : bit & POSITION_VALUES ? shown * port_distance(port, scene)
            : bit & TURN_VALUES     ? angles[value - VALUE_TURN_X]
                                    : shown;
    const bool is_finer = check->is_strict && (bit & STRICT_VALUES & ~PROJECTION_VALUES);
    const double unit = value_limits[value].unit / (is_finer ? 10 : 1);
    return round(shown / unit) * unit + 0.0;
}

static void fault_word(Check *check, int bit, const Port *port, Finding *finding)
{
    if (bit < MISTAKE_COUNT) {
        SAY(finding->how, "%s", catalogue[bit].forms[port->forms[bit] - 1].how);
        return;
    }
    const MeasuredFault *number = &measured_faults[bit - MISTAKE_COUNT];
    const Value first = __builtin_ctz(number->values);
    double shown[3];
    for (Value i = 0; i < 3; i++)
        shown[i] = number->values >> (first + i) & 1 ? value_shown(check, port, first + i)
                                                     : value_shown(check, &(Port){0}, first);
    SAY(finding->how, number->how, shown[0], shown[1], shown[2]);
    if (first == VALUE_YAW && shown[1] == 0)
        *strstr(finding->how, " and tilted") = '\0';
}

/* The background's words come first, since it gives its numbers more exactly. */
static void fault_add(Check *check, int bit)
{
    const Report *report = check->report;
    const SideReport *room = check->room, *object = check->object;
    const bool behind = room->faults >> bit & 1, in_front = object->faults >> bit & 1;
    Finding *finding = finding_add(check, fault_of_bit(bit), "%s", "");
    fault_word(check, bit, behind ? &room->port : &object->port, finding);
    for (int i = 0; i < report->alternative_count; i++) {
        const int other =
            __builtin_ctzll(report->alternatives[i] & ~(room->faults | object->faults));
        if (!(report->alternatives[i] >> bit & 1))
            finding->fault.other_stages |= fault_of_bit(other)->stage & ~finding->fault.stage;
    }

    if (bit == mistake_with(FLAW(FLIP_FACES)) && object->fit < FIT_PATTERN) {
        SAY(finding->how, "; or else the whole picture is upside down");
        finding->fault.other_stages |= IN_CAMERA;
    }

    const int turn = MISTAKE_COUNT + FAULT_ROOM_TURN;
    const float yaw = room->port.values[VALUE_YAW];
    if (!check->room_shows || object->fit < FIT_PATTERN || check->is_solved || bit > turn ||
        (bit < MISTAKE_COUNT && catalogue[bit].reach == REACH_OBJECT))
        return;
    if (behind != in_front) {
        SAY(finding->how, "; the %s does not show that", behind ? "object" : "background");
    } else if (bit == turn && fabsf(remainderf(yaw - object->port.values[VALUE_YAW], 360)) > 3) {
        SAY(finding->how, "; in the reflection, ");
        fault_word(check, bit, &object->port, finding);
    } else if (bit == turn && fabsf(yaw) > 178) {
        SAY(finding->how, ", as when x is negated in place of z, which three.js does");
    }
}

/* The wrong numbers come before the mistakes. */
static void faults_add(Check *check)
{
    check->room->faults = port_faults(check, &check->room->port);
    check->object->faults = port_faults(check, &check->object->port);
    for (int i = MISTAKE_COUNT; i < MISTAKE_COUNT + SET_SIZE; i++)
        if ((check->room->faults | check->object->faults) >> i % SET_SIZE & 1)
            fault_add(check, i % SET_SIZE);
    if (check->room->fit == FIT_PATTERN)
        finding_add(check, &catalogue[mistake_with(FLAW(TONE_CURVE))].fault,
                    "the room's colours pass through a curve, which hides the material");
    else if (check->object->fit == FIT_PATTERN)
        finding_add(check, &measured_faults[FAULT_MATERIAL].fault,
                    "the camera, the bumps and the reflection's pattern fit, but not the colours");
}

/* ---- What is right ---- */

static Measured measured_of(const Check *check, Fit fit)
{
    const Frame *scene = &check->scene;
    const Port *object = &check->object->port, *room = &check->room->port;
    const Flaws flaws = port_flaws(object);
    const bool shaded = scene->view == VIEW_SHADED, dudv = scene->technique == TECHNIQUE_DUDV;
    const bool is_lit = shaded && glms_vec3_max(scene->material.diffuse) > 0;
    const bool reflects =
        shaded && glms_vec3_max(scene->material.specular) > 0 && !(flaws & FLAW(BLACK_CUBE));
    const bool has_bumps = (steps[scene->view].proves & IN_MAP) && (shaded || !dudv) &&
                           !(flaws & FLAW(BLACK_BUMP_MAP)) &&
                           !(check->report->hidden >> mistake_with(FLAW(IGNORE_BUMPS)) & 1);
    const float given = check->params->settings->env_yaw;
    Measured m = {NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (!check->hides_fov && (check->room_shows || fit >= FIT_PATTERN))
        m.fov = port_fov(check->report->crop_values ? &(Port){0}
                         : check->room_shows        ? room
                                                    : object,
                         scene);
    if (fit >= FIT_OUTLINE)
        m.distance = port_distance(object, scene);
    if (fit >= FIT_PATTERN && reflects && scene->technique == TECHNIQUE_REFLECT)
        m.reflection_yaw = yaw_wrapped(given + object->values[VALUE_YAW]);
    m.env_yaw = check->room_shows ? yaw_wrapped(given + room->values[VALUE_YAW]) : m.reflection_yaw;
    if (fit >= FIT_PATTERN && has_bumps)
        m.bump_scale = port_bump_scale(object);
    m.light_scale = fit == FIT_EXACT && is_lit ? port_factor(object, VALUE_DIFFUSE) : NAN;
    m.reflection_scale = fit == FIT_EXACT && reflects ? port_factor(object, VALUE_SPECULAR) : NAN;
    return m;
}

/* A stage is right if the object is explained, and no finding or hidden mistake can lie in it. */
static Stages right_stages(const Check *check, Fit fit)
{
    const Report *report = check->report;
    const View view = check->scene.view;
    Stages right = fit >= FIT_PATTERN ? steps[view].proves : 0;
    if (check->scene.technique == TECHNIQUE_DUDV && view != VIEW_SHADED && view != VIEW_UV)
        right &= ~(IN_UV | IN_MAP); /* N does not depend on the map */
    right &= check->room->fit == FIT_NONE ? ~check->room->suspects : IN_ANY;
    for (int row = 0; row < MISTAKE_COUNT; row++)
        right &= report->hidden >> row & 1 ? ~catalogue[row].fault.stage : IN_ANY;
    for (int i = 0; i < report->finding_count; i++)
        right &= ~(report->findings[i].fault.stage | report->findings[i].fault.other_stages);
    return right;
}

/* ---- The text ---- */

static void stages_word(Report *report, const char *before, Stages stages, const char *after)
{
    char names[128];
    choices_join((Choices)CHOICES(stage_names), stages, ", ", names, sizeof names);
    if (stages)
        SAY(report->text, "%s%s%s", before, names, after);
}

static void unexplained_word(const Check *check, const SideReport *side)
{
    Report *report = check->report;
    const Viewport box = side->residue.box;
    const int x = report->viewport.left + box.left, y = report->viewport.top + box.top;
    SAY(report->text,
        "unexplained: the %s is off by %.1f of 255, mostly from (%d, %d) to (%d, %d)\n",
        side == check->object ? "object" : "background", side->residue.mean, x, y, x + box.width,
        y + box.height);
    stages_word(report, "  Stages that can hold the fault: ", side->suspects, ".\n");
}

static void notes_word(const Check *check)
{
    Report *report = check->report;
    const Viewport v = report->viewport;
    const char *if_right = steps[check->scene.view].if_right;
    if (report->verdict == VERDICT_MATCH && if_right)
        SAY(report->notes, "%s\n", if_right);
    const bool is_unexplained = check->object->fit < FIT_PATTERN;
    if (!check->cpu)
        SAY(report->notes,
            "The object is too small to measure. Draw it a few hundred pixels wide.\n");
    else if (is_unexplained && !check->has_background)
        SAY(report->notes, "The scene was not found. Crop the picture to it, and name its kit.\n");
    else if (is_unexplained && check->has_silhouette)
        SAY(report->notes, "The %s.\n",
            check->outline_fits ? "object's outline fits"
                                : "outline differs. Check the matrices, the vertices and the kit");
    if (v.width < check->params->picture->width || v.height < check->params->picture->height)
        SAY(report->notes, "The viewport is %dx%d, at (%d, %d).\n", v.width, v.height, v.left,
            v.top);
    if (report->crop_values)
        SAY(report->notes, "The picture is cropped, which %s.\n",
            check->hides_fov ? "hides the field of view" : "is no fault");
    for (const Viewport *b = report->overlays; b < report->overlays + report->overlay_count; b++)
        SAY(report->notes, "Something covers %dx%d pixels at (%d, %d), which were not compared.\n",
            b->width, b->height, v.left + b->left, v.top + b->top);
    if (check->was_srgb)
        SAY(report->notes, "The picture has passed through the sRGB curve, which was undone.\n");
    if (check->object->port.basis != BASIS_OF_MESH)
        SAY(report->notes, "The tangents seem to come from derivatives, which is no fault.\n");
    SAY(report->text, "%s", report->notes);
    for (int i = 0; i < report->alternative_count; i++) {
        SAY(report->text, "In this scene ");
        faults_word(report->alternatives[i], " with ", report->text, sizeof report->text);
        SAY(report->text, " fits as well.\n");
    }
    for (int row = 0; !report->finding_count && row < MISTAKE_COUNT; row++)
        if (report->hidden >> row & 1)
            SAY(report->text, "This scene would not show %s; to test for it, %s.\n",
                catalogue[row].fault.name, catalogue[row].exposed_by);
}

void report_complete(Check *check)
{
    Report *report = check->report;
    const Fit fit = check->cpu && !check->is_solved ? check->object->fit : FIT_NONE;
    check->room->suspects = check->outline_fits ? IN_ROOM : IN_DRAW | IN_CAMERA | IN_ROOM;
    report->overlay_count *= check->room->fit != FIT_NONE; /* else they are guesses */
    faults_add(check);
    symmetries_note(check);
    report->measured = measured_of(check, fit);
    report->right = right_stages(check, fit);
    const bool fits = check->room->fit == FIT_EXACT && check->object->fit == FIT_EXACT;
    report->verdict = report->finding_count ? VERDICT_MISTAKE
                      : fits                ? VERDICT_MATCH
                                            : VERDICT_UNKNOWN;
    if (report->verdict == VERDICT_MATCH)
        report->next_view = steps[check->scene.view].next;
    report->next_glsl = steps[report->next_view].glsl;

    if (report->verdict != VERDICT_MISTAKE)
        SAY(report->text, fits ? "matches\n" : "unknown: no fault is certain yet\n");
    for (const Finding *f = report->findings; f < report->findings + report->finding_count; f++) {
        SAY(report->text, "mistake: %s (%s)\n  %s\n  %s\n", f->fault.name, f->how, f->fault.symptom,
            f->fault.remedy);
        stages_word(report, "  Stage: ", f->fault.stage, f->fault.other_stages ? "" : ".\n");
        stages_word(report, "; or else ", f->fault.other_stages, ".\n");
    }
    for (const SideReport *side = report->sides; side < report->sides + SIDE_COUNT; side++)
        if (side->fit < FIT_PATTERN)
            unexplained_word(check, side);
    if (report->verdict != VERDICT_MATCH || check->scene.view != VIEW_SHADED)
        stages_word(report, "right: ", report->right, "\n");
    notes_word(check);
    if (report->next_glsl)
        SAY(report->text,
            "next: end the fragment shader with this line, and check with --view %s\n  `%s`\n",
            view_names[report->next_view], report->next_glsl);
}
