/* All that a port's shaders are told, worked out once for a picture. */
#ifndef EMBM_CHECK_UNIFORMS_H
#define EMBM_CHECK_UNIFORMS_H

#include "check/port.h"
#include "render/cpu/seams.h"

/* It points into itself, so it cannot be copied. */
typedef struct {
    Port port;
    Frame frame;
    Flaws flaws[SIDE_COUNT];

    /* A blurred reflection is a blend of two copies of the map that lack their finest levels. */
    Texture blurred[2];
    Cube room, blurred_rooms[2];
    float blur_share; /* of the second copy */
} Uniforms;

void uniforms_set(Uniforms *uniforms, const Port *port, const Task *task);

#endif
