// A radix select that does not wait after clearing its shared histogram. A GPU rarely shows it.
template <typename T>
__global__ void countDigits(const T *values, unsigned n, unsigned prefix, int shift, unsigned *bins)
{
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        if (shift == 24 || toKey(values[i]) >> (shift + 8) == prefix >> (shift + 8))
            atomicAdd(&own[toKey(values[i]) >> shift & 255], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    T *values = upload(input);
    unsigned *bins, counts[256], key = 0;
    CUDA_CHECK(cudaMalloc(&bins, sizeof counts));
    for (int shift = 24; shift >= 0; shift -= 8) {
        CUDA_CHECK(cudaMemset(bins, 0, sizeof counts));
        countDigits<<<std::min<size_t>(input.size() / 4096 + 1, 256), 256>>>(values, input.size(),
                                                                             key, shift, bins);
        CUDA_CHECK(cudaMemcpy(counts, bins, sizeof counts, cudaMemcpyDeviceToHost));
        unsigned digit = 255;
        for (; digit && counts[digit] < k; digit--)
            k -= counts[digit];
        key |= digit << shift;
    }
    CUDA_CHECK(cudaFree(values));
    CUDA_CHECK(cudaFree(bins));
    return fromKey<T>(key);
}
