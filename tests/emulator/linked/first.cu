// Built with -rdc and --default-stream per-thread, together with second.cu. Both have a private
// variable, function and string of the same name.
#include "shared.cuh"

#include <cstdio>

static __device__ int own = 3;

static __device__ __noinline__ int helper(int x)
{
    printf("first\n");
    return x + own++;
}

__device__ int (*chosen)(int) = other_files;

__global__ void kernel(int *out)
{
    int sum = helper(counter);
    sum = chosen(sum) + table[2];
    *out = sum + count_calls<1000>();
}

int main(int argc, char **argv)
{
    int *out, result, ten = 10;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaMalloc(&out, sizeof *out);
    cudaMemcpyToSymbol(counter, &ten, sizeof ten);
    managed += 100;
    // Only a thread's own default stream can be captured.
    cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal);
    kernel<<<1, 1>>>(out);
    other_kernel<<<1, 1>>>(argc > 1 && *argv[1] == 'n' ? nullptr : out);
    cudaStreamEndCapture(nullptr, &graph);
    cudaGraphInstantiateWithFlags(&ready, graph, 0);
    cudaGraphLaunch(ready, nullptr);
    cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    if (argc > 1 && *argv[1] == 'l')
        cudaMemcpy3DPeer(nullptr);
    return cudaFree(out);
}
