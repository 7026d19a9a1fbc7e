/* A cubic whose four coefficients are each student's own. Input: xs. Output: a value for each. */
#include <stdio.h>

#include "kit/problem.h"
#include "kit/random.h"

enum { TERMS = 4, LEAST_COEFFICIENT = 10, COEFFICIENTS = 90, SMALL_X = 100 };

struct shape {
    int64_t calls;
    bool wraps; /* x is any int, and not just so small that nothing overflows */
    uint32_t coefficients[TERMS];
};

static const struct field fields[] = {
    FIELD_INT(struct shape, calls, "100", 1, 1 << 22),
    FIELD_BOOL(struct shape, wraps, "no"),
    {0},
};

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct shape *shape = any_shape;
    plan->input_bytes[0] = plan->output_bytes[0] = shape->calls * sizeof(int);
    plan->reads_all = true;
    return NULL;
}

static void write_cubic(const struct shape *shape, char *text, size_t room)
{
    const uint32_t *c = shape->coefficients;
    snprintf(text, room, "%u + %u x + %u x^2 + %u x^3", c[0], c[1], c[2], c[3]);
}

static void personalise(void *any_shape, uint64_t seed, char *text)
{
    struct shape *shape = any_shape;
    for (int i = 0; i < TERMS; i++)
        shape->coefficients[i] = LEAST_COEFFICIENT + random_bits(seed, i) % COEFFICIENTS;
    write_cubic(shape, text, PROBLEM_WHY_BYTES);
}

static void generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    const struct shape *shape = any_shape;
    uint32_t *xs = made->inputs[0];
    for (int64_t i = 0; i < shape->calls; i++) {
        uint32_t bits = random_bits(seed, i);
        xs[i] = shape->wraps ? bits : bits % (2 * SMALL_X + 1) - SMALL_X;
    }
}

static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct shape *shape = any_shape;
    const uint32_t *c = shape->coefficients, *xs = truth->inputs[0], *got = outputs[0];
    for (int64_t i = 0; i < shape->calls; i++) {
        uint32_t expected = c[0] + xs[i] * (c[1] + xs[i] * (c[2] + xs[i] * c[3]));
        if (got[i] != expected) {
            int used =
                snprintf(why, PROBLEM_WHY_BYTES, "at x = %d: expected %d, got %d; your cubic is ",
                         (int)xs[i], (int)expected, (int)got[i]);
            write_cubic(shape, why + used, PROBLEM_WHY_BYTES - used);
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
    .personalise = personalise,
};
