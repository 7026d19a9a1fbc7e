// Two clocks, each giving the median of many calls in milliseconds. peer.py has the same two.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include "../tester/utils.h"

constexpr int WARM_UPS = 10, SAMPLES = 51;

template <typename Sample>
double median_of(Sample sample)
{
    std::vector<double> times;
    for (int i = 0; i < WARM_UPS + SAMPLES; i++)
        times.push_back(sample());
    std::sort(times.begin() + WARM_UPS, times.end());
    return times[WARM_UPS + SAMPLES / 2];
}

// From an idle device to an idle device, on the host's clock.
template <typename Call>
double whole_ms(Call call)
{
    return median_of([&] {
        const auto start = std::chrono::steady_clock::now();
        call();
        CUDA_CHECK(cudaDeviceSynchronize());
        const auto time = std::chrono::steady_clock::now() - start;
        return std::chrono::duration<double, std::milli>(time).count();
    });
}

// Between two events, around what `enqueue` puts on the default stream.
template <typename Enqueue>
double device_ms(Enqueue enqueue)
{
    cudaEvent_t start, stop;
    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));
    const double median = median_of([&] {
        CUDA_CHECK(cudaEventRecord(start));
        enqueue();
        CUDA_CHECK(cudaEventRecord(stop));
        CUDA_CHECK(cudaEventSynchronize(stop));
        float ms;
        CUDA_CHECK(cudaEventElapsedTime(&ms, start, stop));
        return ms;
    });
    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));
    return median;
}
