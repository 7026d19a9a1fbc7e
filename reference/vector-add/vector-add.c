/* C = A + B in float. Inputs: A and B. Output: C, which has only one right value. */
#include <stdatomic.h>
#include <stdio.h>

#include "kit/fill.h"
#include "kit/parallel.h"
#include "kit/problem.h"
#include "kit/random.h"

struct shape {
    int64_t n;
};

static const struct field fields[] = {FIELD_INT(struct shape, n, NULL, 1, 1e8), {0}};

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct shape *shape = any_shape;
    plan->items = shape->n;
    plan->input_bytes[0] = plan->input_bytes[1] = plan->output_bytes[0] = shape->n * sizeof(float);
    return NULL;
}

static void generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    const struct shape *shape = any_shape;
    for (int i = 0; i < 2; i++)
        fill_uniform(made->inputs[i], shape->n, random_bits(seed, i), -1000, 1000);
}

static void add(const void *shape, void *const inputs[], void *const outputs[], size_t begin,
                size_t end)
{
    (void)shape;
    const float *a = inputs[0], *b = inputs[1];
    float *c = outputs[0];
    for (size_t i = begin; i < end; i++)
        c[i] = a[i] + b[i];
}

struct sums {
    const float *a, *b, *c;
    _Atomic size_t wrong;
};

PARALLEL_SIMD static void count_wrong(void *context, size_t begin, size_t end)
{
    struct sums *sums = context;
    const float *a = sums->a, *b = sums->b, *c = sums->c;
    unsigned wrong = 0;
    for (size_t i = begin; i < end; i++)
        wrong += c[i] != a[i] + b[i];
    sums->wrong += wrong;
}

/* Adding again is quicker than reading a stored answer, which would be 400 MB. */
static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct shape *shape = any_shape;
    struct sums sums = {truth->inputs[0], truth->inputs[1], outputs[0], 0};
    parallel_for(shape->n, PARALLEL_STREAM_GRAIN, count_wrong, &sums);
    if (!sums.wrong)
        return true;
    /* A copy that is still in flight may put the wrong element right while we look for it. */
    int64_t i = 0;
    while (i + 1 < shape->n && sums.c[i] == sums.a[i] + sums.b[i])
        i++;
    snprintf(why, PROBLEM_WHY_BYTES, "element %lld: expected %.9g, got %.9g (%zu of %lld wrong)",
             (long long)i, sums.a[i] + sums.b[i], sums.c[i], (size_t)sums.wrong,
             (long long)shape->n);
    return false;
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct shape),
    .plan = plan_call,
    .generate = generate,
    .check = check,
    .baseline = add,
};
