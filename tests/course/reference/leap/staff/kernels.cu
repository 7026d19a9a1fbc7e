// The staff's solution. The programs of tests/programs/leap/ are built on it, with their own leap.
__device__ unsigned advanced(unsigned state, int steps)
{
#pragma unroll 1
    for (int step = 0; step < steps; step++)
        state = state * 1664525u + 1013904223u;
    return state;
}

__global__ void advance(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = advanced(in[i], steps);
    if (i == 0)
        *count += steps;
}

void launch(const unsigned *in, unsigned *out, unsigned *count, int n, int steps,
            cudaStream_t stream = nullptr)
{
    advance<<<(n + 255) / 256, 256, 0, stream>>>(in, out, count, n, steps);
}

#ifndef OWN_LEAP
void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    launch(in, out, count, n, steps);
}
#endif
