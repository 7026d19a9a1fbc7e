// Each element of the matrix is used once, for one multiply-add, so no tiling can save a byte: 256
// MiB at 3 TB/s take 0.09 ms. The vector is small, and the caches keep it without our help.
//
// With a thread for each row, a warp would read 32 places that lie a row apart. So a block shares a
// row, reads it 16 bytes to a thread, and adds up its threads' sums at the end.
#include "../tester/utils.h"

namespace gemv_detail
{

constexpr int THREADS = 256;

__device__ float dot(float a, float x)
{
    return a * x;
}

__device__ float dot(float4 a, float4 x)
{
    return a.x * x.x + a.y * x.y + a.z * x.z + a.w * x.w;
}

// TEAM threads share a row of `width` Packs: a whole block, or a warp if the rows are short.
template <typename Pack, int TEAM>
__global__ void __launch_bounds__(THREADS)
    multiply_rows(const Pack *__restrict__ a, const Pack *__restrict__ x, float *y, int rows,
                  int width)
{
    int row = blockIdx.x * (THREADS / TEAM) + threadIdx.x / TEAM, member = threadIdx.x % TEAM;
    if (row >= rows)
        return; // a whole team leaves, so nobody is missed below

    float sum = 0;
#pragma unroll 4
    for (int i = member; i < width; i += TEAM)
        sum += dot(a[row * width + i], x[i]);
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);

    if (TEAM > 32) {
        __shared__ float of_warp[THREADS / 32];
        if (member % 32 == 0)
            of_warp[member / 32] = sum;
        __syncthreads();
        for (int warp = 1; warp < TEAM / 32; warp++)
            sum += of_warp[warp];
    }
    if (member == 0)
        y[row] = sum;
}

template <typename Pack>
void launch(const float *a, const float *x, float *y, int rows, int width)
{
    auto *a_packs = reinterpret_cast<const Pack *>(a), *x_packs = reinterpret_cast<const Pack *>(x);
    constexpr int WARPS = THREADS / 32;
    if (width >= 4 * THREADS)
        multiply_rows<Pack, THREADS><<<rows, THREADS>>>(a_packs, x_packs, y, rows, width);
    else
        multiply_rows<Pack, 32>
            <<<(rows + WARPS - 1) / WARPS, THREADS>>>(a_packs, x_packs, y, rows, width);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace gemv_detail

void gemv(const float *a, const float *x, float *y, int rows, int cols)
{
    // A float4 must start at a multiple of 16 bytes, and the second row starts at 4 * cols.
    if (cols % 4 == 0)
        gemv_detail::launch<float4>(a, x, y, rows, cols / 4);
    else
        gemv_detail::launch<float>(a, x, y, rows, cols);
}
