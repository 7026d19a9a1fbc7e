// A sample submission: the textbook answer to each lab, with a thread for each element.
#include <cstdint>
#include <vector>

#include "../tester/utils.h"

// A vector on the device, which frees itself.
template <typename T>
struct Device {
    T *data;
    size_t count;

    explicit Device(size_t count) : count(count)
    {
        CUDA_CHECK(cudaMalloc(&data, count * sizeof(T)));
    }
    explicit Device(const std::vector<T> &host) : Device(host.size())
    {
        CUDA_CHECK(cudaMemcpy(data, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    ~Device()
    {
        cudaFree(data);
    }
    void copyTo(std::vector<T> &host) const
    {
        CUDA_CHECK(cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
    }
    unsigned blocks() const
    {
        return (count + 255) / 256;
    }
};

__global__ void primesKernel(uint64_t first, uint8_t *is_prime, size_t count)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    uint64_t number = first + 2 * i;
    bool prime = number > 1;
    for (uint64_t divisor = 3; prime && divisor * divisor <= number; divisor += 2)
        prime = number % divisor != 0;
    is_prime[i] = prime;
}

__global__ void addKernel(const float *a, const float *b, float *c, size_t count)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        c[i] = a[i] + b[i];
}

__global__ void distanceKernel(const float3 *a, const float3 *b, float *distances, size_t count)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        distances[i] = norm3df(a[i].x - b[i].x, a[i].y - b[i].y, a[i].z - b[i].z);
}

__global__ void addModKernel(const int *a, int *b, size_t count, int repeats)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int step = a[i], value = b[i];
    while (repeats--)
        value = (value + step) % 100;
    b[i] = value;
}

void testPrimes(uint64_t first, uint64_t, std::vector<uint8_t> &h_is_prime)
{
    Device<uint8_t> is_prime(h_is_prime.size());
    primesKernel<<<is_prime.blocks(), 256>>>(first | 1, is_prime.data, is_prime.count);
    is_prime.copyTo(h_is_prime);
}

void vectorAdd(const std::vector<float> &h_a, const std::vector<float> &h_b,
               std::vector<float> &h_c)
{
    Device<float> a(h_a), b(h_b), c(h_c.size());
    addKernel<<<c.blocks(), 256>>>(a.data, b.data, c.data, c.count);
    c.copyTo(h_c);
}

void pointDistances(const std::vector<float3> &h_a, const std::vector<float3> &h_b,
                    std::vector<float> &h_distances)
{
    Device<float3> a(h_a), b(h_b);
    Device<float> distances(h_distances.size());
    distanceKernel<<<a.blocks(), 256>>>(a.data, b.data, distances.data, a.count);
    distances.copyTo(h_distances);
}

void addMod(const std::vector<int> &h_a, const std::vector<int> &h_b, std::vector<int> &h_result,
            int repeats)
{
    Device<int> a(h_a), b(h_b);
    addModKernel<<<b.blocks(), 256>>>(a.data, b.data, b.count, repeats);
    b.copyTo(h_result);
}
