/* What a case of attention may say, and how its output is judged. */
#include "attention.h"

#include <stdio.h>

#include "kit/compare.h"
#include "kit/half.h"

static const float tolerances[] = {
    /* On these inputs float32 errs by about a tenth of this, and TF32 or fp16 by ten times as much.
     */
    [ATTENTION_FLOAT] = 2e-4F,
    /* Room for weights and an output that are rounded to half, with sums in float. */
    [ATTENTION_HALF] = 1e-2F,
};

static const struct field fields[] = {
    FIELD_INT(struct attention_shape, batch, "1", 1, 1 << 12),
    FIELD_INT(struct attention_shape, target, NULL, 1, 1 << 20),
    FIELD_INT(struct attention_shape, source, NULL, 1, 1 << 20),
    FIELD_INT(struct attention_shape, heads, NULL, 1, 1 << 10),
    FIELD_INT(struct attention_shape, kv_heads, NULL, 1, 1 << 10),
    FIELD_INT(struct attention_shape, dim, NULL, 1, ATTENTION_MAX_DIM),
    FIELD_BOOL(struct attention_shape, causal, "no"),
    FIELD_WORD(struct attention_shape, logits, "ordinary", "ordinary high low"),
    FIELD_WORD(struct attention_shape, type, "float", "float half"),
    {0},
};

static size_t tensor_bytes(const struct attention_shape *shape, enum attention_tensor tensor)
{
    size_t element_bytes = shape->type == ATTENTION_HALF ? sizeof(uint16_t) : sizeof(float);
    return attention_layout(shape, tensor).elements * element_bytes;
}

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct attention_shape *shape = any_shape;
    if (shape->heads % shape->kv_heads != 0)
        return "heads must be a multiple of kv_heads";
    size_t q_bytes = tensor_bytes(shape, ATTENTION_Q), k_bytes = tensor_bytes(shape, ATTENTION_K);
    if (q_bytes > 1 << 30 || k_bytes > 1 << 30)
        return "a tensor may hold at most 1 GiB";

    *plan = (struct plan){
        .args = {shape->batch, shape->target, shape->source, shape->heads, shape->kv_heads,
                 shape->dim, shape->causal, shape->type},
        .input_bytes = {q_bytes, k_bytes, k_bytes},
        .output_bytes = {q_bytes},
        .answer_bytes = attention_layout(shape, ATTENTION_O).elements * sizeof(float),
        /* The mask hides the keys that lie beyond the last query. */
        .reads_all = !shape->causal || shape->source <= shape->target,
    };
    return NULL;
}

static struct comparison compare_halves(const float *expected, const uint16_t *got, size_t count,
                                        float tolerance)
{
    struct comparison found = {0};
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(half_to_float(got[i]) - expected[i]) <= tolerance) && !found.wrong++)
            found.first = i;
    return found;
}

static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct attention_shape *shape = any_shape;
    const float *expected = truth->answer, *floats = outputs[0];
    const uint16_t *halves = outputs[0];
    bool is_half = shape->type == ATTENTION_HALF;
    float tolerance = tolerances[shape->type];
    size_t elements = attention_layout(shape, ATTENTION_O).elements;
    struct comparison found = is_half ? compare_halves(expected, halves, elements, tolerance)
                                      : compare_floats(expected, floats, elements, tolerance);
    if (found.wrong == 0)
        return true;

    float got = is_half ? half_to_float(halves[found.first]) : floats[found.first];
    size_t row = found.first / shape->dim, token = row / shape->heads;
    snprintf(why, PROBLEM_WHY_BYTES,
             "at [batch %zu, query %zu, head %zu, dim %zu] expected %.7g, got %.7g "
             "(%zu of %zu elements are not within %g)",
             token / shape->target, token % shape->target, row % shape->heads,
             found.first % shape->dim, expected[found.first], got, found.wrong, elements,
             tolerance);
    return false;
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct attention_shape),
    .plan = plan_call,
    .generate = attention_generate,
    .solve = attention_solve,
    .vary = attention_vary,
    .check = check,
};
