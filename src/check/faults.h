/* The faults that are measured or seen, where the catalogue's mistakes are drawn. */
#ifndef EMBM_CHECK_FAULTS_H
#define EMBM_CHECK_FAULTS_H

#include "mistakes/port.h"

typedef enum {
    FAULT_FOV,
    FAULT_STRETCH,
    FAULT_SHIFT,
    FAULT_ROOM_TURN,

    FAULT_DISTANCE,
    FAULT_OFFSET,
    FAULT_TURN,
    FAULT_BUMP,
    FAULT_BLUR,
    FAULT_LIGHT_POSITION,
    FAULT_LIGHT_STRENGTH,
    FAULT_SPECULAR,
    NUMBER_COUNT, /* those above are wrong numbers */

    FAULT_NOTHING_DRAWN = NUMBER_COUNT,
    FAULT_OBJECT_MISSING,
    FAULT_ROOM_MISSING,
    FAULT_BACKGROUND_COLOR,
    FAULT_TANGENTS_MISSING,
    FAULT_REFLECTION_MISSING,
    FAULT_UV,
    FAULT_MAP,
    FAULT_BASIS,
    FAULT_REFLECTION,
    FAULT_MATERIAL,
    FAULT_COUNT,
} FaultName;

typedef struct {
    Fault fault;
    Values values;   /* of a wrong number, */
    const char *how; /* and its words: a format for the values, or for one and the right one */
} MeasuredFault;

extern const MeasuredFault measured_faults[FAULT_COUNT];

typedef struct {
    float step;      /* a change that just shows at LEVEL_COARSE */
    float limit;     /* what a correct port may be off by, */
    float per_pixel; /* and this much more, divided by the picture's height */
    float most;      /* a fit that comes near this has failed */
    double unit;     /* to which the report rounds */
} ValueLimits;

extern const ValueLimits value_limits[VALUE_COUNT];

/* A port's faults as one set. The first MISTAKE_COUNT bits are the catalogue's rows, and the wrong
 * numbers follow. */
typedef uint64_t FaultSet;

enum { SET_SIZE = MISTAKE_COUNT + NUMBER_COUNT };

const Fault *fault_of_bit(int bit);
void faults_word(FaultSet faults, const char *separator, char *text, size_t size); /* appends */
Port port_without_fault(const Port *port, int bit);

/* The first row of the catalogue whose usual form has this flaw. */
int mistake_with(Flaws flaw);

#endif
