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
    const Values wrong = port_wrong_values(port, &judge->task);
    return VALUE(BUMP) | LIGHT_VALUES | reflection_values(judge) | (wrong & optional) |
           (wrong & LAMP_VALUES ? LAMP_VALUES : 0);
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

static void port_set_turn(Port *port, versors turn)
{
    const float sine = glms_quat_imaglen(turn);
    const float angle = remainderf(2 * glm_deg(atan2f(sine, turn.w)), 360);
    for (int i = 0; i < 3; i++)
        port->values[VALUE_TURN_X + i] = turn.raw[i] * angle / fmaxf(sine, 1e-9f);
}

/* Adds a turn about an axis in eye space to the turn that the port has. */
static void port_turn(Port *port, vec3s axis, float degrees)
{
    const float *values = &port->values[VALUE_TURN_X];
    const vec3s old = {{values[0], values[1], values[2]}};
    port_set_turn(port, glms_quat_mul(glms_quatv(glm_rad(degrees), axis),
                                      glms_quatv(glm_rad(glms_vec3_norm(old)), old)));
}

/* A wrong order of the turns is no finding if it needs a further turn. */
static void turns_merge(const Task *task, Port *port)
{
    if (!(port_wrong_values(port, task) & TURN_VALUES))
        return;
    const mat4s turned = port_frame(port, task).model_view;
    port_drop_forms(port, SIDE_OBJECT, FLAWS_FROM(ORDER_ZYX, ORDER_XZY));
    port_set_turn(port, glms_mat3_quat(glms_mat3_mul(glms_mat4_pick3(turned),
                                                     glms_mat4_pick3t(task->frame.model_view))));
}

/* An outline says least about a turn around the object's own upright axis, and about that axis
 * leaning towards the viewer. A ball's outline says nothing about any turn. */
static void turns_offer(Shortlist *list, const Port *pose, int effort)
{
    const vec3s up = glms_vec3(port_frame(pose, &list->lens.judge->task).model_view.col[1]);
    const vec3s across = fabsf(up.z) < 0.99f ? glms_vec3_cross(up, GLMS_ZUP) : GLMS_XUP;
    const int reach = effort == 1 ? 21 : 14;
    for (int lean = -reach; lean <= reach; lean += 7) {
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

/* Adds the port with its light elsewhere, if that fits better. */
static void lamp_keep(Shortlist *list, const Port *port)
{
    Shortlist moved = {.lens = list->lens, .limit = 1};
    Port trial = *port;
    port_drop_forms(&trial, SIDE_OBJECT, LIGHT_FLAWS);
    for (int around = -120; around <= 120; around += 40) {
        for (int up = -80; up <= 40; up += 40) {
            trial.values[VALUE_LIGHT_AROUND] = (float)around;
            trial.values[VALUE_LIGHT_UP] = (float)up;
            shortlist_offer(&moved, &trial);
        }
    }
    const Guess guess = guess_make(list->lens, &moved.guesses[0].port, LAMP_VALUES, 4);
    if (port_wrong_values(&guess.port, &list->lens.judge->task) & LAMP_VALUES)
        shortlist_keep(list, &guess.port);
}

static void bumps_find(Judge *judge, int effort, Port *port)
{
    const Lens lens = {judge, SCALE_COARSE, ASPECT_OBJECT_PATTERN};
    Port poses[SHORTLIST_LIMIT];
    const int count = poses_list(judge, port, poses);

    Shortlist list = {.lens = lens, .limit = 4 + 2 * effort};
    for (int i = 0; i < count; i++) {
        port_reset(&poses[i], VALUE(BUMP) | VALUE(BLUR) | LAMP_VALUES);
        shortlist_offer_forms(&list, &poses[i], SIDE_OBJECT, BUMP_FLAWS, effort == 1 ? 2 : 1);
    }
    if (effort != 1)
        lamp_keep(&list, &poses[0]);
    const Values values = object_pose_values(judge) | VALUE(BUMP);
    shortlist_choose(&list, lens, values, 4, port);
    list.count = 0;
    turns_offer(&list, &poses[1], effort);
    shortlist_choose(&list, lens, values, 4, port);

    Port trial = *port;
    port_reset(&trial, VALUE(BUMP));
    Shortlist more = {.lens = lens, .limit = 3};
    shortlist_offer_forms(&more, &trial, SIDE_OBJECT, BUMP_FLAWS, effort ? 3 : 2);
    if (effort == 1 && count > 2)
        shortlist_offer_forms(&more, &poses[2], SIDE_OBJECT, BUMP_FLAWS, 3);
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
            shortlist_offer_forms(&list, &trial, SIDE_OBJECT, FACE_FLAWS | REFLECTION_FLAWS, 2);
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

/* Whether nothing is left that another tone curve or strength might explain. */
static bool colors_fit(Judge *judge, const Port *port)
{
    const Flaws apart = port_flaws(port, SIDE_OBJECT) ^ port_flaws(port, SIDE_BACKGROUND);
    return !(apart & COLOR_FLAWS) && !(port_wrong_values(port, &judge->task) & LIGHT_VALUES) &&
           lens_misfit((Lens){judge, SCALE_MEDIUM, ASPECT_OBJECT}, port) <
               1.05f * lens_misfit((Lens){judge, SCALE_MEDIUM, ASPECT_OBJECT_PATTERN}, port);
}

/* Tries sets of mistakes in the colours, each with these values fitted. */
static void colors_try(Judge *judge, const Port *plain, int most, Values values, Port *port)
{
    const Lens coarse = {judge, SCALE_COARSE, ASPECT_OBJECT};
    Shortlist many = {.lens = coarse, .limit = 8, .fitted = values};
    Shortlist few = {.lens = coarse, .limit = 3};
    shortlist_offer_forms(&many, plain, SIDE_OBJECT, COLOR_FLAWS, most);
    for (int i = 0; i < many.count; i++) {
        const Guess guess = guess_make(coarse, &many.guesses[i].port, values | LIGHT_VALUES, 3);
        shortlist_offer(&few, &guess.port);
    }
    shortlist_keep(&few, plain);
    shortlist_choose(&few, (Lens){judge, SCALE_MEDIUM, ASPECT_OBJECT}, values | LIGHT_VALUES, 3,
                     port);
}

static void colors_find(Judge *judge, Port *port)
{
    Port plain = *port;
    port_reset(&plain, LIGHT_VALUES);
    if (!colors_fit(judge, port))
        colors_try(judge, &plain, 4, 0, port);
    if (port_wrong_values(port, &judge->task) & LIGHT_VALUES)
        colors_try(judge, &plain, 3, VALUE(DIFFUSE) | VALUE(SPECULAR), port);
    if (!colors_fit(judge, port))
        colors_try(judge, &plain, 2, VALUE(OBJECT_GAMMA), port);
}

/* A light in the wrong place makes its strength look wrong too, so the pattern comes first. */
static void light_find(Judge *judge, Port *port)
{
    Port trial = *port;
    port_reset(&trial, LAMP_VALUES);
    Shortlist list = {.lens = {judge, SCALE_COARSE, ASPECT_OBJECT_PATTERN}, .limit = 2};
    shortlist_offer_forms(&list, &trial, SIDE_OBJECT, LIGHT_FLAWS, 1);
    lamp_keep(&list, &trial);
    shortlist_choose(&list, (Lens){judge, SCALE_MEDIUM, ASPECT_OBJECT_PATTERN}, 0, 0, port);
}

static Values shape_values(const Judge *judge)
{
    return object_pose_values(judge) | VALUE(BUMP) | reflection_values(judge);
}

void fit_object_shape(Judge *judge, int effort, Port *port)
{
    const Lens lens = {judge, SCALE_COARSE, ASPECT_OBJECT_PATTERN};
    /* A mirror shows its bumps only in its reflection, so the second effort begins with that. */
    if (effort == 1 && glms_vec3_max(judge->task.frame.material.diffuse) == 0)
        reflection_find(judge, 0, port);
    bumps_find(judge, effort, port);
    reflection_find(judge, effort, port);
    descent_run(lens, port, shape_values(judge), 4);
    fit_changes(lens, effort > 0, port);
}

void fit_object_colors(Judge *judge, int effort, Port *port)
{
    descent_run((Lens){judge, SCALE_MEDIUM, ASPECT_OBJECT_PATTERN}, port, shape_values(judge), 4);
    turns_merge(&judge->task, port);
    judge_divide(judge, port, false);
    blur_find(judge, port);
    light_find(judge, port);
    colors_find(judge, port);
    fit_changes((Lens){judge, SCALE_MEDIUM, ASPECT_OBJECT}, effort > 0, port);
}
