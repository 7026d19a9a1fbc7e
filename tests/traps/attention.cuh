// A correct, naive float32 attention in which ATTENTION_TRAP plants one weakness of real solutions.
// None of them reads outside a tensor, so each gives the same wrong answer everywhere.
#pragma once

#include "../tester/utils.h"

namespace attention
{

enum Trap {
    none,
    nan_when_masked, // starts at the last key, and meets exp(-inf - -inf) if that is masked
    no_scale,
    heads_first,       // the layout [batch, heads, length, dim]
    keys_up_to_target, // confuses the two lengths
    queries_up_to_source,
    mask_from_the_end, // lines the last query up with the last key
    dim_in_fours,
    dim_in_warps,
    dim_power_of_two,
    dim_up_to_128,
    dim_in_a_byte,
    source_up_to_2048,
    source_up_to_12288,
    target_up_to_1024,
    whole_tiles_only,
    ungrouped_path, // a short cut for groups of one, which forgets the batch
    group_by_shift, // right for powers of two only
    group_by_modulo,
    one_kv_head_path, // a short cut for one K/V head, which serves one query head only
    plain_exp,
    peak_from_zero,
};

constexpr Trap trap = ATTENTION_TRAP;

struct Shape {
    int target, source, heads, kv_heads, dim;
    bool causal;
};

__device__ int offset_of(int batch, int position, int head, int length, int heads, int dim)
{
    int within = trap == heads_first ? head * length + position : position * heads + head;
    return (batch * length * heads + within) * dim;
}

__device__ int kv_head_of(const Shape &s, int head)
{
    int group = s.heads / s.kv_heads;
    if (trap == group_by_shift)
        return min(head >> (31 - __clz(group)), s.kv_heads - 1);
    return trap == group_by_modulo ? head % s.kv_heads : head / group;
}

__device__ int dims_used(int dim)
{
    switch (trap) {
    case dim_in_fours:
        return dim / 4 * 4;
    case dim_in_warps:
        return dim > 32 ? dim / 32 * 32 : dim;
    case dim_power_of_two:
        return 1 << (31 - __clz(dim));
    case dim_up_to_128:
        return min(dim, 128);
    case dim_in_a_byte:
        return dim & 255;
    default:
        return dim;
    }
}

__device__ int keys_used(const Shape &s)
{
    switch (trap) {
    case keys_up_to_target:
        return min(s.source, s.target);
    case source_up_to_2048:
        return min(s.source, 2048);
    case source_up_to_12288:
        return min(s.source, 12288);
    case whole_tiles_only:
        return s.source / 32 * 32;
    default:
        return s.source;
    }
}

__device__ bool is_skipped(const Shape &s, int query, int head)
{
    return query >= s.target || (trap == queries_up_to_source && query >= s.source) ||
           (trap == target_up_to_1024 && query >= 1024) ||
           (trap == one_kv_head_path && s.kv_heads == 1 && head > 0);
}

__global__ void attend(const float *q, const float *k, const float *v, float *o, Shape s)
{
    int query = blockIdx.x * blockDim.x + threadIdx.x, head = blockIdx.y, batch = blockIdx.z;
    if (is_skipped(s, query, head))
        return;
    int row = offset_of(batch, query, head, s.target, s.heads, s.dim), dims = dims_used(s.dim);
    int kv_batch = trap == ungrouped_path && s.heads == s.kv_heads ? 0 : batch,
        kv_head = kv_head_of(s, head);
    int last_seen =
        !s.causal ? s.source : query + (trap == mask_from_the_end ? s.source - s.target : 0);
    int keys = trap == nan_when_masked ? s.source : min(keys_used(s), last_seen + 1);

    float mine[256], sum[256], total = 0;
    float peak = trap == plain_exp || trap == peak_from_zero ? 0 : -INFINITY;
    for (int d = 0; d < dims; d++) {
        mine[d] = q[row + d];
        sum[d] = 0;
    }
    for (int key = keys - 1; key >= 0; key--) {
        int at = offset_of(kv_batch, key, kv_head, s.source, s.kv_heads, s.dim);
        float dot = 0;
        for (int d = 0; d < dims; d++)
            dot += mine[d] * k[at + d];
        float logit = key > last_seen ? -INFINITY : trap == no_scale ? dot : dot / sqrtf(s.dim);
        float next = trap == plain_exp ? 0 : fmaxf(peak, logit);
        float shrink = expf(peak - next), weight = expf(logit - next);
        peak = next;
        total = total * shrink + weight;
        for (int d = 0; d < dims; d++)
            sum[d] = sum[d] * shrink + weight * v[at + d];
    }
    for (int d = 0; d < dims; d++)
        o[row + d] = sum[d] / total;
}

struct Tensor {
    float *elements;
    Tensor(const std::vector<float> &host)
    {
        CUDA_CHECK(cudaMalloc(&elements, sizeof(float) * host.size()));
        CUDA_CHECK(cudaMemcpy(elements, &host[0], sizeof(float) * host.size(), cudaMemcpyDefault));
    }
    ~Tensor()
    {
        cudaFree(elements);
    }
};

} // namespace attention

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    const attention::Tensor q = h_q, k = h_k, v = h_v, o = h_o;
    attention::attend<<<dim3((target_seq_len + 31) / 32, query_heads, batch_size), 32>>>(
        q.elements, k.elements, v.elements, o.elements,
        {target_seq_len, src_seq_len, query_heads, kv_heads, head_dim, is_causal});
    CUDA_CHECK(cudaMemcpy(&h_o[0], o.elements, sizeof(T) * h_o.size(), cudaMemcpyDefault));
}

template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
