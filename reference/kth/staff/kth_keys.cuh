// Radix select works on bit patterns, so each value first becomes an unsigned key that sorts as the
// value does. The mapping is one to one: once we know the key of the answer, we know the answer.
#pragma once

#include <cstdint>

namespace kth
{

constexpr uint32_t SIGN = 0x80000000u;

template <typename T>
struct Key;

// Two's complement is in order already, except that the negative half lies above the positive one.
template <>
struct Key<int> {
    static __device__ uint32_t from_bits(uint32_t bits)
    {
        return bits ^ SIGN;
    }
    static __device__ int to_value(uint32_t key)
    {
        return static_cast<int>(key ^ SIGN);
    }
};

// A float is a sign and a magnitude. Positive ones move to the upper half as they are; negative
// ones are inverted, since a larger magnitude is then a smaller value. The infinities land at the
// two ends, and -0 just under +0, which is harmless: either equals the other.
template <>
struct Key<float> {
    static __device__ uint32_t from_bits(uint32_t bits)
    {
        return bits & SIGN ? ~bits : bits | SIGN;
    }
    static __device__ float to_value(uint32_t key)
    {
        return __uint_as_float(key & SIGN ? key ^ SIGN : ~key);
    }
};

} // namespace kth
