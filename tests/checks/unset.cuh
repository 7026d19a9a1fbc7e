// Memory that nothing has written.

// Device memory as cudaMalloc leaves it.
template <class T = int>
struct Fresh {
    explicit Fresh(size_t count) : values(count)
    {
        cudaMalloc(&device, count * sizeof(T));
    }

    ~Fresh()
    {
        cudaFree(device);
    }

    T at(size_t index)
    {
        cudaMemcpy(values.data(), device, values.size() * sizeof(T), cudaMemcpyDeviceToHost);
        return values[index];
    }

    T *device;
    std::vector<T> values;
};

__global__ void accumulate(const float *values, float *sums)
{
    int i = global_thread();
    sums[i] += values[i]; // sums_not_cleared input_not_uploaded upload_counts_elements
}

WRONG(sums_not_cleared, uninitialised, "cudaMemset")
{
    Fresh<float> sums(64);
    accumulate<<<1, 64>>>(Array<float>(64, 1), sums.device);
    sums.at(0);
}

WRONG(input_not_uploaded, uninitialised, "is computed from an uninitialised value")
{
    accumulate<<<1, 64>>>(Fresh<float>(64).device, Array<float>(64).device);
}

WRONG(upload_counts_elements, uninitialised, "byte 64 of")
{
    Fresh<float> values(64);
    cudaMemcpy(values.device, values.values.data(), 64, cudaMemcpyHostToDevice);
    accumulate<<<1, 64>>>(values.device, Array<float>(64));
}

RIGHT(sums_cleared)
{
    Fresh<float> sums(64), copy(64);
    cudaMemset(sums.device, 0, 128);
    cudaMemset(sums.device + 32, 0, 128);
    accumulate<<<1, 64>>>(Array<float>(64, 1), sums.device);
    cudaMemcpy(copy.device, sums.device, 256, cudaMemcpyDeviceToDevice);
    EXPECT(copy.at(63) == 1);
}

// The threads past the end compute with rubbish, which stays on the device.
RIGHT(padded_to_whole_blocks)
{
    Fresh<float> values(64), sums(64);
    cudaMemset(values.device, 0, 50 * sizeof(float));
    cudaMemset(sums.device, 0, 50 * sizeof(float));
    accumulate<<<1, 64>>>(values.device, sums.device);
    sums.values.resize(50);
    EXPECT(sums.at(49) == 0);
}

__global__ void keep_even(const int *values, int *kept, int *count)
{
    if (values[threadIdx.x] % 2 == 0)
        kept[atomicAdd(count, 1) % 64] = values[threadIdx.x]; // counter_not_cleared
}

WRONG(counter_not_cleared, uninitialised, "computes an address from")
{
    keep_even<<<1, 64>>>(Array<>(64, 0, 1), Array<>(64), Fresh<>(1).device);
}

RIGHT(compaction_leaves_a_tail)
{
    Fresh<> kept(64);
    keep_even<<<1, 64>>>(Array<>(64, 0, 1), kept.device, Array<>(1));
    EXPECT(kept.at(31) % 2 == 0);
}

template <class T>
__global__ void weigh_padding(const T *values, const T *weights, T *sums, int n)
{
    __shared__ T tile[64];
    if (threadIdx.x < n)
        tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    sums[threadIdx.x] = tile[63 - threadIdx.x] * weights[threadIdx.x]; // shared_times_zero
}

WRONG(shared_times_zero, uninitialised, "`tile` in shared memory")
{
    weigh_padding<float><<<1, 64>>>(Array<float>(64, 1), Array<float>(64), Array<float>(64), 40);
}

RIGHT(integer_times_zero)
{
    Array<> sums(64, 1);
    weigh_padding<int><<<1, 64>>>(Array<>(64, 1), Array<>(64), sums, 40);
    EXPECT(sums.at(0) == 0);
}

template <bool SELECTS>
__global__ void sum_warp_sums(const float *values, float *sum)
{
    __shared__ float sums[32];
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = values[threadIdx.x];
    __syncthreads();
    float own = ((volatile float *)sums)[threadIdx.x % 32]; // fewer_warps_than_lanes
    if (SELECTS)
        own = threadIdx.x < blockDim.x / 32 ? own : 0;
    for (int step = 16; step; step /= 2)
        own += __shfl_down_sync(0xffffffff, own, step);
    if (threadIdx.x == 0)
        *sum = own;
}

WRONG(fewer_warps_than_lanes, uninitialised, "`sums`")
{
    sum_warp_sums<false><<<1, 128>>>(Array<float>(128, 1), Array<float>(1));
}

RIGHT(rubbish_selected_away)
{
    Array<float> sum(1);
    sum_warp_sums<true><<<1, 128>>>(Array<float>(128, 1), sum);
    EXPECT(sum.at(0) == 4);
}

__global__ void count_in_shared(int *total)
{
    __shared__ int count;
    atomicAdd(&count, 1); // shared_counter_not_cleared
    __syncthreads();
    if (threadIdx.x == 0)
        *total = count;
}

WRONG(shared_counter_not_cleared, uninitialised, "reaches the host")
{
    int *total;
    cudaMallocManaged(&total, sizeof *total);
    count_in_shared<<<1, 64>>>(total);
    cudaFree(total);
}

template <bool CLEARS>
__global__ void count_digits(const int *numbers, int *counts)
{
    int seen[10];
    for (int digit = 0; CLEARS && digit < 10; digit++)
        seen[digit] = 0;
    for (int rest = numbers[threadIdx.x]; rest; rest /= 10)
        seen[rest % 10]++; // local_array_not_cleared
    counts[threadIdx.x] = seen[numbers[threadIdx.x] % 10];
}

WRONG(local_array_not_cleared, uninitialised, "a local array")
{
    count_digits<false><<<1, 32>>>(Array<>(32, 1111, 1), Array<>(32));
}

RIGHT(local_array_cleared)
{
    Array<> counts(32);
    count_digits<true><<<1, 32>>>(Array<>(32, 1111, 1), counts);
    EXPECT(counts.at(0) == 4);
}

__global__ void visit_new(const char *visited, int *visits)
{
    if (!visited[threadIdx.x]) // branch_on_fresh_memory
        visits[threadIdx.x]++;
}

WRONG(branch_on_fresh_memory, uninitialised, "thread 0 of block 0 branches on")
{
    visit_new<<<1, 32>>>(Fresh<char>(32).device, Array<>(32));
}

__global__ void show_first(const int *values)
{
    printf("%d\n", *values); // printing_fresh_memory
}

WRONG(printing_fresh_memory, uninitialised, "prints an uninitialised value")
{
    show_first<<<1, 1>>>(Fresh<>(1).device);
}

struct Padded {
    double weight;
    char letter;
};

__global__ void reverse_structs(Padded *items)
{
    __shared__ Padded copies[32];
    copies[threadIdx.x].weight = threadIdx.x;
    copies[threadIdx.x].letter = 'a';
    __syncthreads();
    items[threadIdx.x] = copies[31 - threadIdx.x];
}

RIGHT(padding_of_structs)
{
    Fresh<Padded> items(32);
    reverse_structs<<<1, 32>>>(items.device);
    EXPECT(items.at(0).weight == 31);
}

__global__ void set_halves(unsigned *words, int shift)
{
    unsigned *word = &words[threadIdx.x];
    *word = (*word & ~(0xffffu << shift)) | 7u << shift;
}

RIGHT(words_filled_in_parts)
{
    Fresh<unsigned> words(32);
    set_halves<<<1, 32>>>(words.device, 0);
    set_halves<<<1, 32>>>(words.device, 16);
    EXPECT(words.at(0) == 0x70007);
}

__global__ void write_squares(int *squares)
{
    squares[threadIdx.x] = threadIdx.x * threadIdx.x; // output_never_copied_back
}

WRONG(output_never_copied_back, lost_output, "is never copied back")
{
    write_squares<<<1, 32>>>(Fresh<>(32).device);
}

RIGHT(kernel_only_timed)
{
    Fresh<> squares(32);
    cudaEvent_t done;
    cudaEventCreate(&done);
    write_squares<<<1, 32>>>(squares.device);
    cudaEventRecord(done);
    EXPECT(cudaEventSynchronize(done) == cudaSuccess);
    cudaEventDestroy(done);
}

WRONG(output_never_written, lost_output, "128 of 128 bytes of output were never written")
{
    Fresh<> written(32), other(32);
    int host[32];
    write_squares<<<1, 32>>>(written.device);
    cudaMemcpy(host, other.device, sizeof host, cudaMemcpyDeviceToHost); // output_never_written
}

RIGHT(pitched_rows)
{
    int *rows, host[4][32];
    size_t pitch;
    cudaMallocPitch(&rows, &pitch, sizeof *host, 4);
    for (int row = 0; row < 4; row++)
        write_squares<<<1, 32>>>(rows + row * pitch / sizeof(int));
    cudaMemcpy2D(host, sizeof *host, rows, pitch, sizeof *host, 4, cudaMemcpyDeviceToHost);
    EXPECT(host[3][5] == 25);
    cudaFree(rows);
}
