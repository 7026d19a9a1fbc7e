// Inputs for kth, and the check of an answer.
#pragma once

#include <limits>

#include "../../../reference/kth/staff/kernels.cu"
#include "support.cuh"

enum Pattern { RANDOM, SORTED, EQUAL, NARROW, EXTREMES, PATTERNS };
static const char *const PATTERN_NAMES[PATTERNS] = {"random", "sorted", "equal", "narrow",
                                                    "extremes"};

template <typename T>
T draw_value(Pattern pattern, double position, Random &random)
{
    using Limits = std::numeric_limits<T>;
    constexpr bool IS_INT = Limits::is_integer;
    static const T ENDS[] = {Limits::lowest(),
                             Limits::max(),
                             Limits::denorm_min(),
                             -T(0),
                             -Limits::infinity(),
                             Limits::infinity(),
                             T(0),
                             T(-100),
                             T(-1)};
    switch (pattern) {
    case SORTED:
        return T((position - 0.5) * 4e9);
    case EQUAL:
        return T(-7);
    case NARROW: // a thousand neighbouring values
        return IS_INT ? T(random.between(-500, 499)) : T(1 + random.between(0, 999) * 0x1p-23f);
    case EXTREMES:
        return ENDS[random.between(0, std::size(ENDS) - 1)];
    default:
        return IS_INT ? T(random.bits()) : T(random.normal());
    }
}

template <typename T>
std::vector<T> draw_values(Pattern pattern, size_t n, Random &random)
{
    std::vector<T> values(n);
    for (size_t i = 0; i < n; i++)
        values[i] = draw_value<T>(pattern, static_cast<double>(i) / n, random);
    return values;
}

template <typename T>
bool is_kth_largest(const std::vector<T> &values, size_t k, T answer)
{
    if (k == 0 || k > values.size())
        return answer == T(-100);
    size_t larger = 0, equal = 0;
    for (T value : values) {
        larger += value > answer;
        equal += value == answer;
    }
    return larger < k && k <= larger + equal;
}
