/* The grader's half of the problem: it makes inputs and judges outputs. cugrade's
 * docs/writing-problems.md explains each part. */
#include "kit/problem.h"

#include <stdio.h>

#include "kit/compare.h"
#include "kit/random.h"

#define TOLERANCE 1e-5F

/* What a case's section says. */
struct shape {
    int64_t n;
};

static const struct field fields[] = {
    FIELD_INT(struct shape, n, NULL, 1, 1 << 26),
    {0},
};

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct shape *shape = any_shape;
    size_t bytes = shape->n * sizeof(float);
    plan->input_bytes[0] = plan->output_bytes[0] = plan->answer_bytes = bytes;
    return NULL;
}

static void generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    const struct shape *shape = any_shape;
    float *x = made->inputs[0];
    for (int64_t i = 0; i < shape->n; i++)
        x[i] = random_bell(seed, i);
}

static void solve(const void *any_shape, struct instance *made)
{
    const struct shape *shape = any_shape;
    const float *x = made->inputs[0];
    float *y = made->answer;
    for (int64_t i = 0; i < shape->n; i++)
        y[i] = x[i] * x[i];
}

static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct shape *shape = any_shape;
    const float *expected = truth->answer, *got = outputs[0];
    struct comparison found = compare_floats(expected, got, shape->n, TOLERANCE);
    if (found.wrong)
        snprintf(why, PROBLEM_WHY_BYTES, "h_y[%zu]: expected %.9g, got %.9g (%zu are wrong)",
                 found.first, expected[found.first], got[found.first], found.wrong);
    return !found.wrong;
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct shape),
    .plan = plan_call,
    .generate = generate,
    .solve = solve,
    .check = check,
};
