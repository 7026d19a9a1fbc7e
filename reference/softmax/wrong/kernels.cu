// A wrong softmax. Its running maximum starts at 0, so a row far below that becomes 0 / 0.
__global__ void softmax_kernel(const float *x, float *y, int rows, int cols)
{
    int row = blockIdx.x * 32 + threadIdx.x;
    if (row >= rows)
        return;
    float most = 0, sum = 0;
    for (int i = row * cols; i < (row + 1) * cols; i++) {
        float higher = fmaxf(most, x[i]);
        sum = sum * expf(most - higher) + expf(x[i] - higher);
        most = higher;
    }
    for (int i = row * cols; i < (row + 1) * cols; i++)
        y[i] = expf(x[i] - most) / sum;
}

void softmax(const float *x, float *y, int rows, int cols)
{
    softmax_kernel<<<(rows + 31) / 32, 32>>>(x, y, rows, cols);
}
