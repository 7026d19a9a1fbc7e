// The lanes of a warp, their masks, and barriers.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr unsigned ALL = 0xffffffff;

__global__ void sum_in_lockstep(int *values)
{
    volatile __shared__ int sums[64];
    unsigned t = threadIdx.x;
    sums[t] = values[t];
    __syncthreads();
    if (t < 32)
        for (int half = 32; half; half /= 2)
            sums[t] += sums[t + half]; // volatile_without_syncwarp
    if (t == 0)
        *values = sums[0];
}

WRONG(volatile_without_syncwarp, race, "put __syncwarp()")
{
    sum_in_lockstep<<<1, 64>>>(Array<>(64, 1));
}

__global__ void sum_with_syncwarp(int *values)
{
    __shared__ int sums[64];
    unsigned t = threadIdx.x;
    int sum = sums[t] = values[t];
    __syncthreads();
    for (int half = 32; half && t < 32; half /= 2) {
        sum += sums[t + half];
        __syncwarp();
        sums[t] = sum;
        __syncwarp();
    }
    if (t == 0)
        *values = sum;
}

RIGHT(warp_synchronous_sum)
{
    Array<> values(64, 1);
    sum_with_syncwarp<<<1, 64>>>(values);
    EXPECT(values.at(0) == 64);
}

__global__ void swap_neighbours(int *values)
{
    __shared__ int copies[32];
    copies[threadIdx.x] = values[threadIdx.x];     // lanes_without_syncwarp
    values[threadIdx.x] = copies[threadIdx.x ^ 1]; // lanes_without_syncwarp
}

WRONG(lanes_without_syncwarp, race, "thread 1 of the same warp writes")
{
    swap_neighbours<<<1, 32>>>(Array<>(32, 0, 1));
}

template <int REACH>
__global__ void swap_in_tiles(int *values)
{
    __shared__ int copies[64];
    copies[threadIdx.x] = values[threadIdx.x]; // beyond_the_tile
    cg::tiled_partition<8>(cg::this_thread_block()).sync();
    values[threadIdx.x] = copies[threadIdx.x ^ REACH]; // beyond_the_tile
}

WRONG(beyond_the_tile, race, "put __syncwarp()")
{
    swap_in_tiles<8><<<1, 64>>>(Array<>(64, 0, 1));
}

RIGHT(within_the_tile)
{
    Array<> values(64, 0, 1);
    swap_in_tiles<7><<<1, 64>>>(values);
    EXPECT(values.at(0) == 7);
}

// Lane 2 comes after lane 0 only by way of lane 1.
__global__ void pass_along(int *value)
{
    __shared__ int parcel;
    if (threadIdx.x == 0)
        parcel = *value + 1;
    if (threadIdx.x < 2)
        __syncwarp(0b011);
    if (threadIdx.x == 1 || threadIdx.x == 2)
        __syncwarp(0b110);
    if (threadIdx.x == 2)
        *value = parcel;
}

RIGHT(order_through_a_third_lane)
{
    Array<> value(1, 4);
    pass_along<<<1, 32>>>(value);
    EXPECT(value.at(0) == 5);
}

__global__ void shuffle_with_half_a_mask(int *values)
{
    values[threadIdx.x] = __shfl_sync(0xffff, values[threadIdx.x], 0); // mask_leaves_out_callers
}

WRONG(mask_leaves_out_callers, warp_mask, "thread 16 of block 0 is lane 16")
{
    shuffle_with_half_a_mask<<<1, 32>>>(Array<>(32, 0, 1));
}

__global__ void vote_with_a_count(int *values)
{
    values[threadIdx.x] = __any_sync(32, values[threadIdx.x] > 3); // mask_is_a_count
}

WRONG(mask_is_a_count, warp_mask, "the mask 0x00000020")
{
    vote_with_a_count<<<1, 32>>>(Array<>(32, 0, 1));
}

__global__ void sum_of_few(int *sum, int n, int first_step)
{
    unsigned mask = __ballot_sync(ALL, threadIdx.x < n);
    if (threadIdx.x >= n)
        return;
    int value = 1;
    for (int step = first_step; step; step /= 2)
        value += __shfl_down_sync(mask, value, step); // sum_over_absent_lanes
    if (threadIdx.x == 0)
        *sum = value;
}

WRONG(sum_over_absent_lanes, warp_mask, "from a lane that takes no part")
{
    sum_of_few<<<1, 32>>>(Array<>(1), 8, 16);
}

RIGHT(sum_of_a_partial_warp)
{
    Array<> sum(1);
    sum_of_few<<<1, 32>>>(sum, 8, 4);
    EXPECT(sum.at(0) == 8);
}

// The lanes that have no neighbour branch on what they get, and their results are dropped.
__global__ void largest_of_few(const float *values, int *where)
{
    float best = values[threadIdx.x];
    int index = threadIdx.x;
    for (int step = 2; step; step /= 2) {
        float other = __shfl_down_sync(0xf, best, step);
        int other_index = __shfl_down_sync(0xf, index, step);
        if (other > best)
            best = logf(expf(other)), index = other_index;
    }
    if (threadIdx.x == 0)
        *where = index;
}

RIGHT(argmax_of_a_partial_warp)
{
    Array<> where(1);
    largest_of_few<<<1, 4>>>(Array<float>(4, 1, 1), where);
    EXPECT(where.at(0) == 3);
}

__global__ void append_odd(const int *values, int *kept, int *count)
{
    if (values[global_thread()] % 2 == 0)
        return;
    cg::coalesced_group odd = cg::coalesced_threads();
    int start = odd.thread_rank() == 0 ? atomicAdd(count, odd.size()) : 0;
    kept[odd.shfl(start, 0) + odd.thread_rank()] = values[global_thread()];
}

RIGHT(aggregated_atomics)
{
    Array<> count(1);
    append_odd<<<2, 64>>>(Array<>(128, 0, 1), Array<>(64), count);
    EXPECT(count.at(0) == 64);
}

__global__ void shift_some(int *values, int n)
{
    __shared__ int copies[64];
    if (threadIdx.x < n) {
        copies[threadIdx.x] = values[threadIdx.x];
        __syncthreads(); // barrier_in_a_condition
    }
    values[threadIdx.x] = copies[(threadIdx.x + 1) % n]; // barrier_in_a_condition
}

WRONG(barrier_in_a_condition, barrier, "skips this __syncthreads")
{
    shift_some<<<1, 64>>>(Array<>(64, 0, 1), 32);
}

__global__ void sum_with_barrier_inside(int *values)
{
    __shared__ int sums[128];
    sums[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half; half /= 2) {
        if (threadIdx.x < half) { // barrier_for_the_adders
            sums[threadIdx.x] += sums[threadIdx.x + half];
            __syncthreads(); // barrier_for_the_adders
        }
    }
    if (threadIdx.x == 0)
        *values = *sums;
}

WRONG(barrier_for_the_adders, barrier, "by the condition at")
{
    sum_with_barrier_inside<<<1, 128>>>(Array<>(128, 1));
}

__global__ void count_down(int *values)
{
    for (;;) {
        __syncthreads();
        if (--values[threadIdx.x] == 0)
            return;
    }
}

RIGHT(exits_from_a_loop_of_barriers)
{
    Array<> values(64, 1, 1);
    count_down<<<1, 64>>>(values);
    EXPECT(values.at(63) == 0);
}

__global__ void add_rounds(int *values, int n)
{
    int sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        sum += values[i];
        __syncthreads(); // barrier_in_an_uneven_loop
    }
    values[threadIdx.x] = sum; // barrier_in_an_uneven_loop
}

WRONG(barrier_in_an_uneven_loop, barrier, "the same number of turns")
{
    add_rounds<<<1, 64>>>(Array<>(96, 1), 96);
}

__global__ void two_ways(int *values)
{
    if (threadIdx.x < 32) {
        values[threadIdx.x] = 1;
        __syncthreads(); // two_barriers
        atomicAdd(&values[64], 1);
    } else {
        __syncthreads(); // two_barriers
        values[threadIdx.x] = 2;
    }
}

WRONG(two_barriers, barrier, "another __syncthreads")
{
    two_ways<<<1, 64>>>(Array<>(65));
}

__global__ void reverse_some(int *values, int n)
{
    __shared__ int copies[64];
    if (threadIdx.x >= n) {
        values[threadIdx.x] = 0;
        return;
    }
    copies[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = copies[n - 1 - threadIdx.x];
}

RIGHT(exit_before_a_barrier)
{
    Array<> values(64, 0, 1);
    reverse_some<<<1, 64>>>(values, 40);
    EXPECT(values.at(0) == 39 && values.at(40) == 0);
}

__global__ void halve_and_leave(int *values)
{
    __shared__ int sums[128];
    sums[threadIdx.x] = values[threadIdx.x];
    for (unsigned half = blockDim.x / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x >= half)
            return;
        sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    *values = *sums;
}

RIGHT(exits_between_barriers)
{
    Array<> values(128, 1);
    halve_and_leave<<<1, 128>>>(values);
    EXPECT(values.at(0) == 128);
}
