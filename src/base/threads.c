#define _DEFAULT_SOURCE
#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "system/system.h"

enum { THREAD_LIMIT = 256, STACK_SIZE = 8 << 20 /* Linux's default; macOS's is too small */ };

/* Waking a sleeping thread takes about this long. So a waiting thread first yields its core in a
 * loop for this long, and only then sleeps. */
#define YIELD_SECONDS 100e-6

/* A range is one thread's share of the remaining items, divided by this. Ranges thus shrink as the
 * loop goes on, so that the threads end together, and seldom wait for the same fresh page of
 * memory. */
enum { RANGES_A_SHARE = 4 };

typedef struct {
    ItemWork *item_work;
    RangeWork *range_work; /* one of the two is NULL */
    void *job;
    int count, least, threads;
    atomic_int next;
} Loop;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t opened;   /* `open` has become 1 */
    pthread_cond_t progress; /* `working` or a turn has changed */
    atomic_flag taken;       /* by the thread that runs a loop */
    Loop *loop;
    int workers;
    int seats; /* how many more workers may join the loop */
    atomic_int open, working;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .opened = PTHREAD_COND_INITIALIZER,
          .progress = PTHREAD_COND_INITIALIZER,
          .taken = ATOMIC_FLAG_INIT};

static pthread_mutex_t critical = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int threads_wanted;

int thread_count(void)
{
    if (!threads_wanted) {
        const char *named = getenv("OMP_NUM_THREADS");
        const long count = named ? strtol(named, NULL, 10) : 0;
        thread_count_set(count > 0 && count <= THREAD_LIMIT ? (int)count : system_cores());
    }
    return threads_wanted;
}

void thread_count_set(int count)
{
    threads_wanted = count;
}

/* Whoever changes `value` must hold the pool's lock, and broadcast `change`. */
static void wait_for(const atomic_int *value, int wanted, pthread_cond_t *change)
{
    for (const double end = system_seconds() + YIELD_SECONDS; system_seconds() < end; sched_yield())
        if (*value == wanted)
            return;
    pthread_mutex_lock(&pool.lock);
    while (*value != wanted)
        pthread_cond_wait(change, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

static void loop_work(Loop *loop)
{
    for (int first; (first = loop->next) < loop->count;) {
        const int left = loop->count - first, share = left / (RANGES_A_SHARE * loop->threads);
        const int size = loop->item_work || share < loop->least ? loop->least : share;
        const int end = size < left ? first + size : loop->count;
        if (!atomic_compare_exchange_weak(&loop->next, &first, end))
            continue;
        if (loop->item_work)
            loop->item_work(loop->job, first);
        else
            loop->range_work(loop->job, first, end);
    }
}

static void *worker_run(void *unused)
{
    for (;;) {
        wait_for(&pool.open, 1, &pool.opened);
        pthread_mutex_lock(&pool.lock);
        if (pool.open) {
            Loop *loop = pool.loop;
            pool.open = --pool.seats > 0;
            pool.working++;
            pthread_mutex_unlock(&pool.lock);
            loop_work(loop);
            pthread_mutex_lock(&pool.lock);
            pool.open = 0;
            if (--pool.working == 0)
                pthread_cond_broadcast(&pool.progress);
        }
        pthread_mutex_unlock(&pool.lock);
    }
    return unused;
}

/* If the system refuses a thread, the others do its share. */
static void workers_start(int wanted)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    while (pool.workers < wanted && pthread_create(&thread, &attributes, worker_run, NULL) == 0)
        pool.workers++;
    pthread_attr_destroy(&attributes);
}

/* The caller works too, and at the end waits only for workers that have joined. On a busy machine
 * it may do the whole loop before any worker gets a core. */
static void loop_run(Loop *loop)
{
    const int most = loop->count / loop->least;
    loop->threads = most < 2 ? 1 : most < thread_count() ? most : thread_count();
    if (loop->threads == 1 || atomic_flag_test_and_set(&pool.taken)) {
        loop_work(loop);
        return;
    }
    pthread_mutex_lock(&pool.lock);
    pool.loop = loop;
    pool.seats = loop->threads - 1;
    pool.open = 1;
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_broadcast(&pool.opened);
    if (pool.workers < loop->threads - 1)
        workers_start(loop->threads - 1);

    loop_work(loop);
    pthread_mutex_lock(&pool.lock);
    pool.open = 0;
    pthread_mutex_unlock(&pool.lock);
    wait_for(&pool.working, 0, &pool.progress);
    atomic_flag_clear(&pool.taken);
}

void parallel_each(int count, ItemWork *work, void *job)
{
    loop_run(&(Loop){.item_work = work, .job = job, .count = count, .least = 1});
}

void parallel_ranges(int count, int least, RangeWork *work, void *job)
{
    loop_run(&(Loop){.range_work = work, .job = job, .count = count, .least = least});
}

void critical_begin(void)
{
    pthread_mutex_lock(&critical);
}

void critical_end(void)
{
    pthread_mutex_unlock(&critical);
}

void turn_begin(const atomic_int *turn, int item)
{
    wait_for(turn, item, &pool.progress);
}

void turn_end(atomic_int *turn)
{
    pthread_mutex_lock(&pool.lock);
    ++*turn;
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_broadcast(&pool.progress);
}
