// A sample submission: correct and quick. Radix select, and tiled attention with online softmax.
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
    CUDA_CHECK(
        cudaMemcpyAsync(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

// ---- kth: find the answer a byte at a time, from the top. Four reads of the input, no sorting.

constexpr int kBins = 256;
constexpr unsigned kSign = 0x80000000u;

// Keys are unsigned numbers in the same order as the values. A negative float falls as its bits
// rise, so all of them are flipped.
__device__ unsigned toKey(int value)
{
    return unsigned(value) ^ kSign;
}
__device__ unsigned toKey(float value)
{
    unsigned bits = __float_as_uint(value);
    return bits & kSign ? ~bits : bits | kSign;
}

template <typename T>
T fromKey(unsigned key)
{
    unsigned bits = std::is_integral<T>::value || key & kSign ? key ^ kSign : ~key;
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

// Counts the next byte of the keys that match the bytes found so far. Each block counts in shared
// memory first, so that global memory sees 256 atomics a block and not one an element.
template <typename T>
__global__ void countBytes(const T *values, unsigned n, unsigned prefix, unsigned known, int shift,
                           unsigned *bins)
{
    __shared__ unsigned local[kBins];
    local[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * kBins + threadIdx.x; i < n; i += gridDim.x * kBins) {
        unsigned key = toKey(values[i]);
        if ((key & known) == prefix)
            atomicAdd(&local[key >> shift & 255], 1);
    }
    __syncthreads();
    if (local[threadIdx.x])
        atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    size_t n = h_input.size();
    if (k == 0 || k > n)
        return T(-100);

    T *values = upload(h_input);
    unsigned *bins, counts[kBins], prefix = 0, known = 0;
    CUDA_CHECK(cudaMalloc(&bins, 4 * sizeof counts));
    CUDA_CHECK(cudaMemsetAsync(bins, 0, 4 * sizeof counts));
    int blocks = std::min<size_t>(n / (4 * kBins) + 1, 1024);

    for (int pass = 0; pass < 4; pass++) {
        int shift = 24 - 8 * pass;
        countBytes<<<blocks, kBins>>>(values, n, prefix, known, shift, bins + pass * kBins);
        CUDA_CHECK(cudaMemcpy(counts, bins + pass * kBins, sizeof counts, cudaMemcpyDeviceToHost));
        unsigned byte = kBins - 1;
        for (; byte > 0 && k > counts[byte]; byte--)
            k -= counts[byte];
        prefix |= byte << shift;
        known |= 255u << shift;
    }
    CUDA_CHECK(cudaFree(bins));
    CUDA_CHECK(cudaFree(values));
    return fromKey<T>(prefix);
}

// ---- attention: a block takes 16 rows of Q that read the same K/V head, and walks over the keys
// 32 at a time. Each K and V element fetched from global memory thus serves 16 rows.

constexpr int kWarps = 4, kRowsPerWarp = 4, kRows = kWarps * kRowsPerWarp, kKeys = 32;
constexpr unsigned kFullWarp = 0xFFFFFFFFu;

struct Sizes {
    int target, source, kvHeads, group, dim;
    bool causal;
};

// Rows are numbered query * group + member within the block's batch entry and K/V head.
__device__ size_t rowOffset(const Sizes &s, int row)
{
    size_t token = size_t(blockIdx.z) * s.target + row / s.group;
    return ((token * s.kvHeads + blockIdx.y) * s.group + row % s.group) * s.dim;
}

__device__ int visibleKeys(const Sizes &s, int row)
{
    return s.causal ? min(s.source, row / s.group + 1) : s.source;
}

// Replaces the tile with 32 rows of K or V. The odd stride puts each row in a bank of its own.
__device__ void loadTile(float *tile, const float *tensor, const Sizes &s, int firstKey)
{
    __syncthreads();
    for (int d = threadIdx.x; d < s.dim; d += 32) {
#pragma unroll
        for (int i = 0; i < kKeys / kWarps; i++) {
            int key = i * kWarps + threadIdx.y;
            size_t token = size_t(blockIdx.z) * s.source + min(firstKey + key, s.source - 1);
            tile[key * (s.dim | 1) + d] =
                __ldg(&tensor[(token * s.kvHeads + blockIdx.y) * s.dim + d]);
        }
    }
    __syncthreads();
}

// For the scores a lane owns one key. For the output it owns kChunks dimensions, 32 apart.
template <int kChunks>
__global__ void attendTiles(const float *q, const float *k, const float *v, float *o, Sizes s)
{
    extern __shared__ float shared[];
    float *queries = shared + threadIdx.y * kRowsPerWarp * s.dim, *tile = shared + kRows * s.dim;
    int lane = threadIdx.x, stride = s.dim | 1, lastRow = s.target * s.group - 1;
    int firstRow = blockIdx.x * kRows + threadIdx.y * kRowsPerWarp;

    float peak[kRowsPerWarp], total[kRowsPerWarp] = {}, sum[kRowsPerWarp][kChunks] = {};
    int visible[kRowsPerWarp];
    for (int r = 0; r < kRowsPerWarp; r++) {
        int row = min(firstRow + r, lastRow); // Spare rows repeat the last one.
        peak[r] = -INFINITY;
        visible[r] = visibleKeys(s, row);
        for (int d = lane; d < s.dim; d += 32)
            queries[r * s.dim + d] = q[rowOffset(s, row) + d] * rsqrtf(s.dim);
    }

    int keys = visibleKeys(s, min(int(blockIdx.x + 1) * kRows - 1, lastRow));
    for (int firstKey = 0; firstKey < keys; firstKey += kKeys) {
        loadTile(tile, k, s, firstKey);
        float p[kRowsPerWarp] = {};
        for (int d = 0; d < s.dim; d++)
            for (int r = 0; r < kRowsPerWarp; r++)
                p[r] += queries[r * s.dim + d] * tile[lane * stride + d];

        // Online softmax: when the largest score rises, shrink what has been summed so far.
        for (int r = 0; r < kRowsPerWarp; r++) {
            float score = firstKey + lane < visible[r] ? p[r] : -INFINITY;
            float newPeak = fmaxf(peak[r], score);
            for (int step = 16; step > 0; step /= 2)
                newPeak = fmaxf(newPeak, __shfl_xor_sync(kFullWarp, newPeak, step));
            float shrink = __expf(peak[r] - newPeak);
            peak[r] = newPeak;
            p[r] = __expf(score - newPeak);
            total[r] = total[r] * shrink + p[r];
            for (int c = 0; c < kChunks; c++)
                sum[r][c] *= shrink;
        }

        loadTile(tile, v, s, firstKey);
        for (int key = 0; key < kKeys; key++) {
            for (int r = 0; r < kRowsPerWarp; r++) {
                float weight = __shfl_sync(kFullWarp, p[r], key);
                for (int c = 0; c < kChunks; c++)
                    sum[r][c] += weight * tile[key * stride + min(c * 32 + lane, s.dim - 1)];
            }
        }
    }

    for (int r = 0; r < kRowsPerWarp; r++) {
        for (int step = 16; step > 0; step /= 2)
            total[r] += __shfl_xor_sync(kFullWarp, total[r], step);
        for (int c = 0; c < kChunks; c++)
            if (firstRow + r <= lastRow && c * 32 + lane < s.dim)
                o[rowOffset(s, firstRow + r) + c * 32 + lane] = sum[r][c] / total[r];
    }
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    Sizes s{target_seq_len, src_seq_len, kv_heads, query_heads / kv_heads, head_dim, is_causal};
    T *q = upload(h_q), *k = upload(h_k), *v = upload(h_v), *o;
    CUDA_CHECK(cudaMalloc(&o, h_q.size() * sizeof(T)));

    auto kernel = head_dim <= 64    ? attendTiles<2>
                  : head_dim <= 128 ? attendTiles<4>
                                    : attendTiles<8>;
    int sharedBytes = (kRows * head_dim + kKeys * (head_dim | 1)) * sizeof(float);
    // At head_dim 256 this is just past the 48 KiB that a kernel gets without asking.
    CUDA_CHECK(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sharedBytes));
    dim3 grid((s.target * s.group + kRows - 1) / kRows, kv_heads, batch_size);
    kernel<<<grid, dim3(32, kWarps), sharedBytes>>>(q, k, v, o, s);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(h_o.data(), o, h_q.size() * sizeof(T), cudaMemcpyDeviceToHost));
    for (T *buffer : {q, k, v, o})
        CUDA_CHECK(cudaFree(buffer));
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
