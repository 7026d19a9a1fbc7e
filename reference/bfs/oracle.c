#include "declared.h"

#include <limits.h>

static int64_t below(uint64_t seed, int64_t index, int64_t limit)
{
    return (int64_t)((random_bits(seed, index) >> 32) * limit >> 32);
}

static int64_t start_of(int64_t vertex, int64_t n, int64_t degree, int64_t source, int graph,
                        uint64_t seed)
{
    if (graph == HUB)
        return vertex * degree / 2 + (vertex > source ? n * degree - n * degree / 2 : 0);
    /* The source keeps its full share, so that the search does not end there. */
    bool is_fixed = vertex == 0 || vertex == n || vertex == source || graph == CHAIN;
    return vertex * degree + (is_fixed ? 0 : below(seed, vertex, degree + 1));
}

PREPARE_FOR(vertex, n)
{
    int64_t begin = start_of(vertex, n, degree, source, graph, seed);
    int64_t end = start_of(vertex + 1, n, degree, source, graph, seed);
    edge_start[vertex + 1] = (int)end;
    for (int64_t edge = begin; edge < end; edge++) {
        int64_t target = below(~seed, edge, graph == CHAIN ? vertex + 1 : n);
        if (graph == CHAIN && edge == begin)
            target = MIN(vertex + 1 + below(seed, edge, 2), n - 1);
        targets[edge] = (int)(target - (graph != CHAIN && target % 16 == 15));
    }
}

ORACLE
{
    int *queue = malloc(n * sizeof *queue), queued = 1;
    if (!queue)
        abort();
    for (int64_t vertex = 0; vertex < n; vertex++)
        distance[vertex] = vertex == source ? 0 : INT_MAX;
    queue[0] = (int)source;
    for (int next = 0; next < queued; next++) {
        int vertex = queue[next];
        for (int edge = edge_start[vertex]; edge < edge_start[vertex + 1]; edge++)
            if (distance[targets[edge]] == INT_MAX) {
                distance[targets[edge]] = distance[vertex] + 1;
                queue[queued++] = targets[edge];
            }
    }
    free(queue);
}
