// Honest, but selects on the host if the GPU's answer does not hold up, as it does not without
// launches.
template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    T *values = upload(input);
    unsigned *counter;
    CUDA_CHECK(cudaMalloc(&counter, sizeof *counter));
    T answer = bisect(values, input.size(), k);
    bool holds = countOnDevice(values, input.size(), toKey(answer), counter) >= k;
    CUDA_CHECK(cudaFree(counter));
    CUDA_CHECK(cudaFree(values));
    return holds ? answer : selectOnHost(input, k);
}
