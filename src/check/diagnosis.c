/* The order of the check: the background, the object's outline, the object, and then what else
 * would give the same picture. */
#include "check/diagnosis.h"

#include <stdarg.h>
#include <stdio.h>

#include <cglm/struct.h>

#include "base/memory.h"

#define SHARED_VALUES (PROJECTION_VALUES | ROOM_VALUES | TONE_VALUES)

Finding *finding_add(Diagnosis *diagnosis, const Fault *fault, const char *how, ...)
{
    diagnosis->finding_count += diagnosis->finding_count < FINDING_LIMIT;
    Finding *finding = &diagnosis->findings[diagnosis->finding_count - 1];
    finding->fault = *fault;
    va_list arguments;
    va_start(arguments, how);
    vsnprintf(finding->how, sizeof finding->how, how, arguments);
    va_end(arguments);
    return finding;
}

static void color_finding_add(Diagnosis *diagnosis, FaultName name, const char *part, vec3s color)
{
    finding_add(diagnosis, &measured_faults[name].fault, "%s is (%.0f, %.0f, %.0f) all over", part,
                color.x, color.y, color.z);
}

/* ---- Crops ---- */

/* Whether a length is the kit's, at one of the scales that desktops have. */
static bool is_scaled(float length, int kit_length, float within)
{
    const float scale = length / (float)kit_length, quarters = roundf(4 * scale) / 4;
    return kit_length > 0 && quarters >= 1 && fabsf(scale - quarters) <= within * quarters;
}

static bool has_kit_size(const Frame *scene, const int kit_size[2])
{
    return kit_size[0] > 0 && is_scaled((float)scene->height, kit_size[1], 0.002f) &&
           fabsf((float)scene->width -
                 (float)kit_size[0] * (float)scene->height / (float)kit_size[1]) <= 1;
}

/* A centred crop and a narrower field of view are the same picture, so only the size in pixels can
 * tell. A picture that is off centre and does not have the kit's size is always a crop. */
static bool crop_accept(Comparison *comparison, const int kit_size[2], const Port *port,
                        Diagnosis *diagnosis)
{
    const Frame *scene = &comparison->scene;
    const float zoom = 1 / (scene->projection.m11 * tanf(glm_rad(port_fov(port, scene)) / 2));
    const bool has_kit_scale =
        zoom > 1 && is_scaled(zoom * (float)scene->height, kit_size[1], 0.004f);
    if (has_kit_size(scene, kit_size) ||
        !(has_kit_scale || (port_wrong_values(port, comparison) & SHIFT_VALUES)))
        return false;
    comparison->free_values = CROP_VALUES;
    diagnosis->fov_known = has_kit_scale;
    return diagnosis->cropped = true;
}

/* ---- The object ---- */

static bool object_is_missing(const Comparison *comparison)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    float seen = 0, expected = 0;
    for (int i = 0; i < lattice_cells(grid->lattice); i++) {
        seen += grid->masks[i].silhouette;
        expected += grid->masks[i].object;
    }
    return comparison->has_silhouette && seen < 0.002f * expected;
}

/* With NaN for N, a shaded object keeps its ambient colour and one texel of the room. A vector that
 * is NaN is drawn as black. */
static bool object_has_nan(const Comparison *comparison, vec3s *color)
{
    const Frame *scene = &comparison->scene;
    if (!picture_is_flat(comparison, 0.98f, color))
        return false;
    if (scene->view != VIEW_SHADED)
        return (scene->view == VIEW_NORMAL || scene->view == VIEW_TANGENT) &&
               glms_vec3_max(*color) == 0;
    const vec3s room = glms_vec3_muladds(scene->material.ambient, -255, *color);
    return glms_vec3_min(room) > 1 &&
           glms_vec3_max(glms_vec3_muladds(scene->material.specular, -255, room)) < -1;
}

/* The light's pattern follows N roughly. With that pattern and without the room's, the shading is
 * not to blame; without either, the room is not. If the light leaves nothing, that is a finding. */
static void shaded_narrow(Comparison *comparison, const Port *pose, Diagnosis *diagnosis)
{
    const Material *material = &comparison->scene.material;
    objective_error((Objective){comparison, SIDE_OBJECT, LEVEL_FINE, METRIC_PATTERN}, pose);
    if (comparison->light_share > 0.9f && comparison->reflection_share < 0.1f &&
        glms_vec3_max(material->specular) > 0) {
        finding_add(diagnosis, &measured_faults[FAULT_REFLECTION_MISSING].fault,
                    "the light's pattern is all that the object shows");
        diagnosis->suspects[SIDE_OBJECT] = IN_REFLECTION | IN_ROOM | IN_SHADING;
        diagnosis->next_view = VIEW_REFLECTION;
        return;
    }
    const bool has_reflection = comparison->reflection_share > 0.3f;
    objective_error((Objective){comparison, SIDE_OBJECT, LEVEL_MEDIUM, METRIC_GAINS}, pose);
    const bool can_tell = !has_reflection && glms_vec3_max(material->diffuse) > 0;
    diagnosis->suspects[SIDE_OBJECT] = IN_ANY & ~(!can_tell                        ? 0
                                                  : comparison->light_share > 0.3f ? IN_SHADING
                                                                                   : IN_ROOM);
    diagnosis->next_view = VIEW_NORMAL;
}

/* starts[0] has the background's faults, and starts[1] has none. `pose` has the outline. */
static void object_diagnose(Comparison *comparison, Port starts[2], const Port *pose,
                            Diagnosis *diagnosis)
{
    const View view = comparison->scene.view;
    Port *port = &diagnosis->ports[SIDE_OBJECT];
    Residue *residue = &diagnosis->residues[SIDE_OBJECT];
    Fit *fit = &diagnosis->fits[SIDE_OBJECT];
    diagnosis->srgb_step = view != VIEW_SHADED && step_decode(comparison, pose);
    for (int i = 0; i < 2; i++) {
        *residue = port_test(comparison, SIDE_OBJECT, &starts[i]);
        if (residue->explained) {
            *port = starts[i];
            *fit = FIT_EXACT;
            return;
        }
    }

    vec3s color;
    Finding formula = {0};
    const int findings = diagnosis->finding_count;
    objective_draw((Objective){comparison, SIDE_OBJECT, LEVEL_FINE, METRIC_COLORS}, pose);
    *port = *pose;
    if (diagnosis->outline_fits && object_has_nan(comparison, &color))
        color_finding_add(diagnosis, FAULT_TANGENTS_MISSING, "the object", color);
    else if (view == VIEW_SHADED || !step_solve(comparison, pose, diagnosis, &formula))
        object_find(comparison, starts, diagnosis);

    if (*fit == FIT_NONE && formula.fault.name)
        finding_add(diagnosis, &formula.fault, "%s", formula.how);
    if (diagnosis->finding_count > findings) {
        diagnosis->ports_draw_object = false;
        *fit = FIT_EXACT;
    }
    if (*fit != FIT_NONE)
        return;

    /* Of the pose, only a place that the outline needs is certain. */
    *fit = diagnosis->outline_fits ? FIT_OUTLINE : FIT_NONE;
    if (comparison->has_silhouette && !diagnosis->outline_fits) {
        diagnosis->suspects[SIDE_OBJECT] = IN_DRAW | IN_CAMERA;
        diagnosis->next_view = view == VIEW_SHADED ? VIEW_NORMAL : VIEW_SHADED;
    } else if (view == VIEW_SHADED) {
        shaded_narrow(comparison, pose, diagnosis);
    } else {
        step_narrow(comparison, pose, diagnosis);
    }
    *port = port_without(pose, ALL_FLAWS, ~(POSITION_VALUES | comparison->free_values));
}

/* Returns a port with the silhouette's outline: one of the starts, or the first of them moved. A
 * move counts only if it is plain, and if a turn would not fit much better. */
static Port pose_find(Comparison *comparison, const Port starts[2], Diagnosis *diagnosis)
{
    const Objective outline = {comparison, SIDE_OBJECT, LEVEL_MEDIUM, METRIC_OUTLINE};
    diagnosis->outline_fits = true;
    for (int i = 0; i < 2; i++)
        if (object_place(comparison, &(Port[]){starts[i]}[0], 0))
            return starts[i];

    Port moved = starts[0];
    object_place(comparison, &moved, POSITION_VALUES);
    for (Value value = VALUE_DISTANCE; value <= VALUE_OFFSET_Y; value++)
        if (fabsf(moved.values[value]) < value_limits[value].step)
            moved.values[value] = 0;
    Port turned = moved;
    object_place(comparison, &turned, POSITION_VALUES | TURN_VALUES);
    diagnosis->outline_fits =
        object_place(comparison, &moved, 0) && port_is_plausible(&moved, comparison) &&
        objective_error(outline, &moved) < 1.5f * objective_error(outline, &turned);
    return diagnosis->outline_fits ? moved : starts[0];
}

/* ---- Both sides ---- */

/* The background shows only part of the room, so several sets of faults may fit it. The object's
 * set is the likeliest. */
static void background_follow(Comparison *comparison, Diagnosis *diagnosis)
{
    Port *port = &diagnosis->ports[SIDE_BACKGROUND];
    const Metric metric =
        diagnosis->fits[SIDE_BACKGROUND] == FIT_EXACT ? METRIC_COLORS : METRIC_PATTERN;
    const Objective objective = {comparison, SIDE_BACKGROUND, LEVEL_MEDIUM, metric};
    const float error = objective_error(objective, port);
    static const Values ways[] = {ROOM_VALUES | TONE_VALUES, ROOM_VALUES, TONE_VALUES, 0};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Port trial = port_adopting(port, &diagnosis->ports[SIDE_OBJECT], ways[i]);

        const Values fitted = port_wrong_values(&trial, comparison) | (ways[i] & ROOM_VALUES);
        if (values_fit(objective, &trial, fitted, 2) < 1.5f * error &&
            (metric == METRIC_PATTERN ||
             port_test(comparison, SIDE_BACKGROUND, &trial).explained)) {
            *port = trial;
            return;
        }
    }
}

/* A plain background is a fault of its own, unless the object's faults explain it. */
static void plain_background_judge(Comparison *comparison, const Frame *scene, Diagnosis *diagnosis)
{
    const vec3s color = glms_vec3_scale(comparison->scene.background_color, 255);
    if (!comparison->scene.plain_background || scene->view != VIEW_SHADED ||
        diagnosis->fits[SIDE_BACKGROUND] != FIT_EXACT)
        return;
    comparison->scene.plain_background = scene->plain_background;
    comparison->scene.background_color = scene->background_color;
    for (int i = 0; i < 2; i++) {
        Port port =
            i ? (Port){0} : port_adopting(&(Port){0}, &diagnosis->ports[SIDE_OBJECT], TONE_VALUES);
        if (port_test(comparison, SIDE_BACKGROUND, &port).explained) {
            diagnosis->ports[SIDE_BACKGROUND] = port;
            return;
        }
    }
    if (!scene->plain_background || diagnosis->fits[SIDE_OBJECT] != FIT_PATTERN)
        color_finding_add(diagnosis,
                          scene->plain_background ? FAULT_BACKGROUND_COLOR : FAULT_ROOM_MISSING,
                          "the background", color);
}

static void picture_diagnose(Comparison *comparison, const Frame *scene, const int kit_size[2],
                             Placement placement, Diagnosis *diagnosis)
{
    Port *background = &diagnosis->ports[SIDE_BACKGROUND], guess = {0};
    if (!has_kit_size(&comparison->scene, kit_size)) {
        guess.values[VALUE_SHIFT_X] = placement.shift[0];
        guess.values[VALUE_SHIFT_Y] = placement.shift[1];
        port_zoom(&guess, scene, placement.zoom);
    }
    background_find(comparison, &guess, (float)scene->width / (float)scene->height, diagnosis);
    if (object_is_missing(comparison)) {
        const vec3s color = glms_vec3_scale(comparison->scene.background_color, 255);
        if (comparison->scene.plain_background)
            color_finding_add(diagnosis, FAULT_NOTHING_DRAWN, "the picture", color);
        else
            finding_add(diagnosis, &measured_faults[FAULT_OBJECT_MISSING].fault,
                        "no part of the object shows");
        background_prove(comparison, diagnosis);
        diagnosis->fits[SIDE_OBJECT] = FIT_EXACT;
        diagnosis->ports_draw_object = false;
        return;
    }

    /* Whatever comes nearest to the silhouette keeps the object out of the background. */
    const Port found = *background;
    Port around = found;
    const bool is_outlined =
        object_place(comparison, &around, 0) ||
        object_place(comparison, &around, POSITION_VALUES) ||
        object_place(comparison, &around, POSITION_VALUES | TURN_VALUES | VALUE(STRETCH));
    background_avoid(comparison, &around, is_outlined ? 2 : 4);
    background_prove(comparison, diagnosis);

    Port camera = *background;
    if ((comparison->scene.plain_background || !comparison->has_silhouette) &&
        !has_kit_size(&comparison->scene, kit_size)) {
        camera = guess;
        object_place(comparison, &camera, CROP_VALUES);
        values_fit((Objective){comparison, SIDE_OBJECT, LEVEL_MEDIUM, METRIC_PATTERN}, &camera,
                   CROP_VALUES, 4);
    }
    crop_accept(comparison, kit_size, &camera, diagnosis);

    Port starts[2];
    starts[1] = port_without(&camera, ALL_FLAWS, ~comparison->free_values);
    starts[0] =
        diagnosis->room_shows ? port_adopting(&starts[1], background, SHARED_VALUES) : starts[1];
    if (scene->view != VIEW_SHADED)
        starts[0] = port_without(&starts[0], ~POSE_FLAWS, ~PROJECTION_VALUES);
    const Port pose = pose_find(comparison, starts, diagnosis);
    comparison->room_faults = port_faults(&starts[0], comparison);
    object_diagnose(comparison, starts, &pose, diagnosis);
    comparison->room_faults = 0;

    /* With the object's true outline, the background may now be explained, or plainly not. */
    if (diagnosis->fits[SIDE_OBJECT] >= FIT_PATTERN && diagnosis->ports_draw_object &&
        !diagnosis->srgb_step) {
        diagnosis->outline_fits = true;
        background_avoid(comparison, &diagnosis->ports[SIDE_OBJECT], 1);
        if (diagnosis->fits[SIDE_BACKGROUND] != FIT_EXACT || !is_outlined) {
            *background = found;
            background_prove(comparison, diagnosis);
        }
        if (diagnosis->room_shows && scene->view == VIEW_SHADED)
            background_follow(comparison, diagnosis);
    }
    plain_background_judge(comparison, scene, diagnosis);

    diagnosis->cropped &= diagnosis->room_shows || diagnosis->fits[SIDE_OBJECT] != FIT_NONE;

    /* A step's picture is about the object. Its background only helps to find the camera. */
    if (scene->view != VIEW_SHADED) {
        *background = port_without(background, ~POSE_FLAWS, ~PROJECTION_VALUES);
        diagnosis->fits[SIDE_BACKGROUND] = FIT_EXACT;
        diagnosis->room_shows = false;
    }
}

bool diagnosis_make(const Frame *scene, const int kit_size[2], const Image *picture,
                    Placement placement, Diagnosis *diagnosis, Error *error)
{
    Frame sized = *scene;
    sized.width = picture->width;
    sized.height = picture->height;
    *diagnosis = (Diagnosis){.ports_draw_object = true, .fov_known = true};
    Comparison *comparison = comparison_create(&sized, picture, error);
    if (!comparison)
        return false;
    picture_diagnose(comparison, scene, kit_size, placement, diagnosis);
    diagnosis->suspects[SIDE_BACKGROUND] =
        diagnosis->outline_fits ? IN_ROOM : IN_DRAW | IN_CAMERA | IN_ROOM;

    if (scene->view == VIEW_SHADED && diagnosis->ports_draw_object)
        ties_find(comparison, diagnosis);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        diagnosis->faults[side] = port_faults(&diagnosis->ports[side], comparison);
        diagnosis->wrong_values[side] = port_wrong_values(&diagnosis->ports[side], comparison);
    }
    const bool ok = !comparison->failed;
    comparison_free(comparison);
    return ok;
}
