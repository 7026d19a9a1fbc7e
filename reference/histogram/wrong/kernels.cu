// A wrong histogram. Each thread counts 1,024 bytes in counters of 8 bits, which are enough only
// while the bytes differ.
#include <cstdint>

__global__ void histogram_kernel(const uint8_t *data, unsigned *counts, int n)
{
    uint8_t own[256] = {};
    int first = (blockIdx.x * 64 + threadIdx.x) * 1024;
    for (int i = first; i < min(first + 1024, n); i++)
        own[data[i]]++;
    for (int bin = 0; bin < 256; bin++)
        if (own[bin])
            atomicAdd(&counts[bin], own[bin]);
}

void histogram(const uint8_t *data, unsigned *counts, int n)
{
    cudaMemset(counts, 0, 256 * sizeof(unsigned));
    histogram_kernel<<<n / (64 * 1024) + 1, 64>>>(data, counts, n);
}
