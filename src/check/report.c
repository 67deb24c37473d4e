/* Puts a diagnosis into words. */
#include <string.h>

#include <cglm/struct.h>

#include "base/options.h"
#include "base/text.h"
#include "check/check.h"
#include "scene/camera.h"

/* Each step: how a port draws it, what it proves if it is right, and where to go from there. */
static const struct {
    const char *glsl;
    Stages proves;
    View next;
    const char *if_right;
} steps[] = {
    [VIEW_SHADED] = {.proves = IN_ANY},
    [VIEW_COLOR] = {.proves = IN_DRAW},
    [VIEW_LOD] = {.proves = IN_DRAW},
    [VIEW_UV] = {"fragColor = vec4(fract(uv.s), fract(1.0 - uv.t), 0.0, 1.0);",
                 IN_DRAW | IN_CAMERA | IN_UV, VIEW_TANGENT,
                 "The uv is right. If N is wrong, the fault lies in the map or the basis."},
    [VIEW_TANGENT] = {"fragColor = vec4(normalize(t) * 0.5 + 0.5, 1.0);", IN_DRAW | IN_CAMERA,
                      VIEW_SHADED, "t is right. If N is wrong, look at n, at b and at the map."},
    [VIEW_NORMAL] = {"fragColor = vec4(N * 0.5 + 0.5, 1.0);", IN_REFLECTION - 1, VIEW_REFLECTION,
                     "N is right, so the fault lies in a later step."},
    [VIEW_REFLECTION] = {"fragColor = vec4(R * 0.5 + 0.5, 1.0);", IN_ROOM - 1, VIEW_SHADED,
                         "R is right. If the shaded picture is wrong, the fault lies in the cube "
                         "map, in `eyeToCube` or in the shading."},
};

/* For %g, which then prints 59 and 3.2. Adding 0 turns -0 into 0. */
static double rounded(float value, double unit)
{
    return round(value / unit) * unit + 0.0;
}

/* From -180 to 180, with a half turn always positive. */
static float yaw_wrapped(float degrees)
{
    const float yaw = remainderf(degrees, 360);
    return yaw < -179.5f ? yaw + 360 : yaw;
}

/* ---- Findings ---- */

static void number_word(FaultName name, const Port *port, Values wrong, const Frame *scene,
                        Finding *finding)
{
    const Port right = {0};
    const float *values = port->values, distance = port_distance(port, scene);
    const float diffuse = port_factor(port, VALUE_DIFFUSE);
    Uniforms drawn;
    float angles[3], given[3];
    uniforms_set(&drawn, port, scene);
    rotation_to_degrees(drawn.frame.model_view, angles);
    rotation_to_degrees(scene->model_view, given);
    switch (name) {
    case FAULT_FOV:
        SAY(finding->how, "the field of view is %g°, not %g°", rounded(port_fov(port, scene), 0.1),
            rounded(port_fov(&right, scene), 0.1));
        break;
    case FAULT_STRETCH:
        SAY(finding->how, "everything has %g times its width",
            rounded(port_factor(port, VALUE_STRETCH), 0.01));
        break;
    case FAULT_SHIFT:
        SAY(finding->how, "the picture has moved by %g pixels to the right and %g upwards",
            rounded(values[VALUE_SHIFT_X] * (float)scene->height, 0.5),
            rounded(values[VALUE_SHIFT_Y] * (float)scene->height, 0.5));
        break;
    case FAULT_ROOM_TURN:
        SAY(finding->how, "the room is");
        if (wrong & VALUE(YAW))
            SAY(finding->how, " turned by %g°%s", rounded(yaw_wrapped(values[VALUE_YAW]), 1),
                wrong & VALUE(PITCH) ? " and" : "");
        if (wrong & VALUE(PITCH))
            SAY(finding->how, " tilted by %g°", rounded(values[VALUE_PITCH], 0.1));
        break;
    case FAULT_TONE:
        SAY(finding->how, "the exposure is %g and the gamma %g, not 1 and 1",
            rounded(port_factor(port, VALUE_EXPOSURE), 0.01),
            rounded(port_factor(port, VALUE_GAMMA), 0.01));
        break;
    case FAULT_DISTANCE:
        SAY(finding->how, "the distance is %.3g, not %.3g", distance, port_distance(&right, scene));
        break;
    case FAULT_OFFSET:
        SAY(finding->how, "the object has moved by %g to the right and %g upwards",
            rounded(values[VALUE_OFFSET_X] * distance, 0.01),
            rounded(values[VALUE_OFFSET_Y] * distance, 0.01));
        break;
    case FAULT_TURN:
        SAY(finding->how, "the object has --rotate %g,%g,%g, not %g,%g,%g", rounded(angles[0], 0.5),
            rounded(angles[1], 0.5), rounded(angles[2], 0.5), rounded(given[0], 0.01),
            rounded(given[1], 0.01), rounded(given[2], 0.01));
        break;
    case FAULT_BUMP:
        SAY(finding->how, "the bumps have %g times their strength",
            rounded(port_factor(port, VALUE_BUMP), 0.01));
        break;
    case FAULT_BLUR:
        SAY(finding->how, "the reflection is never sharper than mipmap level %g",
            rounded(values[VALUE_BLUR], 1));
        break;
    case FAULT_LIGHT_POSITION:
        SAY(finding->how, "the light comes from the direction of (%g, %g, %g), not (%g, %g, %g)",
            rounded(drawn.frame.light.x, 0.1), rounded(drawn.frame.light.y, 0.1),
            rounded(drawn.frame.light.z, 0.1), scene->light.x, scene->light.y, scene->light.z);
        break;
    case FAULT_LIGHT_STRENGTH:
        if (!(wrong & VALUE(DIFFUSE)))
            SAY(finding->how, "the ambient light has %g times its strength",
                rounded(port_factor(port, VALUE_AMBIENT), 0.1));
        else
            SAY(finding->how, "the light has %g times its strength%s", rounded(diffuse, 0.01),
                fabsf(diffuse * GLM_PIf - 1) < 0.12f
                    ? ": it is divided by pi, as physically based lights are"
                    : "");
        break;
    default:
        SAY(finding->how, "the reflection has %g times its strength",
            rounded(port_factor(port, VALUE_SPECULAR), 0.01));
    }
}

static void fault_word(const Diagnosis *diagnosis, int bit, Side side, const Frame *scene,
                       Finding *finding)
{
    const Port *port = &diagnosis->ports[side];
    if (bit < MISTAKE_COUNT)
        SAY(finding->how, "%s", catalogue[bit].forms[port->forms[bit] - 1].how);
    else
        number_word(bit - MISTAKE_COUNT, port, diagnosis->wrong_values[side], scene, finding);
}

/* The background's words come first, since it gives its numbers more exactly. */
static void fault_add(Diagnosis *diagnosis, int bit, const Frame *scene)
{
    const bool behind = diagnosis->faults[SIDE_BACKGROUND] >> bit & 1;
    const bool in_front = diagnosis->faults[SIDE_OBJECT] >> bit & 1;
    Finding *finding = finding_add(diagnosis, fault_of_bit(bit), "%s", "");
    fault_word(diagnosis, bit, behind ? SIDE_BACKGROUND : SIDE_OBJECT, scene, finding);

    const FaultSet found = diagnosis->faults[SIDE_BACKGROUND] | diagnosis->faults[SIDE_OBJECT];
    for (const FaultSet *other = diagnosis->alternatives;
         other < diagnosis->alternatives + diagnosis->alternative_count; other++)
        if (!(*other >> bit & 1))
            finding->fault.other_stages |=
                fault_of_bit(__builtin_ctzll(*other & ~found))->stage & ~finding->fault.stage;

    const bool can_reach_both = bit < MISTAKE_COUNT ? catalogue[bit].reach == REACH_BOTH
                                                    : bit - MISTAKE_COUNT <= FAULT_TONE;
    if (!can_reach_both || !diagnosis->room_shows || diagnosis->fits[SIDE_OBJECT] < FIT_PATTERN)
        return;
    const float apart =
        diagnosis->ports[0].values[VALUE_YAW] - diagnosis->ports[1].values[VALUE_YAW];
    if (behind != in_front) {
        SAY(finding->how, "; the %s does not show that", behind ? "object" : "background");
    } else if (bit == MISTAKE_COUNT + FAULT_ROOM_TURN && fabsf(remainderf(apart, 360)) > 3) {
        SAY(finding->how, "; in the reflection, ");
        fault_word(diagnosis, bit, SIDE_OBJECT, scene, finding);
    } else if (bit == MISTAKE_COUNT + FAULT_ROOM_TURN &&
               fabsf(diagnosis->ports[0].values[VALUE_YAW]) > 178) {
        SAY(finding->how, ", as when x is negated in place of z, which three.js does");
    }
}

/* The wrong numbers come first, then the mistakes, and then what the diagnosis saw or solved. */
static void findings_list(Diagnosis *diagnosis, const Frame *scene)
{
    const Diagnosis old = *diagnosis;
    const FaultSet faults = diagnosis->faults[SIDE_BACKGROUND] | diagnosis->faults[SIDE_OBJECT];
    diagnosis->finding_count = 0;
    for (int i = 0; i < SET_SIZE; i++)
        if (faults >> (i + MISTAKE_COUNT) % SET_SIZE & 1)
            fault_add(diagnosis, (i + MISTAKE_COUNT) % SET_SIZE, scene);
    if (diagnosis->fits[SIDE_BACKGROUND] == FIT_PATTERN)
        finding_add(diagnosis, &catalogue[mistake_with(FLAW(TONE_CURVE))].fault,
                    "the room's colours pass through a curve, under which the light and the "
                    "material cannot be measured");
    else if (diagnosis->fits[SIDE_OBJECT] == FIT_PATTERN)
        finding_add(
            diagnosis, &measured_faults[FAULT_MATERIAL].fault,
            "the camera, the bumps and the reflection's pattern fit, but the colours do not");
    for (int i = 0; i < old.finding_count; i++)
        finding_add(diagnosis, &old.findings[i].fault, "%s", old.findings[i].how);
}

/* ---- Numbers ---- */

static Measured measured_of(const Diagnosis *diagnosis, const Frame *scene, float given_yaw)
{
    const Port *object = &diagnosis->ports[SIDE_OBJECT], *room = &diagnosis->ports[SIDE_BACKGROUND];
    const Flaws flaws = port_flaws(object);
    const Fit fit = diagnosis->too_small || !diagnosis->ports_draw_object
                        ? FIT_NONE
                        : diagnosis->fits[SIDE_OBJECT];
    const bool shaded = scene->view == VIEW_SHADED, colored = shaded && fit == FIT_EXACT;
    const bool reflects =
        shaded && glms_vec3_max(scene->material.specular) > 0 && !(flaws & FLAW(BLACK_CUBE));
    const bool has_bumps =
        fit >= FIT_PATTERN && !(diagnosis->hidden >> mistake_with(FLAW(IGNORE_BUMPS)) & 1) &&
        !(flaws & FLAW(BLACK_BUMP_MAP)) &&
        (shaded || (scene->technique != TECHNIQUE_DUDV &&
                    (scene->view == VIEW_NORMAL || scene->view == VIEW_REFLECTION)));
    const Port *camera = diagnosis->cropped ? &(Port){0} : diagnosis->room_shows ? room : object;
    const float reflection_yaw =
        fit >= FIT_PATTERN && reflects && scene->technique == TECHNIQUE_REFLECT
            ? yaw_wrapped(given_yaw + object->values[VALUE_YAW])
            : NAN;
    return (Measured){
        .fov = diagnosis->fov_known && (diagnosis->room_shows || fit >= FIT_PATTERN)
                   ? port_fov(camera, scene)
                   : NAN,
        .distance = fit >= FIT_OUTLINE ? port_distance(object, scene) : NAN,
        .env_yaw = diagnosis->room_shows ? yaw_wrapped(given_yaw + room->values[VALUE_YAW])
                                         : reflection_yaw,
        .reflection_yaw = reflection_yaw,
        .bump_scale = !has_bumps                   ? NAN
                      : flaws & FLAW(IGNORE_BUMPS) ? 0
                      : flaws & FLAW(HALVE_DUDV)   ? port_factor(object, VALUE_BUMP) / 2
                                                   : port_factor(object, VALUE_BUMP),
        .light_scale = colored && glms_vec3_max(scene->material.diffuse) > 0
                           ? port_factor(object, VALUE_DIFFUSE)
                           : NAN,
        .reflection_scale = colored && reflects ? port_factor(object, VALUE_SPECULAR) : NAN,
    };
}

/* A stage is right if the object is explained, and no finding or tie can lie in the stage. */
static Stages right_stages(const Diagnosis *diagnosis, const Frame *scene)
{
    const Fit fit = diagnosis->fits[SIDE_OBJECT];
    Stages right = fit >= FIT_PATTERN && diagnosis->ports_draw_object && !diagnosis->too_small
                       ? steps[scene->view].proves
                       : 0;
    if (scene->technique == TECHNIQUE_DUDV && scene->view != VIEW_SHADED && scene->view != VIEW_UV)
        right &= ~(IN_UV | IN_MAP); /* N does not depend on the map */
    if (diagnosis->fits[SIDE_BACKGROUND] == FIT_NONE)
        right &= ~diagnosis->suspects[SIDE_BACKGROUND];
    for (int row = 0; row < MISTAKE_COUNT; row++)
        right &= diagnosis->hidden >> row & 1 ? ~catalogue[row].fault.stage : IN_ANY;
    for (const Finding *f = diagnosis->findings; f < diagnosis->findings + diagnosis->finding_count;
         f++)
        right &= ~(f->fault.stage | f->fault.other_stages);
    return right;
}

/* ---- The text ---- */

static void stages_word(Report *report, Stages stages, const char *separator)
{
    char names[128];
    choices_join((Choices)CHOICES(stage_names), stages, separator, names, sizeof names);
    SAY(report->text, "%s", names);
}

static void unexplained_word(Report *report, Side side)
{
    const Diagnosis *diagnosis = &report->diagnosis;
    const Residue *residue = &diagnosis->residues[side];
    const int x = report->viewport.left + residue->box.left,
              y = report->viewport.top + residue->box.top;
    SAY(report->text,
        "unexplained: the %s is off by %.1f of 255, mostly from (%d, %d) to (%d, %d)\n",
        side == SIDE_OBJECT ? "object" : "background", residue->mean, x, y, x + residue->box.width,
        y + residue->box.height);
    if (diagnosis->too_small)
        return;
    if (side == SIDE_OBJECT && diagnosis->outline_fits)
        SAY(report->text, "  Its outline fits%s.\n",
            diagnosis->room_shows ? ", and so does the background" : "");
    else if (side == SIDE_OBJECT && diagnosis->suspects[side] == (IN_DRAW | IN_CAMERA))
        SAY(report->text, "  It has another outline. Check the matrices and the vertices, and that "
                          "the port draws this kit's mesh.\n");
    else if (side == SIDE_OBJECT)
        SAY(report->text, "  The scene was not found. Crop the picture to what the port draws, and "
                          "name the kit's folder after the picture.\n");
    SAY(report->text, "  The fault lies in one of these stages: ");
    stages_word(report, diagnosis->suspects[side], ", ");
    SAY(report->text, ".\n");
}

static void notes_word(Report *report, const Image *picture)
{
    const Diagnosis *diagnosis = &report->diagnosis;
    const Viewport v = report->viewport;
    if (diagnosis->too_small)
        SAY(report->text,
            "The object is too small to measure. Draw it a few hundred pixels across.\n");
    if (v.width < picture->width || v.height < picture->height)
        SAY(report->text, "The viewport is %dx%d, at (%d, %d) in the picture.\n", v.width, v.height,
            v.left, v.top);
    if (diagnosis->cropped)
        SAY(report->text, "The picture is cropped%s.\n",
            diagnosis->fov_known ? ", which is no fault"
                                 : ", so it does not show the field of view");
    for (const Viewport *box = diagnosis->overlays;
         box < diagnosis->overlays + diagnosis->overlay_count; box++)
        SAY(report->text, "Something covers %dx%d pixels at (%d, %d), which were not compared.\n",
            box->width, box->height, v.left + box->left, v.top + box->top);
    if (diagnosis->srgb_step)
        SAY(report->text, "The picture has passed through the sRGB curve, which was undone.\n");
    if (diagnosis->ports[SIDE_OBJECT].basis != BASIS_OF_MESH)
        SAY(report->text, "The tangents seem to come from derivatives, which is no fault.\n");
}

static void ties_word(Report *report)
{
    const Diagnosis *diagnosis = &report->diagnosis;
    for (int i = 0; i < diagnosis->alternative_count; i++) {
        const char *before = "In this scene";
        for (int bit = 0; bit < SET_SIZE; bit++) {
            if (diagnosis->alternatives[i] >> bit & 1) {
                SAY(report->text, "%s %s", before, fault_of_bit(bit)->name);
                before = " with";
            }
        }
        SAY(report->text, " fits as well.\n");
    }
    char names[1024];
    choices_join((Choices)CHOICES(catalogue), diagnosis->hidden, ", ", names, sizeof names);
    if (diagnosis->hidden && diagnosis->finding_count)
        SAY(report->text, "This picture would not show %s.\n", names);
    for (int row = 0; !diagnosis->finding_count && row < MISTAKE_COUNT; row++)
        if (diagnosis->hidden >> row & 1)
            SAY(report->text, "This scene would not show %s; to test for it, %s.\n",
                catalogue[row].fault.name, catalogue[row].exposed_by);
}

void report_complete(Report *report, const CheckParams *params)
{
    Diagnosis *diagnosis = &report->diagnosis;
    Frame scene = *params->frame;
    scene.width = report->viewport.width;
    scene.height = report->viewport.height;
    findings_list(diagnosis, &scene);
    report->measured = measured_of(diagnosis, &scene, params->settings->env_yaw);
    report->right = right_stages(diagnosis, &scene);
    report->verdict =
        diagnosis->finding_count ? VERDICT_MISTAKE
        : diagnosis->fits[SIDE_BACKGROUND] == FIT_EXACT && diagnosis->fits[SIDE_OBJECT] == FIT_EXACT
            ? VERDICT_MATCH
            : VERDICT_UNKNOWN;
    const bool step_is_right = report->verdict == VERDICT_MATCH && steps[scene.view].if_right;
    if (step_is_right)
        diagnosis->next_view = steps[scene.view].next;
    report->next_glsl = steps[diagnosis->next_view].glsl;

    if (report->verdict != VERDICT_MISTAKE)
        SAY(report->text, report->verdict == VERDICT_MATCH
                              ? "matches\n"
                              : "unknown: the picture differs, and no fault is certain yet\n");
    if (step_is_right)
        SAY(report->text, "  %s\n", steps[scene.view].if_right);
    for (const Finding *f = diagnosis->findings; f < diagnosis->findings + diagnosis->finding_count;
         f++) {
        SAY(report->text, "mistake: %s (%s)\n  %s\n  %s\n  Stage: ", f->fault.name, f->how,
            f->fault.symptom, f->fault.remedy);
        stages_word(report, f->fault.stage, "");
        SAY(report->text, f->fault.other_stages ? ", or else " : "");
        stages_word(report, f->fault.other_stages, " or ");
        SAY(report->text, ".\n");
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (diagnosis->fits[side] < FIT_PATTERN)
            unexplained_word(report, side);
    if (report->right && (report->verdict != VERDICT_MATCH || step_is_right)) {
        SAY(report->text, "right: ");
        stages_word(report, report->right, ", ");
        SAY(report->text, "\n");
    }
    if (report->next_glsl)
        SAY(report->text,
            "next: end the fragment shader with this line, and check its picture with --view %s\n"
            "  `%s`\n",
            view_names[diagnosis->next_view], report->next_glsl);
    notes_word(report, params->picture);
    ties_word(report);
}
