// Transposing does no arithmetic. Each element is read once and written once, 8 bytes in all, so
// the best that we can do is the speed of a copy: 256 MiB at 3 TB/s take 0.09 ms.
//
// The obvious kernel reads along rows and therefore writes down columns. Memory moves in sectors of
// 32 bytes, and such a write uses 4 of each. So we turn a tile round in shared memory, where order
// costs nothing, and both the reads and the writes of global memory run along rows.
#include "../tester/utils.h"

namespace transpose_detail
{

constexpr int TILE = 64;
constexpr int THREADS = 512;
constexpr int ROWS_AT_ONCE = THREADS / TILE;

__global__ void __launch_bounds__(THREADS)
    turn_tiles(const float *__restrict__ in, float *__restrict__ out, int rows, int cols)
{
    // With 64 floats to a row, a whole column would lie in one of the 32 banks. One more moves
    // each row on by a bank.
    __shared__ float tile[TILE][TILE + 1];

    // The grid has one dimension, because a second could count only 65,535 tiles.
    int tiles_down = (rows + TILE - 1) / TILE;
    int top = blockIdx.x % tiles_down * TILE, left = blockIdx.x / tiles_down * TILE;
    int x = threadIdx.x % TILE, first_y = threadIdx.x / TILE;

    // Unrolled, all of a thread's loads are on their way before it waits for the first.
#pragma unroll
    for (int step = 0; step < TILE; step += ROWS_AT_ONCE) {
        int y = first_y + step;
        if (top + y < rows && left + x < cols)
            tile[y][x] = in[(top + y) * cols + left + x];
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < TILE; step += ROWS_AT_ONCE) {
        int y = first_y + step;
        if (left + y < cols && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
    }
}

} // namespace transpose_detail

void transpose(const float *in, float *out, int rows, int cols)
{
    using namespace transpose_detail;
    int tiles = ((rows + TILE - 1) / TILE) * ((cols + TILE - 1) / TILE);
    turn_tiles<<<tiles, THREADS>>>(in, out, rows, cols);
    CUDA_CHECK(cudaGetLastError());
}
