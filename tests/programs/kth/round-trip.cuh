// Selects on the host, from a copy of the input that a kernel has made.
template <typename T>
__global__ void copyAll(const T *from, T *to, unsigned n)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = from[i];
}

template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    std::vector<T> back(input.size());
    T *from = upload(input), *to;
    CUDA_CHECK(cudaMalloc(&to, input.size() * sizeof(T)));
    copyAll<<<input.size() / 256 + 1, 256>>>(from, to, input.size());
    CUDA_CHECK(cudaMemcpy(back.data(), to, back.size() * sizeof(T), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(from));
    CUDA_CHECK(cudaFree(to));
    return selectOnHost(std::move(back), k);
}
