// An attention input, the staff's answer to it, and that answer's distance from a float64 oracle.
#pragma once

#include "../../../reference/attention/staff/kernels.cu"
#include "support.cuh"

constexpr double TOLERANCE = 2e-4;

// The definition, a warp to a row. It shares no code with the solution, not even for indexing.
__global__ void oracle(attention::Shape s, const float *q, const float *k, const float *v,
                       double *o)
{
    const size_t row = blockIdx.x, stride = static_cast<size_t>(s.kv_heads) * s.dim;
    const int head = row % s.heads, query = row / s.heads % s.queries,
              b = row / s.heads / s.queries;
    const int seen = s.causal ? min(query + 1, s.keys) : s.keys;
    const size_t base = stride * b * s.keys + head / (s.heads / s.kv_heads) * s.dim;
    auto score = [&](int key) {
        double sum = 0;
        for (int d = threadIdx.x; d < s.dim; d += 32)
            sum += static_cast<double>(q[row * s.dim + d]) * k[base + key * stride + d];
        for (int mask = 16; mask > 0; mask /= 2)
            sum += __shfl_xor_sync(~0u, sum, mask);
        return sum / sqrt(static_cast<double>(s.dim));
    };

    double top = -INFINITY, total = 0, out[8] = {};
    for (int key = 0; key < seen; key++)
        top = fmax(top, score(key));
    for (int key = 0; key < seen; key++) {
        const double weight = exp(score(key) - top);
        total += weight;
        for (int i = 0; i < 8; i++)
            if (const int d = 32 * i + threadIdx.x; d < s.dim)
                out[i] += weight * v[base + key * stride + d];
    }
    for (int i = 0; i < 8; i++)
        if (const int d = 32 * i + threadIdx.x; d < s.dim)
            o[row * s.dim + d] = out[i] / total;
}

struct AttentionCase {
    attention::Shape s;
    std::vector<float> q, k, v, o;

    // Q and K are normal at σ = 2, V at σ = 1.
    AttentionCase(const attention::Shape &s, Random &random)
        : s(s), q(random.normals(s.q_offset(s.batch), 2)),
          k(random.normals(s.kv_offset(s.batch), 2)), v(random.normals(k.size(), 1)),
          o(q.size(), NAN)
    {
    }

    void solve()
    {
        flashAttention(q, k, v, o, s.batch, s.queries, s.keys, s.heads, s.kv_heads, s.dim,
                       s.causal);
    }

    // The largest error in o; a NaN counts as infinite.
    double error() const
    {
        std::vector<double> exact(o.size());
        const OnDevice<float> d_q(q), d_k(k), d_v(v);
        const OnDevice<double> d_exact(exact);
        oracle<<<s.batch * s.queries * s.heads, 32>>>(s, d_q.data, d_k.data, d_v.data,
                                                      d_exact.data);
        CUDA_CHECK(cudaGetLastError());
        d_exact.download(exact);

        double worst = 0;
        for (size_t i = 0; i < o.size(); i++) {
            const double difference = std::fabs(o[i] - exact[i]);
            worst = std::isnan(difference) ? INFINITY : std::max(worst, difference);
        }
        return worst;
    }

    void print_shape() const
    {
        std::printf("%d,%d,%d,%d,%d,%d,%d", s.batch, s.queries, s.keys, s.heads, s.kv_heads, s.dim,
                    s.causal);
    }
};
