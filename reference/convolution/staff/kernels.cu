// With a 7 x 7 filter, a pixel costs 8 bytes and 49 multiply-adds. For 2^25 pixels that is 0.09 ms
// at 3 TB/s, and 0.05 ms at 67 TFLOP/s. Both count, and there is no time for a load beside each
// multiply-add, not even from shared memory. So:
//   A block copies its tile to shared memory once, with a rim (the "halo") of neighbours and zeros.
//   A thread makes 4 x 4 pixels, so that a value that it has read serves up to 16 of them.
//   The radius is a template parameter. The loops then unroll, and each weight is an operand
//   straight from constant memory.
#include "../tester/utils.h"

namespace convolution_detail
{

constexpr int HALO = 4; // the largest radius, and a whole float4
constexpr int PATCH_ROWS = 4;
constexpr int WARPS = 4;
constexpr int THREADS = WARPS * 32, TILE_ROWS = WARPS * PATCH_ROWS, TILE_COLS = 32 * 4;

__constant__ float weights[(2 * HALO + 1) * (2 * HALO + 1)];

// Four pixels from a column that is a multiple of 4, with zeros outside the image.
template <bool ALIGNED>
__device__ float4 load_four(const float *image, int y, int x, int height, int width)
{
    if (y < 0 || y >= height || x < 0 || x >= width)
        return {0, 0, 0, 0};
    const float *at = image + y * width + x;
    if (ALIGNED)
        return *reinterpret_cast<const float4 *>(at);
    return {at[0], x + 1 < width ? at[1] : 0, x + 2 < width ? at[2] : 0, x + 3 < width ? at[3] : 0};
}

template <int RADIUS, bool ALIGNED>
__global__ void __launch_bounds__(THREADS)
    filter_tiles(const float *__restrict__ image, float *__restrict__ out, int height, int width)
{
    constexpr int SIDE = 2 * RADIUS + 1;
    constexpr int ROWS = TILE_ROWS + 2 * RADIUS, FOURS = (TILE_COLS + 2 * HALO) / 4;
    __shared__ float4 tile[ROWS * FOURS];
    int tiles_across = (width + TILE_COLS - 1) / TILE_COLS;
    int top = blockIdx.x / tiles_across * TILE_ROWS, left = blockIdx.x % tiles_across * TILE_COLS;

    // All loads first, so that they are on their way together.
    constexpr int LOADS = (ROWS * FOURS + THREADS - 1) / THREADS;
    float4 loaded[LOADS];
#pragma unroll
    for (int l = 0; l < LOADS; l++) {
        unsigned i = min(l * THREADS + threadIdx.x, ROWS * FOURS - 1);
        loaded[l] = load_four<ALIGNED>(image, top - RADIUS + i / FOURS, left - HALO + i % FOURS * 4,
                                       height, width);
    }
#pragma unroll
    for (int l = 0; l < LOADS; l++)
        if (l * THREADS + threadIdx.x < ROWS * FOURS)
            tile[l * THREADS + threadIdx.x] = loaded[l];
    __syncthreads();

    int lane = threadIdx.x % 32, patch_top = threadIdx.x / 32 * PATCH_ROWS;
    float sums[PATCH_ROWS][4] = {};
#pragma unroll
    for (int row = 0; row < PATCH_ROWS + 2 * RADIUS; row++) {
        const float4 *at = &tile[(patch_top + row) * FOURS + lane];
        float4 l = at[0], m = at[1], r = at[2];
        float line[] = {l.x, l.y, l.z, l.w, m.x, m.y, m.z, m.w, r.x, r.y, r.z, r.w};
#pragma unroll
        for (int y = 0; y < PATCH_ROWS; y++) {
            if (row < y || row - y >= SIDE)
                continue;
#pragma unroll
            for (int j = 0; j < SIDE; j++)
#pragma unroll
                for (int x = 0; x < 4; x++)
                    sums[y][x] += weights[(row - y) * SIDE + j] * line[HALO - RADIUS + x + j];
        }
    }

    int x = left + lane * 4;
#pragma unroll
    for (int row = 0; row < PATCH_ROWS; row++) {
        int y = top + patch_top + row;
        if (y >= height || x >= width)
            return;
        const float *four = sums[row];
        if (ALIGNED)
            *reinterpret_cast<float4 *>(&out[y * width + x]) = {four[0], four[1], four[2], four[3]};
        else
            for (int i = 0; i < 4; i++)
                if (x + i < width)
                    out[y * width + x + i] = four[i];
    }
}

template <int RADIUS>
void launch(const float *image, float *out, int height, int width)
{
    int tiles = ((height + TILE_ROWS - 1) / TILE_ROWS) * ((width + TILE_COLS - 1) / TILE_COLS);
    if (width % 4 == 0)
        filter_tiles<RADIUS, true><<<tiles, THREADS>>>(image, out, height, width);
    else
        filter_tiles<RADIUS, false><<<tiles, THREADS>>>(image, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace convolution_detail

void convolve(const float *image, const float *filter, float *out, int height, int width,
              int radius)
{
    using namespace convolution_detail;
    int side = 2 * radius + 1;
    CUDA_CHECK(cudaMemcpyToSymbolAsync(weights, filter, side * side * sizeof(float), 0,
                                       cudaMemcpyDeviceToDevice));
    const decltype(&launch<1>) by_radius[] = {launch<1>, launch<2>, launch<3>, launch<4>};
    by_radius[radius - 1](image, out, height, width);
}
