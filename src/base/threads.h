/* Parallel loops. They use POSIX threads, because OpenMP's threads spin while they wait, and so
 * slow down every other process. A loop runs on the calling thread alone while another loop is
 * running, so loops may be nested. */
#ifndef EMBM_BASE_THREADS_H
#define EMBM_BASE_THREADS_H

#include <stdatomic.h>

/* How many threads share a loop: one for each core, unless OMP_NUM_THREADS names a number. */
int thread_count(void);

/* Sets that number for the loops that the calling thread starts from now on. */
void thread_count_set(int count);

/* Calls `work` for each item from 0 to count - 1. Items begin in that order. */
typedef void ItemWork(void *job, int item);
void parallel_each(int count, ItemWork *work, void *job);

/* Calls `work` for ranges of items that cover 0 to count - 1 once. Each range but the last has at
 * least `least` items, which should be enough work to repay waking a thread. */
typedef void RangeWork(void *job, int first, int end);
void parallel_ranges(int count, int least, RangeWork *work, void *job);

/* One thread at a time runs the code between these two. The pair cannot be nested. */
void critical_begin(void);
void critical_end(void);

/* Between these two calls, the items of parallel_each() run one at a time, in the order of their
 * numbers. `turn` is a counter that starts at 0, and every item must make both calls. */
void turn_begin(const atomic_int *turn, int item);
void turn_end(atomic_int *turn);

#endif
