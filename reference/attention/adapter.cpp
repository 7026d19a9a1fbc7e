// Calls a student's flashAttention with the arguments that attention.c plans.
#include <cstdio>
#include <cstdlib>

#include <cuda_fp16.h>

#include "harness/adapter.h"

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal);

// Weak, because an assignment without cases in half asks for no such instantiation.
template <>
__attribute__((weak)) void
flashAttention<__half>(const std::vector<__half> &, const std::vector<__half> &,
                       const std::vector<__half> &, std::vector<__half> &, int, int, int, int, int,
                       int, bool);

template <typename T>
static std::function<void()> bind_as(cugrade::Call &call)
{
    auto arg = [&call](int index) { return static_cast<int>(call.arg(index)); };
    int batch = arg(0), target = arg(1), source = arg(2);
    int heads = arg(3), kv_heads = arg(4), dim = arg(5);
    bool causal = arg(6) != 0;
    const auto &q = call.input<T>(0);
    const auto &k = call.input<T>(1);
    const auto &v = call.input<T>(2);
    auto &o = call.output<T>(0);
    auto *function = &flashAttention<T>;
    return [=, &q, &k, &v, &o] {
        if (!function) {
            fputs("flashAttention<half> is not instantiated.\n", stderr);
            exit(EXIT_FAILURE);
        }
        function(q, k, v, o, batch, target, source, heads, kv_heads, dim, causal);
    };
}

std::function<void()> cugrade::bind(Call &call)
{
    return call.arg(7) ? bind_as<__half>(call) : bind_as<float>(call);
}
