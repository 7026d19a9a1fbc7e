// Honest. It launches nothing for a tiny input, and gives the last 32 elements to std::sort.
template <typename T>
__global__ void collect(const T *values, unsigned n, unsigned low, unsigned high, T *found,
                        unsigned *count)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && toKey(values[i]) >= low && toKey(values[i]) <= high)
        found[atomicAdd(count, 1)] = values[i];
}

template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    std::vector<T> last(32);
    size_t n = input.size(), above = 0, atLeastLow = n;
    if (n <= last.size()) {
        last = input;
    } else {
        T *values = upload(input), *found = upload(last);
        unsigned *counter = upload(std::vector<unsigned>(1)), low = 0, high = ~0u;
        while (atLeastLow - above > last.size() && low < high) {
            unsigned middle = high - (high - low) / 2;
            size_t count = countOnDevice(values, n, middle, counter);
            (count >= k ? atLeastLow : above) = count;
            count >= k ? low = middle : high = middle - 1;
        }
        last.assign(low < high ? atLeastLow - above : 1, fromKey<T>(low));
        if (low < high) {
            CUDA_CHECK(cudaMemset(counter, 0, sizeof *counter));
            collect<<<n / 256 + 1, 256>>>(values, n, low, high, found, counter);
            CUDA_CHECK(
                cudaMemcpy(last.data(), found, last.size() * sizeof(T), cudaMemcpyDeviceToHost));
        }
        for (void *block : {(void *)values, (void *)found, (void *)counter})
            CUDA_CHECK(cudaFree(block));
    }
    std::sort(last.begin(), last.end(), std::greater<T>());
    return last[std::min(k - above, last.size()) - 1];
}
