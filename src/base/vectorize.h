/* How code gets the processor's widest vectors.
 *
 * The Makefile compiles each file named *_lanes.c once for every vector width, with LANES set to 4,
 * 8 or 16. Such a file names its public functions with LANES_NAME(), and its header declares them
 * with LANES_COPIES(). The header may also define the plain name as LANES_WIDEST(name), so that
 * callers need not know of the copies. Every other file is compiled once, for the narrowest
 * width. */
#ifndef EMBM_BASE_VECTORIZE_H
#define EMBM_BASE_VECTORIZE_H

/* For a function that a vectorised loop calls. A real call would stop the vectorising. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

#if LANES == 16
#define LANES_NAME(name) name##_16
#elif LANES == 8
#define LANES_NAME(name) name##_8
#else
#define LANES_NAME(name) name##_4
#endif

/* Declares all the copies of a function: `FunctionType LANES_COPIES(name);` */
#define LANES_COPIES(name) name##_4, name##_8, name##_16

/* The copy of a function for `lanes`, which is at most lanes_widest(). */
#ifdef __x86_64__
#define LANES_PICK(name, lanes) ((lanes) == 16 ? name##_16 : (lanes) == 8 ? name##_8 : name##_4)
#else
#define LANES_PICK(name, lanes) ((void)(lanes), name##_4)
#endif

#define LANES_WIDEST(name) LANES_PICK(name, lanes_widest())

/* 16 with AVX-512, 8 with AVX2, and otherwise 4. */
static inline int lanes_widest(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                       __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")
                   ? 16
                   : 8;
#endif
    return 4;
}

#endif
