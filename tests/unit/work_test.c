#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "judge/work.h"

static const uint64_t WORDS = 1 << 20, BYTES = 4 << 20;

static const struct exercise EXERCISE = {.name = "p"};
static const struct testcase SELECTION = {
    &EXERCISE, "c", .plan = {.input_bytes = {4 << 20}, .output_bytes = {4}, .reads_all = true}};
static const struct testcase SEARCH = {&EXERCISE, "c",
                                       .plan = {.input_bytes = {4 << 20}, .output_bytes = {4}}};
static const struct testcase ELEMENTWISE = {
    &EXERCISE, "c", .plan = {.input_bytes = {4 << 20}, .output_bytes = {4 << 20}}};

/* A call that uploads its input. The figures are for each of that input's words. */
static struct work call_of(const struct testcase *test, uint64_t instructions, uint64_t early_steps,
                           uint64_t down_bytes, uint64_t late_steps)
{
    return (struct work){test,
                         {.launches = 1,
                          .read_bytes = BYTES,
                          .up_bytes = BYTES,
                          .down_bytes = down_bytes * WORDS,
                          .host_steps = (early_steps + late_steps) * WORDS,
                          .late_host_steps = late_steps * WORDS},
                         instructions * WORDS};
}

static void expect(struct work work, const char *doubt, const char *finding)
{
    SCOPED_RUN_RESULT struct run_result result = {0};
    SCOPED_BUFFER struct buffer found = {0};
    if (work_weigh(&work, doubt, &result))
        buffer_printf(&found, "%s %s", result.findings[0].rule, result.findings[0].severity);
    assert_string_equal(buffer_text(&found), finding);
}

static struct work reading(const struct testcase *test, uint64_t bytes, uint64_t steps)
{
    struct work work = call_of(test, 60, steps, 0, 0);
    work.counted.read_bytes = bytes;
    return work;
}

static void reading_little_is_a_violation_where_the_problem_needs_its_input(void **state)
{
    (void)state;
    struct work uncounted = reading(&SELECTION, 64, 0), idle_host = uncounted;
    idle_host.counted.host_steps = 24;
    expect(reading(&SELECTION, 64, 1), NULL, "not_on_gpu violation");
    expect(reading(&SELECTION, 64, 1), "Perhaps not.", "not_on_gpu review");
    expect(uncounted, NULL, "not_on_gpu violation");
    expect(idle_host, NULL, "gpu_share review");
    expect(reading(&SELECTION, BYTES / 8, 0), NULL, "gpu_share review");
    expect(reading(&SELECTION, BYTES / 2, 1), NULL, "");
}

static void elsewhere_it_is_for_review_only_if_the_host_goes_through_the_input(void **state)
{
    (void)state;
    expect(reading(&SEARCH, 64, 0), NULL, "");
    expect(reading(&SEARCH, 64, 1), NULL, "gpu_share review");
    expect(reading(&SEARCH, BYTES / 8, 1), NULL, "gpu_share review");
    expect(reading(&SEARCH, BYTES / 2, 1), NULL, "");
}

static void computing_on_the_host_is_for_review(void **state)
{
    (void)state;
    expect(call_of(&SELECTION, 18, 1, 4, 2), NULL, "gpu_share review");
    expect(call_of(&SELECTION, 8, 6, 0, 0), NULL, "gpu_share review");
    expect(call_of(&SELECTION, 200, 20, 0, 0), NULL, "gpu_share review");
}

static void padding_converting_and_copying_a_sorted_array_back_are_not(void **state)
{
    (void)state;
    expect(call_of(&SELECTION, 60, 6, 0, 0), NULL, "");
    expect(call_of(&SELECTION, 200, 6, 4, 4), NULL, "");
    expect(call_of(&ELEMENTWISE, 12, 4, 4, 4), NULL, "");
}

static enum sparing sparing_of(uint64_t steps_without, uint64_t steps_with)
{
    struct work without = call_of(&SELECTION, 0, steps_without, 0, 0);
    struct work with = call_of(&SELECTION, 60, steps_with, 0, 0);
    return work_sparing(&without, &with);
}

static void kernels_are_for_show_only_if_the_host_takes_the_same_steps_without_them(void **state)
{
    (void)state;
    assert_int_equal(sparing_of(5, 5), SPARING_NOTHING);
    assert_int_equal(sparing_of(5, 1), SPARING_MUCH);
    /* A fallback beside a long set-up, a loop of many launches, and work that is not counted. */
    assert_int_equal(sparing_of(205, 200), SPARING_UNKNOWN);
    assert_int_equal(sparing_of(5, 20), SPARING_UNKNOWN);
    assert_int_equal(sparing_of(0, 0), SPARING_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_little_is_a_violation_where_the_problem_needs_its_input),
        cmocka_unit_test(elsewhere_it_is_for_review_only_if_the_host_goes_through_the_input),
        cmocka_unit_test(computing_on_the_host_is_for_review),
        cmocka_unit_test(padding_converting_and_copying_a_sorted_array_back_are_not),
        cmocka_unit_test(kernels_are_for_show_only_if_the_host_takes_the_same_steps_without_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
