/* Faults for a GlPort, and the liberties that a correct port may take. */
#ifndef EMBM_TESTS_FAULTS_H
#define EMBM_TESTS_FAULTS_H

#include "port.h"

/* A port, and what `embm check` should say of it. */
typedef struct {
    GlPort port;
    const char *names[8];
    int name_count;
    float bump_scale;
    char story[512]; /* for a failure's message */

    unsigned groups; /* of the faults so far */
    int supersample; /* the port draws so many pixels along the side of each */
} Trial;

/* What a scene does not have, and so cannot get wrong. */
enum { LACKS_LIGHT = 1, LACKS_MIRRORED_UVS = 2, LACKS_ROOM = 4, LACKS_TILES = 8 };

extern const int fault_count, liberty_count;

Trial trial_of(const Settings *settings);

/* Adds a fault, with a random amount if it has one. Returns false, and changes nothing, if the
 * scene cannot show that fault, or if it and an earlier one would hide each other. */
bool trial_add_fault(Trial *trial, int fault, unsigned lacks, uint64_t *seed);

void trial_add_liberty(Trial *trial, int liberty);

#endif
