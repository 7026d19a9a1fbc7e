/* Makes attention's inputs. Q and K have a deviation of 2, so logits have one of 4: a few keys
 * carry each softmax, and an error in the scores shows in the output. With flatter weights the
 * plain mean of V would nearly pass. */
#include <math.h>

#include "attention.h"
#include "kit/half.h"
#include "kit/parallel.h"
#include "kit/random.h"

/* expf overflows past 89 and is 0 below -104. Past 200, float32 would come near the tolerance. */
static const float logit_shift = 130;

struct filling {
    enum attention_type type;
    void *elements;
    uint64_t seed;
    float deviation;
};

static inline void store(enum attention_type type, void *elements, size_t index, float value)
{
    if (type == ATTENTION_HALF)
        ((uint16_t *)elements)[index] = half_from_float(value);
    else
        ((float *)elements)[index] = value;
}

static void fill(void *context, size_t begin, size_t end)
{
    const struct filling filling = *(const struct filling *)context;
    for (size_t i = begin; i < end; i++)
        store(filling.type, filling.elements, i, filling.deviation * random_bell(filling.seed, i));
}

/* Gives the last dimension over to a term that adds logit_shift to a key's logits or takes it
 * away. Larger random inputs would overflow only by luck, and now and then pass 200. */
static void shift_logits(const struct attention_shape *shape, void *q, void *k)
{
    size_t dim = shape->dim;
    float factor = sqrtf(logit_shift * sqrtf((float)dim));
    for (size_t i = dim - 1; i < attention_layout(shape, ATTENTION_Q).elements; i += dim)
        store(shape->type, q, i, factor);
    for (size_t i = dim - 1; i < attention_layout(shape, ATTENTION_K).elements; i += dim) {
        size_t key = i / dim / shape->kv_heads % shape->source;
        store(shape->type, k, i,
              shape->logits == ATTENTION_LOW ? -factor : factor * (float)(key % 2));
    }
}

void attention_generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    const struct attention_shape *shape = any_shape;
    for (enum attention_tensor tensor = ATTENTION_Q; tensor <= ATTENTION_V; tensor++) {
        struct filling filling = {
            .type = shape->type,
            .elements = made->inputs[tensor],
            .seed = random_bits(seed, tensor),
            .deviation = tensor == ATTENTION_V ? 1 : 2,
        };
        size_t elements = attention_layout(shape, tensor).elements;
        parallel_for(elements, PARALLEL_STREAM_GRAIN, fill, &filling);
    }
    if (shape->logits != ATTENTION_ORDINARY)
        shift_logits(shape, made->inputs[ATTENTION_Q], made->inputs[ATTENTION_K]);
}
