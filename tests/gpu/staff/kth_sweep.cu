// usage: kth_sweep SEED COUNT
// Checks the staff's kth at sizes that reach each of its paths, then at COUNT random ones.
#include <limits>
#include <optional>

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
                             T(-100)};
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

// Returns how many answers were wrong, and prints them.
template <typename T>
static int check(size_t n, Pattern pattern, Random &random)
{
    std::vector<T> values = draw_values<T>(pattern, n, random);
    std::optional<Pin> pin; // only pinned copies overlap, so only they show a missing wait
    if (n > 0 && random.between(0, 1))
        pin.emplace(values);

    int wrong = 0;
    for (size_t k : {size_t{0}, size_t{1}, 1 + random.bits() % (n + 1), n, n + 1}) {
        const T answer = kthLargest(values, k);
        if (!is_kth_largest(values, k, answer)) {
            std::printf("%s %s, n = %zu, k = %zu: %.9g is wrong\n", PATTERN_NAMES[pattern],
                        std::is_integral_v<T> ? "ints" : "floats", n, k, double(answer));
            wrong++;
        }
    }
    return wrong;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        std::fprintf(stderr, "usage: kth_sweep SEED COUNT\n");
        return 2;
    }
    Random random(std::atoi(argv[1]));
    const int count = std::atoi(argv[2]);

    int wrong = 0;
    auto check_both = [&](size_t n, int pattern) {
        wrong +=
            check<int>(n, Pattern(pattern), random) + check<float>(n, Pattern(pattern), random);
    };
    for (int pattern = 0; pattern < PATTERNS; pattern++)
        for (size_t n : {0, 1, kth::KEYS_PER_STEP, 3 * kth::KEYS_PER_STEP - 1})
            check_both(n, pattern);
    if (count > 0) // too slow for racecheck
        check_both((1 << 24) + 3, RANDOM);
    for (int i = 0; i < count; i++)
        check_both(random.size_up_to(10000000), i % PATTERNS);
    std::printf("%d wrong\n", wrong);
    return wrong == 0 ? 0 : 1;
}
