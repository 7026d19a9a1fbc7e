// Kernels in which a warp works as one, through votes and shuffles.
#pragma once

constexpr unsigned ALL_LANES = ~0u;

// Numbers the 32-bit patterns of a type in ascending order of value.
template <typename T>
struct Order {
    static __host__ __device__ unsigned rank(unsigned bits)
    {
        return bits ^ 1u << 31;
    }
    static unsigned bits(unsigned rank)
    {
        return rank ^ 1u << 31;
    }
};

template <>
struct Order<float> {
    static __host__ __device__ unsigned rank(unsigned bits)
    {
        return bits >> 31 ? ~bits : bits ^ 1u << 31;
    }
    static unsigned bits(unsigned rank)
    {
        return rank >> 31 ? rank ^ 1u << 31 : ~rank;
    }
};

// Tries the 16 possible next hex digits of the answer at once: lane d counts the elements that
// reach prefix + d at that digit, while the warp passes its 32 elements around.
template <typename T>
__global__ void tryDigits(const T *input, int n, unsigned prefix, int shift, unsigned *reached)
{
    const unsigned *bits = reinterpret_cast<const unsigned *>(input);
    unsigned lane = threadIdx.x % warpSize, count = 0;
    for (int base = blockIdx.x * blockDim.x; base < n; base += gridDim.x * blockDim.x) {
        int i = base + threadIdx.x;
        unsigned rank = i < n ? Order<T>::rank(bits[i]) : 0;
        for (unsigned digit = 1; digit < 16; digit++) {
            unsigned votes = __ballot_sync(ALL_LANES, rank >= (prefix | digit << shift));
            count += lane == digit ? __popc(votes) : 0;
        }
    }
    if (count > 0)
        atomicAdd(&reached[lane], count);
}

struct Geometry {
    int queries, keys, heads, kvHeads, dim;
    bool causal;
};

// A warp for each row of O. Lane j scores key j of each 32, and lane d keeps dimensions d, d + 32
// and so on of the sum, in O itself.
__global__ void warpAttention(const float *q, const float *k, const float *v, float *o, Geometry g)
{
    int row = blockIdx.x, lane = threadIdx.x, query = row / g.heads % g.queries;
    int keys = g.causal ? min(g.keys, query + 1) : g.keys, pitch = g.kvHeads * g.dim;
    int start =
        row / g.heads / g.queries * g.keys * pitch + row % g.heads * g.kvHeads / g.heads * g.dim;
    q += row * g.dim;
    o += row * g.dim;

    __shared__ float weights[32];
    float top = -INFINITY, total = 0;
    for (int first = 0; first < keys; first += 32, start += 32 * pitch) {
        int count = min(32, keys - first);
        float dot = 0;
        for (int d = 0; d < g.dim; d++)
            dot += q[d] * k[start + min(lane, count - 1) * pitch + d];
        float logit = dot * rsqrtf(g.dim), newTop = fmaxf(top, logit);
        for (int offset = 16; offset > 0; offset >>= 1)
            newTop = fmaxf(newTop, __shfl_down_sync(ALL_LANES, newTop, offset));
        newTop = __shfl_sync(ALL_LANES, newTop, 0);

        float weight = weights[lane] = lane < count ? expf(logit - newTop) : 0;
        for (int offset = 16; offset > 0; offset >>= 1)
            weight += __shfl_xor_sync(ALL_LANES, weight, offset);
        float kept = total * expf(top - newTop);
        total = kept + weight;
        top = newTop;

        __syncwarp();
        for (int d = lane; d < g.dim; d += 32) {
            float sum = first > 0 ? o[d] * kept : 0;
            for (int j = 0; j < count; j++)
                sum += weights[j] * v[start + j * pitch + d];
            o[d] = sum / total;
        }
        __syncwarp();
    }
}
