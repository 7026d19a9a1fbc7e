// Flash attention on the tensor cores: the online softmax of attention_plain.cuh, with both of its
// products done by attention_mma.cuh.
//
// A block takes 64 rows, 16 to a warp, past tiles of 64 keys. At DIM = 128 a turn of that loop
// loads 64 KiB from the L2 cache and does 6.3 million float16 operations on them. Larger blocks
// would do more with each byte, yet measure slower: their warps move in step, and all leave the
// tensor cores idle at once to work on the softmax. Two or three small blocks that share a
// multiprocessor drift apart, and fill each other's gaps.
#pragma once

#include <algorithm>

#include "attention_split.cuh"
#include "attention_tiles.cuh"

namespace attention
{
namespace tensor
{

constexpr int THREADS = 128;
constexpr int BLOCK_ROWS = THREADS / 32 * 16;
constexpr int MIN_SHARE = 2; // tiles

// One unit serves a whole row of Q or tile of K, so elements far below the largest keep fewer bits:
// each may be off by 2^-39 of the largest. Up to this product of units, a score is still good to
// 2^-17. Past it, which takes |q * k| of 16,000 for a single element, we let the plain kernel redo
// the work.
constexpr float MAX_SCORE_UNIT = 0x1p-16f;

#if __CUDA_ARCH__ >= 800

// A lane's part of its warp's 16 rows. It has a hand in two of them, along with three other lanes.
template <int DIM>
struct Rows {
    static constexpr int SLABS = DIM / Panel::ROWS;

    Fragment q[DIM / 16];
    float q_unit[2];
    Softmax softmax[2];
    Accumulator out[SLABS] = {};

    // The first of this lane's two columns in a square.
    static __device__ int column(int square)
    {
        return square / 2 * 8 + threadIdx.x % 4 * 2;
    }

    __device__ void load(int r, const float *row, int dim)
    {
        const float scale = base2_scale(dim);
        float2 x[DIM / 8];
        float largest = 0;
#pragma unroll
        for (int i = 0; i < DIM / 8; i++) {
            const int d = column(2 * i);
            x[i] = d < dim ? *reinterpret_cast<const float2 *>(row + d) : float2{};
            largest = fmaxf(largest, fmaxf(fabsf(x[i].x), fabsf(x[i].y)));
        }
        q_unit[r] = unit_for(lanes_max<4>(largest) * scale);
        const float factor = scale / q_unit[r];
#pragma unroll
        for (int i = 0; i < DIM / 8; i++)
            split(x[i].x * factor, x[i].y * factor, q[i / 2].hi[i % 2 * 2 + r],
                  q[i / 2].lo[i % 2 * 2 + r]);
    }

    // Hides all but a tile's first `seen` keys from row r.
    static __device__ void mask(Accumulator &scores, int r, int seen)
    {
#pragma unroll
        for (int i = r; i < SQUARES; i += 2)
#pragma unroll
            for (int j = 0; j < 2; j++)
                if (column(i) + j >= seen)
                    scores[i][j] = -INFINITY;
    }

    // Turns row r's scores into weights, and returns the factor that its output must shrink by.
    __device__ float weigh(int r, const Accumulator &scores, float k_unit, Fragment (&weights)[4])
    {
        const float unit = q_unit[r] * k_unit;
        float top = -INFINITY;
#pragma unroll
        for (int i = r; i < SQUARES; i += 2)
            top = fmaxf(top, fmaxf(scores[i][0], scores[i][1]));
        // Understating the maximum scales the weights up for float16, and cancels in out / sum.
        const float shrink = softmax[r].raise(lanes_max<4>(top) * unit - HEADROOM);
        float total = 0;
#pragma unroll
        for (int i = r; i < SQUARES; i += 2) {
            const float x = softmax[r].weigh(scores[i][0] * unit);
            const float y = softmax[r].weigh(scores[i][1] * unit);
            split(x, y, weights[i / 4].hi[i % 4], weights[i / 4].lo[i % 4]);
            total += x + y;
        }
        softmax[r].sum += total;
        return shrink;
    }

    // The running output stays off the tensor cores: over ten thousand keys, their truncation would
    // add up to most of the tolerance.
    __device__ void add_values(const Fragment (&weights)[4], const Panel *v, float v_unit,
                               const float (&shrink)[2])
    {
#pragma unroll
        for (int slab = 0; slab < SLABS; slab++) {
            Accumulator part;
            multiply(part, weights, v + 4 * slab);
#pragma unroll
            for (int i = 0; i < SQUARES; i++)
#pragma unroll
                for (int j = 0; j < 2; j++)
                    out[slab][i][j] = out[slab][i][j] * shrink[i % 2] + part[i][j] * v_unit;
        }
    }

    __device__ void store(int r, float *row, int dim, float factor) const
    {
#pragma unroll
        for (int slab = 0; slab < SLABS; slab++)
#pragma unroll
            for (int i = r; i < SQUARES; i += 2)
                if (const int d = slab * Panel::ROWS + column(i); d < dim)
                    *reinterpret_cast<float2 *>(row + d) = {out[slab][i][0] * factor,
                                                            out[slab][i][1] * factor};
    }
};

#endif

// The grid is (blocks of rows * batch * kv_heads, shares). Sets *inexact if the plain kernel must
// redo the work.
template <int DIM>
__global__ void __launch_bounds__(THREADS, DIM == 64 ? 3 : 2)
    attend(Problem p, Packed<DIM> packed, Shares shares, bool *inexact)
{
#if __CUDA_ARCH__ >= 800
    extern __shared__ __align__(128) unsigned char slots[];

    // Late queries see the most keys. They start first, and short blocks fill the gaps at the end.
    const int matrices = p.batch * p.kv_heads, matrix = blockIdx.x % matrices, share = blockIdx.y;
    const int b = matrix / p.kv_heads, kv_head = matrix % p.kv_heads, last_row = p.rows() - 1;
    const int first_row = (gridDim.x - 1 - blockIdx.x) / matrices * BLOCK_ROWS;
    const int my_row = first_row + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4; // and 8 further on

    // Tiles that no row sees are skipped, and those that every row sees need no mask.
    const int seen_by_all = p.keys_seen_by(first_row / p.group());
    const int seen_by_any = p.keys_seen_by(min(first_row + BLOCK_ROWS - 1, last_row) / p.group());
    const int tiles = ceil_div(seen_by_any, TILE_KEYS);
    const int begin = shares.begin(share, tiles), end = shares.begin(share + 1, tiles);
    const size_t base = static_cast<size_t>(matrix) * ceil_div(p.keys, TILE_KEYS);
    Conveyor<DIM, THREADS> conveyor(reinterpret_cast<Tile<DIM> *>(slots),
                                    packed.tiles + 2 * (base + begin), 2 * (end - begin));

    Rows<DIM> rows;
    int seen[2];
#pragma unroll
    for (int r = 0; r < 2; r++) {
        const int row = min(my_row + 8 * r, last_row); // spare rows repeat the last real one
        rows.load(r, p.q + p.row_offset(b, kv_head, row), p.dim);
        seen[r] = p.keys_seen_by(row / p.group());
    }

    float max_k_unit = 0;
    for (int tile = begin; tile < end; tile++) {
        const float k_unit = packed.units[2 * (base + tile)];
        const float v_unit = packed.units[2 * (base + tile) + 1];
        Accumulator scores;
        multiply(scores, rows.q, conveyor.next());
        if ((tile + 1) * TILE_KEYS > seen_by_all) {
            rows.mask(scores, 0, seen[0] - tile * TILE_KEYS);
            rows.mask(scores, 1, seen[1] - tile * TILE_KEYS);
        }
        Fragment weights[4];
        const float shrink[2] = {rows.weigh(0, scores, k_unit, weights),
                                 rows.weigh(1, scores, k_unit, weights)};
        rows.add_values(weights, conveyor.next(), v_unit, shrink);
        max_k_unit = fmaxf(max_k_unit, k_unit);
    }

#pragma unroll
    for (int r = 0; r < 2; r++) {
        if (rows.q_unit[r] * max_k_unit > MAX_SCORE_UNIT)
            *inexact = true;
        rows.softmax[r].sum = lanes_sum<4>(rows.softmax[r].sum);
        if (my_row + 8 * r > last_row)
            continue;
        float factor;
        float *out = shares.finish(share, p.row_offset(b, kv_head, my_row + 8 * r), p.dim,
                                   rows.softmax[r], threadIdx.x % 4 == 0, &factor);
        rows.store(r, out, p.dim, factor);
    }
#endif
}

// The host's side, for head sizes up to DIM.
template <int DIM>
class Launcher
{
  public:
    Launcher()
    {
        // Ask what the kernel was built for: a new GPU will also run the empty one of an old
        // target.
        cudaFuncAttributes attributes;
        CUDA_CHECK(cudaFuncGetAttributes(&attributes, attend<DIM>));
        is_built = attributes.ptxVersion >= 80;
        if (is_built)
            CUDA_CHECK(cudaFuncSetAttribute(
                attend<DIM>, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES));
    }

    bool suits(const Shape &s) const
    {
        return is_built && s.dim % 4 == 0 && s.dim <= DIM;
    }

    // A piece that does not start its sequence uses the tiles that the first piece packed.
    void launch(const Problem &p, int multiprocessors, Splitter &splitter, bool *inexact,
                cudaStream_t stream)
    {
        const int matrices = p.batch * p.kv_heads;
        const int count = 2 * matrices * ceil_div(p.keys, TILE_KEYS);
        const Packed<DIM> packed = {tiles.reserve<Tile<DIM>>(count), units.reserve<float>(count)};
        if (p.first_query == 0)
            pack<DIM><<<count, PACK_THREADS, 0, stream>>>(p, packed);

        const int blocks = matrices * ceil_div(p.rows(), BLOCK_ROWS);
        const int most = ceil_div(p.keys_seen_by(p.queries - 1), TILE_KEYS) / MIN_SHARE;
        const dim3 grid(blocks, std::max(1, std::min(2 * multiprocessors / blocks, most)));
        splitter.run(p, grid.y, stream, [&](const Shares &shares) {
            attend<DIM><<<grid, THREADS, SHARED_BYTES, stream>>>(p, packed, shares, inexact);
        });
    }

  private:
    static constexpr int SHARED_BYTES = SLOTS * sizeof(Tile<DIM>);
    bool is_built;
    Buffer tiles, units;
};

} // namespace tensor
} // namespace attention
