// Launches, copies and the host.

__global__ void add_one(int *values)
{
    values[global_thread()] += 1; // managed_read_early two_streams_one_array event_too_early
}

struct Stream {
    explicit Stream(unsigned flags = cudaStreamDefault)
    {
        cudaStreamCreateWithFlags(&handle, flags);
    }

    ~Stream()
    {
        cudaStreamSynchronize(handle);
        cudaStreamDestroy(handle);
    }

    operator cudaStream_t()
    {
        return handle;
    }

    cudaStream_t handle;
};

struct Pinned {
    explicit Pinned(int count)
    {
        cudaMallocHost(&values, count * sizeof *values);
        std::iota(values, values + count, 0);
    }

    ~Pinned()
    {
        cudaFreeHost(values);
    }

    int *values;
};

static volatile int seen;

WRONG(stream_not_awaited, race, "host code uses byte 12")
{
    Array<> device(64);
    Pinned host(64);
    Stream stream;
    cudaMemcpyAsync(host.values, device, 256, cudaMemcpyDeviceToHost, stream); // stream_not_awaited
    seen = host.values[3];                                                     // stream_not_awaited
}

WRONG(registered_memory_read_early, race, "host code uses byte 8000")
{
    Array<> device(4000);
    int *host = device.values.data();
    cudaHostRegister(host, 16000, cudaHostRegisterDefault);
    cudaMemcpyAsync(host, device, 16000, cudaMemcpyDefault); // registered_memory_read_early
    seen = host[2000];                                       // registered_memory_read_early
    cudaHostUnregister(host);
}

WRONG(wrong_stream_awaited, race, "cudaStreamSynchronize")
{
    Array<> device(64);
    Pinned host(64);
    Stream used, idle;
    cudaMemcpyAsync(host.values, device, 256, cudaMemcpyDefault, used); // wrong_stream_awaited
    cudaStreamSynchronize(idle);
    seen = host.values[0]; // wrong_stream_awaited
}

WRONG(managed_read_early, race, "of kernel add_one writes")
{
    int *values;
    cudaMallocManaged(&values, 64 * sizeof *values);
    std::iota(values, values + 64, 0);
    add_one<<<1, 64>>>(values);
    seen = values[63]; // managed_read_early
    cudaFree(values);
}

__managed__ int tally[3];

__global__ void count_threads()
{
    atomicAdd(&tally[1], 1); // managed_variable_read_early
}

WRONG(managed_variable_read_early, race, "byte 4 of a __managed__ variable")
{
    count_threads<<<2, 32>>>();
    seen = tally[1]; // managed_variable_read_early
}

WRONG(staging_buffer_reused, race, "host code writes")
{
    Array<> device(128);
    Pinned host(64);
    Stream stream;
    cudaMemcpyAsync(device, host.values, 256, cudaMemcpyDefault, stream); // staging_buffer_reused
    *(volatile int *)host.values = 64;                                    // staging_buffer_reused
    cudaMemcpyAsync(device + 64, host.values, 256, cudaMemcpyDefault, stream);
}

WRONG(two_streams_one_array, race, "in another stream")
{
    Array<> values(64);
    Stream first, second;
    add_one<<<1, 64, 0, first>>>(values);
    add_one<<<1, 64, 0, second>>>(values);
}

WRONG(upload_elsewhere, race, "which a copy writes")
{
    Array<> device(64);
    Pinned host(64);
    Stream copier, worker;
    cudaMemcpyAsync(device, host.values, 256, cudaMemcpyDefault, copier); // upload_elsewhere
    add_one<<<1, 64, 0, worker>>>(device);
}

WRONG(download_from_default_stream, race, "a copy reads")
{
    Array<> device(64);
    Stream stream(cudaStreamNonBlocking);
    int host[64];
    add_one<<<1, 64, 0, stream>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost); // download_from_default_stream
}

static int add_in_two_streams(bool records_first)
{
    Array<> values(64);
    Stream first, second;
    cudaEvent_t done;
    cudaEventCreate(&done);
    if (records_first)
        cudaEventRecord(done, first);
    add_one<<<1, 64, 0, first>>>(values);
    if (!records_first)
        cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done);
    add_one<<<1, 64, 0, second>>>(values);
    cudaEventDestroy(done);
    return values.at(0);
}

// clang-format off
WRONG(event_too_early, race, "cudaStreamWaitEvent") { add_in_two_streams(true); }
RIGHT(event_between_streams) { EXPECT(add_in_two_streams(false) == 2); }
// clang-format on

RIGHT(default_stream_orders_blocking_ones)
{
    Array<> values(64);
    Stream first, second;
    add_one<<<1, 64, 0, first>>>(values);
    add_one<<<1, 64>>>(values);
    add_one<<<1, 64, 0, second>>>(values);
    EXPECT(values.at(0) == 3);
}

// Chunks share pages, and each is read while the later ones are still on their way.
RIGHT(pipeline_of_chunks)
{
    const int chunk = 1500, bytes = chunk * sizeof(int);
    Array<> device(3 * chunk);
    Pinned host(3 * chunk);
    Stream streams[3];
    for (int i = 0; i < 3; i++) {
        int *part = host.values + i * chunk;
        cudaMemcpyAsync(device + i * chunk, part, bytes, cudaMemcpyHostToDevice, streams[i]);
        add_one<<<chunk / 100, 100, 0, streams[i]>>>(device + i * chunk);
        cudaMemcpyAsync(part, device + i * chunk, bytes, cudaMemcpyDeviceToHost, streams[i]);
    }
    FILE *file = tmpfile();
    setvbuf(file, nullptr, _IONBF, 0);
    for (int i = 0; i < 3; i++) {
        cudaStreamSynchronize(streams[i]);
        EXPECT(fwrite(host.values + i * chunk, bytes, 1, file) == 1);
        EXPECT(host.values[(i + 1) * chunk - 1] == (i + 1) * chunk);
    }
    fclose(file);
}

RIGHT(source_read_during_upload)
{
    Array<> device(64);
    Pinned host(64);
    Stream stream;
    cudaMemcpyAsync(device, host.values, 256, cudaMemcpyHostToDevice, stream);
    EXPECT(host.values[5] == 5);
}

RIGHT(overlapping_uploads_of_a_halo)
{
    Array<> device(100);
    Pinned host(100);
    Stream left, right;
    cudaMemcpyAsync(device, host.values, 60 * sizeof(int), cudaMemcpyHostToDevice, left);
    cudaMemcpyAsync(device + 40, host.values + 40, 60 * sizeof(int), cudaMemcpyDefault, right);
    EXPECT(device.at(50) == 50);
}

RIGHT(download_to_pageable_memory)
{
    Array<> device(64, 9);
    Stream stream;
    int host[64];
    add_one<<<1, 64, 0, stream>>>(device);
    cudaMemcpyAsync(host, device, sizeof host, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    EXPECT(host[0] == 10);
}

RIGHT(polling_an_event)
{
    Pinned host(64);
    cudaEvent_t done;
    cudaEventCreate(&done);
    add_one<<<1, 64>>>(host.values);
    cudaEventRecord(done);
    while (cudaEventQuery(done) == cudaErrorNotReady) {
    }
    EXPECT(host.values[1] == 2);
    cudaEventDestroy(done);
}

RIGHT(callback_reads_results)
{
    Pinned host(64);
    Stream stream;
    add_one<<<1, 64, 0, stream>>>(host.values);
    cudaLaunchHostFunc(
        stream, [](void *values) { seen = *(int *)values; }, host.values);
    cudaStreamSynchronize(stream);
    EXPECT(seen == 1);
}

RIGHT(other_managed_memory_meanwhile)
{
    int *busy, *idle;
    cudaMallocManaged(&busy, 64 * sizeof *busy);
    cudaMallocManaged(&idle, sizeof *idle);
    memset(busy, 0, 64 * sizeof *busy);
    add_one<<<1, 64>>>(busy);
    *idle = 1;
    cudaDeviceSynchronize();
    EXPECT(busy[7] == *idle);
    cudaFree(busy);
    cudaFree(idle);
}

__global__ void greet()
{
    printf("hello\n"); // ends_before_the_greeting
}

WRONG(ends_before_the_greeting, lost_output, "call cudaDeviceSynchronize")
{
    greet<<<1, 1>>>();
    exit(0);
}

RIGHT(copy_waits_for_the_greeting)
{
    Array<> values(1);
    greet<<<1, 1>>>();
}

template <class Wait>
static void time_a_kernel(Wait wait)
{
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    greet<<<1, 1>>>();
    cudaEventRecord(stop);
    wait(stop);
    float ms;
    EXPECT(cudaEventElapsedTime(&ms, start, stop) == cudaSuccess); // timed_without_waiting
}

WRONG(timed_without_waiting, race, "call cudaEventSynchronize")
{
    time_a_kernel([](cudaEvent_t) {});
}

RIGHT(timed_while_later_work_runs)
{
    time_a_kernel([](cudaEvent_t stop) {
        greet<<<1, 1>>>();
        cudaEventSynchronize(stop);
    });
}
