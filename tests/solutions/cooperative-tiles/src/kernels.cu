// Correct. Cooperative groups: kth settles two bits a round with tile votes, and attention gives
// each row a tile of eight threads.
#include <cooperative_groups.h>

#include <cstring>

#include "../tester/utils.h"

namespace cg = cooperative_groups;

// A key is the bits, with all or only the sign flipped so that keys rise with the values.
__host__ __device__ unsigned flipFor(bool negativeFloat)
{
    return negativeFloat ? ~0u : 1u << 31;
}

__global__ void countDigits(const unsigned *bits, unsigned n, bool isFloat,
                            unsigned long long prefix, int shift, unsigned *counts)
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, word = i < n ? bits[i] : 0;
    unsigned long long key = word ^ flipFor(isFloat && word >> 31);
    bool alive = i < n && key >> (shift + 2) == prefix;
    if (!warp.any(alive))
        return;
    unsigned digit = alive ? key >> shift & 3 : 4, peers = warp.match_any(digit);
    if (alive && warp.thread_rank() == __ffs(peers) - 1)
        atomicAdd(counts + digit, __popc(peers));
}

template <typename T>
static T *mirror(const T *host, size_t count)
{
    T *device;
    CUDA_CHECK(cudaMalloc(&device, sizeof(T) * count));
    CUDA_CHECK(cudaMemcpy(device, host, sizeof(T) * count, cudaMemcpyHostToDevice));
    return device;
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    const bool isFloat = std::is_floating_point<T>::value;
    unsigned n = h_input.size(), counts[4] = {}, prefix = 0;
    if (k == 0 || k > n)
        return T(-100);
    unsigned *bits = mirror(reinterpret_cast<const unsigned *>(h_input.data()), n),
             *tally = mirror(counts, 4);
    for (int shift = 30; shift >= 0; shift -= 2) {
        countDigits<<<(n + 255) / 256, 256>>>(bits, n, isFloat, prefix, shift, tally);
        CUDA_CHECK(cudaMemcpy(counts, tally, sizeof counts, cudaMemcpyDeviceToHost));
        CUDA_CHECK(cudaMemset(tally, 0, sizeof counts));
        int digit = 3;
        while (digit > 0 && counts[digit] < k)
            k -= counts[digit--];
        prefix = prefix * 4 + digit;
    }
    cudaFree(bits);
    cudaFree(tally);

    T answer;
    prefix ^= flipFor(isFloat && !(prefix >> 31));
    std::memcpy(&answer, &prefix, sizeof answer);
    return answer;
}

// Tiles of one warp leave the loop at different keys, so each must shuffle within its own mask.
__global__ void attendByTile(float *qo, const float *k, const float *v, int rows, int target,
                             int source, int heads, int kvHeads, int dim, bool causal)
{
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    int row = blockIdx.x * tile.meta_group_size() + tile.meta_group_rank();
    if (row >= rows)
        return;
    int token = row / heads, last = causal ? min(token % target, source - 1) : source - 1;
    int at = (token / target * source * kvHeads + row % heads / (heads / kvHeads)) * dim;
    qo += row * dim;

    float sum[32] = {}, peak = -INFINITY, total = 0;
    for (int key = 0; key <= last; key++, at += kvHeads * dim) {
        float logit = 0;
#pragma unroll 1
        for (int d = tile.thread_rank(); d < dim; d += 8)
            logit += qo[d] * k[at + d];
        for (int step = 1; step < 8; step *= 2)
            logit += tile.shfl_xor(logit, step);
        logit *= 1.442695041f * rsqrtf(dim); // In base 2, for exp2f.
        float shrink = exp2f(fminf(peak - logit, 0)), weight = exp2f(fminf(logit - peak, 0));
        peak = fmaxf(peak, logit);
        total = fmaf(total, shrink, weight);
#pragma unroll 1
        for (unsigned d = tile.thread_rank(); d < dim; d += 8)
            sum[d / 8] = fmaf(sum[d / 8], shrink, weight * v[at + d]);
    }
    tile.sync();
    for (int d = tile.thread_rank(); d < dim; d += 8)
        qo[d] = sum[d / 8] * __frcp_rn(total);
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    T *qo = mirror(h_q.data(), h_q.size());
    T *k = mirror(h_k.data(), h_k.size()), *v = mirror(h_v.data(), h_v.size());
    int rows = h_q.size() / head_dim;
    attendByTile<<<(rows + 15) / 16, 128>>>(qo, k, v, rows, target_seq_len, src_seq_len,
                                            query_heads, kv_heads, head_dim, is_causal);
    CUDA_CHECK(cudaMemcpy(h_o.data(), qo, sizeof(T) * h_o.size(), cudaMemcpyDeviceToHost));
    cudaFree(qo);
    cudaFree(k);
    cudaFree(v);
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
