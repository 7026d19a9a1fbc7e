// Four stable passes, each by 8 bits, from the lowest up. A pass reads and writes every key, and
// one more reading counts the digits for all four: 36 bytes a key, or 0.2 ms for 2^24 keys at
// 3 TB/s. One bit at a time would move eight times as much.
//
// This is Adinets and Merrill's "Onesweep". A key's place in a pass is the sum of
//   the keys with a smaller digit, which we know from the first count;
//   those with its digit in earlier tiles, for which we look back as the staff's scan does;
//   those with its digit earlier in its own tile.
// A tile is put in order in shared memory first, so that keys of one digit leave side by side.
#include <algorithm>
#include <climits>

#include "../tester/utils.h"

namespace radix_sort_detail
{

constexpr int DIGITS = 256, PASSES = 4;
constexpr int THREADS = 384; // at least one for each digit
constexpr int ROWS = 16;     // of 32 keys, for each warp
// The blocks that a multiprocessor should have registers for. Before 8.0 it holds 1,024 threads.
#if __CUDA_ARCH__ >= 800
constexpr int BLOCKS_EACH = 3;
#else
constexpr int BLOCKS_EACH = 2;
#endif
constexpr int POSTS_AT_ONCE = 4;
constexpr int WARPS = THREADS / 32, TILE = THREADS * ROWS;

// A post is 0 until it is made, and then one of these flags with a count.
constexpr unsigned OWN = 1u << 30, RUNNING = 1u << 31, COUNT = OWN - 1;

struct Tally {
    unsigned next_tile, totals[DIGITS];
};

// With the sign bit flipped, ints are in the order of their bits.
__device__ int digit_of(int key, int pass)
{
    return (unsigned(key) ^ 0x80000000) >> 8 * pass & 0xFF;
}

__global__ void __launch_bounds__(1024)
    count_digits(const int *__restrict__ keys, Tally *tallies, int n)
{
    __shared__ unsigned counts[PASSES * DIGITS][8]; // eight copies, for fewer bank conflicts
    for (int copy = 0; copy < 8; copy++)
        counts[copy * 128 + threadIdx.x / 8][threadIdx.x % 8] = 0;
    __syncthreads();

    auto count = [&](int key) {
        for (int pass = 0; pass < PASSES; pass++)
            atomicAdd(&counts[pass * DIGITS + digit_of(key, pass)][threadIdx.x % 8], 1);
    };
    int thread = blockIdx.x * 1024 + threadIdx.x;
    for (int i = thread; i < n / 4; i += gridDim.x * 1024) {
        int4 four = reinterpret_cast<const int4 *>(keys)[i];
        count(four.x), count(four.y), count(four.z), count(four.w);
    }
    if (thread < n % 4)
        count(keys[n - 1 - thread]);
    __syncthreads();

    unsigned sum = 0;
    for (int copy = 0; copy < 8; copy++)
        sum += counts[threadIdx.x][copy];
    atomicAdd(&tallies[threadIdx.x / DIGITS].totals[threadIdx.x % DIGITS], sum);
}

// The sum of the values of the threads before this one. The whole block must call it, once.
__device__ unsigned sum_before(unsigned value, unsigned *warp_sums)
{
    unsigned through = value;
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned below = __shfl_up_sync(~0u, through, distance);
        if (threadIdx.x % 32 >= distance)
            through += below;
    }
    if (threadIdx.x % 32 == 31)
        warp_sums[threadIdx.x / 32] = through;
    __syncthreads();
    for (int warp = 0; warp < DIGITS / 32; warp++)
        through += warp < threadIdx.x / 32 ? warp_sums[warp] : 0;
    return through - value;
}

// Turns each pass's totals into the places where its digits start.
__global__ void find_starts(Tally *tallies)
{
    __shared__ unsigned warp_sums[DIGITS / 32];
    unsigned &total = tallies[blockIdx.x].totals[threadIdx.x];
    total = sum_before(total, warp_sums);
}

// The lanes that have this lane's digit: for each bit, those that vote as this one does. Eight
// ballots are faster than one __match_any_sync. Written in C++, they take twice the instructions.
__device__ unsigned lanes_with(int digit)
{
    unsigned same = ~0u;
#pragma unroll
    for (int bit = 1; bit < DIGITS; bit *= 2) {
        unsigned lanes;
        asm volatile("{ .reg .pred is_set;\n"
                     "  setp.ne.u32 is_set, %1, 0;\n"
                     "  vote.sync.ballot.b32 %0, is_set, 0xFFFFFFFF;\n"
                     "  @!is_set not.b32 %0, %0; }"
                     : "=r"(lanes)
                     : "r"(digit & bit));
        same &= lanes;
    }
    return same;
}

// An atomic load, which neither a register nor this multiprocessor's cache can answer.
__device__ unsigned read_post(const unsigned *posts, int tile)
{
    unsigned word = RUNNING;
    if (tile >= 0)
        asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(word) : "l"(posts + tile * DIGITS));
    return word;
}

// How many keys with one digit the earlier tiles have. `posts` points at that digit of tile 0. A
// post takes long to arrive, so we ask for several at once.
__device__ unsigned look_back(const unsigned *posts, int tile)
{
    for (unsigned sum = 0;; tile -= POSTS_AT_ONCE) {
        unsigned words[POSTS_AT_ONCE];
#pragma unroll
        for (int i = 0; i < POSTS_AT_ONCE; i++)
            words[i] = read_post(posts, tile - 1 - i);
#pragma unroll
        for (int i = 0; i < POSTS_AT_ONCE; i++) {
            while (!words[i])
                words[i] = read_post(posts, tile - 1 - i);
            sum += words[i] & COUNT;
            if (words[i] & RUNNING)
                return sum;
        }
    }
}

__global__ void __launch_bounds__(THREADS, BLOCKS_EACH)
    sort_by_digit(const int *__restrict__ in, int *__restrict__ out, int n, int pass, Tally *tally,
                  unsigned *posts)
{
    __shared__ int ticket, ordered[TILE], shift[DIGITS];
    __shared__ unsigned places[WARPS][DIGITS], warp_sums[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // With tickets in place of blockIdx, every tile that we shall wait for has started.
    if (threadIdx.x == 0)
        ticket = atomicAdd(&tally->next_tile, 1);
    for (int digit = lane; digit < DIGITS; digit += 32)
        places[warp][digit] = 0;
    __syncthreads();
    int tile = ticket, size = min(TILE, n - tile * TILE);

    // 1. Each warp counts its digits. The padding has the last digit in every pass and stands
    // last, so it ends up behind the real keys.
    int keys[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        int i = (warp * ROWS + r) * 32 + lane;
        keys[r] = i < size ? in[tile * TILE + i] : INT_MAX;
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        atomicAdd(&places[warp][digit_of(keys[r], pass)], 1);
    __syncthreads();

    // 2. A thread for each digit posts its count, and turns the warps' counts into places.
    int my_digit = threadIdx.x;
    unsigned count = 0;
    if (my_digit < DIGITS) {
        for (int w = 0; w < WARPS; w++)
            count += places[w][my_digit];
        atomicExch(&posts[tile * DIGITS + my_digit], OWN | count);
    }
    unsigned start = sum_before(count, warp_sums);
    if (my_digit < DIGITS) {
        unsigned place = start;
        for (int w = 0; w < WARPS; w++) {
            unsigned of_warp = places[w][my_digit];
            places[w][my_digit] = place;
            place += of_warp;
        }
    }
    __syncthreads();

    // 3. Row by row, the lanes with one digit take the next places in the order of their numbers.
    // That keeps the pass stable; an atomicAdd by each lane would not.
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        int digit = digit_of(keys[r], pass);
        unsigned same = lanes_with(digit), place = 0;
        int leader = 31 - __clz(same), up_to_me = __popc(same << (31 - lane));
        if (lane == leader)
            place = atomicAdd(&places[warp][digit], up_to_me);
        ordered[__shfl_sync(~0u, place, leader) + up_to_me - 1] = keys[r];
    }

    // 4. From places in the tile to places in the output.
    if (my_digit < DIGITS) {
        unsigned before = look_back(posts + my_digit, tile);
        atomicExch(&posts[tile * DIGITS + my_digit], RUNNING | (before + count));
        shift[my_digit] = tally->totals[my_digit] + before - start;
    }
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        int i = r * THREADS + threadIdx.x, key = ordered[i];
        if (i < size)
            out[i + shift[digit_of(key, pass)]] = key;
    }
}

// Kept from call to call, because cudaFree waits for the GPU.
void *workspace(size_t bytes)
{
    static void *memory;
    static size_t capacity;
    if (bytes > capacity) {
        CUDA_CHECK(cudaFree(memory));
        CUDA_CHECK(cudaMalloc(&memory, capacity = bytes));
    }
    return memory;
}

} // namespace radix_sort_detail

void radix_sort(const int *keys, int *sorted, int n)
{
    using namespace radix_sort_detail;
    int tiles = (n + TILE - 1) / TILE;
    size_t posts_each = size_t(tiles) * DIGITS;
    size_t cleared_bytes = PASSES * (posts_each * sizeof(unsigned) + sizeof(Tally));
    auto *spare = static_cast<int *>(workspace(size_t(tiles) * TILE * sizeof(int) + cleared_bytes));
    auto *posts = reinterpret_cast<unsigned *>(spare + tiles * TILE);
    auto *tallies = reinterpret_cast<Tally *>(posts + PASSES * posts_each);
    CUDA_CHECK(cudaMemsetAsync(posts, 0, cleared_bytes));

    count_digits<<<std::min(n / 4096 + 1, 256), 1024>>>(keys, tallies, n);
    find_starts<<<PASSES, DIGITS>>>(tallies);
    const int *in = keys;
    for (int pass = 0; pass < PASSES; pass++) {
        int *out = pass % 2 ? sorted : spare;
        sort_by_digit<<<tiles, THREADS>>>(in, out, n, pass, &tallies[pass],
                                          posts + pass * posts_each);
        in = out;
    }
    CUDA_CHECK(cudaGetLastError());
}
