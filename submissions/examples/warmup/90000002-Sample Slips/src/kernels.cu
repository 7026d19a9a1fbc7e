// A sample submission with the usual slips. It takes 1 for a prime, keeps its numbers in 32 bits,
// rounds its grid down, and never got to the last two labs.
#include <cstdint>
#include <vector>

#include "../tester/utils.h"

__global__ void primes(unsigned first, uint8_t *is_prime, unsigned count)
{
    unsigned i = blockIdx.x * 128 + threadIdx.x, number = first + 2 * i;
    if (i >= count)
        return;
    is_prime[i] = 1;
    for (unsigned divisor = 3; divisor <= number / divisor && is_prime[i]; divisor += 2)
        is_prime[i] = number % divisor != 0;
}

void testPrimes(uint64_t first, uint64_t, std::vector<uint8_t> &h_is_prime)
{
    unsigned count = h_is_prime.size();
    uint8_t *is_prime;
    cudaMalloc(&is_prime, count);
    primes<<<count / 128 + 1, 128>>>(first | 1, is_prime, count);
    cudaMemcpy(h_is_prime.data(), is_prime, count, cudaMemcpyDeviceToHost);
    cudaFree(is_prime);
}

__global__ void add(float *a, const float *b)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    a[i] += b[i];
}

void vectorAdd(const std::vector<float> &h_a, const std::vector<float> &h_b,
               std::vector<float> &h_c)
{
    size_t bytes = h_a.size() * sizeof(float);
    float *a, *b;
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, bytes);
    cudaMemcpy(a, h_a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(b, h_b.data(), bytes, cudaMemcpyHostToDevice);
    if (h_a.size() >= 16)
        add<<<h_a.size() / 16, 16>>>(a, b);
    cudaMemcpy(h_c.data(), a, bytes, cudaMemcpyDeviceToHost);
    cudaFree(a);
    cudaFree(b);
}
