// The device's state between calls, and the CUDA errors that a call runs into.
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "harness/harness.h"

using namespace cugrade;

extern "C" {
cudaError_t __real_cudaGetLastError();
cudaError_t __real_cudaDeviceReset();
cudaError_t __real_cudaFree(void *);
cudaError_t __real_cudaStreamCreate(cudaStream_t *);
cudaError_t __real_cudaStreamCreateWithFlags(cudaStream_t *, unsigned);
cudaError_t __real_cudaStreamCreateWithPriority(cudaStream_t *, unsigned, int);
}

namespace
{

constexpr size_t DEVICE_HEAP_BYTES = size_t{128} << 20;

std::atomic<bool> has_streams;

cudaError_t open_context()
{
    cudaError_t error = __real_cudaFree(nullptr);
    return error ? error : cudaDeviceSetLimit(cudaLimitMallocHeapSize, DEVICE_HEAP_BYTES);
}

} // namespace

cudaError_t cugrade::note_error(cudaError_t error)
{
    if (error == cudaSuccess || error == cudaErrorNotReady || error == cudaErrorCudartUnloading)
        return error;
    reply &reply = shared_mailbox().reply;
    char text[PROTOCOL_TEXT_BYTES];
    snprintf(text, sizeof text, "%s (%s)", cudaGetErrorString(error), cudaGetErrorName(error));
    note(reply.cuda_error, text);
    reply.out_of_memory |= error == cudaErrorMemoryAllocation;
    return error;
}

void cugrade::device_start()
{
    if (note_error(open_context()))
        _exit(1);
    // Most solutions exit on a CUDA error. Registered now, this runs before CUDA is torn down.
    atexit([] { note_error(cudaPeekAtLastError()); });
}

void cugrade::device_finish_call()
{
    // Fetching an error clears it, so that the next call does not inherit it. One that is still
    // there afterwards is sticky.
    note_error(__real_cudaGetLastError());
    if (note_error(cudaDeviceSynchronize()))
        shared_mailbox().reply.broken = true;
}

extern "C" cudaError_t __wrap_cudaGetLastError()
{
    return note_error(__real_cudaGetLastError());
}

extern "C" cudaError_t __wrap_cudaDeviceReset()
{
    // Programs often end with it, and stopping CUDA is no more on their clock than starting it.
    if (is_whole_program)
        return cudaDeviceSynchronize();
    if (under(CONDITION_ON_DEVICE)) {
        note(shared_mailbox().reply.warning,
             "cudaDeviceReset was ignored: it would destroy the function's outputs");
        return cudaDeviceSynchronize();
    }
    cudaError_t error = __real_cudaDeviceReset();
    pool_forget();
    return error ? error : open_context();
}

bool cugrade::device_has_streams()
{
    return has_streams;
}

extern "C" cudaError_t __wrap_cudaStreamCreate(cudaStream_t *stream)
{
    has_streams = true;
    return __real_cudaStreamCreate(stream);
}

extern "C" cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    has_streams = true;
    return __real_cudaStreamCreateWithFlags(stream, flags);
}

extern "C" cudaError_t __wrap_cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags,
                                                           int priority)
{
    has_streams = true;
    return __real_cudaStreamCreateWithPriority(stream, flags, priority);
}
