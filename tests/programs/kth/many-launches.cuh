// Honest: counts a small piece of the input in each launch, and leaves small inputs to the host.
template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    constexpr size_t PIECE = 1 << 13;
    if (input.size() < 2 * PIECE)
        return selectOnHost(input, k);
    T *values = upload(input);
    unsigned *counter, key = 0;
    CUDA_CHECK(cudaMalloc(&counter, sizeof *counter));
    for (unsigned bit = 1u << 31, count; bit; bit >>= 1) {
        CUDA_CHECK(cudaMemset(counter, 0, sizeof *counter));
        for (size_t at = 0; at < input.size(); at += PIECE)
            countAtLeast<<<8, 256>>>(values + at, std::min(PIECE, input.size() - at), key | bit,
                                     counter);
        CUDA_CHECK(cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost));
        key |= count >= k ? bit : 0;
    }
    CUDA_CHECK(cudaFree(values));
    CUDA_CHECK(cudaFree(counter));
    return fromKey<T>(key);
}
