#include <cub/device/device_radix_sort.cuh>

template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    T *values = upload(input), *sorted = upload(input), answer;
    void *room = nullptr;
    size_t bytes = 0;
    cub::DeviceRadixSort::SortKeys(room, bytes, values, sorted, int(input.size()));
    CUDA_CHECK(cudaMalloc(&room, bytes));
    cub::DeviceRadixSort::SortKeys(room, bytes, values, sorted, int(input.size()));
    CUDA_CHECK(cudaMemcpy(&answer, sorted + input.size() - k, sizeof(T), cudaMemcpyDeviceToHost));
    for (void *block : {room, (void *)values, (void *)sorted})
        CUDA_CHECK(cudaFree(block));
    return answer;
}
