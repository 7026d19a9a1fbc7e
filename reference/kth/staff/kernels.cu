// The staff's kthLargest. Read kth_keys.cuh, kth_select.cuh and kth_device.cuh, in that order.
#include <vector>

#include "../tester/utils.h"
#include "kth_device.cuh"

// The k-th largest element, counting from 1, or -100 if there is none.
template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    if (k == 0 || k > h_input.size())
        return T(-100);
    if (h_input.size() > UINT32_MAX) {
        std::cerr << "kthLargest: cannot count more than 2^32 - 1 elements" << std::endl;
        std::exit(EXIT_FAILURE);
    }
    return kth::selector().select(h_input.data(), h_input.size(), k);
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
