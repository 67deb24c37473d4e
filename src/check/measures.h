/* The faults that are a wrong number, and how wrong the number must be to count. */
#ifndef EMBM_CHECK_MEASURES_H
#define EMBM_CHECK_MEASURES_H

#include "check/port.h"

typedef enum {
    MEASURE_FOV,
    MEASURE_STRETCH,
    MEASURE_SHIFT,
    MEASURE_ROOM,
    MEASURE_TONE,
    MEASURE_DISTANCE,
    MEASURE_OFFSET,
    MEASURE_TURN,
    MEASURE_BUMP,
    MEASURE_BLUR,
    MEASURE_LAMP,
    MEASURE_LIGHT,
    MEASURE_SPECULAR,
    MEASURE_COUNT,
} MeasureName;

typedef struct {
    const char *name;
    Values values;
    const char *subject; /* as in "the field of view" is right */
    const char *symptom, *remedy;
} Measure;

/* A row without a name ends the table. */
extern const Measure measures[MEASURE_COUNT + 1];

/* A change of this value that just shows in a small picture. */
float value_step(Value value);

/* Keeps a value where it still stands for a fault of its kind: a black room is no exposure. */
float value_clamp(Value value, float amount);

/* The values that are further from 0 than a correct port's may be. */
Values port_wrong_values(const Port *port, const Task *task);

void port_reset(Port *port, Values values);

/* How much a guess assumes: about 1 for each fault on the sides that count, and a little more for
 * what is unusual, so that of two guesses with one picture the likelier has less. `sought` is the
 * side that is being fitted. */
float port_complexity(const Port *port, const Task *task, const bool counts[SIDE_COUNT],
                      Side sought);

#endif
