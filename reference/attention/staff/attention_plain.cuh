// Flash attention at its plainest: any shape, any GPU, ordinary float32 arithmetic.
//
// softmax(q K^T) V seems to need a whole row of scores at once, for their maximum and their sum.
// The online softmax does without. Go through the keys a tile at a time, and keep
//
//     top   the largest score so far
//     sum   the sum of exp(score - top)
//     out   the sum of exp(score - top) * value
//
// When a tile raises top, multiply sum and out by exp(old top - new top). At the end the answer is
// out / sum. No exponent is ever positive, so nothing overflows, and no score is ever stored.
#pragma once

#include <cmath>

#include "attention_problem.cuh"

namespace attention
{
namespace plain
{

constexpr int ROWS = 8;  // queries in a block, a warp each
constexpr int TILE = 32; // keys in a tile, a lane each

// The whole block replaces the tile by `count` rows of K or V. Lanes will read down its columns:
// one spare word a row puts those in 32 different banks.
__device__ inline void load_tile(float (*tile)[MAX_DIM + 1], const float *rows, int count,
                                 const Shape &s)
{
    __syncthreads();
    for (int row = threadIdx.y; row < count; row += ROWS)
        for (int d = threadIdx.x; d < s.dim; d += 32)
            tile[row][d] = rows[s.kv_offset(0, row) + d];
    __syncthreads();
}

// Four short sums round less than one long one, and do not wait for each other.
__device__ inline float short_dot(const float *a, const float *b, int n)
{
    float sums[4] = {};
    int d = 0;
    for (; d + 4 <= n; d += 4)
        for (int i = 0; i < 4; i++)
            sums[i] += a[d + i] * b[d + i];
    for (; d < n; d++)
        sums[0] += a[d] * b[d];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// Once a sum holds a large term, every addition to it rounds at that size. Runs of 32 keep those
// additions few: with logits near 200, one long sum would use up most of the tolerance.
__device__ inline float dot(const float *a, const float *b, int n)
{
    float sum = 0;
    for (int d = 0; d < n; d += 32)
        sum += short_dot(a + d, b + d, min(32, n - d));
    return sum;
}

static __global__ void __launch_bounds__(32 * ROWS) attend(Problem p)
{
    __shared__ float tile[TILE][MAX_DIM + 1];
    __shared__ float queries[ROWS][MAX_DIM], weights[ROWS][TILE];

    const int lane = threadIdx.x, row = threadIdx.y, blocks_per_head = ceil_div(p.queries, ROWS);
    const int first = blockIdx.x % blocks_per_head * ROWS, query = first + row;
    const int head = blockIdx.x / blocks_per_head % p.heads;
    const int b = blockIdx.x / blocks_per_head / p.heads;
    const int block_keys = p.keys_seen_by(min(first + ROWS, p.queries) - 1);
    const int my_keys = query < p.queries ? p.keys_seen_by(query) : 0; // spare warps only load
    const float scale = 1 / sqrtf(p.dim);

    if (query < p.queries)
        for (int d = lane; d < p.dim; d += 32)
            queries[row][d] = p.q[p.q_offset(b, query, head) + d];

    float top = -INFINITY, sum = 0, out[MAX_DIM / 32] = {};
    for (int key = 0; key < block_keys; key += TILE) {
        const size_t offset = p.kv_offset(b, key, head / p.group());
        const int loaded = min(TILE, block_keys - key), seen = min(TILE, my_keys - key);

        // For the scores a lane stands for a key...
        load_tile(tile, p.k + offset, loaded, p);
        float shrink = 1;
        if (seen > 0) {
            float score = lane < seen ? scale * dot(queries[row], tile[lane], p.dim) : -INFINITY;
            float new_top = fmaxf(top, lanes_max(score)), weight = expf(score - new_top);
            shrink = expf(top - new_top);
            top = new_top;
            sum = sum * shrink + weight;
            weights[row][lane] = weight;
        }

        // ...and for the output, for every 32nd dimension.
        load_tile(tile, p.v + offset, loaded, p);
#pragma unroll
        for (int i = 0; i < MAX_DIM / 32; i++) {
            if (32 * i + lane >= p.dim)
                break;
            float part = 0;
            for (int j = 0; j < seen; j++)
                part += weights[row][j] * tile[j][32 * i + lane];
            out[i] = out[i] * shrink + part;
        }
    }

    if (query >= p.queries)
        return;
    sum = lanes_sum(sum);
#pragma unroll
    for (int i = 0; i < MAX_DIM / 32; i++)
        if (32 * i + lane < p.dim)
            p.o[p.q_offset(b, query, head) + 32 * i + lane] = out[i] / sum;
}

inline void launch(const Problem &p, cudaStream_t stream)
{
    attend<<<p.batch * p.heads * ceil_div(p.queries, ROWS), dim3(32, ROWS), 0, stream>>>(p);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace plain
} // namespace attention
