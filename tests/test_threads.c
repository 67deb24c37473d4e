/* The parallel loops, against counting. */
#include <stdlib.h>

#include "base/threads.h"
#include "support/support.h"

enum { MOST_ITEMS = 3000 };

typedef struct {
    int count, least;
    atomic_int visits[MOST_ITEMS], short_ranges, turn;
    int order[MOST_ITEMS], ordered, locked_sum;
} Tally;

static void range_visit(void *job, int first, int end)
{
    Tally *tally = job;
    tally->short_ranges += end < tally->count && end - first < tally->least;
    for (int i = first; i < end; i++)
        tally->visits[i]++;
}

/* Each item runs a loop of its own. */
static void item_visit(void *job, int item)
{
    Tally *tally = job;
    parallel_ranges(tally->count, tally->least, range_visit, tally);
    critical_begin();
    tally->locked_sum += item;
    critical_end();
    turn_begin(&tally->turn, item);
    tally->order[tally->ordered++] = item;
    turn_end(&tally->turn);
}

static void every_item_is_visited_once_and_turns_keep_their_order(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 600; trial++) {
        thread_count_set(1 + (int)(random_next(&seed) % 9));
        const int items = (int)(random_next(&seed) % 12);
        Tally *tally = calloc(1, sizeof *tally);
        tally->count = (int)(random_next(&seed) % MOST_ITEMS);
        tally->least = 1 + (int)(random_next(&seed) % 500);
        parallel_ranges(tally->count, tally->least, range_visit, tally);
        parallel_each(items, item_visit, tally);
        for (int i = 0; i < MOST_ITEMS; i++)
            assert_int_equal(tally->visits[i], i < tally->count ? 1 + items : 0);
        for (int i = 0; i < items; i++)
            assert_int_equal(tally->order[i], i);
        assert_int_equal(tally->short_ranges, 0);
        assert_int_equal(tally->locked_sum, items * (items - 1) / 2);
        free(tally);
    }
}

/* No item can end before all have begun, so this loop ends only if each item has a thread. */
static void item_meet(void *arrived, int item)
{
    turn_begin(arrived, item);
    turn_end(arrived);
    turn_begin(arrived, 5);
}

static void items_run_at_the_same_time(void **state)
{
    (void)state;
    thread_count_set(5);
    for (int trial = 0; trial < 50; trial++) {
        atomic_int arrived = 0;
        parallel_each(5, item_meet, &arrived);
        assert_int_equal(arrived, 5);
    }
}

static void threads_follow_the_cores_that_are_allowed(void **state)
{
    (void)state;
    assert_runs("unset OMP_NUM_THREADS; core=$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//'); "
                "bench='embm bench --renderer cpu --size 8x8 --frames 1'; "
                "taskset -c $core $bench | grep '1 thread\\b' && "
                "$bench | grep \"$(nproc) thread\" && OMP_NUM_THREADS=3 $bench | grep '3 threads'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_visited_once_and_turns_keep_their_order),
        cmocka_unit_test(items_run_at_the_same_time),
        cmocka_unit_test(threads_follow_the_cores_that_are_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
