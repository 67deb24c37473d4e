/* The built-in lake: mountains, forest and clouds in the evening sun.
 *
 * Space is the cube map's own: x right, y up, z ahead. Lengths are kilometres, the water is y = 0,
 * and colours are linear. The eye is at the origin, level with the water. */
#ifndef LAKE_H
#define LAKE_H

#include "common.h"

static const Vec SUN = {0.4545F, 0.1736F, 0.8737F, 0}; /* 10 degrees up, and 27 to the right */
static const Vec SUNLIGHT = {3.4F, 2.05F, 1.0F, 0};

/* e to the power -x, nearly, for x from 0 up. It rounds alike on every machine. */
static inline float decay(float x)
{
    float root = 1 / (1 + x * (0.25F + x / 32));
    return root * root * root * root;
}

/* 1 towards the sun, and falling away faster the narrower the glow. */
static inline float glow(Vec direction, float width)
{
    return width / (width + 1 - min_of(vec_dot(direction, SUN), 1));
}

/* lake_sky.c. Directions are unit vectors that do not point down. */

/* The air alone, which is also the colour that distant things fade to. */
Vec air_light(Vec direction);
/* The air, the sun and the clouds. `jitter` in 0..1 shifts the steps through the clouds. */
Vec sky_light(Vec direction, float jitter);

/* lake_land.c */

/* False if the ray reaches the sky. `reach` starts as 0. It carries how far the ray got along the
 * ground, which is where a higher ray of the same bearing can start. */
bool land_light(Vec direction, float *reach, Vec *light);

#endif
