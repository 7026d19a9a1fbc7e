#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdlib.h>

#include "base/memory.h"
#include "timing/rank.h"

static struct timing spanning(double median_ms, double low_ms, double high_ms, int rounds)
{
    return (struct timing){
        .median_ms = median_ms, .low_ms = low_ms, .high_ms = high_ms, .rounds = rounds};
}

static struct timing exactly(double ms)
{
    return spanning(ms, ms, ms, 7);
}

static void equals_share_a_rank_and_the_next_one_is_skipped(void **state)
{
    (void)state;
    struct timing field[] = {exactly(10), exactly(5), exactly(10.19), exactly(11)};
    int ranks[COUNT(field)];
    rank_timings(field, COUNT(field), ranks);
    assert_memory_equal(ranks, ((int[]){2, 1, 2, 4}), sizeof ranks);
}

static void overlapping_intervals_tie_but_only_up_to_the_cap(void **state)
{
    (void)state;
    struct timing noisy = spanning(10, 1, 100, 7), near = exactly(10.9), far = exactly(11.1);
    assert_false(timing_clearly_faster(&noisy, &near));
    assert_true(timing_clearly_faster(&noisy, &far));
}

static bool beats(double rounds[static 7], double ms)
{
    struct timing own = timing_from_rounds(rounds, 7), other = exactly(ms);
    return timing_clearly_faster(&own, &other);
}

static void two_slow_rounds_reach_further_than_one_but_not_without_end(void **state)
{
    (void)state;
    assert_true(beats((double[]){10, 10, 10, 10, 10, 10, 13}, 11.5));
    assert_false(beats((double[]){10, 11.5, 10, 10, 10, 10, 13}, 11.5));
    assert_true(beats((double[]){10, 11.5, 10, 10, 10, 10, 13}, 11.8));
    assert_false(beats((double[]){10, 50, 10, 10, 10, 10, 50}, 12.2));
    assert_true(beats((double[]){10, 50, 10, 10, 10, 10, 50}, 12.3));
}

static void delaying_any_rounds_never_improves_a_rank(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int trial = 0; trial < 2000; trial++) {
        struct timing field[6];
        double rounds[7], delayed[7];
        for (size_t i = COUNT(field); i-- > 0;) {
            double speed = 10 + 3 * erand48(seed);
            for (size_t j = 0; j < COUNT(rounds); j++)
                rounds[j] = speed * (1 + 0.1 * erand48(seed));
            field[i] = timing_from_rounds(rounds, COUNT(rounds));
        }
        int before[COUNT(field)], after[COUNT(field)];
        rank_timings(field, COUNT(field), before);
        for (size_t j = 0; j < COUNT(rounds); j++)
            delayed[j] = rounds[j] + (erand48(seed) < 0.5 ? 20 * erand48(seed) : 0);
        field[0] = timing_from_rounds(delayed, COUNT(delayed));
        rank_timings(field, COUNT(field), after);
        assert_true(after[0] >= before[0]);
    }
}

static void only_a_noisy_time_with_a_neighbour_is_measured_further(void **state)
{
    (void)state;
    struct timing field[] = {
        spanning(1.00, 0.97, 1.03, 2), spanning(1.10, 1.07, 1.13, 2), /* neighbours, both noisy */
        spanning(3.00, 2.90, 3.10, 2),                                /* noisy and alone */
        spanning(9.00, 8.99, 9.01, 2), spanning(9.10, 8.50, 9.90, 7), /* neighbours, both firm */
    };
    int faster[] = {0, 0, 2, 0, 0}, close[] = {1, 1, 0, 0, 0};
    for (size_t i = 0; i < COUNT(field); i++) {
        assert_int_equal(timing_neighbours(field, COUNT(field), i).faster, faster[i]);
        assert_int_equal(timing_neighbours(field, COUNT(field), i).close, close[i]);
    }
}

static void a_single_round_is_in_wider_doubt(void **state)
{
    (void)state;
    struct timing field[] = {spanning(300, 300, 300, 1), spanning(350, 350, 350, 2)};
    assert_int_equal(timing_neighbours(field, COUNT(field), 0).close, 1);
    field[0] = spanning(300, 296, 304, 2);
    assert_int_equal(timing_neighbours(field, COUNT(field), 0).close, 0);
}

static int rounds_in_the_end(struct timing timing, double points_at_stake)
{
    for (int more; (more = timing_rounds_wanted(&timing, points_at_stake));)
        timing.rounds += more;
    return timing.rounds;
}

static void further_rounds_follow_the_points_at_stake_but_two_are_the_least(void **state)
{
    (void)state;
    struct timing quick = spanning(5, 4.8, 5.2, 2), slow = spanning(600, 600, 600, 1);
    assert_int_equal(rounds_in_the_end(quick, 0.25), 7);
    assert_int_equal(rounds_in_the_end(quick, 0.01), 2);
    assert_int_equal(rounds_in_the_end(slow, 0), 2);
    assert_int_equal(rounds_in_the_end(slow, 0.25), 2);
    assert_int_equal(rounds_in_the_end(slow, 3), 7);
}

static void no_turn_gives_most_of_a_firm_times_rounds(void **state)
{
    (void)state;
    for (struct timing timing = spanning(5, 4.8, 5.2, 1); timing.rounds < 7; timing.rounds++)
        assert_in_range(timing_rounds_wanted(&timing, 10), 1, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_share_a_rank_and_the_next_one_is_skipped),
        cmocka_unit_test(overlapping_intervals_tie_but_only_up_to_the_cap),
        cmocka_unit_test(two_slow_rounds_reach_further_than_one_but_not_without_end),
        cmocka_unit_test(delaying_any_rounds_never_improves_a_rank),
        cmocka_unit_test(only_a_noisy_time_with_a_neighbour_is_measured_further),
        cmocka_unit_test(a_single_round_is_in_wider_doubt),
        cmocka_unit_test(further_rounds_follow_the_points_at_stake_but_two_are_the_least),
        cmocka_unit_test(no_turn_gives_most_of_a_firm_times_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
