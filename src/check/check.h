/* Says whether a port's picture shows a scene, and if not, why. It works on memory alone. */
#ifndef EMBM_CHECK_CHECK_H
#define EMBM_CHECK_CHECK_H

#include "check/faults.h"
#include "check/viewport.h"

enum { FINDING_LIMIT = 24, OVERLAY_LIMIT = 6, ALTERNATIVE_LIMIT = 8 };

typedef enum { VERDICT_MATCH, VERDICT_MISTAKE, VERDICT_UNKNOWN } Verdict;

extern const char *const verdict_names[];

typedef struct {
    const Frame *frame;
    const Settings *settings; /* that the frame was made from */
    const Image *picture;     /* three channels of SAMPLE_U8; any size, with or without a frame */
    bool size_is_guessed;     /* the frame's size is the picture's, and not a kit's */
} CheckParams;

/* What is left between one side of the picture and a drawing. */
typedef struct {
    float mean, tolerance; /* the mean error, and the mean error that a cell may have */
    float outliers;        /* the share of the cells that are out of their ranges */
    Viewport box;          /* around most of those */
    int cells;
    bool explained;
} Residue;

/* How much of a side is explained: the object's place alone, all but the colours, or all. */
typedef enum { FIT_NONE, FIT_OUTLINE, FIT_PATTERN, FIT_EXACT } Fit;

typedef struct {
    Port port; /* with no fault that is only a guess */
    FaultSet faults;
    Fit fit;
    Residue residue;
    Stages suspects; /* where an unexplained fault can lie */
} SideReport;

typedef struct {
    Fault fault;
    char how[320];
} Finding;

/* What the port seems to have used, as the options take it. NaN where the picture does not say. */
typedef struct {
    float fov, distance, env_yaw, reflection_yaw;
    float bump_scale, light_scale, reflection_scale; /* factors */
} Measured;

/* It owns no memory. */
typedef struct {
    Verdict verdict;
    SideReport sides[SIDE_COUNT];
    Finding findings[FINDING_LIMIT];
    Viewport viewport, overlays[OVERLAY_LIMIT]; /* panels and text, which were not compared */
    FaultSet hidden;                            /* mistakes that would not show in this picture */
    FaultSet alternatives[ALTERNATIVE_LIMIT];   /* other sets of faults that fit as well */
    int finding_count, overlay_count, alternative_count;
    Values crop_values; /* those that a crop explains, and that are therefore no fault */
    Measured measured;
    Stages right;   /* the stages that this picture shows to be right */
    View next_view; /* with the line that draws it, or NULL if no further picture would help */
    const char *next_glsl;
    char notes[2048]; /* what else the reader should know, a sentence or two on each line */
    char text[16384]; /* all of the above in plain words, as lines */
} Report;

bool check_picture(const CheckParams *params, Report *report, Error *error);

/* The port's picture, the expected one and their difference; and below them the same for the
 * findings that can be drawn. A new image with three channels of SAMPLE_U8. */
bool check_sheet(const CheckParams *params, const Report *report, Image *sheet, Error *error);

#endif
