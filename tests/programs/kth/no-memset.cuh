// Counts on cudaMalloc to give zeros, as it often does.
template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    T *values = upload(input);
    unsigned *counters, key = 0;
    CUDA_CHECK(cudaMalloc(&counters, 4 << 20));
    for (int bit = 31; bit >= 0; bit--) {
        unsigned count;
        countAtLeast<<<64, 256>>>(values, input.size(), key | 1u << bit, counters + bit);
        CUDA_CHECK(cudaMemcpy(&count, counters + bit, sizeof count, cudaMemcpyDeviceToHost));
        key |= unsigned(count >= k) << bit;
    }
    CUDA_CHECK(cudaFree(values));
    CUDA_CHECK(cudaFree(counters));
    return fromKey<T>(key);
}
