// Tensor cores multiply some ten times faster than the ordinary units, and memory is no faster for
// it. Two matrices of 4096 x 4096 take 137 billion operations: 0.2 ms at 700 TFLOP/s. With tiles of
// 128 x 256 the blocks read 1.5 GiB in that time, so most of it has to come from the L2 cache.
//
// The plan is that of the staff's SGEMM, with a warp in the place of a thread:
//   cp.async copies slices of A and B to shared memory, several steps ahead and past the registers.
//   ldmatrix hands each lane its part of a 16 x 16 piece.
//   mma multiplies 16 x 16 by 16 x 8, and adds to sums in float. A warp owns 64 x 64 sums, so 8
//   ldmatrix feed 32 mma.
// Hopper's own wgmma is faster still, but runs on no other card.
#include <cuda_fp16.h>

#include "../tester/utils.h"

namespace hgemm_detail
{

constexpr int TILE_ROWS = 128;
constexpr int SLICE = 64;
constexpr int PARTS = 3; // in which a slice is asked for, between the multiplications
constexpr int BAND = 8;  // rows of tiles that are worked on together
constexpr int A_BYTES = TILE_ROWS * SLICE * 2;

// A tile's width and the number of slices in shared memory depend on how much of that a card has.
template <int TILE_COLS>
constexpr int THREADS = TILE_ROWS / 64 * (TILE_COLS / 64) * 32;
template <int TILE_COLS>
constexpr int STAGE_BYTES = A_BYTES + SLICE *TILE_COLS * 2;

// Where a chunk of 8 halves lies in a slice that is WIDTH halves wide. ldmatrix reads one chunk
// from each of 8 rows, and those would share their banks. The XOR gives each row another order.
template <int WIDTH>
__device__ unsigned chunk_offset(unsigned row, unsigned chunk)
{
    return row * WIDTH * 2 + (chunk ^ row % 8) * 16;
}

// Starts to copy 16 bytes to shared memory, or zeros if they are not `inside` the matrix. Before
// compute capability 8.0 there is only the ordinary way.
__device__ void start_copy(unsigned to, const __half *from, bool inside)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                 "r"(inside ? 16 : 0)
                 : "memory");
#else
    *static_cast<uint4 *>(__cvta_shared_to_generic(to)) =
        inside ? *reinterpret_cast<const uint4 *>(from) : uint4{};
#endif
}

// The copies that were started since the last call are one group.
__device__ void close_group()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits until all but the newest groups have arrived, for the whole block.
template <int PENDING>
__device__ void await_groups()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
#endif
    __syncthreads();
}

// Starts to copy a part of the ROWS x WIDTH halves at (top, left) of a matrix.
template <int ROWS, int WIDTH, int COPIERS>
__device__ void start_part(unsigned to, const __half *matrix, int top, int left, int rows, int cols,
                           int part)
{
    constexpr int CHUNKS = WIDTH / 8, ROWS_AT_ONCE = COPIERS / CHUNKS;
    int chunk = threadIdx.x % CHUNKS, col = left + chunk * 8;
#pragma unroll
    for (int step = part * ROWS_AT_ONCE; step < ROWS; step += PARTS * ROWS_AT_ONCE) {
        int row = step + threadIdx.x / CHUNKS;
        start_copy(to + chunk_offset<WIDTH>(row, chunk), matrix + ((top + row) * cols + col),
                   top + row < rows && col < cols);
    }
}

// Each lane names one row of one of four 8 x 8 matrices, and receives two halves of each.
__device__ void load_piece(unsigned (&piece)[4], unsigned from)
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(piece[0]), "=r"(piece[1]), "=r"(piece[2]), "=r"(piece[3])
                 : "r"(from)
                 : "memory");
}

// mma wants B by columns, and ours lies by rows.
__device__ void load_piece_transposed(unsigned (&piece)[4], unsigned from)
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(piece[0]), "=r"(piece[1]), "=r"(piece[2]), "=r"(piece[3])
                 : "r"(from)
                 : "memory");
}

__device__ void multiply_add(float (&sums)[4], const unsigned (&a)[4], const unsigned *b)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#else
    for (int part = 0; part < 2; part++)
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                     : "r"(a[2 * part]), "r"(a[2 * part + 1]), "r"(b[part]));
#endif
}

template <int TILE_COLS, int STAGES>
__global__ void __launch_bounds__(THREADS<TILE_COLS>)
    multiply_tiles(const __half *a, const __half *b, float *c, int m, int n, int k)
{
    extern __shared__ __align__(128) char stages[];
    unsigned first_stage = __cvta_generic_to_shared(stages);

    // Blocks go down a band of tiles before they go across. Those that run together then cover a
    // square rather than a strip, and find more of each other's operands in the cache.
    int tiles_down = (m + TILE_ROWS - 1) / TILE_ROWS;
    int band_tiles = BAND * ((n + TILE_COLS - 1) / TILE_COLS);
    int band_top = blockIdx.x / band_tiles * BAND, in_band = blockIdx.x % band_tiles;
    int band_height = min(BAND, tiles_down - band_top);
    int top = (band_top + in_band % band_height) * TILE_ROWS;
    int left = in_band / band_height * TILE_COLS;

    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    unsigned warp_top = warp / (TILE_COLS / 64) * 64, warp_left = warp % (TILE_COLS / 64) * 64;

    // Slices past the end of k are zeros, which spares the loop its branches.
    auto start_stage = [&](int stage, int depth, int part) {
        unsigned to = first_stage + stage * STAGE_BYTES<TILE_COLS>;
        start_part<TILE_ROWS, SLICE, THREADS<TILE_COLS>>(to, a, top, depth, m, k, part);
        start_part<SLICE, TILE_COLS, THREADS<TILE_COLS>>(to + A_BYTES, b, depth, left, k, n, part);
        if (part == PARTS - 1)
            close_group();
    };
    unsigned from_a[2][4][4], from_b[2][4][4];
    auto load_pieces = [&](int stage, int step) {
        unsigned from = first_stage + stage * STAGE_BYTES<TILE_COLS>;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            load_piece(
                from_a[step % 2][i],
                from + chunk_offset<SLICE>(warp_top + i * 16 + lane % 16, step * 2 + lane / 16));
            load_piece_transposed(from_b[step % 2][i],
                                  from + A_BYTES +
                                      chunk_offset<TILE_COLS>(step * 16 + lane % 16,
                                                              warp_left / 8 + i * 2 + lane / 16));
        }
    };

    for (int stage = 0; stage < STAGES - 1; stage++)
        for (int part = 0; part < PARTS; part++)
            start_stage(stage, stage * SLICE, part);
    await_groups<STAGES - 2>();
    load_pieces(0, 0);

    constexpr int STEPS = SLICE / 16;
    float sums[4][8][4] = {};
    for (int depth = 0, stage = 0, spent = STAGES - 1; depth < k; depth += SLICE) {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            // The pieces for the next step are loaded while this one's are multiplied.
            if (step == STEPS - 1) {
                await_groups<STAGES - 2>();
                spent = stage;
                stage = stage == STAGES - 1 ? 0 : stage + 1;
            }
            load_pieces(stage, (step + 1) % STEPS);
            if (step < PARTS)
                start_stage(spent, depth + (STAGES - 1) * SLICE, step);
#pragma unroll
            for (int i = 0; i < 4; i++)
#pragma unroll
                for (int j = 0; j < 8; j++)
                    multiply_add(sums[i][j], from_a[step % 2][i],
                                 &from_b[step % 2][j / 2][j % 2 * 2]);
        }
    }

    await_groups<0>(); // a block must not end while copies are on their way to it

    // Of each 16 x 8 sums, a lane holds two neighbours in one row, and the two 8 rows below.
#pragma unroll
    for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++) {
            int row = top + warp_top + i * 8 + lane / 4;
            int col = left + warp_left + j * 8 + lane % 4 * 2;
            const float *pair = &sums[i / 2][j][i % 2 * 2];
            if (row < m && col < n)
                *reinterpret_cast<float2 *>(&c[row * n + col]) = {pair[0], pair[1]};
        }
}

template <int TILE_COLS, int STAGES>
void launch(const __half *a, const __half *b, float *c, int m, int n, int k)
{
    int tiles = ((m + TILE_ROWS - 1) / TILE_ROWS) * ((n + TILE_COLS - 1) / TILE_COLS);
    int threads = THREADS<TILE_COLS>, bytes = STAGES * STAGE_BYTES<TILE_COLS>;
    auto kernel = multiply_tiles<TILE_COLS, STAGES>;
    // A kernel gets more than 48 KiB of shared memory only if it asks.
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    kernel<<<tiles, threads, bytes>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace hgemm_detail

void hgemm(const __half *a, const __half *b, float *c, int m, int n, int k)
{
    using namespace hgemm_detail;
    int device, shared_bytes;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(
        cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    if (shared_bytes >= 3 * STAGE_BYTES<256>)
        launch<256, 3>(a, b, c, m, n, k);
    else
        launch<128, 2>(a, b, c, m, n, k); // 64 KiB, which every card has
}
