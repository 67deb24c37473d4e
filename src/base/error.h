/* Errors travel upwards as one line of text. Only main prints them and exits. */
#ifndef EMBM_BASE_ERROR_H
#define EMBM_BASE_ERROR_H

#include <stdbool.h>

#ifdef __clang__
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else /* to gcc, plain `printf` may mean Microsoft's, which has no %zu */
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#endif

typedef struct {
    char message[2048];
} Error;

/* Sets the message. Control characters, which a file name may hold, become spaces. */
void error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts "name: " before the message. */
void error_prefix(Error *error, const char *name);

/* The same as expressions that are false, for `return FAIL(error, "...")`. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
#define FAIL_IN(error, name) (error_prefix(error, name), false)

/* Tells the user, on standard error, of something that does not stop the work. */
void notice(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
