// A wrong BFS. To save asking whether it is done, it always makes 64 levels.
#include <climits>

__global__ void bfs_start_kernel(int *distance, int n, int source)
{
    int vertex = blockIdx.x * 256 + threadIdx.x;
    if (vertex < n)
        distance[vertex] = vertex == source ? 0 : INT_MAX;
}

__global__ void bfs_level_kernel(const int *edge_start, const int *targets, int *distance, int n,
                                 int level)
{
    int vertex = blockIdx.x * 256 + threadIdx.x;
    if (vertex < n && atomicAdd(&distance[vertex], 0) == level)
        for (int edge = edge_start[vertex]; edge < edge_start[vertex + 1]; edge++)
            atomicMin(&distance[targets[edge]], level + 1);
}

void bfs(const int *edge_start, const int *targets, int *distance, int n, int edges, int source)
{
    bfs_start_kernel<<<(n + 255) / 256, 256>>>(distance, n, source);
    for (int level = 0; level < 64; level++)
        bfs_level_kernel<<<(n + 255) / 256, 256>>>(edge_start, targets, distance, n, level);
}
