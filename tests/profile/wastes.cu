// Each kernel is slow in one way. The argument says which to run. A comment that starts with `at`
// marks the line that the advice must name.
#include <string>
#include <vector>

constexpr int THREADS = 256, BLOCKS = 512, N = THREADS * BLOCKS;

__device__ int place()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void plain(float *data)
{
    data[place()] *= 2;
}

__global__ void strided(float *data)
{
    data[threadIdx.x * BLOCKS + blockIdx.x] *= 2; // at strided
}

__global__ void rereading(float *data)
{
    float sum = 0;
    for (int i = 0; i < 32; i++)
        sum += data[N + threadIdx.x % 32 + 32 * i]; // at rereading
    data[place()] = sum;
}

__global__ void conflicting(float *data)
{
    __shared__ float tile[THREADS * 32];
    tile[threadIdx.x * 32] = data[place()]; // at conflicting
    __syncthreads();
    data[place()] = tile[0];
}

__global__ void diverging(float *data, int rounds)
{
    float x = data[place()];
    if (threadIdx.x % 32 == 0) // at diverging
        for (int i = 0; i < rounds; i++)
            x = x * x + 0.25f;
    data[place()] = x;
}

__global__ void contending(float *data)
{
    atomicAdd(data + N, data[place()]); // at contending
}

__global__ void indexing(float *data, int index)
{
    float own[16] = {}; // at indexing
    own[(index + threadIdx.x) % 16] = 1;
    data[place()] = own[index];
}

__global__ void hoarding(float *data)
{
    extern __shared__ float room[];
    room[threadIdx.x] = data[place()];
    __syncthreads();
    data[place()] = room[threadIdx.x ^ 1];
}

__global__ void several(float *data)
{
    __shared__ float tile[THREADS * 16];
    tile[threadIdx.x * 16] = data[threadIdx.x * BLOCKS + blockIdx.x];
    __syncthreads();
    if (threadIdx.x % 16 == 0)
        atomicAdd(data + N, tile[0]);
}

int main(int, char **argv)
{
    std::string mode = argv[1];
    std::vector<float> host(2 * N);
    float *data;
    cudaMalloc(&data, 2 * N * sizeof(float));
    cudaMemcpy(data, host.data(), 2 * N * sizeof(float), cudaMemcpyHostToDevice);
    if (mode == "plain")
        plain<<<BLOCKS, THREADS>>>(data);
    if (mode == "strided")
        strided<<<BLOCKS, THREADS>>>(data);
    if (mode == "rereading")
        rereading<<<BLOCKS, THREADS>>>(data);
    if (mode == "conflicting")
        conflicting<<<BLOCKS, THREADS>>>(data);
    if (mode == "diverging")
        diverging<<<BLOCKS, THREADS>>>(data, 100);
    if (mode == "contending")
        contending<<<BLOCKS, THREADS>>>(data);
    if (mode == "indexing")
        indexing<<<BLOCKS, THREADS>>>(data, 3);
    if (mode == "hoarding")
        hoarding<<<BLOCKS, 64, 48 << 10>>>(data);
    if (mode == "several")
        several<<<BLOCKS, THREADS>>>(data);
    if (mode == "lonely")
        plain<<<1, THREADS>>>(data);
    if (mode == "ragged")
        plain<<<N / 40, 40>>>(data);
    for (int i = 0; mode == "launching" && i < 100; i++)
        plain<<<1, THREADS>>>(data);
    for (int i = 0; mode == "copying" && i < 50; i++) {
        plain<<<1, THREADS>>>(data);
        cudaMemcpy2D(host.data(), 8, data, 16, 8, 3, cudaMemcpyDeviceToHost);
    }
    return cudaFree(data);
}
