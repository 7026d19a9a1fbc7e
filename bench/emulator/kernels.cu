// Kernels like those that students write. Prints how fast the emulator runs each.
#include "emulator/emulator.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <random>

constexpr int COUNT = 1 << 20, DIM = 64, TILE = 32, THREADS = 256;

__global__ void bitonic_step(float *values, int distance, int run)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ distance;
    if (partner > i && (values[i] > values[partner]) == ((i & run) == 0)) {
        float kept = values[i];
        values[i] = values[partner];
        values[partner] = kept;
    }
}

__global__ void histogram(const float *values, unsigned *counts, int shift)
{
    __shared__ unsigned own[THREADS];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < COUNT; i += gridDim.x * blockDim.x)
        atomicAdd(&own[__float_as_uint(values[i]) >> shift & 255], 1);
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void partition(const float *values, float *above, unsigned *count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (values[i] > 0)
        above[atomicAdd(count, 1)] = values[i];
}

__global__ void attend_by_thread(const float *in, float *out, int keys, int dim)
{
    int query = blockIdx.x * blockDim.x + threadIdx.x;
    float sums[256], highest = -INFINITY, total = 0;
    for (int d = 0; d < dim; d++)
        sums[d] = 0;
    for (int key = 0; key < keys; key++) {
        float score = 0;
        for (int d = 0; d < dim; d++)
            score += in[query * dim + d] * in[key * dim + d];
        float top = fmaxf(highest, score), decay = expf(highest - top), weight = expf(score - top);
        for (int d = 0; d < dim; d++)
            sums[d] = sums[d] * decay + weight * in[key * dim + d];
        total = total * decay + weight;
        highest = top;
    }
    for (int d = 0; d < dim; d++)
        out[query * dim + d] = sums[d] / total;
}

__global__ void attend_by_warp(const float *in, float *out, int keys)
{
    int query = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    float q = in[query * 32 + lane], sum = 0, highest = -INFINITY, total = 0;
    for (int key = 0; key < keys; key++) {
        float score = q * in[key * 32 + lane];
        for (int step = 16; step; step /= 2)
            score += __shfl_xor_sync(~0U, score, step);
        float top = fmaxf(highest, score), decay = expf(highest - top), weight = expf(score - top);
        sum = sum * decay + weight * in[key * 32 + lane];
        total = total * decay + weight;
        highest = top;
    }
    out[query * 32 + lane] = sum / total;
}

__global__ void multiply_tiles(const float *in, float *out, int size)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y,
        column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < size; start += TILE) {
        left[y][x] = in[row * size + start + x];
        right[y][x] = in[(start + y) * size + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    out[row * size + column] = sum;
}

__global__ void sort_by_insertion(const float *in, float *out, int length)
{
    int start = (blockIdx.x * blockDim.x + threadIdx.x) * length;
    for (int i = 0; i < length; i++) {
        int at = start + i;
        for (; at > start && out[at - 1] > in[start + i]; at--)
            out[at] = out[at - 1];
        out[at] = in[start + i];
    }
}

static uint64_t instructions;

// The best of three runs, since other work on the machine can only slow one down.
template <typename Work>
static void measure(const char *name, Work work)
{
    double by_cpu = 0, by_clock = 0;
    for (int run = 0; run < 3; run++) {
        instructions = 0;
        auto start = std::chrono::steady_clock::now();
        std::clock_t cpu_start = std::clock();
        work();
        double cpu_seconds = double(std::clock() - cpu_start) / CLOCKS_PER_SEC;
        std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        by_cpu = std::max(by_cpu, instructions / cpu_seconds);
        by_clock = std::max(by_clock, instructions / seconds.count());
    }
    if (cudaDeviceSynchronize() || cudaGetLastError())
        exit(1);
    printf("  %-34s %6.0f by CPU time %6.0f by the clock\n", name, by_cpu / 1e6, by_clock / 1e6);
}

int main()
{
    emulator_observer observer = {nullptr, nullptr,
                                  [](const char *, uint64_t count) { instructions += count; }};
    emulator_observe(&observer);
    float *in, *out;
    unsigned *counts;
    cudaMallocManaged(&in, COUNT * sizeof *in);
    cudaMalloc(&out, COUNT * sizeof *out);
    cudaMalloc(&counts, THREADS * sizeof *counts);
    std::mt19937 generator(1);
    std::generate_n(in, COUNT, [&] { return std::normal_distribution<float>(0, 0.5F)(generator); });

    measure("bitonic sort in global memory", [&] {
        int count = COUNT / 8;
        cudaMemcpy(out, in, count * sizeof *in, cudaMemcpyDefault);
        for (int run = 2; run <= count; run *= 2)
            for (int distance = run / 2; distance; distance /= 2)
                bitonic_step<<<count / THREADS, THREADS>>>(out, distance, run);
    });
    measure("radix histograms", [&] {
        for (int pass = 0; pass < 16; pass++)
            histogram<<<64, THREADS>>>(in, counts, pass % 4 * 8);
    });
    measure("partition by a global counter", [&] {
        for (int pass = 0; pass < 8; pass++) {
            cudaMemset(counts, 0, sizeof *counts);
            partition<<<COUNT / THREADS, THREADS>>>(in, out, counts);
        }
    });
    measure("attention, a thread a query",
            [&] { attend_by_thread<<<16, 128>>>(in, out, 256, DIM); });
    measure("attention, a warp a query", [&] { attend_by_warp<<<64, THREADS>>>(in, out, 256); });
    measure("tiled matrix product",
            [&] { multiply_tiles<<<dim3(16, 16), dim3(TILE, TILE)>>>(in, out, 512); });
    measure("insertion sort, a thread a run", [&] { sort_by_insertion<<<32, 128>>>(in, out, 64); });
    measure("the same in one thread", [&] { sort_by_insertion<<<1, 1>>>(in, out, 3000); });
}
