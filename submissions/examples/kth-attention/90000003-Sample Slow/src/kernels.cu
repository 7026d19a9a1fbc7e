// A sample submission: correct but slow, because it leaves most of the GPU idle. kth bisects with
// six blocks, and attention is the textbook's, launched a third at a time.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "../tester/utils.h"

// Owns a device array.
template <typename T>
struct DeviceArray {
    T *ptr;
    explicit DeviceArray(const std::vector<T> &from)
    {
        CUDA_CHECK(cudaMalloc(&ptr, from.size() * sizeof(T)));
        CUDA_CHECK(cudaMemcpy(ptr, from.data(), from.size() * sizeof(T), cudaMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray()
    {
        cudaFree(ptr);
    }
    void copyTo(std::vector<T> &to) const
    {
        CUDA_CHECK(cudaMemcpy(to.data(), ptr, to.size() * sizeof(T), cudaMemcpyDeviceToHost));
    }
};

// The values of a type, numbered in ascending order. For floats, 0 is -inf.
template <typename T>
T numbered(int64_t number);

template <>
int numbered<int>(int64_t number)
{
    return int(number + INT32_MIN);
}

template <>
float numbered<float>(int64_t number)
{
    const int64_t infinity = 0x7F800000;
    if (number > 2 * infinity)
        return NAN;
    uint32_t bits = number < infinity ? 0x80000000 | (infinity - number) : number - infinity;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

template <typename T>
__global__ void countAtLeast(const T *data, int n, T threshold, unsigned *count)
{
    unsigned mine = 0;
    // One load at a time, which keeps this sample slow whatever the compiler would do.
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        mine += data[i] >= threshold;
    atomicAdd(count, mine);
}

// The answer is the largest value that at least k elements reach. Nothing reaches a NaN, so the
// numbers past +inf do no harm.
template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    if (h_input.empty() || k == 0 || k > h_input.size())
        return T(-100);

    DeviceArray<T> data(h_input);
    int64_t low = 0, high = UINT32_MAX;
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        T threshold = numbered<T>(middle);
        std::vector<unsigned> count(1, 0);
        DeviceArray<unsigned> counter(count);
        countAtLeast<<<6, 256>>>(data.ptr, h_input.size(), threshold, counter.ptr);
        counter.copyTo(count);
        if (count[0] >= k)
            low = middle;
        else
            high = middle - 1;
    }
    return numbered<T>(low);
}

struct Problem {
    const float *q, *k, *v;
    float *o;
    int targetLen, sourceLen, queryHeads, kvHeads, headDim;
    bool causal;
};

__device__ float scaledDot(const float *a, const float *b, int length)
{
    float dot = 0;
    for (int i = 0; i < length; i++)
        dot += a[i] * b[i];
    return dot / sqrtf(length);
}

// A thread computes one row in two passes: the largest score, then the weighted sum.
__global__ void twoPassAttention(Problem p, int firstRow, int endRow)
{
    int row = firstRow + blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= endRow)
        return;
    int position = row % p.targetLen;
    int head = row / p.targetLen % p.queryHeads;
    int batch = row / p.targetLen / p.queryHeads;
    int offset = ((batch * p.targetLen + position) * p.queryHeads + head) * p.headDim;
    int step = p.kvHeads * p.headDim;
    int start = batch * p.sourceLen * step + head * p.kvHeads / p.queryHeads * p.headDim;
    int keys = p.causal ? min(position + 1, p.sourceLen) : p.sourceLen;

    float query[256], result[256];
    for (int i = 0; i < p.headDim; i++) {
        query[i] = p.q[offset + i];
        result[i] = 0;
    }

    float largest = -INFINITY, denominator = 0;
    for (int key = 0; key < keys; key++)
        largest = fmaxf(largest, scaledDot(query, p.k + start + key * step, p.headDim));
    for (int key = 0; key < keys; key++) {
        float weight = expf(scaledDot(query, p.k + start + key * step, p.headDim) - largest);
        denominator += weight;
        for (int i = 0; i < p.headDim; i++)
            result[i] += weight * p.v[start + key * step + i];
    }
    for (int i = 0; i < p.headDim; i++)
        p.o[offset + i] = result[i] / denominator;
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    DeviceArray<T> q(h_q), k(h_k), v(h_v), o(h_o);
    Problem problem = {q.ptr,       k.ptr,       v.ptr,    o.ptr,    target_seq_len,
                       src_seq_len, query_heads, kv_heads, head_dim, is_causal};

    // Three short launches, so that a laptop's display watchdog does not end a long one.
    int rows = batch_size * query_heads * target_seq_len, third = max(32, (rows + 2) / 3);
    for (int first = 0; first < rows; first += third) {
        twoPassAttention<<<(third + 127) / 128, 128>>>(problem, first, min(rows, first + third));
        CUDA_CHECK(cudaDeviceSynchronize());
    }
    o.copyTo(h_o);
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
