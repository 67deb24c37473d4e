/* The object's outline gives its place. The pattern of its shading then gives the bumps, whatever
 * it reflects; the bumps give the reflection; and last come the colours. */
#include <cglm/struct.h>

#include "check/descent.h"
#include "check/fit.h"
#include "check/measures.h"
#include "check/shortlist.h"

Values object_pose_values(const Judge *judge)
{
    return PLACE_VALUES | TURN_VALUES | (judge->counts[SIDE_BACKGROUND] ? 0 : VALUE(FOV));
}

static Values reflection_values(const Judge *judge)
{
    return judge->task.frame.technique == TECHNIQUE_REFLECT ? VALUE(REFLECTION_YAW) : 0;
}

Values object_shading_values(const Judge *judge, const Port *port)
{
    const Values optional = VALUE(BLUR) | VALUE(OBJECT_GAMMA);
    return VALUE(BUMP) | LIGHT_VALUES | reflection_values(judge) |
           (port_wrong_values(port, &judge->task) & optional);
}

void port_zoom(Port *port, const Task *task, float fov_change)
{
    const float radius = 0.8f * task->frame.mesh->radius, distance = port_distance(port, task);
    const float before = tanf(glm_rad(port_fov(port, task)) / 2);
    port->values[VALUE_FOV] = fov_change;
    const float ratio = before / tanf(glm_rad(port_fov(port, task)) / 2);
    if (distance > radius)
        port->values[VALUE_DISTANCE] +=
            log2f(hypotf(ratio * sqrtf(distance * distance - radius * radius), radius) / distance);
    port->values[VALUE_OFFSET_X] /= ratio;
    port->values[VALUE_OFFSET_Y] /= ratio;
}

/* Lists the poses that suit the outline. A ball has the same outline in all of them, so the list
 * does not choose. */
static int poses_list(Judge *judge, const Port *port, Port poses[SHORTLIST_LIMIT])
{
    const Lens lens = {judge, SCALE_COARSE, ASPECT_OUTLINE};
    Port placed = *port;
    port_reset(&placed, TURN_VALUES);
    descent_stride(lens, &placed, PLACE_VALUES);

    Shortlist orders = {.lens = lens, .limit = SHORTLIST_LIMIT - 4, .fitted = PLACE_VALUES};
    shortlist_offer_forms(&orders, &placed, SIDE_OBJECT, POSE_FLAWS, 2);

    Port turned = orders.guesses[0].port;
    descent_stride(lens, &turned, PLACE_VALUES | TURN_VALUES);
    const float least = descent_run(lens, &turned, PLACE_VALUES | TURN_VALUES, 3);
    judge_divide(judge, &turned, false);

    int count = 0;
    poses[count++] = *port;
    poses[count++] = turned;
    for (int i = 0; i < orders.count; i++)
        if (orders.guesses[i].misfit < 1.1f * least)
            poses[count++] = orders.guesses[i].port;
    return count;
}

/* Adds a turn about an axis in eye space to the turn that the port has. */
static void port_turn(Port *port, vec3s axis, float degrees)
{
    float *values = &port->values[VALUE_TURN_X];
    const vec3s old = {{values[0], values[1], values[2]}};
    versors turn = glms_quatv(glm_rad(degrees), axis);
    if (glms_vec3_norm(old) > 1e-4f)
        turn = glms_quat_mul(turn, glms_quatv(glm_rad(glms_vec3_norm(old)), old));
    const float sine = glms_quat_imaglen(turn);
    const float angle = remainderf(2 * glm_deg(atan2f(sine, turn.w)), 360);
    for (int i = 0; i < 3; i++)
        values[i] = turn.raw[i] * angle / fmaxf(sine, 1e-9f);
}

/* An outline says least about a turn around the object's own upright axis, and about that axis
 * leaning towards the viewer. A ball's outline says nothing about any turn. */
static void turns_offer(Shortlist *list, const Port *pose, int effort)
{
    const vec3s up = glms_vec3(port_frame(pose, &list->lens.judge->task).model_view.col[1]);
    const vec3s across = fabsf(up.z) < 0.99f ? glms_vec3_cross(up, GLMS_ZUP) : GLMS_XUP;
    for (int lean = -14; lean <= 14; lean += 7) {
        for (int spin = -21; spin <= 21; spin += 7) {
            Port trial = *pose;
            port_turn(&trial, up, (float)spin);
            port_turn(&trial, across, (float)lean);
            shortlist_offer_forms(list, &trial, SIDE_OBJECT, BUMP_FLAWS, effort);
        }
    }
    const vec3s axes[] = {up, GLMS_YUP, GLMS_XUP, GLMS_ZUP};
    for (int i = 0; i < 2 * effort; i++) {
        for (int degrees = -175; degrees < 180; degrees += 7) {
            Port trial = *pose;
            port_turn(&trial, axes[i], (float)degrees);
            shortlist_offer_forms(list, &trial, SIDE_OBJECT, BUMP_FLAWS, 0);
        }
    }
}

static void bumps_find(Judge *judge, int effort, Port *port)
{
    const Lens lens = {judge, SCALE_COARSE, ASPECT_OBJECT_PATTERN};
    Port poses[SHORTLIST_LIMIT];
    const int count = poses_list(judge, port, poses);

    Shortlist list = {.lens = lens, .limit = 4 + 2 * effort};
    for (int i = 0; i < count; i++) {
        port_reset(&poses[i], VALUE(BUMP) | VALUE(BLUR));
        shortlist_offer_forms(&list, &poses[i], SIDE_OBJECT, BUMP_FLAWS, effort ? 2 : 1);
    }
    const Values values = object_pose_values(judge) | VALUE(BUMP);
    shortlist_choose(&list, lens, values, 4, port);
    list.count = 0;
    turns_offer(&list, &poses[1], effort);
    shortlist_choose(&list, lens, values, 4, port);

    Port trial = *port;
    port_reset(&trial, VALUE(BUMP));
    Shortlist more = {.lens = lens, .limit = 3};
    shortlist_offer_forms(&more, &trial, SIDE_OBJECT, BUMP_FLAWS, effort ? 3 : 2);
    shortlist_choose(&more, lens, values, 3, port);
    judge_divide(judge, port, false);
}

static void reflection_find(Judge *judge, int effort, Port *port)
{
    const Lens lens = {judge, SCALE_COARSE, ASPECT_OBJECT_PATTERN};
    const bool cube = reflection_values(judge) != 0;
    const float behind = port->values[VALUE_BACKGROUND_YAW];
    const float yaws[] = {port->values[VALUE_REFLECTION_YAW], 0, 180, behind, 90, -90};
    Shortlist list = {.lens = lens, .limit = 4 + 2 * effort};
    Port trial = *port;
    port_reset(&trial, VALUE(BLUR));
    for (int i = 0; i < (cube ? 6 : 1); i++) {
        trial.values[VALUE_REFLECTION_YAW] = yaws[i];
        shortlist_offer_forms(&list, &trial, SIDE_OBJECT, REFLECTION_FLAWS, 2 + (effort > 0));
        if (cube && (i < 4 || effort > 0))
            shortlist_offer_forms(&list, &trial, SIDE_OBJECT,
                                  FACE_FLAWS | REFLECTION_FLAWS, 2);
    }
    for (int yaw = -174; cube && yaw < 180; yaw += 6) {
        trial.values[VALUE_REFLECTION_YAW] = (float)yaw;
        shortlist_offer_forms(&list, &trial, SIDE_OBJECT, REFLECTION_FLAWS, effort);
    }
    shortlist_choose(&list, lens, reflection_values(judge) | VALUE(BUMP), 3, port);
}

static void blur_find(Judge *judge, Port *port)
{
    const Lens lens = {judge, SCALE_MEDIUM, ASPECT_OBJECT_PATTERN};
    Shortlist list = {.lens = lens, .limit = 1};
    Port trial = *port;
    for (int level = 0; level <= 7; level++) {
        trial.values[VALUE_BLUR] = (float)level;
        shortlist_offer(&list, &trial);
    }
    *port = list.guesses[0].port;
}

static void colors_find(Judge *judge, Port *port)
{
    const Lens medium = {judge, SCALE_MEDIUM, ASPECT_OBJECT};
    const Lens pattern = {judge, SCALE_MEDIUM, ASPECT_OBJECT_PATTERN};
    if (lens_misfit(medium, port) < 1.05f * lens_misfit(pattern, port) &&
        !(port_wrong_values(port, &judge->task) & LIGHT_VALUES))
        return;

    const Lens coarse = {judge, SCALE_COARSE, ASPECT_OBJECT};
    Port plain = *port;
    port_reset(&plain, LIGHT_VALUES);
    Shortlist named = {.lens = coarse, .limit = 3};
    shortlist_offer_forms(&named, &plain, SIDE_OBJECT, COLOR_FLAWS, 4);
    shortlist_choose(&named, medium, LIGHT_VALUES, 4, port);
    if (!(port_wrong_values(port, &judge->task) & LIGHT_VALUES))
        return;
    Shortlist lit = {
        .lens = coarse, .limit = SHORTLIST_LIMIT, .fitted = VALUE(DIFFUSE) | VALUE(SPECULAR)};
    shortlist_offer_forms(&lit, &plain, SIDE_OBJECT, COLOR_FLAWS, 3);
    Shortlist fitted = {.lens = coarse, .limit = 4};
    for (int i = 0; i <= lit.count; i++) {
        const Guess guess =
            guess_make(coarse, i ? &lit.guesses[i - 1].port : &plain, LIGHT_VALUES, 4);
        shortlist_offer(&fitted, &guess.port);
    }
    shortlist_choose(&fitted, medium, LIGHT_VALUES, 3, port);
}

/* A light in the wrong place makes its strength look wrong too. */
static void light_find(Judge *judge, Port *port)
{
    const Lens lens = {judge, SCALE_MEDIUM, ASPECT_OBJECT};
    Shortlist list = {.lens = lens, .limit = 2, .fitted = LIGHT_VALUES};
    Port trial = *port;
    port_reset(&trial, VALUE(AMBIENT));
    shortlist_offer_forms(&list, &trial, SIDE_OBJECT, LIGHT_FLAWS, 1);
    shortlist_choose(&list, lens, LIGHT_VALUES, 2, port);
}

void fit_object(Judge *judge, int effort, Port *port)
{
    const Lens coarse = {judge, SCALE_COARSE, ASPECT_OBJECT_PATTERN};
    const Lens medium = {judge, SCALE_MEDIUM, ASPECT_OBJECT_PATTERN};
    const Values shape = object_pose_values(judge) | VALUE(BUMP) | reflection_values(judge);
    bumps_find(judge, effort, port);
    reflection_find(judge, effort, port);
    descent_run(coarse, port, shape, 4);
    fit_changes(coarse, effort > 0, port);
    descent_run(medium, port, shape, 4);
    judge_divide(judge, port, false);
    blur_find(judge, port);
    colors_find(judge, port);
    light_find(judge, port);
    fit_changes((Lens){judge, SCALE_MEDIUM, ASPECT_OBJECT}, effort > 0, port);
}
