/* One picture that test_d3d9.c asks of Direct3D. The structure goes from the test to the Windows
 * program as bytes, so its members have the same size and alignment in both. */
#ifndef EMBM_TESTS_TRIAL_H
#define EMBM_TESTS_TRIAL_H

#include <stdint.h>

enum { TRIAL_WIDTH = 160, TRIAL_HEIGHT = 120, TRIAL_SIDE = 16 };
enum { TRIAL_BUMPS, TRIAL_ENVIRONMENT, TRIAL_BASE, TRIAL_GLOSS, TRIAL_MAPS };

typedef struct {
    int32_t format, texel_size; /* a D3DFORMAT, or 0 for no map */
    uint8_t texels[4 * TRIAL_SIDE * TRIAL_SIDE];
} TrialMap;

/* The members mean what those of the example's Scene mean. */
typedef struct {
    TrialMap maps[TRIAL_MAPS];
    int32_t coords, combine;
    int32_t plain_bumps; /* D3DTOP_BUMPENVMAP in place of D3DTOP_BUMPENVMAPLUMINANCE */
    int32_t specular[3]; /* bytes */
    float tiles, bump_tiles, env_tiles, scroll[2], matrix[4], spin, luminance[2], time;
    float ambient[3], diffuse[3], world[16], slope_y;
} Trial;

#endif
