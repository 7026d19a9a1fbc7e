#include "shared.cuh"

#include <cstdio>

__device__ int counter = 5;
__constant__ int table[4] = {1, 2, 3, 4};
__managed__ int managed = 4;
static __device__ int own = 7;

static __device__ __noinline__ int helper(int x)
{
    printf("second\n");
    return 2 * x + own++;
}

__device__ int other_files(int x)
{
    return helper(x) + managed;
}

__global__ void other_kernel(int *out)
{
    *out += count_calls<1000>(); // the update
}
