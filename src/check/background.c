/* The background shows the field of view, the room's turn, the cube's faces and the tone curve, and
 * no mistake in the object's shader can touch it. */
#include <stdlib.h>

#include <cglm/struct.h>

#include "check/diagnosis.h"
#include "check/least_squares.h"

enum { CURVE_TERMS = 7 };

#define CAMERA_VALUES (PROJECTION_VALUES | ROOM_VALUES)
#define ROOM_FLAWS                                                                                 \
    (FLAWS_FROM(FLIP_PICTURE, MIRROR_PICTURE) | FLAWS_FROM(IGNORE_VIEW, SWAP_Z_FACES))
#define OVERLAY_CONTRAST 20.0f /* steps of 1/255; anything fainter may be a fault */
#define FAR_OFF 0.25f          /* a share of outliers that only a change of all colours explains */
#define CURVE_SLACK 2.5f       /* a curve acts on pixels, and is measured on their means */

static Objective background_at(Comparison *comparison, Level level, Metric metric)
{
    return (Objective){comparison, SIDE_BACKGROUND, level, metric};
}

void background_avoid(Comparison *comparison, const Port *object, int margin)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    const int columns = grid->lattice.columns, rows = grid->lattice.rows;
    objective_draw((Objective){comparison, SIDE_OBJECT, LEVEL_FINE, METRIC_OUTLINE}, object);
    for (int i = 0; i < columns * rows; i++)
        grid->masks[i].object = 0;
    for (int i = 0; i < columns * rows; i++) {
        if (grid->cells[SIDE_OBJECT][i].cover == 0)
            continue;
        for (int y = i / columns - margin; y <= i / columns + margin; y++)
            for (int x = i % columns - margin; x <= i % columns + margin; x++)
                if (x >= 0 && x < columns && y >= 0 && y < rows)
                    grid->masks[y * columns + x].object = 1;
    }
    comparison_spread_masks(comparison);
}

bool picture_is_flat(const Comparison *comparison, float share, vec3s *color)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    const int cells = lattice_cells(grid->lattice);
    for (int c = 0; c < 3; c++) {
        int counts[256] = {0}, commonest = 0;
        for (int i = 0; i < cells; i++) {
            const int value = (int)(grid->picture[i].raw[c] + 0.5f);
            counts[value] += grid->compared[i];
            commonest = counts[value] > counts[commonest] ? value : commonest;
        }
        color->raw[c] = (float)commonest;
    }
    float flat = 0, compared = 0;
    for (int i = 0; i < cells; i++) {
        compared += (float)grid->compared[i];
        flat += (float)(grid->compared[i] &&
                        color_length(glms_vec3_sub(grid->picture[i], *color)) < 1.5f);
    }
    return flat > share * compared;
}

/* ---- The camera and the room ---- */

/* Each turn of the room, with the mistakes that would hide it. Right angles go with more zooms. */
static void turns_offer(Beam *beam, const Port *start)
{
    for (int yaw = -174; yaw <= 180; yaw += 6) {
        const int zooms = yaw % 90 == 0 ? 5 : 1;
        for (int zoom = -zooms; zoom <= zooms; zoom++) {
            Port trial = *start;
            trial.values[VALUE_YAW] = (float)yaw;
            port_zoom(&trial, &beam->objective.comparison->scene,
                      exp2f((float)zoom * (zooms > 1 ? 0.2f : 0.3f)));
            beam_offer(beam, &trial);
            beam_offer_forms(beam, &trial, ROOM_FLAWS, 0);
        }
    }
}

static void room_search(Comparison *comparison, const Port *start, float kit_aspect, Port *port)
{
    const Objective coarse = background_at(comparison, LEVEL_COARSE, METRIC_GAINS);
    Beam beam = {.objective = background_at(comparison, LEVEL_TINY, METRIC_GAINS)};
    beam_offer(&beam, start);
    beam_offer(&beam, &(Port){0});
    const Beam near = beam_refine(&beam, beam.objective, 2, CAMERA_VALUES & ~VALUE(STRETCH), 0);
    beam_offer(&beam, &near.best[0].port);
    turns_offer(&beam, &(Port){0});
    if (start->values[VALUE_SHIFT_X] != 0 || start->values[VALUE_SHIFT_Y] != 0)
        turns_offer(&beam, start);

    /* A projection may keep the kit's shape, or take the viewport to be square or on its side. */
    const float aspect = (float)comparison->scene.width / (float)comparison->scene.height;
    const float stretches[] = {aspect / kit_aspect, aspect, aspect * aspect, 1 / aspect, 2, 0.5f};
    for (int i = 0; i < 6; i++) {
        beam_offer(&beam, &(Port){.values[VALUE_STRETCH] = log2f(stretches[i])});
        beam_offer(&beam, &(Port){.values[VALUE_PITCH] = 12 * ((float)i - 2.5f)});
    }
    beam_expand(&beam, BEAM_WIDTH, ROOM_FLAWS, 0);

    beam = beam_refine(&beam, coarse, BEAM_WIDTH, VALUE(FOV) | ROOM_VALUES, CAMERA_VALUES);
    for (int round = 0; round < 3; round++) {
        /* Half a turn stands in for a pair of faces that have changed places. */
        Port turned = beam.best[0].port;
        turned.values[VALUE_YAW] = remainderf(turned.values[VALUE_YAW] + 180, 360);
        beam_offer_forms(&beam, &turned, ROOM_FLAWS, 0);
        beam_expand(&beam, 3, ROOM_FLAWS | FLAW(SWAP_RED_BLUE), 0);
    }
    beam = beam_refine(&beam, coarse, 3, VALUE(FOV) | ROOM_VALUES, CAMERA_VALUES);

    /* A small turn and a small shift look much alike, so the best port is fitted with each. */
    const Objective medium = background_at(comparison, LEVEL_MEDIUM, METRIC_PATTERN);
    Port shifted = port_without(&beam.best[0].port, 0, VALUE(PITCH));
    shifted.values[VALUE_YAW] = 90 * roundf(shifted.values[VALUE_YAW] / 90);
    values_fit(coarse, &shifted, PROJECTION_VALUES, 4);
    values_fit(medium, &shifted, PROJECTION_VALUES, 4);
    beam = beam_refine(&beam, medium, 2, VALUE(FOV) | ROOM_VALUES, CAMERA_VALUES);
    beam_offer(&beam, &shifted);
    *port = beam.best[0].port;
}

/* ---- Any tone curve ---- */

static void curve_terms(vec3s color, int channel, float terms[CURVE_TERMS])
{
    const float own = fmaxf(color.raw[channel], 0) / 255;
    const float all[] = {1,          color.x / 255, color.y / 255,  color.z / 255,
                         sqrtf(own), own * own,     own * own * own};
    for (int k = 0; k < CURVE_TERMS; k++)
        terms[k] = all[k];
}

/* Fits a smooth curve, with some mixing of channels, from the port's colours to the picture's.
 * Moves the ranges along it, and tests the picture against them. */
static Residue curve_test(Comparison *comparison, Port *port)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    const int count = lattice_cells(grid->lattice);
    Cell *cells = grid->cells[SIDE_BACKGROUND];
    ranges_draw(comparison, SIDE_BACKGROUND, port);
    for (int c = 0; c < 3; c++) {
        float weights[CURVE_TERMS] = {0}, terms[CURVE_TERMS];
        for (float usual = 256; usual > 1; usual /= 4) { /* NOLINT: these floats are exact */
            Equations equations = {.count = CURVE_TERMS};
            for (int i = 0; i < count; i++) {
                curve_terms(cells[i].color, c, terms);
                float *fitted = &cells[i].matte.raw[c];
                *fitted = 0;
                for (int k = 0; k < CURVE_TERMS; k++)
                    *fitted += weights[k] * terms[k];
                const float seen = grid->picture[i].raw[c];
                if (grid->compared[i] && i % 3 == 0)
                    equations_add(&equations, terms, seen, robust_weight(seen - *fitted, usual));
            }
            equations_solve(&equations, 0, weights);
        }
    }
    for (int i = 0; i < count; i++)
        cells[i] = (Cell){.color = glms_vec3_clamp(cells[i].matte, 0, 255)};
    ranges_move(comparison, SIDE_BACKGROUND, CURVE_SLACK);
    return ranges_test(comparison, SIDE_BACKGROUND, false);
}

/* ---- What is not the background ---- */

typedef struct {
    int left, top, right, bottom; /* in cells; the last two are beyond the box */
} Box;

/* Grows the box over the outliers within two cells of it. Returns whether there were any. */
static bool box_grow(Box *box, const bool *outliers, Lattice lattice)
{
    const Box old = *box;
    for (int y = old.top - 2; y < old.bottom + 2; y++)
        for (int x = old.left - 2; x < old.right + 2; x++)
            if (x >= 0 && x < lattice.columns && y >= 0 && y < lattice.rows &&
                outliers[y * lattice.columns + x])
                *box = (Box){x < box->left ? x : box->left, y < box->top ? y : box->top,
                             x < box->right ? box->right : x + 1,
                             y < box->bottom ? box->bottom : y + 1};
    return box->right - box->left > old.right - old.left ||
           box->bottom - box->top > old.bottom - old.top;
}

/* A panel fills its box, and text is a thin strip that is clear of the object. Neither may hide
 * more than a quarter of the picture or of the object. Takes the box out of `outliers`. */
static bool box_is_overlay(const Comparison *comparison, Box box, bool *outliers)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    float contrast = 0, filled = 0, open = 0, hidden = 0, object = 0;
    for (int i = 0; i < lattice_cells(grid->lattice); i++) {
        const int x = i % grid->lattice.columns, y = i / grid->lattice.columns;
        object += grid->masks[i].object;
        if (x >= box.left && x < box.right && y >= box.top && y < box.bottom) {
            hidden += grid->masks[i].object;
            open += 1 - grid->masks[i].object;
            filled += (float)outliers[i];
            if (outliers[i])
                contrast += color_length(
                    glms_vec3_sub(grid->picture[i], comparison->ranges[SIDE_BACKGROUND][i].low));
            outliers[i] = false;
        }
    }
    const bool is_text = hidden == 0 && 6 * (box.bottom - box.top) < grid->lattice.rows;
    return filled >= 12 && contrast > OVERLAY_CONTRAST * filled &&
           (is_text || filled > 0.8f * open) && 4 * hidden <= object &&
           4 * (open + hidden) < (float)lattice_cells(grid->lattice);
}

static void overlays_find(Comparison *comparison, bool *outliers, Diagnosis *diagnosis)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    const int columns = grid->lattice.columns, rows = grid->lattice.rows;
    const int pixels = grid->lattice.side * (comparison->scene.width / grid->lattice.width);
    for (int i = 0; i < columns * rows && diagnosis->overlay_count < OVERLAY_LIMIT; i++) {
        Box box = {i % columns, i / columns, i % columns + 1, i / columns + 1};
        if (!outliers[i])
            continue;
        while (box_grow(&box, outliers, grid->lattice))
            ;
        if (!box_is_overlay(comparison, box, outliers))
            continue;
        for (int y = box.top - (box.top > 0); y <= box.bottom && y < rows; y++)
            for (int x = box.left - (box.left > 0); x <= box.right && x < columns; x++)
                grid->masks[y * columns + x].overlay = 1;
        diagnosis->overlays[diagnosis->overlay_count++] =
            (Viewport){box.left * pixels, box.top * pixels, (box.right - box.left) * pixels,
                       (box.bottom - box.top) * pixels};
    }
}

/* The ranges are the background's, in every cell. A cell on the outline differs even if the object
 * only touches it, so the silhouette counts the cells around each one. That closes holes too. */
static void foreground_find(Comparison *comparison, Diagnosis *diagnosis)
{
    const Grid *grid = &comparison->grids[LEVEL_FINE];
    const int columns = grid->lattice.columns, rows = grid->lattice.rows;
    bool *differs = comparison_alloc(comparison, columns * rows, sizeof *differs);
    if (!differs)
        return;
    for (int i = 0; i < columns * rows; i++)
        differs[i] = !range_holds(&comparison->ranges[SIDE_BACKGROUND][i], grid->picture[i]);
    for (int i = 0; i < columns * rows; i++) {
        float count = 0;
        for (int y = i / columns - 1; y <= i / columns + 1; y++)
            for (int x = i % columns - 1; x <= i % columns + 1; x++)
                count += (float)
                    differs[x >= 0 && x < columns && y >= 0 && y < rows ? y * columns + x : i];
        grid->masks[i].silhouette = glm_clamp((count - 3) / 5, 0, 1);
    }
    for (int i = 0; i < columns * rows; i++)
        differs[i] = differs[i] && grid->masks[i].object == 0;
    overlays_find(comparison, differs, diagnosis);
    free(differs);
    comparison->has_silhouette = true;
    comparison_spread_masks(comparison);
}

/* ---- The two steps ---- */

void background_find(Comparison *comparison, const Port *start, float kit_aspect,
                     Diagnosis *diagnosis)
{
    Frame *scene = &comparison->scene;
    Port *port = &diagnosis->ports[SIDE_BACKGROUND];
    background_avoid(comparison, start, 2);
    Residue residue = port_test(comparison, SIDE_BACKGROUND, port);
    if (residue.cells < FEWEST_CELLS)
        return;

    /* The object may be larger than expected, so only most cells need to agree. */
    vec3s color;
    if (!residue.explained && picture_is_flat(comparison, 0.6f, &color) &&
        (scene->plain_background || residue.outliers > 0.5f)) {
        scene->plain_background = true;
        scene->background_color = glms_vec3_scale(color, 1.0f / 255);
        residue = port_test(comparison, SIDE_BACKGROUND, port);
    } else if (!residue.explained && !scene->plain_background) {
        room_search(comparison, start, kit_aspect, port);
        residue = port_test(comparison, SIDE_BACKGROUND, port);
        if (residue.outliers > FAR_OFF)
            residue = curve_test(comparison, port);
    }
    if (residue.outliers < 0.5f)
        foreground_find(comparison, diagnosis);
}

static void colors_search(Comparison *comparison, Port *port)
{
    const Flaws flaws = FLAWS_FROM(SWAP_TEXTURE_RED_BLUE, SWAP_RED_BLUE);
    Beam beam = {.objective = background_at(comparison, LEVEL_COARSE, METRIC_COLORS)};
    beam_offer(&beam, port);
    for (int round = 0; round < 3; round++) {
        beam_expand(&beam, 3, flaws, 0);
        for (int i = 0; i < 6; i++) {
            Port toned = i < 3 ? *port : beam.best[0].port;
            values_fit(beam.objective, &toned, (Values)(i % 3 + 1) << VALUE_EXPOSURE, 4);
            beam_offer(&beam, &toned);
        }
    }
    *port = beam_refine(&beam, background_at(comparison, LEVEL_MEDIUM, METRIC_COLORS), 4, 0, ~0U)
                .best[0]
                .port;
}

void background_prove(Comparison *comparison, Diagnosis *diagnosis)
{
    Port *port = &diagnosis->ports[SIDE_BACKGROUND], exact = *port;
    Residue *residue = &diagnosis->residues[SIDE_BACKGROUND];
    const bool is_room = !comparison->scene.plain_background && comparison->has_silhouette;
    *residue = port_test(comparison, SIDE_BACKGROUND, &exact);
    const bool is_far_off = residue->outliers > FAR_OFF;
    if (is_room && (!residue->explained || port_faults(port, comparison))) {
        values_fit(background_at(comparison, LEVEL_MEDIUM, METRIC_PATTERN), port,
                   port_wrong_values(port, comparison), 2);
        exact = *port;
        colors_search(comparison, &exact);
        *residue = port_prove(comparison, SIDE_BACKGROUND, &exact);
    }

    Fit fit = residue->explained ? FIT_EXACT : FIT_NONE;
    if (fit == FIT_NONE && is_room && is_far_off) {
        port_prune(comparison, SIDE_BACKGROUND, METRIC_PATTERN, port);
        const Residue curved = curve_test(comparison, port);
        if (curved.explained && port_is_plausible(port, comparison)) {
            *residue = curved;
            fit = FIT_PATTERN;
        }
    }
    *port = fit == FIT_EXACT ? exact : fit == FIT_PATTERN ? *port : (Port){0};
    diagnosis->fits[SIDE_BACKGROUND] = fit;
    diagnosis->room_shows = is_room && fit != FIT_NONE;
}
