/* Loops that the compiler vectorises for the processor that runs them. */
#ifndef EMBM_BASE_VECTORIZE_H
#define EMBM_BASE_VECTORIZE_H

#include <stdint.h> /* defines __GLIBC__ */

/* Compiles a static function once for each instruction set; the loader picks one. Put it on the
 * function that holds the `omp simd` loop: the body of an `omp parallel` does not inherit it.
 * Clang 14 makes the chooser a global symbol, so no two such functions may share a name.
 * gcc vectorises a choice between floats only once it knows that they raise no traps. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && __GNUC__ >= 12
#define VECTORIZED                                                                                 \
    __attribute__((target_clones("arch=x86-64-v4", "avx2", "default"),                             \
                   optimize("no-trapping-math")))
#elif defined(__x86_64__) && defined(__GLIBC__) && __clang_major__ >= 14
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif

/* For all that the loop of a VECTORIZED function calls: gcc inlines nothing else into it. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

#endif
