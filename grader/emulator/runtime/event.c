/* Events: a place in a stream or in a capture, and a time stamp. */
#include "emulator/runtime/stream.h"

#include <time.h>

enum { EVENT_WITHOUT_TIMING = 2 };

struct event {
    unsigned flags;
    double recorded_ms; /* 0 until then */
    struct frontier frontier;
};

static enum status create(void **handle, unsigned flags)
{
    if (!handle)
        return STATUS_INVALID_VALUE;
    struct event *event = handle_create_object(HANDLE_EVENT, sizeof *event, handle);
    event->flags = flags;
    return STATUS_SUCCESS;
}

static enum status record(const void *handle, const void *stream)
{
    struct event *event = handle_find(handle, HANDLE_EVENT);
    enum status status = event ? stream_check(stream) : STATUS_INVALID_HANDLE;
    if (status)
        return status;
    event->frontier = stream_find(stream)->frontier;
    event->recorded_ms = 0;
    if (frontier_is_captured(&event->frontier))
        return STATUS_SUCCESS;
    timeline recorded = stream_enqueue(stream);
    ANNOUNCE(recorded, (timeline)handle, recorded);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->recorded_ms = now.tv_sec * 1e3 + now.tv_nsec / 1e6;
    return STATUS_SUCCESS;
}

static enum status record_with_flags(const void *handle, const void *stream, unsigned flags)
{
    if (flags)
        emulator_lacks("cudaEventRecordWithFlags for an event outside its graph");
    return record(handle, stream);
}

static enum status await_in_stream(const void *stream_handle, const void *handle)
{
    const struct event *event = handle_find(handle, HANDLE_EVENT);
    enum status status = event ? stream_check(stream_handle) : STATUS_INVALID_HANDLE;
    if (status)
        return status;
    struct stream *stream = stream_find(stream_handle);
    if (frontier_is_captured(&event->frontier))
        return capture_join(stream, &event->frontier);
    if (!frontier_is_captured(&stream->frontier)) {
        timeline waiter = stream_enqueue(stream_handle);
        ANNOUNCE(waited, waiter, (timeline)handle);
    } else if (event->recorded_ms) {
        return capture_refuse(stream->frontier.capture, STATUS_CAPTURE_ISOLATION,
                              "makes the stream wait for an event from outside the capture");
    }
    return STATUS_SUCCESS;
}

static enum status await_on_host(const void *handle)
{
    const struct event *event = handle_find(handle, HANDLE_EVENT);
    if (!event)
        return STATUS_INVALID_HANDLE;
    if (frontier_is_captured(&event->frontier))
        return capture_refuse(event->frontier.capture, STATUS_CAPTURED_EVENT,
                              "waits for an event of the stream");
    ANNOUNCE(waited, TIMELINE_HOST, (timeline)handle);
    return captures_allow_unsafe_call("waits for an event");
}

static enum status elapsed(float *ms, const void *start, const void *end)
{
    const struct event *from = handle_find(start, HANDLE_EVENT),
                       *to = handle_find(end, HANDLE_EVENT);
    if (!from || !to || !from->recorded_ms || !to->recorded_ms ||
        (from->flags | to->flags) & EVENT_WITHOUT_TIMING)
        return STATUS_INVALID_HANDLE;
    ANNOUNCE(timed, (timeline)end);
    return DELIVER(ms, to->recorded_ms - from->recorded_ms);
}

/* clang-format off */
RUNTIME_CALL(cudaEventCreate, (void **out), create(out, 0))
RUNTIME_CALL(cudaEventCreateWithFlags, (void **out, unsigned flags), create(out, flags))
RUNTIME_CALL(cudaEventDestroy, (void *event),
             handle_destroy(event, HANDLE_EVENT) ? STATUS_SUCCESS : STATUS_INVALID_HANDLE)
STREAM_CALL(cudaEventRecord, (void *event, void *stream), record(event, stream))
STREAM_CALL(cudaEventRecordWithFlags, (void *event, void *stream, unsigned flags),
            record_with_flags(event, stream, flags))
STREAM_CALL(cudaStreamWaitEvent, (void *stream, void *event), await_in_stream(stream, event))
RUNTIME_CALL(cudaEventSynchronize, (void *event), await_on_host(event))
RUNTIME_CALL(cudaEventQuery, (void *event), await_on_host(event))
RUNTIME_CALL(cudaEventElapsedTime, (float *ms, void *start, void *end), elapsed(ms, start, end))
RUNTIME_CALL(cudaEventElapsedTime_v2, (float *ms, void *start, void *end), elapsed(ms, start, end))
/* clang-format on */
