// Bounds, and the host's calls.

__global__ void fill_two_arrays(int *values, int reach)
{
    __shared__ int first[32], second[32];
    second[threadIdx.x] = 2;
    first[threadIdx.x + reach] = 1; // into_the_next_shared_array
    __syncthreads();
    values[threadIdx.x] = first[31] + second[threadIdx.x];
}

__global__ void read_two_arrays(int *values, int reach)
{
    __shared__ int first[32], second[32];
    first[threadIdx.x] = 1;
    second[threadIdx.x] = 2;
    __syncthreads();
    values[threadIdx.x] = first[values[threadIdx.x]];
    values[threadIdx.x] += second[(int)threadIdx.x - reach]; // into_the_previous_shared_array
}

WRONG(into_the_next_shared_array, out_of_bounds, "out of bounds, at byte 128 of `first`")
{
    fill_two_arrays<<<1, 32>>>(Array<>(32), 1);
}

WRONG(into_the_previous_shared_array, out_of_bounds, "at byte -4 of `second`")
{
    read_two_arrays<<<1, 32>>>(Array<>(32), 1);
}

__global__ void swap_two_arrays(int *values, int rounds)
{
    __shared__ int ping[32], pong[32];
    int *from = ping, *to = pong;
    from[threadIdx.x] = values[threadIdx.x];
    for (int i = 0; i < rounds; i++) {
        __syncthreads();
        to[threadIdx.x] = from[(threadIdx.x + 1) % 32];
        int *spare = from;
        from = to, to = spare;
    }
    values[threadIdx.x] = from[threadIdx.x];
}

RIGHT(pointers_to_either_array)
{
    Array<> values(32, 0, 1);
    swap_two_arrays<<<1, 32>>>(values, 7);
    EXPECT(values.at(0) == 7);
}

__global__ void carve_shared(int *values)
{
    __shared__ short halo[34];
    extern __shared__ int carved[];
    short *centre = halo + 1;
    float *reals = (float *)(carved + 32);
    centre[threadIdx.x] = carved[threadIdx.x] = reals[threadIdx.x] = 1;
    centre[threadIdx.x ? 32 : -1] = 0;
    __syncthreads();
    values[threadIdx.x] = centre[(int)threadIdx.x - 1] + carved[31] + reals[31 - threadIdx.x];
}

RIGHT(static_beside_dynamic_shared)
{
    Array<> values(32);
    carve_shared<<<1, 32, 256>>>(values);
    EXPECT(values.at(0) == 2 && values.at(1) == 3);
}

__global__ void double_all(int *values, int n)
{
    if (global_thread() <= n)
        values[global_thread()] *= 2; // one_past_the_end kernel_after_free
}

WRONG(one_past_the_end, out_of_bounds, "at byte 200 of an allocation of 200 bytes")
{
    double_all<<<1, 64>>>(Array<>(50), 50);
}

WRONG(kernel_after_free, out_of_bounds, "at byte 0 of a freed allocation of 128 bytes")
{
    Array<> neighbour(1);
    int *values = Array<>(32);
    double_all<<<1, 32>>>(values, 31);
}

WRONG(too_many_threads, bad_call, "1 to 1024 threads")
{
    Array<> values(2048);
    double_all<<<1, 2048>>>(values, 2047); // too_many_threads
}

WRONG(copy_too_long, bad_call, "out of bounds")
{
    Array<> device(16);
    double host[16] = {};
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice); // copy_too_long
}

WRONG(copy_the_wrong_way, bad_call, "the destination comes first")
{
    Array<> device(16);
    int host[16];
    for (int i = 0; i < 3; i++)
        cudaMemcpy(host, device, sizeof host, cudaMemcpyHostToDevice); // copy_the_wrong_way
}

WRONG(copy_after_free, bad_call, "in a freed one")
{
    int *device, host;
    cudaMalloc(&device, sizeof host);
    cudaFree(device);
    cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost); // copy_after_free
}

__constant__ int weights[4];

WRONG(symbol_in_quotes, bad_call, "without & or quotes")
{
    int host[4] = {};
    cudaMemcpyToSymbol("weights", host, sizeof weights); // symbol_in_quotes
}

WRONG(pitch_in_elements, bad_call, "wider than its pitch")
{
    Array<> device(64);
    int host[8][8] = {};
    cudaMemcpy2D(device, 32, host, 8, 32, 8, cudaMemcpyHostToDevice); // pitch_in_elements
}

WRONG(stream_destroyed, bad_call, "has been destroyed")
{
    Array<> values(32);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    double_all<<<1, 32, 0, stream>>>(values, 31); // stream_destroyed
}

WRONG(allocation_refused, bad_call, "fails with cudaErrorMemoryAllocation")
{
    void *values;
    cudaMalloc(&values, -4);
    cudaMemset(values, 0, 4); // allocation_refused
}

RIGHT(chooses_a_device)
{
    cudaDeviceProp wanted = {};
    int device = -1, value;
    EXPECT(!cudaChooseDevice(&device, &wanted) && device >= 0);
    EXPECT(!cudaDeviceGetAttribute(&value, cudaDevAttrGpuOverlap, device) && value);
    EXPECT(!cudaDeviceGetAttribute(&value, cudaDevAttrPciBusId, device));
}

RIGHT(tries_an_absent_device)
{
    EXPECT(cudaSetDevice(99) == cudaErrorInvalidDevice);
}

WRONG(freed_twice, bad_call, "freed already")
{
    float *first, *second;
    cudaMalloc(&first, 64);
    cudaMalloc(&second, 64);
    cudaFree(first);
    cudaFree(first); // freed_twice
}

WRONG(host_memory_freed, bad_call, "a host pointer")
{
    std::vector<int> host(4);
    cudaFree(host.data()); // host_memory_freed
}

WRONG(pinned_memory_freed_as_device, bad_call, "cudaMallocHost's with cudaFreeHost")
{
    void *pinned;
    cudaMallocHost(&pinned, 64);
    cudaFree(pinned); // pinned_memory_freed_as_device
    cudaFreeHost(pinned);
}

WRONG(never_freed, leak, "400 bytes is never freed")
{
    int *values, host[100] = {};
    cudaMalloc(&values, sizeof host); // never_freed
    cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
    double_all<<<1, 100>>>(values, 99);
    cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
}

WRONG(allocated_in_a_loop, leak, "nor are 2 more")
{
    void *buffer = nullptr;
    for (int i = 0; i < 4; i++)
        cudaMallocManaged(&buffer, 64); // allocated_in_a_loop
    cudaFree(buffer);
}

RIGHT(workspace_kept_for_later)
{
    static void *workspace;
    if (!workspace)
        EXPECT(cudaMalloc(&workspace, 1024) == cudaSuccess);
}

RIGHT(freed_in_stream_order)
{
    int *values, host = 4;
    cudaMallocAsync(&values, sizeof host, nullptr);
    cudaMemcpyAsync(values, &host, sizeof host, cudaMemcpyHostToDevice);
    double_all<<<1, 1>>>(values, 0);
    cudaMemcpy(&host, values, sizeof host, cudaMemcpyDeviceToHost);
    cudaFreeAsync(values, nullptr);
    EXPECT(host == 8 && cudaFree(nullptr) == cudaSuccess);
}
