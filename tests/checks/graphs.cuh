// Graphs, the threads' own streams, and textures.

__global__ void set_to(int *values, int value)
{
    values[global_thread()] = value; // missing_edge texture_in_other_stream
}

__global__ void double_all(int *values)
{
    values[global_thread()] *= 2; // missing_edge
}

void run_two_nodes(size_t edges)
{
    Array values(32);
    int three = 3;
    void *arguments[] = {&values.device, &three};
    cudaKernelNodeParams setting = {(void *)set_to, 1, 32, 0, arguments};
    cudaKernelNodeParams doubling = {(void *)double_all, 1, 32, 0, arguments};
    cudaGraph_t graph;
    cudaGraphNode_t first, second;
    cudaGraphExec_t ready;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&first, graph, nullptr, 0, &setting);
    cudaGraphAddKernelNode(&second, graph, &first, edges, &doubling);
    cudaGraphInstantiateWithFlags(&ready, graph, 0);
    cudaGraphLaunch(ready, nullptr);
    EXPECT(values.at(31) == 6 || !edges);
}

RIGHT(graph_with_edge)
{
    run_two_nodes(1);
}

WRONG(missing_edge, race, "nothing orders the two")
{
    run_two_nodes(0);
}

RIGHT(captured_fork_and_join)
{
    Array values(64);
    cudaStream_t streams[2];
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    int *scratch;
    cudaEventCreate(&event);
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&scratch, 256, streams[0]);
    set_to<<<2, 32, 0, streams[0]>>>(scratch, 1);
    cudaEventRecord(event, streams[0]);
    cudaStreamWaitEvent(streams[1], event);
    for (int i = 0; i < 2; i++)
        double_all<<<1, 32, 0, streams[i]>>>(scratch + 32 * i);
    cudaEventRecord(event, streams[1]);
    cudaStreamWaitEvent(streams[0], event);
    cudaMemcpyAsync(values, scratch, 256, cudaMemcpyDeviceToDevice, streams[0]);
    cudaFreeAsync(scratch, streams[0]);
    cudaStreamEndCapture(streams[0], &graph);
    cudaGraphInstantiateWithFlags(&ready, graph, 0);
    for (cudaStream_t stream : streams)
        cudaGraphLaunch(ready, stream);
    EXPECT(values.at(0) == 2 && values.at(63) == 2);
}

WRONG(wait_during_capture, bad_call, "spoils the capture")
{
    cudaGraph_t graph;
    cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
    cudaDeviceSynchronize(); // wait_during_capture
    cudaStreamEndCapture(cudaStreamPerThread, &graph);
}

RIGHT(own_stream_waits_for_the_default_one)
{
    Array values(32);
    set_to<<<1, 32>>>(values, 4);
    double_all<<<1, 32, 0, cudaStreamPerThread>>>(values);
    EXPECT(values.at(5) == 8);
}

__global__ void await_host(volatile int *flag, int *out)
{
    while (!*flag) {
    }
    *out = *flag;
}

RIGHT(host_releases_kernel)
{
    Array out(1);
    int *flag;
    cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped);
    *flag = 0;
    await_host<<<1, 1>>>(flag, out);
    *(volatile int *)flag = 7;
    EXPECT(out.at(0) == 7);
    cudaFreeHost(flag);
}

__global__ void fetch(cudaTextureObject_t texture, int *out)
{
    out[threadIdx.x] = tex1Dfetch<int>(texture, 31 - threadIdx.x); // texture_in_other_stream
}

void fetch_after_setting(bool in_one_stream)
{
    Array values(32), out(32);
    cudaStream_t streams[2];
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    cudaTextureDesc plainly = {};
    cudaTextureObject_t texture;
    resource.res.linear = {values.device, cudaCreateChannelDesc<int>(), 128};
    cudaCreateTextureObject(&texture, &resource, &plainly, nullptr);
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    set_to<<<1, 32, 0, streams[0]>>>(values, 9);
    fetch<<<1, 32, 0, streams[!in_one_stream]>>>(texture, out);
    EXPECT(out.at(3) == 9 || !in_one_stream);
    cudaDestroyTextureObject(texture);
}

RIGHT(texture_after_kernel)
{
    fetch_after_setting(true);
}

WRONG(texture_in_other_stream, race, "in another stream")
{
    fetch_after_setting(false);
}
