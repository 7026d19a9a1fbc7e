// The formula goes over a row three times: for the maximum, for the sum, and to divide. Three
// kernels would move 16 bytes for each element. A block that keeps its row in registers moves 8,
// as a copy does: 0.09 ms for 2^25 elements at 3 TB/s.
//
// Registers hold the first 4,096 elements of a row. Whatever lies beyond is read three times, the
// second and third time mostly from the L2 cache.
#include <algorithm>
#include <cmath>

#include "../tester/utils.h"

namespace softmax_detail
{

constexpr int MOST_THREADS = 256;
constexpr int HELD = 16; // elements in each thread's registers

// WIDTH elements, which are loaded and stored by one instruction.
template <int WIDTH>
struct alignas(4 * WIDTH) Pack {
    float at[WIDTH];
};

// Combines the values of all threads, and gives each the result. Two calls need two arrays, or a
// fast warp would overwrite what a slow one has yet to read.
template <typename Combine>
__device__ float across_block(float value, float *of_warp, Combine combine)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(~0u, value, distance));
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warp[0];
    for (int warp = 1; warp < blockDim.x / 32; warp++)
        value = combine(value, of_warp[warp]);
    return value;
}

template <int WIDTH>
__global__ void __launch_bounds__(MOST_THREADS)
    normalise_rows(const Pack<WIDTH> *__restrict__ x, Pack<WIDTH> *__restrict__ y, int packs)
{
    __shared__ float maxima[MOST_THREADS / 32], sums[MOST_THREADS / 32];
    x += blockIdx.x * packs;
    y += blockIdx.x * packs;

    constexpr int LOADS = HELD / WIDTH;
    Pack<WIDTH> held[LOADS];
#pragma unroll
    for (int l = 0; l < LOADS; l++) {
        for (float &value : held[l].at)
            value = -INFINITY; // changes neither the maximum nor the sum
        if (l * blockDim.x + threadIdx.x < packs)
            held[l] = x[l * blockDim.x + threadIdx.x];
    }
    int beyond = LOADS * blockDim.x + threadIdx.x;

    float most = -INFINITY;
    for (Pack<WIDTH> &pack : held)
        for (float value : pack.at)
            most = fmaxf(most, value);
    for (int i = beyond; i < packs; i += blockDim.x)
        for (float value : Pack<WIDTH>(x[i]).at)
            most = fmaxf(most, value);
    most = across_block(most, maxima, [](float a, float b) { return fmaxf(a, b); });

    // Less the maximum, no power overflows, and the largest is 1, so the sum cannot be 0.
    float sum = 0;
    for (Pack<WIDTH> &pack : held)
        for (float &value : pack.at)
            sum += value = __expf(value - most);
    for (int i = beyond; i < packs; i += blockDim.x)
        for (float value : Pack<WIDTH>(x[i]).at)
            sum += __expf(value - most);
    float factor = 1 / across_block(sum, sums, [](float a, float b) { return a + b; });

#pragma unroll
    for (int l = 0; l < LOADS; l++) {
        for (float &value : held[l].at)
            value *= factor;
        if (l * blockDim.x + threadIdx.x < packs)
            y[l * blockDim.x + threadIdx.x] = held[l];
    }
    for (int i = beyond; i < packs; i += blockDim.x) {
        Pack<WIDTH> pack = x[i];
        for (float &value : pack.at)
            value = __expf(value - most) * factor;
        y[i] = pack;
    }
}

template <int WIDTH>
void launch(const float *x, float *y, int rows, int cols)
{
    int threads = std::min(MOST_THREADS, (cols + 32 * HELD - 1) / (32 * HELD) * 32);
    normalise_rows<<<rows, threads>>>(reinterpret_cast<const Pack<WIDTH> *>(x),
                                      reinterpret_cast<Pack<WIDTH> *>(y), cols / WIDTH);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace softmax_detail

void softmax(const float *x, float *y, int rows, int cols)
{
    // A load of 16 bytes must start at a multiple of 16, and the second row starts at 4 * cols.
    if (cols % 4 == 0)
        softmax_detail::launch<4>(x, y, rows, cols);
    else
        softmax_detail::launch<1>(x, y, rows, cols);
}
