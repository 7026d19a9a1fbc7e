/* The problem `twice` of tests/mock-gpu/course/, with an oracle whose answers are kept. */
#include <stdio.h>
#include <string.h>

#include "kit/problem.h"

struct shape {
    int64_t n;
};

static const struct field fields[] = {FIELD_INT(struct shape, n, NULL, 1, 1024), {0}};

static size_t bytes_of(const void *shape)
{
    return ((const struct shape *)shape)->n * sizeof(int);
}

static const char *plan(const void *shape, struct plan *made)
{
    made->input_bytes[0] = made->output_bytes[0] = made->answer_bytes = bytes_of(shape);
    return NULL;
}

static void generate(const void *shape, uint64_t seed, struct instance *made)
{
    memset(made->inputs[0], (int)(1 + seed % 50), bytes_of(shape));
}

static void solve(const void *shape, struct instance *made)
{
    memset(made->answer, 2 * *(const char *)made->inputs[0], bytes_of(shape));
}

static bool check(const void *shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    snprintf(why, PROBLEM_WHY_BYTES, "a number is not doubled");
    return memcmp(outputs[0], truth->answer, bytes_of(shape)) == 0;
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct shape),
    .plan = plan,
    .generate = generate,
    .solve = solve,
    .check = check,
};
