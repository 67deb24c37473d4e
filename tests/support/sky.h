/* A sky whose colour is (d + 1) / 2 for the unit direction d in the cube's space, so that any
 * mirrored, turned or swapped face shows. Each layout is drawn from its own formula, in RGB. */
#ifndef EMBM_TESTS_SKY_H
#define EMBM_TESTS_SKY_H

#include "texture/image.h"

typedef struct {
    const char *name;
    int columns;
    const char *cells; /* row after row; digits are faces, and 'z' is nz turned by 180 degrees */
} SkyGrid;

extern const SkyGrid sky_grids[5];

/* The caller frees these. */
Image sky_face(int face, int side, SampleType type);
Image sky_panorama(int width, SampleType type);
Image sky_sphere_map(int side);
Image sky_grid(const SkyGrid *grid, int side);

#endif
