// The staff's vectorAdd. The kernel moves 12 bytes an element at the speed of device memory, and
// the copies move the same 12 over a bus that is some eighty times slower. So only they matter: the
// vectors go in pieces on two streams, and one piece comes back while the next goes out.
#include <algorithm>
#include <vector>

#include "../tester/utils.h"

constexpr size_t THREADS = 256, PIECE = 1 << 21;

__global__ void add(float *sums, const float *b, size_t count)
{
    size_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        sums[i] += b[i];
}

void vectorAdd(const std::vector<float> &h_a, const std::vector<float> &h_b,
               std::vector<float> &h_c)
{
    static cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        if (!stream)
            CUDA_CHECK(cudaStreamCreate(&stream));

    // Each stream has room for a piece of A, which becomes C, and a piece of B.
    size_t room = std::min(PIECE, h_a.size());
    float *buffers;
    CUDA_CHECK(cudaMalloc(&buffers, 4 * room * sizeof(float)));
    for (size_t at = 0, turn = 0; at < h_a.size(); at += room, turn ^= 1) {
        size_t count = std::min(room, h_a.size() - at), bytes = count * sizeof(float);
        float *sums = buffers + 2 * turn * room, *b = sums + room;
        cudaStream_t stream = streams[turn];
        CUDA_CHECK(cudaMemcpyAsync(sums, &h_a[at], bytes, cudaMemcpyHostToDevice, stream));
        CUDA_CHECK(cudaMemcpyAsync(b, &h_b[at], bytes, cudaMemcpyHostToDevice, stream));
        add<<<(count + THREADS - 1) / THREADS, THREADS, 0, stream>>>(sums, b, count);
        CUDA_CHECK(cudaMemcpyAsync(&h_c[at], sums, bytes, cudaMemcpyDeviceToHost, stream));
    }
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaFree(buffers));
}
