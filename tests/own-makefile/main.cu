// Doubles the number on standard input. The last argument may ask for a mistake.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifndef STATUS
#define STATUS 0
#endif

// The emulator has these names inside it too.
int source, destination, times, report;

__device__ int twice(int value);
extern "C" int read_number();

__global__ void fill(int *values, int value)
{
    values[threadIdx.x] = twice(value);
}

int main(int argc, char **argv)
{
    const char *mode = argv[argc - 1];
    int *values, value = read_number();
    if (!strcmp(mode, "abort"))
        abort();
    cudaMalloc(&values, sizeof value);
    fill<<<1, strcmp(mode, "overrun") ? 1 : 2>>>(values, value);
    cudaMemcpy(&value, values, sizeof value, cudaMemcpyDeviceToHost);
    cudaFree(values);
    printf("%d %s\n", value, mode);
    return STATUS;
}
