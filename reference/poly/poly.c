#include "poly.h"

#include <stdio.h>
#include <string.h>

#include "kit/parallel.h"
#include "kit/problem.h"
#include "kit/random.h"

enum version { VERSION_FIRST, VERSION_SECOND, VERSION_EVERY };
enum measure { MEASURE_NONE, MEASURE_CPE, MEASURE_C10 };

/* CPE is fitted over a quarter, a half, three quarters and all of the degree. */
enum { CPE_STEPS = 4, C10_DEGREE = 10, SOLVE_GRAIN_TERMS = 1 << 19 };

struct shape {
    enum version version;
    int64_t degree, calls;
    enum measure measure;
    bool list; /* show the student their table */
};

static const struct field fields[] = {
    FIELD_WORD(struct shape, version, NULL, "first second every"),
    FIELD_INT(struct shape, degree, NULL, 0, 1 << 20),
    FIELD_INT(struct shape, calls, "8", 1, 1 << 22),
    FIELD_WORD(struct shape, measure, "none", "none cpe c10"),
    FIELD_BOOL(struct shape, list, "no"),
    {0},
};

static struct poly_batch batch_of(const struct shape *shape)
{
    return (struct poly_batch){shape->version == VERSION_SECOND,
                               shape->version == VERSION_EVERY ? POLY_MAX_VERSIONS : 1,
                               (int32_t)shape->degree, (int32_t)shape->calls};
}

static size_t pool_size(const struct shape *shape)
{
    return POLY_WINDOWS * POLY_WINDOW_STRIDE + shape->degree;
}

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct shape *shape = any_shape;
    if (shape->measure == MEASURE_C10 && shape->degree != C10_DEGREE)
        return "c10 is measured at degree 10";
    if (shape->measure == MEASURE_CPE && shape->degree < CPE_STEPS)
        return "cpe needs a degree of at least 4";
    if (shape->list && shape->version != VERSION_EVERY)
        return "list needs version = every";
    plan->input_bytes[0] = sizeof(struct poly_batch);
    plan->input_bytes[1] = pool_size(shape) * sizeof(int);
    plan->input_bytes[2] = plan->answer_bytes = shape->calls * sizeof(int);
    plan->output_bytes[0] = sizeof(struct poly_table);
    plan->output_bytes[1] = batch_of(shape).versions * plan->answer_bytes;
    if (shape->measure != MEASURE_NONE) {
        plan->steps = shape->measure == MEASURE_CPE ? CPE_STEPS : 1;
        plan->measure = shape->measure == MEASURE_CPE ? "CPE" : "C10";
    }
    return NULL;
}

static double shrink(void *any_shape, int step, double share)
{
    struct shape *shape = any_shape;
    shape->calls = 1 + (int64_t)(share * (double)(shape->calls - 1));
    if (shape->measure == MEASURE_C10)
        return (double)shape->calls;
    shape->degree = shape->degree * (step + 1) / CPE_STEPS;
    return (double)shape->calls * (double)shape->degree;
}

/* The 32nd power of an even x is 0, which would spare a solution every later term. So only a few
 * calls, none of them timed, get one: 0 itself, and another. 1 and -1 come with them. */
static uint32_t x_at(const struct shape *shape, uint64_t seed, int64_t call)
{
    uint32_t bits = random_bits(seed, call);
    const uint32_t special[] = {0, 1, UINT32_MAX, bits & ~1U};
    return shape->measure == MEASURE_NONE && call >= 1 && call <= 4 ? special[call - 1] : bits | 1;
}

static void generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    const struct shape *shape = any_shape;
    *(struct poly_batch *)made->inputs[0] = batch_of(shape);
    uint32_t *pool = made->inputs[1], *xs = made->inputs[2];
    for (size_t i = 0; i < pool_size(shape); i++)
        pool[i] = random_bits(~seed, i);
    for (int64_t i = 0; i < shape->calls; i++)
        xs[i] = x_at(shape, seed, i);
}

static void solve_piece(void *context, size_t begin, size_t end)
{
    const struct instance *made = context;
    const struct poly_batch *batch = made->inputs[0];
    const uint32_t *pool = made->inputs[1], *xs = made->inputs[2];
    size_t window = begin % POLY_WINDOWS * POLY_WINDOW_STRIDE;
    for (size_t call = begin; call < end; call++, window = poly_next_window(window)) {
        uint32_t value = 0;
        for (int32_t i = batch->degree; i >= 0; i--)
            value = value * xs[call] + pool[window + i];
        ((uint32_t *)made->answer)[call] = value;
    }
}

static void solve(const void *any_shape, struct instance *made)
{
    const struct shape *shape = any_shape;
    parallel_for(shape->calls, 1 + SOLVE_GRAIN_TERMS / (1 + shape->degree), solve_piece, made);
}

/* The first call in which that version went wrong, or -1. */
static int64_t first_mistake(const struct shape *shape, const struct instance *truth,
                             const int *values)
{
    for (int64_t call = 0; call < shape->calls; call++)
        if (values[call] != ((const int *)truth->answer)[call])
            return call;
    return -1;
}

static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct shape *shape = any_shape;
    struct poly_batch batch = batch_of(shape);
    int count = ((const struct poly_table *)outputs[0])->count;
    if (count > POLY_MAX_VERSIONS) {
        snprintf(why, PROBLEM_WHY_BYTES,
                 "peval_fun_tab must end with {NULL, \"\"} after at most %d versions",
                 POLY_MAX_VERSIONS);
        return false;
    }
    if (count <= batch.first_version) {
        snprintf(why, PROBLEM_WHY_BYTES, "peval_fun_tab has no version %d",
                 batch.first_version + 1);
        return false;
    }
    const int *values = outputs[1], *expected = truth->answer, *xs = truth->inputs[2];
    for (int i = 0; i < batch.versions && i < count; i++, values += shape->calls) {
        int64_t call = first_mistake(shape, truth, values);
        if (call >= 0) {
            snprintf(
                why, PROBLEM_WHY_BYTES, "version %d, at degree %d and x = %d: expected %d, got %d",
                batch.first_version + i + 1, batch.degree, xs[call], expected[call], values[call]);
            return false;
        }
    }
    return true;
}

static void list_versions(const void *any_shape, const struct instance *truth,
                          const void *const outputs[], char *text)
{
    static const char *const RANKED_ON[] = {", ranked on CPE", ", ranked on C10"};
    const struct shape *shape = any_shape;
    const struct poly_table *table = outputs[0];
    const int *values = outputs[1];
    for (int i = 0; shape->list && i < table->count && i < POLY_MAX_VERSIONS; i++) {
        size_t used = strlen(text);
        snprintf(text + used, PROBLEM_REMARK_BYTES - used, "version %d (%s%s): %.*s\n", i + 1,
                 first_mistake(shape, truth, values + i * shape->calls) < 0 ? "right" : "wrong",
                 i < 2 ? RANKED_ON[i] : "", POLY_DESCRIPTION_BYTES, table->descriptions[i]);
    }
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct shape),
    .plan = plan_call,
    .generate = generate,
    .solve = solve,
    .check = check,
    .remark = list_versions,
    .shrink = shrink,
};
