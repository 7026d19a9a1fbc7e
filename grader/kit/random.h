/* Random numbers as pure functions of a seed and an index, so that any core can make any part of
 * an input. They use no library mathematics and give the same bits on every machine. They are not
 * cryptographic: what keeps hidden data hidden is the secrecy of the seed. */
#ifndef CUGRADE_RANDOM_H
#define CUGRADE_RANDOM_H

#include <stdint.h>

/* 64 random bits (SplitMix64). They also serve as the seed of an independent stream. */
static inline uint64_t random_bits(uint64_t seed, uint64_t index)
{
    uint64_t x = seed + (index + 1) * 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

/* Uniform in [0, 1). */
static inline float random_unit(uint64_t seed, uint64_t index)
{
    return (float)(random_bits(seed, index) >> 40) * 0x1p-24F;
}

/* Bell-shaped, with mean 0 and deviation 1. It is the sum of four uniform draws, so that no seed
 * can bring an outlier: the magnitude stays under 3.5. */
static inline float random_bell(uint64_t seed, uint64_t index)
{
    uint64_t x = random_bits(seed, index);
    int32_t sum = (int32_t)((x & 0xFFFF) + (x >> 16 & 0xFFFF) + (x >> 32 & 0xFFFF) + (x >> 48));
    return (float)(sum - 2 * 0xFFFF) * (1.7320508F / 0x10000);
}

/* A number of `bits` bits, 1 to 32, that no other index below 2^bits gets. Each step can be
 * undone, which is why none collide, and is 32 bits wide, so that loops over it vectorise. */
static inline uint32_t random_distinct(uint64_t seed, uint32_t index, int bits)
{
    uint64_t keys = random_bits(seed, 0);
    uint32_t mask = UINT32_MAX >> (32 - bits);
    int half = (bits + 1) / 2;
    uint32_t x = (index + (uint32_t)keys) * 0x9E3779B1 & mask;
    x = ((x ^ x >> half) + (uint32_t)(keys >> 32)) * 0x85EBCA6B & mask;
    x = ((x ^ x >> half) + (uint32_t)(keys >> 16)) * 0xC2B2AE35 & mask;
    return x ^ x >> half;
}

/* Where a shuffle of `count` items sends the one at `index`, which must be below count. */
static inline uint32_t random_place(uint64_t seed, uint32_t index, uint32_t count)
{
    int bits = 32 - __builtin_clz(count);
    do
        index = random_distinct(seed, index, bits);
    while (index >= count);
    return index;
}

#endif
