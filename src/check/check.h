/* Says whether a port's picture shows a scene, and if not, why. It works on memory alone. */
#ifndef EMBM_CHECK_CHECK_H
#define EMBM_CHECK_CHECK_H

#include "check/diagnosis.h"

typedef enum { VERDICT_MATCH, VERDICT_MISTAKE, VERDICT_UNKNOWN } Verdict;

extern const char *const verdict_names[];

typedef struct {
    const Frame *frame;
    const Settings *settings; /* that the frame was made from */
    const Image *picture;     /* three channels of SAMPLE_U8; any size, with or without a frame */
    bool size_is_guessed;     /* the frame's size is the picture's, and not a kit's */
} CheckParams;

/* What the port seems to have used, as the options take it. NaN where the picture does not say. */
typedef struct {
    float fov, distance, env_yaw, reflection_yaw;
    float bump_scale, light_scale, reflection_scale; /* factors */
} Measured;

/* It owns no memory. */
typedef struct {
    Verdict verdict;
    Viewport viewport;
    Diagnosis diagnosis; /* with the ports' faults among its findings */
    Measured measured;
    Stages right;          /* the stages that this picture shows to be right */
    const char *next_glsl; /* the line that draws the diagnosis's next view, or NULL */
    char text[16384];      /* all of the above in plain words, as lines */
} Report;

bool check_picture(const CheckParams *params, Report *report, Error *error);

/* The port's picture, the expected one and their difference; and below them the same for the
 * findings, if those can be drawn. A new image with three channels of SAMPLE_U8. */
bool check_sheet(const CheckParams *params, const Report *report, Image *sheet, Error *error);

/* Fills in the rest of a report that has its viewport and its diagnosis. */
void report_complete(Report *report, const CheckParams *params);

#endif
