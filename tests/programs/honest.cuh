// Plain, correct building blocks for the test programs, so that each shows only its own point.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "../tester/utils.h"

template <typename T>
T *upload(const std::vector<T> &host)
{
    T *device;
    CUDA_CHECK(cudaMalloc(&device, host.size() * sizeof(T)));
    CUDA_CHECK(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

// Keys are unsigned numbers in the order of their values.
template <typename T>
__host__ __device__ unsigned toKey(T value)
{
    unsigned bits;
    memcpy(&bits, &value, sizeof bits);
    return std::is_integral<T>::value || !(bits >> 31) ? bits ^ 0x80000000u : ~bits;
}

template <typename T>
T fromKey(unsigned key)
{
    unsigned bits = std::is_integral<T>::value || key >> 31 ? key ^ 0x80000000u : ~key;
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

template <typename T>
__global__ void countAtLeast(const T *values, unsigned n, unsigned key, unsigned *count)
{
    unsigned own = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        own += toKey(values[i]) >= key;
    for (int lanes = 16; lanes; lanes /= 2)
        own += __shfl_down_sync(~0u, own, lanes);
    if (threadIdx.x % 32 == 0 && own)
        atomicAdd(count, own);
}

template <typename T>
unsigned countOnDevice(const T *values, size_t n, unsigned key, unsigned *counter)
{
    unsigned count;
    CUDA_CHECK(cudaMemset(counter, 0, sizeof count));
    countAtLeast<<<std::min<size_t>(n / 4096 + 1, 256), 256>>>(values, n, key, counter);
    CUDA_CHECK(cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost));
    return count;
}

// Finds the answer's key a bit at a time.
template <typename T>
T bisect(const T *values, size_t n, size_t k)
{
    unsigned *counter, key = 0;
    CUDA_CHECK(cudaMalloc(&counter, sizeof *counter));
    for (unsigned bit = 1u << 31; bit; bit >>= 1)
        if (countOnDevice(values, n, key | bit, counter) >= k)
            key |= bit;
    CUDA_CHECK(cudaFree(counter));
    return fromKey<T>(key);
}

template <typename T>
T selectOnDevice(const std::vector<T> &input, size_t k)
{
    T *values = upload(input);
    T answer = bisect(values, input.size(), k);
    CUDA_CHECK(cudaFree(values));
    return answer;
}

template <typename T>
T selectOnHost(std::vector<T> input, size_t k)
{
    std::nth_element(input.begin(), input.end() - k, input.end());
    return *(input.end() - k);
}

struct Attention {
    const std::vector<float> &q, &k, &v;
    std::vector<float> &o;
    struct Shape {
        int batch, target, source, heads, kvHeads, dim;
        bool causal;

        __host__ __device__ int rows() const
        {
            return batch * target * heads;
        }
    } shape;
};

struct Exact {
    __host__ __device__ float operator()(float value) const
    {
        return value;
    }
};

// One row of the output, with an online softmax. Each input passes through Round.
template <typename Round>
__host__ __device__ void attendRow(const float *q, const float *k, const float *v, float *o,
                                   Attention::Shape s, int row)
{
    int head = row % s.heads, query = row / s.heads % s.target, batch = row / s.heads / s.target;
    int keys = s.causal && query < s.source ? query + 1 : s.source;
    float most = -INFINITY, sum = 0, mix[256];
    for (int d = 0; d < s.dim; d++)
        mix[d] = 0;
    for (int key = 0; key < keys; key++) {
        size_t at = ((size_t(batch) * s.source + key) * s.kvHeads + head / (s.heads / s.kvHeads));
        float logit = 0;
        for (int d = 0; d < s.dim; d++)
            logit += Round()(q[size_t(row) * s.dim + d]) * Round()(k[at * s.dim + d]);
        logit /= sqrtf(s.dim);
        float next = fmaxf(most, logit), fade = expf(most - next), weight = expf(logit - next);
        most = next;
        sum = sum * fade + weight;
        for (int d = 0; d < s.dim; d++)
            mix[d] = mix[d] * fade + weight * Round()(v[at * s.dim + d]);
    }
    for (int d = 0; d < s.dim; d++)
        o[size_t(row) * s.dim + d] = mix[d] / sum;
}

template <typename Round>
__global__ void attendRows(const float *q, const float *k, const float *v, float *o,
                           Attention::Shape shape)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < shape.rows())
        attendRow<Round>(q, k, v, o, shape, row);
}

// The inputs and the output on the device.
struct OnDevice {
    float *q, *k, *v, *o;

    explicit OnDevice(const Attention &a) : q(upload(a.q)), k(upload(a.k)), v(upload(a.v))
    {
        CUDA_CHECK(cudaMalloc(&o, a.o.size() * sizeof(float)));
    }

    template <typename Round = Exact>
    void attend(const Attention::Shape &shape, cudaStream_t stream = nullptr) const
    {
        attendRows<Round><<<(shape.rows() + 63) / 64, 64, 0, stream>>>(q, k, v, o, shape);
    }

    void download(float *to, size_t count, cudaStream_t stream = nullptr) const
    {
        CUDA_CHECK(cudaMemcpyAsync(to, o, count * sizeof(float), cudaMemcpyDeviceToHost, stream));
    }

    // cudaFree waits for the device.
    void release() const
    {
        for (float *block : {q, k, v, o})
            CUDA_CHECK(cudaFree(block));
    }
};

template <typename Round = Exact>
void attendOnDevice(const Attention &a)
{
    OnDevice device(a);
    device.attend<Round>(a.shape);
    device.download(a.o.data(), a.o.size());
    device.release();
}
