// A sample student, who rounds the number of blocks down and so misses the last elements.
#include "../tester/utils.h"

__global__ void kernel(const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = x[i] * x[i];
}

void square(const std::vector<float> &h_x, std::vector<float> &h_y)
{
    float *x, *y;
    size_t size = h_x.size() * sizeof(float);
    cudaMalloc(&x, size);
    cudaMalloc(&y, size);
    cudaMemcpy(x, h_x.data(), size, cudaMemcpyHostToDevice);
    cudaMemset(y, 0, size);
    kernel<<<h_x.size() / 128, 128>>>(x, y);
    cudaMemcpy(h_y.data(), y, size, cudaMemcpyDeviceToHost);
    cudaFree(x);
    cudaFree(y);
}
