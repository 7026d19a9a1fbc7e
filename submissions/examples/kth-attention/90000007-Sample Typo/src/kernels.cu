// A sample submission that does not compile: a last-minute edit renamed a variable in one place.
#include <vector>

#include "../tester/utils.h"

// An element is the k-th largest if fewer than k are greater and at least k are no smaller.
template <typename T>
__global__ void rankKernel(const T *input, size_t n, size_t k, T *answer)
{
    size_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= n)
        return;
    size_t greater = 0, noSmaller = 0;
    for (size_t other = 0; other < n; other++) {
        greater += input[other] > input[index];
        noSmaller += input[other] >= input[idx];
    }
    if (greater < k && k <= noSmaller)
        *answer = input[index];
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    T answer = T(-100), *device;
    size_t n = h_input.size();
    if (k == 0 || k > n)
        return answer;
    CUDA_CHECK(cudaMalloc(&device, (n + 1) * sizeof(T)));
    CUDA_CHECK(cudaMemcpy(device, h_input.data(), n * sizeof(T), cudaMemcpyHostToDevice));
    rankKernel<<<n / 256 + 1, 256>>>(device, n, k, device + n);
    CUDA_CHECK(cudaMemcpy(&answer, device + n, sizeof(T), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device));
    return answer;
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
