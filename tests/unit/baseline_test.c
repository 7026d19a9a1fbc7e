#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdatomic.h>
#include <unistd.h>

#include "judge/baseline.h"

static _Atomic size_t items_done;

static void generate(const void *shape, uint64_t seed, struct instance *made)
{
    (void)shape, (void)seed, (void)made;
}

/* An item takes at least a millisecond. */
static void sleep_per_item(const void *shape, void *const inputs[], void *const outputs[],
                           size_t begin, size_t end)
{
    (void)shape, (void)inputs, (void)outputs;
    items_done += end - begin;
    usleep(1000 * (end - begin));
}

static struct baseline measure(size_t items, size_t sample_count)
{
    static const struct problem problem = {.generate = generate, .baseline = sleep_per_item};
    struct exercise exercise = {.name = "lab", .problem = &problem};
    struct testcase test = {
        .exercise = &exercise, .name = "case", .shape = "", .plan.items = items};
    struct case_result outcome = {.test = &test, .sample_count = sample_count};
    struct gpu_slot slot = {0};
    struct judging judging = {.slot = &slot};
    struct error err;
    cores_plan(&slot.cores, 0, 0);
    items_done = 0;
    assert_int_equal(
        baseline_measure(&judging, &(struct run_result){.cases = &outcome, .case_count = 1}, &err),
        0);
    return outcome.baseline;
}

static void small_work_is_timed_whole(void **state)
{
    (void)state;
    struct baseline baseline = measure(12, 1);
    assert_false(baseline.estimated);
    assert_true(baseline.one_ms >= 12);
    assert_true(baseline.all_ms * baseline.threads >= 12);
}

static void of_hours_of_work_a_part_is_timed_and_scaled_up(void **state)
{
    (void)state;
    enum { ITEMS = 10000000 };
    struct baseline baseline = measure(ITEMS, 1);
    assert_true(baseline.estimated);
    assert_true(baseline.one_ms >= ITEMS);
    assert_true(baseline.all_ms * baseline.threads >= ITEMS);
    assert_true(items_done < ITEMS / 100);
}

static void a_case_without_a_time_has_no_baseline(void **state)
{
    (void)state;
    assert_int_equal(measure(12, 0).threads, 0);
    assert_int_equal(items_done, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_work_is_timed_whole),
        cmocka_unit_test(of_hours_of_work_a_part_is_timed_and_scaled_up),
        cmocka_unit_test(a_case_without_a_time_has_no_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
