// Your solution. README.md has the full assignment; `make selfcheck` tests this file.
//
// Add kernels, helpers and headers of your own as you like, but keep the two signatures and the
// instantiations at the end: the grader links against them.
#include <vector>

#include "../tester/utils.h"

// Returns the k-th largest element of h_input. k counts from 1, and duplicates count separately.
// If k is 0 or greater than the number of elements, returns T(-100).
template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    // TODO: copy the input to the device, select there, and copy the answer back.
    return T(-100);
}

// Writes softmax(Q K^T / sqrt(head_dim)) V into h_o, which arrives at full size.
//
//   h_q, h_o   [batch_size, target_seq_len, query_heads, head_dim]
//   h_k, h_v   [batch_size, src_seq_len, kv_heads, head_dim]
//
// Query head h reads K/V head h / (query_heads / kv_heads). If is_causal, query i sees only the
// keys j <= i.
template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    // TODO: copy Q, K and V to the device, attend there, and copy O back.
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
