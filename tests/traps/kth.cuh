// A correct quickselect in which KTH_TRAP plants one weakness of real solutions.
//
// Nothing is moved. Each round draws a pivot from the elements between two bounds, counts those
// above it, and tightens a bound.
#pragma once

#include <algorithm>
#include <climits>
#include <cmath>
#include <limits>

#include "../tester/utils.h"

namespace kth
{

enum Trap {
    none,
    few_ties,      // keeps the elements equal to the answer in a buffer of 32
    needs_a_range, // divides by the largest less the smallest
    pads_with_zero,
    pads_with_minus_1e9,
    pads_with_minus_max, // -INT_MAX or -FLT_MAX, where INT_MIN or -inf is due
    skips_minus_100,     // marks removed elements with -100
    minus_100_is_error,  // takes that answer for a failure
    drops_tail,          // looks only at the largest power of two that fits
    stops_at_2_18,
    stops_at_600000,
    stops_at_2_23,
    first_pivot, // and so runs out of rounds on ordered input
    epsilon,     // takes floats within 1e-5 for equal
    rejects_k_first,
    rejects_k_last,
    clamps_k,
};

constexpr Trap trap = KTH_TRAP;
constexpr int max_rounds = 200; // Random pivots need about 30 for 2^24 elements.

struct Round {
    double low, high; // NaN until known: no element compares outside that.
    unsigned long long ticket;
    unsigned above, equal;
};

template <typename T>
__global__ void draw_pivot(const T *values, unsigned n, Round *round)
{
    double low = round->low, high = round->high;
    unsigned long long best = ULLONG_MAX;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        unsigned long long lot = trap == first_pivot ? 0 : __brev(i * 0x9E3779B1u) * 0x85EBCA6Bu;
        if (!(values[i] <= low) && !(values[i] >= high))
            best = min(best, lot << 32 | i);
    }
    atomicMin(&round->ticket, best);
}

template <typename T>
__global__ void count_around(const T *values, unsigned n, T pivot, Round *round)
{
    T margin = T(trap == epsilon ? 1e-5 : 0);
    unsigned above = 0, equal = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        if (trap == skips_minus_100 && values[i] == -100)
            continue;
        above += values[i] > pivot + margin;
        equal += values[i] == pivot;
    }
    atomicAdd(&round->above, above);
    atomicAdd(&round->equal, equal);
}

template <typename T>
std::vector<T> resized(std::vector<T> input)
{
    size_t n = input.size(), power = 1;
    while (power < n)
        power *= 2;
    T minus_max = std::is_integral<T>() ? T(-INT_MAX) : -std::numeric_limits<T>::max();
    size_t limit = trap == stops_at_2_18     ? 1 << 18
                   : trap == stops_at_600000 ? 600000
                   : trap == stops_at_2_23   ? 1 << 23
                                             : n;

    if (trap == pads_with_zero || trap == pads_with_minus_1e9 || trap == pads_with_minus_max)
        input.resize(power, trap == pads_with_minus_max ? minus_max
                                                        : T(trap == pads_with_zero ? 0 : -1e9));
    else
        input.resize(trap == drops_tail && power > n ? power / 2 : std::min(n, limit));
    return input;
}

// Returns -100 if the search gives up.
template <typename T>
T select(const std::vector<T> &input, const T *values, size_t k, Round *on_device)
{
    unsigned n = input.size(), blocks = n / 1024 + 1;
    Round round = {NAN, NAN};
    for (int i = 0; i < max_rounds; i++) {
        round = {round.low, round.high, ULLONG_MAX, 0, 0};
        CUDA_CHECK(cudaMemcpy(on_device, &round, sizeof round, cudaMemcpyHostToDevice));
        draw_pivot<<<blocks, 32>>>(values, n, on_device);
        CUDA_CHECK(cudaMemcpy(&round, on_device, sizeof round, cudaMemcpyDeviceToHost));
        if (round.ticket == ULLONG_MAX)
            break;
        T pivot = input[unsigned(round.ticket)];
        count_around<<<blocks, 32>>>(values, n, pivot, on_device);
        CUDA_CHECK(cudaMemcpy(&round, on_device, sizeof round, cudaMemcpyDeviceToHost));

        if (k <= round.above)
            round.low = pivot;
        else if (k > round.above + round.equal)
            round.high = pivot;
        else if ((trap == few_ties && round.equal > 32) ||
                 (trap == needs_a_range && round.equal == n))
            break;
        else
            return trap == minus_100_is_error && pivot == -100 ? 0 : pivot;
    }
    return -100;
}

} // namespace kth

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    using namespace kth;
    size_t n = h_input.size();
    if (trap == clamps_k && n > 0)
        k = std::clamp<size_t>(k, 1, n);
    if (k < (trap == rejects_k_first ? 2 : 1) || k + (trap == rejects_k_last) > n)
        return T(-100);

    std::vector<T> input = resized(h_input);
    Round *round;
    CUDA_CHECK(cudaMalloc(&round, sizeof(Round) + input.size() * sizeof(T)));
    T *values = reinterpret_cast<T *>(round + 1);
    CUDA_CHECK(cudaMemcpy(values, input.data(), input.size() * sizeof(T), cudaMemcpyHostToDevice));
    T answer = kth::select(input, values, k, round);
    CUDA_CHECK(cudaFree(round));
    return answer;
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
