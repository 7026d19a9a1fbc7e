// The staff's solution. With other values of these, it is also each sample student's.
#ifndef PAUSE_MS
#define PAUSE_MS 0
#endif
#ifndef FIRST
#define FIRST
#endif

#include <glob.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

__global__ void double_each(int *values)
{
    values[threadIdx.x] *= 2;
}

// Tests read from a verdict's output which cards the sandbox showed.
static void show_cards()
{
    glob_t found = {};
    glob("/dev/nvidia[0-9]*", 0, nullptr, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        printf("%s ", found.gl_pathv[i]);
    globfree(&found);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    puts(visible ? visible : "");
}

void twice(const int *in, int *out, int n)
{
    FIRST;
    show_cards();
    usleep(1000 * PAUSE_MS);
    int *values;
    cudaMalloc(&values, n * sizeof(int));
    cudaMemcpy(values, in, n * sizeof(int), cudaMemcpyHostToDevice);
    double_each<<<1, n>>>(values);
    cudaMemcpy(out, values, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(values);
}
