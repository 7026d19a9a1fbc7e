// A merge reads and writes each element once: 8 bytes, or 0.09 ms for 2^25 of them at 3 TB/s.
//
// It looks sequential, but the first d elements of the output are the first i of a and the first
// d - i of b, and a binary search finds i: the "merge path", or co-rank. So we can cut the output
// into equal pieces, whatever the data. We cut twice: into tiles, which a block copies to shared
// memory with coalesced loads, and there into runs, which single threads merge in the usual way.
#include "../tester/utils.h"

namespace merge_detail
{

constexpr int THREADS = 256;
constexpr int RUN = 11; // odd, so that threads that write a run each are in different banks
constexpr int TILE = THREADS * RUN;
constexpr int MOST_ELEMENTS = 1 << 28;

__device__ int a_before_tile[MOST_ELEMENTS / TILE + 2];

// How many of the first d outputs come from a. On a tie a goes first, here and in the merge below,
// so the merge would be stable if the keys carried values.
__device__ int taken_from_a(const int *a, int m, const int *b, int n, int d)
{
    int low = max(0, d - n), high = min(d, m);
    while (low < high) {
        int i = (low + high) / 2;
        if (a[i] <= b[d - 1 - i])
            low = i + 1;
        else
            high = i;
    }
    return low;
}

// Some 24 loads, each waiting for the last. In a kernel of their own, all tiles wait at once.
__global__ void cut_into_tiles(const int *a, const int *b, int m, int n, int tiles)
{
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile <= tiles)
        a_before_tile[tile] = taken_from_a(a, m, b, n, min(tile * TILE, m + n));
}

__global__ void __launch_bounds__(THREADS)
    merge_tiles(const int *__restrict__ a, const int *__restrict__ b, int *__restrict__ out,
                int total)
{
    __shared__ int keys[TILE]; // the tile's part of a, then its part of b
    int first = blockIdx.x * TILE, size = min(TILE, total - first);
    int a_first = a_before_tile[blockIdx.x], a_size = a_before_tile[blockIdx.x + 1] - a_first;
    int b_first = first - a_first;

    int run[RUN];
#pragma unroll
    for (int r = 0; r < RUN; r++) {
        int i = r * THREADS + threadIdx.x;
        run[r] = i >= size ? 0 : *(i < a_size ? &a[a_first + i] : &b[b_first + i - a_size]);
    }
#pragma unroll
    for (int r = 0; r < RUN; r++)
        keys[r * THREADS + threadIdx.x] = run[r];
    __syncthreads();

    // The head of each list stays in a register, so that a step costs one load. Past the end of
    // its list a head is never used: the indices decide, since any int may be a real key.
    int d = min(int(threadIdx.x) * RUN, size);
    int i = taken_from_a(keys, a_size, keys + a_size, size - a_size, d), j = a_size + d - i;
    int head_a = keys[min(i, TILE - 1)], head_b = keys[min(j, TILE - 1)];
#pragma unroll
    for (int r = 0; r < RUN; r++) {
        bool from_a = j >= size || (i < a_size && head_a <= head_b);
        run[r] = from_a ? head_a : head_b;
        int next = keys[min(from_a ? ++i : ++j, TILE - 1)];
        head_a = from_a ? next : head_a;
        head_b = from_a ? head_b : next;
    }
    __syncthreads();

    // Back through shared memory, so that neighbouring threads write neighbouring elements.
#pragma unroll
    for (int r = 0; r < RUN; r++)
        keys[threadIdx.x * RUN + r] = run[r];
    __syncthreads();
#pragma unroll
    for (int r = 0; r < RUN; r++) {
        int at = r * THREADS + threadIdx.x;
        if (at < size)
            out[first + at] = keys[at];
    }
}

} // namespace merge_detail

void merge_sorted(const int *a, const int *b, int *out, int m, int n)
{
    using namespace merge_detail;
    int tiles = (m + n + TILE - 1) / TILE;
    cut_into_tiles<<<tiles / 64 + 1, 64>>>(a, b, m, n, tiles);
    merge_tiles<<<tiles, THREADS>>>(a, b, out, m + n);
    CUDA_CHECK(cudaGetLastError());
}
