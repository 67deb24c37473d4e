/* The object's outline gives its place. The pattern of its light and its reflection gives the pose,
 * the bumps and the reflected ray, whatever the material. The colours come last. */
#include <cglm/struct.h>

#include "check/diagnosis.h"

#define SHAPE_FLAWS (BUMP_FLAWS | REFLECTION_FLAWS | FACE_FLAWS | FLAW(SWAP_RED_BLUE))

/* The share of the silhouette's area by which a right outline may seem to be off. */
#define OUTLINE_LIMIT 0.06f

#define FAR_OFF_PATTERN 0.45f /* a right port leaves less of the pattern than this */

/* With the pattern right, the reflection explains at least this share of what the light leaves, */
#define PATTERN_SHARE 0.4f
/* and the material is to blame only if free gains remove this share of the error. */
#define MATERIAL_SHARE 0.6f

static Objective object_at(Comparison *comparison, Level level, Metric metric)
{
    return (Objective){comparison, SIDE_OBJECT, level, metric};
}

/* ---- The outline ---- */

/* The area in z, and the centre in x and y as a share of the picture's height, with y up. */
static vec3s outline_moments(const Grid *grid, bool drawn)
{
    const int columns = grid->lattice.columns;
    vec3s sums = {{0, 0, 1e-3f}};
    for (int i = 0; i < lattice_cells(grid->lattice); i++) {
        const int row = i / columns;
        const float share = drawn ? grid->cells[SIDE_OBJECT][i].cover : grid->masks[i].silhouette;
        if (grid->masks[i].overlay == 0)
            sums = glms_vec3_muladds((vec3s){{(float)(i % columns), (float)-row, 1}}, share, sums);
    }
    const float per_height = 1 / (sums.z * (float)grid->lattice.rows);
    return (vec3s){{sums.x * per_height, sums.y * per_height, sums.z}};
}

bool object_place(Comparison *comparison, Port *port, Values values)
{
    const Objective outline = object_at(comparison, LEVEL_COARSE, METRIC_OUTLINE);
    const Frame *scene = &comparison->scene;
    if (!comparison->has_silhouette)
        return false;
    for (int round = 0; round < 2 && (values & (VALUE(FOV) | VALUE(DISTANCE))); round++) {
        objective_draw(outline, port);
        const vec3s drawn = outline_moments(objective_grid(outline), true);
        const vec3s seen = outline_moments(objective_grid(outline), false);
        const float zoom = glm_clamp(sqrtf(seen.z / drawn.z), 0.25f, 4);
        const float height = 2 * tanf(glm_rad(port_fov(port, scene)) / 2);
        if (values & VALUE(DISTANCE))
            port->values[VALUE_DISTANCE] -= 0.85f * log2f(zoom); /* the near half grows faster */
        else
            port_zoom(port, scene, zoom);
        for (int i = 0; i < 2; i++) {
            if (values & VALUE(OFFSET_X))
                port->values[VALUE_OFFSET_X + i] += (seen.raw[i] - drawn.raw[i]) * height;
            if (values & VALUE(SHIFT_X))
                port->values[VALUE_SHIFT_X + i] += seen.raw[i] - drawn.raw[i];
        }
    }
    values_fit(outline, port, values, 5);
    return objective_error(object_at(comparison, LEVEL_MEDIUM, METRIC_OUTLINE), port) <
           OUTLINE_LIMIT;
}

/* Returns a port with the silhouette's outline, as far as one can be found. */
static Port poses_offer(Beam *beam, const Port *start)
{
    Comparison *comparison = beam->objective.comparison;
    Port placed = *start;
    beam_offer_forms(beam, start, POSE_FLAWS, 0);
    if (!comparison->has_silhouette || object_place(comparison, &placed, 0))
        return placed;

    static const Values ways[] = {VALUE(FOV) | SHIFT_VALUES, VALUE(FOV) | VALUE(STRETCH),
                                  POSITION_VALUES};
    for (int i = 0; i < 3; i++) {
        placed = *start;
        object_place(comparison, &placed, ways[i]);
        beam_offer(beam, &placed);
    }
    Beam outlines = {.objective = object_at(comparison, LEVEL_COARSE, METRIC_OUTLINE)};
    beam_offer(&outlines, &placed);
    beam_offer_forms(&outlines, &placed, POSE_FLAWS, 0);
    outlines = beam_refine(&outlines, outlines.objective, 3, POSITION_VALUES, 0);
    for (int i = 0; i < outlines.count; i++)
        beam_offer(beam, &outlines.best[i].port);
    object_place(comparison, &placed, POSITION_VALUES | TURN_VALUES);
    beam_offer(beam, &placed);
    return placed;
}

/* ---- The pattern ---- */

/* An outline says little about a turn around the object's own axis, and a ball's says nothing about
 * any turn. An angle may also have the wrong sign, and the camera's turn may be missing. */
static void turns_offer(Beam *beam, const Port *start, const Port *placed)
{
    Comparison *comparison = beam->objective.comparison;
    const Frame *scene = &comparison->scene;
    const mat3s rotation = glms_mat4_pick3(scene->model_view);
    uniforms_set(&comparison->uniforms, placed, scene);
    const vec3s axes[] = {glms_vec3(comparison->uniforms.frame.model_view.col[1]), GLMS_XUP,
                          GLMS_YUP, GLMS_ZUP};
    for (int axis = 0; axis < 4; axis++) {
        for (int degrees = axis ? -42 : -174; degrees <= (axis ? 42 : 180); degrees += 6) {
            Port trial = axis ? *start : *placed;
            port_turn(&trial, glms_quatv(glm_rad((float)degrees), axes[axis]));
            beam_offer(beam, &trial);
        }
    }

    const mat3s undo = glms_mat3_transpose(rotation);
    mat3s view = glms_mat3_transpose(scene->background_to_cube);
    view.col[2] = glms_vec3_negate(view.col[2]);
    const mat3s turns[] = {undo, glms_mat3_mul(undo, undo), view, glms_mat3_transpose(view)};
    for (int i = 0; i < 4; i++) {
        Port trial = *start;
        port_turn(&trial, glms_mat3_quat(turns[i]));
        beam_offer(beam, &trial);
    }
}

static void value_offer(Beam *beam, const Port *port, Value value, float amount)
{
    Port trial = *port;
    trial.values[value] = amount;
    beam_offer(beam, &trial);
}

/* Changes that least squares would not reach from this port. */
static void leaps_offer(Beam *beam, Port best, bool fov_known)
{
    const Frame *scene = &beam->objective.comparison->scene;
    for (int yaw = -174; scene->technique == TECHNIQUE_REFLECT && yaw <= 180; yaw += 6) {
        Port turned = best;
        turned.values[VALUE_YAW] = (float)yaw;
        beam_offer(beam, &turned);
        if (yaw % 180 == 0)
            beam_offer_forms(beam, &turned, REFLECTION_FLAWS | FACE_FLAWS, 0);
    }
    for (int i = -4; i <= 4; i++) {
        value_offer(beam, &best, VALUE_BUMP, 0.4f * (float)i);
        value_offer(beam, &best, VALUE_BLUR, i < -1 ? 0 : (float)i + 4);

        /* Another field of view, from where the object has the same size. */
        Port zoomed = best;
        port_zoom(&zoomed, scene, exp2f(0.15f * (float)i));
        zoomed.values[VALUE_DISTANCE] += 0.85f * 0.15f * (float)i;
        if (!fov_known)
            beam_offer(beam, &zoomed);
    }
    for (int i = 0; scene->view == VIEW_SHADED && i < 18; i++) {
        const int around = i % 6 - 2, up = i / 6 - 1;
        Port lit = best;
        lit.values[VALUE_LIGHT_AROUND] = 60 * (float)around;
        value_offer(beam, &lit, VALUE_LIGHT_UP, 45 * (float)up - 30);
    }
    for (Basis basis = 0; basis < BASIS_COUNT; basis++) {
        Port trial = port_without(&best, 0, VALUE(BUMP));
        trial.basis = basis;
        beam_offer(beam, &trial);
    }
}

static Port pattern_search(Comparison *comparison, const Port starts[2], bool fov_known)
{
    const Metric metric = comparison->scene.view == VIEW_SHADED ? METRIC_PATTERN : METRIC_COLORS;
    const Objective coarse = object_at(comparison, LEVEL_COARSE, metric);
    const Values shading = VALUE(BUMP) | VALUE(YAW);
    const Values pose = POSITION_VALUES | TURN_VALUES | (fov_known ? 0 : VALUE(FOV));
    Beam beam = {.objective = coarse};
    beam_offer(&beam, &starts[0]);
    beam_offer(&beam, &starts[1]);
    const Port placed = poses_offer(&beam, &starts[0]);
    if (port_flaws(&starts[0]) & (POSE_FLAWS | FACE_FLAWS)) /* the room may have misled */
        poses_offer(&beam, &starts[1]);
    beam_offer_forms(&beam, &placed, SHAPE_FLAWS, 0);
    for (int round = 0; round < 4; round++) {
        const float before = beam.best[0].cost;
        beam_expand(&beam, round ? 3 : 5, SHAPE_FLAWS, 0);
        leaps_offer(&beam, beam.best[0].port, fov_known);

        /* While the best port is far off, its faults may be chance, so begin again. */
        if (round == 0 && beam.best[0].cost > FAR_OFF_PATTERN) {
            leaps_offer(&beam, placed, fov_known);
            turns_offer(&beam, &starts[0], &placed);
        } else if (round == 1 && beam.best[0].cost > FAR_OFF_PATTERN) {
            const Port best = beam.best[0].port;
            turns_offer(&beam, &best, &best);
        }
        const Beam fitted =
            beam_refine(&beam, coarse, 3, shading, POSE_VALUES | LIGHT_POSITION_VALUES);
        const Beam posed = beam_refine(&fitted, coarse, 1, shading | pose, 0);
        for (int i = 0; i < fitted.count; i++)
            beam_offer(&beam, &fitted.best[i].port);
        beam_offer(&beam, &posed.best[0].port);
        if (round > 0 && beam.best[0].cost > 0.97f * before)
            break;
    }
    beam = beam_refine(&beam, object_at(comparison, LEVEL_MEDIUM, metric), 4, shading, 0);
    beam_expand(&beam, 1, FLAWS_FROM(INVERT_RED, INVERT_GREEN) | FLAW(CLAMP_BUMP_MAP), 0);
    return beam_refine(&beam, beam.objective, 1, shading | pose, POSE_VALUES).best[0].port;
}

/* ---- The colours ---- */

static Beam colors_search(Comparison *comparison, const Port *pattern)
{
    const Objective coarse = object_at(comparison, LEVEL_COARSE, METRIC_COLORS);
    const Values strengths = VALUE(DIFFUSE) | VALUE(SPECULAR);
    Beam beam = {.objective = coarse};
    beam_offer(&beam, pattern);

    /* An engine that works in linear light decodes and encodes, and either alone fits badly. */
    Port linear = *pattern;
    linear.forms[mistake_with(FLAW(DECODE_TEXTURES))] = 1;
    beam_offer_forms(&beam, &linear, FLAW(ENCODE_SRGB), strengths);
    for (int round = 0; round < 3; round++) {
        static const Values ways[] = {MATERIAL_VALUES, VALUE(DIFFUSE), VALUE(SPECULAR), TONE_VALUES,
                                      LIGHT_POSITION_VALUES};
        const Beam old = beam;
        for (int i = 0; i < 5; i++) {
            const Beam fitted = beam_refine(&old, coarse, 2, ways[i], 0);
            for (int k = 0; k < fitted.count; k++)
                beam_offer(&beam, &fitted.best[k].port);
        }
        const Port plain = port_without(&old.best[0].port, 0,
                                        MATERIAL_VALUES | LIGHT_POSITION_VALUES | TONE_VALUES);
        beam_offer_forms(&beam, &plain, COLOR_FLAWS, 0);
        beam_expand(&beam, 2, COLOR_FLAWS, 0);
        beam_offer_forms(&beam, &old.best[0].port, FLAWS_FROM(DECODE_TEXTURES, ENCODE_GAMMA),
                         strengths);
        if (beam.best[0].cost > 0.97f * old.best[0].cost)
            break;
    }
    return beam_refine(&beam, object_at(comparison, LEVEL_MEDIUM, METRIC_COLORS), 4, 0,
                       ~POSE_VALUES);
}

/* Whether the picture has the port's bumps and reflection, and differs mainly in its colours. */
static bool only_colors_differ(Comparison *comparison, const Port *port)
{
    const Objective pattern = object_at(comparison, LEVEL_FINE, METRIC_PATTERN);
    const Grid *grid = objective_grid(pattern);
    float errors[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        objective_error(i ? pattern : object_at(comparison, LEVEL_FINE, METRIC_COLORS), port);
        for (int cell = 0; cell < lattice_cells(grid->lattice); cell++)
            errors[i] += grid->compared[cell] ? color_length(grid->residuals[cell]) : 0;
    }
    const bool reflects = glms_vec3_max(comparison->scene.material.specular) > 0;
    return (reflects ? comparison->reflection_share : comparison->light_share) > PATTERN_SHARE &&
           errors[1] < (1 - MATERIAL_SHARE) * errors[0];
}

void object_find(Comparison *comparison, const Port starts[2], Diagnosis *diagnosis)
{
    const bool shaded = comparison->scene.view == VIEW_SHADED;
    Port pattern = pattern_search(comparison, starts, diagnosis->room_shows);
    Port exact = shaded && diagnosis->fits[SIDE_BACKGROUND] != FIT_PATTERN
                     ? colors_search(comparison, &pattern).best[0].port
                     : pattern;
    const Residue residue = port_prove(comparison, SIDE_OBJECT, &exact);
    if (residue.explained) {
        diagnosis->ports[SIDE_OBJECT] = exact;
        diagnosis->residues[SIDE_OBJECT] = residue;
        diagnosis->fits[SIDE_OBJECT] = FIT_EXACT;
        return;
    }
    if (!shaded || !only_colors_differ(comparison, &pattern))
        return;
    port_prune(comparison, SIDE_OBJECT, METRIC_PATTERN, &pattern);
    if (port_is_plausible(&pattern, comparison)) {
        diagnosis->ports[SIDE_OBJECT] = pattern;
        diagnosis->fits[SIDE_OBJECT] = FIT_PATTERN;
    }
}
