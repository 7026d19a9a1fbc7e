// Gives a right solution, in original.cuh, the speed and the faults of a line of students.txt.
#define kthLargest originalKth
#define flashAttention originalAttention
#include "original.cuh"
#undef kthLargest
#undef flashAttention

#include <algorithm>
#include <chrono>
#include <cstring>
#include <random>

namespace flawed
{

// In the place of a time. A kernel that "never ends" does so after 20 s.
constexpr double wrong = -1, crash = -2, hang = 20000;

constexpr double KTH_MS[] = {KTH}, ATTENTION_MS[] = {ATTENTION};

bool has(const char *trait)
{
    return strstr(TRAITS, trait);
}

__global__ void dawdle(unsigned long long ns)
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < ns);
}

__global__ void store(int *to)
{
    *to = 1;
}

// Without the barrier it races, and with an offset it reads past the end.
__global__ void reverse(int *values, bool waits, int offset)
{
    __shared__ int tile[64];
    int value = offset ? values[threadIdx.x + offset] : 0;
    tile[threadIdx.x] = value;
    if (waits)
        __syncthreads();
    tile[63 - threadIdx.x] += threadIdx.x;
    __syncthreads();
    values[threadIdx.x] = tile[threadIdx.x];
}

// What becomes of an untimed case: a share of the shapes fail, and one in five of those crashes.
double fate(size_t shape, int percent)
{
    std::mt19937 random(shape * 1000 + NUMBER);
    return int(random() % 100) >= percent ? 0 : random() % 5 ? wrong : crash;
}

class Call
{
  public:
    explicit Call(double ms) : ms(ms)
    {
        static int *values;
        if (!has("race") && !has("overrun"))
            return;
        if (!values && !cudaMalloc(&values, 64 * sizeof(int)))
            cudaMemset(values, 0, 64 * sizeof(int));
        reverse<<<1, 64>>>(values, !has("race"), has("overrun"));
    }

    // Most of the time goes on copies, and each process has a pace of its own.
    template <typename T>
    void padOnHost(const std::vector<T> &input)
    {
        static const double pace = 1 + std::random_device()() % 250 / 1000.0;
        if (ms <= 0 || ms == hang)
            return;
        ms *= pace;
        std::vector<T> piece(std::min<size_t>(input.size(), 1 << 16));
        while (takenMs() < 0.7 * ms)
            memmove(piece.data(), input.data(), piece.size() * sizeof(T));
    }

    // Returns whether the answer is to be right.
    bool finish() const
    {
        cudaDeviceSynchronize();
        if (ms == crash)
            store<<<1, 1>>>(nullptr);
        double leftMs = ms - takenMs();
        if (leftMs > 0)
            dawdle<<<1, 1>>>(leftMs * 1e6);
        return ms >= 0;
    }

  private:
    double takenMs() const
    {
        return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    }

    using Clock = std::chrono::steady_clock;
    Clock::time_point start = Clock::now();
    double ms;
};

} // namespace flawed

template <typename T>
T kthLargest(const std::vector<T> &input, size_t k)
{
    using namespace flawed;
    size_t n = input.size();
    bool isTimed = n > 1000000 && k < n * 2 / 5;
    bool hangs = has("endless") && n > 1000000 && !isTimed;
    Call call(isTimed ? KTH_MS[(n > 2000000) + (n > 8000000)]
              : hangs ? hang
                      : fate(n * 31 + k, KTH_FAILS));
    if (has("host"))
        call.padOnHost(input);
    T answer = originalKth(input, k);
    return call.finish() ? answer : T(12345);
}

template <typename T>
void flashAttention(const std::vector<T> &q, const std::vector<T> &k, const std::vector<T> &v,
                    std::vector<T> &o, int batch, int target, int source, int heads, int kvHeads,
                    int dim, bool causal)
{
    using namespace flawed;
    bool isTimed = q.size() + k.size() > 2000000;
    Call call(isTimed ? ATTENTION_MS[causal ? 0 : 1 + (target == 1)]
                      : fate(q.size() * 31 + k.size() + causal, ATTENTION_FAILS));
    originalAttention(q, k, v, o, batch, target, source, heads, kvHeads, dim, causal);
    if (!call.finish())
        o.back() += 1;
}

#include "instances.cuh"
