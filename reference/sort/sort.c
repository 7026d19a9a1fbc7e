/* Sorting, as a whole program. Both files are a uint32 length and then that many uint32 values. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kit/parallel.h"
#include "kit/problem.h"
#include "kit/random.h"

enum values {
    VALUES_SMALL,    /* below 2^30, as from rand() */
    VALUES_ANY,      /* all 32 bits, which a signed comparison or a radix short of a digit fails */
    VALUES_FEW,      /* sixteen values, each many times */
    VALUES_EXTREMES, /* a third are 0 and a third UINT32_MAX, the values that programs pad with */
    VALUES_EQUAL,
    VALUES_ASCENDING,
    VALUES_DESCENDING,
};

struct shape {
    int64_t n;
    enum values values;
};

static const struct field fields[] = {
    FIELD_INT(struct shape, n, NULL, 0, 1e8),
    FIELD_WORD(struct shape, values, "small", "small any few extremes equal ascending descending"),
    {0},
};

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct shape *shape = any_shape;
    plan->input_bytes[0] = plan->output_bytes[0] = (1 + shape->n) * sizeof(uint32_t);
    plan->answer_bytes = plan->output_bytes[0];
    plan->reads_all = true;
    return NULL;
}

static uint32_t value_at(const struct shape *shape, uint64_t seed, size_t index)
{
    uint32_t bits = random_bits(seed, index), stride = (1U << 30) / shape->n;
    switch (shape->values) {
    case VALUES_SMALL:
        return bits >> 2;
    case VALUES_FEW:
        return random_bits(~seed, bits % 16) >> 34;
    case VALUES_EXTREMES:
        return bits % 3 == 0 ? 0 : bits % 3 == 1 ? UINT32_MAX : bits;
    case VALUES_EQUAL:
        return random_bits(seed, 0) >> 34;
    case VALUES_ASCENDING:
        return index * stride + bits % stride;
    case VALUES_DESCENDING:
        return (shape->n - 1 - index) * stride + bits % stride;
    default:
        return bits;
    }
}

struct filling {
    const struct shape *shape;
    uint64_t seed;
    uint32_t *values;
};

static void fill(void *context, size_t begin, size_t end)
{
    const struct filling *filling = context;
    for (size_t i = begin; i < end; i++)
        filling->values[i] = value_at(filling->shape, filling->seed, i);
}

static void generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    const struct shape *shape = any_shape;
    uint32_t *file = made->inputs[0];
    file[0] = shape->n;
    parallel_for(shape->n, PARALLEL_STREAM_GRAIN, fill, &(struct filling){shape, seed, file + 1});
}

static void sort_by_byte(const uint32_t *from, uint32_t *to, size_t count, int shift)
{
    size_t starts[257] = {0};
    for (size_t i = 0; i < count; i++)
        starts[1 + (from[i] >> shift & 255)]++;
    for (int byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & 255]++] = from[i];
}

/* A radix sort, since every timed call waits for it and qsort takes ten times as long. */
static void solve(const void *any_shape, struct instance *made)
{
    const struct shape *shape = any_shape;
    uint32_t *file = memcpy(made->answer, made->inputs[0], (1 + shape->n) * sizeof *file);
    uint32_t *spare = malloc((1 + shape->n) * sizeof *spare);
    if (!spare)
        abort();
    for (int shift = 0; shift < 32; shift += 16) {
        sort_by_byte(file + 1, spare, shape->n, shift);
        sort_by_byte(spare, file + 1, shape->n, shift + 8);
    }
    free(spare);
}

static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct shape *shape = any_shape;
    const uint32_t *expected = truth->answer, *got = outputs[0];
    if (got[0] != expected[0]) {
        snprintf(why, PROBLEM_WHY_BYTES, "the length: expected %u, got %u", expected[0], got[0]);
        return false;
    }
    for (int64_t i = 1; i <= shape->n; i++)
        if (got[i] != expected[i]) {
            snprintf(why, PROBLEM_WHY_BYTES, "value %lld: expected %u, got %u", (long long)i - 1,
                     expected[i], got[i]);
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
};
