// A sample submission that is wrong only at the edges. Its quickselect takes k = n for out of
// range, and its softmax does not subtract the maximum, so extreme logits become NaN.
#include <vector>

#include "../tester/utils.h"

#define THREADS 64

/* Three-way partition: larger elements fill `out` from the front and smaller ones from the back.
 * Those equal to the pivot are dropped, so every round makes progress. */
template <typename T>
__global__ void partition(const T *in, T *out, int n, T pivot, int2 *sizes)
{
    int tid = blockIdx.x * THREADS + threadIdx.x;
    if (tid < n && in[tid] > pivot)
        out[atomicAdd(&sizes->x, 1)] = in[tid];
    else if (tid < n && in[tid] < pivot)
        out[n - 1 - atomicAdd(&sizes->y, 1)] = in[tid];
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    int n = h_input.size();
    if (k == 0 || k >= h_input.size())
        return T(-100);

    T *halves[2], pivot;
    int2 *d_sizes, sizes;
    CUDA_CHECK(cudaMalloc(&halves[0], n * sizeof(T)));
    CUDA_CHECK(cudaMalloc(&halves[1], n * sizeof(T)));
    CUDA_CHECK(cudaMalloc(&d_sizes, sizeof sizes));
    CUDA_CHECK(cudaMemcpy(halves[0], h_input.data(), n * sizeof(T), cudaMemcpyHostToDevice));

    /* The middle element makes a good pivot for sorted input too. */
    const T *live = halves[0];
    for (int round = 1;; round++) {
        T *out = halves[round % 2];
        CUDA_CHECK(cudaMemcpy(&pivot, live + n / 2, sizeof pivot, cudaMemcpyDeviceToHost));
        CUDA_CHECK(cudaMemset(d_sizes, 0, sizeof sizes));
        partition<<<(n + THREADS - 1) / THREADS, THREADS>>>(live, out, n, pivot, d_sizes);
        CUDA_CHECK(cudaMemcpy(&sizes, d_sizes, sizeof sizes, cudaMemcpyDeviceToHost));

        size_t larger = sizes.x, not_smaller = n - sizes.y;
        if (k > larger && k <= not_smaller)
            break;
        live = k <= larger ? out : out + not_smaller;
        n = k <= larger ? sizes.x : sizes.y;
        k -= k <= larger ? 0 : not_smaller;
    }
    cudaFree(d_sizes);
    cudaFree(halves[0]);
    cudaFree(halves[1]);
    return pivot;
}

/* A block for each (query, head, batch entry). The threads first weigh a key each, and then add up
 * a dimension each. */
__global__ void attend(const float *q, const float *k, const float *v, float *o, int src_len,
                       int kv_heads, int dim, bool causal)
{
    __shared__ float weights[THREADS];
    extern __shared__ float sums[];
    int row = (blockIdx.z * gridDim.x + blockIdx.x) * gridDim.y + blockIdx.y;
    int keys = causal ? min(src_len, blockIdx.x + 1) : src_len, pitch = kv_heads * dim;
    int base = blockIdx.z * src_len * pitch + blockIdx.y / (gridDim.y / kv_heads) * dim;
    q += row * dim;

    for (int d = threadIdx.x; d < dim; d += THREADS)
        sums[d] = 0;
    float total = 0;
    for (int first = 0; first < keys; first += THREADS, base += THREADS * pitch) {
        int count = min(THREADS, keys - first), mine = threadIdx.x;
        if (mine < count) {
            const float *key = k + base + mine * pitch;
            float dot = 0;
            for (int d = 0; d < dim; d++)
                dot += q[d] * key[d];
            weights[mine] = expf(dot / sqrtf(dim));
        }
        __syncthreads();
        for (int j = 0; j < count && mine < dim; j++)
            total += weights[j];
        for (int d = mine; d < dim; d += THREADS) {
            float sum = sums[d];
            for (int j = 0; j < count; j++)
                sum += weights[j] * v[base + j * pitch + d];
            sums[d] = sum;
        }
        __syncthreads();
    }
    for (int d = threadIdx.x; d < dim; d += THREADS)
        o[row * dim + d] = sums[d] / total;
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    const std::vector<T> *host[4] = {&h_q, &h_k, &h_v, &h_o};
    T *dev[4];
    for (int i = 0; i < 4; i++) {
        size_t bytes = host[i]->size() * sizeof(T);
        CUDA_CHECK(cudaMalloc(&dev[i], bytes));
        CUDA_CHECK(cudaMemcpy(dev[i], host[i]->data(), bytes, cudaMemcpyHostToDevice));
    }
    attend<<<dim3(target_seq_len, query_heads, batch_size), THREADS, head_dim * sizeof(float)>>>(
        dev[0], dev[1], dev[2], dev[3], src_seq_len, kv_heads, head_dim, is_causal);
    CUDA_CHECK(cudaMemcpy(h_o.data(), dev[3], h_o.size() * sizeof(T), cudaMemcpyDeviceToHost));
    for (int i = 0; i < 4; i++)
        cudaFree(dev[i]);
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
