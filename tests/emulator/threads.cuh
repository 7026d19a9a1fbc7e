// How threads run together: divergence, barriers, and waiting for each other.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void number_threads(int *out)
{
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int index = block * blockDim.x * blockDim.y * blockDim.z + thread;
    out[index] += index;
}

MODE(grids)
{
    int count = 40 * 3 * 7 * 5 * 3 * 7, *out = zeroed(count);
    number_threads<<<dim3(40, 3, 7), dim3(5, 3, 7)>>>(out);
    finish();
    for (int i = 0; i < count; i++)
        EXPECT(out[i] == i);
}

__global__ void count_survivors(int *out, int survivors)
{
    extern __shared__ int reversed[];
    __shared__ char odd_sized[3];
    if (threadIdx.x >= survivors)
        return;
    odd_sized[threadIdx.x % 3] = 1;
    reversed[survivors - 1 - threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = reversed[threadIdx.x] + odd_sized[2];
}

MODE(early_exit)
{
    int *out = zeroed(128);
    count_survivors<<<1, 128, 70 * sizeof(int)>>>(out, 70);
    finish();
    for (int i = 0; i < 128; i++)
        EXPECT(out[i] == (i < 70 ? 70 - i : 0));
}

__global__ void shuffle_apart(int *out)
{
    int lane = threadIdx.x, value = 0;
    if (lane % 2) {
        value = __shfl_xor_sync(~0U, lane * 10, 1);
        out[32] = 1;
    } else {
        for (int i = 0; i < lane; i++)
            atomicAdd(&out[33], 1);
        value = -__shfl_xor_sync(~0U, lane + 1000, 1);
    }
    __syncwarp();
    out[lane] = value;
    if (lane < 8)
        out[34 + lane] = __ballot_sync(0xff, lane % 3 == 0);
}

MODE(divergence)
{
    int *out = zeroed(42);
    shuffle_apart<<<1, 32>>>(out);
    finish();
    for (int i = 0; i < 32; i++)
        EXPECT(out[i] == (i % 2 ? 999 + i : -10 * (i + 1)));
    EXPECT(out[33] == 240 && out[41] == 0x49);
}

__global__ void loop_unevenly(int *out, const int *turns)
{
    int sum = 0;
    for (int i = 0; i < turns[threadIdx.x]; i++) {
        if (__builtin_expect(turns[i] == 7, 0))
            sum += atomicAdd(&out[32], 0);
        sum += turns[i];
    }
    out[threadIdx.x] = sum < 0 ? 0 : __activemask();
}

MODE(reconvergence)
{
    int *out = zeroed(33), *turns = zeroed(32);
    for (int i = 0; i < 32; i++)
        turns[i] = i;
    loop_unevenly<<<1, 32>>>(out, turns);
    finish();
    for (int i = 0; i < 32; i++)
        EXPECT(out[i] == -1);
}

__global__ void count_under_lock(int *lock, volatile int *count)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void pass_baton_backwards(volatile int *baton)
{
    while (*baton != blockDim.x - 1 - threadIdx.x) {
    }
    *baton = *baton + 1;
}

MODE(spin_locks)
{
    int *cells = zeroed(3);
    count_under_lock<<<6, 96>>>(cells, cells + 1);
    pass_baton_backwards<<<1, 80>>>(cells + 2);
    finish();
    EXPECT(cells[1] == 576 && cells[2] == 80);
}

__global__ void rotate_grid(int *values)
{
    cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < 3; round++) {
        int next = values[(grid.thread_rank() + 100) % grid.size()];
        grid.sync();
        values[grid.thread_rank()] = next;
        grid.sync();
    }
}

MODE(grid_barrier)
{
    int *values = zeroed(1024);
    for (int i = 0; i < 1024; i++)
        values[i] = i;
    void *arguments[] = {&values};
    EXPECT(!cudaLaunchCooperativeKernel((void *)rotate_grid, 16, 64, arguments));
    finish();
    for (int i = 0; i < 1024; i++)
        EXPECT(values[i] == (i + 300) % 1024);
}

__global__ void sum_tiles(int *out)
{
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    float sum = cg::reduce(tile, float(threadIdx.x), cg::plus<float>());
    int most = cg::reduce(tile, int(threadIdx.x), cg::greater<int>());
    out[threadIdx.x] = int(sum) + 1000 * most + 100000 * __syncthreads_count(threadIdx.x < 5);
    if (threadIdx.x % 4 == 0 && cg::coalesced_threads().thread_rank() < 32)
        atomicAdd(&out[64], 1);
}

MODE(tiles)
{
    int *out = zeroed(65);
    sum_tiles<<<1, 64>>>(out);
    finish();
    for (int i = 0; i < 64; i++)
        EXPECT(out[i] == i / 8 * 64 + 28 + 1000 * (i | 7) + 500000);
    EXPECT(out[64] == 16);
}

__global__ void hand_over(int *out)
{
    __shared__ int box[32];
    if (threadIdx.x < 32) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[threadIdx.x] = box[threadIdx.x];
    } else if (threadIdx.x < 64) {
        box[threadIdx.x - 32] = threadIdx.x;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    }
    __syncthreads();
}

MODE(named_barriers)
{
    int *out = zeroed(32);
    hand_over<<<1, 128>>>(out);
    finish();
    EXPECT(out[0] == 32 && out[31] == 63);
}
