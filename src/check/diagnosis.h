/* The steps of the check. A search only gives candidates. A fault is named once a drawing with it
 * has passed the tolerance, and a drawing without it has done clearly worse. */
#ifndef EMBM_CHECK_DIAGNOSIS_H
#define EMBM_CHECK_DIAGNOSIS_H

#include "base/text.h"
#include "check/comparison.h"

enum {
    BEAM_WIDTH = 8,
    FEWEST_CELLS = 24, /* with fewer, some port would fit by chance */
};

#define FAULT_GAIN 1.1f /* without a fault that is named, the error is this much larger, */
#define CLEAR_GAIN 2.0f /* and this much, if the picture would pass without the fault */
#define STRICT_VALUES (POSE_VALUES | ROOM_VALUES)
#define STRICT_PIXELS 0.7f /* more than the half pixel of Direct3D 9, and less than a whole one */

#define SAY(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

/* ---- search.c ---- */

/* The best few ports that it was offered, the cheapest first. Set the objective alone. */
typedef struct {
    Objective objective;
    int count;
    Port ports[BEAM_WIDTH];
    float costs[BEAM_WIDTH]; /* the error, raised by a few percent for each fault */
} Beam;

/* The values that are further from 0 than a correct port's may be; and all the port's faults. */
Values port_wrong_values(const Check *check, const Port *port);
FaultSet port_faults(const Check *check, const Port *port);

/* Changes these values by least squares, for at most so many rounds. Returns the error. */
float values_fit(Objective objective, Port *port, Values values, int rounds);

/* Offers the port with these values fitted. */
void beam_offer(Beam *beam, Port port, Values values);

/* Offers it with each form that has one of these flaws, put in or taken out. */
void beam_offer_forms(Beam *beam, Port port, Flaws flaws, Values values);

/* Does that for each of the first `width` ports. */
void beam_expand(Beam *beam, int width, Flaws flaws);

/* Keeps the first `width` ports, for another level and metric. Each is offered again with these
 * values fitted, and also those of `if_wrong` that are wrong already. */
void beam_refine(Beam *beam, Level level, Metric metric, int width, Values values, Values if_wrong);

/* Takes out each fault that the picture does not need under this metric. Returns false for a long
 * list of faults, or a number at the end of its range: those explain nothing. */
bool port_prune(Check *check, Side side, Metric metric, Port *port);

/* Settles the numbers at LEVEL_FINE, prunes the port and tests it. */
Residue port_prove(Check *check, Side side, Port *port);

/* ---- background.c ---- */

/* Leaves the object, and `margin` cells around it, out of the background. */
void background_avoid(Check *check, const Port *object, int margin);

/* Returns the camera and the room as they seem, or finds the colour of a plain background. Marks
 * what differs from that background: overlays, and the object's silhouette. */
Port background_find(Check *check);

/* Finds that port's colours, and fills in the background's report. */
void background_prove(Check *check, Port port);

/* Whether this share of the cells that were last compared at LEVEL_FINE has one colour. */
bool picture_is_flat(const Check *check, float share, Vector *color);

/* ---- object.c ---- */

/* Fits the outline to the silhouette with these values. Returns whether it then fits. */
bool object_place(Check *check, Port *port, Values values);

/* Fills in the object's report, if a search from these ports explains its pattern at least. */
void object_find(Check *check, const Port starts[2]);

/* ---- steps.c and solutions.c, for a step's picture ---- */

/* If the picture has passed through the sRGB curve, takes that out and returns true. */
bool step_decode(Check *check, const Port *pose);

/* Solves for what the port does. A solution that explains the picture becomes the finding, or else
 * the object's port. Returns whether plain words fit, so that no search is needed. */
bool step_solve(Check *check, const Port *pose, Finding *finding);

/* If nothing explains the picture: adds what is certain, and sets the suspects and the next view.
 */
void step_narrow(Check *check, const Port *pose);

/* ---- diagnosis.c, ties.c and report.c ---- */

void diagnose(Check *check);

/* Sets `hidden` and the alternatives. Of ports that fit alike, the report gets the likeliest. */
void ties_find(Check *check);

/* On a symmetric map, a fault in the map's x and y may be one in the uv. Adds that to the findings.
 */
void symmetries_note(Check *check);

Finding *finding_add(Check *check, const Fault *fault, const char *how, ...) PRINTF_LIKE(3, 4);

/* Adds the ports' faults to the findings, and fills in the rest of the report. */
void report_complete(Check *check);

#endif
