// The staff's addMod: a thread for each element, which keeps both values in registers. An element
// costs 12 bytes over the bus and half a million steps, so here the copies are nothing.
#include <vector>

#include "../tester/utils.h"

constexpr size_t THREADS = 256;

// Both terms are below 100, so the remainder is the sum or the sum less 100. Without a sign, the
// one that is wrong is also the larger.
__global__ void repeat(const unsigned *a, unsigned *b, size_t count, int repeats)
{
    size_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= count)
        return;
    unsigned step = a[i], value = b[i];
    for (int done = 0; done < repeats; done++)
        value = min(value + step, value + step - 100);
    b[i] = value;
}

void addMod(const std::vector<int> &h_a, const std::vector<int> &h_b, std::vector<int> &h_result,
            int repeats)
{
    size_t count = h_a.size(), bytes = count * sizeof(int);
    unsigned *a;
    CUDA_CHECK(cudaMalloc(&a, 2 * bytes));
    unsigned *b = a + count;
    CUDA_CHECK(cudaMemcpyAsync(a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpyAsync(b, h_b.data(), bytes, cudaMemcpyHostToDevice));
    repeat<<<(count + THREADS - 1) / THREADS, THREADS>>>(a, b, count, repeats);
    CUDA_CHECK(cudaMemcpy(h_result.data(), b, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(a));
}
