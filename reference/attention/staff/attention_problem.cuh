// What every attention kernel is told, and the few tools that they share.
#pragma once

#include <cstddef>

#include "../tester/utils.h"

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
    bool causal;         // query i sees the keys j <= i
    int first_query = 0; // where query 0 stands in its sequence, if this is a piece of a longer one

    __host__ __device__ size_t q_offset(int b, int query = 0, int head = 0) const
    {
        return ((static_cast<size_t>(b) * queries + query) * heads + head) * dim;
    }
    __host__ __device__ size_t kv_offset(int b, int key = 0, int kv_head = 0) const
    {
        return ((static_cast<size_t>(b) * keys + key) * kv_heads + kv_head) * dim;
    }
    __host__ __device__ int keys_seen_by(int query) const
    {
        return causal && first_query + query < keys ? first_query + query + 1 : keys;
    }

    // The query heads of a group read the same K and V. The fast kernels therefore treat all of a
    // group's (query, head) pairs as the rows of one matrix, and fetch K and V once for them all.
    __host__ __device__ int group() const
    {
        return heads / kv_heads;
    }
    __host__ __device__ int rows() const
    {
        return queries * group();
    }
    __host__ __device__ size_t row_offset(int b, int kv_head, int row) const
    {
        return q_offset(b, row / group(), kv_head * group() + row % group());
    }
};

// A shape and its tensors.
struct Problem : Shape {
    const float *q, *k, *v;
    float *o;
};

// The maximum and the sum over each run of LANES lanes in a warp, known to all of them.
template <int LANES = 32>
__device__ float lanes_max(float x)
{
#pragma unroll
    for (int mask = LANES / 2; mask > 0; mask /= 2)
        x = fmaxf(x, __shfl_xor_sync(~0u, x, mask));
    return x;
}

template <int LANES = 32>
__device__ float lanes_sum(float x)
{
#pragma unroll
    for (int mask = LANES / 2; mask > 0; mask /= 2)
        x += __shfl_xor_sync(~0u, x, mask);
    return x;
}

// Device memory that outlives the call and only grows: cudaMalloc can cost more than our kernels.
class Buffer
{
  public:
    // Room for count values. Growing forgets the contents, and waits for work that may use them.
    template <typename T>
    T *reserve(size_t count)
    {
        if (count * sizeof(T) > bytes) {
            bytes = count * sizeof(T);
            CUDA_CHECK(cudaFree(memory));
            CUDA_CHECK(cudaMalloc(&memory, bytes));
        }
        return static_cast<T *>(memory);
    }

  private:
    void *memory = nullptr;
    size_t bytes = 0;
};

} // namespace attention
