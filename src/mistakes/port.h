/* What one shader of a port does, the object's or the background's, as plain data. All zeros is
 * correct. */
#ifndef EMBM_MISTAKES_PORT_H
#define EMBM_MISTAKES_PORT_H

#include "mistakes/catalogue.h"
#include "render/cpu/seams.h"

/* Each says how far the port is from the scene. Angles are in degrees, and a factor is stored as
 * its logarithm to base 2. */
typedef enum {
    VALUE_FOV,
    VALUE_STRETCH, /* a factor on the width of everything */
    VALUE_SHIFT_X, /* of the whole picture, to the right and upwards, as a share of its height */
    VALUE_SHIFT_Y,
    VALUE_YAW, /* of the room */
    VALUE_PITCH,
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
#define PROJECTION_VALUES VALUES_FROM(FOV, SHIFT_Y)
#define SHIFT_VALUES VALUES_FROM(SHIFT_X, SHIFT_Y)
#define CROP_VALUES (VALUE(FOV) | SHIFT_VALUES)
#define ROOM_VALUES VALUES_FROM(YAW, PITCH)
#define POSITION_VALUES VALUES_FROM(DISTANCE, OFFSET_Y)
#define TURN_VALUES VALUES_FROM(TURN_X, TURN_Z)
#define POSE_VALUES (PROJECTION_VALUES | POSITION_VALUES | TURN_VALUES)
#define LIGHT_POSITION_VALUES VALUES_FROM(LIGHT_AROUND, LIGHT_UP)
#define MATERIAL_VALUES VALUES_FROM(DIFFUSE, SPECULAR)

/* Where the tangent and the bitangent come from. Each is correct. */
typedef enum {
    BASIS_OF_MESH,
    BASIS_OF_DERIVATIVES, /* Schüler's cotangent frame, in which only the longer has length 1 */
    BASIS_OF_UNIT_DERIVATIVES,
    BASIS_COUNT,
} Basis;

typedef struct {
    Sampler sampler;   /* with an anisotropy of 0, the scene's */
    float map_bias;    /* a further bias for the maps on the surface */
    float rounding[2]; /* added to the bump map's red and green, in steps of 1/255 */
} Filtering;

typedef struct {
    uint8_t forms[MISTAKE_COUNT]; /* 0, or 1 + an index of the mistake's forms */
    float values[VALUE_COUNT];

    /* What a correct port is free to choose. */
    Basis basis;
    Filtering filtering;
} Port;

Flaws port_flaws(const Port *port);

/* Takes out these values, and the forms that have any of these flaws. */
Port port_without(const Port *port, Flaws flaws, Values values);

/* Gives the port the other side's forms of the mistakes that can reach both, and these values. */
Port port_adopting(const Port *port, const Port *other, Values values);

static inline float port_factor(const Port *port, Value value)
{
    return exp2f(port->values[value]);
}

/* The factor on the bumps, from the value and the flaws together. */
float port_bump_scale(const Port *port);

/* Both as the options take them. */
float port_fov(const Port *port, const Frame *scene);
float port_distance(const Port *port, const Frame *scene);

/* Sets the field of view that makes everything look `zoom` times as large as it does now. */
void port_zoom(Port *port, const Frame *scene, float zoom);

/* Turns the object further, in eye space. */
void port_turn(Port *port, versors turn);

/* All that the port's shader is told. It points into itself, so it cannot be copied. */
typedef struct {
    Port port;
    Flaws flaws;
    Frame frame;          /* the scene, with all that a Frame can say of the port */
    vec2s flip;           /* -1 where the frame's columns or rows must be reversed, else 1 */
    mat3s screen_to_cube; /* for the finished picture, as camera_screen_to_cube() */
    Texture blurred;      /* what is reflected, without the levels that the port never uses */
    Cube room;
} Uniforms;

void uniforms_set(Uniforms *uniforms, const Port *port, const Frame *scene);

#endif
