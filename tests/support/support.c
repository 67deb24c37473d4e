#define _DEFAULT_SOURCE
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "files/input.h"

enum { LINE_SIZE = 16384 };

static TextList strings;
static char folder[] = "/tmp/embm-test-XXXXXX";

_Noreturn void test_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

_Noreturn void test_skip(const char *reason)
{
    print_message("skipped: %s\n", reason);
    skip();
    abort();
}

void need_json(void)
{
#ifndef HAVE_JSON
    test_skip("built without Jansson");
#endif
}

double json_number(const char *json, const char *key)
{
    const char *member = strstr(json, format("\"%s\": ", key));
    assert_that(member, "%s has no %s", json, key);
    return strtod(member + strlen(key) + 4, NULL);
}

const char *limits_require(void)
{
#ifdef __SANITIZE_ADDRESS__
    test_skip("AddressSanitizer cannot run under a limit on address space");
#endif
    return "ulimit -v 1048576; ulimit -t 2;";
}

int number_from_environment(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text && *text ? (int)strtol(text, NULL, 10) : otherwise;
}

uint32_t random_next(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX constants */
    return (uint32_t)(*state >> 32);
}

double random_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * random_next(state) / 4294967296.0;
}

static const char *keep(char *text)
{
    Error error;
    assert_that(text_list_add(&strings, text, &error), "a file is unreadable, or memory is full");
    return text;
}

const char *format(const char *pattern, ...)
{
    char text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    return keep(strdup(text));
}

static void scratch_remove(void)
{
    if (system(format("rm -rf %s", folder)) != 0)
        print_error("could not remove %s\n", folder);
}

const char *scratch(const char *name)
{
    if (strstr(folder, "XXXXXX")) {
        assert_non_null(mkdtemp(folder));
        atexit(scratch_remove);
    }
    return format("%s/%s", folder, name);
}

const char *corpus(const char *name)
{
    const char *root = getenv("CORPUS");
    if (!root || !*root)
        test_skip("CORPUS is not set");
    return format("%s/%s", root, name);
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_that(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "writing %s",
                path);
}

static const char *read_text(const char *path)
{
    Error error;
    Bytes bytes;
    assert_ok(input_read(path, &bytes, &error));
    return keep((char *)bytes.data);
}

Run run(const char *pattern, ...)
{
    char command[LINE_SIZE];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(command, sizeof command, pattern, arguments);
    va_end(arguments);

    const int status =
        system(format("PATH=\"${BUILD:-$PWD/build}:$PATH\" ROOT=$PWD; cd %s && (%s\n) >.out 2>.err",
                      scratch(""), command));
    return (Run){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = read_text(scratch(".out")),
        .err = read_text(scratch(".err")),
    };
}

const char *run_succeeded(const char *file, int line, Run result)
{
    if (result.status != 0)
        test_fail(file, line, "status %d: %s%s", result.status, result.err, result.out);
    return result.out;
}

void run_refused(const char *file, int line, const char *words, Run result)
{
    const char *line_end = strchr(result.err, '\n');
    if (result.status != 2 || !line_end || line_end[1] || !strstr(result.err, words))
        test_fail(file, line, "wanted status 2 and one line with \"%s\"; got status %d: %s", words,
                  result.status, result.err);
}
