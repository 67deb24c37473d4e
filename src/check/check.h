/* Says whether a port's picture shows a scene, and if not, why. It works on memory alone. */
#ifndef EMBM_CHECK_CHECK_H
#define EMBM_CHECK_CHECK_H

#include "check/diagnosis.h"
#include "check/measures.h"

typedef enum { VERDICT_MATCH, VERDICT_MISTAKE, VERDICT_UNKNOWN } Verdict;

extern const char *const verdict_names[];

typedef struct {
    const Frame *frame;
    const Settings *settings; /* that the frame was made from */
    const Image *picture;     /* three channels of SAMPLE_U8; any size, with or without a frame */

    /* If not NULL, is told now and then what share of the longest possible search is done. */
    void (*progress)(void *context, float share);
    void *context;
} CheckParams;

/* A mistake of the catalogue, or a wrong number. */
typedef struct {
    const char *name;
    char how[256];
    const char *symptom, *remedy;
} Finding;

/* What the port seems to have used, as the options take it. NaN where the picture does not say. */
typedef struct {
    float fov, distance, env_yaw, reflection_yaw;
    float bump_scale, light_scale, reflection_scale; /* factors */
} Measured;

/* It owns no memory. */
typedef struct {
    Verdict verdict;
    Viewport viewport;
    Finding findings[MISTAKE_COUNT + MEASURE_COUNT];
    int finding_count;
    Measured measured;
    Diagnosis diagnosis;
    const char *next_view; /* the --view to check next if the object is not explained, or NULL */
    char text[16384];      /* all of the above in plain words, as lines */
} Report;

bool check_picture(const CheckParams *params, Report *report, Error *error);

/* The port's picture, the expected one and their difference; and below them the same for the
 * findings, if there are any. A new image with three channels of SAMPLE_U8. */
bool check_sheet(const CheckParams *params, const Report *report, Image *sheet, Error *error);

#endif
