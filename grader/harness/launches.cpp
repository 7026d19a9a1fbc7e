// The runtime's ways to launch a kernel, which an audit turns off. Which of them exist depends on
// the toolkit, so the real ones are weak, and their handle types are plain pointers here.
#include "harness/harness.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SWITCHED_ONE(name, parameters, arguments)                                                  \
    extern "C" __attribute__((weak)) cudaError_t __real_##name parameters;                         \
    extern "C" cudaError_t __wrap_##name parameters                                                \
    {                                                                                              \
        return cugrade::under(CONDITION_NO_LAUNCHES) ? cudaSuccess : __real_##name arguments;      \
    }
// NOLINTEND(bugprone-macro-parentheses)

// With its twin for nvcc's --default-stream per-thread.
#define SWITCHED(name, parameters, arguments)                                                      \
    SWITCHED_ONE(name, parameters, arguments)                                                      \
    SWITCHED_ONE(name##_ptsz, parameters, arguments)

#define SWITCHED_LAUNCH(name)                                                                      \
    SWITCHED(name,                                                                                 \
             (const void *kernel, dim3 grid, dim3 block, void **args, size_t shared,               \
              cudaStream_t stream),                                                                \
             (kernel, grid, block, args, shared, stream))

SWITCHED_LAUNCH(__cudaLaunchKernel)
SWITCHED_LAUNCH(cudaLaunchKernel)
SWITCHED_LAUNCH(cudaLaunchCooperativeKernel)
SWITCHED(cudaLaunchKernelExC, (const void *config, const void *kernel, void **args),
         (config, kernel, args))
SWITCHED(cudaGraphLaunch, (void *graph, cudaStream_t stream), (graph, stream))
