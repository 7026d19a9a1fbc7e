// A wrong SpMV. A warp takes a row and each lane one entry, so rows end after 32.
__global__ void spmv_kernel(const int *row_start, const int *columns, const float *values,
                            const float *x, float *y)
{
    int row = blockIdx.x, i = row_start[row] + threadIdx.x;
    float sum = i < row_start[row + 1] ? values[i] * x[columns[i]] : 0;
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x == 0)
        y[row] = sum;
}

void spmv(const int *row_start, const int *columns, const float *values, const float *x, float *y,
          int rows, int cols, int entries)
{
    spmv_kernel<<<rows, 32>>>(row_start, columns, values, x, y);
}
