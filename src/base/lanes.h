/* Vectors of LANES numbers, for files named *_lanes.c, which are compiled once for each width.
 *
 * C's operators work on them lane by lane, and a comparison gives -1 where it holds and else 0.
 * This file and lanes_quads.h have the operations that C lacks, and no other file uses intrinsics.
 * Each helper ends with plain C, which serves any other processor. */
#ifndef EMBM_BASE_LANES_H
#define EMBM_BASE_LANES_H

#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#include <math.h>
#endif

#include "base/vectorize.h"

/* A call would pass its vectors through memory, so functions on vectors are always inlined. */
#define LANES_INLINE static inline __attribute__((always_inline))

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES)));

LANES_INLINE Floats floats_all(float value)
{
    return value - (Floats){0};
}

LANES_INLINE Ints ints_all(int32_t value)
{
    return value + (Ints){0};
}

/* Loads and stores need no alignment. */
LANES_INLINE Ints ints_load(const void *from)
{
    Ints value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANES_INLINE void ints_store(void *to, Ints value)
{
    memcpy(to, &value, sizeof value);
}

/* 0, 1, 2 and so on. */
LANES_INLINE Ints ints_ramp(void)
{
    static const int32_t ramp[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return ints_load(ramp);
}

LANES_INLINE Floats floats_of(Ints value)
{
    return __builtin_convertvector(value, Floats);
}

/* Rounds towards zero. The values must fit. */
LANES_INLINE Ints ints_of(Floats value)
{
    return __builtin_convertvector(value, Ints);
}

LANES_INLINE Ints ints_select(Ints mask, Ints yes, Ints no)
{
    return (mask & yes) | (~mask & no);
}

LANES_INLINE Floats floats_select(Ints mask, Floats yes, Floats no)
{
    return (Floats)ints_select(mask, (Ints)yes, (Ints)no);
}

/* Bit i is set where lane i of the mask is. */
LANES_INLINE unsigned mask_bits(Ints mask)
{
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif LANES == 8
    return (unsigned)_mm256_movemask_ps((__m256)mask);
#elif defined(__SSE2__)
    return (unsigned)_mm_movemask_ps((__m128)mask);
#else
    const Ints bits = mask & (Ints){1, 2, 4, 8};
    return (unsigned)(bits[0] + bits[1] + bits[2] + bits[3]);
#endif
}

/* Where `a` is NaN, the minimum and the maximum give `b`. */
LANES_INLINE Floats floats_min(Floats a, Floats b)
{
#if LANES == 16
    return _mm512_min_ps(a, b);
#elif LANES == 8
    return _mm256_min_ps(a, b);
#elif defined(__SSE2__)
    return _mm_min_ps(a, b);
#else
    return floats_select(a < b, a, b);
#endif
}

LANES_INLINE Floats floats_max(Floats a, Floats b)
{
#if LANES == 16
    return _mm512_max_ps(a, b);
#elif LANES == 8
    return _mm256_max_ps(a, b);
#elif defined(__SSE2__)
    return _mm_max_ps(a, b);
#else
    return floats_select(a > b, a, b);
#endif
}

/* NaN becomes `low`, so an address that is computed from the result is always in range. */
LANES_INLINE Floats floats_clamp(Floats value, float low, float high)
{
    return floats_min(floats_max(value, floats_all(low)), floats_all(high));
}

LANES_INLINE Floats floats_abs(Floats value)
{
    return (Floats)((Ints)value & INT32_MAX);
}

LANES_INLINE Floats floats_floor(Floats value)
{
#if LANES == 16
    return _mm512_roundscale_ps(value, _MM_FROUND_FLOOR);
#elif LANES == 8
    return _mm256_floor_ps(value);
#elif defined(__aarch64__)
    return vrndmq_f32(value);
#else
    const Floats whole = floats_of(ints_of(floats_clamp(value, -0x1p30f, 0x1p30f)));
    return whole + floats_of(whole > value);
#endif
}

LANES_INLINE Floats floats_fract(Floats value)
{
    return value - floats_floor(value);
}

/* 1 / sqrt(value), to 11 bits or more. */
LANES_INLINE Floats floats_rough_rsqrt(Floats value)
{
#if LANES == 16
    return _mm512_rsqrt14_ps(value);
#elif LANES == 8
    return _mm256_rsqrt_ps(value);
#elif defined(__SSE2__)
    return _mm_rsqrt_ps(value);
#elif defined(__aarch64__)
    const Floats guess = vrsqrteq_f32(value);
    return guess * vrsqrtsq_f32(value * guess, guess);
#else
    return 1 / (Floats){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

/* One step of Newton's method doubles the bits. */
LANES_INLINE Floats floats_rsqrt(Floats value)
{
    const Floats guess = floats_rough_rsqrt(value);
    return guess * (1.5f - 0.5f * value * guess * guess);
}

/* Within 0.001, and exact at powers of two: the exponent, plus a cubic in the mantissa. The result
 * is finite whatever the value. */
LANES_INLINE Floats floats_log2(Floats value)
{
    const Floats exponent = floats_of(((Ints)value >> 23) - 127);
    const Floats m = (Floats)(((Ints)value & 0x7fffff) | 0x3f800000) - 1;
    return exponent + m * (1.42286f + m * (-0.58208f + m * 0.15922f));
}

#endif
