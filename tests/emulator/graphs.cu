// Graphs, streams and memory pools. A mode whose name starts with `bad_` shows CUDA's errors.
#include "modes.cuh"

#include <thread>

__global__ void step(int *value, int digit)
{
    *value = *value * 10 + digit;
}

__global__ void add(int *sum, const int *part)
{
    *sum += *part;
}

cudaStream_t new_stream(unsigned flags = 0)
{
    cudaStream_t stream;
    EXPECT(!cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

cudaEvent_t recorded(cudaStream_t stream)
{
    cudaEvent_t event;
    EXPECT(!cudaEventCreate(&event) && !cudaEventRecord(event, stream));
    return event;
}

cudaStream_t capturing(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal, unsigned flags = 0)
{
    cudaStream_t stream = new_stream(flags);
    EXPECT(!cudaStreamBeginCapture(stream, mode));
    return stream;
}

cudaGraph_t captured(cudaStream_t stream)
{
    cudaGraph_t graph;
    EXPECT(!cudaStreamEndCapture(stream, &graph));
    return graph;
}

cudaGraphExec_t made_ready(cudaGraph_t graph)
{
    cudaGraphExec_t ready;
    EXPECT(!cudaGraphInstantiateWithFlags(&ready, graph, 0));
    return ready;
}

void launch(cudaGraphExec_t ready, cudaStream_t stream = nullptr)
{
    EXPECT(!cudaGraphLaunch(ready, stream) && !cudaStreamSynchronize(stream));
}

void count_call(void *count)
{
    ++*static_cast<int *>(count);
}

MODE(captured_work_runs_at_each_launch)
{
    int *values, *result, calls = 0;
    EXPECT(!cudaMalloc(&values, 8) && !cudaMallocHost(&result, 4));
    *result = -1;
    cudaStream_t stream = capturing(), side = new_stream();
    cudaStreamCaptureStatus status;
    EXPECT(!cudaMemsetAsync(values, 0, 8, stream));
    EXPECT(!cudaStreamWaitEvent(side, recorded(stream)));
    EXPECT(!cudaStreamIsCapturing(side, &status) && status == cudaStreamCaptureStatusActive);
    for (int digit = 1; digit <= 2; digit++) {
        step<<<1, 1, 0, stream>>>(values, digit);
        step<<<1, 1, 0, side>>>(values + 1, 2 * digit);
    }
    EXPECT(!cudaStreamWaitEvent(stream, recorded(side)));
    add<<<1, 1, 0, stream>>>(values, values + 1);
    EXPECT(!cudaMemcpyAsync(result, values, 4, cudaMemcpyDeviceToHost, stream));
    EXPECT(!cudaLaunchHostFunc(stream, count_call, &calls));
    cudaGraph_t graph = captured(stream);
    size_t nodes;
    EXPECT(!cudaGraphGetNodes(graph, nullptr, &nodes) && nodes == 8 && *result == -1 && !calls);
    cudaGraphExec_t ready = made_ready(graph);
    EXPECT(!cudaGraphDestroy(graph));
    for (int i = 1; i <= 3; i++) {
        *result = -1;
        launch(ready, i % 2 ? stream : side);
        EXPECT(*result == 36 && calls == i);
    }
    EXPECT(!cudaGraphExecDestroy(ready) && !cudaFree(values) && !cudaFreeHost(result));
}

struct Step {
    int *value, digit;
    void *arguments[2] = {&value, &digit};
    cudaKernelNodeParams call = {(void *)step, 1, 1, 0, arguments};
};

void connect(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to)
{
#if CUDART_VERSION >= 13000
    EXPECT(!cudaGraphAddDependencies(graph, &from, &to, nullptr, 1));
#else
    EXPECT(!cudaGraphAddDependencies(graph, &from, &to, 1));
#endif
}

MODE(built_graph_follows_its_edges)
{
    int *value = zeroed(2), result = 0;
    cudaGraph_t graph, child;
    cudaGraphNode_t last, first, fill, nested, copy, inner;
    Step one{value, 1}, two{value, 2}, three{value, 3}, four{value, 4};
    cudaMemsetParams sevens = {value, 0, 7, sizeof(int), 2, 1};
    EXPECT(!cudaGraphCreate(&graph, 0) && !cudaGraphCreate(&child, 0));
    EXPECT(!cudaGraphAddKernelNode(&inner, child, nullptr, 0, &two.call));
    EXPECT(!cudaGraphAddKernelNode(&last, graph, nullptr, 0, &three.call));
    EXPECT(!cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &sevens));
    EXPECT(!cudaGraphAddKernelNode(&first, graph, &fill, 1, &one.call));
    EXPECT(!cudaGraphAddChildGraphNode(&nested, graph, &first, 1, child));
    EXPECT(!cudaGraphAddMemcpyNode1D(&copy, graph, &last, 1, &result, value, 4, cudaMemcpyDefault));
    connect(graph, nested, last);
    one.digit = 9;
    cudaGraphExec_t ready = made_ready(graph);
    EXPECT(!cudaGraphKernelNodeSetParams(first, &four.call));
    launch(ready);
    EXPECT(result == 7123 && value[1] == 7);
    EXPECT(!cudaGraphExecKernelNodeSetParams(ready, last, &four.call));
    launch(ready);
    EXPECT(result == 7124);
    cudaGraph_t clone;
    EXPECT(!cudaGraphClone(&clone, graph) && !cudaGraphDestroy(graph));
    launch(made_ready(clone));
    EXPECT(result == 7423 && !cudaFree(value));
}

cudaError_t update(cudaGraphExec_t ready, cudaGraph_t graph)
{
#if CUDART_VERSION >= 12000
    cudaGraphExecUpdateResultInfo result;
    return cudaGraphExecUpdate(ready, graph, &result);
#else
    cudaGraphNode_t node;
    cudaGraphExecUpdateResult result;
    return cudaGraphExecUpdate(ready, graph, &node, &result);
#endif
}

cudaGraph_t steps(int *value, int digit, int count)
{
    cudaStream_t stream = capturing();
    while (count--)
        step<<<1, 1, 0, stream>>>(value, digit);
    return captured(stream);
}

MODE(update_takes_new_arguments_but_no_new_shape)
{
    int *value = zeroed(1);
    cudaGraphExec_t ready = made_ready(steps(value, 1, 2));
    EXPECT(update(ready, steps(value, 3, 3)) == cudaErrorGraphExecUpdateFailure);
    launch(ready);
    EXPECT(!update(ready, steps(value, 2, 2)));
    launch(ready);
    EXPECT(*value == 1122 && !cudaFree(value));
}

MODE(graph_allocates_and_frees)
{
    int *sum = zeroed(1), *scratch;
    cudaStream_t stream = capturing();
    EXPECT(!cudaMallocAsync(&scratch, 4, stream) && !cudaMemsetAsync(scratch, 0, 4, stream));
    step<<<1, 1, 0, stream>>>(scratch, 4);
    add<<<1, 1, 0, stream>>>(sum, scratch);
    EXPECT(!cudaFreeAsync(scratch, stream));
    cudaGraphExec_t ready = made_ready(captured(stream));
    launch(ready);
    launch(ready, stream);
    EXPECT(*sum == 8 && !cudaFree(sum));
}

uint64_t pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr which)
{
    uint64_t value = 0;
    EXPECT(!cudaMemPoolGetAttribute(pool, which, &value));
    return value;
}

MODE(pools_count_what_is_in_use)
{
    cudaMemPool_t standard, own, current;
    cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
    properties.location.type = cudaMemLocationTypeDevice;
    uint64_t all = UINT64_MAX;
    char *first, *second;
    EXPECT(!cudaDeviceGetDefaultMemPool(&standard, 0) && !cudaMemPoolCreate(&own, &properties));
    EXPECT(!cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &all));
    EXPECT(pool_attribute(standard, cudaMemPoolAttrReleaseThreshold) == all);
    EXPECT(pool_attribute(own, cudaMemPoolReuseAllowOpportunistic) == 1);
    EXPECT(!cudaMallocAsync(&first, 4096, 0) && !cudaMallocFromPoolAsync(&second, 1024, own, 0));
    EXPECT(pool_attribute(standard, cudaMemPoolAttrUsedMemCurrent) == 4096);
    EXPECT(pool_attribute(own, cudaMemPoolAttrReservedMemCurrent) >= 1024);
    EXPECT(!cudaFreeAsync(first, 0) && !cudaFree(second) && !cudaDeviceSynchronize());
    EXPECT(pool_attribute(standard, cudaMemPoolAttrUsedMemCurrent) == 0);
    EXPECT(pool_attribute(own, cudaMemPoolAttrUsedMemHigh) == 1024);
    EXPECT(!cudaDeviceSetMemPool(0, own) && !cudaDeviceGetMemPool(&current, 0) && current == own);
    EXPECT(!cudaMemPoolTrimTo(own, 0) && !cudaMemPoolDestroy(own));
    EXPECT(!cudaDeviceGetMemPool(&current, 0) && current == standard);
}

MODE(streams_keep_their_attributes)
{
    cudaStream_t stream;
    unsigned flags;
    int priority, *value = zeroed(1024);
    EXPECT(!cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -2));
    EXPECT(!cudaStreamGetFlags(stream, &flags) && flags == cudaStreamNonBlocking);
    EXPECT(!cudaStreamGetPriority(stream, &priority) && priority == -2);
    cudaStreamAttrValue set = {}, got = {};
    set.accessPolicyWindow = {value, 4096, 1, cudaAccessPropertyPersisting,
                              cudaAccessPropertyStreaming};
    EXPECT(!cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &set));
    EXPECT(!cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &got));
    EXPECT(got.accessPolicyWindow.base_ptr == value && got.accessPolicyWindow.num_bytes == 4096);
    EXPECT(!cudaCtxResetPersistingL2Cache() && !cudaFree(value));
}

MODE(each_thread_captures_its_own_stream)
{
    int *values = zeroed(2);
    EXPECT(!cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
    step<<<1, 1, 0, cudaStreamPerThread>>>(values, 1);
    std::thread([=] {
        step<<<1, 1, 0, cudaStreamPerThread>>>(values + 1, 2);
        EXPECT(!cudaStreamSynchronize(cudaStreamPerThread));
    }).join();
    EXPECT(values[0] == 0 && values[1] == 2);
    launch(made_ready(captured(cudaStreamPerThread)));
    EXPECT(values[0] == 1 && values[1] == 2 && !cudaFree(values));
}

__global__ void echo(volatile int *words)
{
    while (!words[0]) {
    }
    words[1 + blockIdx.x] = words[0];
}

MODE(kernel_waits_for_the_host)
{
    volatile int *words;
    EXPECT(!cudaHostAlloc((void **)&words, 4 * sizeof(int), cudaHostAllocMapped));
    for (int round = 1; round <= 2; round++) {
        words[0] = words[3] = 0;
        echo<<<3, 64>>>(words);
        EXPECT(cudaStreamQuery(nullptr) == cudaErrorNotReady && !cudaGetLastError());
        words[0] = round;
        while (round == 2 && !words[3]) {
        }
        finish();
        EXPECT(words[1] == round && words[3] == round);
    }
    EXPECT(!cudaFreeHost((void *)words));
}

MODE(emulated_host_never_answers)
{
    echo<<<1, 1>>>(zeroed(2));
    cudaDeviceSynchronize();
}

// Shows what the call returns during a capture, and what becomes of the capture.
#define DURING(arguments, call)                                                                    \
    do {                                                                                           \
        cudaStream_t stream = capturing arguments;                                                 \
        cudaGraph_t graph;                                                                         \
        printf("%s: %s", #arguments " " #call, cudaGetErrorName(call));                            \
        printf(", then %s", cudaGetErrorName(cudaMemsetAsync(value, 0, 4, stream)));               \
        printf(" and %s\n", cudaGetErrorName(cudaStreamEndCapture(stream, &graph)));               \
    } while (0)

MODE(bad_captures)
{
    int *value, *other, host;
    EXPECT(!cudaMalloc(&value, 4));
    cudaStream_t side = new_stream();
    cudaEvent_t earlier = recorded(side);
    cudaGraph_t ended;
    cudaGraphExec_t ready = made_ready(steps(value, 1, 1));
    constexpr auto relaxed = cudaStreamCaptureModeRelaxed, global = cudaStreamCaptureModeGlobal;
    DURING((), cudaStreamSynchronize(stream));
    DURING((), cudaStreamQuery(stream));
    DURING((), cudaStreamSynchronize(side));
    DURING((relaxed), cudaStreamSynchronize(side));
    DURING((), cudaEventSynchronize(earlier));
    DURING((), cudaEventQuery(earlier));
    DURING((relaxed), cudaDeviceSynchronize());
    DURING((), cudaMalloc(&other, 4));
    DURING((), cudaMallocHost(&other, 4));
    DURING((relaxed), cudaMalloc(&other, 4));
    DURING((), cudaFree(other));
    DURING((relaxed), cudaFree(other));
    DURING((), cudaFree(nullptr));
    DURING((), cudaMallocAsync(&other, 4, side));
    DURING((), cudaMemcpy(&host, value, 4, cudaMemcpyDeviceToHost));
    DURING((global, cudaStreamNonBlocking), cudaMemcpy(&host, value, 4, cudaMemcpyDeviceToHost));
    DURING((), cudaMemcpyAsync(&host, value, 4, cudaMemcpyDeviceToHost, stream));
    DURING((), cudaMemcpyAsync(&host, value, 8000, cudaMemcpyDeviceToHost, stream));
    DURING((), (step<<<1, 1>>>(value, 1), cudaGetLastError()));
    DURING((), cudaEventSynchronize(recorded(stream)));
    DURING((), cudaStreamWaitEvent(stream, earlier));
    DURING((), cudaStreamBeginCapture(stream, global));
    DURING((), cudaGraphLaunch(ready, stream));
    DURING((), cudaStreamAddCallback(
                   stream, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 0));
    DURING((), cudaStreamWaitEvent(side, recorded(stream)));
    DURING((), (cudaStreamWaitEvent(side, recorded(stream)), cudaMemsetAsync(value, 0, 4, side)));
    SHOW(cudaStreamBeginCapture(cudaStreamLegacy, global));
    SHOW(cudaStreamEndCapture(new_stream(), &ended));
}

MODE(bad_graphs)
{
    cudaGraph_t graph, other;
    cudaGraphNode_t first, second, stray;
    cudaGraphExec_t ready;
    Step wide{zeroed(1), 1};
    wide.call.blockDim = 2000;
    EXPECT(!cudaGraphCreate(&graph, 0) && !cudaGraphCreate(&other, 0));
    EXPECT(!cudaGraphAddEmptyNode(&first, graph, nullptr, 0));
    EXPECT(!cudaGraphAddEmptyNode(&second, graph, &first, 1));
    SHOW(cudaGraphAddEmptyNode(&stray, other, &first, 1));
    SHOW(cudaGraphAddKernelNode(&stray, other, nullptr, 0, &wide.call));
    connect(graph, second, first);
    SHOW(cudaGraphInstantiateWithFlags(&ready, graph, 0));
}
