// Ten kernels of the textbooks, whose memory traffic can be worked out on paper. textbook.txt does
// that, and the tests compare it with the emulator's counts and with Nsight Compute's.
#include <cuda_runtime.h>

constexpr int N = 8192, SIDE = 128, TILE = 32, RANK = 64, PATCH = 16, BLOCK = 256;

struct particle {
    float x, y, z;
};

__global__ void add(float *sum, const float *a, const float *b)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    sum[i] = a[i] + b[i];
}

__global__ void stencil(float *out, const float *in)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + in[i + 1] + in[i + 2];
}

__global__ void pick_field(float *out, const particle *in)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i].x;
}

__global__ void transpose_naive(float *out, const float *in)
{
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    out[x * SIDE + y] = in[y * SIDE + x];
}

template <int PADDING>
__device__ void transpose_through_tile(float *out, const float *in)
{
    __shared__ float tile[TILE][TILE + PADDING];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[y][x] = in[(top + y) * SIDE + left + x];
    __syncthreads();
    out[(left + y) * SIDE + top + x] = tile[x][y];
}

__global__ void transpose_tiled(float *out, const float *in)
{
    transpose_through_tile<0>(out, in);
}

__global__ void transpose_padded(float *out, const float *in)
{
    transpose_through_tile<1>(out, in);
}

__global__ void reduce_strided(float *out, const float *in)
{
    __shared__ float sums[BLOCK];
    sums[threadIdx.x] = in[blockIdx.x * BLOCK + threadIdx.x];
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        unsigned i = 2 * step * threadIdx.x;
        if (i < blockDim.x)
            sums[i] += sums[i + step];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

__global__ void multiply_naive(float *c, const float *a, const float *b)
{
    int row = blockIdx.y * PATCH + threadIdx.y, column = blockIdx.x * PATCH + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < RANK; k++)
        sum += a[row * RANK + k] * b[k * RANK + column];
    c[row * RANK + column] = sum;
}

__global__ void multiply_tiled(float *c, const float *a, const float *b)
{
    __shared__ float left[PATCH][PATCH], right[PATCH][PATCH];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * PATCH + y, column = blockIdx.x * PATCH + x;
    float sum = 0;
    for (int start = 0; start < RANK; start += PATCH) {
        left[y][x] = a[row * RANK + start + x];
        right[y][x] = b[(start + y) * RANK + column];
        __syncthreads();
        for (int k = 0; k < PATCH; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * RANK + column] = sum;
}

// The first stage of a radix-2 transform of complex numbers, which are 8 bytes wide.
__global__ void butterfly(float2 *out, const float2 *in)
{
    __shared__ float2 points[2 * BLOCK];
    int t = threadIdx.x, first = blockIdx.x * 2 * BLOCK;
    points[t] = in[first + t];
    points[t + BLOCK] = in[first + t + BLOCK];
    __syncthreads();
    float2 a = points[2 * t], b = points[(2 * t + blockDim.y) % (2 * BLOCK)];
    out[first + t] = {a.x + b.x, a.y + b.y};
    out[first + t + BLOCK] = {a.x - b.x, a.y - b.y};
}

int main()
{
    float *in, *out;
    cudaMalloc(&in, 3 * N * sizeof(float));
    cudaMalloc(&out, 3 * N * sizeof(float));
    cudaMemset(in, 0, 3 * N * sizeof(float));
    dim3 tiles(SIDE / TILE, SIDE / TILE), tile(TILE, TILE);
    dim3 patches(RANK / PATCH, RANK / PATCH), patch(PATCH, PATCH);
    add<<<N / BLOCK, BLOCK>>>(out, in, in + N);
    stencil<<<N / BLOCK, BLOCK>>>(out, in);
    pick_field<<<N / BLOCK, BLOCK>>>(out, (particle *)in);
    transpose_naive<<<tiles, tile>>>(out, in);
    transpose_tiled<<<tiles, tile>>>(out, in);
    transpose_padded<<<tiles, tile>>>(out, in);
    reduce_strided<<<N / BLOCK, BLOCK>>>(out, in);
    multiply_naive<<<patches, patch>>>(out, in, in + N);
    multiply_tiled<<<patches, patch>>>(out, in, in + N);
    butterfly<<<N / BLOCK / 2, BLOCK>>>((float2 *)out, (float2 *)in);
    cudaFree(in);
    cudaFree(out);
    return cudaDeviceSynchronize() != cudaSuccess;
}
