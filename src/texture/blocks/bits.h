/* How blocks and packed texels store their numbers. */
#ifndef EMBM_TEXTURE_BLOCKS_BITS_H
#define EMBM_TEXTURE_BLOCKS_BITS_H

#include <stdint.h>
#include <string.h>

#include "base/vectorize.h"

#define HALF_MAX 65504.0f

static inline uint64_t bits_load(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The low `count` bits of `value`, read as a two's complement number. */
static ALWAYS_INLINE int32_t bits_signed(uint32_t value, int count)
{
    return (int32_t)(value << (32 - count)) >> (32 - count);
}

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

/* A half's exponent is biased by 15 and a float's by 127. So a half's bits, moved to a float's
 * places, are its value times 2^-112, and that holds for subnormal numbers too. */
static ALWAYS_INLINE float half_to_float(uint32_t half)
{
    FloatBits number = {.bits = (half & 0x7fff) << 13};
    number.value *= 0x1p112f;
    const uint32_t not_finite = (half & 0x7c00) == 0x7c00 ? 0x7f800000 : 0;
    number.bits |= not_finite | (half & 0x8000) << 16;
    return number.value;
}

/* Rounds to the nearest half. The value is no larger than HALF_MAX. */
static ALWAYS_INLINE uint32_t half_from_float(float value)
{
    const FloatBits number = {.value = value * 0x1p-112f};
    return (number.bits >> 16 & 0x8000) | ((number.bits & 0x7fffffff) + 0x1000) >> 13;
}

#endif
