// A sample submission that dies in three ways. kth throws on an empty input. Attention reads rows
// as float4 whatever their alignment, and asks for more threads than a block can have.
#include <cstring>
#include <vector>

#include "../tester/utils.h"

constexpr int BUCKETS = 1 << 16;

// Turns a float's bits into an int of the same order, and back: it is its own inverse.
template <typename T>
__host__ __device__ int ordered(int bits)
{
    constexpr bool is_float = T(0.5) != T(0);
    return is_float && bits < 0 ? bits ^ 0x7FFFFFFF : bits;
}

// First counts the upper halves of all keys, then the lower halves within the chosen upper one.
template <typename T>
__global__ void histogram(const int *bits, size_t n, bool second, int upper, unsigned *buckets)
{
    size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (at >= n)
        return;
    int key = ordered<T>(bits[at]);
    if (!second)
        atomicInc(&buckets[(key >> 16) + BUCKETS / 2], ~0u);
    else if (key >> 16 == upper)
        atomicInc(&buckets[key & 0xFFFF], ~0u);
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    T answer = h_input.at(0);
    size_t n = h_input.size();
    if (k == 0 || k > n)
        return T(-100);

    int *d_bits, key = 0;
    unsigned *d_buckets;
    std::vector<unsigned> buckets(BUCKETS);
    CUDA_CHECK(cudaMalloc(&d_bits, n * 4));
    CUDA_CHECK(cudaMalloc(&d_buckets, BUCKETS * 4));
    CUDA_CHECK(cudaMemcpy(d_bits, h_input.data(), n * 4, cudaMemcpyHostToDevice));
    for (bool second : {false, true}) {
        CUDA_CHECK(cudaMemset(d_buckets, 0, BUCKETS * 4));
        histogram<T><<<(n + 511) / 512, 512>>>(d_bits, n, second, key, d_buckets);
        CUDA_CHECK(cudaMemcpy(buckets.data(), d_buckets, BUCKETS * 4, cudaMemcpyDeviceToHost));
        int bucket = BUCKETS - 1;
        while (bucket > 0 && buckets[bucket] < k)
            k -= buckets[bucket--];
        key = second ? key * BUCKETS + bucket : bucket - BUCKETS / 2;
    }
    CUDA_CHECK(cudaFree(d_buckets));
    CUDA_CHECK(cudaFree(d_bits));

    key = ordered<T>(key);
    std::memcpy(&answer, &key, 4);
    return answer;
}

__device__ const float4 *quadsAt(const float *tensor, int row, int dim)
{
    return reinterpret_cast<const float4 *>(tensor + row * dim);
}

// A block for each head, a thread for each query, four floats to a load.
__global__ void __launch_bounds__(1024)
    headKernel(const float *q, const float *k, const float *v, float *o, int src, int kv_heads,
               int dim, bool causal)
{
    int batch = blockIdx.y, head = blockIdx.x, quads = (dim + 3) / 4;
    int row = (batch * blockDim.x + threadIdx.x) * gridDim.x + head;
    float4 query[64], acc[64];
    for (int c = 0; c < quads; c++) {
        query[c] = quadsAt(q, row, dim)[c];
        acc[c] = make_float4(0, 0, 0, 0);
    }

    float m = -1e30f, l = 0;
    int end = causal && threadIdx.x < src ? threadIdx.x + 1 : src;
    for (int j = 0; j < end; j++) {
        int kv_row = (batch * src + j) * kv_heads + head / (gridDim.x / kv_heads);
        float s = 0;
        for (int c = 0; c < quads; c++) {
            float4 a = query[c], b = quadsAt(k, kv_row, dim)[c];
            s += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
        }
        s *= rsqrtf(dim);
        float keep = expf(fminf(m - s, 0)), p = expf(fminf(s - m, 0));
        m = fmaxf(m, s);
        l = l * keep + p;
        for (int c = 0; c < quads; c++) {
            float4 a = acc[c], b = quadsAt(v, kv_row, dim)[c];
            acc[c] = make_float4(a.x * keep + p * b.x, a.y * keep + p * b.y, a.z * keep + p * b.z,
                                 a.w * keep + p * b.w);
        }
    }
    for (int d = 0; d < dim; d++)
        o[row * dim + d] = reinterpret_cast<float *>(acc)[d] / l;
}

static float *toDevice(const std::vector<float> &vec)
{
    void *p = nullptr;
    CUDA_CHECK(cudaMalloc(&p, vec.size() * 4));
    CUDA_CHECK(cudaMemcpy(p, vec.data(), vec.size() * 4, cudaMemcpyHostToDevice));
    return static_cast<float *>(p);
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    float *q = toDevice(h_q), *k = toDevice(h_k), *v = toDevice(h_v);
    // A thread has read its row of Q before it writes, so O can go in the same place.
    headKernel<<<dim3(query_heads, batch_size), target_seq_len>>>(q, k, v, q, src_seq_len, kv_heads,
                                                                  head_dim, is_causal);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(h_o.data(), q, h_o.size() * 4, cudaMemcpyDeviceToHost));
    for (float *p : {q, k, v})
        CUDA_CHECK(cudaFree(p));
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
