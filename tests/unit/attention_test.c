/* attention's oracle, its cheap variations and its checker agree with one another and with a
 * textbook loop. tests/gpu/oracles.bats holds them against PyTorch. */
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "../../reference/attention/attention.c" // NOLINT(bugprone-suspicious-include)
#include "../../reference/attention/generate.c"  // NOLINT(bugprone-suspicious-include)
#include "../../reference/attention/solve.c"     // NOLINT(bugprone-suspicious-include)
#include "../../reference/attention/vary.c"      // NOLINT(bugprone-suspicious-include)

/* batch, target, source, heads, kv_heads, dim, causal, logits, type */
static const struct attention_shape shapes[] = {
    {2, 9, 40, 6, 2, 7, false, ATTENTION_ORDINARY, ATTENTION_FLOAT},
    {2, 9, 40, 6, 2, 7, true, ATTENTION_ORDINARY, ATTENTION_FLOAT},
    {3, 40, 9, 4, 1, 16, true, ATTENTION_ORDINARY, ATTENTION_FLOAT},
    {1, 1, 1, 1, 1, 1, false, ATTENTION_ORDINARY, ATTENTION_FLOAT},
    {1, 8, 8, 2, 2, 256, false, ATTENTION_HIGH, ATTENTION_FLOAT},
    {1, 8, 8, 2, 2, 32, true, ATTENTION_LOW, ATTENTION_FLOAT},
};
enum { SHAPES = sizeof shapes / sizeof *shapes };

static char reason[PROBLEM_WHY_BYTES];

static struct instance solved(const struct attention_shape *shape, uint64_t seed)
{
    struct instance made = {
        .answer = test_malloc(attention_layout(shape, ATTENTION_O).elements * sizeof(float))};
    for (enum attention_tensor tensor = ATTENTION_Q; tensor <= ATTENTION_V; tensor++)
        made.inputs[tensor] = test_malloc(tensor_bytes(shape, tensor));
    problem.generate(shape, seed, &made);
    problem.solve(shape, &made);
    return made;
}

static void release(struct instance *instance)
{
    for (enum attention_tensor tensor = ATTENTION_Q; tensor <= ATTENTION_V; tensor++)
        test_free(instance->inputs[tensor]);
    test_free(instance->answer);
}

static bool accepts(const struct attention_shape *shape, const void *expected, const void *got)
{
    struct instance truth = {.answer = (void *)expected};
    return problem.check(shape, &truth, (const void *[]){got}, reason);
}

/* One element of O, straight from the definition. Returns the largest logit's size too. */
static double textbook(const struct attention_shape *s, const struct instance *in, int64_t index,
                       double *largest_logit)
{
    const float *q = in->inputs[0], *k = in->inputs[1], *v = in->inputs[2];
    int64_t row = index / s->dim, query = row / s->heads % s->target;
    int64_t batch = row / s->heads / s->target, kv_head = row % s->heads / (s->heads / s->kv_heads);
    double sum = 0, total = 0;
    for (int64_t key = 0; key < s->source && (!s->causal || key <= query); key++) {
        int64_t kv = ((batch * s->source + key) * s->kv_heads + kv_head) * s->dim;
        double logit = 0;
        for (int64_t d = 0; d < s->dim; d++)
            logit += (double)q[row * s->dim + d] * k[kv + d] / sqrt((double)s->dim);
        *largest_logit = fmax(*largest_logit, fabs(logit));
        total += exp(logit);
        sum += exp(logit) * v[kv + index % s->dim];
    }
    return sum / total;
}

static void the_oracle_follows_the_definition_and_logits_stay_in_range(void **state)
{
    (void)state;
    for (const struct attention_shape *shape = shapes; shape < shapes + SHAPES; shape++) {
        struct instance made = solved(shape, 1);
        const float *answer = made.answer;
        double largest = 0;
        for (size_t i = 0; i < attention_layout(shape, ATTENTION_O).elements; i++)
            assert_true(fabs(answer[i] - textbook(shape, &made, i, &largest)) < 3e-7);
        assert_true(shape->logits == ATTENTION_ORDINARY ? largest < 40
                                                        : largest > 110 && largest < 200);
        release(&made);
    }
}

static void a_variation_has_the_answer_that_the_oracle_gives_and_not_the_last(void **state)
{
    (void)state;
    for (const struct attention_shape *shape = shapes; shape < shapes + SHAPES; shape++) {
        struct instance base = solved(shape, 2), varied = solved(shape, 2), last = solved(shape, 2);
        for (uint64_t seed = 0; seed < 10; seed++) {
            problem.vary(shape, seed, &base, &varied);
            assert_false(accepts(shape, varied.answer, last.answer));

            struct instance again = varied;
            again.answer = last.answer;
            problem.solve(shape, &again);
            size_t elements = attention_layout(shape, ATTENTION_O).elements;
            assert_int_equal(compare_floats(varied.answer, again.answer, elements, 1e-6F).wrong, 0);
        }
        release(&base);
        release(&varied);
        release(&last);
    }
}

static float *widened(const struct attention_shape *shape, const struct instance *made,
                      enum attention_tensor tensor)
{
    size_t count = attention_layout(shape, tensor).elements;
    float *wide = test_malloc(count * sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = half_to_float(((const uint16_t *)made->inputs[tensor])[i]);
    return wide;
}

static void in_half_the_answer_is_that_of_the_rounded_inputs_also_in_a_variation(void **state)
{
    (void)state;
    for (const struct attention_shape *wide = shapes; wide < shapes + SHAPES; wide++) {
        struct attention_shape shape = *wide;
        shape.type = ATTENTION_HALF;
        struct instance base = solved(&shape, 4), varied = solved(&shape, 4);
        problem.vary(&shape, 5, &base, &varied);
        struct instance plain = {{widened(&shape, &varied, ATTENTION_Q),
                                  widened(&shape, &varied, ATTENTION_K),
                                  widened(&shape, &varied, ATTENTION_V)},
                                 test_malloc(1)};
        size_t count = attention_layout(&shape, ATTENTION_O).elements;
        uint16_t *got = test_malloc(count * sizeof *got);
        double largest = 0;
        for (size_t i = 0; i < count; i++) {
            double expected = textbook(wide, &plain, i, &largest);
            assert_true(fabs(((float *)varied.answer)[i] - expected) < 1e-6);
            got[i] = half_from_float((float)expected);
        }
        assert_true(accepts(&shape, varied.answer, got));
        assert_true(count == 1 || !accepts(&shape, base.answer, got));
        got[count - 1] = half_from_float(half_to_float(got[count - 1]) + 0.02F);
        assert_false(accepts(&shape, varied.answer, got));
        got[count - 1] = 0xFFFF;
        assert_false(accepts(&shape, varied.answer, got));
        assert_non_null(strstr(reason, "nan (1 of"));
        test_free(got);
        release(&base);
        release(&varied);
        release(&plain);
    }
}

static void one_bad_element_fails_and_is_named(void **state)
{
    (void)state;
    enum { ELEMENTS = 2 * 9 * 6 * 7, AT = ((1 * 9 + 8) * 6 + 4) * 7 + 5 };
    float expected[ELEMENTS] = {[AT] = 0.5F}, got[ELEMENTS] = {[AT] = 0.50019F};
    assert_true(accepts(shapes, expected, got));

    const float misses[] = {NAN, INFINITY, 0.49979F, 0.50021F};
    for (size_t i = 0; i < sizeof misses / sizeof *misses; i++) {
        got[AT] = misses[i];
        assert_false(accepts(shapes, expected, got));
    }
    got[ELEMENTS - 1] = NAN;
    assert_false(accepts(shapes, expected, got));
    assert_string_equal(reason, "at [batch 1, query 8, head 4, dim 5] expected 0.5, got 0.50021 "
                                "(2 of 756 elements are not within 0.0002)");
}

static void one_core_gives_the_same_bytes_as_all(void **state)
{
    (void)state;
    struct attention_shape shape = {
        2, 2, 2500, 4, 2, 64, false, ATTENTION_ORDINARY, ATTENTION_FLOAT};
    struct instance on_all = solved(&shape, 3);
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    struct instance on_one = solved(&shape, 3);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);

    assert_memory_equal(on_all.answer, on_one.answer, tensor_bytes(&shape, ATTENTION_O));
    release(&on_all);
    release(&on_one);
}

static void shapes_that_make_no_sense_are_refused(void **state)
{
    (void)state;
    struct plan plan = {0};
    struct attention_shape uneven = shapes[0], huge = shapes[0];
    uneven.kv_heads = 4;
    huge.batch = 1 << 12;
    huge.source = 1 << 20;
    assert_non_null(problem.plan(&uneven, &plan));
    assert_non_null(problem.plan(&huge, &plan));
    assert_null(problem.plan(shapes, &plan));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_oracle_follows_the_definition_and_logits_stay_in_range),
        cmocka_unit_test(a_variation_has_the_answer_that_the_oracle_gives_and_not_the_last),
        cmocka_unit_test(in_half_the_answer_is_that_of_the_rounded_inputs_also_in_a_variation),
        cmocka_unit_test(one_bad_element_fails_and_is_named),
        cmocka_unit_test(one_core_gives_the_same_bytes_as_all),
        cmocka_unit_test(shapes_that_make_no_sense_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
