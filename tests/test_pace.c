/* The number of samples in a moving picture, on machines that are made up. */
#include <math.h>

#include "base/memory.h"
#include "render/pace.h"
#include "support/support.h"

/* A frame takes fixed + samples * each milliseconds, give or take a share of `noise`. */
typedef struct {
    double fixed, each, noise;
} Machine;

typedef struct {
    int samples, changes; /* at the end; and how often that count changed */
    int slow_frames;      /* of more than a tenth of a second */
} Outcome;

static Outcome frames_run(Pace *pace, Machine machine, int limit, int frames)
{
    static uint64_t seed = 3;
    Outcome outcome = {.samples = pace_samples(pace, limit)};
    for (int i = 0; i < frames; i++) {
        const double ms = (machine.fixed + outcome.samples * machine.each) *
                          (1 + random_between(&seed, -machine.noise, machine.noise));
        pace_record(pace, limit, ms / 1000);
        const int next = pace_samples(pace, limit);
        assert_in_range(next, 1, limit);
        outcome.slow_frames += ms > 100;
        outcome.changes += next != outcome.samples;
        outcome.samples = next;
    }
    return outcome;
}

static void each_machine_gets_the_samples_that_fit(void **state)
{
    (void)state;
    static const struct {
        Machine machine;
        int limit, samples;
    } cases[] = {
        {{0.1, 0.05, 0}, 16, 16}, {{0.1, 0.01, 0}, 256, 256}, {{0.1, 0.01, 0}, 100, 100},
        {{0.1, 0.01, 0}, 3, 3},   {{0.1, 0.01, 0}, 1, 1},     {{1, 1.2, 0}, 16, 8},
        {{3, 2, 0}, 16, 4},       {{3, 6, 0}, 16, 4},    /* 30 frames a second buy four */
        {{12, 1, 0}, 16, 4},      {{9, 0.2, 0}, 16, 16}, /* the background takes most of the time */
        {{2, 10, 0}, 16, 1},      {{50, 200, 0}, 16, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int found = frames_run(&(Pace){0}, cases[i].machine, cases[i].limit, 30).samples;
        assert_that(found == cases[i].samples, "case %zu: %d samples", i, found);
    }
}

static void count_settles_on_any_machine(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int i = 0; i < 2000; i++) {
        const Machine machine = {pow(10, random_between(&seed, -1, 1.5)),
                                 pow(10, random_between(&seed, -2, 1.5)), 0.05};
        Pace pace = {0};
        frames_run(&pace, machine, 64, 600);
        const Outcome later = frames_run(&pace, machine, 64, 3000);
        const double ms = machine.fixed + later.samples * machine.each;
        assert_that(later.changes <= 2, "%g + %g n: %d changes", machine.fixed, machine.each,
                    later.changes);
        assert_true(later.samples == 1 || ms < 1000.0 / (later.samples == 4 ? 30 : 60));
    }
}

static void one_slow_frame_changes_nothing(void **state)
{
    (void)state;
    const Machine fast = {1, 0.3, 0.1};
    Pace pace = {0};
    frames_run(&pace, fast, 16, 20);
    for (int i = 0; i < 10; i++) {
        assert_int_equal(frames_run(&pace, (Machine){500, 0, 0}, 16, 1).samples, 16);
        assert_int_equal(frames_run(&pace, fast, 16, 6).changes, 0);
    }
}

static void heavier_scene_is_answered_at_once_and_lighter_one_soon(void **state)
{
    (void)state;
    const Machine fast = {0.2, 0.02, 0}, slow = {2, 4, 0};
    Pace pace = {0};
    assert_int_equal(frames_run(&pace, fast, 256, 22).samples, 256);
    const Outcome heavy = frames_run(&pace, slow, 256, 200);
    assert_true(heavy.samples == 4 && heavy.slow_frames <= 3);
    assert_int_equal(frames_run(&pace, fast, 256, 200).samples, 256);
    assert_int_equal(frames_run(&pace, fast, 8, 1).samples, 8);
    assert_int_equal(frames_run(&pace, slow, 8, 10).samples, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_machine_gets_the_samples_that_fit),
        cmocka_unit_test(count_settles_on_any_machine),
        cmocka_unit_test(one_slow_frame_changes_nothing),
        cmocka_unit_test(heavier_scene_is_answered_at_once_and_lighter_one_soon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
