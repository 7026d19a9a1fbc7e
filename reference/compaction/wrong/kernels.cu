// A wrong compaction. It drops only zeros, and so keeps negative numbers.
__global__ void compaction_count_kernel(const int *x, int *counts, int n, int chunk)
{
    int thread = blockIdx.x * 64 + threadIdx.x, count = 0;
    for (int i = thread * chunk; i < min((thread + 1) * chunk, n); i++)
        count += x[i] != 0;
    counts[thread] = count;
}

__global__ void compaction_copy_kernel(const int *x, const int *counts, int *kept, int *count,
                                       int n, int chunk)
{
    int thread = blockIdx.x * 64 + threadIdx.x, place = 0;
    for (int before = 0; before < thread; before++)
        place += counts[before];
    for (int i = thread * chunk; i < min((thread + 1) * chunk, n); i++)
        if (x[i] != 0)
            kept[place++] = x[i];
    if (thread == gridDim.x * 64 - 1)
        *count = place;
}

void keep_positive(const int *x, int *kept, int *count, int n)
{
    int *counts, chunk = n / 1024 + 1;
    cudaMalloc(&counts, 1024 * sizeof(int));
    compaction_count_kernel<<<16, 64>>>(x, counts, n, chunk);
    compaction_copy_kernel<<<16, 64>>>(x, counts, kept, count, n, chunk);
    cudaFree(counts);
}
