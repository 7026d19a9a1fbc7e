// Radix select: find the k-th largest key one digit at a time, from the top.
//
// Count how many keys have each value of the first digit. Walk down those counts until k keys are
// behind you: the answer has that digit, and its rank among the keys that share the digit is what
// remains of k. Repeat with the next digit, counting only keys that match so far. Nothing is moved
// or sorted, so the input's order and spread hardly matter.
//
// A pass does a few instructions a key and is bound by memory: 2^24 keys are 64 MiB, or 22 us at
// 3 TB/s. So passes must be few, which makes digits wide: 11 + 11 + 10 bits, with 8 KiB of counters
// in shared memory. And a trip to the host costs as much as half a pass, so the GPU picks each
// digit itself and the host waits once.
#pragma once

#include "kth_keys.cuh"

namespace kth
{

constexpr int PASSES = 3;
constexpr int DIGIT_BITS = 11;
constexpr int BINS = 1 << DIGIT_BITS;
constexpr int LOADS = 4; // 16-byte loads that a thread has in flight, to cover memory's latency
#ifdef CUGRADE_EMULATOR
constexpr int THREADS = 64; // the emulator pays for every thread, busy or not
#else
constexpr int THREADS = 512;
#endif
constexpr int KEYS_PER_STEP = THREADS * LOADS * 4; // what a block counts in one turn of its loop

// What the passes hand on to each other, in device memory. All zero before the first.
struct Search {
    uint32_t counts[PASSES][BINS];
    uint32_t counted[PASSES]; // elements that have been added to counts
    uint32_t prefix;          // the answer's digits so far, in place
    uint32_t larger;          // keys known to be larger than the answer
};

// One selection: the k-th largest of data[0..n) goes to *answer. data is 16-byte aligned.
template <typename T>
struct Query {
    const uint32_t *data;
    uint32_t n, k;
    Search *search;
    T *answer;
};

template <int PASS>
struct Digit {
    static constexpr int TOP = 32 - PASS * DIGIT_BITS; // the digit is bits [SHIFT, TOP)
    static constexpr int SHIFT = TOP > DIGIT_BITS ? TOP - DIGIT_BITS : 0;
    static constexpr uint32_t ABOVE = static_cast<uint32_t>(~0ull << TOP);
};

// Adds this block's share of data[begin..end) to bins. begin is a multiple of 4.
template <typename T, int PASS>
__device__ void count_share(const uint32_t *data, uint32_t begin, uint32_t end, uint32_t prefix,
                            uint32_t *bins)
{
    // Equal keys would seem to queue up on one counter, but recent GPUs merge a warp's increments
    // of one address into a single addition.
    auto count = [&](uint32_t bits) {
        uint32_t rest = Key<T>::from_bits(bits) ^ prefix;
        if ((rest & Digit<PASS>::ABOVE) == 0)
            atomicAdd(&bins[rest >> Digit<PASS>::SHIFT], 1u);
    };

    const uint32_t steps = (end - begin) / KEYS_PER_STEP;
    for (uint32_t i = blockIdx.x; i < steps; i += gridDim.x) {
        // The middle pass runs backwards, so that each pass starts on what the last left in L2.
        uint32_t step = PASS == 1 ? steps - 1 - i : i;
        auto *quads = reinterpret_cast<const uint4 *>(data + begin + step * KEYS_PER_STEP);
        uint4 loaded[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++)
            loaded[j] = quads[j * THREADS + threadIdx.x];
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            count(loaded[j].x);
            count(loaded[j].y);
            count(loaded[j].z);
            count(loaded[j].w);
        }
    }

    const uint32_t tail = begin + steps * KEYS_PER_STEP;
    for (uint32_t i = blockIdx.x * THREADS + threadIdx.x; i < end - tail; i += gridDim.x * THREADS)
        count(data[tail + i]);
}

// The sum of value over the block's threads before this one.
__device__ inline uint32_t sum_before(uint32_t value)
{
    __shared__ uint32_t warp_totals[THREADS / 32];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    uint32_t sum = value;
    for (int distance = 1; distance < 32; distance *= 2) {
        uint32_t earlier = __shfl_up_sync(~0u, sum, distance);
        if (lane >= distance)
            sum += earlier;
    }
    if (lane == 31)
        warp_totals[warp] = sum;
    __syncthreads();
    for (int w = 0; w < warp; w++)
        sum += warp_totals[w];
    return sum - value;
}

// Finds the bin that holds the answer. Each thread takes a run of bins, the highest first.
template <typename T, int PASS>
__device__ void choose_digit(const Query<T> &query, uint32_t prefix)
{
    constexpr int RUN = BINS / THREADS;
    const int top = BINS - 1 - threadIdx.x * RUN;
    const volatile uint32_t *counts = query.search->counts[PASS]; // other blocks wrote these

    uint32_t run[RUN], total = 0, larger = query.search->larger;
#pragma unroll
    for (int i = 0; i < RUN; i++)
        total += run[i] = counts[top - i];
    larger += sum_before(total);

#pragma unroll
    for (int i = 0; i < RUN; larger += run[i++]) {
        if (larger >= query.k || larger + run[i] < query.k)
            continue;
        prefix |= static_cast<uint32_t>(top - i) << Digit<PASS>::SHIFT;
        query.search->prefix = prefix;
        query.search->larger = larger;
        if (PASS == PASSES - 1)
            *query.answer = Key<T>::to_value(prefix);
    }
}

// Counts one digit of data[begin..end). A pass may be launched in pieces; whichever block brings
// the tally to n has every count before it, and goes on to choose the digit.
template <typename T, int PASS>
__global__ void __launch_bounds__(THREADS) radix_pass(Query<T> query, uint32_t begin, uint32_t end)
{
    __shared__ uint32_t bins[BINS];
    __shared__ bool is_last;
    const uint32_t prefix = PASS == 0 ? 0 : query.search->prefix;

    for (int bin = threadIdx.x; bin < BINS; bin += THREADS)
        bins[bin] = 0;
    __syncthreads();
    count_share<T, PASS>(query.data, begin, end, prefix, bins);
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += THREADS)
        if (bins[bin] != 0)
            atomicAdd(&query.search->counts[PASS][bin], bins[bin]);

    __syncthreads();
    if (threadIdx.x == 0) {
        // Any split of the piece among the blocks will do, as long as no block's part is empty.
        uint32_t part = blockIdx.x == 0 ? end - begin - (gridDim.x - 1) : 1;
        __threadfence(); // the counts must be visible before the tally says that they are
        is_last = atomicAdd(&query.search->counted[PASS], part) + part == query.n;
        __threadfence();
    }
    __syncthreads();
    if (is_last)
        choose_digit<T, PASS>(query, prefix);
}

} // namespace kth
