#include <thrust/device_vector.h>
#include <thrust/sort.h>

template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    thrust::device_vector<T> values(input.begin(), input.end());
    thrust::sort(values.begin(), values.end());
    return values[input.size() - k];
}
