// Does 5% more work: further threads work out the first elements again.
__global__ void advance_more(const unsigned *in, unsigned *out, unsigned *count, int n, int steps,
                             int threads)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, own = i < n ? i : i - n;
    if (i < threads)
        out[own] = advanced(in[own], steps);
    if (i == 0)
        *count += steps;
}

void leap(const unsigned *in, unsigned *out, unsigned *count, int n, int steps)
{
    int threads = n + n / 20;
    advance_more<<<(threads + 255) / 256, 256>>>(in, out, count, n, steps, threads);
}
