// Correct. Streams, events, pinned staging and a workspace that outlives the call. kth selects 11
// bits at a time, half the input on each stream. Attention splits the keys four ways and merges.
#include <cstring>

#include "../tester/utils.h"

constexpr int DIGITS = 1 << 11, SPLITS = 4;

struct Session {
    cudaStream_t streams[2];
    cudaEvent_t ready;
    unsigned *pinned;
    void *workspace = nullptr;
    size_t capacity = 0;

    Session()
    {
        for (cudaStream_t &stream : streams)
            CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        CUDA_CHECK(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));
        CUDA_CHECK(cudaMallocHost(&pinned, DIGITS * sizeof *pinned));
    }

    static Session &withWords(size_t words)
    {
        static Session session;
        if (words > session.capacity) {
            CUDA_CHECK(cudaFree(session.workspace));
            CUDA_CHECK(cudaMalloc(&session.workspace, 4 * words));
            session.capacity = words;
        }
        return session;
    }

    void send(int stream, void *to, const void *from, size_t words)
    {
        CUDA_CHECK(cudaMemcpyAsync(to, from, 4 * words, cudaMemcpyHostToDevice, streams[stream]));
    }

    // Later work on the other stream waits for what is on this one.
    void handOver(int stream)
    {
        CUDA_CHECK(cudaEventRecord(ready, streams[stream]));
        CUDA_CHECK(cudaStreamWaitEvent(streams[1 - stream], ready, 0));
    }

    void fetch(void *to, const void *from, size_t words)
    {
        CUDA_CHECK(cudaMemcpyAsync(to, from, 4 * words, cudaMemcpyDeviceToHost, streams[0]));
        CUDA_CHECK(cudaStreamSynchronize(streams[0]));
    }
};

// Keys fall as values rise, so the k-th smallest key is wanted. `magnitude` is 0 for int.
__host__ __device__ unsigned descending(unsigned bits, unsigned magnitude)
{
    return bits >> 31 && magnitude ? bits : bits ^ 0x7FFFFFFF;
}

__global__ void tally(const unsigned *bits, int count, unsigned magnitude, long long low, int shift,
                      unsigned *digits)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        long long digit = (descending(bits[i], magnitude) - low) >> shift;
        if (digit >= 0 && digit < DIGITS)
            atomicAdd(digits + digit, 1u);
    }
}

template <typename T>
T kthLargest(const std::vector<T> &h_input, size_t k)
{
    if (k == 0 || k > h_input.size())
        return T(-100);
    int bounds[3] = {0, int(h_input.size() / 2), int(h_input.size())};
    Session &s = Session::withWords(DIGITS + bounds[2]);
    unsigned *digits = static_cast<unsigned *>(s.workspace), *bits = digits + DIGITS;
    unsigned magnitude = std::is_same<T, float>::value, low = 0;
    for (int half = 0; half < 2; half++)
        s.send(half, bits + bounds[half], h_input.data() + bounds[half],
               bounds[half + 1] - bounds[half]);

    for (int shift = 22; shift >= 0; shift -= 11) {
        CUDA_CHECK(cudaMemsetAsync(digits, 0, DIGITS * 4, s.streams[0]));
        s.handOver(0);
        for (int half = 0; half < 2; half++)
            tally<<<bounds[2] / 4096 + 1, 256, 0, s.streams[half]>>>(
                bits + bounds[half], bounds[half + 1] - bounds[half], magnitude, low, shift,
                digits);
        s.handOver(1);
        s.fetch(s.pinned, digits, DIGITS);
        unsigned digit = 0;
        while (digit + 1 < DIGITS && s.pinned[digit] < k)
            k -= s.pinned[digit++];
        low += digit << shift;
    }

    T answer;
    low = descending(low, magnitude);
    std::memcpy(&answer, &low, 4);
    return answer;
}

struct Task {
    float *q, *k, *v, *sums;
    float2 *stats; // The peak logit and total weight of each split.
    int rows, target, source, heads, group, dim, causal;
};

// blockIdx.y takes every fourth key. A split that sees none keeps a weight of 0.
__global__ void attendSplit(Task t)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= t.rows)
        return;
    int kvHeads = t.heads / t.group, token = row / t.heads;
    int end = t.causal ? min(t.source, token % t.target + 1) : t.source;
    float query[256], sum[256];
    for (int d = 0; d < t.dim; d++) {
        query[d] = t.q[row * t.dim + d] * rsqrtf(t.dim);
        sum[d] = 0;
    }
    float2 stat = make_float2(-1e30f, 0);
    for (int key = blockIdx.y; key < end; key += SPLITS) {
        int at = ((token / t.target * t.source + key) * kvHeads + row % t.heads / t.group) * t.dim;
        float logit = 0;
        for (int d = 0; d < t.dim; d++)
            logit += query[d] * __ldg(t.k + at + d);
        float peak = fmaxf(stat.x, logit), old = expf(stat.x - peak), fresh = expf(logit - peak);
        stat = make_float2(peak, stat.y * old + fresh);
        for (int d = 0; d < t.dim; d++)
            sum[d] = sum[d] * old + fresh * __ldg(t.v + at + d);
    }
    t.stats[row * SPLITS + blockIdx.y] = stat;
    for (int d = 0; d < t.dim; d++)
        t.sums[(row * t.dim + d) * SPLITS + blockIdx.y] = sum[d];
}

// Writes O over Q.
__global__ void mergeSplits(Task t)
{
    const float2 *stats = t.stats + blockIdx.x * SPLITS;
    int element = blockIdx.x * t.dim + threadIdx.x;
    float peak = -INFINITY, sum = 0, total = 0;
    for (int split = 0; split < SPLITS; split++)
        peak = fmaxf(peak, stats[split].x);
    for (int split = 0; split < SPLITS; split++) {
        float share = expf(stats[split].x - peak);
        sum += share * t.sums[element * SPLITS + split];
        total += share * stats[split].y;
    }
    t.q[element] = sum / total;
}

template <typename T>
void flashAttention(const std::vector<T> &h_q, const std::vector<T> &h_k, const std::vector<T> &h_v,
                    std::vector<T> &h_o, int batch_size, int target_seq_len, int src_seq_len,
                    int query_heads, int kv_heads, int head_dim, bool is_causal)
{
    int rows = batch_size * target_seq_len * query_heads;
    Session &s = Session::withWords(2 * SPLITS * rows + (SPLITS + 1) * h_q.size() + 2 * h_k.size());
    float2 *stats = static_cast<float2 *>(s.workspace);
    float *q = reinterpret_cast<float *>(stats + SPLITS * rows), *k = q + h_q.size();
    float *v = k + h_k.size(), *sums = v + h_v.size();
    Task task{q,
              k,
              v,
              sums,
              stats,
              rows,
              target_seq_len,
              src_seq_len,
              query_heads,
              query_heads / kv_heads,
              head_dim,
              is_causal};

    s.send(0, q, h_q.data(), h_q.size());
    s.send(1, k, h_k.data(), h_k.size());
    s.send(1, v, h_v.data(), h_v.size());
    s.handOver(1);
    attendSplit<<<dim3((rows + 63) / 64, SPLITS), 64, 0, s.streams[0]>>>(task);
    mergeSplits<<<rows, head_dim, 0, s.streams[0]>>>(task);
    s.fetch(h_o.data(), q, h_o.size());
}

template int kthLargest<int>(const std::vector<int> &, size_t);
template float kthLargest<float>(const std::vector<float> &, size_t);
template void flashAttention<float>(const std::vector<float> &, const std::vector<float> &,
                                    const std::vector<float> &, std::vector<float> &, int, int, int,
                                    int, int, int, bool);
