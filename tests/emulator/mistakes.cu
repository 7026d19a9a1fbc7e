// Wrong programs. Each mode prints the errors that it gets, which must be a GPU's.
#include "modes.cuh"

#include <cassert>
#include <vector>

static int *allocated(size_t bytes)
{
    int *device;
    EXPECT(!cudaMalloc(&device, bytes));
    return device;
}

static void show_outcome()
{
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFree(nullptr));
}

template <typename T>
__global__ void store_at(T *values, long long index)
{
    if (threadIdx.x == 5 && threadIdx.y == 1 && blockIdx.x == 2)
        values[index] = 1; // the store
}

static void store(void *values, long long index)
{
    store_at<<<3, dim3(8, 2)>>>(static_cast<int *>(values), index);
    show_outcome();
}

MODE(just_past_the_end)
{
    store(allocated(400), 100);
}

MODE(far_past_the_end)
{
    store(allocated(400), 1 << 28);
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
}

MODE(null_pointer)
{
    store(nullptr, 3);
}

MODE(misaligned)
{
    store(reinterpret_cast<char *>(allocated(400)) + 2, 0);
}

// A GPU may have given the addresses to something else by then.
MODE(emulated_freed)
{
    int *device = allocated(64 << 20);
    cudaFree(device);
    store(device, 8 << 20);
}

__global__ void add_at(int *values, long long index)
{
    atomicAdd(values + index, 1); // the atomic
}

MODE(inlined_atomic)
{
    add_at<<<1, 1>>>(allocated(400), -(1LL << 32));
    show_outcome();
}

__global__ void index_shared(int *out, int index)
{
    __shared__ int values[250];
    values[threadIdx.x] = 1;
    __syncthreads();
    *out = values[index];
}

MODE(just_past_shared)
{
    index_shared<<<1, 32>>>(allocated(4), 250);
    show_outcome();
}

MODE(far_past_shared)
{
    index_shared<<<1, 32>>>(allocated(4), 2000);
    show_outcome();
}

__global__ void index_local(int *out, int count)
{
    int values[64];
    for (int i = 0; i < count; i++)
        values[i] = i;
    *out = values[*out];
}

MODE(just_past_local)
{
    index_local<<<1, 1>>>(allocated(4), 65);
    show_outcome();
}

MODE(far_past_local)
{
    index_local<<<1, 1>>>(allocated(4), 4096);
    show_outcome();
}

__global__ void insist(int limit)
{
    assert(threadIdx.x < limit);
}

MODE(assertion)
{
    insist<<<1, 8>>>(7);
    show_outcome();
}

__global__ void __launch_bounds__(64) bounded() {}

#define SHOW_LAUNCH(...) SHOW(((__VA_ARGS__), cudaGetLastError()))

MODE(launch_limits)
{
    SHOW_LAUNCH(insist<<<1, 1025>>>(2000));
    SHOW_LAUNCH(insist<<<1, dim3(32, 33)>>>(2000));
    SHOW_LAUNCH(insist<<<1, dim3(1, 1, 65)>>>(2000));
    SHOW_LAUNCH(insist<<<1, 0>>>(2000));
    SHOW_LAUNCH(insist<<<0, 1>>>(2000));
    SHOW_LAUNCH(insist<<<dim3(1, 65536), 1>>>(2000));
    SHOW_LAUNCH(insist<<<dim3(1, 65535), 1>>>(2000));
    SHOW_LAUNCH(insist<<<1, 1, 49153>>>(2000));
    SHOW_LAUNCH(insist<<<1, 1024, 49152>>>(2000));
    SHOW_LAUNCH(index_shared<<<1, 1, 49000>>>(nullptr, 0));
    SHOW_LAUNCH(bounded<<<1, 65>>>());
    SHOW(cudaFuncSetAttribute(insist, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaGetLastError());
    SHOW(cudaFuncSetAttribute(insist, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    SHOW_LAUNCH(insist<<<1, 1, 65536>>>(2000));
    SHOW_LAUNCH(insist<<<1, 1, 65537>>>(2000));
    show_outcome();
}

MODE(bad_calls)
{
    int host[200], *device = allocated(400), *other;
    SHOW(cudaSetDevice(99));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&other, 1ULL << 45));
    SHOW(cudaMalloc(&other, 0));
    SHOW(cudaMemcpy(device, host, 800, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device, 404, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 400, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, device, 400, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, device + 50, 200, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 400, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 12, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(device, 0, 800));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemcpyToSymbol(host, host, 4));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostRegister(host, sizeof host, 0));
    SHOW(cudaHostRegister(host, sizeof host, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFree(device));
    SHOW(cudaFree(device));
}

MODE(device_pointer_on_host)
{
    printf("%d\n", allocated(400)[3]);
}

// The modes from here on have no one outcome on a GPU, or are about the emulator itself.

MODE(emulated_device_pointer_deleted)
{
    delete[] allocated(400);
}

MODE(emulated_host_pointer)
{
    store(std::vector<int>(4).data(), 0);
}

__global__ void wait_for_each_other(int *out)
{
    if (threadIdx.x < 16)
        *out = __shfl_down_sync(~0U, *out, 1); // the shuffle
    __syncthreads();                           // the barrier
}

MODE(emulated_deadlock)
{
    wait_for_each_other<<<1, 32>>>(allocated(4));
    show_outcome();
}

__global__ void use_video_instruction(int *out, bool really)
{
    if (really)
        asm volatile("vmax4.s32.s32.s32 %0, %0, %1, %1;" : "+r"(out[0]) : "r"(out[1]));
}

MODE(emulated_lack)
{
    use_video_instruction<<<1, 32>>>(allocated(8), false);
    show_outcome();
    use_video_instruction<<<1, 32>>>(allocated(8), true);
    show_outcome();
}

MODE(emulated_too_large)
{
    allocated(8ULL << 30);
}

// Weak, so that the program links for a GPU too.
extern "C" __attribute__((weak)) void emulator_set_budget(unsigned long thread_instructions);

__global__ void count_to(volatile int *count, int limit)
{
    while (*count < limit)
        *count = *count + 1;
}

MODE(emulated_budget)
{
    for (int limit : {10000, 10000, 10000, 1 << 30}) {
        emulator_set_budget(3000000);
        count_to<<<1, 1>>>(allocated(4), limit);
        SHOW(cudaDeviceSynchronize());
    }
}
