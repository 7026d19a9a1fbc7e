/* Graphs that are ready to launch.
 *
 * The nodes run one after another, in an order that the edges allow. To the listeners each branch
 * is a stream of its own, so that a missing edge is a race like any other. */
#include "emulator/runtime/graph.h"

/* Further branches share these streams, which can only hide a race. */
enum { BRANCH_STREAMS = 8 };
enum update_result { UPDATE_DONE, UPDATE_OTHER_EDGES = 2, UPDATE_OTHER_KIND };

struct step {
    const void *node; /* its handle, which is also the event that it records */
    struct work work;
    LIST(const struct step *) dependencies;
    unsigned branch;
    bool is_disabled, has_successor;
};

struct ready_graph {
    struct pool pool;
    struct graph *graph;
    size_t count;
    struct step *steps; /* by their nodes' numbers */
    LIST(const struct step *) order;
    void *handle;
};

static void destroy(struct ready_graph *ready)
{
    graph_release(ready->graph);
    pool_free(&(struct pool){ready->pool.chunks, NULL, 0});
}

/* A step goes on with the branch of the first dependency that nothing follows yet. */
static void schedule(struct ready_graph *ready, const struct node *node, unsigned *branches)
{
    struct step *step = &ready->steps[node->number];
    *step = (struct step){.node = node->handle, .work = node->work, .branch = *branches};
    for (size_t i = 0; i < node->dependencies.count; i++) {
        struct step *earlier = &ready->steps[node->dependencies.items[i]->number];
        *LIST_ADD(&ready->pool, step->dependencies) = earlier;
        if (step->branch == *branches && !earlier->has_successor) {
            step->branch = earlier->branch;
            earlier->has_successor = true;
        }
    }
    *branches += step->branch == *branches;
    *LIST_ADD(&ready->pool, ready->order) = step;
}

static bool is_due(const struct ready_graph *ready, const struct node *node)
{
    for (size_t i = 0; i < node->dependencies.count; i++)
        if (!ready->steps[node->dependencies.items[i]->number].node)
            return false;
    return !ready->steps[node->number].node;
}

struct ready_graph *ready_graph_create(struct graph *graph)
{
    struct pool pool = {0};
    struct ready_graph *ready = pool_take(&pool, sizeof *ready);
    *ready = (struct ready_graph){.pool = pool, .graph = graph, .count = graph->nodes.count};
    ready->steps = pool_take(&ready->pool, ready->count * sizeof *ready->steps);
    graph->users++;
    unsigned branches = 0;
    while (ready->order.count < ready->count) {
        size_t before = ready->order.count;
        for (size_t i = 0; i < ready->count; i++)
            if (is_due(ready, graph->nodes.items[i]))
                schedule(ready, graph->nodes.items[i], &branches);
        if (ready->order.count == before) {
            destroy(ready);
            return NULL;
        }
    }
    return ready;
}

static void *stream_of(const struct step *step, void *launching)
{
    static void *streams[BRANCH_STREAMS];
    if (!step->branch || !anybody_listens())
        return launching;
    void **handle = &streams[step->branch % BRANCH_STREAMS];
    if (!handle_find(*handle, HANDLE_STREAM)) {
        struct stream *stream = handle_create_object(HANDLE_STREAM, sizeof *stream, handle);
        stream->handle = *handle;
    }
    return *handle;
}

static enum status run_step(const struct step *step, void *stream, timeline start)
{
    ANNOUNCE(waited, (timeline)stream, start);
    for (size_t i = 0; i < step->dependencies.count; i++)
        ANNOUNCE(waited, (timeline)stream, (timeline)step->dependencies.items[i]->node);
    bool runs = step->work.run && !step->is_disabled;
    enum status status = runs ? step->work.run(step->work.data, stream) : STATUS_SUCCESS;
    launch_await();
    launch_settle();
    ANNOUNCE(recorded, (timeline)step->node, (timeline)stream);
    return status;
}

/* Two launches of one graph never overlap, whatever their streams. */
static enum status run(const void *data, void *stream)
{
    const struct ready_graph *ready = *(struct ready_graph *const *)data;
    timeline own = stream_enqueue(stream), mark = (timeline)ready->handle;
    enum status status = STATUS_SUCCESS;
    ANNOUNCE(waited, own, mark);
    ANNOUNCE(recorded, mark, own);
    for (size_t i = 0; i < ready->count && !status && !runtime_sticky(); i++)
        status = run_step(ready->order.items[i], stream_of(ready->order.items[i], stream), mark);
    for (size_t i = 0; i < ready->count; i++)
        if (!ready->steps[i].has_successor)
            ANNOUNCE(waited, own, (timeline)ready->steps[i].node);
    ANNOUNCE(recorded, mark, own);
    return status;
}

static void dispose(const void *data)
{
    destroy(*(struct ready_graph *const *)data);
}

struct work ready_graph_work(struct ready_graph *const *ready)
{
    if (!(*ready)->handle)
        (*ready)->handle = handle_create(HANDLE_DESTROYED, NULL);
    return (struct work){WORK_GRAPH, run, ready, sizeof(void *), dispose};
}

static struct step *step_of(struct ready_graph *ready, const void *node)
{
    for (size_t i = 0; ready && i < ready->count; i++)
        if (ready->steps[i].node == node)
            return &ready->steps[i];
    return NULL;
}

enum status ready_graph_set_work(void *handle, const void *node, struct work work)
{
    struct ready_graph *ready = handle_find(handle, HANDLE_READY_GRAPH);
    struct step *step = step_of(ready, node);
    if (!step || step->work.kind != work.kind)
        return STATUS_INVALID_VALUE;
    step->work = work_kept(&ready->pool, work);
    return STATUS_SUCCESS;
}

static enum status set_enabled(void *handle, const void *node, bool is_enabled)
{
    struct step *step = step_of(handle_find(handle, HANDLE_READY_GRAPH), node);
    if (step)
        step->is_disabled = !is_enabled;
    return step ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

static enum status instantiate(void **out, const void *handle)
{
    struct graph *graph = handle_find(handle, HANDLE_GRAPH);
    struct ready_graph *ready = graph && out ? ready_graph_create(graph) : NULL;
    return ready ? DELIVER(out, ready->handle = handle_create(HANDLE_READY_GRAPH, ready))
                 : STATUS_INVALID_VALUE;
}

static enum status launch(const void *handle, void *stream_handle)
{
    struct ready_graph *ready = handle_find(handle, HANDLE_READY_GRAPH);
    const struct stream *stream = stream_find(stream_handle);
    if (ready && stream && frontier_is_captured(&stream->frontier))
        return capture_refuse(stream->frontier.capture, STATUS_CAPTURE_UNSUPPORTED,
                              "launches a graph in the stream");
    return ready ? stream_submit(stream_handle, ready_graph_work(&ready)) : STATUS_INVALID_VALUE;
}

static enum status destroy_handle(const void *handle)
{
    struct ready_graph *ready = handle_destroy(handle, HANDLE_READY_GRAPH);
    if (ready)
        destroy(ready);
    return ready ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

static enum update_result compare(const struct ready_graph *ready, const struct graph *graph)
{
    if (ready->count != graph->nodes.count)
        return UPDATE_OTHER_EDGES;
    for (size_t i = 0; i < ready->count; i++) {
        const struct node *node = graph->nodes.items[i];
        const struct step *step = &ready->steps[i];
        if (node->dependencies.count != step->dependencies.count)
            return UPDATE_OTHER_EDGES;
        for (size_t j = 0; j < node->dependencies.count; j++)
            if (&ready->steps[node->dependencies.items[j]->number] != step->dependencies.items[j])
                return UPDATE_OTHER_EDGES;
        if (node->work.kind != step->work.kind)
            return UPDATE_OTHER_KIND;
    }
    return UPDATE_DONE;
}

/* Before CUDA 12 the result is the fourth argument. Since then it opens the third. */
static enum status update(const void *handle, const void *graph_handle, int *third, int *fourth)
{
    struct ready_graph *ready = handle_find(handle, HANDLE_READY_GRAPH);
    struct graph *graph = handle_find(graph_handle, HANDLE_GRAPH);
    int *result = toolkit_version >= 12000 ? third : fourth;
    if (!ready || !graph || !result)
        return STATUS_INVALID_VALUE;
    *result = compare(ready, graph);
    if (*result)
        return STATUS_GRAPH_UPDATE_FAILURE;
    for (size_t i = 0; i < ready->count; i++)
        ready->steps[i].work = graph->nodes.items[i]->work;
    graph->users++;
    graph_release(ready->graph);
    ready->graph = graph;
    return STATUS_SUCCESS;
}

/* clang-format off */
RUNTIME_CALL(cudaGraphInstantiate, (void **out, void *graph), instantiate(out, graph))
RUNTIME_CALL(cudaGraphInstantiateWithFlags, (void **out, void *graph), instantiate(out, graph))
RUNTIME_CALL(cudaGraphExecDestroy, (void *ready), destroy_handle(ready))
RUNTIME_CALL(cudaGraphExecUpdate, (void *ready, void *graph, int *third, int *fourth),
             update(ready, graph, third, fourth))
RUNTIME_CALL(cudaGraphNodeSetEnabled, (void *ready, void *node, unsigned is_enabled),
             set_enabled(ready, node, is_enabled))
STREAM_CALL(cudaGraphLaunch, (void *ready, void *stream), launch(ready, stream))
STREAM_CALL(cudaGraphUpload, (void *ready, void *stream),
            handle_find(ready, HANDLE_READY_GRAPH) ? stream_check(stream) : STATUS_INVALID_VALUE)
/* clang-format on */
