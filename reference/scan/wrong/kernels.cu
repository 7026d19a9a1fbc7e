// A wrong scan. The blocks' sums are scanned in blocks too, but those are never joined, so it is
// right only up to 65,536 elements.
__global__ void scan_kernel(const int *x, int *y, int *sums, int n)
{
    __shared__ int partial[256];
    int i = blockIdx.x * 256 + threadIdx.x, own = i < n ? x[i] : 0, through = own;
    for (int stride = 1; stride < 256; stride *= 2) {
        partial[threadIdx.x] = through;
        __syncthreads();
        if (threadIdx.x >= stride)
            through += partial[threadIdx.x - stride];
        __syncthreads();
    }
    if (i < n)
        y[i] = through - own;
    if (sums && threadIdx.x == 255)
        sums[blockIdx.x] = through;
}

__global__ void scan_add_kernel(int *y, const int *sums, int n)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n)
        y[i] += sums[blockIdx.x];
}

void exclusive_scan(const int *x, int *y, int n)
{
    int blocks = (n + 255) / 256, *sums;
    cudaMalloc(&sums, blocks * sizeof(int));
    scan_kernel<<<blocks, 256>>>(x, y, sums, n);
    scan_kernel<<<(blocks + 255) / 256, 256>>>(sums, sums, nullptr, blocks);
    scan_add_kernel<<<blocks, 256>>>(y, sums, n);
    cudaFree(sums);
}
