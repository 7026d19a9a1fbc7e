// Compaction is a scan in disguise: an element goes to the place that counts the kept ones before
// it. Flags, a scan of them and a scatter would move 26 bytes for each element when half are kept.
// One pass moves 6, which is 0.07 ms for 2^25 ints at 3 TB/s.
//
// A scan of single bits is cheap: a ballot gathers a warp's 32 flags in one word, and __popc counts
// those below a lane. Between tiles we look back, as the staff's scan does: a block posts its
// count, and adds up the posts before it until it meets one that includes all earlier tiles.
#include "../tester/utils.h"

namespace compaction_detail
{

constexpr int THREADS = 384;
constexpr int ROWS = 24; // of 32 elements, for each warp
constexpr int WARPS = THREADS / 32, TILE = THREADS * ROWS;
constexpr int MOST_ELEMENTS = 1 << 28;

// A post is 0 until it is made. It holds a count and one of these flags, in a single word so that
// no fence is needed between them.
constexpr unsigned OWN = 1u << 30, RUNNING = 1u << 31, COUNT = OWN - 1;
struct Board {
    unsigned next_tile, posts[MOST_ELEMENTS / TILE + 1];
};
__device__ Board board;

// An atomic load, which neither a register nor this multiprocessor's cache can answer.
__device__ unsigned read_post(int tile)
{
    unsigned word;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(word) : "l"(&board.posts[tile]) : "memory");
    return word;
}

// How many elements the earlier tiles keep. A warp reads 32 posts at a time, the nearest in lane 0.
__device__ int kept_before(int tile)
{
    int lane = threadIdx.x, sum = 0;
    unsigned running = 0;
    for (int other = tile - 1 - lane; !running; other -= 32) {
        unsigned word;
        do
            word = other >= 0 ? read_post(other) : RUNNING;
        while (__any_sync(~0u, !word));
        running = __ballot_sync(~0u, word & RUNNING);
        if (!running || lane < __ffs(running))
            sum += word & COUNT;
    }
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    return sum;
}

__global__ void __launch_bounds__(THREADS)
    compact_tiles(const int *__restrict__ x, int *__restrict__ kept, int *count, int n)
{
    __shared__ int tile, warp_counts[WARPS], tile_start, packed[TILE];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // With tickets in place of blockIdx, every tile that we shall wait for has started.
    if (threadIdx.x == 0)
        tile = atomicAdd(&board.next_tile, 1);
    __syncthreads();
    int first = tile * TILE + warp * ROWS * 32 + lane;

    int values[ROWS], mine = 0;
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        values[r] = first + r * 32 < n ? x[first + r * 32] : 0;
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        mine += values[r] > 0;
    for (int distance = 16; distance > 0; distance /= 2)
        mine += __shfl_xor_sync(~0u, mine, distance);
    if (lane == 0)
        warp_counts[warp] = mine;
    __syncthreads();

    int place = 0, tile_count = 0;
    for (int w = 0; w < WARPS; w++) {
        place += w < warp ? warp_counts[w] : 0;
        tile_count += warp_counts[w];
    }
    if (threadIdx.x == 0)
        atomicExch(&board.posts[tile], OWN | tile_count);

        // Packing them in shared memory first lets full warps write them, and gives the tiles
        // before us time to post.
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        unsigned keepers = __ballot_sync(~0u, values[r] > 0);
        if (values[r] > 0)
            packed[place + __popc(keepers & ((1u << lane) - 1))] = values[r];
        place += __popc(keepers);
    }
    if (warp == 0) {
        int before = kept_before(tile);
        if (lane == 0) {
            atomicExch(&board.posts[tile], RUNNING | (before + tile_count));
            tile_start = before;
            if (tile == gridDim.x - 1)
                *count = before + tile_count;
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < tile_count; i += THREADS)
        kept[tile_start + i] = packed[i];
}

} // namespace compaction_detail

void keep_positive(const int *x, int *kept, int *count, int n)
{
    using namespace compaction_detail;
    int tiles = (n + TILE - 1) / TILE;
    void *posts;
    CUDA_CHECK(cudaGetSymbolAddress(&posts, board));
    CUDA_CHECK(cudaMemsetAsync(posts, 0, (1 + tiles) * sizeof(unsigned)));
    compact_tiles<<<tiles, THREADS>>>(x, kept, count, n);
    CUDA_CHECK(cudaGetLastError());
}
