/* Derives a new input and its answer from a solved one, at the speed of a copy. Attention's
 * symmetries say what each change does to O:
 *
 *   shuffle the groups, or the query heads within one    O is shuffled likewise
 *   shuffle the queries (if not causal)                  O is shuffled likewise
 *   shuffle the keys with their values (if not causal)   nothing
 *   negate a dimension in both Q and K                   nothing
 *   multiply a dimension of V                            O is multiplied likewise
 *
 * The last makes an earlier answer wrong even where there is too little to shuffle. */
#include "attention.h"
#include "kit/parallel.h"
#include "kit/random.h"

enum { STREAM_GROUPS, STREAM_FIRST_GROUP };
enum { STREAM_MEMBERS, STREAM_QUERIES, STREAM_KEYS, STREAM_QK_SIGNS, STREAM_V_GAINS };

struct varying {
    const struct attention_shape *shape;
    uint64_t seed;
    size_t groups;
    const float *from[ATTENTION_TENSORS];
    float *to[ATTENTION_TENSORS];
};

/* Gains stay within a quarter of 1, so that the tolerance keeps its meaning. */
static void draw_factors(enum attention_tensor tensor, uint64_t seed, size_t dim, float *factors)
{
    bool is_gain = tensor == ATTENTION_V || tensor == ATTENTION_O;
    uint64_t stream = random_bits(seed, is_gain ? STREAM_V_GAINS : STREAM_QK_SIGNS);
    for (size_t d = 0; d < dim; d++) {
        float size = is_gain ? 0.75F + random_unit(stream, d) / 2 : 1;
        factors[d] = random_bits(stream, d) & 1 ? size : -size;
    }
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
    draw_factors(tensor, seed, layout.dim, factors);

    for (size_t position = 0; position < layout.length; position++) {
        size_t old_position =
            job->shape->causal ? position : random_place(positions, position, layout.length);
        const float *from = job->from[tensor] + attention_row(&layout, old_group, old_position, 0);
        float *to = job->to[tensor] + attention_row(&layout, group, position, 0);
        for (size_t member = 0; member < layout.members; member++) {
            size_t old_member = random_place(members, member, layout.members);
            for (size_t d = 0; d < layout.dim; d++)
                to[member * layout.dim + d] = from[old_member * layout.dim + d] * factors[d];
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
