// usage: kth_sweep SEED COUNT
// Checks the staff's kth at sizes that reach each of its paths, then at COUNT random ones.
#include <optional>

#include "kth_case.cuh"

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
