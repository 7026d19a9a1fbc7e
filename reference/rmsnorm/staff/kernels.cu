// An element is needed twice, for the sum of squares and for the result, but should be read once.
// In half it then costs 4 bytes: 0.09 ms for 2^26 elements at 3 TB/s. The weights are the same for
// every row, and stay in the cache.
//
// A block takes a row, and keeps its first 16 KiB in registers; only what lies beyond is read
// again. With elements this small it matters all the more to move 16 bytes at a time: a warp that
// loads one half for each lane asks for just 64 bytes.
#include <algorithm>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../tester/utils.h"

namespace rmsnorm_detail
{

constexpr int MOST_THREADS = 256;
constexpr int LOADS = 4; // that a thread keeps

// WIDTH elements, which are loaded and stored by one instruction.
template <typename T, int WIDTH>
struct alignas(sizeof(T) * WIDTH) Pack {
    T at[WIDTH];

    // In float: 256 squared is past the largest half, and a sum in bfloat16 has only 8 bits.
    __device__ float squares() const
    {
        float sum = 0;
        for (int i = 0; i < WIDTH; i++)
            sum += float(at[i]) * float(at[i]);
        return sum;
    }

    __device__ Pack scaled(float factor, Pack weights) const
    {
        Pack result;
        for (int i = 0; i < WIDTH; i++)
            result.at[i] = T(float(at[i]) * factor * float(weights.at[i]));
        return result;
    }
};

template <typename P>
__global__ void __launch_bounds__(MOST_THREADS)
    scale_rows(const P *__restrict__ x, const P *__restrict__ weight, P *__restrict__ y, int packs,
               int cols, float epsilon)
{
    x += blockIdx.x * packs;
    y += blockIdx.x * packs;

    P held[LOADS] = {};
#pragma unroll
    for (int l = 0; l < LOADS; l++)
        if (l * blockDim.x + threadIdx.x < packs)
            held[l] = x[l * blockDim.x + threadIdx.x];
    int beyond = LOADS * blockDim.x + threadIdx.x;

    float sum = 0;
#pragma unroll
    for (int l = 0; l < LOADS; l++)
        sum += held[l].squares();
    for (int i = beyond; i < packs; i += blockDim.x)
        sum += P(x[i]).squares();

    __shared__ float of_warp[MOST_THREADS / 32];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = sum;
    __syncthreads();
    float total = 0;
    for (int warp = 0; warp < blockDim.x / 32; warp++)
        total += of_warp[warp];
    float factor = rsqrtf(total / cols + epsilon);

#pragma unroll
    for (int l = 0; l < LOADS; l++) {
        int i = l * blockDim.x + threadIdx.x;
        if (i < packs)
            y[i] = held[l].scaled(factor, weight[i]);
    }
    for (int i = beyond; i < packs; i += blockDim.x)
        y[i] = P(x[i]).scaled(factor, weight[i]);
}

template <typename T, int WIDTH>
void launch(const T *x, const T *weight, T *y, int rows, int cols, float epsilon)
{
    using P = Pack<T, WIDTH>;
    int packs = cols / WIDTH;
    int threads = std::min(MOST_THREADS, (packs + 32 * LOADS - 1) / (32 * LOADS) * 32);
    scale_rows<<<rows, threads>>>(reinterpret_cast<const P *>(x),
                                  reinterpret_cast<const P *>(weight), reinterpret_cast<P *>(y),
                                  packs, cols, epsilon);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace rmsnorm_detail

template <typename T>
void rmsnorm(const T *x, const T *weight, T *y, int rows, int cols, float epsilon)
{
    // A load of 16 bytes must start at a multiple of 16, in every row.
    constexpr int WIDTH = 16 / sizeof(T);
    if (cols % WIDTH == 0)
        rmsnorm_detail::launch<T, WIDTH>(x, weight, y, rows, cols, epsilon);
    else
        rmsnorm_detail::launch<T, 1>(x, weight, y, rows, cols, epsilon);
}

template void rmsnorm<float>(const float *, const float *, float *, int, int, float);
template void rmsnorm<__half>(const __half *, const __half *, __half *, int, int, float);
template void rmsnorm<__nv_bfloat16>(const __nv_bfloat16 *, const __nv_bfloat16 *, __nv_bfloat16 *,
                                     int, int, float);
