/* Advances each of n linear congruential generators by some steps, and counts the steps in place.
 * The oracle jumps ahead, so a case may keep a GPU busy for long and still be quick to check. */
#include <stdio.h>

#include "kit/parallel.h"
#include "kit/problem.h"

struct shape {
    int64_t n, steps;
};

static const struct field fields[] = {
    FIELD_INT(struct shape, n, NULL, 1, 1 << 28),
    FIELD_INT(struct shape, steps, "1", 1, 1 << 24),
    {0},
};

static const char *plan(const void *opaque, struct plan *made)
{
    const struct shape *shape = opaque;
    made->args[0] = shape->n;
    made->args[1] = shape->steps;
    made->input_bytes[0] = made->output_bytes[0] = shape->n * sizeof(uint32_t);
    made->input_bytes[1] = made->output_bytes[1] = sizeof(uint32_t);
    made->starts_as[1] = 2;
    made->moved_bytes = 2.0 * (double)made->input_bytes[0];
    made->flops = 2.0 * (double)shape->n * (double)shape->steps;
    return NULL;
}

static void generate(const void *opaque, uint64_t seed, struct instance *made)
{
    const struct shape *shape = opaque;
    uint32_t *in = made->inputs[0];
    for (int64_t i = 0; i < shape->n; i++)
        in[i] = (uint32_t)((seed + i) * 0x9E3779B97F4A7C15 >> 32);
    *(uint32_t *)made->inputs[1] = (uint32_t)seed % 1000;
}

static bool check(const void *opaque, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct shape *shape = opaque;
    const uint32_t *in = truth->inputs[0], *out = outputs[0];
    uint32_t factor = 1, offset = 0;
    for (int64_t step = 0; step < shape->steps; step++)
        factor *= 1664525, offset = offset * 1664525 + 1013904223;
    for (int64_t i = 0; i < shape->n; i++)
        if (out[i] != in[i] * factor + offset) {
            snprintf(why, PROBLEM_WHY_BYTES, "element %ld is %u", (long)i, out[i]);
            return false;
        }
    snprintf(why, PROBLEM_WHY_BYTES, "the count is %u", *(const uint32_t *)outputs[1]);
    return *(const uint32_t *)outputs[1] == *(const uint32_t *)truth->inputs[1] + shape->steps;
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct shape),
    .plan = plan,
    .generate = generate,
    .check = check,
};
