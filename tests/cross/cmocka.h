/* As much of cmocka as the CPU renderer's tests use, for cross builds that have no copy of it. The
 * first test that fails or skips ends the program with status 1. */
#ifndef EMBM_TESTS_CROSS_CMOCKA_H
#define EMBM_TESTS_CROSS_CMOCKA_H

#include <stdio.h>
#include <stdlib.h>

struct CMUnitTest {
    const char *name;
    void (*test)(void **state);
    int (*setup)(void **state);
    int (*teardown)(void **state);
    void *initial_state;
};

#define print_message(...) printf(__VA_ARGS__)
#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define vprint_error(format, arguments) vfprintf(stderr, format, arguments)

#define _fail(file, line) (print_error("failed at %s:%d\n", file, line), exit(1))
#define skip() _fail(__FILE__, __LINE__)
#define assert_non_null(pointer) ((pointer) ? (void)0 : _fail(__FILE__, __LINE__))

static inline int cross_run(const struct CMUnitTest *tests, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        void *state = tests[i].initial_state;
        if (tests[i].setup(&state) != 0)
            return 1;
        tests[i].test(&state);
        if (tests[i].teardown(&state) != 0)
            return 1;
        print_message("passed: %s\n", tests[i].name);
    }
    return 0;
}

#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    cross_run(tests, sizeof(tests) / sizeof *(tests))

#endif
