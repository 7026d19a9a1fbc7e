// A wrong radix sort. It takes the keys for unsigned, so the negative ones come last.
__global__ void radix_count_kernel(const int *in, int *places, int n, int shift)
{
    int threads = gridDim.x * 32, thread = blockIdx.x * 32 + threadIdx.x, chunk = n / threads + 1;
    for (int digit = 0; digit < 16; digit++)
        places[digit * threads + thread] = 0;
    for (int i = thread * chunk; i < min((thread + 1) * chunk, n); i++)
        places[(in[i] >> shift & 15) * threads + thread]++;
}

__global__ void radix_scan_kernel(int *places, int size)
{
    for (int i = 0, sum = 0; i < size; i++) {
        int count = places[i];
        places[i] = sum;
        sum += count;
    }
}

__global__ void radix_scatter_kernel(const int *in, int *out, int *places, int n, int shift)
{
    int threads = gridDim.x * 32, thread = blockIdx.x * 32 + threadIdx.x, chunk = n / threads + 1;
    for (int i = thread * chunk; i < min((thread + 1) * chunk, n); i++)
        out[places[(in[i] >> shift & 15) * threads + thread]++] = in[i];
}

void radix_sort(const int *keys, int *sorted, int n)
{
    int blocks = n < 1 << 20 ? 2 : 128, *spare, *places;
    cudaMalloc(&spare, n * sizeof(int));
    cudaMalloc(&places, 16 * 32 * blocks * sizeof(int));
    for (int shift = 0; shift < 32; shift += 4) {
        int *out = shift % 8 ? sorted : spare;
        radix_count_kernel<<<blocks, 32>>>(keys, places, n, shift);
        radix_scan_kernel<<<1, 1>>>(places, 16 * 32 * blocks);
        radix_scatter_kernel<<<blocks, 32>>>(keys, out, places, n, shift);
        keys = out;
    }
    cudaFree(spare);
    cudaFree(places);
}
