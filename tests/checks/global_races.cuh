// Blocks, and what they share through global memory.
#include <cooperative_groups.h>

__global__ void count_plainly(int *count)
{
    *count += 1; // counter_without_atomics one_counter_for_all_blocks
}

// clang-format off
WRONG(counter_without_atomics, race, "such as atomicAdd") { count_plainly<<<1, 32>>>(Array<>(1)); }
WRONG(one_counter_for_all_blocks, race, "which thread 0 of block 0 writes") { count_plainly<<<2, 1>>>(Array<>(1)); }
// clang-format on

__device__ float largest;

__global__ void keep_largest(const float *values)
{
    if (values[global_thread()] > largest)
        largest = values[global_thread()]; // maximum_without_atomics
}

WRONG(maximum_without_atomics, race, "a __device__ variable")
{
    keep_largest<<<2, 32>>>(Array<float>(64, 1, 1));
}

__global__ void peek_then_raise(const int *values, int *most)
{
    if (values[global_thread()] > *most)
        atomicMax(most, values[global_thread()]);
}

RIGHT(look_before_an_atomic)
{
    Array<> most(1);
    peek_then_raise<<<4, 64>>>(Array<>(256, 0, 1), most);
    EXPECT(most.at(0) == 255);
}

__global__ void multiply_all(float *product)
{
    int old = *(int *)product, assumed;
    do {
        assumed = old;
        old = atomicCAS((int *)product, assumed, __float_as_int(__int_as_float(assumed) * 2));
    } while (assumed != old);
}

RIGHT(compare_and_swap_loop)
{
    Array<float> product(1, 1);
    multiply_all<<<4, 4>>>(product);
    EXPECT(product.at(0) == 65536);
}

__global__ void blur(const float *from, float *to, int n)
{
    int i = global_thread();
    if (i > 0 && i < n - 1)
        to[i] = (from[i - 1] + from[i + 1]) / 2; // stencil_in_place
}

WRONG(stencil_in_place, race, "a second array")
{
    Array<float> values(128, 0, 1);
    blur<<<2, 64>>>(values, values, 128);
}

RIGHT(stencil_between_two_arrays)
{
    Array<float> even(128, 0, 1), odd(128, 0, 1);
    for (int i = 0; i < 4; i++)
        blur<<<2, 64>>>(i % 2 ? odd : even, i % 2 ? even : odd, 128);
    EXPECT(even.at(5) == 5);
}

__global__ void clear_then_add(int *sum)
{
    if (global_thread() == 0)
        *sum = 0; // cleared_by_one_block
    __syncthreads();
    atomicAdd(sum, 1); // cleared_by_one_block
}

WRONG(cleared_by_one_block, race, "use two launches")
{
    clear_then_add<<<2, 32>>>(Array<>(1));
}

__global__ void add_then_divide(float *sum, float *shares)
{
    atomicAdd(sum, 1); // syncthreads_for_a_grid
    __syncthreads();
    shares[global_thread()] = 1 / *sum; // syncthreads_for_a_grid
}

WRONG(syncthreads_for_a_grid, race, "no barrier orders blocks")
{
    add_then_divide<<<2, 32>>>(Array<float>(1), Array<float>(64));
}

__global__ void copy_without_block_index(const int *from, int *to)
{
    to[threadIdx.x] = from[global_thread()]; // block_left_out_of_index
}

WRONG(block_left_out_of_index, race, "check the index")
{
    copy_without_block_index<<<2, 32>>>(Array<>(64, 0, 1), Array<>(32));
}

__global__ void mark_multiples(bool *is_composite, int n)
{
    int factor = 2 + global_thread();
    for (int multiple = 2 * factor; multiple < n; multiple += factor)
        is_composite[multiple] = true;
}

RIGHT(sieve)
{
    Array<char> is_composite(1000);
    mark_multiples<<<2, 32>>>((bool *)is_composite.device, 1000);
    EXPECT(!is_composite.at(997) && is_composite.at(999));
}

// Row and column k are stored again, unchanged, while all others read them.
__global__ void relax_through(int *distances, int k)
{
    int i = blockIdx.x, j = threadIdx.x, n = blockDim.x;
    distances[i * n + j] = min(distances[i * n + j], distances[i * n + k] + distances[k * n + j]);
}

RIGHT(floyd_warshall)
{
    Array<> distances(32 * 32, 32 * 32, -1);
    for (int k = 0; k < 32; k++)
        relax_through<<<32, 32>>>(distances, k);
    EXPECT(distances.at(0) == 1024);
}

__global__ void visit_children(int *levels, int level)
{
    int vertex = global_thread(), n = gridDim.x * blockDim.x;
    for (int child = 2 * vertex; levels[vertex] == level && child <= 2 * vertex + 1; child++)
        if (levels[child % n] < 0)
            levels[child % n] = level + 1;
}

RIGHT(breadth_first_search)
{
    Array<> levels(128, -1);
    cudaMemset(levels + 1, 0, sizeof(int));
    for (int level = 0; level < 7; level++)
        visit_children<<<4, 32>>>(levels, level);
    EXPECT(levels.at(127) == 6);
}

enum Fence { NO_FENCE, BLOCK_FENCE, DEVICE_FENCE };

template <Fence FENCE>
__device__ void fence()
{
    if (FENCE == BLOCK_FENCE)
        __threadfence_block();
    if (FENCE == DEVICE_FENCE)
        __threadfence();
}

template <Fence FENCE>
__global__ void sum_in_last_block(volatile int *parts, unsigned *done, int *sum)
{
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x; // last_block_without_fence last_block_with_block_fence
        fence<FENCE>();
        is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (!is_last)
        return;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x)
        atomicAdd(sum, parts[i]); // last_block_without_fence last_block_with_block_fence
    if (threadIdx.x == 0)
        *done = 0;
}

template <Fence FENCE>
int last_blocks_sum(int blocks)
{
    Array<> sum(1);
    sum_in_last_block<FENCE><<<blocks, 64>>>(Array<>(blocks), Array<unsigned>(1), sum);
    return sum.at(0);
}

// clang-format off
WRONG(last_block_without_fence, race, "call __threadfence()") { last_blocks_sum<NO_FENCE>(8); }
WRONG(last_block_with_block_fence, race, "call __threadfence()") { last_blocks_sum<BLOCK_FENCE>(8); }
RIGHT(last_block_reduction) { EXPECT(last_blocks_sum<DEVICE_FENCE>(3000) == 2999 * 1500); }
// clang-format on

// Every thread writes and fences, and one takes the ticket. LOOKS is whether anybody reads it.
template <bool LOOKS>
__global__ void sum_rows_in_last_block(int *rows, int *done, int *sums)
{
    rows[global_thread()] = 1; // last_by_index
    __threadfence();
    __syncthreads();
    int ticket = threadIdx.x == 0 ? atomicAdd(done, 1) : 0;
    if (!__syncthreads_or((LOOKS ? ticket : blockIdx.x) == gridDim.x - 1))
        return;
    for (unsigned row = 0; row < gridDim.x; row++)
        sums[threadIdx.x] += rows[row * blockDim.x + threadIdx.x]; // last_by_index
}

WRONG(last_by_index, race, "no barrier orders blocks")
{
    sum_rows_in_last_block<false><<<4, 64>>>(Array<>(256), Array<>(1), Array<>(64));
}

RIGHT(last_by_ticket)
{
    Array<> sums(64);
    sum_rows_in_last_block<true><<<4, 64>>>(Array<>(256), Array<>(1), sums);
    EXPECT(sums.at(63) == 4);
}

template <Fence FENCE>
__global__ void count_under_lock(int *locks, int lock_count, int *count)
{
    int *lock = &locks[blockIdx.x % lock_count];
    while (atomicCAS(lock, 0, 1)) {
    }
    fence<FENCE>();
    *count += 1; // lock_without_fence two_locks_for_one_counter
    fence<FENCE>();
    atomicExch(lock, 0);
}

template <Fence FENCE>
int locked_count(int locks)
{
    Array<> count(1);
    count_under_lock<FENCE><<<4, 40>>>(Array<>(locks), locks, count);
    return count.at(0);
}

// clang-format off
WRONG(lock_without_fence, race, "__threadfence() before unlocking") { locked_count<NO_FENCE>(1); }
WRONG(two_locks_for_one_counter, race, "of block 1 ") { locked_count<DEVICE_FENCE>(2); }
RIGHT(spin_lock) { EXPECT(locked_count<DEVICE_FENCE>(1) == 160); }
// clang-format on

__global__ void append_in_turn(unsigned *next, volatile unsigned *served, int *list)
{
    unsigned ticket = atomicAdd(next, 1);
    while (*served != ticket) {
    }
    __threadfence();
    list[1 + list[0]++] = blockIdx.x;
    __threadfence();
    *served = ticket + 1;
}

RIGHT(ticket_lock)
{
    Array<> list(17);
    append_in_turn<<<16, 1>>>(Array<unsigned>(1), Array<unsigned>(1), list);
    EXPECT(list.at(0) == 16);
}

enum { NOT_YET, OWN_SUM, WHOLE_PREFIX };

template <Fence FENCE>
__global__ void look_back(int *tickets, volatile int *states, int *sums, int *prefixes)
{
    int tile = atomicAdd(tickets, 1), prefix = 0;
    sums[tile] = tile;
    fence<FENCE>();
    states[tile] = OWN_SUM;
    for (int earlier = tile - 1, state = NOT_YET; earlier >= 0 && state != WHOLE_PREFIX;
         earlier--) {
        while ((state = states[earlier]) == NOT_YET) {
        }
        fence<FENCE>();
        prefix += state == WHOLE_PREFIX ? prefixes[earlier] : sums[earlier]; // look_back_unfenced
    }
    prefixes[tile] = prefix + tile; // look_back_unfenced
    fence<FENCE>();
    states[tile] = WHOLE_PREFIX;
}

template <Fence FENCE>
int last_prefix()
{
    Array<> prefixes(50);
    look_back<FENCE><<<50, 1>>>(Array<>(1), Array<>(50), Array<>(50), prefixes);
    return prefixes.at(49);
}

// clang-format off
WRONG(look_back_unfenced, race, "call __threadfence()") { last_prefix<NO_FENCE>(); }
RIGHT(decoupled_look_back) { EXPECT(last_prefix<DEVICE_FENCE>() == 49 * 25); }
// clang-format on

// State and sum travel in one word, which needs no fence.
__global__ void look_back_packed(int *tickets, volatile unsigned long long *words)
{
    unsigned long long tile = atomicAdd(tickets, 1), prefix = 0, word = 0;
    words[tile] = tile << 2 | OWN_SUM;
    for (int earlier = tile - 1; earlier >= 0 && word % 4 != WHOLE_PREFIX; earlier--) {
        do
            word = words[earlier];
        while (word % 4 == NOT_YET);
        prefix += word >> 2;
    }
    words[tile] = (prefix + tile) << 2 | WHOLE_PREFIX;
}

RIGHT(look_back_in_one_word)
{
    Array<unsigned long long> words(50);
    look_back_packed<<<50, 1>>>(Array<>(1), words);
    EXPECT(words.at(49) >> 2 == 49 * 25);
}

__global__ void rotate_grid(int *values, bool waits_twice)
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    for (int round = 0; round < 3; round++) {
        int next = values[(global_thread() + 64) % grid.size()]; // grid_barrier_missing
        if (waits_twice)
            grid.sync();
        values[global_thread()] = next; // grid_barrier_missing
        grid.sync();
    }
}

static int rotated(bool waits_twice)
{
    Array<> values(256, 0, 1);
    void *arguments[] = {&values.device, &waits_twice};
    cudaLaunchCooperativeKernel((void *)rotate_grid, 4, 64, arguments);
    return values.at(0);
}

// clang-format off
WRONG(grid_barrier_missing, race, "kernel rotate_grid") { rotated(false); }
RIGHT(grid_barriers) { EXPECT(rotated(true) == 192); }
// clang-format on

__global__ void insert_keys(int *table, int size)
{
    int key = 1 + global_thread() / 2;
    for (int at = key * 7 % size;; at = (at + 1) % size) {
        int present = table[at];
        present = present ? present : atomicCAS(&table[at], 0, key);
        if (!present || present == key)
            return;
    }
}

RIGHT(hash_table)
{
    Array<> table(70);
    insert_keys<<<2, 64>>>(table, 70);
    table.at(0);
    EXPECT(std::accumulate(table.values.begin(), table.values.end(), 0) == 64 * 65 / 2);
}

__global__ void use_the_heap(int *sums)
{
    int *own = (int *)malloc(4 * sizeof *own);
    for (int i = 0; i < 4; i++)
        own[i] = i + threadIdx.x;
    sums[global_thread()] = own[sums[global_thread()]];
    free(own);
}

RIGHT(heap_blocks_reused)
{
    Array<> sums(128, 3);
    use_the_heap<<<2, 64>>>(sums);
    EXPECT(sums.at(1) == 4);
}
