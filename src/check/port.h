/* A guess at what a port does, as plain data. All zeros is a correct port. */
#ifndef EMBM_CHECK_PORT_H
#define EMBM_CHECK_PORT_H

#include "check/catalogue.h"

/* The numbers that are fitted. Each says how far the port is from the scene: angles are in degrees,
 * and a factor is stored as its logarithm to base 2. */
typedef enum {
    VALUE_FOV,
    VALUE_STRETCH, /* a factor on the width of everything */
    VALUE_SHIFT_X, /* of the whole picture, to the right and upwards, as a share of its height */
    VALUE_SHIFT_Y,
    VALUE_PITCH, /* of the room */
    VALUE_BACKGROUND_YAW,
    VALUE_REFLECTION_YAW,
    VALUE_BACKGROUND_EXPOSURE, /* a factor before any tone mapping */
    VALUE_BACKGROUND_GAMMA,    /* a factor; the finished colours are raised to its inverse */
    VALUE_OBJECT_EXPOSURE,
    VALUE_OBJECT_GAMMA,
    VALUE_DISTANCE, /* a factor */
    VALUE_OFFSET_X, /* of the object, as a share of its distance */
    VALUE_OFFSET_Y,
    VALUE_TURN_X, /* a further turn of the object about this vector in eye space, by its length */
    VALUE_TURN_Y,
    VALUE_TURN_Z,
    VALUE_LIGHT_AROUND, /* the light's turn about the object's centre: to the right, and upwards */
    VALUE_LIGHT_UP,
    VALUE_BUMP,    /* a factor on the normal's x and y, or on the bump matrix */
    VALUE_BLUR,    /* the finest mipmap level that the reflection uses */
    VALUE_DIFFUSE, /* three factors on the material */
    VALUE_AMBIENT,
    VALUE_SPECULAR,
    VALUE_COUNT,
} Value;

typedef unsigned Values; /* a bit for each Value */

#define VALUE(name) (1U << VALUE_##name)
#define VALUES_FROM(first, last) (2 * VALUE(last) - VALUE(first))
#define BACKGROUND_TONE_VALUES VALUES_FROM(BACKGROUND_EXPOSURE, BACKGROUND_GAMMA)
#define PLACE_VALUES VALUES_FROM(DISTANCE, OFFSET_Y)
#define TURN_VALUES VALUES_FROM(TURN_X, TURN_Z)
#define LAMP_VALUES VALUES_FROM(LIGHT_AROUND, LIGHT_UP)
#define LIGHT_VALUES VALUES_FROM(DIFFUSE, SPECULAR)

/* Where the tangent and the bitangent come from. Each is correct. */
typedef enum {
    BASIS_OF_MESH,
    BASIS_OF_DERIVATIVES, /* Schüler's cotangent frame, in which only the longer has length 1 */
    BASIS_OF_UNIT_DERIVATIVES,
    BASIS_COUNT,
} Basis;

typedef struct {
    uint8_t forms[SIDE_COUNT][MISTAKE_COUNT]; /* 0, or 1 + an index of the mistake's forms */
    float values[VALUE_COUNT];

    /* What a correct port is free to choose. A sampler with an anisotropy of 0 is the scene's. */
    Basis basis;
    Sampler bump_sampler, room_sampler;
} Port;

/* The scene that the port was meant to draw. */
typedef struct {
    Frame frame;
    vec3s angles; /* of --rotate, in degrees */
} Task;

/* The usual form of each of these mistakes. */
Port port_of_mistakes(uint64_t mistakes);

Flaws port_flaws(const Port *port, Side side);

/* A bit for each mistake that it makes on either side. */
uint64_t port_mistakes(const Port *port);

/* Takes out, on one side, the forms that have any of these flaws. */
void port_drop_forms(Port *port, Side side, Flaws flaws);

/* Gives one side the other's form of each mistake that both sides can make. */
void port_copy_forms(Port *port, Side from);

static inline float port_factor(const Port *port, Value value)
{
    return exp2f(port->values[value]);
}

/* Both as the options take them. */
float port_fov(const Port *port, const Task *task);
float port_distance(const Port *port, const Task *task);

/* The task's frame with all that a Frame can say of the port. Its shader does the rest. */
Frame port_frame(const Port *port, const Task *task);

#endif
