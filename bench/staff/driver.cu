// The staff solutions as a C library, so that peer.py can call them in turn with PyTorch.
#include "../../reference/attention/staff/kernels.cu"
#include "../../reference/kth/staff/kernels.cu"

using Vector = std::vector<float>;

extern "C" {

// A vector that is pinned, as in the grader's timed cases, and lives until the process ends.
Vector *staff_vector(size_t size, float **data)
{
    auto *vector = new Vector;
    vector->reserve(size + 1024); // so that no two pinned ranges share a page
    vector->resize(size);
    *data = vector->data();
    CUDA_CHECK(cudaHostRegister(*data, size * sizeof(float), cudaHostRegisterDefault));
    return vector;
}

float staff_kth(const Vector *values, size_t k)
{
    return kthLargest(*values, k);
}

// Queues the work on the default stream, and returns where the answer will be.
const float *staff_kth_on_device(const float *values, size_t n, size_t k)
{
    return kth::selector().enqueue(values, n, k, nullptr);
}

// s is batch, queries, keys, heads, kv_heads, dim, causal; tensors are Q, K, V, O.
void staff_attention(const int *s, Vector *const *tensors)
{
    flashAttention(*tensors[0], *tensors[1], *tensors[2], *tensors[3], s[0], s[1], s[2], s[3], s[4],
                   s[5], s[6] != 0);
}

void staff_attention_on_device(const int *s, float *const *tensors)
{
    static attention::Dispatcher dispatcher;
    const attention::Shape shape = {s[0], s[1], s[2], s[3], s[4], s[5], s[6] != 0};
    dispatcher.enqueue({shape, tensors[0], tensors[1], tensors[2], tensors[3]}, nullptr);
}

} // extern "C"
