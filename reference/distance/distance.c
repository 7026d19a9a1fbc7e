/* The distances between pairs of points. Inputs: two arrays of {x, y, z}. Output: a float a pair.
 */
#include <math.h>

#include "kit/compare.h"
#include "kit/fill.h"
#include "kit/problem.h"
#include "kit/random.h"

/* Distances stay under 350, where a float's last place is 3e-5. */
static const float REACH = 100, TOLERANCE = 1e-3F;

struct shape {
    int64_t n;
};

static const struct field fields[] = {FIELD_INT(struct shape, n, NULL, 1, 1e7), {0}};

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct shape *shape = any_shape;
    plan->items = shape->n;
    plan->input_bytes[0] = plan->input_bytes[1] = shape->n * 3 * sizeof(float);
    plan->output_bytes[0] = plan->answer_bytes = shape->n * sizeof(float);
    return NULL;
}

static void generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    const struct shape *shape = any_shape;
    for (int i = 0; i < 2; i++)
        fill_uniform(made->inputs[i], 3 * shape->n, random_bits(seed, i), -REACH, REACH);
}

static void measure(const void *shape, void *const inputs[], void *const outputs[], size_t begin,
                    size_t end)
{
    (void)shape;
    const float(*a)[3] = inputs[0], (*b)[3] = inputs[1];
    float *distances = outputs[0];
    for (size_t i = begin; i < end; i++) {
        float x = a[i][0] - b[i][0], y = a[i][1] - b[i][1], z = a[i][2] - b[i][2];
        distances[i] = sqrtf(x * x + y * y + z * z);
    }
}

static void solve(const void *shape, struct instance *made)
{
    measure(shape, made->inputs, &made->answer, 0, ((const struct shape *)shape)->n);
}

static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct shape *shape = any_shape;
    return compare_check(truth->answer, outputs[0], shape->n, TOLERANCE, why);
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct shape),
    .plan = plan_call,
    .generate = generate,
    .solve = solve,
    .check = check,
    .baseline = measure,
};
