/* What can be stated as fact about one picture, and the steps that establish it. */
#ifndef EMBM_CHECK_DIAGNOSIS_H
#define EMBM_CHECK_DIAGNOSIS_H

#include "base/text.h"
#include "check/search.h"

#define SAY(array, ...) text_append(array, sizeof(array), __VA_ARGS__)
#define CROP_VALUES (VALUE(FOV) | SHIFT_VALUES)

enum { FINDING_LIMIT = 24, OVERLAY_LIMIT = 6, ALTERNATIVE_LIMIT = 8 };

/* How much of one side its port explains. */
typedef enum {
    FIT_NONE,
    FIT_OUTLINE, /* the object's place alone */
    FIT_PATTERN, /* all but the colours */
    FIT_EXACT,
} Fit;

typedef struct {
    Fault fault;
    char how[320];
} Finding;

typedef struct {
    Port ports[SIDE_COUNT]; /* with no fault that is only a guess */
    Fit fits[SIDE_COUNT];
    Residue residues[SIDE_COUNT];
    Stages suspects[SIDE_COUNT]; /* where an unexplained side's fault can lie */
    View next_view;              /* VIEW_SHADED if no further picture would help */

    Finding findings[FINDING_LIMIT];
    int finding_count;
    bool ports_draw_object; /* no finding on the object is beyond what its port can draw */
    bool too_small;         /* the picture was compared as a whole, and nothing was measured */

    bool room_shows;   /* the background is the room, and its port explains the pattern */
    bool outline_fits; /* the object's port has the silhouette's outline */
    bool cropped;      /* the ports' field of view and shift are a crop's */
    bool fov_known;    /* the picture tells the field of view, crop or not */
    bool srgb_step;    /* a step's picture has passed through the sRGB curve */
    int overlay_count; /* panels and text, which were not compared */
    Viewport overlays[OVERLAY_LIMIT];

    FaultSet faults[SIDE_COUNT]; /* of the ports */
    Values wrong_values[SIDE_COUNT];
    FaultSet hidden;                          /* mistakes that would not show in this picture */
    FaultSet alternatives[ALTERNATIVE_LIMIT]; /* other sets of faults that fit as well */
    int alternative_count;
} Diagnosis;

/* `scene` has the kit's size, and `picture` is the placement's viewport. A size of 0 is unknown. */
bool diagnosis_make(const Frame *scene, const int kit_size[2], const Image *picture,
                    Placement placement, Diagnosis *diagnosis, Error *error);

Finding *finding_add(Diagnosis *diagnosis, const Fault *fault, const char *how, ...)
    PRINTF_LIKE(3, 4);

/* ---- background.c ---- */

/* Leaves the object, and `margin` cells around it, out of the background. */
void background_avoid(Comparison *comparison, const Port *object, int margin);

/* Finds the camera and the room from this start, or the colour of a plain background. Then marks
 * what differs from that background: overlays, and the object's silhouette. */
void background_find(Comparison *comparison, const Port *start, float kit_aspect,
                     Diagnosis *diagnosis);

/* Finds the colours, and sets the background's fit. */
void background_prove(Comparison *comparison, Diagnosis *diagnosis);

/* Whether most of the cells that were last compared at LEVEL_FINE have one colour, and which. */
bool picture_is_flat(const Comparison *comparison, float share, vec3s *color);

/* ---- object.c ---- */

/* Fits the outline to the silhouette with these values. Returns whether it then fits. */
bool object_place(Comparison *comparison, Port *port, Values values);

/* Searches from both starts. Sets the object's port, and its fit if that is FIT_PATTERN or better.
 */
void object_find(Comparison *comparison, const Port starts[2], Diagnosis *diagnosis);

/* ---- ties.c ---- */

/* Sets `hidden` and the alternatives. Of ports that fit alike, the diagnosis gets the likeliest. */
void ties_find(Comparison *comparison, Diagnosis *diagnosis);

/* ---- steps.c ---- */

/* If a step's picture has passed through the sRGB curve, takes that out of the comparison. */
bool step_decode(Comparison *comparison, const Port *pose);

/* Solves for what the port does. Returns true if it has added a finding in plain words. Otherwise
 * `fallback` gets the solution as a formula, or stays without a name. */
bool step_solve(Comparison *comparison, const Port *pose, Diagnosis *diagnosis, Finding *fallback);

/* For a step that nothing explains: adds what is certain, or sets the suspects and the next view.
 */
void step_narrow(Comparison *comparison, const Port *pose, Diagnosis *diagnosis);

#endif
