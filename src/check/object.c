/* The object's outline gives its place. The pattern of its light and its reflection gives the pose,
 * the bumps and the reflected ray, whatever the material. The colours come last. */
#include <cglm/struct.h>

#include "check/diagnosis.h"

#define SHAPE_FLAWS (BUMP_FLAWS | REFLECTION_FLAWS | FACE_FLAWS | FLAW(SWAP_RED_BLUE))

#define OUTLINE_LIMIT 0.06f  /* of the silhouette's area, by which a right outline may seem off */
#define OUTLINE_FAR_OFF 0.4f /* and by which it may, if the object has another material */
#define FAR_OFF 0.45f        /* a right port leaves less of the pattern than this */
#define PATTERN_SHARE 0.6f   /* a right reflection explains this much of what the light leaves */
#define MATERIAL_SHARE 0.6f  /* free gains remove this much of the error of another material */
#define NEARER 0.85f /* the near half grows faster, so a zoom takes less change of distance */

/* ---- The outline ---- */

bool object_place(Check *check, Port *port, Values values)
{
    const Objective outline = ON_OBJECT(check, LEVEL_COARSE, METRIC_OUTLINE);
    const Grid *grid = &check->grids[LEVEL_COARSE];
    if (!check->has_silhouette)
        return false;

    /* Least squares needs the outlines to overlap, so first match their areas and centres. */
    for (int round = 0; round < 2 && (values & (VALUE(FOV) | VALUE(DISTANCE))); round++) {
        Vector drawn = {0, 0, 1e-3f}, seen = drawn;
        objective_draw(outline, port);
        for (int i = 0; i < grid->lattice.count; i++) {
            const int row = i / grid->lattice.columns;
            const Vector at = {(float)(i % grid->lattice.columns), (float)-row, 1};
            drawn += at * (grid->compared[i] ? grid->cells[SIDE_OBJECT][i].cover : 0);
            seen += at * (grid->compared[i] ? grid->masks[i][MASK_SILHOUETTE] : 0);
        }
        const Vector move = (seen / seen[2] - drawn / drawn[2]) / (float)grid->lattice.rows;
        const float zoom = glm_clamp(sqrtf(seen[2] / drawn[2]), 0.25f, 4);
        const float height = 2 * tanf(glm_rad(port_fov(port, &check->scene)) / 2);
        port->values[VALUE_DISTANCE] -= values & VALUE(DISTANCE) ? NEARER * log2f(zoom) : 0;
        port_zoom(port, &check->scene, values & VALUE(DISTANCE) ? 1 : zoom);
        for (int i = 0; i < 2; i++) {
            port->values[VALUE_OFFSET_X + i] += values & VALUE(OFFSET_X) ? move[i] * height : 0;
            port->values[VALUE_SHIFT_X + i] += values & VALUE(SHIFT_X) ? move[i] : 0;
        }
    }
    values_fit(outline, port, values, 5);
    return objective_error(ON_OBJECT(check, LEVEL_MEDIUM, METRIC_OUTLINE), port) < OUTLINE_LIMIT;
}

/* Returns a port with the silhouette's outline, as far as one can be found. */
static Port poses_offer(Beam *beam, Port start)
{
    static const Values ways[] = {CROP_VALUES, VALUE(FOV) | VALUE(STRETCH), POSITION_VALUES};
    Check *check = beam->objective.check;
    Port placed = start;
    beam_offer(beam, start, 0);
    beam_offer_forms(beam, start, POSE_FLAWS, 0);
    if (!check->has_silhouette || object_place(check, &placed, 0))
        return placed;

    for (int i = 0; i < 3; i++) {
        placed = start;
        object_place(check, &placed, ways[i]);
        beam_offer(beam, placed, 0);
    }
    Beam outlines = {.objective = ON_OBJECT(check, LEVEL_COARSE, METRIC_OUTLINE)};
    beam_offer_forms(&outlines, placed, POSE_FLAWS, 0);
    beam_refine(&outlines, LEVEL_COARSE, METRIC_OUTLINE, 3, POSITION_VALUES, 0);
    for (int i = 0; i < 3; i++)
        beam_offer(beam, outlines.ports[i], 0);
    object_place(check, &placed, POSITION_VALUES | TURN_VALUES);
    beam_offer(beam, placed, 0);
    return placed;
}

/* ---- The pattern ---- */

static void turn_offer(Beam *beam, Port port, versors turn)
{
    port_turn(&port, turn);
    beam_offer(beam, port, 0);
}

/* An outline says little about a turn around the object's own axis, and a ball's says nothing about
 * any turn. The whole turn may also be missing or reversed, and so may the camera's. */
static void turns_offer(Beam *beam, Port start, Port placed)
{
    Check *check = beam->objective.check;
    uniforms_set(&check->uniforms, &placed, &check->scene);
    const vec3s up = glms_vec3(check->uniforms.frame.model_view.col[1]);
    for (int degrees = -174; degrees <= 180; degrees += 6) {
        const float angle = glm_rad((float)degrees);
        turn_offer(beam, placed, glms_quatv(angle, up));
        for (int axis = 0; axis < 3 && abs(degrees) < 45; axis++)
            turn_offer(beam, start, glms_quatv(angle, GLMS_MAT3_IDENTITY.col[axis]));
    }

    const mat3s undo = glms_mat4_pick3t(check->scene.model_view);
    mat3s view = glms_mat3_transpose(check->scene.background_to_cube);
    view.col[2] = glms_vec3_negate(view.col[2]);
    const mat3s turns[] = {undo, glms_mat3_mul(undo, undo), view, glms_mat3_transpose(view)};
    for (int i = 0; i < 4; i++)
        turn_offer(beam, start, glms_mat3_quat(turns[i]));
}

static Port port_with(Port port, Value value, float amount)
{
    port.values[value] = amount;
    return port;
}

/* Changes that least squares would not reach from this port. */
static void leaps_offer(Beam *beam, Port port)
{
    const Check *check = beam->objective.check;
    for (int yaw = -174; check->scene.technique == TECHNIQUE_REFLECT && yaw <= 180; yaw += 6) {
        const Port turned = port_with(port, VALUE_YAW, (float)yaw);
        beam_offer(beam, turned, 0);
        beam_offer_forms(beam, turned, yaw % 180 ? 0 : REFLECTION_FLAWS | FACE_FLAWS, 0);
    }
    for (int i = -4; i <= 4; i++) {
        const float k = (float)i;
        beam_offer(beam, port_with(port, VALUE_BUMP, 0.4f * k), 0);
        beam_offer(beam, port_with(port, VALUE_BLUR, i < -1 ? 0 : k + 4), 0);
        for (int up = -75; up <= 15; up += 45)
            beam_offer(
                beam,
                port_with(port_with(port, VALUE_LIGHT_AROUND, 40 * k), VALUE_LIGHT_UP, (float)up),
                0);

        /* Another field of view, from where the object has the same size. */
        Port zoomed = port;
        port_zoom(&zoomed, &check->scene, exp2f(0.15f * k));
        zoomed.values[VALUE_DISTANCE] += NEARER * 0.15f * k;
        if (!check->room_shows)
            beam_offer(beam, zoomed, 0);
    }
    for (port.basis = 0; port.basis < BASIS_COUNT; port.basis++)
        beam_offer(beam, port_with(port, VALUE_BUMP, 0), 0);
}

static Port pattern_search(Check *check, const Port starts[2])
{
    const Metric metric = check->scene.view == VIEW_SHADED ? METRIC_PATTERN : METRIC_COLORS;
    const Values shading = VALUE(BUMP) | VALUE(YAW), if_wrong = POSE_VALUES | LIGHT_POSITION_VALUES;
    const Values all =
        shading | POSITION_VALUES | TURN_VALUES | (check->room_shows ? 0 : VALUE(FOV));
    Beam beam = {.objective = ON_OBJECT(check, LEVEL_COARSE, metric)};
    const Port placed = poses_offer(&beam, starts[0]);
    beam_offer(&beam, starts[1], 0);
    if (port_flaws(&starts[0]) & (POSE_FLAWS | FACE_FLAWS)) /* the room may have misled */
        poses_offer(&beam, starts[1]);
    beam_offer_forms(&beam, placed, SHAPE_FLAWS, 0);
    float before = INFINITY;
    for (int round = 0; round < 4 && (round < 2 || beam.costs[0] < 0.97f * before); round++) {
        before = beam.costs[0];
        beam_expand(&beam, round ? 3 : 5, SHAPE_FLAWS);
        leaps_offer(&beam, beam.ports[0]);

        /* While the best port is far off, its faults may be chance, so begin again. */
        if (round == 0 && beam.costs[0] > FAR_OFF)
            leaps_offer(&beam, placed);
        if (round < 2 && beam.costs[0] > FAR_OFF)
            turns_offer(&beam, round ? beam.ports[0] : starts[0], round ? beam.ports[0] : placed);
        beam_refine(&beam, LEVEL_COARSE, metric, 3, shading, if_wrong);
        beam_refine(&beam, LEVEL_COARSE, metric, 1, all, 0);
    }
    beam_refine(&beam, LEVEL_MEDIUM, metric, 4, shading, 0);
    beam_expand(&beam, 1, FLAW(CLAMP_BUMP_MAP));
    beam_refine(&beam, LEVEL_MEDIUM, metric, 1, all, if_wrong);
    return beam.ports[0];
}

/* ---- The colours ---- */

static Port colors_search(Check *check, Port pattern)
{
    static const Values ways[] = {MATERIAL_VALUES, VALUE(DIFFUSE), VALUE(SPECULAR),
                                  LIGHT_POSITION_VALUES};
    const Values strengths = VALUE(DIFFUSE) | VALUE(SPECULAR);
    Beam beam = {.objective = ON_OBJECT(check, LEVEL_COARSE, METRIC_COLORS)};
    beam_offer(&beam, pattern, 0);

    /* An engine that works in linear light decodes and encodes, and either alone fits badly. */
    pattern.forms[mistake_with(FLAW(DECODE_TEXTURES))] = 1;
    beam_offer_forms(&beam, pattern, FLAW(ENCODE_SRGB), strengths);
    for (float before = INFINITY; beam.costs[0] < 0.97f * before;) {
        const Port best = beam.ports[0];
        before = beam.costs[0];
        for (int i = 0; i < 4; i++)
            beam_refine(&beam, LEVEL_COARSE, METRIC_COLORS, 2, ways[i], 0);
        beam_offer_forms(&beam, port_without(&best, 0, MATERIAL_VALUES | LIGHT_POSITION_VALUES),
                         COLOR_FLAWS, 0);
        beam_expand(&beam, 2, COLOR_FLAWS);
        beam_offer_forms(&beam, best, FLAWS_FROM(DECODE_TEXTURES, ENCODE_GAMMA), strengths);
    }
    beam_refine(&beam, LEVEL_MEDIUM, METRIC_COLORS, 4, 0, ~POSE_VALUES);
    return beam.ports[0];
}

/* Whether the picture has the port's bumps and reflection, and differs mainly in its colours. */
static bool only_colors_differ(Check *check, const Port *port)
{
    const Grid *grid = check->fine;
    float errors[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        objective_error(ON_OBJECT(check, LEVEL_FINE, i ? METRIC_PATTERN : METRIC_COLORS), port);
        for (int cell = 0; cell < grid->lattice.count; cell++)
            errors[i] += grid->compared[cell] ? length(grid->residuals[cell]) : 0;
    }
    if (check->has_silhouette &&
        objective_error(ON_OBJECT(check, LEVEL_MEDIUM, METRIC_OUTLINE), port) > OUTLINE_FAR_OFF)
        return false;
    const bool reflects = glms_vec3_max(check->scene.material.specular) > 0;
    return (reflects ? check->reflection_share : check->light_share) > PATTERN_SHARE &&
           (check->room->fit == FIT_PATTERN ? 0.5f : 1) * errors[1] <
               (1 - MATERIAL_SHARE) * errors[0];
}

/* A wrong order of the turns is no finding if it needs a further turn. */
static Port turns_merged(Check *check, Port port)
{
    if (!(port_wrong_values(check, &port) & TURN_VALUES))
        return port;
    uniforms_set(&check->uniforms, &port, &check->scene);
    port = port_without(&port, FLAWS_FROM(ORDER_ZYX, Z_TO_Y), TURN_VALUES);
    port_turn(&port, glms_mat3_quat(glms_mat3_mul(glms_mat4_pick3(check->uniforms.frame.model_view),
                                                  glms_mat4_pick3t(check->scene.model_view))));
    return port;
}

/* For water and hot air. Their ripples are too fine for the small levels, and without an outline
 * the object could escape a search for its pose by turning edge-on. */
static Port ripples_search(Check *check, const Port starts[2])
{
    Beam beam = {.objective = ON_OBJECT(check, LEVEL_MEDIUM, METRIC_COLORS)};
    beam_offer(&beam, starts[0], VALUE(BUMP));
    beam_offer(&beam, starts[0], POSITION_VALUES | TURN_VALUES);
    beam_offer_forms(&beam, starts[0], SHAPE_FLAWS, 0);
    beam_offer_forms(&beam, starts[1], FLAWS_FROM(FLIP_PICTURE, MIRROR_PICTURE), 0);
    beam_refine(&beam, LEVEL_FINE, METRIC_COLORS, 4, 0, 0);
    return beam.ports[0];
}

void object_find(Check *check, const Port starts[2])
{
    const bool shaded = check->scene.view == VIEW_SHADED;
    const bool shows_background = check->has_background && !check->has_silhouette;
    Port pattern = shows_background ? ripples_search(check, starts)
                                    : turns_merged(check, pattern_search(check, starts));
    Port exact =
        shaded && check->room->fit != FIT_PATTERN ? colors_search(check, pattern) : pattern;
    const Residue residue = port_prove(check, SIDE_OBJECT, &exact);
    if (residue.explained)
        *check->object = (SideReport){.port = exact, .fit = FIT_EXACT, .residue = residue};
    else if (shaded && !shows_background && only_colors_differ(check, &pattern) &&
             port_prune(check, SIDE_OBJECT, METRIC_PATTERN, &pattern))
        *check->object = (SideReport){.port = pattern, .fit = FIT_PATTERN, .residue = residue};
}
