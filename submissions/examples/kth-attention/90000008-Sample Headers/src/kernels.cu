// A sample submission: correct, with headers of its own and a main that the grader must ignore. It
// also assigns a new vector to h_o, as the assignment allows.
#include <algorithm>
#include <cstring>

#include "device_vector.cuh"
#include "warp_kernels.cuh"

// Builds the answer a hex digit at a time: the highest digit that k elements still reach.
template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    const int n = h_input.size();
    if (k == 0 || k > h_input.size())
        return T(-100);

    DeviceVector<T> input(h_input);
    unsigned prefix = 0;
    for (int shift = 28; shift >= 0; shift -= 4) {
        DeviceVector<unsigned> counters{std::vector<unsigned>(16)};
        tryDigits<<<std::min(n / 256 + 1, 512), 256>>>(input.get(), n, prefix, shift,
                                                       counters.get());
        std::vector<unsigned> reached = counters.download();
        unsigned digit = 15;
        while (digit > 0 && reached[digit] < k)
            digit--;
        prefix |= digit << shift;
    }

    T answer;
    unsigned bits = Order<T>::bits(prefix);
    std::memcpy(&answer, &bits, sizeof bits);
    return answer;
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    DeviceVector<T> q(h_q), k(h_k), v(h_v), o(h_o);
    Geometry geometry{target_seq_len, src_seq_len, query_heads, kv_heads, head_dim, is_causal};
    warpAttention<<<batch_size * target_seq_len * query_heads, 32>>>(q.get(), k.get(), v.get(),
                                                                     o.get(), geometry);
    h_o = o.download();
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);

int main()
{
    std::cout << "expected 5, got " << kthLargest<int>({5, 9, 9, 2}, 3) << std::endl;
}
