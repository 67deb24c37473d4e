/* The background shows the field of view, the room's turn, the cube's faces and the tone curve, and
 * no mistake in the object's shader can touch it. */
#include "check/diagnosis.h"
#include "check/least_squares.h"

enum { CURVE_TERMS = 7 };

#define CAMERA_VALUES (PROJECTION_VALUES | ROOM_VALUES)
#define ROOM_FLAWS                                                                                 \
    (FLAWS_FROM(FLIP_PICTURE, MIRROR_PICTURE) | FLAWS_FROM(IGNORE_VIEW, SWAP_Z_FACES))
#define OVERLAY_CONTRAST 20.0f /* steps of 1/255; anything fainter may be a fault */
#define FAR_OFF 0.25f          /* a share of outliers that only a change of all colours explains */
#define CURVE_SLACK 2.5f       /* a curve acts on pixels, and is measured on their means */

typedef struct {
    int left, top, right, bottom; /* in cells; all four are inside */
} Box;

static Box box_widened(Box box, int margin, Lattice lattice)
{
    return (Box){box.left > margin ? box.left - margin : 0, box.top > margin ? box.top - margin : 0,
                 box.right + margin < lattice.columns ? box.right + margin : lattice.columns - 1,
                 box.bottom + margin < lattice.rows ? box.bottom + margin : lattice.rows - 1};
}

static Box box_around(int cell, int margin, Lattice lattice)
{
    const int x = cell % lattice.columns, y = cell / lattice.columns;
    return box_widened((Box){x, y, x, y}, margin, lattice);
}

static void box_mark(const Grid *grid, Box box, int mask)
{
    for (int y = box.top; y <= box.bottom; y++)
        for (int x = box.left; x <= box.right; x++)
            grid->masks[y * grid->lattice.columns + x][mask] = 1;
}

void background_avoid(Check *check, const Port *object, int margin)
{
    const Grid *grid = check->fine;
    objective_draw(ON_OBJECT(check, LEVEL_FINE, METRIC_OUTLINE), object);
    for (int i = 0; i < grid->lattice.count; i++) { /* a frame may bleed into the outermost cells */
        const Box box = box_around(i, 1, grid->lattice);
        grid->masks[i][MASK_OBJECT] = (float)(box.right - box.left + box.bottom - box.top < 4);
    }
    for (int i = 0; i < grid->lattice.count; i++)
        if (grid->cells[SIDE_OBJECT][i].cover > 0)
            box_mark(grid, box_around(i, margin, grid->lattice), MASK_OBJECT);
    grids_update(check, false);
}

bool picture_is_flat(const Check *check, float share, Vector *color)
{
    const Grid *grid = check->fine;
    int counts[3][256] = {0}, flat = 0, compared = 0;
    *color = (Vector){0};
    for (int i = 0; i < 3 * grid->lattice.count; i++) {
        const int c = i % 3, value = (int)(grid->picture[i / 3][c] + 0.5f);
        if (grid->compared[i / 3] && ++counts[c][value] > counts[c][(int)(*color)[c]])
            (*color)[c] = (float)value;
    }
    for (int i = 0; i < grid->lattice.count; i++) {
        compared += grid->compared[i];
        flat += grid->compared[i] && COLOR_LENGTH(grid->picture[i] - *color) < 1.5f;
    }
    return (float)flat > share * (float)compared;
}

/* ---- The camera and the room ---- */

static Port room_search(Check *check)
{
    /* Each turn of the room, with the mistakes that would hide it. Right angles get more zooms. */
    const Frame *scene = &check->scene, *kit = check->params->frame;
    Beam beam = {.objective = ON_ROOM(check, LEVEL_TINY, METRIC_GAINS)};
    for (int yaw = -174; yaw <= 180; yaw += 6) {
        for (int zoom = yaw % 90 ? -1 : -5; zoom <= (yaw % 90 ? 1 : 5); zoom++) {
            Port trial = {.values[VALUE_YAW] = (float)yaw};
            port_zoom(&trial, scene, exp2f(0.22f * (float)zoom));
            beam_offer(&beam, trial, 0);
            beam_offer_forms(&beam, trial, ROOM_FLAWS, 0);
        }
    }

    /* A projection may keep the kit's shape, or take the viewport to be square or on its side. */
    const float aspect = log2f((float)scene->width / (float)scene->height);
    const float stretches[] = {
        aspect - log2f((float)kit->width / (float)kit->height), aspect, 2 * aspect, -aspect, 1, -1};
    for (int i = 0; i < 6; i++) {
        beam_offer(&beam, (Port){.values[VALUE_STRETCH] = stretches[i]}, 0);
        beam_offer(&beam, (Port){.values[VALUE_PITCH] = 12 * ((float)i - 2.5f)}, 0);
    }
    for (int i = 0; i < 3 * 25; i++) { /* crops */
        const int x = i % 5 - 2, y = i / 5 % 5 - 2, zoom = i / 25;
        Port crop = {.values = {[VALUE_SHIFT_X] = 0.06f * (float)x, 0.06f * (float)y}};
        port_zoom(&crop, scene, 1 + 0.17f * (float)zoom);
        beam_offer(&beam, crop, CROP_VALUES);
    }
    beam_expand(&beam, BEAM_WIDTH, ROOM_FLAWS);

    beam_refine(&beam, LEVEL_COARSE, METRIC_GAINS, BEAM_WIDTH, VALUE(FOV) | ROOM_VALUES,
                CAMERA_VALUES);
    for (int round = 0; round < 3; round++) {
        Port turned = beam.ports[0]; /* half a turn stands in for a pair of exchanged faces */
        turned.values[VALUE_YAW] = remainderf(turned.values[VALUE_YAW] + 180, 360);
        beam_offer_forms(&beam, turned, ROOM_FLAWS, 0);
        beam_expand(&beam, 3, ROOM_FLAWS | FLAW(SWAP_RED_BLUE));
    }

    /* A small turn and a small shift look much alike, so the best port is fitted with each. */
    Port shifted = port_without(&beam.ports[0], 0, VALUE(PITCH));
    shifted.values[VALUE_YAW] = 90 * roundf(shifted.values[VALUE_YAW] / 90);
    values_fit(beam.objective, &shifted, PROJECTION_VALUES, 4);
    beam_refine(&beam, LEVEL_MEDIUM, METRIC_PATTERN, 2, VALUE(FOV) | ROOM_VALUES, CAMERA_VALUES);
    beam_offer(&beam, shifted, PROJECTION_VALUES);
    return beam.ports[0];
}

/* Fits a smooth curve, with some mixing of channels, from the port's colours to the picture's.
 * Moves the ranges along the curve, and tests the picture against them. */
static Residue curve_test(Check *check, Port *port)
{
    const Grid *grid = check->fine;
    port_test(check, SIDE_BACKGROUND, port);
    for (int c = 0; c < 3; c++) {
        float weights[CURVE_TERMS] = {0};
        for (int usual = 256; usual > 1; usual /= 4) {
            Equations equations = {.count = CURVE_TERMS};
            for (int i = 0; i < grid->lattice.count; i++) {
                const Vector color = check->ranges[SIDE_BACKGROUND][i].centre / 255;
                const float own = fabsf(color[c]), seen = grid->picture[i][c];
                const Vector terms[] = {{1},          {color[0]},  {color[1]},       {color[2]},
                                        {sqrtf(own)}, {own * own}, {own * own * own}};
                const float fitted = terms_sum(terms, weights, CURVE_TERMS)[0];
                grid->cells[SIDE_BACKGROUND][i].color[c] = fitted < 0     ? 0
                                                           : fitted < 255 ? fitted
                                                                          : 255;
                if (grid->compared[i] && i % 3 == 0)
                    equations_add(&equations, terms, (Vector){seen},
                                  robust_weight(seen - fitted, (float)usual));
            }
            equations_solve(&equations, 0, weights);
        }
    }
    ranges_move(check, SIDE_BACKGROUND, CURVE_SLACK);
    Residue residue = ranges_test(check, SIDE_BACKGROUND, false);

    /* A curve that is nearly flat would fit any dull picture. */
    residue.explained &= objective_error(ON_ROOM(check, LEVEL_MEDIUM, METRIC_PATTERN), port) < 0.5f;
    return residue;
}

/* ---- What is not the background ---- */

/* Grows a box over the cells that differ and are clear of the object, and takes those out of
 * `compared`. A panel fills its box, and text is a thin strip that does not touch the object.
 * Neither may hide more than a quarter of the picture or of the object. */
static void overlay_grow(Check *check, Box box, float object_cells)
{
    const Grid *grid = check->fine;
    const Lattice lattice = grid->lattice;
    float filled = 0, contrast = 0, hidden = 0;
    for (float before = -1; filled > before;) {
        const Box around = box_widened(box, 2, lattice);
        before = filled, hidden = 0;
        for (int y = around.top; y <= around.bottom; y++) {
            for (int x = around.left, i = y * lattice.columns + x; x <= around.right; x++, i++) {
                if (x >= box.left && x <= box.right && y >= box.top && y <= box.bottom)
                    hidden += grid->masks[i][MASK_OBJECT];
                if (!grid->compared[i])
                    continue;
                grid->compared[i] = false;
                filled++, contrast += COLOR_LENGTH(grid->picture[i] - check->ranges[0][i].centre);
                box = (Box){x < box.left ? x : box.left, y < box.top ? y : box.top,
                            x > box.right ? x : box.right, y > box.bottom ? y : box.bottom};
            }
        }
    }
    const int width = box.right - box.left + 1, height = box.bottom - box.top + 1;
    const int pixels = check->scene.width / lattice.columns;
    const bool is_text = hidden == 0 && 6 * height < lattice.rows;
    if (filled < 12 || contrast < OVERLAY_CONTRAST * filled || 4 * hidden > object_cells ||
        4 * width * height > lattice.count ||
        !(is_text || filled > 0.8f * ((float)(width * height) - hidden)))
        return;
    box_mark(grid, box_widened(box, 1, lattice), MASK_OVERLAY);
    check->report->overlays[check->report->overlay_count++] =
        (Viewport){box.left * pixels, box.top * pixels, width * pixels, height * pixels};
}

/* The ranges are the background's, in every cell. A cell on the outline differs even if the object
 * only touches it, so the silhouette counts the cells around each one. That closes holes too. */
static void foreground_find(Check *check)
{
    const Grid *grid = check->fine;
    const Lattice lattice = grid->lattice;
    bool *differs = grid->compared;
    float object_cells = 0;
    for (int i = 0; i < lattice.count; i++)
        differs[i] = !range_holds(&check->ranges[SIDE_BACKGROUND][i], grid->picture[i]);
    for (int i = 0; i < lattice.count; i++) {
        const Box box = box_around(i, 1, lattice);
        float count = 0;
        for (int y = box.top; y <= box.bottom; y++)
            for (int x = box.left; x <= box.right; x++)
                count += (float)differs[y * lattice.columns + x];
        grid->masks[i][MASK_SILHOUETTE] = fmaxf(fminf((count - 3) / 5, 1), 0);
        object_cells += grid->masks[i][MASK_OBJECT];
    }
    for (int i = 0; i < lattice.count; i++)
        differs[i] &= grid->masks[i][MASK_OBJECT] == 0;
    for (int i = 0; i < lattice.count && check->report->overlay_count < OVERLAY_LIMIT; i++)
        if (differs[i])
            overlay_grow(check, box_around(i, 0, lattice), object_cells);

    /* Water and hot air show the background itself, a little shifted, and so have no outline. */
    check->has_background = true;
    check->has_silhouette =
        check->scene.technique != TECHNIQUE_DUDV || check->scene.view != VIEW_SHADED ||
        check->scene.dudv.coords != COORDS_SCREEN || check->scene.plain_background;
    grids_update(check, false);
}

/* ---- The two steps ---- */

Port background_find(Check *check)
{
    Frame *scene = &check->scene;
    Port port = {0};
    background_avoid(check, &port, 2);
    Residue residue = port_test(check, SIDE_BACKGROUND, &port);
    if (residue.cells < FEWEST_CELLS)
        return port;

    /* The object may be larger than expected, so only most cells need to agree. */
    Vector color;
    if (!residue.explained && picture_is_flat(check, 0.6f, &color) &&
        (scene->plain_background || residue.outliers > 0.5f)) {
        scene->plain_background = true;
        scene->background_color = (vec3s){{color[0] / 255, color[1] / 255, color[2] / 255}};
        residue = port_test(check, SIDE_BACKGROUND, &port);
    } else if (!residue.explained && !scene->plain_background) {
        port = room_search(check);
        background_avoid(check, &port, 2);
        residue = port_test(check, SIDE_BACKGROUND, &port);
        if (residue.outliers > FAR_OFF)
            residue = curve_test(check, &port);
    }
    if (residue.outliers < 0.5f)
        foreground_find(check);
    return port;
}

void background_prove(Check *check, Port port)
{
    const bool is_room = !check->scene.plain_background && check->has_background;
    Port exact = port;
    Residue residue = port_test(check, SIDE_BACKGROUND, &exact);
    const bool is_far_off = residue.outliers > FAR_OFF;
    if (is_room && (!residue.explained || port_faults(check, &port))) {
        Beam beam = {.objective = ON_ROOM(check, LEVEL_MEDIUM, METRIC_COLORS)};
        values_fit(ON_ROOM(check, LEVEL_MEDIUM, METRIC_PATTERN), &port,
                   port_wrong_values(check, &port), 2);
        beam_offer(&beam, port, 0);
        for (int round = 0; round < 3; round++)
            beam_expand(&beam, 2, FLAWS_FROM(SWAP_TEXTURE_RED_BLUE, SWAP_RED_BLUE));
        exact = beam.ports[0];
        residue = port_prove(check, SIDE_BACKGROUND, &exact);
    }
    *check->room = (SideReport){.residue = residue};
    if (residue.explained)
        *check->room = (SideReport){.port = exact, .fit = FIT_EXACT, .residue = residue};
    else if (is_room && is_far_off && port_prune(check, SIDE_BACKGROUND, METRIC_PATTERN, &port) &&
             (residue = curve_test(check, &port)).explained)
        *check->room = (SideReport){.port = port, .fit = FIT_PATTERN, .residue = residue};
    check->room_shows = is_room && check->room->fit != FIT_NONE;
}
