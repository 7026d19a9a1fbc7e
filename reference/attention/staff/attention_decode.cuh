// Attention for a query or two against many keys, as when a language model produces a token.
//
// With four rows to a K/V head, each 4-byte element of K and V takes part in 8 operations, and an
// H100 can do 20 for every byte that it loads. Arithmetic is therefore free and the tensor cores
// have nothing to offer. All that counts is to read K and V once, with enough loads in flight:
// every warp streams its own share of the keys straight into registers, 8 KiB at a time.
#pragma once

#include <algorithm>

#include "attention_split.cuh"

namespace attention
{
namespace decode
{

constexpr int ROWS = 4;  // that a warp serves
constexpr int KEYS = 8;  // that it loads at once
constexpr int WARPS = 4; // in a block; they never meet
constexpr int BLOCKS_PER_MULTIPROCESSOR = 3;
constexpr int MIN_SHARE = 64; // keys; with fewer, the merge costs more than the split saves

// A lane holds four dimensions. Past two warps' worth of rows, the tensor cores win.
inline bool suits(const Shape &s)
{
    return s.dim % 4 == 0 && s.dim <= 4 * 32 && s.rows() <= 2 * ROWS;
}

// This lane's part of a row.
__device__ inline float4 load(const float *row, int dim)
{
    return 4 * threadIdx.x < dim ? reinterpret_cast<const float4 *>(row)[threadIdx.x] : float4{};
}

struct Row {
    float4 q, out;
    Softmax softmax;

    // Takes in the first `seen` of these keys.
    __device__ void attend(const float4 (&k)[KEYS], const float4 (&v)[KEYS], int seen)
    {
        float scores[KEYS], top = -INFINITY;
#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            float score = lanes_sum(q.x * k[j].x + q.y * k[j].y + q.z * k[j].z + q.w * k[j].w);
            scores[j] = j < seen ? score : -INFINITY;
            top = fmaxf(top, scores[j]);
        }
        const float shrink = softmax.raise(top);
        float4 part = {};
        float total = 0;
#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            const float weight = softmax.weigh(scores[j]);
            part = plus(part, times(v[j], weight));
            total += weight;
        }
        out = plus(times(out, shrink), part);
        softmax.sum += total;
    }
};

// The grid is (batch * kv_heads / WARPS, shares, rows / ROWS).
static __global__ void __launch_bounds__(32 * WARPS, BLOCKS_PER_MULTIPROCESSOR)
    attend(Problem p, Shares shares)
{
    const int warp = blockIdx.x * WARPS + threadIdx.y, share = blockIdx.y;
    const int b = warp / p.kv_heads, kv_head = warp % p.kv_heads, first = blockIdx.z * ROWS;
    if (b >= p.batch)
        return;
    const int steps = ceil_div(p.keys_seen_by(p.queries - 1), KEYS);
    const int begin = shares.begin(share, steps) * KEYS,
              end = shares.begin(share + 1, steps) * KEYS;

    // Spare rows and keys repeat the last real one, which keeps branches out of the loop.
    Row rows[ROWS] = {};
    int seen[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        const int row = min(first + r, p.rows() - 1);
        rows[r].q = times(load(p.q + p.row_offset(b, kv_head, row), p.dim), base2_scale(p.dim));
        seen[r] = p.keys_seen_by(row / p.group());
    }

    for (int key = begin; key < end; key += KEYS) {
        float4 k[KEYS], v[KEYS];
#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            const size_t offset = p.kv_offset(b, min(key + j, p.keys - 1), kv_head);
            k[j] = load(p.k + offset, p.dim);
            v[j] = load(p.v + offset, p.dim);
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            rows[r].attend(k, v, seen[r] - key);
    }

#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        if (first + r >= p.rows() || 4 * threadIdx.x >= p.dim)
            break;
        float factor;
        float *out = shares.finish(share, p.row_offset(b, kv_head, first + r), p.dim,
                                   rows[r].softmax, threadIdx.x == 0, &factor);
        reinterpret_cast<float4 *>(out)[threadIdx.x] = times(rows[r].out, factor);
    }
}

inline void launch(const Problem &p, int multiprocessors, Splitter &splitter, cudaStream_t stream)
{
    dim3 grid(ceil_div(p.batch * p.kv_heads, WARPS), 1, ceil_div(p.rows(), ROWS));
    const int room = multiprocessors * BLOCKS_PER_MULTIPROCESSOR / (grid.x * grid.z);
    grid.y = std::max(1, std::min(room, p.keys_seen_by(p.queries - 1) / MIN_SHARE));
    splitter.run(p, grid.y, stream, [&](const Shares &shares) {
        attend<<<grid, dim3(32, WARPS), 0, stream>>>(p, shares);
    });
}

} // namespace decode
} // namespace attention
