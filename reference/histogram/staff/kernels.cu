// Reading 128 MiB at 3 TB/s takes 0.045 ms. To keep up, each of 132 multiprocessors must count 13
// bytes in every cycle, so here the counting is as hard as the reading.
//
// Atomics on 256 global counters would queue up, so each block counts in shared memory. There, the
// lanes of a warp still take turns when their counters lie in one bank: three or four turns for
// random bytes. We keep 32 copies of the histogram, one in each bank, and give each lane its own.
// Then no data can cause a conflict.
#include <algorithm>
#include <cstdint>

#include "../tester/utils.h"

namespace histogram_detail
{

constexpr int BINS = 256;
constexpr int THREADS = 1024;
constexpr int BLOCKS_EACH = 2; // for each multiprocessor

__global__ void __launch_bounds__(THREADS)
    count_bytes(const uint8_t *__restrict__ data, unsigned *counts, int n)
{
    __shared__ unsigned copies[BINS][32];
    int lane = threadIdx.x % 32;
    for (int bin = threadIdx.x / 32; bin < BINS; bin += THREADS / 32)
        copies[bin][lane] = 0;
    __syncthreads();

    // The block's other warps use the same copies, so the additions must still be atomic.
    int thread = blockIdx.x * THREADS + threadIdx.x;
#pragma unroll 2
    for (int i = thread; i < n / 16; i += gridDim.x * THREADS) {
        uint4 sixteen = reinterpret_cast<const uint4 *>(data)[i];
        unsigned words[] = {sixteen.x, sixteen.y, sixteen.z, sixteen.w};
#pragma unroll
        for (int byte = 0; byte < 16; byte++)
            atomicAdd(&copies[words[byte / 4] >> byte % 4 * 8 & 0xFF][lane], 1);
    }
    if (thread < n % 16)
        atomicAdd(&copies[data[n - 1 - thread]][lane], 1);
    __syncthreads();

    // A thread adds up a bin. Each starts at its own lane's copy, again to stay in its own bank.
    if (threadIdx.x < BINS) {
        unsigned sum = 0;
        for (int copy = 0; copy < 32; copy++)
            sum += copies[threadIdx.x][(lane + copy) % 32];
        atomicAdd(&counts[threadIdx.x], sum);
    }
}

} // namespace histogram_detail

void histogram(const uint8_t *data, unsigned *counts, int n)
{
    using namespace histogram_detail;
    // Clearing and adding up 32 KiB is a cost for each block, so we start no more than fit at once.
    int device, multiprocessors;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    int blocks = std::min(BLOCKS_EACH * multiprocessors, n / (16 * THREADS) + 1);
    CUDA_CHECK(cudaMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
    count_bytes<<<blocks, THREADS>>>(data, counts, n);
    CUDA_CHECK(cudaGetLastError());
}
