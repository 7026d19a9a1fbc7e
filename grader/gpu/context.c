#include "gpu/context.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "kit/parallel.h"

enum { REGISTER_DEVICE_MAPPED = 2, ZEROING_GRAIN = 4 << 20 };

static int load_driver(struct gpu_context *context, struct error *err)
{
    void *cuda = dlopen("libcuda.so.1", RTLD_NOW);
    if (!cuda)
        return error_set(err, "cannot load the NVIDIA driver: %s", dlerror());
#define LOAD(name, ...)                                                                            \
    if (!(*(void **)&context->name = dlsym(cuda, #name)))                                          \
        return error_set(err, "the NVIDIA driver is too old: it lacks " #name);
    CONTEXT_FUNCTIONS(LOAD)
#undef LOAD
    return 0;
}

/* The driver reads its settings from the environment, which our children must get unchanged. One
 * hardware queue halves the time that it takes to start. */
static void start_driver(struct gpu_context *context)
{
    const char *const settings[][2] = {{"CUDA_VISIBLE_DEVICES", context->gpu->uuid},
                                       {"CUDA_DEVICE_MAX_CONNECTIONS", "1"},
                                       {"CUDA_LAUNCH_BLOCKING", "0"}};
    char *before[COUNT(settings)];
    for (size_t i = 0; i < COUNT(settings); i++) {
        const char *value = getenv(settings[i][0]);
        before[i] = value ? xstrdup(value) : NULL;
        setenv(settings[i][0], settings[i][1], 1);
    }
    CONTEXT_CALL(context, cuInit, 0);
    CONTEXT_CALL(context, cuDeviceGet, &context->card, 0);
    CONTEXT_CALL(context, cuDevicePrimaryCtxRetain, &context->handle, context->card);
    CONTEXT_CALL(context, cuCtxSetCurrent, context->handle);
    for (size_t i = 0; i < COUNT(settings); i++) {
        if (before[i])
            setenv(settings[i][0], before[i], 1);
        else
            unsetenv(settings[i][0]);
        free(before[i]);
    }
}

int context_open(struct gpu_context *context, const struct gpu *gpu, struct error *err)
{
    if (context->handle)
        return 0;
    *context = (struct gpu_context){.gpu = gpu};
    if (load_driver(context, err))
        return -1;
    start_driver(context);
    return context_check(context, err);
}

static void free_host_memory(struct gpu_context *context)
{
    if (!context->pinned)
        return;
    context->cuMemHostUnregister(context->pinned);
    munmap(context->pinned, context->pinned_bytes);
    context->pinned = NULL;
    context->pinned_bytes = 0;
}

void context_close(struct gpu_context *context)
{
    free_host_memory(context);
    if (context->handle)
        context->cuDevicePrimaryCtxRelease_v2(context->card);
    *context = (struct gpu_context){0};
}

int context_check(struct gpu_context *context, struct error *err)
{
    CONTEXT_CALL(context, cuStreamSynchronize, NULL);
    if (!context->status)
        return 0;
    const char *cause = "an unknown error";
    context->cuGetErrorString(context->status, &cause);
    return error_set(err, "the grader cannot use the GPU: %s fails: %s", context->failed, cause);
}

static void zero_range(void *block, size_t begin, size_t end)
{
    memset((char *)block + begin, 0, end - begin);
}

char *context_host_memory(struct gpu_context *context, size_t bytes, struct error *err)
{
    bool grows = bytes > context->pinned_bytes;
    if (grows) {
        free_host_memory(context);
        if (!(context->pinned = memory_map(bytes, err)))
            return NULL;
        context->pinned_bytes = bytes;
    }
    /* First, since pinning would fault new pages in on one core. */
    parallel_for(bytes, ZEROING_GRAIN, zero_range, context->pinned);
    if (grows)
        CONTEXT_CALL(context, cuMemHostRegister_v2, context->pinned, bytes, REGISTER_DEVICE_MAPPED);
    return context_check(context, err) ? NULL : context->pinned;
}
