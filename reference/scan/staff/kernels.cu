// A scan must read and write each element once: 8 bytes, or 0.09 ms for 2^25 ints at 3 TB/s. The
// textbook's three kernels (scan the tiles, scan their sums, add those back) move 16.
//
// This is the single pass of Merrill and Garland, "decoupled look-back". A block posts the sum of
// its tile as soon as it has it. It then adds up the posts of the tiles before, back to the nearest
// that knows its running sum already, and posts its own running sum. Meanwhile the tile waits in
// registers.
#include "../tester/utils.h"

namespace scan_detail
{

constexpr int THREADS = 256;
constexpr int ROWS = 8; // of 128 elements for each warp: an int4 for each lane
constexpr int WARPS = THREADS / 32, TILE = WARPS * ROWS * 128;
constexpr int MOST_ELEMENTS = 1 << 28;

// What a tile has told the others. The state and the number share one word, so that nobody can see
// one without the other, and no fence is needed.
enum State { SILENT, OWN_SUM, RUNNING_SUM };
struct Board {
    unsigned long long next_tile, posts[MOST_ELEMENTS / TILE + 1];
};
__device__ Board board;

__device__ void post(int tile, State state, int sum)
{
    atomicExch(&board.posts[tile], (unsigned long long)state << 32 | unsigned(sum));
}

// An atomic load. A plain one might be kept in a register or in this multiprocessor's cache.
__device__ unsigned long long read_post(int tile)
{
    unsigned long long word;
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(&board.posts[tile]) : "memory");
    return word;
}

// The sum of this lane's value and those of the lanes below it.
__device__ int warp_scan(int value)
{
    for (int distance = 1; distance < 32; distance *= 2) {
        int below = __shfl_up_sync(~0u, value, distance);
        if (threadIdx.x % 32 >= distance)
            value += below;
    }
    return value;
}

__device__ int last_lane(int value)
{
    return __shfl_sync(~0u, value, 31);
}

// The sum of all tiles before this one. A warp reads 32 posts at a time, the nearest in lane 0.
__device__ int look_back(int tile, int own_sum)
{
    int lane = threadIdx.x, before = 0;
    if (lane == 0)
        post(tile, OWN_SUM, own_sum);
    unsigned running = 0;
    for (int other = tile - 1 - lane; !running; other -= 32) {
        unsigned long long word;
        do
            word = other >= 0 ? read_post(other) : (unsigned long long)RUNNING_SUM << 32;
        while (__any_sync(~0u, word >> 32 == SILENT));
        running = __ballot_sync(~0u, word >> 32 == RUNNING_SUM);
        before += __shfl_sync(~0u, warp_scan(int(word)), running ? __ffs(running) - 1 : 31);
    }
    if (lane == 0)
        post(tile, RUNNING_SUM, before + own_sum);
    return before;
}

__device__ int4 load_four(const int *x, int i, int n)
{
    if (i + 4 <= n)
        return *reinterpret_cast<const int4 *>(x + i);
    return {i < n ? x[i] : 0, i + 1 < n ? x[i + 1] : 0, i + 2 < n ? x[i + 2] : 0, 0};
}

__device__ void store_four(int *y, int i, int n, int4 four)
{
    if (i + 4 <= n) {
        *reinterpret_cast<int4 *>(y + i) = four;
        return;
    }
    if (i < n)
        y[i] = four.x;
    if (i + 1 < n)
        y[i + 1] = four.y;
    if (i + 2 < n)
        y[i + 2] = four.z;
}

__global__ void __launch_bounds__(THREADS)
    scan_tiles(const int *__restrict__ x, int *__restrict__ y, int n)
{
    __shared__ int tile, warp_sums[WARPS], before_warp[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // Blocks need not start in the order of blockIdx, and one that waited for a block that has no
    // place to run would wait for ever. With tickets, every earlier tile has started.
    if (threadIdx.x == 0)
        tile = atomicAdd(&board.next_tile, 1);
    __syncthreads();
    int first = tile * TILE + warp * ROWS * 128 + lane * 4;

    int4 rows[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        rows[r] = load_four(x, first + r * 128, n);

    int warp_sum = 0;
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        int4 in = rows[r];
        int own = in.x + in.y + in.z + in.w, through = warp_scan(own);
        int start = warp_sum + through - own;
        rows[r] = {start, start + in.x, start + in.x + in.y, start + in.x + in.y + in.z};
        warp_sum += last_lane(through);
    }
    if (lane == 0)
        warp_sums[warp] = warp_sum;
    __syncthreads();

    if (warp == 0) {
        int own = lane < WARPS ? warp_sums[lane] : 0, through = warp_scan(own);
        int before_tile = look_back(tile, last_lane(through));
        if (lane < WARPS)
            before_warp[lane] = before_tile + through - own;
    }
    __syncthreads();

    int before = before_warp[warp];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        int4 out = rows[r];
        store_four(y, first + r * 128, n,
                   {before + out.x, before + out.y, before + out.z, before + out.w});
    }
}

} // namespace scan_detail

void exclusive_scan(const int *x, int *y, int n)
{
    using namespace scan_detail;
    int tiles = (n + TILE - 1) / TILE;
    void *posts;
    CUDA_CHECK(cudaGetSymbolAddress(&posts, board));
    CUDA_CHECK(cudaMemsetAsync(posts, 0, (1 + tiles) * sizeof(unsigned long long)));
    scan_tiles<<<tiles, THREADS>>>(x, y, n);
    CUDA_CHECK(cudaGetLastError());
}
