// A wrong GEMV. It has a thread for each column, and a block has at most 1,024.
__global__ void gemv_kernel(const float *a, const float *x, float *y, int cols)
{
    atomicAdd(&y[blockIdx.x], a[blockIdx.x * cols + threadIdx.x] * x[threadIdx.x]);
}

void gemv(const float *a, const float *x, float *y, int rows, int cols)
{
    cudaMemset(y, 0, rows * sizeof(float));
    int threads = cols < 1024 ? cols : 1024;
    gemv_kernel<<<rows, threads>>>(a, x, y, cols);
}
