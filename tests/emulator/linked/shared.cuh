// What the two files of a program for -rdc share.
extern __device__ int counter;
extern __constant__ int table[4];
extern __managed__ int managed;
extern __device__ int (*chosen)(int);
__device__ int other_files(int x);
__global__ void other_kernel(int *out);

// Both files define it, and there is one.
template <int N>
__device__ __noinline__ int count_calls()
{
    static int calls;
    return calls += N;
}
