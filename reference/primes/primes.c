/* Which odd numbers of a range are prime, by trial division.
 *
 * Input: the range's two ends. Output: a byte for each odd number in it, 1 if that is prime. */
#include <inttypes.h>
#include <stdio.h>

#include "kit/parallel.h"
#include "kit/problem.h"
#include "kit/random.h"

enum { SOLVE_GRAIN = 64 };

struct shape {
    int64_t first, last;
    int64_t shift; /* each input moves the range up by a random even number, at most this */
};

static const struct field fields[] = {
    FIELD_INT(struct shape, first, NULL, 0, 0x1p53),
    FIELD_INT(struct shape, last, NULL, 1, 0x1p53),
    FIELD_INT(struct shape, shift, "0", 0, 0x1p53),
    {0},
};

static size_t count_odd(const struct shape *shape)
{
    return (shape->last + 1) / 2 - shape->first / 2;
}

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct shape *shape = any_shape;
    if (shape->last < (shape->first | 1) || count_odd(shape) > 1 << 26)
        return "the range must hold from 1 to 2^26 odd numbers";
    plan->input_bytes[0] = 2 * sizeof(uint64_t);
    plan->items = plan->output_bytes[0] = plan->answer_bytes = count_odd(shape);
    return NULL;
}

static void generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    const struct shape *shape = any_shape;
    uint64_t *ends = made->inputs[0], shift = 2 * (random_bits(seed, 0) % (shape->shift / 2 + 1));
    ends[0] = shape->first + shift;
    ends[1] = shape->last + shift;
}

static uint64_t odd_number(const uint64_t *ends, size_t index)
{
    return (ends[0] | 1) + 2 * index;
}

static void divide(const void *shape, void *const inputs[], void *const outputs[], size_t begin,
                   size_t end)
{
    (void)shape;
    uint8_t *is_prime = outputs[0];
    for (size_t i = begin; i < end; i++) {
        uint64_t number = odd_number(inputs[0], i), divisor = 3;
        while (divisor * divisor <= number && number % divisor)
            divisor += 2;
        is_prime[i] = number > 1 && divisor * divisor > number;
    }
}

static void solve_piece(void *context, size_t begin, size_t end)
{
    struct instance *made = context;
    divide(NULL, made->inputs, &made->answer, begin, end);
}

static void solve(const void *shape, struct instance *made)
{
    parallel_for(count_odd(shape), SOLVE_GRAIN, solve_piece, made);
}

static bool check(const void *shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const uint8_t *expected = truth->answer, *got = outputs[0];
    for (size_t i = 0; i < count_odd(shape); i++)
        if (got[i] != expected[i]) {
            snprintf(why, PROBLEM_WHY_BYTES, "element %zu, for %" PRIu64 ": expected %d, got %d", i,
                     odd_number(truth->inputs[0], i), expected[i], got[i]);
            return false;
        }
    return true;
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct shape),
    .plan = plan_call,
    .generate = generate,
    .solve = solve,
    .check = check,
    .baseline = divide,
};
