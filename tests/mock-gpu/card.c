/* Linked in front of the emulator, so that a program feels what becomes of its mock card. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { CUDA_ERROR_UNKNOWN = 999 };

int __real_cudaMemcpy(void *to, const void *from, size_t bytes, int kind);
int __real_cudaDeviceSynchronize(void);

static bool card_answers(void)
{
    static bool (*ask)(void);
    if (!ask)
        ask = (bool (*)(void))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "mock_card_answers");
    return ask && ask();
}

int __wrap_cudaMemcpy(void *to, const void *from, size_t bytes, int kind)
{
    return card_answers() ? __real_cudaMemcpy(to, from, bytes, kind) : CUDA_ERROR_UNKNOWN;
}

int __wrap_cudaDeviceSynchronize(void)
{
    return card_answers() ? __real_cudaDeviceSynchronize() : CUDA_ERROR_UNKNOWN;
}
