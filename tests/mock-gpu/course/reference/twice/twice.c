/* Doubles each of n integers. */
#include <stdio.h>

#include "kit/problem.h"

struct shape {
    int64_t n;
};

static const struct field fields[] = {FIELD_INT(struct shape, n, NULL, 1, 1024), {0}};

static size_t count_of(const void *shape)
{
    return ((const struct shape *)shape)->n;
}

static const char *plan(const void *shape, struct plan *made)
{
    made->input_bytes[0] = made->output_bytes[0] = count_of(shape) * sizeof(int);
    return NULL;
}

static void generate(const void *shape, uint64_t seed, struct instance *made)
{
    for (size_t i = 0; i < count_of(shape); i++)
        ((int *)made->inputs[0])[i] = (int)(1 + (seed + i) % 100000);
}

static bool check(const void *shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const int *in = truth->inputs[0], *out = outputs[0];
    for (size_t i = 0; i < count_of(shape); i++)
        if (out[i] != 2 * in[i]) {
            snprintf(why, PROBLEM_WHY_BYTES, "element %zu is %d, not %d", i, out[i], 2 * in[i]);
            return false;
        }
    return true;
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct shape),
    .plan = plan,
    .generate = generate,
    .check = check,
};
