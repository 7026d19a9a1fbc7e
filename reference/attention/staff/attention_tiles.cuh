// K and V as the tensor cores want them.
//
// Every block of queries needs every tile of keys scaled, split and laid out in panels. Doing that
// once, in a kernel of its own, leaves the main kernel nothing to do but copy. Padding with zeros
// happens here too, so the main kernel sees only whole tiles of DIM = 64 or 128 dimensions.
#pragma once

#include "attention_mma.cuh"
#include "attention_problem.cuh"

namespace attention
{
namespace tensor
{

constexpr int TILE_KEYS = 64;
constexpr int PACK_THREADS = 256;

// 64 keys of K, or of V. A product sums along a panel's columns: those are dimensions in K, for
// Q K^T, and keys in V, for P V. So K's panel i has dimensions 16 i and up of all the keys, and V's
// has keys 16 (i % 4) and up of the 64 dimensions from 64 (i / 4).
template <int DIM>
struct Tile {
    Panel panels[DIM / 16];
};

// Both arrays are [batch][kv_heads][tiles of keys][K, V].
template <int DIM>
struct Packed {
    Tile<DIM> *tiles;
    float *units;
};

__device__ inline float block_max(float x)
{
    __shared__ float of_warp[PACK_THREADS / 32];
    x = lanes_max(x);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = x;
    __syncthreads();
    return lanes_max<PACK_THREADS / 32>(of_warp[threadIdx.x % (PACK_THREADS / 32)]);
}

// A block packs one tile. A thread takes the same piece of every second panel.
template <int DIM>
__global__ void __launch_bounds__(PACK_THREADS) pack(Problem p, Packed<DIM> packed)
{
    constexpr int STRIDE = PACK_THREADS / Panel::PIECES, TURNS = DIM / 16 / STRIDE;
    const bool is_v = blockIdx.x % 2;
    const int tiles = ceil_div(p.keys, TILE_KEYS), first_key = blockIdx.x / 2 % tiles * TILE_KEYS;
    const int kv_head = blockIdx.x / 2 / tiles % p.kv_heads,
              b = blockIdx.x / 2 / tiles / p.kv_heads;
    const float *source = (is_v ? p.v : p.k) + p.kv_offset(b, first_key, kv_head);
    const int piece = threadIdx.x % Panel::PIECES, first_panel = threadIdx.x / Panel::PIECES;

    float x[TURNS][8], largest = 0;
#pragma unroll
    for (int turn = 0; turn < TURNS; turn++) {
        const int panel = first_panel + turn * STRIDE;
#pragma unroll
        for (int i = 0; i < 8; i++) {
            const int row = Panel::row_of(piece), column = Panel::column_of(piece) + i;
            const int key = is_v ? panel % 4 * 16 + column : row;
            const int d = is_v ? panel / 4 * 64 + row : panel * 16 + column;
            x[turn][i] =
                first_key + key < p.keys && d < p.dim ? source[p.kv_offset(0, key) + d] : 0;
            largest = fmaxf(largest, fabsf(x[turn][i]));
        }
    }

    const float unit = unit_for(block_max(largest)), scale = 1 / unit;
    if (threadIdx.x == 0)
        packed.units[blockIdx.x] = unit;
#pragma unroll
    for (int turn = 0; turn < TURNS; turn++) {
        uint32_t hi[4], lo[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            split(x[turn][2 * i] * scale, x[turn][2 * i + 1] * scale, hi[i], lo[i]);
        Panel &panel = packed.tiles[blockIdx.x].panels[first_panel + turn * STRIDE];
        panel.hi[piece] = {hi[0], hi[1], hi[2], hi[3]};
        panel.lo[piece] = {lo[0], lo[1], lo[2], lo[3]};
    }
}

constexpr int SLOTS = 3; // 96 KiB at DIM = 128, which every GPU since Ampere can give a block

#if __CUDA_ARCH__ >= 800

// Brings a run of tiles into shared memory, for a block of THREADS. While the block works on one
// tile, the next two are on their way: cp.async copies without holding up a thread or a register.
template <int DIM, int THREADS>
class Conveyor
{
  public:
    __device__ Conveyor(Tile<DIM> *slots, const Tile<DIM> *tiles, int count)
        : slots(slots), tiles(tiles), count(count)
    {
        for (int i = 0; i < SLOTS - 1; i++)
            fetch(i);
    }

    // Gives up the current tile and waits for the next. The whole block must call this.
    __device__ const Panel *next()
    {
        asm volatile("cp.async.wait_group %0;" ::"n"(SLOTS - 2) : "memory");
        publish_panels();
        __syncthreads(); // everyone's part of the new tile is here, and nobody reads the old one
        fetch(taken + SLOTS - 1);
        return slots[taken++ % SLOTS].panels;
    }

  private:
    __device__ void fetch(unsigned index)
    {
        if (index < count) {
            const uint32_t to = shared_address(&slots[index % SLOTS]) + 16 * threadIdx.x;
            const char *from = reinterpret_cast<const char *>(&tiles[index]) + 16 * threadIdx.x;
#pragma unroll
            for (int at = 0; at < sizeof(Tile<DIM>); at += 16 * THREADS)
                asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to + at),
                             "l"(from + at)
                             : "memory");
        }
        asm volatile("cp.async.commit_group;" ::: "memory"); // even if empty: next() counts groups
    }

    Tile<DIM> *slots;
    const Tile<DIM> *tiles;
    unsigned count, taken = 0;
};

#endif

} // namespace tensor
} // namespace attention
