// Times the staff's kth, checks its answers, and prints a line of JSON for each size.
#include "../../tests/gpu/staff/kth_case.cuh"
#include "timing.cuh"

static void require_right(const std::vector<float> &values, size_t k, float answer)
{
    if (!is_kth_largest(values, k, answer)) {
        std::fprintf(stderr, "kth is wrong at n = %zu\n", values.size());
        std::exit(EXIT_FAILURE);
    }
}

static double time_on_device(const std::vector<float> &values, size_t k)
{
    const OnDevice<float> d_values(values);
    const float *answer;
    const double ms = device_ms(
        [&] { answer = kth::selector().enqueue(d_values.data, values.size(), k, nullptr); });
    require_right(values, k, *answer);
    return ms;
}

int main()
{
    Random random(1);
    for (size_t n : {1 << 20, 1 << 22, 1 << 24}) {
        const size_t k = n / 3;
        std::vector<float> values = draw_values<float>(RANDOM, n, random);
        const Pin pin(values);
        OnDevice<float> d_values(values);

        float answer;
        std::printf(R"({"problem": "kth", "n": %zu, "k": %zu)", n, k);
        std::printf(R"(, "upload": %f)", whole_ms([&] { d_values.upload(values); }));
        std::printf(R"(, "whole": %f)", whole_ms([&] { answer = kthLargest(values, k); }));
        require_right(values, k, answer);
        std::printf(R"(, "device": %f)", time_on_device(values, k));
        for (Pattern pattern : {SORTED, EQUAL, NARROW})
            std::printf(R"(, "%s": %f)", PATTERN_NAMES[pattern],
                        time_on_device(draw_values<float>(pattern, n, random), k));
        std::printf("}\n");
    }
}
