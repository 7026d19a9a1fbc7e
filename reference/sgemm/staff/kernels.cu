// Two matrices of 4096 x 4096 take 137 billion operations, which is 2 ms at 67 TFLOP/s, and they
// are only 0.07 ms of reading. The work is to bring the operands to the arithmetic often enough.
//
// A thread for each element loads 8 bytes for each multiply-add. We reuse them on two levels:
//   A block makes 128 x 128 elements from slices of A and B in shared memory. That is 1/16 of a
//   byte from global memory for each multiply-add.
//   A thread makes 8 x 8 of them in registers. Four loads of 16 bytes from shared memory then feed
//   64 multiply-adds.
// While one slice is multiplied, the next is already on its way from global memory.
#include "../tester/utils.h"

namespace sgemm_detail
{

constexpr int TILE = 128;
constexpr int SLICE = 8;
constexpr int PATCH_COLS = 8; // a thread's patch has 8 rows
constexpr int BLOCKS_EACH = 2;
constexpr int THREADS = TILE * TILE / (8 * PATCH_COLS);
constexpr int LOADS = TILE * SLICE / 4 / THREADS; // of a float4, from each of A and B

// Four elements of a row, or zeros outside the matrix, which add nothing to a product. A float4
// must start at a multiple of 16 bytes, which every row does only if the width allows it.
template <bool ALIGNED>
__device__ float4 load_four(const float *matrix, int row, int col, int rows, int cols)
{
    if (row >= rows || col >= cols)
        return {0, 0, 0, 0};
    const float *at = matrix + row * cols + col;
    if (ALIGNED)
        return *reinterpret_cast<const float4 *>(at);
    return {at[0], col + 1 < cols ? at[1] : 0, col + 2 < cols ? at[2] : 0,
            col + 3 < cols ? at[3] : 0};
}

__device__ void copy_four(float *to, const float *from)
{
    float4 four = *reinterpret_cast<const float4 *>(from);
    to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
}

template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS, BLOCKS_EACH)
    multiply_tiles(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c,
                   int m, int n, int k)
{
    // Two slices of each, so that one barrier for each step is enough. A's is kept transposed, so
    // that a thread finds its rows side by side; the padding spreads that transposing over banks.
    __shared__ __align__(16) float a_slices[2][SLICE][TILE + 4], b_slices[2][SLICE][TILE];
    int tiles_across = (n + TILE - 1) / TILE;
    int top = blockIdx.x / tiles_across * TILE, left = blockIdx.x % tiles_across * TILE;

    float4 next_a[LOADS], next_b[LOADS];
    auto fetch = [&](int depth) {
#pragma unroll
        for (int l = 0; l < LOADS; l++) {
            unsigned i = (l * THREADS + threadIdx.x) * 4;
            next_a[l] = load_four<ALIGNED>(a, top + i / SLICE, depth + i % SLICE, m, k);
            next_b[l] = load_four<ALIGNED>(b, depth + i / TILE, left + i % TILE, k, n);
        }
    };
    auto share = [&](int side) {
#pragma unroll
        for (int l = 0; l < LOADS; l++) {
            unsigned i = (l * THREADS + threadIdx.x) * 4;
            a_slices[side][i % SLICE][i / SLICE] = next_a[l].x;
            a_slices[side][i % SLICE + 1][i / SLICE] = next_a[l].y;
            a_slices[side][i % SLICE + 2][i / SLICE] = next_a[l].z;
            a_slices[side][i % SLICE + 3][i / SLICE] = next_a[l].w;
            *reinterpret_cast<float4 *>(&b_slices[side][i / TILE][i % TILE]) = next_b[l];
        }
    };

    // A warp's lanes stand 4 high and 8 wide, and a patch is made of 4 x 4 squares that lie a whole
    // warp apart. So each load of a warp covers adjacent words, without a bank conflict.
    constexpr int WARP_COLS = 8 * PATCH_COLS, WARPS_ACROSS = TILE / WARP_COLS;
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int row = warp / WARPS_ACROSS * 32 + (lane / 16 * 2 + lane % 2) * 4;
    int col = warp % WARPS_ACROSS * WARP_COLS + lane / 2 % 8 * 4;

    float sums[8][PATCH_COLS] = {}, from_a[2][8], from_b[2][PATCH_COLS];
    auto read_operands = [&](int side, int d) {
#pragma unroll
        for (int i = 0; i < 8; i += 4)
            copy_four(&from_a[d % 2][i], &a_slices[side][d][row + i * 4]);
#pragma unroll
        for (int j = 0; j < PATCH_COLS; j += 4)
            copy_four(&from_b[d % 2][j], &b_slices[side][d][col + j * 8]);
    };

    fetch(0);
    share(0);
    __syncthreads();
    read_operands(0, 0);
    for (int depth = 0, side = 0; depth < k; depth += SLICE) {
        fetch(depth + SLICE);
#pragma unroll
        for (int d = 0; d < SLICE; d++) {
            // The operands too are read one step before they are used.
            if (d == SLICE - 1) {
                share(side ^= 1);
                __syncthreads();
            }
            read_operands(side, (d + 1) % SLICE);
#pragma unroll
            for (int i = 0; i < 8; i++)
#pragma unroll
                for (int j = 0; j < PATCH_COLS; j++)
                    sums[i][j] += from_a[d % 2][i] * from_b[d % 2][j];
        }
    }

#pragma unroll
    for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < PATCH_COLS; j++) {
            int y = top + row + i / 4 * 16 + i % 4, x = left + col + j / 4 * 32 + j % 4;
            if (y < m && x < n)
                c[y * n + x] = sums[i][j];
        }
}

} // namespace sgemm_detail

void sgemm(const float *a, const float *b, float *c, int m, int n, int k)
{
    using namespace sgemm_detail;
    int tiles = ((m + TILE - 1) / TILE) * ((n + TILE - 1) / TILE);
    if (n % 4 == 0 && k % 4 == 0)
        multiply_tiles<true><<<tiles, THREADS>>>(a, b, c, m, n, k);
    else
        multiply_tiles<false><<<tiles, THREADS>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
