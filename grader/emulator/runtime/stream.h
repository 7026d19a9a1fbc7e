/* Streams, events and the work that is given to them. Work never waits in a stream: it runs at
 * once, or becomes a node of the graph that the stream is being captured into. What streams and
 * events would have ordered is told to the listeners. */
#ifndef CUGRADE_EMULATOR_STREAM_H
#define CUGRADE_EMULATOR_STREAM_H

#include "emulator/handles.h"
#include "emulator/runtime/runtime.h"

/* Defines a call that takes a stream, and the twin that nvcc's --default-stream per-thread calls
 * in its place. The twin of a call without a stream ends in _ptds. */
#define PER_THREAD(work) (stream_default_to_own(), stream_default_restore(work))
#define PER_THREAD_CALLS(name, suffix, parameters, work)                                           \
    RUNTIME_CALL(name, parameters, work)                                                           \
    RUNTIME_CALL(name##suffix, parameters, PER_THREAD(work))
#define STREAM_CALL(name, parameters, work) PER_THREAD_CALLS(name, _ptsz, parameters, work)

/* The stream of a call, and whether the call is one of the Async ones. */
struct queue {
    void *stream;
    bool is_async;
};

/* Defines a call and its Async twin. The work may use `queue`. */
#define WITHOUT_PARENTHESES(...) __VA_ARGS__
#define IN_QUEUE(stream, is_async, work)                                                           \
    ({                                                                                             \
        struct queue queue = {stream, is_async};                                                   \
        work;                                                                                      \
    })
#define QUEUED_CALLS(name, parameters, work)                                                       \
    STREAM_CALL(name##Async, (WITHOUT_PARENTHESES parameters, void *stream),                       \
                IN_QUEUE(stream, true, work))                                                      \
    PER_THREAD_CALLS(name, _ptds, parameters, IN_QUEUE(NULL, false, work))

/* Numbered like cudaGraphNodeType. */
enum work_kind {
    WORK_KERNEL,
    WORK_COPY,
    WORK_SET,
    WORK_HOST,
    WORK_GRAPH,
    WORK_NONE,
    WORK_ALLOCATION = 10,
    WORK_FREE,
};

/* A graph keeps a copy of the data, and disposes of that when it will never run again. */
struct work {
    enum work_kind kind;
    enum status (*run)(const void *data, void *stream); /* may be NULL, as may dispose */
    const void *data;
    size_t bytes;
    void (*dispose)(const void *data);
};

/* Where a stream or an event stands in a capture: after these nodes. */
struct frontier {
    struct capture *capture; /* may have ended */
    struct node **nodes;
    size_t count;
};

/* Laid out like cudaAccessPolicyWindow. */
struct access_policy {
    void *base;
    size_t bytes;
    float hit_ratio;
    int on_hit, on_miss;
};

struct stream {
    void *handle;
    bool is_blocking; /* it and the legacy stream wait for each other */
    int priority, synchronization_policy;
    struct access_policy access_policy;
    struct frontier frontier;
};

/* stream.c */
enum { MAX_WORK_BYTES = MAX_PARAMETER_BYTES + 256 };
/* Room for the data of the work that the current call makes. */
void *work_room(void);
void stream_default_to_own(void);
enum status stream_default_restore(enum status status);
/* NULL if the handle is not a stream's. */
struct stream *stream_find(const void *handle);
bool stream_is_legacy(const struct stream *stream);
enum status stream_check(const void *handle);
enum status stream_submit(void *handle, struct work work);
/* Tells the listeners what comes before the stream's next work, and returns its timeline. */
timeline stream_enqueue(const void *handle);
/* These say that the host has waited. */
enum status stream_wait(const void *handle);
enum status device_wait(void);

/* Laid out like cudaHostNodeParams. */
struct host_call {
    void (*function)(void *data);
    void *data;
};
struct work host_work(const struct host_call *call);

/* launch.c */
enum status launch_work(const void *stub, struct launch_shape shape, void **arguments,
                        struct work *work);

/* capture.c */
bool frontier_is_captured(const struct frontier *frontier);
enum status capture_add(struct frontier *frontier, struct work work);
/* The stream's next work also comes after that frontier, which is a captured one. */
enum status capture_join(struct stream *stream, const struct frontier *frontier);
/* Warns that `what` cannot be done during the capture, spoils that, and returns status. */
enum status capture_refuse(struct capture *capture, enum status status, const char *what);
/* Each fails if some capture forbids it. */
enum status captures_allow_legacy_stream(void);
enum status captures_allow_device_wait(void);
enum status captures_allow_unsafe_call(const char *what);
void captures_reset(void);

#endif
