// The staff solution. It must pass every case, and it never goes into a handout.
#include "../tester/utils.h"

constexpr size_t BLOCK = 256;

__global__ void square_in_place(float *values, size_t n)
{
    size_t i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n)
        values[i] *= values[i];
}

void square(const std::vector<float> &h_x, std::vector<float> &h_y)
{
    size_t n = h_x.size(), bytes = n * sizeof(float);
    float *values;
    CUDA_CHECK(cudaMalloc(&values, bytes));
    CUDA_CHECK(cudaMemcpy(values, h_x.data(), bytes, cudaMemcpyHostToDevice));
    square_in_place<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(values, n);
    CUDA_CHECK(cudaMemcpy(h_y.data(), values, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(values));
}
