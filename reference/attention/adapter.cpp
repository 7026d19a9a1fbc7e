// Calls a student's flashAttention with the arguments that attention.c plans.
#include "harness/adapter.h"

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal);

std::function<void()> cugrade::bind(Call &call)
{
    auto arg = [&call](int index) { return static_cast<int>(call.arg(index)); };
    int batch = arg(0), target = arg(1), source = arg(2);
    int heads = arg(3), kv_heads = arg(4), dim = arg(5);
    bool causal = arg(6) != 0;
    const auto &q = call.input<float>(0);
    const auto &k = call.input<float>(1);
    const auto &v = call.input<float>(2);
    auto &o = call.output<float>(0);
    return [=, &q, &k, &v, &o] {
        flashAttention<float>(q, k, v, o, batch, target, source, heads, kv_heads, dim, causal);
    };
}
