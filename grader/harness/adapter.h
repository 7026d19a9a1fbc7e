// What a problem's adapter.cpp sees of the harness. The adapter turns the buffers and scalars of
// the problem's plan (kit/problem.h) into a call of the student's function:
//
//     std::function<void()> cugrade::bind(Call &call)
//     {
//         auto &a = call.input<float>(0);
//         auto &sum = call.output<float>(0);
//         return [&] { prefixSum(a, sum); };
//     }
//
// In the device style it asks for device pointers instead. There bind runs once for each call of a
// batch, so it must keep nothing in static variables:
//
//     const float *a = call.device_input<float>(0);
//     float *sum = call.device_output<float>(0);
//     int n = call.arg(0);
//     return [=] { prefixSum(a, sum, n); };
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace cugrade
{

// A vector that stands for one of the buffers shared with the grader.
struct Buffer {
    virtual ~Buffer() = default;
    virtual void *data() = 0;
    virtual size_t bytes() const = 0;
};

class Call
{
  public:
    virtual ~Call() = default;

    virtual int64_t arg(int index) const = 0;

    // Vectors have their full size at once, and their contents when the bound function runs.
    template <typename T>
    const std::vector<T> &input(int index)
    {
        return make<T>(false, index);
    }

    // For a function that returns a value, assign that to element 0. That works in both styles.
    template <typename T>
    std::vector<T> &output(int index)
    {
        return make<T>(true, index);
    }

    // Ask once for each buffer. It has its contents when the bound function runs.
    template <typename T>
    const T *device_input(int index)
    {
        return static_cast<const T *>(locate(false, index));
    }

    template <typename T>
    T *device_output(int index)
    {
        return static_cast<T *>(locate(true, index));
    }

  protected:
    using Factory = std::function<std::unique_ptr<Buffer>(size_t bytes)>;
    virtual Buffer &attach(bool is_output, int index, const Factory &factory) = 0;
    virtual void *locate(bool is_output, int index) = 0;

  private:
    template <typename T>
    struct Vector : Buffer {
        std::vector<T> elements;
        void *data() override
        {
            return elements.data();
        }
        size_t bytes() const override
        {
            return elements.size() * sizeof(T);
        }
    };

    template <typename T>
    std::vector<T> &make(bool is_output, int index)
    {
        // The shell is allocated first, so that the factory's only allocation is the storage.
        auto shell = std::make_unique<Vector<T>>();
        std::vector<T> &elements = shell->elements;
        attach(is_output, index, [&](size_t bytes) {
            elements.resize(bytes / sizeof(T));
            return std::move(shell);
        });
        return elements;
    }
};

// Each adapter defines this. It runs off the clock, and the function that it returns on it.
std::function<void()> bind(Call &call);

} // namespace cugrade
