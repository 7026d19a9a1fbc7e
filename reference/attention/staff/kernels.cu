// The staff's flashAttention.
#include <vector>

#include "../tester/utils.h"
#include "attention_plain.cuh"

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    h_o.resize(h_q.size());
    if (h_q.empty())
        return;
    const size_t q_bytes = h_q.size() * sizeof(T), kv_bytes = h_k.size() * sizeof(T);
    T *q;
    CUDA_CHECK(cudaMalloc(&q, 2 * (q_bytes + kv_bytes)));
    T *k = q + h_q.size(), *v = k + h_k.size(), *o = v + h_v.size();
    CUDA_CHECK(cudaMemcpy(q, h_q.data(), q_bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(k, h_k.data(), kv_bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(v, h_v.data(), kv_bytes, cudaMemcpyHostToDevice));
    const attention::Shape shape{batch_size, target_seq_len, src_seq_len, query_heads,
                                 kv_heads,   head_dim,       is_causal};
    attention::plain::launch({shape, q, k, v, o}, nullptr);
    CUDA_CHECK(cudaMemcpy(h_o.data(), o, q_bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(q));
}

template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
