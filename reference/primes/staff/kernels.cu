// The staff's testPrimes: a warp for each number, whose lanes try 32 divisors at a time.
//
// With a thread for each number, a warp would wait for its one prime while 31 lanes stand idle.
// Here most numbers are done after one step, and a prime takes a 32nd of the steps.
#include <cstdint>
#include <vector>

#include "../tester/utils.h"

constexpr unsigned WARP = 32, THREADS = 256;

// A GPU has no divider for integers, and 64 bits cost it several times as much as 32.
template <typename Number>
__global__ void divide(Number first, size_t count, uint8_t *is_prime)
{
    size_t index = (size_t{blockIdx.x} * THREADS + threadIdx.x) / WARP;
    if (index >= count)
        return;
    Number number = first + 2 * index;
    bool composite = number == 1;
    for (uint64_t lowest = 3; !composite && lowest * lowest <= number; lowest += 2 * WARP) {
        Number divisor = lowest + 2 * (threadIdx.x % WARP);
        composite = __any_sync(0xFFFFFFFF, divisor < number && number % divisor == 0);
    }
    if (threadIdx.x % WARP == 0)
        is_prime[index] = !composite;
}

void testPrimes(uint64_t first, uint64_t last, std::vector<uint8_t> &h_is_prime)
{
    size_t count = h_is_prime.size(), blocks = (count * WARP + THREADS - 1) / THREADS;
    uint8_t *is_prime;
    CUDA_CHECK(cudaMalloc(&is_prime, count));
    if (last <= UINT32_MAX)
        divide<uint32_t><<<blocks, THREADS>>>(first | 1, count, is_prime);
    else
        divide<uint64_t><<<blocks, THREADS>>>(first | 1, count, is_prime);
    CUDA_CHECK(cudaMemcpy(h_is_prime.data(), is_prime, count, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(is_prime));
}
