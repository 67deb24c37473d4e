/* Errors travel upwards as one line of text. Only main prints them and exits. */
#ifndef EMBM_BASE_ERROR_H
#define EMBM_BASE_ERROR_H

#include <stdbool.h>

#ifdef __clang__
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else /* to gcc, plain `printf` may mean Microsoft's, which has no %zu */
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#endif

/* The errors for which the page has a remedy of its own. */
typedef enum { ERROR_OTHER, ERROR_FORMAT, ERROR_MISSING } ErrorKind;

typedef struct {
    char message[2048];

    /* The message as data: each option or file that it begins with, and then the cause, one a line.
     */
    char parts[2048];
    ErrorKind kind;
} Error;

/* Sets the message. Control characters, which a file name may hold, become spaces. A format that
 * begins with "%s: " or "--option: " names the file or option that is at fault. */
void error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts "name: " before the message. */
void error_prefix(Error *error, const char *name);

/* The same as expressions that are false, for `return FAIL(error, "...")`. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
#define FAIL_AS(its_kind, error, ...)                                                              \
    (error_set(error, __VA_ARGS__), (error)->kind = (its_kind), false)
#define FAIL_IN(error, name) (error_prefix(error, name), false)

/* Tells the user of something that does not stop the work. */
void notice(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
