/* Making graphs, and the calls that build one node by node. */
#include "emulator/runtime/graph.h"

#include "emulator/runtime/copy.h"

struct graph *graph_create(void)
{
    struct pool pool = {0};
    struct graph *graph = pool_take(&pool, sizeof *graph);
    *graph = (struct graph){.pool = pool, .users = 1};
    return graph;
}

void graph_release(struct graph *graph)
{
    if (--graph->users)
        return;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct node *node = graph->nodes.items[i];
        handle_destroy(node->handle, HANDLE_NODE);
        if (node->work.dispose)
            node->work.dispose(node->work.data);
    }
    if (graph->original)
        graph_release(graph->original);
    pool_free(&(struct pool){graph->pool.chunks, NULL, 0});
}

struct work work_kept(struct pool *pool, struct work work)
{
    if (work.bytes)
        work.data = memcpy(pool_take(pool, work.bytes), work.data, work.bytes);
    return work;
}

bool node_depend(struct node *node, struct node *dependency)
{
    for (size_t i = 0; i < node->dependencies.count; i++)
        if (node->dependencies.items[i] == dependency)
            return false;
    *LIST_ADD(&node->graph->pool, node->dependencies) = dependency;
    return true;
}

struct node *graph_add(struct graph *graph, struct work work, struct node *const *dependencies,
                       size_t count)
{
    struct node *node = pool_take(&graph->pool, sizeof *node);
    *node = (struct node){.handle = handle_create(HANDLE_NODE, node),
                          .graph = graph,
                          .number = graph->nodes.count,
                          .work = work_kept(&graph->pool, work)};
    *LIST_ADD(&graph->pool, graph->nodes) = node;
    for (size_t i = 0; i < count; i++)
        node_depend(node, dependencies[i]);
    return node;
}

static struct node *node_of(const struct graph *graph, const void *handle)
{
    struct node *node = handle_find(handle, HANDLE_NODE);
    return node && node->graph == graph ? node : NULL;
}

/* How every call that adds a node begins. */
struct placement {
    void **out;
    const void *graph;
    void *const *dependencies;
    size_t count;
};

static enum status add(struct placement place, struct work work)
{
    struct graph *graph = handle_find(place.graph, HANDLE_GRAPH);
    if (!graph || !place.out || (place.count && !place.dependencies))
        return STATUS_INVALID_VALUE;
    for (size_t i = 0; i < place.count; i++)
        if (!node_of(graph, place.dependencies[i]))
            return STATUS_INVALID_VALUE;
    struct node *node = graph_add(graph, work, NULL, 0);
    for (size_t i = 0; i < place.count; i++)
        node_depend(node, node_of(graph, place.dependencies[i]));
    return DELIVER(place.out, node->handle);
}

static enum status add_child(struct placement place, const void *handle)
{
    struct graph *child = handle_find(handle, HANDLE_GRAPH);
    struct ready_graph *ready = child && handle != place.graph ? ready_graph_create(child) : NULL;
    return ready ? add(place, ready_graph_work(&ready)) : STATUS_INVALID_VALUE;
}

static enum status clone_graph(void **out, const void *handle)
{
    struct graph *original = handle_find(handle, HANDLE_GRAPH);
    if (!original || !out)
        return STATUS_INVALID_VALUE;
    struct graph *graph = graph_create();
    graph->original = original;
    original->users++;
    for (size_t i = 0; i < original->nodes.count; i++)
        graph_add(graph, original->nodes.items[i]->work, NULL, 0)->work.dispose = NULL;
    for (size_t i = 0; i < original->nodes.count; i++) {
        const struct node *node = original->nodes.items[i];
        for (size_t j = 0; j < node->dependencies.count; j++)
            node_depend(graph->nodes.items[i],
                        graph->nodes.items[node->dependencies.items[j]->number]);
    }
    return DELIVER(out, handle_create(HANDLE_GRAPH, graph));
}

static enum status set_work(const void *handle, struct work work)
{
    struct node *node = handle_find(handle, HANDLE_NODE);
    if (!node || node->work.kind != work.kind)
        return STATUS_INVALID_VALUE;
    node->work = work_kept(&node->graph->pool, work);
    return STATUS_SUCCESS;
}

/* CUDA 13 puts the edges' data before the count. */
static enum status add_edges(const void *handle, void *const *from, void *const *to, size_t fourth,
                             size_t fifth)
{
    const struct graph *graph = handle_find(handle, HANDLE_GRAPH);
    for (size_t i = 0; i < (toolkit_version >= 13000 ? fifth : fourth); i++) {
        struct node *first = from ? node_of(graph, from[i]) : NULL;
        struct node *second = to ? node_of(graph, to[i]) : NULL;
        if (!first || !second || first == second || !node_depend(second, first))
            return STATUS_INVALID_VALUE;
    }
    return graph ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

static enum status list_nodes(const void *handle, void **nodes, size_t *count, bool only_roots)
{
    const struct graph *graph = handle_find(handle, HANDLE_GRAPH);
    if (!graph || !count)
        return STATUS_INVALID_VALUE;
    size_t found = 0;
    for (size_t i = 0; i < graph->nodes.count && (!nodes || found < *count); i++) {
        if (only_roots && graph->nodes.items[i]->dependencies.count)
            continue;
        if (nodes)
            nodes[found] = graph->nodes.items[i]->handle;
        found++;
    }
    for (size_t i = found; nodes && i < *count; i++)
        nodes[i] = NULL;
    return DELIVER(count, found);
}

static enum status tell_kind(const void *handle, int *kind)
{
    const struct node *node = handle_find(handle, HANDLE_NODE);
    return node ? DELIVER(kind, node->work.kind) : STATUS_INVALID_VALUE;
}

static enum status destroy(const void *handle)
{
    struct graph *graph = handle_destroy(handle, HANDLE_GRAPH);
    if (graph)
        graph_release(graph);
    return graph ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

/* Laid out like cudaKernelNodeParams. */
struct kernel_call {
    const void *stub;
    struct extent grid, block;
    unsigned shared_bytes;
    void **arguments;
};

static enum status kernel_work(const struct kernel_call *call, struct work *work)
{
    if (!call)
        return STATUS_INVALID_VALUE;
    struct launch_shape shape = {call->grid, call->block, call->shared_bytes, NULL, false};
    return launch_work(call->stub, shape, call->arguments, work);
}

#define PLACEMENT void **out, void *graph, void *const *dependencies, size_t count
#define PLACE ((struct placement){out, graph, dependencies, count})
#define WITH_WORK(making, using)                                                                   \
    ({                                                                                             \
        struct work work;                                                                          \
        enum status made = (making);                                                               \
        made ? made : (using);                                                                     \
    })

/* The calls that add a kind of node, change it, and change it in a ready graph. */
#define NODE_CALLS(kind, suffix, parameters, making)                                               \
    RUNTIME_CALL(cudaGraphAdd##kind##Node##suffix, (PLACEMENT, WITHOUT_PARENTHESES parameters),    \
                 WITH_WORK(making, add(PLACE, work)))                                              \
    RUNTIME_CALL(cudaGraph##kind##NodeSetParams##suffix,                                           \
                 (void *node, WITHOUT_PARENTHESES parameters),                                     \
                 WITH_WORK(making, set_work(node, work)))                                          \
    RUNTIME_CALL(cudaGraphExec##kind##NodeSetParams##suffix,                                       \
                 (void *ready, void *node, WITHOUT_PARENTHESES parameters),                        \
                 WITH_WORK(making, ready_graph_set_work(ready, node, work)))

/* clang-format off */
NODE_CALLS(Kernel, , (const struct kernel_call *call), kernel_work(call, &work))
NODE_CALLS(Host, , (const struct host_call *call),
           call ? (work = host_work(call), STATUS_SUCCESS) : STATUS_INVALID_VALUE)
NODE_CALLS(Memset, , (const struct fill *fill), fill_work(fill, &work))
NODE_CALLS(Memcpy, , (const struct volume_copy *copy), volume_copy_work(copy, true, &work))
NODE_CALLS(Memcpy, 1D, (void *to, const void *from, size_t bytes, unsigned direction),
           copy_work(linear_copy(to, from, bytes, direction), true, &work))
RUNTIME_CALL(cudaGraphAddEmptyNode, (PLACEMENT), add(PLACE, (struct work){.kind = WORK_NONE}))
RUNTIME_CALL(cudaGraphAddChildGraphNode, (PLACEMENT, void *child), add_child(PLACE, child))
RUNTIME_CALL(cudaGraphAddDependencies,
             (void *graph, void *const *from, void *const *to, size_t fourth, size_t fifth),
             add_edges(graph, from, to, fourth, fifth))
RUNTIME_CALL(cudaGraphCreate, (void **out),
             DELIVER(out, handle_create(HANDLE_GRAPH, graph_create())))
RUNTIME_CALL(cudaGraphClone, (void **out, void *graph), clone_graph(out, graph))
RUNTIME_CALL(cudaGraphDestroy, (void *graph), destroy(graph))
RUNTIME_CALL(cudaGraphGetNodes, (void *graph, void **nodes, size_t *count),
             list_nodes(graph, nodes, count, false))
RUNTIME_CALL(cudaGraphGetRootNodes, (void *graph, void **nodes, size_t *count),
             list_nodes(graph, nodes, count, true))
RUNTIME_CALL(cudaGraphNodeGetType, (void *node, int *kind), tell_kind(node, kind))
/* clang-format on */
