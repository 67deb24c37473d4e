/* OpenMP is optional. Without it the compiler ignores its pragmas, and there is one thread. */
#ifndef EMBM_BASE_THREADS_H
#define EMBM_BASE_THREADS_H

#ifdef _OPENMP
#include <omp.h>
#endif

static inline int thread_count(void)
{
#ifdef _OPENMP
    return omp_get_max_threads();
#else
    return 1;
#endif
}

/* For the calling thread's later work. */
static inline void thread_count_set(int count)
{
#ifdef _OPENMP
    omp_set_num_threads(count);
#else
    (void)count;
#endif
}

#endif
