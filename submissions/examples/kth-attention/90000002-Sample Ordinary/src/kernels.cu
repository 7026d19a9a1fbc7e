// A sample submission: correct, and of ordinary speed. Bitonic sort, and a thread for each row of
// O.
#include <limits>
#include <vector>

#include "../tester/utils.h"

const int BLOCK_SIZE = 128;
const int MAX_HEAD_DIM = 256;

template <typename T>
__global__ void fill_kernel(T *data, int count, T value)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        data[i] = value;
}

// One step of the bitonic network. Runs of length `run` are sorted in alternating directions, so
// that the last run, which is the whole array, ends up descending.
template <typename T>
__global__ void bitonic_step_kernel(T *data, int count, int run, int distance)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int partner = i ^ distance;
    if (i >= count || partner < i)
        return;
    T a = data[i], b = data[partner];
    bool descending = (i & run) == 0;
    if (descending ? a < b : a > b) {
        data[i] = b;
        data[partner] = a;
    }
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    if (k < 1 || k > h_input.size())
        return T(-100);

    // The network needs a power of two. Nothing may sort below the padding, not even -inf.
    using limits = std::numeric_limits<T>;
    T padding = limits::has_infinity ? -limits::infinity() : limits::lowest();
    int n = h_input.size(), padded = 1;
    while (padded < n)
        padded *= 2;
    int blocks = (padded + BLOCK_SIZE - 1) / BLOCK_SIZE;

    T *d_data;
    CUDA_CHECK(cudaMalloc(&d_data, padded * sizeof(T)));
    fill_kernel<<<blocks, BLOCK_SIZE>>>(d_data, padded, padding);
    CUDA_CHECK(cudaMemcpy(d_data, h_input.data(), n * sizeof(T), cudaMemcpyHostToDevice));

    for (int run = 2; run <= padded; run *= 2)
        for (int distance = run / 2; distance > 0; distance /= 2)
            bitonic_step_kernel<<<blocks, BLOCK_SIZE>>>(d_data, padded, run, distance);
    CUDA_CHECK(cudaGetLastError());

    T result;
    CUDA_CHECK(cudaMemcpy(&result, d_data + k - 1, sizeof(T), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_data));
    return result;
}

// Each thread goes through the keys once, with a running maximum and a running sum.
__global__ void attention_kernel(const float *Q, const float *K, const float *V, float *O, int rows,
                                 int tgt_len, int src_len, int q_heads, int kv_heads, int dim,
                                 bool causal)
{
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= rows)
        return;
    // Neighbouring threads take neighbouring queries of one head, so they read the same keys.
    int i = id % tgt_len, h = id / tgt_len % q_heads, b = id / tgt_len / q_heads;
    int row = ((b * tgt_len + i) * q_heads + h) * dim;

    float query[MAX_HEAD_DIM], acc[MAX_HEAD_DIM];
    for (int d = 0; d < dim; d++) {
        query[d] = Q[row + d];
        acc[d] = 0.0f;
    }

    float scale = 1.0f / sqrtf(dim), running_max = -INFINITY, running_sum = 0.0f;
    for (int j = 0; j < src_len && (!causal || j <= i); j++) {
        int kv = ((b * src_len + j) * kv_heads + h / (q_heads / kv_heads)) * dim;
        float score = 0.0f;
        for (int d = 0; d < dim; d++)
            score += query[d] * K[kv + d];
        score *= scale;

        float new_max = fmaxf(running_max, score);
        float correction = expf(running_max - new_max), p = expf(score - new_max);
        running_max = new_max;
        running_sum = running_sum * correction + p;
        for (int d = 0; d < dim; d++)
            acc[d] = acc[d] * correction + p * V[kv + d];
    }
    for (int d = 0; d < dim; d++)
        O[row + d] = acc[d] / running_sum;
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    size_t q_bytes = h_q.size() * sizeof(T), kv_bytes = h_k.size() * sizeof(T);
    T *d_q, *d_k, *d_v, *d_o;
    CUDA_CHECK(cudaMalloc(&d_q, q_bytes));
    CUDA_CHECK(cudaMalloc(&d_k, kv_bytes));
    CUDA_CHECK(cudaMalloc(&d_v, kv_bytes));
    CUDA_CHECK(cudaMalloc(&d_o, q_bytes));
    CUDA_CHECK(cudaMemcpy(d_q, h_q.data(), q_bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_k, h_k.data(), kv_bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_v, h_v.data(), kv_bytes, cudaMemcpyHostToDevice));

    int rows = batch_size * target_seq_len * query_heads;
    attention_kernel<<<(rows + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(
        d_q, d_k, d_v, d_o, rows, target_seq_len, src_seq_len, query_heads, kv_heads, head_dim,
        is_causal);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(h_o.data(), d_o, q_bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_q));
    CUDA_CHECK(cudaFree(d_k));
    CUDA_CHECK(cudaFree(d_v));
    CUDA_CHECK(cudaFree(d_o));
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
