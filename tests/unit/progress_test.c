#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "dispatch/progress.h"

static void the_estimate_counts_time_outs_and_further_rounds(void **state)
{
    (void)state;
    struct progress progress = {.total = 10, .done = 5, .at_once = 1};
    assert_int_equal((int)progress_left_ms(&progress, 5000), 5000);
    progress.expects_further_rounds = true;
    assert_true(progress_left_ms(&progress, 5000) > 6000);

    /* Four of the five did not build, so the fifth took all the time. */
    progress = (struct progress){.total = 10, .done = 5, .at_once = 1, .unbuilt = 4};
    assert_int_equal((int)progress_left_ms(&progress, 5000), 25000);

    /* The last task is under way, and has found two calls that must be tried in full. */
    progress = (struct progress){.total = 10, .done = 9, .at_once = 4, .long_calls.owed_ms = 25000};
    assert_in_range((int)progress_left_ms(&progress, 9500), 25000, 26000);

    /* Time-outs that are over make no claim on the tasks that are known to have none. */
    progress.long_calls = (struct long_calls){.paid_ms = 100000};
    assert_in_range((int)progress_left_ms(&progress, 109500), 0, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_counts_time_outs_and_further_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
