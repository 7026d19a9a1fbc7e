// A wrong merge. It compares by subtracting, which overflows when two keys lie far apart.
__global__ void merge_kernel(const int *own, const int *other, int *out, int size, int other_size,
                             int tie)
{
    int i = blockIdx.x * 256 + threadIdx.x, low = 0, high = other_size;
    if (i >= size)
        return;
    while (low < high) {
        int middle = (low + high) / 2;
        if (int(unsigned(other[middle]) - unsigned(own[i])) < tie)
            low = middle + 1;
        else
            high = middle;
    }
    out[i + low] = own[i];
}

void merge_sorted(const int *a, const int *b, int *out, int m, int n)
{
    merge_kernel<<<(m + 255) / 256, 256>>>(a, b, out, m, n, 0);
    merge_kernel<<<(n + 255) / 256, 256>>>(b, a, out, n, m, 1);
}
