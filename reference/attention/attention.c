/* What a case of attention may say, and how its output is judged. */
#include "attention.h"

#include <stdio.h>

#include "kit/compare.h"

/* On these inputs float32 errs by about a tenth of this, and TF32 or fp16 by ten times as much. */
static const float tolerance = 2e-4F;

static const struct field fields[] = {
    FIELD_INT(struct attention_shape, batch, "1", 1, 1 << 12),
    FIELD_INT(struct attention_shape, target, NULL, 1, 1 << 20),
    FIELD_INT(struct attention_shape, source, NULL, 1, 1 << 20),
    FIELD_INT(struct attention_shape, heads, NULL, 1, 1 << 10),
    FIELD_INT(struct attention_shape, kv_heads, NULL, 1, 1 << 10),
    FIELD_INT(struct attention_shape, dim, NULL, 1, ATTENTION_MAX_DIM),
    FIELD_BOOL(struct attention_shape, causal, "no"),
    FIELD_WORD(struct attention_shape, logits, "ordinary", "ordinary high low"),
    {0},
};

static size_t tensor_bytes(const struct attention_shape *shape, enum attention_tensor tensor)
{
    return attention_layout(shape, tensor).elements * sizeof(float);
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
                 shape->dim, shape->causal},
        .input_bytes = {q_bytes, k_bytes, k_bytes},
        .output_bytes = {q_bytes},
        .answer_bytes = q_bytes,
    };
    return NULL;
}

static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct attention_shape *shape = any_shape;
    const float *expected = truth->answer, *got = outputs[0];
    size_t elements = attention_layout(shape, ATTENTION_O).elements;
    struct comparison found = compare_floats(expected, got, elements, tolerance);
    if (found.wrong == 0)
        return true;

    size_t row = found.first / shape->dim, token = row / shape->heads;
    snprintf(why, PROBLEM_WHY_BYTES,
             "at [batch %zu, query %zu, head %zu, dim %zu] expected %.7g, got %.7g "
             "(%zu of %zu elements are not within %g)",
             token / shape->target, token % shape->target, row % shape->heads,
             found.first % shape->dim, expected[found.first], got[found.first], found.wrong,
             elements, tolerance);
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
