// A point needs seven values and eight operations. If each value came from memory only once, a
// point would cost 8 bytes, as in a copy: 0.09 ms for 2^25 points at 3 TB/s.
//
// The neighbours in x and y are read by other threads of the block at about the same time, so the
// L1 cache has them, and shared memory would add only barriers. Those in z lie a whole plane away.
// So a thread walks along z and keeps them in registers: what is ahead in one step is the centre in
// the next, and behind in the one after.
#include "../tester/utils.h"

namespace stencil_detail
{

constexpr int BLOCK_ROWS = 8;
constexpr int WALK = 4; // planes; a longer walk rereads less, and leaves fewer blocks to share out

// WIDTH points along x, which are loaded and stored by one instruction.
template <int WIDTH>
struct alignas(4 * WIDTH) Points {
    float at[WIDTH];
};

// `across` is the number of Points in a row.
template <int WIDTH>
__global__ void __launch_bounds__(32 * BLOCK_ROWS)
    sweep(const Points<WIDTH> *__restrict__ in, Points<WIDTH> *__restrict__ out, int across, int ny,
          int nz, float centre, float neighbour)
{
    // The grid has one dimension, because the others could count only 65,535 blocks.
    int blocks_x = (across + 31) / 32, blocks_y = (ny + BLOCK_ROWS - 1) / BLOCK_ROWS;
    int x = blockIdx.x % blocks_x * 32 + threadIdx.x;
    int y = blockIdx.x / blocks_x % blocks_y * BLOCK_ROWS + threadIdx.y;
    int first_z = blockIdx.x / blocks_x / blocks_y * WALK;
    if (x >= across || y >= ny)
        return;

    // On a face of the grid a point stands in for its missing neighbour, whose value is not used.
    // That keeps the loads free of branches, so that they can all be on their way together.
    int plane = ny * across, i = first_z * plane + y * across + x;
    int west = x > 0, east = x < across - 1;
    int north = y > 0 ? across : 0, south = y < ny - 1 ? across : 0;
    Points<WIDTH> behind = in[first_z > 0 ? i - plane : i], here = in[i];
#pragma unroll 2
    for (int z = first_z; z < min(first_z + WALK, nz); z++, i += plane) {
        Points<WIDTH> ahead = in[z < nz - 1 ? i + plane : i];
        Points<WIDTH> above = in[i - north], below = in[i + south], result;
        float before = in[i - west].at[WIDTH - 1], after = in[i + east].at[0];
        bool inner_row = north && south && z > 0 && z < nz - 1;
#pragma unroll
        for (int p = 0; p < WIDTH; p++) {
            float around = (p > 0 ? here.at[p - 1] : before) +
                           (p < WIDTH - 1 ? here.at[p + 1] : after) + above.at[p] + below.at[p] +
                           behind.at[p] + ahead.at[p];
            bool inner = inner_row && (p > 0 || west) && (p < WIDTH - 1 || east);
            result.at[p] = inner ? centre * here.at[p] + neighbour * around : here.at[p];
        }
        out[i] = result;
        behind = here;
        here = ahead;
    }
}

template <int WIDTH>
void launch(const float *in, float *out, int nx, int ny, int nz, float centre, float neighbour)
{
    int across = nx / WIDTH;
    int blocks =
        ((across + 31) / 32) * ((ny + BLOCK_ROWS - 1) / BLOCK_ROWS) * ((nz + WALK - 1) / WALK);
    sweep<<<blocks, dim3(32, BLOCK_ROWS)>>>(reinterpret_cast<const Points<WIDTH> *>(in),
                                            reinterpret_cast<Points<WIDTH> *>(out), across, ny, nz,
                                            centre, neighbour);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace stencil_detail

void stencil(const float *in, float *out, int nx, int ny, int nz, float centre, float neighbour)
{
    // A load of 16 bytes must start at a multiple of 16, and the second row starts at 4 * nx.
    if (nx % 4 == 0)
        stencil_detail::launch<4>(in, out, nx, ny, nz, centre, neighbour);
    else
        stencil_detail::launch<1>(in, out, nx, ny, nz, centre, neighbour);
}
