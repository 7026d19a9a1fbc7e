#include "emulator/runtime/stream.h"

enum { LEGACY_STREAM = 1, THREADS_STREAM = 2, STREAM_NON_BLOCKING = 1 };
enum { ATTRIBUTE_ACCESS_POLICY = 1, ATTRIBUTE_SYNCHRONIZATION = 3, ATTRIBUTE_PRIORITY = 8 };

static struct stream legacy = {.handle = (void *)LEGACY_STREAM, .is_blocking = true};
static _Thread_local void *own_stream;
static bool defaults_to_own;
static struct pool pool;
/* Blocking streams with work that the legacy stream has not waited for, destroyed ones too. */
static LIST(const struct stream *) busy;

/* Not a static array: pointers in static memory keep their allocations from counting as leaks. */
void *work_room(void)
{
    static void *room;
    return room = room ? room : pool_take(&pool, MAX_WORK_BYTES);
}

void stream_default_to_own(void)
{
    defaults_to_own = true;
}

enum status stream_default_restore(enum status status)
{
    defaults_to_own = false;
    return status;
}

static int within_priorities(int priority)
{
    return priority > 0 ? 0 : priority < DEVICE_TOP_PRIORITY ? DEVICE_TOP_PRIORITY : priority;
}

static enum status create(void **handle, unsigned flags, int priority)
{
    if (!handle || flags > STREAM_NON_BLOCKING)
        return STATUS_INVALID_VALUE;
    struct stream *stream = handle_create_object(HANDLE_STREAM, sizeof *stream, handle);
    *stream =
        (struct stream){*handle, !flags, within_priorities(priority), .synchronization_policy = 1};
    return STATUS_SUCCESS;
}

struct stream *stream_find(const void *handle)
{
    uintptr_t number = handle            ? (uintptr_t)handle
                       : defaults_to_own ? THREADS_STREAM
                                         : LEGACY_STREAM;
    if (number == LEGACY_STREAM)
        return &legacy;
    if (number == THREADS_STREAM && !handle_find(own_stream, HANDLE_STREAM))
        create(&own_stream, 0, 0);
    return handle_find(number == THREADS_STREAM ? own_stream : handle, HANDLE_STREAM);
}

bool stream_is_legacy(const struct stream *stream)
{
    return stream == &legacy;
}

enum status stream_check(const void *handle)
{
    const struct stream *stream = stream_find(handle);
    if (stream)
        return stream == &legacy ? captures_allow_legacy_stream() : STATUS_SUCCESS;
    warn_of_call(
        phrase_of("a stream is used that was never created, or has been destroyed"),
        "call cudaStreamCreate before its first use, and cudaStreamDestroy after its last");
    return STATUS_INVALID_HANDLE;
}

enum status stream_submit(void *handle, struct work work)
{
    enum status status = stream_check(handle);
    if (status)
        return status;
    struct stream *stream = stream_find(handle);
    if (frontier_is_captured(&stream->frontier))
        return capture_add(&stream->frontier, work);
    return work.run ? work.run(work.data, stream->handle) : STATUS_SUCCESS;
}

static void note_busy(const struct stream *stream)
{
    for (size_t i = 0; i < busy.count; i++)
        if (busy.items[i] == stream)
            return;
    *LIST_ADD(&pool, busy) = stream;
}

timeline stream_enqueue(const void *handle)
{
    const struct stream *stream = stream_find(handle);
    timeline own = (timeline)stream->handle;
    ANNOUNCE(waited, own, TIMELINE_HOST);
    if (stream == &legacy) {
        while (busy.count) {
            timeline other = (timeline)busy.items[--busy.count]->handle;
            ANNOUNCE(waited, own, other);
        }
    } else if (stream->is_blocking && anybody_listens()) {
        ANNOUNCE(waited, own, LEGACY_STREAM);
        note_busy(stream);
    }
    return own;
}

enum status stream_wait(const void *handle)
{
    enum status status = stream_check(handle);
    if (status)
        return status;
    struct frontier *frontier = &stream_find(handle)->frontier;
    if (frontier_is_captured(frontier))
        return capture_refuse(frontier->capture, STATUS_CAPTURE_UNSUPPORTED,
                              "waits for the stream");
    timeline awaited = stream_enqueue(handle);
    ANNOUNCE(waited, TIMELINE_HOST, awaited);
    return STATUS_SUCCESS;
}

enum status device_wait(void)
{
    enum status status = captures_allow_device_wait();
    if (!status)
        ANNOUNCE(waited, TIMELINE_HOST, TIMELINE_ALL);
    return status;
}

/* When the program asks for that itself. */
static enum status synchronize(const void *handle)
{
    enum status status = stream_wait(handle);
    return status ? status : captures_allow_unsafe_call("waits for a stream");
}

static enum status call_host(const void *data, void *stream)
{
    const struct host_call *call = data;
    enum status status = stream_wait(stream);
    if (!status)
        call->function(call->data);
    return status;
}

struct work host_work(const struct host_call *call)
{
    return (struct work){WORK_HOST, call_host, call, sizeof *call, NULL};
}

typedef void stream_callback(void *stream, int status, void *data);

static enum status call_back(void *handle, stream_callback *callback, void *data)
{
    enum status status = stream_wait(handle);
    if (!status)
        callback(handle, STATUS_SUCCESS, data);
    return status;
}

/* They are kept, but change nothing: there is no cache, and no work waits for its turn. */
static enum status move_attribute(const void *handle, int which, void *value, bool sets)
{
    struct stream *stream = stream_find(handle);
    if (!stream)
        return STATUS_INVALID_HANDLE;
    void *kept = which == ATTRIBUTE_ACCESS_POLICY     ? (void *)&stream->access_policy
                 : which == ATTRIBUTE_SYNCHRONIZATION ? &stream->synchronization_policy
                 : which == ATTRIBUTE_PRIORITY        ? &stream->priority
                                                      : NULL;
    if (!kept)
        report_needs_gpu("the program uses stream attribute %d, which the emulator lacks", which);
    if (!value)
        return STATUS_INVALID_VALUE;
    memcpy(sets ? kept : value, sets ? value : kept,
           which == ATTRIBUTE_ACCESS_POLICY ? sizeof stream->access_policy : sizeof(int));
    stream->priority = within_priorities(stream->priority);
    return STATUS_SUCCESS;
}

static enum status copy_attributes(struct stream *to, const struct stream *from)
{
    if (!to || !from)
        return STATUS_INVALID_HANDLE;
    to->access_policy = from->access_policy;
    to->synchronization_policy = from->synchronization_policy;
    return STATUS_SUCCESS;
}

#define DELIVER_OF(handle, to, expression)                                                         \
    ({                                                                                             \
        const struct stream *found = stream_find(handle);                                          \
        found ? DELIVER(to, expression) : STATUS_INVALID_HANDLE;                                   \
    })

/* A kernel that waits for the host may hold the lock. */
#define QUERY_CALL(name, work)                                                                     \
    EXPORT(int, name, void *stream)                                                                \
    {                                                                                              \
        if (launch_goes_on())                                                                      \
            return STATUS_NOT_READY;                                                               \
        enum status status = runtime_enter();                                                      \
        return runtime_leave(status ? status : (work));                                            \
    }

/* clang-format off */
RUNTIME_CALL(cudaStreamCreate, (void **out), create(out, 0, 0))
RUNTIME_CALL(cudaStreamCreateWithFlags, (void **out, unsigned flags), create(out, flags, 0))
RUNTIME_CALL(cudaStreamCreateWithPriority, (void **out, unsigned flags, int priority),
             create(out, flags, priority))
RUNTIME_CALL(cudaStreamDestroy, (void *stream),
             handle_destroy(stream, HANDLE_STREAM) ? STATUS_SUCCESS : STATUS_INVALID_HANDLE)
STREAM_CALL(cudaStreamSynchronize, (void *stream), synchronize(stream))
QUERY_CALL(cudaStreamQuery, synchronize(stream))
QUERY_CALL(cudaStreamQuery_ptsz, PER_THREAD(synchronize(stream)))
STREAM_CALL(cudaStreamAttachMemAsync, (void *stream), stream_check(stream))
STREAM_CALL(cudaLaunchHostFunc, (void *stream, void (*function)(void *), void *data),
            stream_submit(stream, host_work(&(struct host_call){function, data})))
STREAM_CALL(cudaStreamAddCallback, (void *stream, stream_callback *callback, void *data),
            call_back(stream, callback, data))
STREAM_CALL(cudaStreamGetFlags, (void *stream, unsigned *out),
            DELIVER_OF(stream, out, found->is_blocking ? 0 : STREAM_NON_BLOCKING))
STREAM_CALL(cudaStreamGetPriority, (void *stream, int *out),
            DELIVER_OF(stream, out, found->priority))
STREAM_CALL(cudaStreamGetId, (void *stream, uint64_t *out),
            DELIVER_OF(stream, out, (uint64_t)found->handle))
STREAM_CALL(cudaStreamGetDevice, (void *stream, int *out), DELIVER_OF(stream, out, 0))
STREAM_CALL(cudaStreamGetAttribute, (void *stream, int which, void *out),
            move_attribute(stream, which, out, false))
STREAM_CALL(cudaStreamSetAttribute, (void *stream, int which, void *value),
            move_attribute(stream, which, value, true))
STREAM_CALL(cudaStreamCopyAttributes, (void *to, void *from),
            copy_attributes(stream_find(to), stream_find(from)))
/* clang-format on */
