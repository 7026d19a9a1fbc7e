// Correct. Managed and constant memory, doubles, assert and functions that are really called. kth
// halves an interval that it snaps to actual elements; attention goes through log-sum-exp.
#include <algorithm>
#include <cassert>
#include <cfloat>

#include "../tester/utils.h"

template <typename T>
struct Managed {
    T *p;
    Managed(const T *from, size_t count)
    {
        CUDA_CHECK(cudaMallocManaged(&p, count * sizeof(T)));
        std::copy(from, from + count, p);
    }
    ~Managed()
    {
        cudaFree(p);
    }
};

// The bits of a double as an integer of the same order, for atomicMin and atomicMax, and back.
__host__ __device__ long long mirrored(long long bits)
{
    return bits < 0 ? bits ^ 0x7FFFFFFFFFFFFFFF : bits;
}

static double decoded(long long code)
{
    double value;
    code = mirrored(code);
    memcpy(&value, &code, sizeof value);
    return value;
}

struct Split {
    unsigned long long above;
    long long lowestAbove, highestOther;
};

template <typename T>
__global__ void splitAt(const T *values, int n, double cut, Split *split)
{
    unsigned long long above = 0;
    double lowestAbove = INFINITY, highestOther = -INFINITY;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        double value = values[i];
        assert(!isnan(value));
        above += value > cut;
        lowestAbove = value > cut ? fmin(lowestAbove, value) : lowestAbove;
        highestOther = value > cut ? highestOther : fmax(highestOther, value);
    }
    atomicAdd(&split->above, above);
    atomicMin(&split->lowestAbove, mirrored(__double_as_longlong(lowestAbove)));
    atomicMax(&split->highestOther, mirrored(__double_as_longlong(highestOther)));
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    if (k == 0 || k > h_input.size())
        return T(-100);
    const Split nothing = {0, LLONG_MAX, LLONG_MIN};
    int n = h_input.size();
    Managed<T> values(h_input.data(), n);
    Managed<Split> split(&nothing, 1);

    // Infinities count as 1e39, just past every float, so that the cut is always a number.
    double low = -INFINITY, high = INFINITY;
    while (low < high) {
        double cut = (std::max(low, -1e39) + std::min(high, 1e39)) / 2;
        *split.p = nothing;
        splitAt<<<n / 2048 + 1, 64>>>(values.p, n, cut, split.p);
        CUDA_CHECK(cudaDeviceSynchronize());
        if (split.p->above >= k)
            low = decoded(split.p->lowestAbove);
        else
            high = decoded(split.p->highestOther);
    }
    return T(low);
}

__constant__ struct Shape {
    int target, source, heads, kvHeads, dim, causal;
} shape;

__device__ __noinline__ double logitOf(const float *q, const float *k)
{
    double dot = 0;
    for (int d = 0; d < shape.dim; d++)
        dot = fma(double(q[d]), double(k[d]), dot);
    return dot / sqrt(double(shape.dim));
}

__device__ __noinline__ double logAddExp(double a, double b)
{
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

__global__ void attendInDoubles(const float *q, const float *k, const float *v, float *o)
{
    int query = blockIdx.x * blockDim.x + threadIdx.x, head = blockIdx.y, batch = blockIdx.z;
    if (query >= shape.target)
        return;
    int row = ((batch * shape.target + query) * shape.heads + head) * shape.dim;
    int pitch = shape.kvHeads * shape.dim,
        keys = shape.causal ? min(query + 1, shape.source) : shape.source;
    int at = batch * shape.source * pitch + head / (shape.heads / shape.kvHeads) * shape.dim;

    double logTotal = logitOf(q + row, k + at), mean[256];
    for (int d = 0; d < shape.dim; d++)
        mean[d] = v[at + d];
    for (int key = 1; key < keys; key++) {
        at += pitch;
        double logit = logitOf(q + row, k + at);
        logTotal = logAddExp(logTotal, logit);
        double share = exp(logit - logTotal);
        for (int d = 0; d < shape.dim; d++)
            mean[d] += share * (v[at + d] - mean[d]);
    }
    for (int d = 0; d < shape.dim; d++)
        o[row + d] = float(mean[d]);
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    Shape sizes = {target_seq_len, src_seq_len, query_heads, kv_heads, head_dim, is_causal};
    CUDA_CHECK(cudaMemcpyToSymbol(shape, &sizes, sizeof sizes));
    Managed<T> q(h_q.data(), h_q.size()), k(h_k.data(), h_k.size());
    Managed<T> v(h_v.data(), h_v.size()), o(h_o.data(), h_o.size());
    attendInDoubles<<<dim3((target_seq_len + 31) / 32, query_heads, batch_size), 32>>>(q.p, k.p,
                                                                                       v.p, o.p);
    CUDA_CHECK(cudaDeviceSynchronize());
    h_o.assign(o.p, o.p + h_q.size());
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
