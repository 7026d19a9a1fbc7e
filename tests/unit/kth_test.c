/* kth's generator keeps its promises for every seed, and its checker accepts one answer only. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "../../reference/kth/generate.c" // NOLINT(bugprone-suspicious-include)
#include "../../reference/kth/kth.c"      // NOLINT(bugprone-suspicious-include)

enum { N = 500, SEEDS = 20 };

static char reason[PROBLEM_WHY_BYTES];

static union kth_element *generated(struct kth_shape shape, uint64_t seed)
{
    struct instance made = {.inputs = {test_malloc((shape.n + 1) * sizeof(union kth_element))}};
    problem.generate(&shape, seed, &made);
    return made.inputs[0];
}

static union kth_element *generated_descending(struct kth_shape shape, uint64_t seed)
{
    shape.order = KTH_DESCENDING;
    return generated(shape, seed);
}

static bool accepts(struct kth_shape shape, union kth_element *input, union kth_element answer)
{
    struct instance truth = {.inputs = {input}};
    return problem.check(&shape, &truth, (const void *[]){&answer}, reason);
}

static void assert_one_answer(struct kth_shape shape, uint64_t seed)
{
    union kth_element *input = generated(shape, seed), *sorted = generated_descending(shape, seed);
    for (shape.k = 1; shape.k <= shape.n; shape.k += shape.k % 50 == 1 ? 49 : 1) {
        union kth_element answer = sorted[shape.k - 1];
        assert_true(accepts(shape, input, answer));
        assert_true(find_expected(&shape, input) == kth_value(shape.type, answer));
        assert_false(accepts(shape, input, (union kth_element){.bits = answer.bits + 1}));
        assert_false(accepts(shape, input, (union kth_element){.bits = answer.bits - 1}));
    }
    test_free(input);
    test_free(sorted);
}

static void the_sorted_kth_passes_and_its_neighbours_fail(void **state)
{
    (void)state;
    for (enum kth_type type = KTH_INT; type <= KTH_FLOAT; type++)
        for (enum kth_values values = KTH_POSITIVE; values <= KTH_ANY; values++)
            for (enum kth_plant extra = KTH_PLANT_NOTHING; extra <= KTH_PLANT_EXTREMES; extra++)
                assert_one_answer(
                    (struct kth_shape){.type = type, .n = N, .values = values, .plant = extra}, 7);
}

static void floats_compare_by_value_and_nan_fails(void **state)
{
    (void)state;
    struct kth_shape shape = {.type = KTH_FLOAT, .n = 3, .k = 2};
    union kth_element input[] = {{.f = -1.5F}, {.f = 0.0F}, {.f = 2.5F}};
    assert_true(accepts(shape, input, (union kth_element){.f = -0.0F}));
    assert_false(accepts(shape, input, (union kth_element){.f = NAN}));
    assert_false(accepts(shape, input, (union kth_element){.f = -1.5F}));
    assert_string_equal(reason,
                        "expected 0, got -1.5 (elements greater than that: 2, equal to it: 1)");
}

static void a_k_out_of_range_asks_for_minus_100(void **state)
{
    (void)state;
    union kth_element input[] = {{.i = 4}};
    const struct kth_shape shapes[] = {{.n = 1, .k = 0}, {.n = 1, .k = 2}, {.n = 0, .k = 1}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        assert_true(accepts(shapes[i], input, (union kth_element){.i = -100}));
        assert_false(accepts(shapes[i], input, input[0]));
        assert_string_equal(reason, "expected -100, got 4 (k is not between 1 and n)");
    }
}

static void ordinary_values_are_far_apart_and_never_minus_100(void **state)
{
    (void)state;
    struct kth_shape shape = {.type = KTH_FLOAT, .n = 1 << KTH_GRID_BITS, .values = KTH_SIGNED};
    union kth_element *sorted = generated_descending(shape, 1);
    for (int64_t i = 1; i < shape.n; i++)
        assert_true(sorted[i - 1].f - sorted[i].f > 0.01F && sorted[i].f != KTH_NO_ANSWER);
    test_free(sorted);
}

static void traps_are_set_for_every_seed(void **state)
{
    (void)state;
    struct kth_shape shape = {.n = N, .plant = KTH_PLANT_EXTREMES, .order = KTH_LARGEST_LAST};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        union kth_element *input = generated(shape, seed);
        union kth_element *sorted = generated_descending(shape, seed);
        assert_int_equal(input[N - 1].i, INT32_MAX);
        assert_int_equal(sorted[N - KTH_PLANTED_COPIES].i, INT32_MIN);
        assert_true(sorted[N - KTH_PLANTED_COPIES - 1].i > 0);
        test_free(input);
        test_free(sorted);
    }
}

static void a_timed_answer_is_wrong_for_the_next_call(void **state)
{
    (void)state;
    struct kth_shape shape = {.type = KTH_FLOAT, .n = 600000, .k = 200000, .values = KTH_UNIFORM};
    union kth_element last_answer = {0};
    for (uint64_t seed = 0; seed < 4; seed++) {
        union kth_element *input = generated(shape, seed);
        assert_false(accepts(shape, input, last_answer));
        last_answer.f = (float)find_expected(&shape, input);
        assert_true(accepts(shape, input, last_answer));
        test_free(input);
    }
}

static void shapes_that_cannot_be_made_are_refused(void **state)
{
    (void)state;
    struct plan plan = {0};
    assert_non_null(problem.plan(&(struct kth_shape){.n = 1 << 21}, &plan));
    assert_non_null(problem.plan(&(struct kth_shape){.n = 5, .plant = KTH_PLANT_EXTREMES}, &plan));
    assert_null(problem.plan(&(struct kth_shape){.n = 1 << 21, .values = KTH_UNIFORM}, &plan));
    assert_int_equal(plan.input_bytes[0], 8 << 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sorted_kth_passes_and_its_neighbours_fail),
        cmocka_unit_test(floats_compare_by_value_and_nan_fails),
        cmocka_unit_test(a_k_out_of_range_asks_for_minus_100),
        cmocka_unit_test(ordinary_values_are_far_apart_and_never_minus_100),
        cmocka_unit_test(traps_are_set_for_every_seed),
        cmocka_unit_test(a_timed_answer_is_wrong_for_the_next_call),
        cmocka_unit_test(shapes_that_cannot_be_made_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
