/* The search for the port that drew a picture. It goes from what is easiest to see to what is
 * hardest: the room, the object's outline, its bumps, its reflection and its colours. */
#ifndef EMBM_CHECK_FIT_H
#define EMBM_CHECK_FIT_H

#include "check/judge.h"

/* No detail mends a guess that is this far off, and details take long to try. */
#define HOPELESS_MISFIT (9.0f / 255)

/* Each improves the port; an effort from 0 to 2 says how many guesses to try.
 * The shape is the pose, the bumps and the reflected ray. */
void fit_room(Judge *judge, int effort, Port *port);
void fit_object_shape(Judge *judge, int effort, Port *port);
void fit_object_colors(Judge *judge, int effort, Port *port);

/* Makes one change at a time to one side, for as long as that pays. At the small scales it tries
 * every mistake, and with `exchanges` each in place of each other one. At the picture's own scale
 * it tries only the details. */
void fit_changes(Lens lens, bool exchanges, Port *port);

/* Both settle the numbers and the details at the picture's own size. The second also settles the
 * sampling, and returns the scale that suits the picture. */
void fit_room_finely(Judge *judge, Port *port);
ScaleName fit_object_finely(Judge *judge, Port *port);

/* The values that one side shows best. */
Values room_values(const Judge *judge);
Values object_pose_values(const Judge *judge);
Values object_shading_values(const Judge *judge, const Port *port);

/* Changes the field of view, and the distance with it, so that the object keeps its size. */
void port_zoom(Port *port, const Task *task, float fov_change);

#endif
