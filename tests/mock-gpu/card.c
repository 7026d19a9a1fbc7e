/* Linked in front of the emulator, so that a program feels what becomes of its mock card. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { CUDA_ERROR_UNKNOWN = 999 };

int __real_cudaMemcpy(void *to, const void *from, size_t bytes, int kind);
int __real_cudaDeviceSynchronize(void);
int __real_cudaDeviceSetLimit(int limit, size_t value);
int cudaHostRegister(void *start, size_t bytes, unsigned flags);
int cudaHostUnregister(void *start);

static void *from_driver(const char *name)
{
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}

static int open_context(void)
{
    int (*open)(void) = (int (*)(void))from_driver("mock_open_context");
    return open ? open() : CUDA_ERROR_UNKNOWN;
}

static int use_card(void)
{
    int error = open_context();
    bool (*answers)(void) = (bool (*)(void))from_driver("mock_card_answers");
    return error || answers() ? error : CUDA_ERROR_UNKNOWN;
}

/* The harness calls this as it starts CUDA. */
int __wrap_cudaDeviceSetLimit(int limit, size_t value)
{
    int error = open_context();
    return error ? error : __real_cudaDeviceSetLimit(limit, value);
}

int __wrap_cudaMemcpy(void *to, const void *from, size_t bytes, int kind)
{
    int error = use_card();
    return error ? error : __real_cudaMemcpy(to, from, bytes, kind);
}

int __wrap_cudaDeviceSynchronize(void)
{
    int error = use_card();
    return error ? error : __real_cudaDeviceSynchronize();
}

struct handle {
    char bytes[64];
};

static size_t mapped_bytes;

/* The emulator's kernels can reach registered memory. */
int cudaIpcOpenMemHandle(void **start, struct handle handle, unsigned flags)
{
    (void)flags;
    void *(*map)(const char *, size_t *) = from_driver("mock_map_shared");
    *start = map(handle.bytes, &mapped_bytes);
    return *start ? cudaHostRegister(*start, mapped_bytes, 0) : CUDA_ERROR_UNKNOWN;
}

int cudaIpcCloseMemHandle(void *start)
{
    return cudaHostUnregister(start) || munmap(start, mapped_bytes);
}
