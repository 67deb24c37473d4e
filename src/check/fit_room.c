/* The background shows the field of view, the room's turn, the cube's faces and the tone curve, and
 * no mistake in the object's shader can touch it. */
#include "check/descent.h"
#include "check/fit.h"
#include "check/measures.h"
#include "check/shortlist.h"

#define CAMERA_VALUES (VALUE(FOV) | VALUE(PITCH) | VALUE(BACKGROUND_YAW))
#define MIRROR_FLAWS (FLAW(UNFLIP_Z) | FLAW(FLIP_PICTURE))

Values room_values(const Judge *judge)
{
    return judge->task.frame.plain_background ? 0 : VALUES_FROM(FOV, BACKGROUND_YAW);
}

static void direction_find(Judge *judge, int effort, Port *port)
{
    const Lens coarse = {judge, SCALE_COARSE, ASPECT_ROOM_PATTERN};
    const Lens tiny = {judge, SCALE_TINY, ASPECT_ROOM_PATTERN};
    const float fov = port_fov(&(Port){0}, &judge->task);
    Shortlist list = {.lens = tiny, .limit = SHORTLIST_LIMIT};
    Port trial = *port;
    port_reset(&trial, room_values(judge));

    /* Right angles go with any faces. Other angles go with the usual ones, at first. */
    for (int yaw = -174; yaw <= 180; yaw += 6) {
        const bool square = yaw % 90 == 0;
        const int zooms = square ? 3 : effort;
        for (int zoom = -zooms; zoom <= zooms; zoom++) {
            trial.values[VALUE_BACKGROUND_YAW] = (float)yaw;
            trial.values[VALUE_FOV] = fov * (exp2f(0.25f * (float)zoom) - 1);
            shortlist_offer_forms(&list, &trial, SIDE_BACKGROUND,
                                  MIRROR_FLAWS | (square || effort ? FACE_FLAWS : 0),
                                  square || effort > 1 ? 3 : 2);
        }
    }
    /* A projection may keep the kit's shape, or take the viewport to be square or on its side. */
    const Frame *frame = &judge->task.frame;
    const float shape = log2f((float)frame->width / (float)frame->height);
    const float stretches[] = {shape - log2f(frame->projection.m11 / frame->projection.m00), shape,
                               2 * shape};
    for (int i = 0; i < 6; i++) {
        trial = (Port){
            .values = {
                [VALUE_STRETCH] = stretches[i / 2], [VALUE_BACKGROUND_YAW] = i % 2 ? 180 : 0}};
        if (fabsf(stretches[i / 2]) > 0.02f)
            shortlist_offer_forms(&list, &trial, SIDE_BACKGROUND, MIRROR_FLAWS, 2);
    }
    for (int zoom = -12; zoom <= 12; zoom++) {
        trial = (Port){.values = {[VALUE_FOV] = fov * (exp2f((float)zoom / 14) - 1)}};
        shortlist_offer_forms(&list, &trial, SIDE_BACKGROUND, MIRROR_FLAWS, 2);
    }
    for (int pitch = -30; pitch <= 30; pitch += 5) {
        trial = *port;
        trial.values[VALUE_PITCH] = (float)pitch;
        shortlist_offer(&list, &trial);
    }

    Shortlist fitted = {.lens = coarse, .limit = 4};
    for (int i = 0; i < list.count; i++) {
        const Guess guess = guess_make(coarse, &list.guesses[i].port, CAMERA_VALUES, 6);
        shortlist_offer(&fitted, &guess.port);
    }
    shortlist_choose(&fitted, (Lens){judge, SCALE_MEDIUM, ASPECT_ROOM_PATTERN}, room_values(judge),
                     5, port);
}

static void tone_find(Judge *judge, Port *port)
{
    const Lens coarse = {judge, SCALE_COARSE, ASPECT_ROOM};
    const Lens medium = {judge, SCALE_MEDIUM, ASPECT_ROOM};
    Port plain = *port;
    port_reset(&plain, BACKGROUND_TONE_VALUES);
    Shortlist named = {.lens = coarse, .limit = 4};
    shortlist_offer_forms(&named, &plain, SIDE_BACKGROUND, COLOR_FLAWS, 4);
    shortlist_choose(&named, medium, 0, 0, port);

    const Lens pattern = {judge, SCALE_MEDIUM, ASPECT_ROOM_PATTERN};
    if (lens_misfit(medium, port) < 1.03f * lens_misfit(pattern, port))
        return;
    Shortlist exposed = {.lens = coarse, .limit = 5, .fitted = VALUE(BACKGROUND_EXPOSURE)};
    shortlist_offer_forms(&exposed, &plain, SIDE_BACKGROUND, COLOR_FLAWS, 3);
    shortlist_keep(&exposed, &plain);
    shortlist_choose(&exposed, medium, VALUE(BACKGROUND_EXPOSURE), 4, port);
    Shortlist curved = {.lens = coarse, .limit = 3, .fitted = BACKGROUND_TONE_VALUES};
    shortlist_offer_forms(&curved, &plain, SIDE_BACKGROUND, COLOR_FLAWS, 1);
    shortlist_keep(&curved, &plain);
    shortlist_choose(&curved, medium, BACKGROUND_TONE_VALUES, 4, port);
}

/* The object may be larger than expected, or elsewhere, and must not count as room. */
static void object_avoid(Judge *judge, const Port *port)
{
    Port placed = *port;
    port_copy_forms(&placed, SIDE_BACKGROUND);
    judge_divide(judge, &placed, true);
    descent_stride((Lens){judge, SCALE_COARSE, ASPECT_OUTLINE}, &placed, PLACE_VALUES);
    judge_divide(judge, &placed, true);
}

void fit_room(Judge *judge, int effort, Port *port)
{
    direction_find(judge, effort, port);
    object_avoid(judge, port);
    tone_find(judge, port);
    fit_changes((Lens){judge, SCALE_MEDIUM, ASPECT_ROOM}, true, port);
}
