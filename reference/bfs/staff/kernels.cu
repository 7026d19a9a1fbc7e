// The search goes level by level. The frontier is a queue of the vertices that the last level
// found, so that each edge is followed once. 2^24 edges are only 0.02 ms of reading at 3 TB/s, but
// each leads to some other place in `distance`, and costs a 32-byte sector of the L2 cache. Those
// 512 MiB, and the wait between levels, are what takes the time.
//
//   Several lanes share a vertex, so that they read its edges side by side.
//   An atomic decides who found a vertex first. Only that thread queues it, so n places suffice.
//   A block gathers its finds in shared memory, and takes their places in the queue all at once.
//   The frontier's size stays on the GPU, and the host asks for it only now and then.
#include <algorithm>
#include <climits>

#include "../tester/utils.h"

namespace bfs_detail
{

constexpr int THREADS = 256;
constexpr int TEAM = 16; // lanes for each vertex
constexpr int MOST_BLOCKS = 1024;
constexpr int GATHERED = 2048;
constexpr int LEVELS_AT_ONCE = 10;

// Level l reads sizes[l % 3], counts into the next, and clears the third for the level after it.
__device__ int sizes[3];

__global__ void start(int *distance, int *frontier, int n, int source)
{
    int vertex = blockIdx.x * THREADS + threadIdx.x;
    if (vertex < n)
        distance[vertex] = vertex == source ? 0 : INT_MAX;
    if (vertex == 0)
        frontier[0] = source, sizes[0] = 1, sizes[1] = 0;
}

// Most edges lead to a vertex that is known, and a load finds that out more cheaply than an
// atomicMin. It is an atomic load, because other threads may be writing there.
__device__ bool is_first_to_reach(int *distance, int level)
{
    int known;
    asm volatile("ld.relaxed.gpu.s32 %0, [%1];" : "=r"(known) : "l"(distance));
    return known == INT_MAX && atomicMin(distance, level) == INT_MAX;
}

__global__ void __launch_bounds__(THREADS)
    expand(const int *__restrict__ edge_start, const int *__restrict__ targets, int *distance,
           const int *__restrict__ frontier, int *__restrict__ next, int level)
{
    __shared__ int gathered[GATHERED], found, first_place;
    constexpr int TEAMS = THREADS / TEAM;
    int size = sizes[level % 3], *next_size = &sizes[(level + 1) % 3];
    if (blockIdx.x == 0 && threadIdx.x == 0)
        sizes[(level + 2) % 3] = 0;
    if (blockIdx.x * TEAMS >= size)
        return;
    if (threadIdx.x == 0)
        found = 0;
    __syncthreads();

    for (int i = blockIdx.x * TEAMS + threadIdx.x / TEAM; i < size; i += gridDim.x * TEAMS) {
        int vertex = frontier[i], end = edge_start[vertex + 1];
        for (int edge = edge_start[vertex] + threadIdx.x % TEAM; edge < end; edge += TEAM) {
            int target = targets[edge];
            if (!is_first_to_reach(&distance[target], level + 1))
                continue;
            int place = atomicAdd(&found, 1);
            if (place < GATHERED)
                gathered[place] = target;
            else
                next[atomicAdd(next_size, 1)] = target;
        }
    }
    __syncthreads();

    int count = min(found, GATHERED);
    if (threadIdx.x == 0)
        first_place = atomicAdd(next_size, count);
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += THREADS)
        next[first_place + i] = gathered[i];
}

} // namespace bfs_detail

void bfs(const int *edge_start, const int *targets, int *distance, int n, int edges, int source)
{
    using namespace bfs_detail;
    static int *queues, capacity; // kept from call to call, because allocating takes long
    if (n > capacity) {
        CUDA_CHECK(cudaFree(queues));
        CUDA_CHECK(cudaMalloc(&queues, 2 * sizeof(int) * (capacity = n)));
    }

    int blocks = (n + THREADS - 1) / THREADS;
    start<<<blocks, THREADS>>>(distance, queues, n, source);
    // A launch with an empty frontier does nothing, and costs less than asking after each level.
    for (int level = 0, size = 1; size > 0;) {
        for (int i = 0; i < LEVELS_AT_ONCE; i++, level++)
            expand<<<std::min(blocks, MOST_BLOCKS), THREADS>>>(edge_start, targets, distance,
                                                               queues + level % 2 * n,
                                                               queues + (level + 1) % 2 * n, level);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaMemcpyFromSymbol(&size, sizes, sizeof size, level % 3 * sizeof size));
    }
}
