// The toolkit's own kernels and primitives, which use every trick that a check might mistake.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/atomic>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "corpus.cuh"

// Several tiles, and a ragged last one.
constexpr int N = 20011;

static thrust::device_vector<int> scrambled()
{
    std::vector<int> values(N);
    for (int i = 0; i < N; i++)
        values[i] = i * 7919 % N;
    return {values.begin(), values.end()};
}

template <class Call>
static void with_workspace(Call call)
{
    void *workspace = nullptr;
    size_t bytes = 0;
    call(workspace, bytes);
    cudaMalloc(&workspace, bytes);
    call(workspace, bytes);
    cudaFree(workspace);
}

RIGHT(cub_radix_sort)
{
    thrust::device_vector<int> keys = scrambled(), sorted(N);
    for (int n : {100, N})
        with_workspace([&](void *workspace, size_t &bytes) {
            cub::DeviceRadixSort::SortKeys(workspace, bytes, keys.data().get(), sorted.data().get(),
                                           n);
        });
    EXPECT(sorted[N - 1] == N - 1);
}

RIGHT(cub_histogram)
{
    thrust::device_vector<int> values = scrambled(), counts(10);
    with_workspace([&](void *workspace, size_t &bytes) {
        cub::DeviceHistogram::HistogramEven(workspace, bytes, values.data().get(),
                                            counts.data().get(), 11, 0, 20000, N);
    });
    EXPECT(counts[9] == 2000);
}

RIGHT(thrust_merge_sort)
{
    thrust::device_vector<int> keys = scrambled();
    thrust::sort(keys.begin(), keys.end(), [] __device__(int a, int b) { return a > b; });
    EXPECT(keys[0] == N - 1);
}

RIGHT(thrust_scan)
{
    thrust::device_vector<int> values = scrambled();
    thrust::inclusive_scan(values.begin(), values.end(), values.begin());
    EXPECT(values[N - 1] == N * (N / 2));
}

RIGHT(thrust_reduce)
{
    thrust::device_vector<int> values = scrambled();
    EXPECT(thrust::reduce(values.begin(), values.end()) == N * (N / 2));
    EXPECT(thrust::reduce(values.begin(), values.begin() + 3) == 3 * 7919);
}

RIGHT(thrust_compaction)
{
    thrust::device_vector<int> values = scrambled(), odd(N);
    auto end = thrust::copy_if(values.begin(), values.end(), odd.begin(),
                               [] __device__(int value) { return value % 2 == 1; });
    EXPECT(end - odd.begin() == N / 2);
}

__global__ void pass_down_the_grid(int *values, int *turn, cuda::memory_order order)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> whose(*turn);
    while (whose.load(cuda::memory_order_acquire) != blockIdx.x) {
    }
    values[blockIdx.x + 1] = values[blockIdx.x] + 1; // relaxed_store
    whose.store(blockIdx.x + 1, order);
}

static int passed_down(cuda::memory_order order)
{
    Array<> values(5);
    pass_down_the_grid<<<4, 1>>>(values, Array<>(1), order);
    return values.at(4);
}

// clang-format off
WRONG(relaxed_store, race, "no barrier orders blocks") { passed_down(cuda::memory_order_relaxed); }
RIGHT(release_and_acquire) { EXPECT(passed_down(cuda::memory_order_release) == 4); }
// clang-format on
