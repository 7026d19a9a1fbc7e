/* The arithmetic of a grade. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <math.h>

#include "score/lateness.h"

static void assert_near(double actual, double expected)
{
    if (!(fabs(actual - expected) < 1e-9))
        fail_msg("expected %.12g, got %.12g", expected, actual);
}

static void passing_everything_earns_exactly_the_points(void **state)
{
    (void)state;
    for (int cases = 2; cases < 200; cases++) {
        const struct case_tally all = {cases, cases - 1, 1, true};
        assert_true(points_earned(50, &all).base == 50);
    }
}

static void trivial_cases_alone_and_unchecked_problems_earn_nothing(void **state)
{
    (void)state;
    assert_near(points_earned(50, &(struct case_tally){10, 0, 2, false}).base, 0);
    assert_near(points_earned(50, &(struct case_tally){10, 1, 2, true}).base, 15);
    assert_near(points_earned(50, &(struct case_tally){0}).base, 0);
}

static void each_curve_starts_at_full_and_falls_with_every_rank(void **state)
{
    (void)state;
    const double second_of_four[] = {0.75, 0.5625, 0.5};
    for (enum curve curve = CURVE_LINEAR; curve <= CURVE_HARMONIC; curve++) {
        const struct policy policy = {.curve = curve};
        assert_near(points_bonus_share(&policy, 1, 1), 1);
        assert_near(points_bonus_share(&policy, 1, 300), 1);
        assert_near(points_bonus_share(&policy, 2, 4), second_of_four[curve]);
        for (int rank = 2; rank <= 300; rank++) {
            double share = points_bonus_share(&policy, rank, 300);
            assert_true(share > 0 && share < points_bonus_share(&policy, rank - 1, 300));
        }
    }
}

static void only_the_bonus_places_earn_bonus(void **state)
{
    (void)state;
    const struct policy policy = {.bonus_places = 5};
    assert_near(points_bonus_share(&policy, 5, 300), 0.2);
    assert_near(points_bonus_share(&policy, 6, 300), 0);
    assert_near(points_bonus_share(&policy, 2, 2), 0.5);
}

static void percentages_do_not_compound_and_nothing_goes_below_zero(void **state)
{
    (void)state;
    struct account account = {.base = 70, .bonus = 10, .earned = 80};
    assert_near(account_charge(&account, (struct amount){25, UNIT_PERCENT}), 20);
    assert_near(account_charge(&account, (struct amount){25, UNIT_PERCENT}), 20);
    assert_near(account_mark(&account, (struct amount){5, UNIT_POINTS}), 5);
    assert_near(account_mark(&account, (struct amount){-100, UNIT_POINTS}), -45);
    assert_near(account_total(&account), 0);
    assert_false(signbit(account_mark(&account, (struct amount){-1, UNIT_POINTS})));
}

static void past_the_last_late_day_everything_is_lost(void **state)
{
    (void)state;
    const struct policy policy = {.late_day = {5, UNIT_POINTS}, .max_late_days = 3};
    struct account account = {.base = 100, .earned = 100};
    assert_near(account_charge(&account, lateness_cost(&policy, &(struct lateness){.days = 3})),
                15);
    assert_near(
        account_charge(&account,
                       lateness_cost(&policy, &(struct lateness){.days = 4, .too_late = true})),
        85);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passing_everything_earns_exactly_the_points),
        cmocka_unit_test(trivial_cases_alone_and_unchecked_problems_earn_nothing),
        cmocka_unit_test(each_curve_starts_at_full_and_falls_with_every_rank),
        cmocka_unit_test(only_the_bonus_places_earn_bonus),
        cmocka_unit_test(percentages_do_not_compound_and_nothing_goes_below_zero),
        cmocka_unit_test(past_the_last_late_day_everything_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
