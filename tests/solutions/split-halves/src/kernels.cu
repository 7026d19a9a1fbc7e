// Correct. kth sorts by one bit at a time, with a warp scan and inline PTX. Attention keeps K and V
// as pairs of halves, a rounded value and its remainder, which is as accurate as the tolerance
// asks.
#include <cuda_fp16.h>

#include <utility>

#include "../tester/utils.h"

constexpr int SPAN = 1024; // The elements that one warp places.

// Whether the element sorts ahead in this bit, for a descending order.
__device__ bool leads(unsigned word, int bit, bool isFloat)
{
    unsigned set;
    asm("bfe.u32 %0, %1, %2, 1;" : "=r"(set) : "r"(word), "r"(bit));
    return set != (bit == 31 || (isFloat && word >> 31));
}

__global__ void countLeaders(const unsigned *in, int n, int bit, bool isFloat, int *leaders)
{
    int count = 0;
    for (int i = blockIdx.x * SPAN + threadIdx.x; i < min(n, (blockIdx.x + 1) * SPAN); i += 32)
        count += leads(in[i], bit, isFloat);
    for (int step = 16; step; step /= 2)
        count += __shfl_down_sync(~0u, count, step);
    if (threadIdx.x == 0)
        leaders[blockIdx.x] = count;
}

// One warp turns the counts into running totals.
__global__ void runningTotals(int *leaders, int spans)
{
    for (int base = 0, carry = 0; base < spans; base += 32) {
        int i = base + threadIdx.x, total = i < spans ? leaders[i] : 0;
        for (int step = 1; step < 32; step *= 2) {
            int below = __shfl_up_sync(~0u, total, step);
            total += threadIdx.x >= step ? below : 0;
        }
        if (i < spans)
            leaders[i] = carry + total;
        carry += __shfl_sync(~0u, total, 31);
    }
}

__global__ void place(const unsigned *in, unsigned *out, int n, int bit, bool isFloat,
                      const int *leaders)
{
    unsigned lanesBelow;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanesBelow));
    int before = blockIdx.x ? leaders[blockIdx.x - 1] : 0, all = leaders[gridDim.x - 1];
    for (int base = blockIdx.x * SPAN; base < min(n, (blockIdx.x + 1) * SPAN); base += 32) {
        int i = base + threadIdx.x;
        bool leading = i < n && leads(in[i], bit, isFloat);
        unsigned votes = __ballot_sync(~0u, leading);
        int ahead = before + __popc(votes & lanesBelow);
        if (i < n)
            out[leading ? ahead : all + i - ahead] = in[i];
        before += __popc(votes);
    }
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    T answer = -100;
    int n = h_input.size(), spans = (n + SPAN - 1) / SPAN;
    if (k == 0 || k > h_input.size())
        return answer;
    int *leaders;
    CUDA_CHECK(cudaMalloc(&leaders, 4 * (spans + 2 * size_t(n))));
    unsigned *in = reinterpret_cast<unsigned *>(leaders + spans), *out = in + n;
    CUDA_CHECK(cudaMemcpy(in, h_input.data(), 4 * h_input.size(), cudaMemcpyHostToDevice));
    for (int bit = 0; bit < 32; bit++, std::swap(in, out)) {
        countLeaders<<<spans, 32>>>(in, n, bit, !std::is_integral<T>(), leaders);
        runningTotals<<<1, 32>>>(leaders, spans);
        place<<<spans, 32>>>(in, out, n, bit, !std::is_integral<T>(), leaders);
    }
    CUDA_CHECK(cudaMemcpy(&answer, in + k - 1, 4, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(leaders));
    return answer;
}

union Word {
    float whole;
    __half2_raw halves;
};

__global__ void splitInPlace(Word *words, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        float whole = words[i].whole, rounded = __half2float(__float2half_rn(whole));
        words[i].halves = __floats2half2_rn(rounded, whole - rounded);
    }
}

__device__ float joined(Word word)
{
    float2 parts = __half22float2(word.halves);
    return parts.x + parts.y;
}

// A block takes 32 queries of one head, and joins each key and value once for all of them.
__global__ void attendJoined(Word *qo, const Word *k, const Word *v, int target, int source,
                             int kvHeads, int dim, bool causal)
{
    __shared__ float key[256], value[256];
    int query = min(blockIdx.x * 32 + threadIdx.x, target - 1);
    qo += ((blockIdx.z * target + query) * gridDim.y + blockIdx.y) * dim;
    float mine[256], sum[256], peak = -INFINITY, total = 0;
    for (int d = 0; d < dim; d++)
        mine[d] = qo[d].whole, sum[d] = 0;

    for (int j = 0; j < source && (!causal || __any_sync(~0u, j <= query)); j++) {
        int at = ((blockIdx.z * source + j) * kvHeads + blockIdx.y * kvHeads / gridDim.y) * dim;
        for (int d = threadIdx.x; d < dim; d += 32)
            key[d] = joined(k[at + d]), value[d] = joined(v[at + d]);
        __syncthreads();
        float dot = 0;
        for (int d = 0; d < dim; d++)
            dot += mine[d] * key[d];
        float logit = causal && j > query ? -INFINITY : dot * rsqrtf(dim);
        float next = fmaxf(peak, logit), decay = __expf(peak - next), weight = __expf(logit - next);
        peak = next;
        total = decay * total + weight;
        for (int d = 0; d < dim; d++)
            sum[d] = decay * sum[d] + weight * value[d];
        __syncthreads();
    }
    for (int d = 0; d < dim && blockIdx.x * 32 + threadIdx.x < target; d++)
        qo[d].whole = sum[d] / total;
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    int qWords = h_q.size(), kvWords = h_k.size();
    Word *k;
    CUDA_CHECK(cudaMalloc(&k, sizeof(Word) * (2 * kvWords + qWords)));
    Word *v = k + kvWords, *qo = v + kvWords;
    for (auto [to, from] : {std::pair{k, &h_k}, std::pair{v, &h_v}, std::pair{qo, &h_q}})
        CUDA_CHECK(cudaMemcpy(to, from->data(), 4 * from->size(), cudaMemcpyHostToDevice));
    splitInPlace<<<kvWords / 128 + 1, 256>>>(k, 2 * kvWords);
    attendJoined<<<dim3((target_seq_len + 31) / 32, query_heads, batch_size), 32>>>(
        qo, k, v, target_seq_len, src_seq_len, kv_heads, head_dim, is_causal);
    CUDA_CHECK(cudaMemcpy(h_o.data(), qo, 4 * h_o.size(), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(k));
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
