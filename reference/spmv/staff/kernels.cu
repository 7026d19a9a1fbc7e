// An entry costs 8 bytes, its value and its column, and one multiply-add: 0.05 ms for 2^24 entries
// at 3 TB/s. It also costs a load from anywhere in x, which the caches have to serve.
//
// A thread for each row reads without coalescing. A warp for each row idles on short rows. Either
// way, all wait for the longest row. So we share out the entries and not the rows: each block
// multiplies an equal tile of them into shared memory, and only then asks which rows they are in.
#include "../tester/utils.h"

namespace spmv_detail
{

constexpr int THREADS = 256;
constexpr int LOADS = 8;
constexpr int TILE = THREADS * LOADS;
constexpr int MOST_ENTRIES = 1 << 28;

__device__ int first_row[MOST_ENTRIES / TILE + 1]; // the row of each tile's first entry

// Each row tells the tiles that start in it, which spares them a binary search. It also clears its
// result: an empty row gets no other, and a row in several tiles is added up there.
__global__ void prepare_rows(const int *__restrict__ row_start, float *y, int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    y[row] = 0;
    int end = row_start[row + 1];
    for (int tile = (row_start[row] + TILE - 1) / TILE; tile * TILE < end; tile++)
        first_row[tile] = row;
}

__global__ void __launch_bounds__(THREADS)
    multiply_tiles(const int *__restrict__ row_start, const int *__restrict__ columns,
                   const float *__restrict__ values, const float *__restrict__ x, float *y,
                   int rows, int entries)
{
    __shared__ float products[TILE];
    int first = blockIdx.x * TILE;
    int top = first_row[blockIdx.x];
    int bottom = blockIdx.x + 1 < gridDim.x ? first_row[blockIdx.x + 1] : rows - 1;

    // __ldcs says that we shall not read this again, which leaves the cache to x. Past the end we
    // repeat the last entry, which no row will ask for.
#pragma unroll
    for (int l = 0; l < LOADS; l++) {
        int i = l * THREADS + threadIdx.x, entry = min(first + i, entries - 1);
        products[i] = __ldcs(&values[entry]) * x[__ldcs(&columns[entry])];
    }
    __syncthreads();

    // Now a thread for each row will do: shared memory needs no coalescing, and no row is longer
    // here than the tile.
    for (int row = top + threadIdx.x; row <= bottom; row += THREADS) {
        int begin = row_start[row] - first, end = row_start[row + 1] - first;
        if (begin == end || begin == TILE)
            continue;
        float sum = 0;
        for (int i = max(begin, 0); i < min(end, TILE); i++)
            sum += products[i];
        if (begin >= 0 && end <= TILE)
            y[row] = sum;
        else
            atomicAdd(&y[row], sum);
    }
}

} // namespace spmv_detail

void spmv(const int *row_start, const int *columns, const float *values, const float *x, float *y,
          int rows, int cols, int entries)
{
    using namespace spmv_detail;
    prepare_rows<<<(rows + THREADS - 1) / THREADS, THREADS>>>(row_start, y, rows);
    multiply_tiles<<<(entries + TILE - 1) / TILE, THREADS>>>(row_start, columns, values, x, y, rows,
                                                             entries);
    CUDA_CHECK(cudaGetLastError());
}
