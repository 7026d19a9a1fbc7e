// usage: attention_sweep SEED COUNT
// Checks the staff's attention on shapes that reach each of its paths, then on COUNT random ones.
#include <deque>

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

// An input and the staff's answer to it.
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

// A kind of input. It alters an ordinary case, and must then come within limit * v_scale.
struct Flavour {
    const char *name;
    double limit, v_scale;
    void (*alter)(AttentionCase &);
};

static void scale(std::vector<float> &values, float factor)
{
    for (float &value : values)
        value *= factor;
}

static const Flavour FLAVOURS[] = {
    {"ordinary", TOLERANCE / 4, 1, [](AttentionCase &) {}},
    {"logits near 200", TOLERANCE, 1, [](AttentionCase &c) { scale(c.q, c.s.dim < 16 ? 3 : 9); }},
    {"every logit near -170", TOLERANCE, 1,
     [](AttentionCase &c) {
         const float factor = std::sqrt(170 * std::sqrt(c.s.dim));
         for (size_t i = 0; i < c.q.size(); i += c.s.dim)
             c.q[i] = factor;
         for (size_t i = 0; i < c.k.size(); i += c.s.dim)
             c.k[i] = -factor;
     }},
    {"huge K, tiny Q and V", TOLERANCE / 4, 1e-12,
     [](AttentionCase &c) {
         scale(c.k, 1e9f);
         scale(c.q, 1e-9f);
     }},
    {"tiny K, huge Q and V", TOLERANCE / 4, 1e20,
     [](AttentionCase &c) {
         scale(c.k, 1e-25f);
         scale(c.q, 1e25f);
     }},
    {"every second dimension scaled", TOLERANCE / 4, 1,
     [](AttentionCase &c) {
         for (size_t i = 0; i < c.q.size(); i++)
             c.q[i] *= i % c.s.dim % 2 ? 1e-5f : 1e5f;
         for (size_t i = 0; i < c.k.size(); i++)
             c.k[i] *= i % c.s.dim % 2 ? 1e5f : 1e-5f;
     }},
    {"flat weights, V off centre", TOLERANCE / 4, 1, // where a biased sum would drift
     [](AttentionCase &c) {
         scale(c.q, 0.05f);
         for (float &value : c.v)
             value += 3;
     }},
};

// Small enough for racecheck.
static const attention::Shape LANDMARKS[] = {
    {1, 1, 1, 1, 1, 1, false},       // plain, the least there is
    {2, 19, 70, 3, 1, 255, true},    // plain, nearly the widest
    {3, 1, 1003, 6, 2, 80, false},   // decode, split
    {2, 2, 9, 4, 1, 128, true},      // decode, two warps to a head
    {2, 1, 8200, 2, 2, 128, false},  // decode, cut before the last sequence
    {1, 64, 64, 1, 1, 64, false},    // tensor, one tile
    {1, 300, 280, 3, 1, 36, true},   // tensor, split and padded
    {2, 70, 530, 2, 2, 100, false},  // tensor, wide
    {1, 129, 200, 16, 4, 128, true}, // two pieces, the second for the decode kernel
    {1, 9, 13000, 1, 1, 64, false},  // long sums
};

static attention::Shape draw_shape(Random &random)
{
    static const int FAVOURITE_DIMS[] = {32, 64, 80, 96, 128, 160, 256};
    for (;;) {
        attention::Shape s = {random.size_up_to(9), random.size_up_to(3000),
                              random.size_up_to(14000)};
        s.kv_heads = random.size_up_to(8);
        s.heads = s.kv_heads * random.size_up_to(9);
        const int dims[] = {random.between(1, 256), 4 * random.between(1, 32),
                            FAVOURITE_DIMS[random.between(0, 6)]};
        s.dim = dims[random.between(0, 2)];
        s.causal = random.between(0, 1);
        if (s.q_offset(s.batch) + s.kv_offset(s.batch) < 1500000)
            return s;
    }
}

// Returns the error as a fraction of the limit, and prints the case if that is over 1.
static double check(const attention::Shape &shape, const Flavour &flavour, Random &random)
{
    AttentionCase c(shape, random);
    flavour.alter(c);
    scale(c.v, flavour.v_scale);
    std::deque<Pin> pins; // only pinned copies overlap, so only they show a missing wait
    if (random.between(0, 1))
        for (auto *values : {&c.q, &c.k, &c.v, &c.o})
            pins.emplace_back(*values);
    c.solve();

    const double error = c.error() / flavour.v_scale;
    if (error > flavour.limit) {
        c.print_shape();
        std::printf(" (%s): error %.2g is over %.2g\n", flavour.name, error, flavour.limit);
    }
    return error / flavour.limit;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        std::fprintf(stderr, "usage: attention_sweep SEED COUNT\n");
        return 2;
    }
    Random random(std::atoi(argv[1]));
    const int count = std::atoi(argv[2]);

    // With no random shapes we are under a sanitizer, which cares for paths and not for values.
    const size_t flavours = count > 0 ? std::size(FLAVOURS) : 1;
    bool passed = true;
    for (size_t f = 0; f < flavours; f++) {
        double worst = 0;
        for (const attention::Shape &shape : LANDMARKS)
            worst = std::max(worst, check(shape, FLAVOURS[f], random));
        for (size_t i = f; i < count; i += flavours)
            worst = std::max(worst, check(draw_shape(random), FLAVOURS[f], random));
        std::printf("%s: largest error %.2g\n", FLAVOURS[f].name, worst * FLAVOURS[f].limit);
        passed &= worst <= 1;
    }
    return passed ? 0 : 1;
}
