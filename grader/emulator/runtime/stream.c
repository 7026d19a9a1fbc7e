/* Streams and events. Work never waits in a stream, so they are handles and time stamps. */
#include "emulator/runtime/runtime.h"

#include <time.h>

enum {
    LEGACY_STREAM = 1,
    LAST_BUILT_IN_STREAM = 2, /* after the default and the legacy one, the thread's own */
    FIRST_HANDLE = 0x1000,
    STREAM_NON_BLOCKING = 1,
    EVENT_WITHOUT_TIMING = 2,
};

struct handle {
    enum handle_kind { HANDLE_UNUSED, HANDLE_STREAM, HANDLE_EVENT } kind;
    unsigned flags;
    double recorded_ms; /* 0 until then */
    bool blocks_legacy; /* also once it is destroyed, since its work goes on */
};

static struct pool pool;
static LIST(struct handle) handles;

static struct handle *find(const void *handle, enum handle_kind kind)
{
    uintptr_t index = (uintptr_t)handle - FIRST_HANDLE;
    return index < handles.count && handles.items[index].kind == kind ? &handles.items[index]
                                                                      : NULL;
}

static enum status create(void **out, enum handle_kind kind, unsigned flags)
{
    *LIST_ADD(&pool, handles) =
        (struct handle){kind, flags, 0, kind == HANDLE_STREAM && !(flags & STREAM_NON_BLOCKING)};
    return DELIVER(out, (void *)(FIRST_HANDLE + handles.count - 1));
}

static enum status destroy(const void *handle, enum handle_kind kind)
{
    struct handle *found = find(handle, kind);
    if (!found)
        return STATUS_INVALID_HANDLE;
    found->kind = HANDLE_UNUSED;
    return STATUS_SUCCESS;
}

enum status stream_check(const void *stream)
{
    bool known = (uintptr_t)stream <= LAST_BUILT_IN_STREAM || find(stream, HANDLE_STREAM);
    return known ? STATUS_SUCCESS : STATUS_INVALID_HANDLE;
}

/* The legacy stream and every blocking stream wait for each other. */
timeline stream_enqueue(const void *stream)
{
    timeline own = stream ? (timeline)stream : LEGACY_STREAM;
    const struct handle *handle = find(stream, HANDLE_STREAM);
    ANNOUNCE(waited, own, TIMELINE_HOST);
    if (own != LEGACY_STREAM) {
        if (!handle || !(handle->flags & STREAM_NON_BLOCKING))
            ANNOUNCE(waited, own, LEGACY_STREAM);
        return own;
    }
    ANNOUNCE(waited, own, LAST_BUILT_IN_STREAM);
    for (size_t i = 0; anybody_listens() && i < handles.count; i++)
        if (handles.items[i].blocks_legacy)
            ANNOUNCE(waited, own, FIRST_HANDLE + i);
    return own;
}

enum status stream_wait(const void *stream)
{
    if (stream_check(stream))
        return STATUS_INVALID_HANDLE;
    timeline awaited = stream_enqueue(stream);
    ANNOUNCE(waited, TIMELINE_HOST, awaited);
    return STATUS_SUCCESS;
}

enum status device_wait(void)
{
    ANNOUNCE(waited, TIMELINE_HOST, TIMELINE_ALL);
    return STATUS_SUCCESS;
}

static enum status wait_for_event(timeline waiter, const void *event)
{
    if (!find(event, HANDLE_EVENT))
        return STATUS_INVALID_HANDLE;
    ANNOUNCE(waited, waiter, (timeline)event);
    return STATUS_SUCCESS;
}

void streams_reset(void)
{
    for (size_t i = 0; i < handles.count; i++)
        handles.items[i].kind = HANDLE_UNUSED;
}

static enum status record(const void *event, const void *stream)
{
    struct handle *found = find(event, HANDLE_EVENT);
    if (!found || stream_check(stream))
        return STATUS_INVALID_HANDLE;
    timeline recorded = stream_enqueue(stream);
    ANNOUNCE(recorded, (timeline)event, recorded);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    found->recorded_ms = now.tv_sec * 1e3 + now.tv_nsec / 1e6;
    return STATUS_SUCCESS;
}

static enum status elapsed(float *ms, const void *start, const void *end)
{
    const struct handle *from = find(start, HANDLE_EVENT), *to = find(end, HANDLE_EVENT);
    if (!from || !to || !from->recorded_ms || !to->recorded_ms ||
        (from->flags | to->flags) & EVENT_WITHOUT_TIMING)
        return STATUS_INVALID_HANDLE;
    return DELIVER(ms, to->recorded_ms - from->recorded_ms);
}

typedef void host_function(void *data);
typedef void stream_callback(void *stream, int status, void *data);

/* clang-format off */
RUNTIME_CALL(cudaStreamCreate, (void **out), create(out, HANDLE_STREAM, 0))
RUNTIME_CALL(cudaStreamCreateWithFlags, (void **out, unsigned flags),
             create(out, HANDLE_STREAM, flags))
RUNTIME_CALL(cudaStreamCreateWithPriority, (void **out, unsigned flags),
             create(out, HANDLE_STREAM, flags))
RUNTIME_CALL(cudaStreamDestroy, (void *stream), destroy(stream, HANDLE_STREAM))
RUNTIME_CALL(cudaStreamSynchronize, (void *stream), stream_wait(stream))
RUNTIME_CALL(cudaStreamQuery, (void *stream), stream_wait(stream))
RUNTIME_CALL(cudaStreamAttachMemAsync, (void *stream), stream_check(stream))
RUNTIME_CALL(cudaStreamWaitEvent, (void *stream, void *event),
             stream_check(stream) ? STATUS_INVALID_HANDLE
                                  : wait_for_event(stream_enqueue(stream), event))
RUNTIME_CALL(cudaLaunchHostFunc, (void *stream, host_function *call, void *data),
             stream_wait(stream) ? STATUS_INVALID_HANDLE : (call(data), STATUS_SUCCESS))
RUNTIME_CALL(cudaStreamAddCallback, (void *stream, stream_callback *call, void *data),
             stream_wait(stream) ? STATUS_INVALID_HANDLE : (call(stream, 0, data), STATUS_SUCCESS))
RUNTIME_CALL(cudaEventCreate, (void **out), create(out, HANDLE_EVENT, 0))
RUNTIME_CALL(cudaEventCreateWithFlags, (void **out, unsigned flags),
             create(out, HANDLE_EVENT, flags))
RUNTIME_CALL(cudaEventDestroy, (void *event), destroy(event, HANDLE_EVENT))
RUNTIME_CALL(cudaEventRecord, (void *event, void *stream), record(event, stream))
RUNTIME_CALL(cudaEventRecordWithFlags, (void *event, void *stream), record(event, stream))
RUNTIME_CALL(cudaEventSynchronize, (void *event), wait_for_event(TIMELINE_HOST, event))
RUNTIME_CALL(cudaEventQuery, (void *event), wait_for_event(TIMELINE_HOST, event))
RUNTIME_CALL(cudaEventElapsedTime, (float *ms, void *start, void *end), elapsed(ms, start, end))
RUNTIME_CALL(cudaEventElapsedTime_v2, (float *ms, void *start, void *end), elapsed(ms, start, end))
/* clang-format on */
