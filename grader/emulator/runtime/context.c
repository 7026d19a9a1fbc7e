/* Errors, and calls about the device as a whole. */
#include "emulator/machine/heap.h"
#include "emulator/runtime/stream.h"

#include <pthread.h>

enum { LIMIT_STACK, LIMIT_PRINTF, LIMIT_HEAP, LIMITS = 7 };

/* Recursive, for an observer that ends the program and so runs destructors. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static enum status sticky;
static _Thread_local enum status last_error;
static _Thread_local void *caller;
static size_t limits[LIMITS] = {1024, 8 << 20, 0, 2, 2048, 64, 0};
static unsigned device_flags;

static enum status enter(void)
{
    pthread_mutex_lock(&lock);
    listeners_settle();
    ANNOUNCE(call_began);
    launch_settle();
    return sticky;
}

enum status runtime_enter(void)
{
    launch_await();
    return enter();
}

static void *settle(UNUSED void *unused)
{
    enter();
    runtime_leave(STATUS_SUCCESS);
    return NULL;
}

void runtime_settle_in_background(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, settle, NULL) != 0)
        report_needs_gpu(
            "a kernel waits for the host, and the emulator cannot start a thread for it");
    pthread_detach(thread);
}

void runtime_set_caller(void *return_address)
{
    caller = return_address;
}

struct place runtime_caller(void)
{
    return caller ? host_place_of_call(caller) : host_place_now();
}

static const char *error_words(int status, bool wants_name)
{
#define ERROR_CASE(value, name, cuda_name, text)                                                   \
    case value:                                                                                    \
        return wants_name ? #cuda_name : (text);
    switch (status) {
        CUDA_ERRORS(ERROR_CASE)
    default:
        return "unrecognized error code";
    }
}

/* For failures that warn_of_call has not explained. A program may be trying what it can have. */
static void note_failure(enum status status)
{
    struct finding finding = {RULE_BAD_CALL, runtime_caller(),
                              .cure = "check what each call returns", .is_hint = true};
    finding_add(&finding, "%sa CUDA call fails with %s: %s", place_prefix(finding.place).text,
                error_words(status, true), error_words(status, false));
}

int runtime_leave(enum status status)
{
    if (status && status != sticky && anybody_listens())
        note_failure(status);
    caller = NULL;
    findings_deliver();
    ANNOUNCE(call_ended);
    pthread_mutex_unlock(&lock);
    if (status)
        last_error = status;
    return status;
}

void runtime_set_sticky(enum status status)
{
    sticky = status;
}

enum status runtime_sticky(void)
{
    return sticky;
}

void warn_of_call(struct phrase mistake, const char *cure)
{
    struct finding finding = {RULE_BAD_CALL, runtime_caller(), .cure = cure};
    finding_add(&finding, "%s%s; the call fails", place_prefix(finding.place).text, mistake.text);
}

void emulator_finish(void)
{
    runtime_enter();
    ANNOUNCE(finished);
    runtime_leave(STATUS_SUCCESS);
}

void emulator_adopt(const void *device, int is_written)
{
    runtime_enter();
    const struct region *region = region_at((uint64_t)device);
    if (region)
        ANNOUNCE(adopted, region, is_written);
    runtime_leave(STATUS_SUCCESS);
}

/* Right after a launch these do not know of its fault yet, since on a GPU it would still run. */
EXPORT(int, cudaPeekAtLastError, void)
{
    return last_error;
}

EXPORT(int, cudaGetLastError, void)
{
    enum status status = last_error;
    last_error = STATUS_SUCCESS;
    return status;
}

EXPORT(const char *, cudaGetErrorName, int status)
{
    return error_words(status, true);
}

EXPORT(const char *, cudaGetErrorString, int status)
{
    return error_words(status, false);
}

EXPORT(int, cudaDeviceReset, void)
{
    runtime_enter();
    captures_reset();
    device_wait();
    heap_reset();
    regions_reset();
    handles_reset();
    registry_reset();
    sticky = last_error = STATUS_SUCCESS;
    return runtime_leave(STATUS_SUCCESS);
}

static enum status set_limit(unsigned which, size_t value)
{
    if (which >= LIMITS)
        return STATUS_UNSUPPORTED_LIMIT;
    if (which == LIMIT_HEAP)
        return heap_set_limit(value) ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
    limits[which] = value;
    return STATUS_SUCCESS;
}

static enum status get_limit(size_t *value, unsigned which)
{
    if (which >= LIMITS)
        return STATUS_UNSUPPORTED_LIMIT;
    return DELIVER(value, which == LIMIT_HEAP ? heap_limit() : limits[which]);
}

static enum status get_priorities(int *least, int *greatest)
{
    (void)DELIVER(least, 0);
    (void)DELIVER(greatest, DEVICE_TOP_PRIORITY);
    return STATUS_SUCCESS;
}

/* clang-format off */
RUNTIME_CALL(cudaDeviceSynchronize, (void), device_wait())
RUNTIME_CALL(cudaThreadSynchronize, (void), device_wait())
RUNTIME_CALL(cudaGetDeviceCount, (int *count), DELIVER(count, 1))
RUNTIME_CALL(cudaGetDevice, (int *device), DELIVER(device, 0))
RUNTIME_CALL(cudaChooseDevice, (int *device), DELIVER(device, 0))
RUNTIME_CALL(cudaSetDevice, (int device), device ? STATUS_INVALID_DEVICE : STATUS_SUCCESS)
RUNTIME_CALL(cudaSetDeviceFlags, (unsigned flags), (device_flags = flags, STATUS_SUCCESS))
RUNTIME_CALL(cudaGetDeviceFlags, (unsigned *flags), DELIVER(flags, device_flags))
RUNTIME_CALL(cudaDeviceSetLimit, (unsigned which, size_t value), set_limit(which, value))
RUNTIME_CALL(cudaDeviceGetLimit, (size_t *value, unsigned which), get_limit(value, which))
RUNTIME_CALL(cudaDeviceGetStreamPriorityRange, (int *least, int *greatest),
             get_priorities(least, greatest))
RUNTIME_CALL(cudaDeviceSetCacheConfig, (UNUSED int preference), STATUS_SUCCESS)
RUNTIME_CALL(cudaDeviceSetSharedMemConfig, (UNUSED int banks), STATUS_SUCCESS)
RUNTIME_CALL(cudaCtxResetPersistingL2Cache, (void), STATUS_SUCCESS)
RUNTIME_CALL(cudaDeviceCanAccessPeer, (int *out), DELIVER(out, 0))
RUNTIME_CALL(cudaProfilerStart, (void), STATUS_SUCCESS)
RUNTIME_CALL(cudaProfilerStop, (void), STATUS_SUCCESS)
/* clang-format on */
