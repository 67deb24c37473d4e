/* Moving numbers between lanes, and between lanes and memory. The unit is the quad: four lanes,
 * which most processors can shuffle among themselves at little cost. */
#ifndef EMBM_BASE_LANES_QUADS_H
#define EMBM_BASE_LANES_QUADS_H

#include "base/lanes.h"

typedef int32_t Quad __attribute__((vector_size(16), may_alias));
typedef float Floats4 __attribute__((vector_size(16)));

/* Shuffle indices that do the same in every quad. Indices from LANES up name the second vector. */
#define QUAD_AT(first, a, b, c, d) (first) + (a), (first) + (b), (first) + (c), (first) + (d)
#if LANES == 16
#define EACH_QUAD(...)                                                                             \
    QUAD_AT(0, __VA_ARGS__), QUAD_AT(4, __VA_ARGS__), QUAD_AT(8, __VA_ARGS__),                     \
        QUAD_AT(12, __VA_ARGS__)
#elif LANES == 8
#define EACH_QUAD(...) QUAD_AT(0, __VA_ARGS__), QUAD_AT(4, __VA_ARGS__)
#else
#define EACH_QUAD(...) QUAD_AT(0, __VA_ARGS__)
#endif

/* Gives all the lanes of each quad the value of one of them. */
#define QUADS_SPREAD(value, lane)                                                                  \
    __builtin_shufflevector(value, value, EACH_QUAD(lane, lane, lane, lane))

/* In each quad, lane j of vector i changes places with lane i of vector j. */
LANES_INLINE void quads_transpose(Floats v[4])
{
    const Floats low01 = __builtin_shufflevector(v[0], v[1], EACH_QUAD(0, LANES, 1, LANES + 1));
    const Floats low23 = __builtin_shufflevector(v[2], v[3], EACH_QUAD(0, LANES, 1, LANES + 1));
    const Floats high01 =
        __builtin_shufflevector(v[0], v[1], EACH_QUAD(2, LANES + 2, 3, LANES + 3));
    const Floats high23 =
        __builtin_shufflevector(v[2], v[3], EACH_QUAD(2, LANES + 2, 3, LANES + 3));
    v[0] = __builtin_shufflevector(low01, low23, EACH_QUAD(0, 1, LANES, LANES + 1));
    v[1] = __builtin_shufflevector(low01, low23, EACH_QUAD(2, 3, LANES + 2, LANES + 3));
    v[2] = __builtin_shufflevector(high01, high23, EACH_QUAD(0, 1, LANES, LANES + 1));
    v[3] = __builtin_shufflevector(high01, high23, EACH_QUAD(2, 3, LANES + 2, LANES + 3));
}

/* max(value >> times, 1), where `times` is the same throughout each quad. */
LANES_INLINE Ints quads_halve(int32_t value, Ints times)
{
#if LANES == 16
    return (Ints)_mm512_max_epi32((__m512i)(ints_all(value) >> times), (__m512i)ints_all(1));
#elif LANES == 8
    return (Ints)_mm256_max_epi32((__m256i)(ints_all(value) >> times), (__m256i)ints_all(1));
#else
    return ints_all(value >> times[0] ? value >> times[0] : 1);
#endif
}

/* Stores side by side the quads in which any lane of the mask is set, and returns how many lanes
 * they make. May write a whole vector. */
LANES_INLINE int quads_keep(int32_t *to, Ints value, Ints mask)
{
    const unsigned bits = mask_bits(mask);
#if LANES == 16
    const unsigned pairs = bits | bits >> 2;
    const unsigned kept = ((pairs | pairs >> 1) & 0x1111) * 15;
    ints_store(to, (Ints)_mm512_maskz_compress_epi32((__mmask16)kept, (__m512i)value));
    return __builtin_popcount(kept);
#else
    int count = 0;
#pragma GCC unroll 2
    for (int i = 0; i < LANES; i += 4) {
        const Quad quad = {value[i], value[i + 1], value[i + 2], value[i + 3]};
        memcpy(to + count, &quad, sizeof quad);
        count += bits >> i & 15 ? 4 : 0;
    }
    return count;
#endif
}

/* As quads_keep(), for single lanes. */
LANES_INLINE int lanes_keep(int32_t *to, Ints value, Ints mask)
{
#if LANES == 16
    ints_store(to, (Ints)_mm512_maskz_compress_epi32((__mmask16)mask_bits(mask), (__m512i)value));
    return __builtin_popcount(mask_bits(mask));
#else
    int count = 0;
    for (unsigned bits = mask_bits(mask); bits; bits &= bits - 1)
        to[count++] = value[__builtin_ctz(bits)];
    return count;
#endif
}

/* `first` gets the first two lanes of each quad of `a` and then of `b`. `last` gets the last two
 * lanes. */
LANES_INLINE void quads_unzip(Ints a, Ints b, Ints *first, Ints *last)
{
    typedef int64_t Pairs __attribute__((vector_size(4 * LANES)));
#if LANES == 16
    *first = (Ints)__builtin_shufflevector((Pairs)a, (Pairs)b, 0, 2, 4, 6, 8, 10, 12, 14);
    *last = (Ints)__builtin_shufflevector((Pairs)a, (Pairs)b, 1, 3, 5, 7, 9, 11, 13, 15);
#elif LANES == 8
    *first = (Ints)__builtin_shufflevector((Pairs)a, (Pairs)b, 0, 2, 4, 6);
    *last = (Ints)__builtin_shufflevector((Pairs)a, (Pairs)b, 1, 3, 5, 7);
#else
    *first = (Ints)__builtin_shufflevector((Pairs)a, (Pairs)b, 0, 2);
    *last = (Ints)__builtin_shufflevector((Pairs)a, (Pairs)b, 1, 3);
#endif
}

/* The lower half of the lanes from one place, and the upper half from another. */
LANES_INLINE Ints halves_load(const void *lower, const void *upper)
{
#if LANES == 16
    return (Ints)_mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256(lower)),
                                    _mm256_loadu_si256(upper), 1);
#elif LANES == 8
    return (Ints)_mm256_loadu2_m128i(upper, lower);
#else
    const int32_t *a = lower, *b = upper;
    return (Ints){a[0], a[1], b[0], b[1]};
#endif
}

/* Treats `a` followed by `b` as one table, and gives each lane the entry at its index. */
LANES_INLINE Ints ints_look_up(Ints a, Ints b, Ints indices)
{
#if LANES == 16
    return (Ints)_mm512_permutex2var_epi32((__m512i)a, (__m512i)indices, (__m512i)b);
#elif LANES == 8
    return ints_select(indices < LANES,
                       (Ints)_mm256_permutevar8x32_epi32((__m256i)a, (__m256i)indices),
                       (Ints)_mm256_permutevar8x32_epi32((__m256i)b, (__m256i)indices));
#else
    Ints found;
    for (int i = 0; i < LANES; i++)
        found[i] = (indices[i] < LANES ? a : b)[indices[i] % LANES];
    return found;
#endif
}

/* Replaces quad number `quad` with 16 bytes from memory. Quad 0 must be the first to be set. */
LANES_INLINE Floats quads_set(Floats all, int quad, const void *from)
{
    Floats4 value;
    memcpy(&value, from, sizeof value);
#if LANES == 16
    return quad == 0   ? _mm512_castps128_ps512(value)
           : quad == 1 ? _mm512_insertf32x4(all, value, 1)
           : quad == 2 ? _mm512_insertf32x4(all, value, 2)
                       : _mm512_insertf32x4(all, value, 3);
#elif LANES == 8
    return quad == 0 ? _mm256_castps128_ps256(value) : _mm256_insertf128_ps(all, value, 1);
#else
    (void)all, (void)quad;
    return value;
#endif
}

/* As quads_set(), for a pair of lanes and 8 bytes. */
LANES_INLINE Floats pairs_set(Floats all, int pair, const void *from)
{
    double value;
    memcpy(&value, from, sizeof value);
#if LANES == 16
    return (Floats)(pair == 0 ? _mm512_set1_pd(value)
                              : _mm512_mask_broadcastsd_pd((__m512d)all, (__mmask8)(1 << pair),
                                                           _mm_set1_pd(value)));
#elif LANES == 8
    const __m256d spread = _mm256_set1_pd(value);
    return (Floats)(pair == 0   ? spread
                    : pair == 1 ? _mm256_blend_pd((__m256d)all, spread, 2)
                    : pair == 2 ? _mm256_blend_pd((__m256d)all, spread, 4)
                                : _mm256_blend_pd((__m256d)all, spread, 8));
#else
    typedef double Pairs __attribute__((vector_size(16)));
    return (Floats)(Pairs){pair == 0 ? value : ((Pairs)all)[0], value};
#endif
}

/* Loads `count` neighbouring words, 2 or 3, for one lane. It may read 4. Call it for the lanes in
 * order, and then gather_finish(), after which words[i] has every lane's word i. */
LANES_INLINE void gather_lane(Floats words[4], int count, int lane, const void *from)
{
    if (count == 2)
        words[lane / 2 % 2] = pairs_set(words[lane / 2 % 2], lane / 4 * 2 + lane % 2, from);
    else
        words[lane % 4] = quads_set(words[lane % 4], lane / 4, from);
}

LANES_INLINE void gather_finish(Floats words[4], int count)
{
    if (count == 2) {
        const Floats a = words[0], b = words[1];
        words[0] = __builtin_shufflevector(a, b, EACH_QUAD(0, 2, LANES, LANES + 2));
        words[1] = __builtin_shufflevector(a, b, EACH_QUAD(1, 3, LANES + 1, LANES + 3));
    } else {
        quads_transpose(words);
    }
}

#endif
