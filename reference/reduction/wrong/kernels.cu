// A wrong reduction. It has two levels of 256, so it adds up only the first 65,536 elements.
template <typename T>
__global__ void reduction_kernel(const T *x, T *sums, int n)
{
    __shared__ T partial[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    partial[threadIdx.x] = i < n ? x[i] : 0;
    for (int stride = 128; stride > 0; stride /= 2) {
        __syncthreads();
        if (threadIdx.x < stride)
            partial[threadIdx.x] += partial[threadIdx.x + stride];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = partial[0];
}

template <typename T>
void reduce_sum(const T *x, T *sum, int n)
{
    int blocks = (n + 255) / 256;
    T *sums;
    cudaMalloc(&sums, blocks * sizeof(T));
    reduction_kernel<<<blocks, 256>>>(x, sums, n);
    reduction_kernel<<<1, 256>>>(sums, sum, blocks);
    cudaFree(sums);
}

template void reduce_sum<int>(const int *, int *, int);
template void reduce_sum<float>(const float *, float *, int);
