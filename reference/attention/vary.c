/* Derives a new input and its answer from a solved one, at the speed of a copy. Attention's
 * symmetries say what each change does to O:
 *
 *   shuffle the groups, or the query heads within one    O is shuffled likewise
 *   shuffle the queries (if not causal)                  O is shuffled likewise
 *   shuffle the keys with their values (if not causal)   nothing
 *   negate a dimension in both Q and K                   nothing
 *   multiply a dimension of V                            O is multiplied likewise
 *
 * The last makes an earlier answer wrong even where there is too little to shuffle. In half it
 * only changes signs, since any other product would be rounded. */
#include "attention.h"
#include "kit/parallel.h"
#include "kit/random.h"

enum { STREAM_GROUPS, STREAM_FIRST_GROUP };
enum { STREAM_MEMBERS, STREAM_QUERIES, STREAM_KEYS, STREAM_QK_SIGNS, STREAM_V_GAINS };

struct varying {
    const struct attention_shape *shape;
    uint64_t seed;
    size_t groups;
    const void *from[ATTENTION_TENSORS];
    void *to[ATTENTION_TENSORS];
};

/* Gains stay within a quarter of 1, so that the tolerance keeps its meaning. */
static void draw_factors(const struct attention_shape *shape, enum attention_tensor tensor,
                         uint64_t seed, float *factors)
{
    bool is_gain = tensor == ATTENTION_V || tensor == ATTENTION_O;
    uint64_t stream = random_bits(seed, is_gain ? STREAM_V_GAINS : STREAM_QK_SIGNS);
    for (size_t d = 0; d < (size_t)shape->dim; d++) {
        float size =
            is_gain && shape->type == ATTENTION_FLOAT ? 0.75F + random_unit(stream, d) / 2 : 1;
        factors[d] = random_bits(stream, d) & 1 ? size : -size;
    }
}

static inline void scale_floats(float *to, const float *from, const float *factors, size_t dim)
{
    for (size_t d = 0; d < dim; d++)
        to[d] = from[d] * factors[d];
}

static inline void negate_halves(uint16_t *to, const uint16_t *from, const float *signs, size_t dim)
{
    for (size_t d = 0; d < dim; d++)
        to[d] = from[d] ^ (signs[d] < 0 ? 0x8000 : 0);
}

PARALLEL_SIMD static void vary_group(const struct varying *job, enum attention_tensor tensor,
                                     size_t group)
{
    const struct attention_layout layout = attention_layout(job->shape, tensor);
    size_t old_group = random_place(random_bits(job->seed, STREAM_GROUPS), group, job->groups);
    uint64_t seed = random_bits(job->seed, STREAM_FIRST_GROUP + group);
    bool by_key = tensor == ATTENTION_K || tensor == ATTENTION_V;
    uint64_t positions = random_bits(seed, by_key ? STREAM_KEYS : STREAM_QUERIES);
    uint64_t members = random_bits(seed, STREAM_MEMBERS);
    float factors[ATTENTION_MAX_DIM];
    draw_factors(job->shape, tensor, seed, factors);
    bool is_half = job->shape->type == ATTENTION_HALF && tensor != ATTENTION_O;
    const void *old = job->from[tensor];
    void *made = job->to[tensor];

    for (size_t position = 0; position < layout.length; position++) {
        size_t old_position =
            job->shape->causal ? position : random_place(positions, position, layout.length);
        size_t old_row = attention_row(&layout, old_group, old_position, 0);
        size_t row = attention_row(&layout, group, position, 0);
        for (size_t member = 0; member < layout.members; member++) {
            size_t from = old_row + random_place(members, member, layout.members) * layout.dim;
            size_t to = row + member * layout.dim;
            if (is_half)
                negate_halves((uint16_t *)made + to, (const uint16_t *)old + from, factors,
                              layout.dim);
            else
                scale_floats((float *)made + to, (const float *)old + from, factors, layout.dim);
        }
    }
}

static void vary_groups(void *context, size_t begin, size_t end)
{
    const struct varying *job = context;
    for (size_t i = begin; i < end; i++)
        vary_group(job, i / job->groups, i % job->groups);
}

void attention_vary(const void *any_shape, uint64_t seed, const struct instance *base,
                    struct instance *made)
{
    const struct attention_shape *shape = any_shape;
    struct varying job = {
        .shape = shape,
        .seed = seed,
        .groups = shape->batch * shape->kv_heads,
        .from = {base->inputs[0], base->inputs[1], base->inputs[2], base->answer},
        .to = {made->inputs[0], made->inputs[1], made->inputs[2], made->answer},
    };
    size_t elements = attention_layout(shape, ATTENTION_Q).elements +
                      attention_layout(shape, ATTENTION_K).elements;
    size_t grain = 1 + PARALLEL_STREAM_GRAIN * job.groups / elements;
    parallel_for(ATTENTION_TENSORS * job.groups, grain, vary_groups, &job);
}
