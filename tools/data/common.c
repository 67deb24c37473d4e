#include "common.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

const Face FACES[6] = {
    {"px", {1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {"nx", {-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {"py", {0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {"ny", {0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {"pz", {0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {"nz", {0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

/* The four corners of a lattice cell are worked on together, one in each lane. */
typedef uint32_t Keys __attribute__((vector_size(16)));
typedef int32_t Wholes __attribute__((vector_size(16)));

static int whole_below(float x)
{
    return (int)x - (x < (float)(int)x);
}

static Keys corner_keys(int x, int y, int z)
{
    Keys keys = ((uint32_t)x + (Keys){0, 1, 0, 1}) * 0x8da6b343U +
                ((uint32_t)y + (Keys){0, 0, 1, 1}) * 0xd8163841U + (uint32_t)z * 0xcb1ab31fU;
    keys = (keys ^ (keys >> 15)) * 0x2c1b3c6dU;
    return (keys ^ (keys >> 13)) * 0x297a2d39U;
}

static Vec keys_signed(Keys keys)
{
    return __builtin_convertvector((Wholes)keys, Vec) * 0x1p-31F;
}

static float corners_blend(Vec corners, float x, float y)
{
    Vec t = vec(x, y, 0);
    t = t * t * (3 - 2 * t);
    float low = corners[0] + (corners[1] - corners[0]) * t[0];
    float high = corners[2] + (corners[3] - corners[2]) * t[0];
    return low + (high - low) * t[1];
}

/* Each corner has a random slope. */
float noise_2d(float x, float y)
{
    int column = whole_below(x), row = whole_below(y);
    Keys keys = corner_keys(column, row, 0);
    x -= (float)column;
    y -= (float)row;
    Vec corners = keys_signed(keys) * (x - (Vec){0, 1, 0, 1}) +
                  keys_signed(keys << 12) * (y - (Vec){0, 0, 1, 1});
    return 1.6F * corners_blend(corners, x, y);
}

/* Each corner has a random value. */
float noise_3d(Vec at)
{
    int x = whole_below(at[0]), y = whole_below(at[1]), z = whole_below(at[2]);
    Vec corners = vec_mix(keys_signed(corner_keys(x, y, z)), keys_signed(corner_keys(x, y, z + 1)),
                          ramp(0, 1, at[2] - (float)z));
    return corners_blend(corners, at[0] - (float)x, at[1] - (float)y);
}

float noise_fractal(float x, float y, int octaves, float gain)
{
    float sum = 0, weight = 1;
    for (int i = 0; i < octaves; i++) {
        sum += weight * noise_2d(x, y);
        weight *= gain;
        octave_next(&x, &y);
    }
    return sum;
}

/* Narkowicz's fit to the ACES film curve, and a gamma of 2. */
uint8_t channel_develop(float light, float rounding)
{
    float toned = light * (2.51F * light + 0.06F) / (light * (2.43F * light + 0.59F) + 0.14F);
    return (uint8_t)(255 * sqrtf(min_of(max_of(toned, 0), 1)) + rounding);
}

bool raw_write(const char *folder, const char *prefix, const char *name, const uint8_t *bytes,
               size_t size)
{
    char path[FILENAME_MAX];
    errno = ENAMETOOLONG;
    bool named = snprintf(path, sizeof path, "%s/%s%s.raw", folder, prefix, name) < FILENAME_MAX;
    FILE *file = named ? fopen(path, "wb") : NULL;
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) == 0 && written)
        return true;
    fprintf(stderr, "%s: %s\n", path, strerror(errno));
    return false;
}
