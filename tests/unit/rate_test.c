#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>

#include "judge/batch.h"
#include "judge/rate.h"

/* NVIDIA gives an A100 of 40 GB 1,555 GB/s, and 19.5, 9.7 and 312 TFLOP/s. */
static const struct gpu A100 = {.capability = 80,
                                .facts = {[GPU_MULTIPROCESSORS] = 108,
                                          [GPU_CLOCK_KHZ] = 1410000,
                                          [GPU_MEMORY_KHZ] = 1215000,
                                          [GPU_BUS_BITS] = 5120,
                                          [GPU_DOUBLE_RATIO] = 2}};

static void peaks_are_those_of_the_data_sheet(void **state)
{
    (void)state;
    assert_int_equal(lround(peak_of_memory(&A100).billions_a_second), 1555);
    assert_int_equal(lround(peak_of_arithmetic(&A100, 4).billions_a_second / 100), 195);
    assert_int_equal(lround(peak_of_arithmetic(&A100, 8).billions_a_second / 100), 97);
    assert_int_equal(lround(peak_of_arithmetic(&A100, 2).billions_a_second / 1000), 312);
}

static void the_rate_is_that_of_what_holds_the_case_back(void **state)
{
    (void)state;
    struct plan plan = {.moved_bytes = 1e9, .flops = 50e9};
    assert_string_equal(rate_of(&plan, &A100).unit, "GFLOP/s");
    plan.number_bytes = 2;
    assert_string_equal(rate_of(&plan, &A100).unit, "GB/s");
    assert_int_equal(lround(rate_of(&plan, &A100).at_1_ms), 1000);
    assert_null(rate_of(&(struct plan){0}, &A100).unit);
}

static void a_card_of_an_unknown_kind_has_a_rate_and_no_peak(void **state)
{
    (void)state;
    struct gpu future = A100;
    future.capability = 990;
    struct rate rate = rate_of(&(struct plan){.moved_bytes = 1e6, .flops = 1e9}, &future);
    assert_string_equal(rate.unit, "GFLOP/s");
    assert_true(rate.peak.billions_a_second == 0);
}

static void a_batch_is_bounded_by_memory_and_by_work(void **state)
{
    (void)state;
    struct plan plan = {.input_bytes = {128 << 20}, .output_bytes = {128 << 20}};
    assert_int_equal(batch_size(&plan), 4);
    plan.answer_bytes = 1 << 30;
    assert_int_equal(batch_size(&plan), 2);
    plan.flops = 1e11;
    assert_int_equal(batch_size(&plan), 1);
    assert_int_equal(batch_size(&(struct plan){.input_bytes = {8ULL << 30}}), 1);
    assert_int_equal(batch_size(&(struct plan){0}), BATCH_MOST_CALLS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(peaks_are_those_of_the_data_sheet),
        cmocka_unit_test(the_rate_is_that_of_what_holds_the_case_back),
        cmocka_unit_test(a_card_of_an_unknown_kind_has_a_rate_and_no_peak),
        cmocka_unit_test(a_batch_is_bounded_by_memory_and_by_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
