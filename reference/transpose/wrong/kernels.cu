// A wrong transpose. The grid's sides are swapped, which goes unnoticed on a square matrix.
__global__ void transpose_kernel(const float *in, float *out, int rows, int cols)
{
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row < rows && col < cols)
        out[col * rows + row] = in[row * cols + col];
}

void transpose(const float *in, float *out, int rows, int cols)
{
    transpose_kernel<<<dim3((rows + 15) / 16, (cols + 15) / 16), dim3(16, 16)>>>(in, out, rows,
                                                                                 cols);
}
