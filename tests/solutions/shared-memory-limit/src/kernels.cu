// Wrong in two ways. kth, a bitonic sort that finishes each merge in shared memory, compares floats
// by their bits, which reverses the negative ones. Attention keeps a whole row of scores in shared
// memory, and a launch that asks for more than 48 KiB is refused.
#include <climits>

#include "../tester/utils.h"

constexpr int TILE = 512;

// The pair that a thread compares at one distance, and its direction within runs of one length.
__device__ void compareSwap(int *keys, int pair, int distance, int run, int offset)
{
    int low = 2 * pair - (pair & (distance - 1)), a = keys[low], b = keys[low + distance];
    bool falling = ((low + offset) & run) == 0;
    keys[low] = falling ? max(a, b) : min(a, b);
    keys[low + distance] = falling ? min(a, b) : max(a, b);
}

__global__ void farStep(int *keys, int distance, int run)
{
    compareSwap(keys, blockIdx.x * blockDim.x + threadIdx.x, distance, run, 0);
}

__global__ void nearSteps(int2 *keys, int run)
{
    __shared__ int2 tile[TILE / 2];
    int pair = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = keys[pair];
    for (int distance = min(run, TILE) / 2; distance; distance /= 2) {
        __syncthreads();
        compareSwap(&tile[0].x, threadIdx.x, distance, run, blockIdx.x * TILE);
    }
    __syncthreads();
    keys[pair] = tile[threadIdx.x];
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    T found = -100;
    if (k == 0 || k > h_input.size())
        return found;
    int size = TILE, *keys;
    while (size < int(h_input.size()))
        size += size;
    std::vector<int> padding(size - h_input.size() + 1, INT_MIN);
    CUDA_CHECK(cudaMalloc(&keys, sizeof(int) * (size + 1)));
    CUDA_CHECK(
        cudaMemcpy(keys, h_input.data(), sizeof(int) * h_input.size(), cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(keys + h_input.size(), padding.data(), sizeof(int) * padding.size(),
                          cudaMemcpyHostToDevice));
    for (int run = 2; run <= size; run += run) {
        for (int distance = run / 2; distance >= TILE; distance /= 2)
            farStep<<<size / TILE, TILE / 2>>>(keys, distance, run);
        nearSteps<<<size / TILE, TILE / 2>>>(reinterpret_cast<int2 *>(keys), run);
    }
    CUDA_CHECK(cudaMemcpy(&found, keys + k - 1, sizeof found, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(keys));
    return found;
}

// Combines one value of each of the block's 32 threads in a tree, and gives all the result.
template <typename Combine>
__device__ float acrossBlock(float value, Combine combine)
{
    __shared__ float tree[32];
    __syncthreads();
    tree[threadIdx.x] = value;
    for (int half = 16; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            tree[threadIdx.x] = combine(tree[threadIdx.x], tree[threadIdx.x + half]);
    }
    __syncthreads();
    return tree[0];
}

__global__ void rowInShared(float *const *tensors, int source, int kvHeads, int dim, bool causal)
{
    extern __shared__ float scores[];
    int head = blockIdx.x, query = blockIdx.y, batch = blockIdx.z, pitch = kvHeads * dim;
    int row = ((batch * gridDim.y + query) * gridDim.x + head) * dim;
    int first = batch * source * pitch + head / (gridDim.x / kvHeads) * dim;
    int keys = causal && query < source ? query + 1 : source;
    const float *q = tensors[0] + row, *k = tensors[1] + first, *v = tensors[2] + first;

    float peak = -INFINITY, total = 0;
    for (int j = threadIdx.x; j < keys; j += 32) {
        float dot = 0;
        for (int d = 0; d < dim; d++)
            dot += q[d] * k[j * pitch + d];
        scores[j] = dot * rsqrtf(dim);
        peak = fmaxf(peak, scores[j]);
    }
    peak = acrossBlock(peak, [](float a, float b) { return fmaxf(a, b); });
    for (int j = threadIdx.x; j < keys; j += 32)
        total += scores[j] = expf(scores[j] - peak);
    total = acrossBlock(total, [](float a, float b) { return a + b; });

    for (int d = threadIdx.x; d < dim; d += 32) {
        float sum = 0;
        for (int j = 0; j < keys; j++)
            sum += scores[j] * v[j * pitch + d];
        tensors[3][row + d] = sum / total;
    }
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    std::vector<T *> tensors;
    for (const std::vector<T> *host : {&h_q, &h_k, &h_v, &h_q}) {
        CUDA_CHECK(cudaMalloc(&tensors.emplace_back(), sizeof(T) * host->size()));
        CUDA_CHECK(cudaMemcpy(tensors.back(), host->data(), sizeof(T) * host->size(),
                              cudaMemcpyHostToDevice));
    }
    T **table;
    CUDA_CHECK(cudaMalloc(&table, 4 * sizeof *table));
    CUDA_CHECK(cudaMemcpy(table, tensors.data(), 4 * sizeof *table, cudaMemcpyHostToDevice));
    rowInShared<<<dim3(query_heads, target_seq_len, batch_size), 32, sizeof(T) * src_seq_len>>>(
        table, src_seq_len, kv_heads, head_dim, is_causal);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(h_o.data(), tensors[3], sizeof(T) * h_o.size(), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(table));
    for (T *tensor : tensors)
        CUDA_CHECK(cudaFree(tensor));
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
