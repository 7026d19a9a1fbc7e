/* Scaled dot-product attention with grouped heads, as PyTorch defines it.
 *
 * Arguments: batch, target, source, heads, kv_heads, dim, causal, type. Inputs: Q, K, V. Output: O.
 * All four hold the type; the oracle's answer is in float either way.
 * Q and O are [batch, target, heads, dim]; K and V are [batch, source, kv_heads, dim].
 *
 * A group is one K/V head of one batch entry, with the query heads that read it. Groups are
 * independent of one another, and are numbered batch entry * kv_heads + K/V head. */
#ifndef CUGRADE_ATTENTION_H
#define CUGRADE_ATTENTION_H

#include "kit/problem.h"

enum attention_tensor { ATTENTION_Q, ATTENTION_K, ATTENTION_V, ATTENTION_O, ATTENTION_TENSORS };

enum attention_logits {
    ATTENTION_ORDINARY,
    ATTENTION_HIGH, /* those of every second key overflow a plain exp */
    ATTENTION_LOW,  /* all underflow it */
};

enum attention_type { ATTENTION_FLOAT, ATTENTION_HALF };

enum { ATTENTION_MAX_DIM = 256 };

struct attention_shape {
    int64_t batch, target, source, heads, kv_heads, dim;
    bool causal;
    enum attention_logits logits;
    enum attention_type type;
};

/* A tensor seen as [batch, length, kv_heads, members, dim]. K and V have one member a group. */
struct attention_layout {
    size_t length, kv_heads, members, dim;
    size_t elements;
};

static inline struct attention_layout attention_layout(const struct attention_shape *shape,
                                                       enum attention_tensor tensor)
{
    bool by_key = tensor == ATTENTION_K || tensor == ATTENTION_V;
    size_t length = by_key ? shape->source : shape->target;
    size_t heads = by_key ? shape->kv_heads : shape->heads;
    return (struct attention_layout){
        .length = length,
        .kv_heads = shape->kv_heads,
        .members = heads / shape->kv_heads,
        .dim = shape->dim,
        .elements = shape->batch * length * heads * shape->dim,
    };
}

/* Where the dim elements of one head at one position begin. */
static inline size_t attention_row(const struct attention_layout *layout, size_t group,
                                   size_t position, size_t member)
{
    size_t token = group / layout->kv_heads * layout->length + position;
    size_t kv_row = token * layout->kv_heads + group % layout->kv_heads;
    return (kv_row * layout->members + member) * layout->dim;
}

void attention_generate(const void *shape, uint64_t seed, struct instance *made);
void attention_solve(const void *shape, struct instance *made);
void attention_vary(const void *shape, uint64_t seed, const struct instance *base,
                    struct instance *made);

#endif
