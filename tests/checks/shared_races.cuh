// Threads of one block, and their shared memory.

template <bool AFTER_LOAD, bool BEFORE_REUSE>
__global__ void multiply(const float *a, const float *b, float *c, int n)
{
    __shared__ float left[16][16], right[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column]; // tile_not_awaited tile_reused tile_of_ones
        if (AFTER_LOAD)
            __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += left[y][k] * right[k][x]; // tile_not_awaited tile_reused tile_of_ones
        if (BEFORE_REUSE)
            __syncthreads();
    }
    c[row * n + column] = sum;
}

template <bool AFTER_LOAD, bool BEFORE_REUSE>
float corner_of_product(float step)
{
    Array<float> a(32 * 32, 1, step), b(32 * 32, 1, step), c(32 * 32);
    multiply<AFTER_LOAD, BEFORE_REUSE><<<dim3(2, 2), dim3(16, 16)>>>(a, b, c, 32);
    return c.at(0);
}

// clang-format off
WRONG(tile_not_awaited, race, "put __syncthreads()") { corner_of_product<false, true>(1); }
WRONG(tile_reused, race, "`right` in shared memory") { corner_of_product<true, false>(1); }
WRONG(tile_of_ones, race, "put __syncthreads()") { corner_of_product<true, false>(0); }
RIGHT(tiled_product) { EXPECT((corner_of_product<true, true>(0)) == 32); }
// clang-format on

enum Flaw { NO_FLAW, NO_ATOMIC, NO_FIRST_BARRIER, NO_LAST_BARRIER };

template <Flaw FLAW>
__global__ void count_bytes(const unsigned char *text, int n, int *counts)
{
    __shared__ int bins[256];
    bins[threadIdx.x] = 0; // histogram_not_cleared
    if (FLAW != NO_FIRST_BARRIER)
        __syncthreads();
    for (int i = global_thread(); i < n; i += gridDim.x * blockDim.x) {
        if (FLAW == NO_ATOMIC)
            bins[text[i] / 2]++; // histogram_without_atomics
        else
            atomicAdd(&bins[text[i] / 2], 1); // histogram_not_cleared histogram_read_early
    }
    if (FLAW != NO_LAST_BARRIER)
        __syncthreads();
    atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]); // histogram_read_early
}

template <Flaw FLAW>
int first_bin()
{
    Array<unsigned char> text(1024, 0, 1);
    Array<> counts(256);
    count_bytes<FLAW><<<2, 256>>>(text, 1024, counts);
    return counts.at(0);
}

// clang-format off
WRONG(histogram_without_atomics, race, "such as atomicAdd") { first_bin<NO_ATOMIC>(); }
WRONG(histogram_not_cleared, race, "put __syncthreads()") { first_bin<NO_FIRST_BARRIER>(); }
WRONG(histogram_read_early, race, "put __syncthreads()") { first_bin<NO_LAST_BARRIER>(); }
RIGHT(histogram) { EXPECT(first_bin<NO_FLAW>() == 8); }
// clang-format on

__global__ void broadcast_first(int *values)
{
    __shared__ int first;
    if (threadIdx.x == 0)
        first = values[64];      // one_writes_all_read
    values[threadIdx.x] = first; // one_writes_all_read
}

WRONG(one_writes_all_read, race, "of block 0 reads `first` in shared memory, which thread 0 writes")
{
    broadcast_first<<<1, 64>>>(Array<>(65, 1, 1));
}

__global__ void broadcast_from_all(int *values, const int *source)
{
    volatile __shared__ int first;
    first = *source;
    values[global_thread()] = first;
}

RIGHT(all_store_one_value)
{
    Array<> values(128);
    broadcast_from_all<<<2, 64>>>(values, Array<>(1, 7));
    EXPECT(values.at(127) == 7);
}

template <bool WAITS>
__global__ void any_negative(const int *values, int *answers)
{
    __shared__ bool found;
    if (threadIdx.x == 0)
        found = false;
    __syncthreads();
    if (values[threadIdx.x] < 0)
        found = true; // flag_read_early
    if (WAITS)
        __syncthreads();
    answers[threadIdx.x] = found; // flag_read_early
}

WRONG(flag_read_early, race, "`found`")
{
    any_negative<false><<<1, 96>>>(Array<>(96, -5, 1), Array<>(96));
}

RIGHT(many_set_one_flag)
{
    Array<> answers(96);
    any_negative<true><<<1, 96>>>(Array<>(96, -50, 1), answers);
    EXPECT(answers.at(95));
}

__global__ void halve_until_small(int *values)
{
    __shared__ bool is_large;
    if (threadIdx.x == 0)
        is_large = false;
    for (;;) {
        __syncthreads();
        if ((values[threadIdx.x] /= 2) > 1)
            is_large = true;
        __syncthreads();
        if (!is_large) // flag_cleared_early
            return;
        is_large = false; // flag_cleared_early
    }
}

WRONG(flag_cleared_early, race, "put __syncthreads()")
{
    halve_until_small<<<1, 64>>>(Array<>(64, 16));
}

template <bool WAITS>
__global__ void scan_in_place(double *values)
{
    extern __shared__ double sums[];
    unsigned t = threadIdx.x;
    sums[t] = values[t];
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        double other = t >= step ? sums[t - step] : 0; // scan_with_one_barrier
        if (WAITS)
            __syncthreads();
        sums[t] += other; // scan_with_one_barrier
    }
    values[t] = sums[t];
}

WRONG(scan_with_one_barrier, race, "put __syncthreads()")
{
    scan_in_place<false><<<1, 128, 128 * sizeof(double)>>>(Array<double>(128, 1));
}

RIGHT(scan_with_two_barriers)
{
    Array<double> values(128, 1);
    scan_in_place<true><<<1, 128, 128 * sizeof(double)>>>(values);
    EXPECT(values.at(127) == 128);
}

__global__ void sum_with_warp_barriers(int *values)
{
    __shared__ int sums[128];
    sums[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half]; // syncwarp_for_a_block
        __syncwarp();
    }
    if (threadIdx.x == 0)
        *values = *sums;
}

WRONG(syncwarp_for_a_block, race, "put __syncthreads()")
{
    sum_with_warp_barriers<<<1, 128>>>(Array<>(128, 1));
}

template <bool WAITS>
__device__ __noinline__ char mirrored(char *letters, char own)
{
    letters[threadIdx.x] = own; // bytes_in_a_function
    if (WAITS)
        __syncthreads();
    return letters[blockDim.x - 1 - threadIdx.x]; // bytes_in_a_function
}

template <bool WAITS>
__global__ void reverse_text(char *text)
{
    __shared__ char letters[100];
    text[threadIdx.x] = mirrored<WAITS>(letters, text[threadIdx.x]);
}

WRONG(bytes_in_a_function, race, "shared memory")
{
    reverse_text<false><<<1, 100>>>(Array<char>(100, 1, 1));
}

RIGHT(neighbouring_bytes)
{
    Array<char> text(100, 1, 1);
    reverse_text<true><<<1, 100>>>(text);
    EXPECT(text.at(0) == 100);
}

template <bool WAITS>
__global__ void load_by_fours(float *values)
{
    __shared__ __align__(16) float tile[256];
    ((float4 *)tile)[threadIdx.x] = ((float4 *)values)[threadIdx.x]; // vector_against_scalar
    if (WAITS)
        __syncthreads();
    values[256 + threadIdx.x] = tile[255 - threadIdx.x]; // vector_against_scalar
}

WRONG(vector_against_scalar, race, "`tile`")
{
    load_by_fours<false><<<1, 64>>>(Array<float>(320, 0, 1));
}

RIGHT(vectors_and_scalars)
{
    Array<float> values(320, 0, 1);
    load_by_fours<true><<<1, 64>>>(values);
    EXPECT(values.at(256) == 255);
}

__global__ void keep_one(int *values)
{
    __shared__ int kept[64];
    kept[threadIdx.x] = values[threadIdx.y * 64 + threadIdx.x]; // row_left_out_of_index
    __syncthreads();
    values[threadIdx.y * 64 + threadIdx.x] = kept[63 - threadIdx.x];
}

WRONG(row_left_out_of_index, race, "thread (0,1) of block 0 writes `kept`")
{
    keep_one<<<1, dim3(64, 2)>>>(Array<>(128, 0, 1));
}

__global__ void sort_block(unsigned short *keys)
{
    __shared__ unsigned short tile[128];
    unsigned t = threadIdx.x;
    tile[t] = keys[t];
    for (unsigned size = 2; size <= 128; size *= 2) {
        for (unsigned step = size / 2; step; step /= 2) {
            __syncthreads();
            unsigned short low = (t ^ step) > t ? tile[t] : 0,
                           high = (t ^ step) > t ? tile[t ^ step] : 0;
            if ((t ^ step) > t && (low > high) == !(t & size))
                tile[t] = high, tile[t ^ step] = low;
        }
    }
    __syncthreads();
    keys[t] = tile[t];
}

RIGHT(bitonic_sort)
{
    Array<unsigned short> keys(128, 128, 0xffff);
    sort_block<<<1, 128>>>(keys);
    EXPECT(keys.at(0) == 1 && keys.at(127) == 128);
}

__global__ void smooth_twice_buffered(float *values, int rounds)
{
    __shared__ float buffers[2][64];
    buffers[0][threadIdx.x] = values[threadIdx.x];
    for (int i = 0; i < rounds; i++) {
        __syncthreads();
        const float *from = buffers[i % 2];
        buffers[1 - i % 2][threadIdx.x] = (from[threadIdx.x] + from[(threadIdx.x + 1) % 64]) / 2;
    }
    values[threadIdx.x] = buffers[rounds % 2][threadIdx.x];
}

RIGHT(double_buffering)
{
    Array<float> values(64, 3);
    smooth_twice_buffered<<<1, 64>>>(values, 5);
    EXPECT(values.at(9) == 3);
}

// Warp 0 produces and only arrives; warp 1 waits for it. Warp 2 has no part in the barrier.
template <int READER>
__global__ void hand_to_a_warp(int *values)
{
    __shared__ int parcel[32];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    if (warp == 0) {
        parcel[lane] = lane; // outside_a_named_barrier
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (warp == 1) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
    }
    if (warp == READER)
        values[lane] = parcel[31 - lane]; // outside_a_named_barrier
}

WRONG(outside_a_named_barrier, race, "thread 64 of block 0 reads")
{
    hand_to_a_warp<2><<<1, 96>>>(Array<>(32));
}

RIGHT(named_barrier)
{
    Array<> values(32);
    hand_to_a_warp<1><<<1, 96>>>(values);
    EXPECT(values.at(0) == 31);
}

__global__ void hand_over_by_flag(int *values)
{
    __shared__ int parcel;
    volatile __shared__ int is_ready;
    if (threadIdx.x == 0)
        is_ready = 0;
    __syncthreads();
    if (threadIdx.x == 32) {
        parcel = *values;
        __threadfence_block();
        is_ready = 1;
    } else if (threadIdx.x < 32) {
        while (!is_ready) {
        }
        __threadfence_block();
        values[1 + threadIdx.x] = parcel;
    }
}

RIGHT(flag_in_shared_memory)
{
    Array<> values(33, 5, 1);
    hand_over_by_flag<<<1, 64>>>(values);
    EXPECT(values.at(32) == 5);
}

__global__ void count_under_shared_lock(int *total)
{
    __shared__ int lock, count;
    if (threadIdx.x == 0)
        lock = count = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1)) {
    }
    __threadfence_block();
    count++;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    *total = count;
}

RIGHT(lock_in_shared_memory)
{
    Array<> total(1);
    count_under_shared_lock<<<2, 64>>>(total);
    EXPECT(total.at(0) == 64);
}
