/* The grader's own CUDA context, in which it keeps the memory of the device style's timed calls.
 *
 * The driver is loaded at run time, so cugrade builds and runs without it. It does not survive a
 * fork, so only a process that forks just to start programs may open a context: a worker, or
 * selfcheck. Others on the card would take a context for a stranger's, so it must be closed before
 * the turn on the GPU ends. */
#ifndef CUGRADE_CONTEXT_H
#define CUGRADE_CONTEXT_H

#include <stdint.h>

#include "gpu/gpu.h"

enum { CONTEXT_HANDLE_BYTES = 64 };

struct shared_handle {
    char bytes[CONTEXT_HANDLE_BYTES];
};

/* CUDA_MEMCPY2D. */
struct rows_copy {
    struct {
        size_t x, y;
        int kind;
        void *host;
        uint64_t device;
        void *array;
        size_t pitch;
    } from, to;
    size_t width, height;
};

enum { ROWS_ON_HOST = 1, ROWS_ON_DEVICE = 2 };

#define CONTEXT_FUNCTIONS(X)                                                                       \
    X(cuInit, unsigned)                                                                            \
    X(cuGetErrorString, int, const char **)                                                        \
    X(cuDeviceGet, int *, int)                                                                     \
    X(cuDevicePrimaryCtxRetain, void **, int)                                                      \
    X(cuDevicePrimaryCtxRelease_v2, int)                                                           \
    X(cuCtxCreate_v2, void **, unsigned, int)                                                      \
    X(cuCtxDestroy_v2, void *)                                                                     \
    X(cuCtxSetCurrent, void *)                                                                     \
    X(cuStreamSynchronize, void *)                                                                 \
    X(cuMemAlloc_v2, uint64_t *, size_t)                                                           \
    X(cuMemFree_v2, uint64_t)                                                                      \
    X(cuIpcGetMemHandle, struct shared_handle *, uint64_t)                                         \
    X(cuMemHostRegister_v2, void *, size_t, unsigned)                                              \
    X(cuMemHostUnregister, void *)                                                                 \
    X(cuMemHostGetDevicePointer_v2, uint64_t *, void *, unsigned)                                  \
    X(cuMemsetD8Async, uint64_t, unsigned char, size_t, void *)                                    \
    X(cuMemcpyHtoDAsync_v2, uint64_t, const void *, size_t, void *)                                \
    X(cuMemcpyDtoHAsync_v2, void *, uint64_t, size_t, void *)                                      \
    X(cuMemcpy2DAsync_v2, const struct rows_copy *, void *)                                        \
    X(cuModuleLoadData, void **, const void *)                                                     \
    X(cuModuleGetFunction, void **, void *, const char *)                                          \
    X(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,          \
      unsigned, void *, void **, void **)

/* Start with {0}. */
struct gpu_context {
#define CONTEXT_MEMBER(name, ...) int (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
    CONTEXT_FUNCTIONS(CONTEXT_MEMBER)
#undef CONTEXT_MEMBER
    void *handle; /* NULL unless it is open */
    const struct gpu *gpu;
    int card;

    /* The first call that failed. After it, CONTEXT_CALL does nothing. */
    int status;
    const char *failed;

    char *pinned;
    size_t pinned_bytes;

    /* For gate.c: its kernel, once that is loaded, and what it adds to a time. */
    void *gate;
    double gate_cost_ms;
};

/* Calls the driver. A run of such calls needs one context_check at its end. */
#define CONTEXT_CALL(context, name, ...)                                                           \
    ((context)->status                                                                             \
         ? (void)0                                                                                 \
         : (void)((context)->failed = #name, (context)->status = (context)->name(__VA_ARGS__)))

/* Does nothing if it is open already. */
int context_open(struct gpu_context *context, const struct gpu *gpu, struct error *err);

/* Frees all that was allocated in it. It can be opened again. */
void context_close(struct gpu_context *context);

/* Waits for the copies under way, and fails if any call has. */
int context_check(struct gpu_context *context, struct error *err);

/* Zeroed, pinned host memory, which holds until the next such call. Pinning is slow, so it is one
 * block that only grows. NULL on failure. */
char *context_host_memory(struct gpu_context *context, size_t bytes, struct error *err);

#endif
