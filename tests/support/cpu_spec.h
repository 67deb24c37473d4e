/* The OpenGL specification's texture look-ups, one pixel at a time in double precision. Colours
 * run from 0 to 1. */
#ifndef EMBM_TESTS_CPU_SPEC_H
#define EMBM_TESTS_CPU_SPEC_H

#include "scene/frame.h"

/* Coordinates at a pixel, and how they change from one pixel to the next. */
typedef struct {
    double at[3], dx[3], dy[3];
} SpecCoordinates;

void spec_flat(const Texture *texture, Sampler sampler, const SpecCoordinates *st, double color[3]);

/* The level of detail is measured where the direction is `first`. */
void spec_cube(const Texture *cube, Filter filter, double bias, const SpecCoordinates *r,
               const double first[3], double color[3]);

#endif
