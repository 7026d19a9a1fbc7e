/* The oracle: attention in float64, rounded to float at the end.
 *
 * It takes LANES rows of Q from one group at a time, a row to a vector lane. Every sum then runs
 * in index order within its own lane, so the loops vectorise without changing a bit of the result,
 * and K and V are read once for all the lanes. */
#include <math.h>

#include "attention.h"
#include "kit/half.h"
#include "kit/parallel.h"

enum { LANES = 32 };

struct solving {
    const struct attention_shape *shape;
    struct instance *instance;
    struct attention_layout queries, keys;
    size_t tiles_per_group;
    float value_of_half[1 << 16]; /* converting a row anew would take longer than attending to it */
};

/* The row that begins at `offset`, in float. Halves are written to `room`. */
static const float *read_row(const struct solving *job, enum attention_tensor tensor, size_t offset,
                             float *room)
{
    const void *elements = job->instance->inputs[tensor];
    if (job->shape->type == ATTENTION_FLOAT)
        return (const float *)elements + offset;
    for (size_t d = 0; d < job->keys.dim; d++)
        room[d] = job->value_of_half[((const uint16_t *)elements)[offset + d]];
    return room;
}

/* An online softmax: `total` and `sum` are kept relative to exp(peak), the largest logit so far. */
struct tile {
    size_t lanes; /* how many are in use */
    size_t offset[LANES], visible_keys[LANES];
    double peak[LANES], total[LANES];
    double q[ATTENTION_MAX_DIM][LANES], sum[ATTENTION_MAX_DIM][LANES];
};

static void load_queries(const struct solving *job, size_t group, size_t first_row,
                         struct tile *tile)
{
    float room[ATTENTION_MAX_DIM] = {0};
    size_t members = job->queries.members, rows = job->queries.length * members;
    for (size_t row = first_row; row < rows && tile->lanes < LANES; row++) {
        size_t lane = tile->lanes++, query = row / members;
        bool is_masked = job->shape->causal && query < job->keys.length;
        tile->offset[lane] = attention_row(&job->queries, group, query, row % members);
        tile->visible_keys[lane] = is_masked ? query + 1 : job->keys.length;
        tile->peak[lane] = -INFINITY;
        const float *q = read_row(job, ATTENTION_Q, tile->offset[lane], room);
        for (size_t d = 0; d < job->queries.dim; d++)
            tile->q[d][lane] = q[d];
    }
}

/* Adds a logit to a lane's softmax and returns its weight. */
static inline double weigh(struct tile *tile, size_t lane, size_t dim, double logit)
{
    if (logit > tile->peak[lane]) {
        double shrink = exp(tile->peak[lane] - logit);
        tile->peak[lane] = logit;
        tile->total[lane] *= shrink;
        for (size_t d = 0; d < dim; d++)
            tile->sum[d][lane] *= shrink;
    }
    double weight = exp(logit - tile->peak[lane]);
    tile->total[lane] += weight;
    return weight;
}

PARALLEL_SIMD static void attend(struct tile *tile, size_t dim, size_t key, const float *k,
                                 const float *v)
{
    double dot[LANES] = {0}, weight[LANES] = {0};
    for (size_t d = 0; d < dim; d++)
        for (size_t lane = 0; lane < LANES; lane++)
            dot[lane] += tile->q[d][lane] * k[d];

    double scale = 1 / sqrt((double)dim);
    for (size_t lane = 0; lane < tile->lanes; lane++)
        if (key < tile->visible_keys[lane])
            weight[lane] = weigh(tile, lane, dim, dot[lane] * scale);

    for (size_t d = 0; d < dim; d++)
        for (size_t lane = 0; lane < LANES; lane++)
            tile->sum[d][lane] += weight[lane] * v[d];
}

static void solve_tile(const struct solving *job, size_t group, size_t first_row)
{
    float k[ATTENTION_MAX_DIM] = {0}, v[ATTENTION_MAX_DIM] = {0};
    float *o = job->instance->answer;
    size_t dim = job->queries.dim;
    struct tile tile = {0};
    load_queries(job, group, first_row, &tile);

    for (size_t key = 0; key < tile.visible_keys[tile.lanes - 1]; key++) {
        size_t offset = attention_row(&job->keys, group, key, 0);
        attend(&tile, dim, key, read_row(job, ATTENTION_K, offset, k),
               read_row(job, ATTENTION_V, offset, v));
    }
    for (size_t lane = 0; lane < tile.lanes; lane++)
        for (size_t d = 0; d < dim; d++)
            o[tile.offset[lane] + d] = (float)(tile.sum[d][lane] / tile.total[lane]);
}

static void solve_tiles(void *context, size_t begin, size_t end)
{
    const struct solving *job = context;
    for (size_t i = begin; i < end; i++)
        solve_tile(job, i / job->tiles_per_group, i % job->tiles_per_group * LANES);
}

void attention_solve(const void *any_shape, struct instance *made)
{
    const struct attention_shape *shape = any_shape;
    struct solving job = {
        .shape = shape,
        .instance = made,
        .queries = attention_layout(shape, ATTENTION_Q),
        .keys = attention_layout(shape, ATTENTION_K),
    };
    for (size_t bits = 0; shape->type == ATTENTION_HALF && bits < 1 << 16; bits++)
        job.value_of_half[bits] = half_to_float((uint16_t)bits);
    job.tiles_per_group = (job.queries.length * job.queries.members + LANES - 1) / LANES;
    parallel_for(shape->batch * shape->kv_heads * job.tiles_per_group, 1, solve_tiles, &job);
}
