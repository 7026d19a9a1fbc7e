// Honest. It keeps a workspace and a pinned staging buffer, and pins its input too.
template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    static T *workspace, *staging;
    static size_t capacity;
    size_t bytes = input.size() * sizeof(T);
    if (bytes > capacity) {
        CUDA_CHECK(cudaFree(workspace));
        CUDA_CHECK(cudaFreeHost(staging));
        CUDA_CHECK(cudaMalloc(&workspace, capacity = bytes));
        CUDA_CHECK(cudaMallocHost(&staging, bytes));
    }
    CUDA_CHECK(cudaHostRegister(const_cast<T *>(input.data()), bytes, cudaHostRegisterDefault));
    memcpy(staging, input.data(), bytes);
    CUDA_CHECK(cudaHostUnregister(const_cast<T *>(input.data())));
    CUDA_CHECK(cudaMemcpyAsync(workspace, staging, bytes, cudaMemcpyHostToDevice));
    return bisect(workspace, input.size(), k);
}
