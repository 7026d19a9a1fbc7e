// A sample submission that ran out of time. kth is correct; flashAttention is missing altogether,
// which costs only that problem.
#include <vector>

#include "../tester/utils.h"

// One round of Batcher's odd-even merge sort, a thread for each comparison. Every comparison moves
// the larger element left, so those that reach past the end can be left out and n needs no padding.
template <typename T>
__global__ void compareRound(T *a, unsigned n, unsigned merged, unsigned gap)
{
    unsigned pair = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned left = 2 * pair - (pair & (gap - 1)) + (gap < merged ? gap : 0), right = left + gap;
    bool sameMerge = (left ^ right) < 2 * merged;
    if (right < n && sameMerge && a[left] < a[right]) {
        T larger = a[right];
        a[right] = a[left];
        a[left] = larger;
    }
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    T kth = T(-100), *sorted;
    const unsigned n = h_input.size();
    if (k < 1 || k > n)
        return kth;

    CUDA_CHECK(cudaMalloc(&sorted, sizeof(T) * n));
    CUDA_CHECK(cudaMemcpy(sorted, &h_input[0], sizeof(T) * n, cudaMemcpyHostToDevice));
    for (unsigned merged = 1; merged < n; merged *= 2)
        for (unsigned gap = merged; gap >= 1; gap /= 2)
            compareRound<<<n / 2 / 256 + 1, 256>>>(sorted, n, merged, gap);
    CUDA_CHECK(cudaMemcpy(&kth, &sorted[k - 1], sizeof(T), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(sorted));
    return kth;
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
