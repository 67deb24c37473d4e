/* What every test program needs. Tests run in the project's root, with BUILD naming the build
 * folder and CORPUS, if set, a folder of other people's files. */
#ifndef EMBM_TESTS_SUPPORT_H
#define EMBM_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

/* Fails with the error's message unless `call` is true. Needs an `Error error` in scope. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if (!(call))                                                                               \
            test_fail(__FILE__, __LINE__, "%s", error.message);                                    \
    } while (0)

/* Fails with a printf-style message unless `condition` holds. */
#define assert_that(condition, ...)                                                                \
    do {                                                                                           \
        if (!(condition))                                                                          \
            test_fail(__FILE__, __LINE__, __VA_ARGS__);                                            \
    } while (0)

_Noreturn void test_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Says why, and skips the test. */
_Noreturn void test_skip(const char *reason);

/* Skips the test in a build without Jansson, which kits, glTF and --json need. */
void need_json(void);

/* Goes before a command: 1 GiB of address space, and two seconds of processor time. Skips the test
 * in a build that cannot run under those. */
const char *limits_require(void);

int number_from_environment(const char *name, int otherwise);

/* A seeded generator. */
uint32_t random_next(uint64_t *state);
double random_between(uint64_t *state, double low, double high);

/* These return strings that last until the program ends. */
const char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);
const char *scratch(const char *name); /* a path in this program's own temporary folder */
const char *corpus(const char *name);  /* a path under CORPUS; skips the test if that is unset */

void write_file(const char *path, const void *data, size_t size);

typedef struct {
    int status;            /* the exit status, or 128 plus the signal */
    const char *out, *err; /* what it printed */
} Run;

/* Runs a shell command in the scratch folder, with the build folder first on the PATH. */
Run run(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* Requires status 0, and returns the standard output. */
#define assert_runs(...) run_succeeded(__FILE__, __LINE__, run(__VA_ARGS__))
const char *run_succeeded(const char *file, int line, Run result);

/* Requires status 2 and one line on standard error, which holds `words`. */
#define assert_refused(words, ...) run_refused(__FILE__, __LINE__, words, run(__VA_ARGS__))
void run_refused(const char *file, int line, const char *words, Run result);

/* The number under the first such key in what a command printed with --json. */
double json_number(const char *json, const char *key);

#endif
