// Makes a whole solution, in original.cuh, slower. After each call the GPU is kept busy for
// KTH_SHARE or ATTENTION_SHARE of the time that the call took, and then until the call has taken
// KTH_MS for each 2^22 elements, or ATTENTION_MS at the first timed shape. From KTH_FAILS_FROM
// elements on, kth is wrong.
#define kthLargest originalKth
#define flashAttention originalAttention
#include "original.cuh"
#undef kthLargest
#undef flashAttention

#include <algorithm>
#include <chrono>

namespace slowed
{

__global__ void dawdle(unsigned long long ns)
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < ns);
}

struct Stopwatch {
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

    void drag(double share, double least_ms) const
    {
        cudaDeviceSynchronize();
        std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
        double ns = std::max(share * taken.count(), least_ms * 1e6 - taken.count());
        if (ns > 0)
            dawdle<<<1, 1>>>(std::min(ns, 5e9));
    }
};

} // namespace slowed

template <typename T>
T kthLargest(const std::vector<T> &input, size_t k)
{
    slowed::Stopwatch watch;
    if (input.size() >= KTH_FAILS_FROM)
        return T(0);
    T answer = originalKth(input, k);
    watch.drag(KTH_SHARE, KTH_MS * input.size() / double(1 << 22));
    return answer;
}

template <typename T>
void flashAttention(const std::vector<T> &q, const std::vector<T> &k, const std::vector<T> &v,
                    std::vector<T> &o, int batch, int target, int source, int heads, int kvHeads,
                    int dim, bool causal)
{
    slowed::Stopwatch watch;
    originalAttention(q, k, v, o, batch, target, source, heads, kvHeads, dim, causal);
    watch.drag(ATTENTION_SHARE, ATTENTION_MS * double(q.size()) * source / double(1ull << 31));
}

#include "instances.cuh"
