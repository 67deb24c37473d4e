/* What the generators of data/ share: vectors, noise, the cube's faces, and writing a file. */
#ifndef COMMON_H
#define COMMON_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* The height of white over black at which the height maps have their true shapes. */
static const double DEPTH = 0.05;

/* A point, a direction or a colour. The fourth lane is padding. */
typedef float Vec __attribute__((vector_size(16)));

static inline Vec vec(float x, float y, float z)
{
    return (Vec){x, y, z, 0};
}

static inline float vec_dot(Vec a, Vec b)
{
    Vec product = a * b;
    return product[0] + product[1] + product[2];
}

static inline Vec vec_cross(Vec a, Vec b)
{
    return vec(a[1], a[2], a[0]) * vec(b[2], b[0], b[1]) -
           vec(a[2], a[0], a[1]) * vec(b[1], b[2], b[0]);
}

static inline Vec vec_unit(Vec a)
{
    return a * (1 / sqrtf(vec_dot(a, a) + 1e-30F));
}

static inline Vec vec_mix(Vec a, Vec b, float t)
{
    return a + (b - a) * t;
}

/* Some unit vector at a right angle to the given one. */
static inline Vec vec_across(Vec a)
{
    return vec_unit(vec_cross(a, fabsf(a[1]) < 0.9F ? vec(0, 1, 0) : vec(1, 0, 0)));
}

/* (cos, sin, 0) of a fraction of a full turn. Working in double keeps the differences between
 * maths libraries below what a float holds. */
static inline Vec vec_turn(float turns)
{
    double angle = 6.283185307179586 * turns;
    return vec((float)cos(angle), (float)sin(angle), 0);
}

static inline float min_of(float a, float b)
{
    return a < b ? a : b;
}

static inline float max_of(float a, float b)
{
    return a > b ? a : b;
}

/* Goes smoothly from 0 to 1 as x goes from one edge to the other. */
static inline float ramp(float from, float to, float x)
{
    float t = min_of(max_of((x - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* The next random number in 0..1 of the sequence that any seed starts. */
static inline float random_next(uint32_t *seed)
{
    uint32_t bits = *seed += 0x9e3779b9U;
    for (int pass = 0; pass < 3; pass++)
        bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
    return (float)(bits >> 8) / 16777216;
}

/* Smooth noise from -1 to 1, with features about 1 apart. */
float noise_2d(float x, float y);
float noise_3d(Vec at);

/* Doubles a point and turns it, so that the lattices of two octaves do not line up. */
static inline void octave_next(float *x, float *y)
{
    float turned = 1.6F * *x - 1.2F * *y + 17.3F;
    *y = 1.2F * *x + 1.6F * *y + 5.7F;
    *x = turned;
}

/* Octaves of noise_2d, each twice as fine as the last and `gain` times as strong. */
float noise_fractal(float x, float y, int octaves, float gain);

typedef struct {
    const char *name;
    Vec ahead, right, down;
} Face;

/* px, nx, py, ny, pz and nz, as in table 3.19 of the OpenGL 2.1 specification. */
extern const Face FACES[6];

/* Linear light as a byte. `rounding` is 0.5, or a random number in 0..1 for dither. */
uint8_t channel_develop(float light, float rounding);

/* Writes FOLDER/PREFIXNAME.raw, or says on standard error why it could not. */
bool raw_write(const char *folder, const char *prefix, const char *name, const uint8_t *bytes,
               size_t size);

#endif
