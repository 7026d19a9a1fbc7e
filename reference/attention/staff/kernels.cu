// The staff's flashAttention. Read the headers in this order:
//
//     attention_problem.cuh    shapes and layouts
//     attention_plain.cuh      the online softmax; a complete solution by itself
//     attention_split.cuh      sharing out the keys when queries are few
//     attention_decode.cuh     a single query: a problem of bandwidth
//     attention_mma.cuh        float32 accuracy from float16 tensor cores
//     attention_tiles.cuh      K and V, laid out for them
//     attention_tensor.cuh     many queries: a problem of arithmetic
//     attention_dispatch.cuh   choosing among the three kernels
//     attention_pipeline.cuh   hiding all of that behind the upload
//     attention_half.cuh       the same kernels, for tensors in half
#include <type_traits>
#include <vector>

#include "../tester/utils.h"
#include "attention_half.cuh"
#include "attention_pipeline.cuh"

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    if (head_dim > attention::MAX_DIM) {
        std::cerr << "flashAttention: head_dim is over " << attention::MAX_DIM << std::endl;
        std::exit(EXIT_FAILURE);
    }
    if (h_q.empty() || h_k.empty()) {
        h_o.assign(h_q.size(), T(0.0f));
        return;
    }
    h_o.resize(h_q.size());

    const attention::Shape shape = {batch_size, target_seq_len, src_seq_len, query_heads,
                                    kv_heads,   head_dim,       is_causal};
    // Their streams and memory serve every call.
    if constexpr (std::is_same_v<T, half>) {
        static attention::HalfSolver solver;
        solver.run(shape, h_q.data(), h_k.data(), h_v.data(), h_o.data());
    } else {
        static attention::Pipeline pipeline;
        pipeline.run({shape, h_q.data(), h_k.data(), h_v.data(), h_o.data()});
    }
}

template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
template void flashAttention<half>(const std::vector<half> &, const std::vector<half> &,
                                   const std::vector<half> &, std::vector<half> &, int, int, int,
                                   int, int, int, bool);
