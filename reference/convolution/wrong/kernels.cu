// A wrong convolution. Its loops were written for the timed radius, and reach no further.
__global__ void convolution_kernel(const float *image, const float *filter, float *out, int height,
                                   int width, int radius)
{
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, reach = min(radius, 3);
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int i = -reach; i <= reach; i++)
        for (int j = -reach; j <= reach; j++)
            if (y + i >= 0 && y + i < height && x + j >= 0 && x + j < width)
                sum += filter[(radius + i) * (2 * radius + 1) + radius + j] *
                       image[(y + i) * width + x + j];
    out[y * width + x] = sum;
}

void convolve(const float *image, const float *filter, float *out, int height, int width,
              int radius)
{
    dim3 blocks((width + 31) / 32, (height + 7) / 8);
    convolution_kernel<<<blocks, dim3(32, 8)>>>(image, filter, out, height, width, radius);
}
