// Correct programs. Each mode checks itself, and must hold on a GPU as in the emulator.
#include "modes.cuh"
#include "threads.cuh"

#include <cmath>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

struct Mixed {
    signed char small;
    short list[5];
    double large;
};

__device__ __noinline__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ Mixed scaled(Mixed mixed, const int *factor)
{
    mixed.large *= *factor + mixed.list[*factor % 5];
    return mixed;
}

__device__ int twice(int x)
{
    return 2 * x;
}

__device__ int (*choices[])(int) = {fibonacci, twice};

__global__ void call_functions(int *out, Mixed mixed)
{
    __shared__ int in_shared[32];
    int i = threadIdx.x, in_local = i;
    in_shared[i] = out[32 + i] = i;
    const int *factor = i % 3 == 0 ? &in_local : i % 3 == 1 ? &in_shared[i] : &out[32 + i];
    out[i] = choices[i % 2](i % 12) + int(scaled(mixed, factor).large) + mixed.small;
}

MODE(functions)
{
    int *out = zeroed(64), series[] = {0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55};
    call_functions<<<1, 32>>>(out, {-3, {10, 20, 30, 40, 50}, 2});
    finish();
    for (int i = 0; i < 32; i++)
        EXPECT(out[i] == (i % 2 ? i % 12 * 2 : series[i % 12]) + 2 * (i + 10 + i % 5 * 10) - 3);
}

__constant__ float weights[4] = {1, 2};
__device__ int counter = 5;
__device__ int *counter_pointer = &counter;
__managed__ int visible = 7;

__global__ void use_spaces(double2 *out, const float4 *in, int pick)
{
    __shared__ float4 staged[32];
    double own[40];
    for (int i = 0; i < 40; i++)
        own[i] = i * threadIdx.x;
    __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(float4));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    float4 four = staged[31 - threadIdx.x];
    out[threadIdx.x] = {own[(pick + threadIdx.x) % 40], four.x + four.w * weights[threadIdx.x % 4]};
    atomicAdd(counter_pointer, visible);
}

MODE(memory_spaces)
{
    double2 *out = zeroed<double2>(32);
    float4 *in = zeroed<float4>(32);
    float rest[] = {3, 4};
    for (int i = 0; i < 32; i++)
        in[i] = {float(i), 0, 0, 100};
    EXPECT(!cudaMemcpyToSymbol(weights, rest, sizeof rest, 2 * sizeof(float)));
    visible++;
    use_spaces<<<1, 32>>>(out, in, 20);
    finish();
    for (int i = 0; i < 32; i++)
        EXPECT(out[i].x == (20 + i) % 40 * i && out[i].y == 31 - i + 100 * (i % 4 + 1));
    int total;
    EXPECT(!cudaMemcpyFromSymbol(&total, counter, sizeof total) && total == 5 + 32 * 8);
}

template <typename T>
__host__ __device__ T mathematics(int which, T x)
{
    switch (which) {
    case 0:
        return exp(x);
    case 1:
        return log(x);
    case 2:
        return sin(x * 65536);
    case 3:
        return pow(x, T(2.5));
    case 4:
        return tanh(x);
    case 5:
        return erf(x);
    case 6:
        return atan2(x, T(2));
    case 7:
        return fmod(x * 64, T(3));
    default:
        return cbrt(x);
    }
}

__global__ void calculate(float *singles, double *doubles, __half2 *halves)
{
    int i = blockIdx.x * 32 + threadIdx.x;
    singles[i] = mathematics(blockIdx.x, (threadIdx.x + 1) / 4.0F);
    doubles[i] = mathematics(blockIdx.x, (threadIdx.x + 1) / 4.0);
    halves[i] = __hfma2(__floats2half2_rn(i, 0.5F), __float2half2_rn(2), __float2half2_rn(1));
}

MODE(math_library)
{
    float *singles = zeroed<float>(288);
    double *doubles = zeroed<double>(288);
    __half2 *halves = zeroed<__half2>(288);
    calculate<<<9, 32>>>(singles, doubles, halves);
    finish();
    for (int i = 0; i < 288; i++) {
        double wanted = mathematics(i / 32, (i % 32 + 1) / 4.0);
        EXPECT(fabs(singles[i] - wanted) <= 1e-6 * fabs(wanted));
        EXPECT(fabs(doubles[i] - wanted) <= 1e-14 * fabs(wanted));
        EXPECT(__low2float(halves[i]) == 2 * i + 1 && __high2float(halves[i]) == 2);
    }
}

__global__ void use_heap(int *out)
{
    int *own = static_cast<int *>(malloc((threadIdx.x + 1) * sizeof(int)));
    for (int i = 0; i <= threadIdx.x; i++)
        own[i] = threadIdx.x;
    __syncthreads();
    atomicAdd(out, own[0] + own[threadIdx.x] + (malloc(1 << 30) != nullptr));
    free(own);
}

MODE(device_malloc)
{
    int *out = zeroed(1);
    use_heap<<<50, 64>>>(out);
    finish();
    EXPECT(*out == 50 * 63 * 64);
}

__global__ void speak(const char *word)
{
    printf("%d %5.2f %s %c %llx %-4u| 100%%\n", -7, 3.14159F, word ? word : "text", 'x', 1ULL << 40,
           threadIdx.x);
}

MODE(device_printf)
{
    speak<<<1, 1>>>(nullptr);
    finish();
}

MODE(streams)
{
    cudaStream_t stream;
    cudaEvent_t start, end;
    int *device, *pinned, plain[64] = {};
    float ms = -1;
    EXPECT(!cudaStreamCreate(&stream) && !cudaEventCreate(&start) && !cudaEventCreate(&end));
    EXPECT(!cudaMallocAsync(&device, 256, stream) && !cudaMallocHost(&pinned, 256));
    EXPECT(!cudaHostRegister(plain, sizeof plain, 0) && !cudaEventRecord(start, stream));
    EXPECT(!cudaMemsetAsync(device, 1, 256, stream));
    number_threads<<<2, 32, 0, stream>>>(device);
    EXPECT(!cudaMemcpyAsync(pinned, device, 256, cudaMemcpyDefault, stream));
    number_threads<<<2, 32, 0, stream>>>(pinned);
    EXPECT(!cudaMemcpy2DAsync(plain, 8, device, 16, 8, 16, cudaMemcpyDeviceToHost, stream));
    EXPECT(!cudaEventRecord(end, stream) && !cudaEventSynchronize(end));
    EXPECT(!cudaEventElapsedTime(&ms, start, end) && ms >= 0);
    EXPECT(pinned[63] == 0x01010101 + 126 && plain[3] == 0x01010101 + 5);
    EXPECT(!cudaFree(device) && !cudaFreeHost(pinned) && !cudaHostUnregister(plain));
}

MODE(fresh_memory)
{
    int *first, *second, value = 1;
    EXPECT(!cudaMalloc(&first, 4096) && !cudaMalloc(&second, 4096));
    EXPECT(!cudaMemcpy(&value, second, 4, cudaMemcpyDeviceToHost) && value == 0);
    EXPECT(!cudaMemset(second, 0xff, 4096) && !cudaFree(second) && !cudaMalloc(&second, 4096));
    EXPECT(!cudaMemcpy(&value, second, 4, cudaMemcpyDeviceToHost) && value == -1);
}
