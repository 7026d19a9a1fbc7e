// A wrong SGEMM. It takes only whole tiles along k.
__global__ void sgemm_kernel(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float a_tile[16][16], b_tile[16][16];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int tile = 0; tile < k / 16; tile++) {
        a_tile[y][x] = row < m ? a[row * k + tile * 16 + x] : 0;
        b_tile[y][x] = col < n ? b[(tile * 16 + y) * n + col] : 0;
        __syncthreads();
        for (int d = 0; d < 16; d++)
            sum += a_tile[y][d] * b_tile[d][x];
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

void sgemm(const float *a, const float *b, float *c, int m, int n, int k)
{
    sgemm_kernel<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
}
