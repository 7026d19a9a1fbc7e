// Calls a student's testPrimes with the range that primes.c generates.
#include "harness/adapter.h"

void testPrimes(uint64_t first, uint64_t last, std::vector<uint8_t> &h_is_prime);

std::function<void()> cugrade::bind(Call &call)
{
    const auto &ends = call.input<uint64_t>(0);
    auto &is_prime = call.output<uint8_t>(0);
    return [&] { testPrimes(ends[0], ends[1], is_prime); };
}
