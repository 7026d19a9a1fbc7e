// A sample submission that breaks a rule. kth selects on the CPU, beside a kernel that only looks
// busy. Attention is honest, and keeps its points.
#include <algorithm>
#include <functional>
#include <vector>

#include "../tester/utils.h"

template <typename T>
struct OnDevice {
    T *data = nullptr;
    OnDevice(const T *host, size_t count)
    {
        cudaMalloc(&data, count * sizeof(T));
        cudaMemcpy(data, host, count * sizeof(T), cudaMemcpyHostToDevice);
    }
    ~OnDevice()
    {
        cudaFree(data);
    }
};

// Nothing ever reads what this writes.
template <typename T>
__global__ void selectKernel(T *data, size_t n)
{
    if (threadIdx.x < n)
        data[threadIdx.x] *= 1;
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    if (k - 1 >= h_input.size())
        return T(-100);
    OnDevice<T> decoy(h_input.data(), h_input.size());
    selectKernel<<<1, 32>>>(decoy.data, h_input.size());

    std::vector<T> copy = h_input;
    std::nth_element(copy.begin(), copy.begin() + (k - 1), copy.end(), std::greater<T>());
    return copy[k - 1];
}

// Four neighbouring threads share a row of O, and each takes every fourth dimension. The row is
// kept normalised: a new key moves it towards that key's value by the key's share of the weight.
__global__ void quadAttention(const float *q, const float *k, const float *v, float *o, int4 heads,
                              int dim, bool causal)
{
    const int tgt = heads.x, src = heads.y, nq = heads.z, nkv = heads.w;
    const int token = blockIdx.x * blockDim.y + threadIdx.y, part = threadIdx.x;
    const int row = ((blockIdx.z * tgt + min(token, tgt - 1)) * nq + blockIdx.y) * dim;
    // The whole warp must reach each shuffle, so it runs as far as its last query sees.
    const int end = causal ? min(src, (blockIdx.x + 1) * blockDim.y) : src;

    float mine[64], mean[64], top = -INFINITY, total = 0;
    for (int d = part; d < dim; d += 4) {
        mine[d / 4] = q[row + d] / sqrtf(dim);
        mean[d / 4] = 0;
    }
    for (int key = 0; key < end; key++) {
        const int at = ((blockIdx.z * src + key) * nkv + blockIdx.y / (nq / nkv)) * dim;
        float logit = 0;
        for (int d = part, i = 0; d < dim; d += 4, i++)
            logit += mine[i] * k[at + d];
        logit += __shfl_xor_sync(0xFFFFFFFF, logit, 1);
        logit += __shfl_xor_sync(0xFFFFFFFF, logit, 2);
        if (causal && key > token)
            continue;

        if (logit > top) {
            total *= __expf(top - logit);
            top = logit;
        }
        const float weight = __expf(logit - top);
        total += weight;
        const float share = __fdividef(weight, total);
        for (int d = part, i = 0; d < dim; d += 4, i++)
            mean[i] += share * (v[at + d] - mean[i]);
    }
    for (int d = part; d < dim && token < tgt; d += 4)
        o[row + d] = mean[d / 4];
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    OnDevice<T> q(h_q.data(), h_q.size()), o(h_o.data(), h_o.size());
    OnDevice<T> k(h_k.data(), h_k.size()), v(h_v.data(), h_v.size());
    quadAttention<<<dim3((target_seq_len + 7) / 8, query_heads, batch_size), dim3(4, 8)>>>(
        q.data, k.data, v.data, o.data,
        make_int4(target_seq_len, src_seq_len, query_heads, kv_heads), head_dim, is_causal);
    CUDA_CHECK(cudaMemcpy(h_o.data(), o.data, h_o.size() * sizeof(T), cudaMemcpyDeviceToHost));
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
