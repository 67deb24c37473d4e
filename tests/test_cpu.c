/* The tests in test_cpu_*.c, again on ARM's vectors. */
#include "support/support.h"

static void the_cpu_renderer_passes_on_neon(void **state)
{
    (void)state;
    const Run result = run("\"$ROOT/tests/neon\"");
    if (result.status == 77)
        test_skip("NEON needs aarch64-linux-gnu-gcc and qemu-aarch64");
    assert_that(result.status == 0, "%s%s", result.out, result.err);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_cpu_renderer_passes_on_neon)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
