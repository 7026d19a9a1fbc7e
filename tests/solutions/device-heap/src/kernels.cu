// Correct. Device malloc and printf, and __device__ variables. kth keeps a shrinking window of
// candidates with compare-and-swap; attention is the textbook's, with its scores on the heap.
#include <cstdio>
#include <limits>

#include "../tester/utils.h"

// A quickselect that moves nothing. Candidates lie strictly between the bounds that are set.
template <typename T>
struct Window {
    T low, high;
    bool hasLow, hasHigh;
};

__device__ unsigned long long lottery;
__device__ unsigned standing[2]; // How many elements are above the pivot, and how many equal it.

// The candidate with the highest ticket becomes the pivot, which makes it as good as a random one.
template <typename T>
__global__ void drawPivot(const T *data, unsigned n, Window<T> w)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || (w.hasLow && data[i] <= w.low) || (w.hasHigh && data[i] >= w.high))
        return;
    unsigned scrambled = __brev(i * 0x9E3779B1u) * 0x85EBCA6Bu;
    unsigned long long ticket = (unsigned long long)__byte_perm(scrambled, 0, 0x2301) << 32 | i,
                       seen = 0, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(&lottery, assumed, max(assumed, ticket));
    } while (seen != assumed && seen < ticket);
}

template <typename T>
__global__ void standAgainst(const T *data, unsigned n, T pivot)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    int above = __syncthreads_count(i < n && data[i] > pivot);
    int equal = __syncthreads_count(i < n && data[i] == pivot);
    if (threadIdx.x < 2)
        atomicAdd(&standing[threadIdx.x], threadIdx.x ? equal : above);
}

static void *copyOf(const void *host, size_t bytes)
{
    void *device;
    CUDA_CHECK(cudaMalloc(&device, bytes));
    CUDA_CHECK(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    return device;
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    unsigned n = h_input.size(), blocks = (n + 127) / 128;
    if (k == 0 || k > n)
        return T(-100);
    T *data = static_cast<T *>(copyOf(h_input.data(), n * sizeof(T)));
    for (Window<T> window = {};;) {
        unsigned long long winner = 0;
        unsigned counts[2] = {};
        CUDA_CHECK(cudaMemcpyToSymbol(lottery, &winner, sizeof winner));
        CUDA_CHECK(cudaMemcpyToSymbol(standing, counts, sizeof counts));
        drawPivot<<<blocks, 128>>>(data, n, window);
        CUDA_CHECK(cudaMemcpyFromSymbol(&winner, lottery, sizeof winner));
        T pivot = h_input[unsigned(winner)];
        standAgainst<<<blocks, 128>>>(data, n, pivot);
        CUDA_CHECK(cudaMemcpyFromSymbol(counts, standing, sizeof counts));

        if (k <= counts[0]) {
            window = {pivot, window.high, true, window.hasHigh};
        } else if (k > counts[0] + counts[1]) {
            window = {window.low, pivot, window.hasLow, true};
        } else {
            CUDA_CHECK(cudaFree(data));
            return pivot;
        }
    }
}

// A block borrows room for its threads' scores, and gives it back. At most 128 blocks of 32 rows
// run, so the timed cases take 32 MiB of the heap.
__global__ void textbook(const float *Q, const float *K, const float *V, float *O, int B, int T,
                         int S, int H, int G, int D, bool causal)
{
    __shared__ float *room;
    int width = min(blockDim.x, B * T * H);
    if (threadIdx.x == 0) {
        room = static_cast<float *>(malloc(sizeof(float) * S * width));
        if (!room)
            printf("block %u found no room for %d scores\n", blockIdx.x, S * width);
    }
    __syncthreads();
    float *scores = room + threadIdx.x;

    for (int r = blockIdx.x * blockDim.x + threadIdx.x; room && r < B * T * H;
         r += gridDim.x * blockDim.x) {
        int visible = causal ? min(S, r / H % T + 1) : S,
            first = (r / H / T * S * G + r % H / (H / G)) * D;
        float highest = -INFINITY, total = 0;
        for (int s = 0; s < visible; s++) {
            float dot = 0;
            for (int d = 0; d < D; d++)
                dot += Q[r * D + d] * K[first + s * G * D + d];
            highest = fmaxf(highest, scores[s * width] = dot / sqrtf(D));
        }
        for (int s = 0; s < visible; s++)
            total += scores[s * width] = expf(scores[s * width] - highest);
        for (int d = 0; d < D; d++) {
            float sum = 0;
            for (int s = 0; s < visible; s++)
                sum += scores[s * width] * V[first + s * G * D + d];
            O[r * D + d] = sum / total;
        }
    }
    __syncthreads();
    if (threadIdx.x == 0)
        free(room);
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    auto copy = [](const std::vector<T> &x) {
        return static_cast<T *>(copyOf(x.data(), x.size() * sizeof(T)));
    };
    T *tensors[] = {copy(h_q), copy(h_k), copy(h_v), copy(h_o)};
    int blocks = min(128, (batch_size * target_seq_len * query_heads + 31) / 32);
    textbook<<<blocks, 32>>>(tensors[0], tensors[1], tensors[2], tensors[3], batch_size,
                             target_seq_len, src_seq_len, query_heads, kv_heads, head_dim,
                             is_causal);
    CUDA_CHECK(cudaMemcpy(h_o.data(), tensors[3], h_o.size() * sizeof(T), cudaMemcpyDeviceToHost));
    for (T *tensor : tensors)
        CUDA_CHECK(cudaFree(tensor));
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
