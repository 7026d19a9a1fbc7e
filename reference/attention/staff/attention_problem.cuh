// What every attention kernel is told.
#pragma once

#include <cstddef>

namespace attention
{

constexpr int MAX_DIM = 256;

__host__ __device__ constexpr int ceil_div(int a, int b)
{
    return (a + b - 1) / b;
}

// Q and O are [batch, queries, heads, dim]; K and V are [batch, keys, kv_heads, dim].
struct Shape {
    int batch, queries, keys, heads, kv_heads, dim;
    bool causal; // query i sees the keys j <= i

    __host__ __device__ int group() const // query heads that share a K/V head
    {
        return heads / kv_heads;
    }
    __host__ __device__ size_t q_offset(int b, int query, int head) const
    {
        return ((static_cast<size_t>(b) * queries + query) * heads + head) * dim;
    }
    __host__ __device__ size_t kv_offset(int b, int key, int kv_head) const
    {
        return ((static_cast<size_t>(b) * keys + key) * kv_heads + kv_head) * dim;
    }
    __host__ __device__ int keys_seen_by(int query) const
    {
        return causal && query < keys ? query + 1 : keys;
    }
};

// A shape and its tensors, in device memory.
struct Problem : Shape {
    const float *q, *k, *v;
    float *o;
};

} // namespace attention
