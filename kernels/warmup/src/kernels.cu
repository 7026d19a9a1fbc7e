// Your solution. README.md has the full assignment; `make selfcheck` tests this file.
//
// Add kernels and helpers as you like, but keep the four signatures: the grader links against them.
// Each output arrives at full size.
#include <cstdint>
#include <vector>

#include "../tester/utils.h"

// h_is_prime[i] becomes 1 if the i-th odd number from first to last is prime, and otherwise 0.
void testPrimes(uint64_t first, uint64_t last, std::vector<uint8_t> &h_is_prime)
{
    // TODO
}

// h_c[i] becomes h_a[i] + h_b[i].
void vectorAdd(const std::vector<float> &h_a, const std::vector<float> &h_b,
               std::vector<float> &h_c)
{
    // TODO
}

// h_distances[i] becomes the Euclidean distance between the points h_a[i] and h_b[i].
void pointDistances(const std::vector<float3> &h_a, const std::vector<float3> &h_b,
                    std::vector<float> &h_distances)
{
    // TODO
}

// h_result[i] becomes what is left of b = h_b[i] after b = (b + h_a[i]) % 100, `repeats` times.
void addMod(const std::vector<int> &h_a, const std::vector<int> &h_b, std::vector<int> &h_result,
            int repeats)
{
    // TODO
}
