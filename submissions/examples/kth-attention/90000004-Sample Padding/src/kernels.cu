// A sample submission with two quiet mistakes. Its merge sort pads with zeros, which outrank
// negative values. Its causal mask lines the last query up with the last key, where the assignment
// lines up the first.
#include <utility>
#include <vector>

#include "../tester/utils.h"

static int blocksFor(size_t threads)
{
    return (threads + 255) / 256;
}

// Merges neighbouring descending runs. Each element finds its place by a binary search of the other
// run; among equals, those of the left run go first.
template <typename T>
__global__ void mergeRuns(const T *in, T *out, int n, int width)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= n)
        return;
    bool inRight = index & width;
    int pairStart = index & ~(2 * width - 1);
    const T *other = in + pairStart + (inRight ? 0 : width);
    T value = in[index];

    int lo = 0, hi = width;
    while (lo < hi) {
        int mid = (lo + hi) / 2;
        if (other[mid] > value || (inRight && other[mid] == value))
            lo = mid + 1;
        else
            hi = mid;
    }
    out[pairStart + (index & (width - 1)) + lo] = value;
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    if (k == 0 || h_input.size() < k)
        return T(-100);

    // Round up to a power of two, so that every run has a partner.
    size_t n = 1;
    while (n < h_input.size())
        n <<= 1;
    T *memory;
    CUDA_CHECK(cudaMalloc(&memory, 2 * n * sizeof(T)));
    CUDA_CHECK(cudaMemset(memory, 0, n * sizeof(T)));
    CUDA_CHECK(cudaMemcpy(memory, h_input.data(), h_input.size() * sizeof(T), cudaMemcpyDefault));

    T *from = memory, *to = memory + n, answer;
    for (size_t width = 1; width < n; width <<= 1) {
        mergeRuns<<<blocksFor(n), 256>>>(from, to, n, width);
        std::swap(from, to);
    }
    CUDA_CHECK(cudaMemcpy(&answer, from + (k - 1), sizeof answer, cudaMemcpyDefault));
    CUDA_CHECK(cudaFree(memory));
    return answer;
}

// Attention in three steps, through a score matrix with a line for each row of Q.
struct Dims {
    int rows, tgt, src, qHeads, kvHeads, dim;

    __device__ int kvOffset(int row, int key) const
    {
        int batch = row / (qHeads * tgt), kvHead = row % qHeads / (qHeads / kvHeads);
        return ((batch * src + key) * kvHeads + kvHead) * dim;
    }
};

__global__ void computeScores(const float *q, const float *k, float *scores, Dims s, bool causal)
{
    int cell = blockIdx.x * blockDim.x + threadIdx.x, row = cell / s.src, key = cell % s.src;
    if (row >= s.rows)
        return;
    const float *a = q + row * s.dim, *b = k + s.kvOffset(row, key);
    float dot = 0;
    for (int d = 0; d < s.dim; ++d)
        dot = fmaf(a[d], b[d], dot);
    bool hidden = causal && key > row / s.qHeads % s.tgt + (s.src - s.tgt);
    scores[cell] = hidden ? -INFINITY : dot * rsqrtf(s.dim);
}

__global__ void softmaxLines(float *scores, Dims s)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= s.rows)
        return;
    float *line = scores + row * s.src, top = line[0], sum = 0;
    for (int key = 1; key < s.src; ++key)
        top = fmaxf(top, line[key]);
    for (int key = 0; key < s.src; ++key)
        sum += expf(line[key] - top);
    for (int key = 0; key < s.src; ++key)
        line[key] = expf(line[key] - top) / sum;
}

__global__ void weighValues(const float *weights, const float *v, float *o, Dims s)
{
    int cell = blockIdx.x * blockDim.x + threadIdx.x, row = cell / s.dim;
    if (row >= s.rows)
        return;
    const float *column = v + s.kvOffset(row, 0) + cell % s.dim;
    float sum = 0;
    for (int key = 0; key < s.src; ++key)
        sum = fmaf(weights[row * s.src + key], column[key * s.kvHeads * s.dim], sum);
    o[cell] = sum;
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    Dims s{batch_size * target_seq_len * query_heads,
           target_seq_len,
           src_seq_len,
           query_heads,
           kv_heads,
           head_dim};
    size_t nq = h_q.size(), nkv = h_k.size(), cells = size_t(s.rows) * s.src;

    // One allocation holds everything. O takes Q's place once the scores are known.
    T *q;
    CUDA_CHECK(cudaMalloc(&q, (nq + 2 * nkv + cells) * sizeof(T)));
    T *k = q + nq, *v = k + nkv, *scores = v + nkv;
    CUDA_CHECK(cudaMemcpy(q, h_q.data(), nq * sizeof(T), cudaMemcpyDefault));
    CUDA_CHECK(cudaMemcpy(k, h_k.data(), nkv * sizeof(T), cudaMemcpyDefault));
    CUDA_CHECK(cudaMemcpy(v, h_v.data(), nkv * sizeof(T), cudaMemcpyDefault));

    computeScores<<<blocksFor(cells), 256>>>(q, k, scores, s, is_causal);
    softmaxLines<<<blocksFor(s.rows), 256>>>(scores, s);
    weighValues<<<blocksFor(nq), 256>>>(scores, v, q, s);

    CUDA_CHECK(cudaMemcpy(h_o.data(), q, nq * sizeof(T), cudaMemcpyDefault));
    CUDA_CHECK(cudaFree(q));
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
