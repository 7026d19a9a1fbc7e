// Splitting the keys, for when there are too few queries to keep the GPU busy.
//
// Several workers each take a share of the keys and attend to those alone. A second kernel then
// averages their answers, each weighted by the part of the softmax's denominator that it saw.
#pragma once

#include <cfloat>

#include "attention_problem.cuh"

namespace attention
{

// The hardware's exponential is 2^x. The fast kernels multiply Q by this factor as they load it,
// and from then on a weight costs one subtraction and one instruction.
__device__ inline float base2_scale(int dim)
{
    return 1.44269504f / sqrtf(dim);
}

__device__ inline float fast_exp2(float x)
{
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

__device__ inline float4 times(float4 a, float x)
{
    return {a.x * x, a.y * x, a.z * x, a.w * x};
}

__device__ inline float4 plus(float4 a, float4 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

// One row's online softmax, in base 2.
struct alignas(8) Softmax {
    float top = -FLT_MAX; // finite, or a share with every key masked would give -inf - -inf = NaN
    float sum = 0;

    // Makes room for a score. Returns the factor by which the caller must shrink its output.
    __device__ float raise(float score)
    {
        const float new_top = fmaxf(top, score), shrink = fast_exp2(top - new_top);
        top = new_top;
        sum *= shrink;
        return shrink;
    }

    // Total a tile's weights before adding them to sum: one by one, the small ones would vanish.
    __device__ float weigh(float score) const
    {
        return fast_exp2(score - top);
    }
};

// Where the workers put their answers. With a single share that is O itself.
struct Shares {
    int count;
    size_t size;        // of O
    float *answers;     // [count][size]
    Softmax *softmaxes; // [count][size / dim]

    // Where a share begins among `total` keys or tiles. It ends where the next begins.
    __device__ int begin(int share, int total) const
    {
        return static_cast<long long>(total) * share / count;
    }

    // Records a finished row, which is at `offset` in O. Its output, times *factor, goes to the
    // address returned.
    __device__ float *finish(int share, size_t offset, int dim, Softmax softmax, bool is_writer,
                             float *factor) const
    {
        offset += share * size;
        if (count > 1 && is_writer)
            softmaxes[offset / dim] = softmax;
        *factor = softmax.sum > 0 ? 1 / softmax.sum : 0;
        return answers + offset;
    }
};

constexpr int MERGE_THREADS = 128;

// A thread merges four neighbouring elements of O.
static __global__ void merge(Shares shares, int dim, float *o)
{
    const size_t at = (static_cast<size_t>(blockIdx.x) * MERGE_THREADS + threadIdx.x) * 4;
    if (at >= shares.size)
        return;
    const size_t row = at / dim, rows = shares.size / dim;

    Softmax all;
    float4 out = {};
#pragma unroll 8
    for (int share = 0; share < shares.count; share++) {
        const Softmax one = shares.softmaxes[share * rows + row];
        const float4 x = *reinterpret_cast<float4 *>(shares.answers + share * shares.size + at);
        const float shrink = all.raise(one.top), weight = one.sum * all.weigh(one.top);
        all.sum += weight;
        out = plus(times(out, shrink), times(x, weight));
    }
    *reinterpret_cast<float4 *>(o + at) = times(out, 1 / all.sum);
}

// The host's side: room for the answers, and the merge.
class Splitter
{
  public:
    // Calls launch(shares), which queues the workers on stream, and then queues the merge.
    template <typename Launch>
    void run(const Problem &p, int count, cudaStream_t stream, Launch launch)
    {
        Shares shares = {count, p.q_offset(p.batch), p.o, nullptr};
        if (count > 1) {
            shares.answers = answers.reserve<float>(count * shares.size);
            shares.softmaxes = softmaxes.reserve<Softmax>(count * shares.size / p.dim);
        }
        launch(shares);
        if (count > 1) {
            const unsigned blocks = (shares.size / 4 - 1) / MERGE_THREADS + 1;
            merge<<<blocks, MERGE_THREADS, 0, stream>>>(shares, p.dim, p.o);
        }
        CUDA_CHECK(cudaGetLastError());
    }

  private:
    Buffer answers, softmaxes;
};

} // namespace attention
