/* The order of the check: the background, the object's outline, the object, and then what else
 * would give the same picture. */
#include "check/diagnosis.h"

#include <cglm/struct.h>

static Vector in_steps(vec3s color)
{
    return 255 * (Vector){color.x, color.y, color.z};
}

static void color_finding_add(Check *check, FaultName name, const char *part, Vector color)
{
    finding_add(check, &measured_faults[name].fault, "the %s is (%.0f, %.0f, %.0f) all over", part,
                color[0], color[1], color[2]);
}

/* ---- Crops ---- */

/* Whether a height is the kit's, at one of the scales that desktops have. */
static bool has_kit_scale(const Check *check, float height, float within)
{
    const float scale = height / (float)check->params->frame->height,
                quarters = roundf(4 * scale) / 4;
    return !check->params->size_is_guessed && quarters >= 1 &&
           fabsf(scale / quarters - 1) <= within;
}

/* A centred crop and a narrower field of view are the same picture, so only the size in pixels can
 * tell. A picture that is off centre and does not have the kit's size is always a crop. Without a
 * room to go by, the object shows the crop. */
static void crop_find(Check *check, Port *camera)
{
    const Frame *scene = &check->scene, *kit = check->params->frame;
    if (has_kit_scale(check, (float)scene->height, 0.002f) &&
        abs(scene->width * kit->height - kit->width * scene->height) <= kit->height)
        return;
    if (scene->plain_background || !check->has_background) {
        object_place(check, camera, CROP_VALUES);
        values_fit(ON_OBJECT(check, LEVEL_MEDIUM, METRIC_PATTERN), camera, CROP_VALUES, 4);
    }
    const float zoom = 1 / (scene->projection.m11 * tanf(glm_rad(port_fov(camera, scene)) / 2));
    const bool is_known = zoom > 1 && has_kit_scale(check, zoom * (float)scene->height, 0.004f);
    if (is_known || (port_wrong_values(check, camera) & SHIFT_VALUES)) {
        check->report->crop_values = CROP_VALUES;
        check->hides_fov = !is_known;
    }
}

/* ---- The object ---- */

/* With NaN for N, a shaded object keeps its ambient colour and one texel of the room. A vector that
 * is NaN is drawn as black. */
static bool object_has_nan(Check *check, const Port *pose, Vector *color)
{
    const Frame *scene = &check->scene;
    objective_draw(ON_OBJECT(check, LEVEL_FINE, METRIC_COLORS), pose);
    bool is_nan = picture_is_flat(check, 0.98f, color) && check->outline_fits;
    if (scene->view != VIEW_SHADED)
        return is_nan && (scene->view == VIEW_NORMAL || scene->view == VIEW_TANGENT) &&
               length(*color) == 0;
    const Vector room = *color - in_steps(scene->material.ambient);
    for (int c = 0; c < 3; c++)
        is_nan &= room[c] > 1 && room[c] < in_steps(scene->material.specular)[c] - 1;
    return is_nan;
}

/* The light's pattern follows N roughly. With that pattern and without the room's, the shading is
 * not to blame; without either, the room is not. If the light leaves nothing, that is a finding. */
static void shaded_narrow(Check *check, const Port *pose)
{
    const Material *material = &check->scene.material;
    objective_error(ON_OBJECT(check, LEVEL_FINE, METRIC_PATTERN), pose);
    if (check->light_share > 0.9f && check->reflection_share < 0.1f &&
        glms_vec3_max(material->specular) > 0) {
        finding_add(check, &measured_faults[FAULT_REFLECTION_MISSING].fault,
                    "the light's pattern is all that the object shows");
        check->object->suspects = IN_REFLECTION | IN_ROOM | IN_SHADING;
        check->report->next_view = VIEW_REFLECTION;
    } else if (check->reflection_share < 0.3f && glms_vec3_max(material->diffuse) > 0) {
        objective_error(ON_OBJECT(check, LEVEL_MEDIUM, METRIC_GAINS), pose);
        check->object->suspects &= check->light_share > 0.3f ? ~IN_SHADING : ~IN_ROOM;
    }
}

/* Returns a port with the silhouette's outline: one of the starts, or the first of them moved. A
 * move counts only if it is plain, and if a turn would not fit much better. */
static Port pose_find(Check *check, Port starts[2])
{
    for (int i = 0; i < 2; i++)
        if ((check->outline_fits = object_place(check, &starts[i], 0)))
            return starts[i];
    Port moved = starts[0];
    object_place(check, &moved, POSITION_VALUES);
    for (Value value = VALUE_DISTANCE; value <= VALUE_OFFSET_Y; value++)
        moved.values[value] *= fabsf(moved.values[value]) < value_limits[value].step ? 0 : 1.0f;
    Port turned = moved;
    object_place(check, &turned, POSITION_VALUES | TURN_VALUES);
    const Objective outline = ON_OBJECT(check, LEVEL_MEDIUM, METRIC_OUTLINE);
    check->outline_fits =
        object_place(check, &moved, 0) &&
        objective_error(outline, &moved) < 1.5f * objective_error(outline, &turned);
    return check->outline_fits ? moved : starts[0];
}

/* starts[0] has the background's faults, and starts[1] has none. */
static void object_diagnose(Check *check, Port starts[2])
{
    const bool shaded = check->scene.view == VIEW_SHADED;
    const Port pose = pose_find(check, starts);
    SideReport *object = check->object;
    check->was_srgb = !shaded && step_decode(check, &pose);
    for (int i = 0; i < 2 && object->fit == FIT_NONE; i++) {
        object->port = starts[i];
        object->residue = port_test(check, SIDE_OBJECT, &object->port);
        object->fit = object->residue.explained ? FIT_EXACT : FIT_NONE;
    }
    if (object->fit == FIT_EXACT)
        return;

    Vector color;
    Finding solution = {0};
    object->port = pose;
    if ((check->is_solved = object_has_nan(check, &pose, &color)))
        color_finding_add(check, FAULT_TANGENTS_MISSING, "object", color);
    else if (shaded || !step_solve(check, &pose, &solution))
        object_find(check, starts);
    if (object->fit == FIT_NONE && *solution.how)
        check->is_solved = finding_add(check, &solution.fault, "%s", solution.how);
    object->fit = check->is_solved ? FIT_EXACT : object->fit;
    if (object->fit != FIT_NONE)
        return;

    /* Of the pose, only a place that the outline needs is certain. */
    object->port = port_without(&pose, ALL_FLAWS, ~(POSITION_VALUES | check->report->crop_values));
    object->fit = check->outline_fits ? FIT_OUTLINE : FIT_NONE;
    object->suspects = IN_ANY;
    check->report->next_view = shaded ? VIEW_NORMAL : VIEW_SHADED;
    if (check->has_silhouette && !check->outline_fits)
        object->suspects = IN_DRAW | IN_CAMERA;
    else
        (shaded ? shaded_narrow : step_narrow)(check, &pose);
}

/* ---- Both sides ---- */

/* The background shows only part of the room, so several sets of faults may fit it. The object's
 * set is the likeliest, with or without the room's turn. */
static void background_follow(Check *check)
{
    const bool exact = check->room->fit == FIT_EXACT;
    const Objective objective =
        ON_ROOM(check, LEVEL_MEDIUM, exact ? METRIC_COLORS : METRIC_PATTERN);
    const float error = objective_error(objective, &check->room->port);
    for (int i = 0; i < 2; i++) {
        Port trial = port_adopting(&check->room->port, &check->object->port, i ? 0 : ROOM_VALUES);
        if (values_fit(objective, &trial, ROOM_VALUES, 2) < 1.5f * error &&
            (!exact || port_test(check, SIDE_BACKGROUND, &trial).explained)) {
            check->room->port = trial;
            return;
        }
    }
}

/* A plain background is a fault of its own, unless the scene or the object's faults explain it. */
static void plain_background_judge(Check *check)
{
    const Frame *kit = check->params->frame;
    const Vector color = in_steps(check->scene.background_color);
    check->scene.plain_background = kit->plain_background;
    check->scene.background_color = kit->background_color;
    for (int i = 0; i < 2; i++) {
        check->room->port = port_adopting(&(Port){0}, i ? &(Port){0} : &check->object->port, 0);
        if (port_test(check, SIDE_BACKGROUND, &check->room->port).explained)
            return;
    }
    if (!kit->plain_background || check->object->fit != FIT_PATTERN)
        color_finding_add(check,
                          kit->plain_background ? FAULT_BACKGROUND_COLOR : FAULT_ROOM_MISSING,
                          "background", color);
}

static bool object_is_missing(Check *check)
{
    Vector sum = {0};
    for (int i = 0; i < check->fine->lattice.count; i++)
        sum += check->fine->masks[i];
    if (!check->has_silhouette || sum[MASK_SILHOUETTE] >= 0.002f * sum[MASK_OBJECT])
        return false;
    if (check->scene.plain_background)
        color_finding_add(check, FAULT_NOTHING_DRAWN, "picture",
                          in_steps(check->scene.background_color));
    else
        finding_add(check, &measured_faults[FAULT_OBJECT_MISSING].fault, "no part of it shows");
    check->object->fit = FIT_EXACT;
    return check->is_solved = true;
}

static void port_improve(Objective objective, Port *port, Port other)
{
    if (objective_error(objective, &other) < objective_error(objective, port))
        *port = other;
}

/* Eight bits cannot hold a flat normal. They lean it by half a step, which looks like a turn. */
static void rounding_fit(Objective objective, Port *port)
{
    Port other = *port;
    for (int i = 0; i < 5; i++) {
        other.filtering.rounding[0] = i == 4 ? 0 : i & 1 ? 0.5f : -0.5f;
        other.filtering.rounding[1] = i == 4 ? 0 : i & 2 ? 0.5f : -0.5f;
        port_improve(objective, port, other);
    }
}

/* The tolerance passes a picture in which one number is a little off, so each number is measured
 * before a match. The pose is measured only at the kit's own size, where no crop or scale can have
 * moved the picture. */
static void small_faults_find(Check *check)
{
    const Frame *kit = check->params->frame;
    const Image *picture = check->params->picture;
    for (const SideReport *side = check->room; side <= check->object; side++)
        if (side->fit != FIT_EXACT || port_faults(check, &side->port) ||
            check->report->finding_count)
            return;
    check->is_strict = !check->params->size_is_guessed && picture->width == kit->width &&
                       picture->height == kit->height;
    const Values strict = check->is_strict ? STRICT_VALUES : 0;
    const Values measured[SIDE_COUNT] = {
        [SIDE_BACKGROUND] = check->room_shows ? strict & (PROJECTION_VALUES | ROOM_VALUES) : 0,
        [SIDE_OBJECT] =
            (strict & POSE_VALUES) | VALUE(BUMP) | LIGHT_POSITION_VALUES | MATERIAL_VALUES};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Port *port = &check->report->sides[side].port;
        Beam beam = {.objective = {check, side, LEVEL_FINE, METRIC_COLORS}};
        *port = port_without(port, 0, strict);
        if (side == SIDE_OBJECT) {
            rounding_fit(beam.objective, port);
            port_improve(beam.objective, port, port_adopting(port, &check->room->port, strict));
        }
        for (FaultName number = 0; number < NUMBER_COUNT; number++)
            if (measured_faults[number].values & measured[side])
                beam_offer(&beam, *port, measured_faults[number].values);
        if (beam.count > 0 &&
            CLEAR_GAIN * (objective_error(beam.objective, &beam.ports[0]) - ERROR_FLOOR) <
                objective_error(beam.objective, port) - ERROR_FLOOR)
            *port = beam.ports[0];
    }
}

void diagnose(Check *check)
{
    const bool shaded = check->scene.view == VIEW_SHADED;
    const Port seen = background_find(check);
    SideReport *room = check->room, *object = check->object;

    /* Whatever comes nearest to the silhouette keeps the object out of the background. */
    Port around = seen;
    const bool is_missing = object_is_missing(check);
    const bool is_outlined =
        is_missing || object_place(check, &around, 0) ||
        object_place(check, &around, POSITION_VALUES) ||
        object_place(check, &around, POSITION_VALUES | TURN_VALUES | VALUE(STRETCH));
    background_avoid(check, &around, is_outlined ? 2 : 4);
    background_prove(check, seen);
    if (is_missing)
        return;

    /* A step's picture is about the object. Its background only helps to find the camera. */
    Port camera = room->port =
        port_without(&room->port, shaded ? 0 : ~POSE_FLAWS, shaded ? 0 : ROOM_VALUES);
    crop_find(check, &camera);
    const Port correct = port_without(&camera, ALL_FLAWS, ~check->report->crop_values);
    Port starts[2] = {check->room_shows ? port_adopting(&correct, &room->port, ~0U) : correct,
                      correct};
    check->shared_faults = port_faults(check, &starts[0]);
    object_diagnose(check, starts);
    check->shared_faults = 0;
    if (!check->room_shows && object->fit == FIT_NONE)
        check->report->crop_values = 0, object->port = (Port){0};
    if (!shaded) {
        room->fit = FIT_EXACT;
        check->room_shows = false;
        return;
    }

    /* With the object's true outline, the background may now be explained, or plainly not. */
    if (object->fit >= FIT_PATTERN && !check->is_solved) {
        check->outline_fits = true;
        background_avoid(check, &object->port, 1);
        if (room->fit != FIT_EXACT || !is_outlined)
            background_prove(check, seen);
        if (check->room_shows)
            background_follow(check);
    }
    if (check->scene.plain_background && room->fit == FIT_EXACT)
        plain_background_judge(check);
    small_faults_find(check);
    if (!check->is_solved)
        ties_find(check);
}
