/* Capturing streams into a graph, and refusing what a card's driver refuses meanwhile. */
#include "emulator/runtime/graph.h"

#include <pthread.h>

enum capture_mode { CAPTURE_GLOBAL, CAPTURE_THREAD_LOCAL, CAPTURE_RELAXED };
enum capture_status { CAPTURE_NONE, CAPTURE_ACTIVE, CAPTURE_SPOILT };

struct capture {
    struct graph *graph; /* NULL once it has ended */
    const struct stream *origin;
    enum capture_mode mode;
    pthread_t thread;
    bool is_spoilt, has_blocking_stream;
    struct capture *next;
};

static struct pool pool;
static struct capture *captures; /* those that have not ended */
static _Thread_local enum capture_mode threads_mode;

bool frontier_is_captured(const struct frontier *frontier)
{
    return frontier->capture && frontier->capture->graph;
}

enum status capture_refuse(struct capture *capture, enum status status, const char *what)
{
    if (!capture->is_spoilt)
        warn_of_call(
            phrase_of("the program %s while a graph is being captured, which spoils the capture",
                      what),
            "do that before cudaStreamBeginCapture, or after cudaStreamEndCapture");
    capture->is_spoilt = true;
    return status;
}

enum status captures_allow_legacy_stream(void)
{
    for (struct capture *capture = captures; capture; capture = capture->next)
        if (capture->has_blocking_stream)
            return capture_refuse(capture, STATUS_CAPTURE_IMPLICIT, "uses the default stream");
    return STATUS_SUCCESS;
}

enum status captures_allow_device_wait(void)
{
    return captures ? capture_refuse(captures, STATUS_CAPTURE_UNSUPPORTED, "waits for the device")
                    : STATUS_SUCCESS;
}

enum status captures_allow_unsafe_call(const char *what)
{
    for (struct capture *capture = captures; capture; capture = capture->next) {
        bool forbids = pthread_equal(capture->thread, pthread_self())
                           ? capture->mode != CAPTURE_RELAXED && threads_mode != CAPTURE_RELAXED
                           : capture->mode == CAPTURE_GLOBAL && threads_mode == CAPTURE_GLOBAL;
        if (forbids)
            return capture_refuse(capture, STATUS_CAPTURE_UNSUPPORTED, what);
    }
    return STATUS_SUCCESS;
}

/* A frontier's nodes are never changed in place, since events share them. */
static struct node **renew(struct frontier *frontier, size_t capacity)
{
    frontier->count = 0;
    return frontier->nodes =
               pool_take(&frontier->capture->graph->pool, capacity * sizeof(struct node *));
}

enum status capture_add(struct frontier *frontier, struct work work)
{
    if (frontier->capture->is_spoilt)
        return STATUS_CAPTURE_INVALIDATED;
    struct node *node = graph_add(frontier->capture->graph, work, frontier->nodes, frontier->count);
    *renew(frontier, 1) = node;
    frontier->count = 1;
    return STATUS_SUCCESS;
}

enum status capture_join(struct stream *stream, const struct frontier *frontier)
{
    struct capture *capture = frontier->capture;
    struct frontier *own = &stream->frontier, before = *own;
    if (stream_is_legacy(stream))
        return capture_refuse(capture, STATUS_CAPTURE_IMPLICIT, "uses the default stream");
    if (!frontier_is_captured(own)) {
        *own = *frontier;
        capture->has_blocking_stream |= stream->is_blocking;
        return STATUS_SUCCESS;
    }
    if (own->capture != capture)
        return capture_refuse(capture, STATUS_CAPTURE_MERGE, "joins two captures");
    renew(own, before.count + frontier->count);
    for (size_t i = 0; i < before.count + frontier->count; i++)
        own->nodes[own->count++] =
            i < before.count ? before.nodes[i] : frontier->nodes[i - before.count];
    return STATUS_SUCCESS;
}

static enum status begin(const void *handle, unsigned mode)
{
    struct stream *stream = stream_find(handle);
    if (!stream || mode > CAPTURE_RELAXED)
        return stream ? STATUS_INVALID_VALUE : STATUS_INVALID_HANDLE;
    if (stream_is_legacy(stream)) {
        warn_of_call(phrase_of("the default stream cannot be captured"),
                     "create a stream for the capture");
        return STATUS_CAPTURE_UNSUPPORTED;
    }
    if (frontier_is_captured(&stream->frontier))
        return STATUS_ILLEGAL_STATE;
    struct capture *capture = pool_take(&pool, sizeof *capture);
    *capture = (struct capture){
        graph_create(),  stream, mode, pthread_self(), .has_blocking_stream = stream->is_blocking,
        .next = captures};
    stream->frontier = (struct frontier){.capture = captures = capture};
    return STATUS_SUCCESS;
}

/* Whether all nodes come before the frontier. Each is later in the graph than its dependencies. */
static bool is_joined(const struct frontier *frontier)
{
    struct graph *graph = frontier->capture->graph;
    bool *is_before = pool_take(&graph->pool, graph->nodes.count);
    for (size_t i = 0; i < frontier->count; i++)
        is_before[frontier->nodes[i]->number] = true;
    for (size_t i = graph->nodes.count; i--;) {
        if (!is_before[i])
            return false;
        for (size_t j = 0; j < graph->nodes.items[i]->dependencies.count; j++)
            is_before[graph->nodes.items[i]->dependencies.items[j]->number] = true;
    }
    return true;
}

static struct graph *close_capture(struct capture *capture)
{
    struct capture **link = &captures;
    while (*link != capture)
        link = &(*link)->next;
    *link = capture->next;
    struct graph *graph = capture->graph;
    capture->graph = NULL;
    return graph;
}

static enum status end(const void *handle, void **out)
{
    const struct stream *stream = stream_find(handle);
    if (!stream || !frontier_is_captured(&stream->frontier))
        return stream ? STATUS_ILLEGAL_STATE : STATUS_INVALID_HANDLE;
    struct capture *capture = stream->frontier.capture;
    if (capture->origin != stream)
        return capture_refuse(capture, STATUS_CAPTURE_UNMATCHED, "ends it in another stream");
    enum status status = capture->is_spoilt             ? STATUS_CAPTURE_INVALIDATED
                         : is_joined(&stream->frontier) ? STATUS_SUCCESS
                                                        : STATUS_CAPTURE_UNJOINED;
    if (status == STATUS_CAPTURE_UNJOINED)
        warn_of_call(phrase_of("a capture ends with work that its first stream has not waited for"),
                     "join each other stream with an event and cudaStreamWaitEvent");
    struct graph *graph = close_capture(capture);
    if (status || !out)
        graph_release(graph);
    (void)DELIVER(out, status ? NULL : handle_create(HANDLE_GRAPH, graph));
    return status;
}

void captures_reset(void)
{
    while (captures)
        close_capture(captures);
}

static enum status tell_status(const void *handle, int *out)
{
    enum status status = stream_check(handle);
    if (status)
        return status;
    const struct frontier *frontier = &stream_find(handle)->frontier;
    return DELIVER(out, !frontier_is_captured(frontier) ? CAPTURE_NONE
                        : frontier->capture->is_spoilt  ? CAPTURE_SPOILT
                                                        : CAPTURE_ACTIVE);
}

static enum status exchange_mode(unsigned *mode)
{
    if (!mode || *mode > CAPTURE_RELAXED)
        return STATUS_INVALID_VALUE;
    enum capture_mode earlier = threads_mode;
    threads_mode = *mode;
    return DELIVER(mode, earlier);
}

/* clang-format off */
STREAM_CALL(cudaStreamBeginCapture, (void *stream, unsigned mode), begin(stream, mode))
STREAM_CALL(cudaStreamEndCapture, (void *stream, void **graph), end(stream, graph))
STREAM_CALL(cudaStreamIsCapturing, (void *stream, int *out), tell_status(stream, out))
RUNTIME_CALL(cudaThreadExchangeStreamCaptureMode, (unsigned *mode), exchange_mode(mode))
/* clang-format on */
