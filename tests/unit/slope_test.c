#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "judge/slope.h"
#include "kit/random.h"

static const double WORK[] = {1000, 2000, 3000, 4000};

static void a_slope_leaves_a_small_fixed_cost_out(void **state)
{
    (void)state;
    const double ms[] = {2.5, 4.5, 6.5, 8.5};
    assert_float_equal(slope_fit(WORK, ms, COUNT(ms)), 0.002, 1e-9);
}

static void one_step_gives_time_over_work(void **state)
{
    (void)state;
    assert_float_equal(slope_fit(WORK, (double[]){2.5}, 1), 0.0025, 1e-9);
}

static void a_large_fixed_cost_cannot_hide_behind_a_flat_slope(void **state)
{
    (void)state;
    const double ms[] = {50.1, 50, 50.1, 50};
    assert_float_equal(slope_fit(WORK, ms, COUNT(ms)), 0.01, 1e-9);
}

static void no_delay_gains_more_than_a_fifth(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        double ms[COUNT(WORK)];
        for (size_t i = 0; i < COUNT(WORK); i++)
            ms[i] = 0.002 * WORK[i] + 20 * random_unit(seed, i);
        assert_true(slope_fit(WORK, ms, COUNT(ms)) >= 0.8 * 0.002);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slope_leaves_a_small_fixed_cost_out),
        cmocka_unit_test(one_step_gives_time_over_work),
        cmocka_unit_test(a_large_fixed_cost_cannot_hide_behind_a_flat_slope),
        cmocka_unit_test(no_delay_gains_more_than_a_fifth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
