#include "check_reports.h"

#include <string.h>

int room_make(void **state)
{
    (void)state;
    assert_runs("embm-tex cube $ROOT/data/room_px.raw --size 64 -o room.dds");
    return 0;
}

void need_speed(void)
{
#ifdef __SANITIZE_ADDRESS__
    test_skip("too slow under the sanitizers");
#endif
}

void assert_says(Run result, int status, const char *words)
{
    assert_that(result.status == status && strstr(result.out, words),
                "wanted status %d and %s; got %d: %s%s", status, words, result.status, result.out,
                result.err);
}

void assert_finds(Run result, const char *names)
{
    const char *found = "";
    for (const char *at = result.out; (at = strstr(at, "mistake: ")); at++)
        found = format("%s%s%.*s", found, *found ? " " : "", (int)strcspn(at + 9, " "), at + 9);
    assert_that(result.status == 1 && strcmp(found, names) == 0, "wanted %s; got %d: %s%s", names,
                result.status, result.out, result.err);
}
