// What the sweeps of the staff solutions share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

#include "../tester/utils.h"

// Draws that are the same for a seed with any C++ library, unlike <random>'s distributions.
class Random
{
  public:
    explicit Random(uint32_t seed) : engine(seed) {}

    uint32_t bits()
    {
        return engine();
    }
    int between(int low, int high)
    {
        return low + bits() % (high - low + 1);
    }
    // From 1 to high, with each power of two about as likely as the next.
    int size_up_to(int high)
    {
        return std::min<int>(high, std::pow(high + 1.0, uniform()));
    }
    float uniform() // in (0, 1]
    {
        return ((bits() >> 8) + 1) * 0x1p-24f;
    }
    float normal()
    {
        const float radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::cos(6.2831853f * uniform());
    }
    std::vector<float> normals(size_t count, float sigma)
    {
        std::vector<float> values(count);
        for (float &value : values)
            value = sigma * normal();
        return values;
    }

  private:
    std::mt19937 engine;
};

// Pins a vector's storage while it lives, as the grader does in timed cases.
class Pin
{
  public:
    template <typename T>
    explicit Pin(std::vector<T> &values)
    {
        values.reserve(values.size() + 4096); // so that no two pinned ranges share a page
        memory = values.data();
        CUDA_CHECK(cudaHostRegister(memory, values.size() * sizeof(T), cudaHostRegisterDefault));
    }
    Pin(const Pin &) = delete;
    ~Pin()
    {
        CUDA_CHECK(cudaHostUnregister(memory));
    }

  private:
    void *memory;
};

// A vector's twin in device memory.
template <typename T>
struct OnDevice {
    T *data;
    size_t size;

    explicit OnDevice(const std::vector<T> &values) : size(values.size())
    {
        CUDA_CHECK(cudaMalloc(&data, size * sizeof(T)));
        CUDA_CHECK(cudaMemcpy(data, values.data(), size * sizeof(T), cudaMemcpyHostToDevice));
    }
    OnDevice(const OnDevice &) = delete;
    ~OnDevice()
    {
        CUDA_CHECK(cudaFree(data));
    }
    void download(std::vector<T> &values) const
    {
        CUDA_CHECK(cudaMemcpy(values.data(), data, size * sizeof(T), cudaMemcpyDeviceToHost));
    }
};
