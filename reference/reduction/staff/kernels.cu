// A sum reads 4 bytes for each addition, and a GPU can add ten times faster than it can read. So
// only the reading matters: 256 MiB at 3 TB/s take 0.09 ms.
//
// A load takes some 600 ns. To draw 3 TB/s, about 2 MB must therefore be on their way at any
// moment, which is more than one float for each resident thread. Hence loads of 16 bytes, several
// to a thread. The tree of additions comes only after that, once for each block.
#include "../tester/utils.h"

namespace reduction_detail
{

constexpr int THREADS = 256;
constexpr int LOADS = 8;
constexpr int TILE = THREADS * LOADS * 4;

template <typename T>
struct alignas(16) Four {
    T a, b, c, d;
};

// The lanes of a warp read each other's registers, with no shared memory and no barrier.
template <typename T>
__device__ T warp_sum(T value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

template <typename T>
__global__ void __launch_bounds__(THREADS) add_tiles(const T *__restrict__ x, T *sum, int n)
{
    int first = blockIdx.x * TILE;
    T mine = 0;
    if (first + TILE <= n) {
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            Four<T> four = reinterpret_cast<const Four<T> *>(x + first)[i * THREADS + threadIdx.x];
            mine += (four.a + four.b) + (four.c + four.d);
        }
    } else { // only the last tile can be short, so only it pays for checking
        for (int i = first + threadIdx.x; i < n; i += THREADS)
            mine += x[i];
    }

    __shared__ T of_warp[THREADS / 32];
    mine = warp_sum(mine);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = mine;
    __syncthreads();
    if (threadIdx.x < 32) {
        T total = warp_sum(threadIdx.x < THREADS / 32 ? of_warp[threadIdx.x] : 0);
        // One atomic for 32 KiB is lost in the noise. The blocks come in any order, so a float
        // sum may differ in its last bits from run to run.
        if (threadIdx.x == 0)
            atomicAdd(sum, total);
    }
}

} // namespace reduction_detail

template <typename T>
void reduce_sum(const T *x, T *sum, int n)
{
    using namespace reduction_detail;
    CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(T)));
    add_tiles<<<(n + TILE - 1) / TILE, THREADS>>>(x, sum, n);
    CUDA_CHECK(cudaGetLastError());
}

template void reduce_sum<int>(const int *, int *, int);
template void reduce_sum<float>(const float *, float *, int);
