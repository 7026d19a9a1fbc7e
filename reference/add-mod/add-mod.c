/* b = (b + a) mod 100, many times over: all arithmetic and no memory.
 *
 * Argument: how many times. Inputs: a and b, from 0 to 99. Output: b at the end. */
#include <stdio.h>

#include "kit/problem.h"
#include "kit/random.h"

enum { MODULUS = 100 };

struct shape {
    int64_t n, repeats;
};

static const struct field fields[] = {
    FIELD_INT(struct shape, n, NULL, 1, 1 << 24),
    FIELD_INT(struct shape, repeats, "2^19", 1, 1 << 24),
    {0},
};

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct shape *shape = any_shape;
    plan->args[0] = shape->repeats;
    plan->items = shape->n;
    plan->input_bytes[0] = plan->input_bytes[1] = plan->output_bytes[0] = shape->n * sizeof(int);
    return shape->repeats % MODULUS ? NULL : "a multiple of 100 repeats leaves b as it was";
}

static void generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    const struct shape *shape = any_shape;
    int *a = made->inputs[0], *b = made->inputs[1];
    for (int64_t i = 0; i < shape->n; i++) {
        a[i] = (int)(random_bits(seed, 2 * i) % MODULUS);
        b[i] = (int)(random_bits(seed, 2 * i + 1) % MODULUS);
    }
}

static void repeat(const void *any_shape, void *const inputs[], void *const outputs[], size_t begin,
                   size_t end)
{
    const struct shape *shape = any_shape;
    const int *a = inputs[0], *b = inputs[1];
    int *results = outputs[0];
    for (size_t i = begin; i < end; i++) {
        int value = b[i];
        for (int64_t done = 0; done < shape->repeats; done++)
            value = (value + a[i]) % MODULUS;
        results[i] = value;
    }
}

/* The checker may take the short cut that the lab forbids. */
static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct shape *shape = any_shape;
    const int *a = truth->inputs[0], *b = truth->inputs[1], *got = outputs[0];
    for (int64_t i = 0; i < shape->n; i++) {
        int expected = (int)((b[i] + a[i] * shape->repeats) % MODULUS);
        if (got[i] != expected) {
            snprintf(why, PROBLEM_WHY_BYTES, "element %lld: expected %d, got %d (a = %d, b = %d)",
                     (long long)i, expected, got[i], a[i], b[i]);
            return false;
        }
    }
    return true;
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct shape),
    .plan = plan_call,
    .generate = generate,
    .check = check,
    .baseline = repeat,
};
