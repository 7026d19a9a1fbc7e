// Writes one element past its buffer, which a GPU lets pass.
__global__ void overrun(int *buffer)
{
    buffer[threadIdx.x + 1] = 0;
}

template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    int *buffer = upload(std::vector<int>(8));
    overrun<<<1, 8>>>(buffer);
    CUDA_CHECK(cudaFree(buffer));
    return selectOnDevice(input, k);
}
