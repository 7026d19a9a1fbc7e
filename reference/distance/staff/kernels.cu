// The staff's pointDistances: a thread for each pair. A pair costs 28 bytes over the bus and nine
// operations, so the kernel is a few per cent of the call.
#include <vector>

#include "../tester/utils.h"

constexpr size_t THREADS = 256;

// A warp's three loads of x, y and z cover the same 384 bytes, so the cache wastes none of them.
__global__ void measure(const float3 *a, const float3 *b, float *distances, size_t count)
{
    size_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= count)
        return;
    float x = a[i].x - b[i].x, y = a[i].y - b[i].y, z = a[i].z - b[i].z;
    distances[i] = sqrtf(x * x + y * y + z * z);
}

void pointDistances(const std::vector<float3> &h_a, const std::vector<float3> &h_b,
                    std::vector<float> &h_distances)
{
    size_t count = h_a.size(), bytes = count * sizeof(float3);
    float3 *a;
    CUDA_CHECK(cudaMalloc(&a, 2 * bytes + count * sizeof(float)));
    float3 *b = a + count;
    auto *distances = reinterpret_cast<float *>(b + count);
    CUDA_CHECK(cudaMemcpyAsync(a, h_a.data(), bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpyAsync(b, h_b.data(), bytes, cudaMemcpyHostToDevice));
    measure<<<(count + THREADS - 1) / THREADS, THREADS>>>(a, b, distances, count);
    CUDA_CHECK(
        cudaMemcpy(h_distances.data(), distances, count * sizeof(float), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(a));
}
