// cp.async, cuda::barrier, cuda::pipeline, and tiles wider than a warp.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr int WIDE = 128, TILES = 5;

// Each kernel gives a thread the sum of what its opposite stands for in every tile.
void expect_sums(void (*kernel)(const int *, int *))
{
    Array in(WIDE * TILES, 0, 1), out(WIDE);
    kernel<<<1, WIDE>>>(in, out);
    for (int i = 0; i < WIDE; i++)
        EXPECT(out.at(i) == TILES * (WIDE - 1 - i) + WIDE * TILES * (TILES - 1) / 2);
}

enum Slip { NONE, WAIT_TOO_SHORT, BARRIER_BEFORE_WAIT, NO_SECOND_BARRIER };

template <Slip SLIP>
__global__ void two_stages(const int *in, int *out)
{
    __shared__ int stages[2][WIDE];
    int i = threadIdx.x, sum = 0;
    for (int tile = -1; tile < TILES; tile++) {
        int *to = &stages[(tile + 1) % 2][i];
        const int *from = in + (tile + 1) * WIDE + i;
        if (tile + 1 < TILES)
            __pipeline_memcpy_async(to, from, 4); // short_wait early_barrier stage_reused
        __pipeline_commit();
        if (tile < 0)
            continue;
        if (SLIP == BARRIER_BEFORE_WAIT)
            __syncthreads();
        __pipeline_wait_prior(SLIP == WAIT_TOO_SHORT ? 2 : 1);
        if (SLIP != BARRIER_BEFORE_WAIT)
            __syncthreads();
        sum += stages[tile % 2][WIDE - 1 - i]; // short_wait early_barrier stage_reused
        if (SLIP != NO_SECOND_BARRIER)
            __syncthreads();
    }
    out[i] = sum;
}

RIGHT(double_buffering)
{
    expect_sums(two_stages<NONE>);
}

WRONG(short_wait, race, "may not have written yet")
{
    expect_sums(two_stages<WAIT_TOO_SHORT>);
}

WRONG(early_barrier, race, "__syncthreads")
{
    expect_sums(two_stages<BARRIER_BEFORE_WAIT>);
}

WRONG(stage_reused, race, "__syncthreads")
{
    two_stages<NO_SECOND_BARRIER><<<1, WIDE>>>(Array(WIDE * TILES), Array(WIDE));
}

__global__ void with_pipeline(const int *in, int *out)
{
    __shared__ int stages[2][WIDE];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int tile = 0, fetched = 0; tile < TILES; tile++) {
        for (; fetched < TILES && fetched < tile + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % 2], in + fetched * WIDE, 4 * WIDE, pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += stages[tile % 2][WIDE - 1 - threadIdx.x];
        pipeline.consumer_release();
    }
    out[threadIdx.x] = sum;
}

RIGHT(block_pipeline)
{
    expect_sums(with_pipeline);
}

template <bool WAITS>
__global__ void with_barrier(const int *in, int *out)
{
    __shared__ int tile[WIDE];
    __shared__ Barrier barrier;
    auto block = cg::this_thread_block();
    if (threadIdx.x == 0)
        init(&barrier, WIDE);
    block.sync();
    int sum = 0;
    for (const int *from = in; from < in + TILES * WIDE; from += WIDE) {
        cuda::memcpy_async(block, tile, from, sizeof tile, barrier); // copy_not_awaited
        if (WAITS)
            barrier.arrive_and_wait();
        else
            block.sync();
        sum += tile[WIDE - 1 - threadIdx.x]; // copy_not_awaited
        block.sync();
    }
    out[threadIdx.x] = sum;
}

RIGHT(copy_with_barrier)
{
    expect_sums(with_barrier<true>);
}

WRONG(copy_not_awaited, race, "may not have written yet")
{
    expect_sums(with_barrier<false>);
}

__global__ void with_group(const int *in, int *out)
{
    __shared__ int tile[WIDE];
    auto block = cg::this_thread_block();
    int sum = 0;
    for (int first = 0; first < TILES * WIDE; first += WIDE) {
        cg::memcpy_async(block, tile, in + first, sizeof tile);
        cg::wait(block);
        sum += tile[WIDE - 1 - threadIdx.x];
        block.sync();
    }
    out[threadIdx.x] = sum;
}

RIGHT(copy_with_group)
{
    expect_sums(with_group);
}

// The last warp fills the tile for the others.
template <bool WAITS_FOR_ROOM>
__global__ void hand_over(const int *in, int *out)
{
    __shared__ int tile[WIDE];
    __shared__ Barrier empty, full;
    if (threadIdx.x < 2)
        init(threadIdx.x ? &empty : &full, blockDim.x);
    __syncthreads();
    int sum = 0;
    for (int first = 0; first < TILES * WIDE; first += WIDE) {
        if (threadIdx.x < WIDE) {
            (void)empty.arrive();
            full.arrive_and_wait();
            sum += tile[WIDE - 1 - threadIdx.x]; // producer_overtakes
            continue;
        }
        auto token = empty.arrive();
        if (WAITS_FOR_ROOM)
            empty.wait(std::move(token));
        for (int i = threadIdx.x - WIDE; i < WIDE; i += 32)
            tile[i] = in[first + i]; // producer_overtakes
        full.arrive_and_wait();
    }
    if (threadIdx.x < WIDE)
        out[threadIdx.x] = sum;
}

RIGHT(producer_and_consumers)
{
    Array in(WIDE * TILES, 0, 1), out(WIDE);
    hand_over<true><<<1, WIDE + 32>>>(in, out);
    EXPECT(out.at(WIDE - 1) == WIDE * TILES * (TILES - 1) / 2);
}

WRONG(producer_overtakes, race, "nothing orders the two")
{
    hand_over<false><<<1, WIDE + 32>>>(Array(WIDE * TILES, 0, 1), Array(WIDE));
}

// Each warp is expected for one phase more than the one before it.
__global__ void leave_in_turn(int *phases)
{
    __shared__ __mbarrier_t barrier;
    __shared__ int done[WIDE];
    if (threadIdx.x == 0)
        __mbarrier_init(&barrier, WIDE);
    __syncthreads();
    int warp = threadIdx.x / 32;
    for (int phase = 0; phase < warp; phase++) {
        __mbarrier_token_t token = __mbarrier_arrive(&barrier);
        while (!__mbarrier_test_wait(&barrier, token)) {
        }
        phases[threadIdx.x] += done[32 * phase];
    }
    done[threadIdx.x] = 1;
    __mbarrier_arrive_and_drop(&barrier);
    __syncthreads();
    if (threadIdx.x == 0)
        __mbarrier_inval(&barrier);
}

RIGHT(warps_leave_a_barrier)
{
    Array phases(WIDE);
    leave_in_turn<<<1, WIDE>>>(phases);
    EXPECT(phases.at(0) == 0 && phases.at(WIDE - 1) == 3);
}

__global__ void init_without_barrier()
{
    __shared__ Barrier barrier;
    if (threadIdx.x == 0)
        init(&barrier, WIDE);  // barrier_not_published
    barrier.arrive_and_wait(); // barrier_not_published
}

WRONG(barrier_not_published, race, "__syncthreads")
{
    init_without_barrier<<<1, WIDE>>>();
}

template <int SYNCED>
__global__ void swap_in_tiles(int *values)
{
    __shared__ int mine[WIDE];
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<64>(block);
    auto synced = cg::tiled_partition<SYNCED>(block);
    mine[threadIdx.x] = cg::reduce(tile, 1, cg::plus<int>()) + threadIdx.x; // narrow_tile_synced
    synced.sync();
    values[threadIdx.x] = mine[threadIdx.x ^ 32]; // narrow_tile_synced
}

RIGHT(wide_tiles)
{
    Array values(WIDE);
    swap_in_tiles<64><<<1, WIDE>>>(values);
    EXPECT(values.at(0) == 96 && values.at(WIDE - 1) == 159);
}

WRONG(narrow_tile_synced, race, "nothing orders the two")
{
    swap_in_tiles<32><<<1, WIDE>>>(Array(WIDE));
}
