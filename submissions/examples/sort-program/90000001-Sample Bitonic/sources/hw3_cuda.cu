// A sample submission: a bitonic sort, with a launch for each step of the network.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

static uint32_t values[100000000];

// Orders each key with its partner. Runs of `length` go up and down in turn.
__global__ void kernel(uint32_t *keys, unsigned pairs, unsigned length, unsigned distance)
{
    unsigned pair = blockIdx.x * blockDim.x + threadIdx.x;
    if (pair >= pairs)
        return;
    unsigned low = 2 * pair - (pair & (distance - 1)), high = low + distance;
    uint32_t a = keys[low], b = keys[high];
    if ((a > b) == !(low & length)) {
        keys[low] = b;
        keys[high] = a;
    }
}

int main(int, char **argv)
{
    FILE *input = fopen(argv[1], "rb");
    uint32_t count;
    if (fread(&count, 4, 1, input) != 1 || fread(values, 4, count, input) != count)
        return 1;

    // The network needs a power of two. The padding is the largest value, so it stays at the end.
    unsigned padded = 2;
    while (padded < count)
        padded *= 2;
    uint32_t *keys;
    cudaMalloc(&keys, padded * sizeof *keys);
    cudaMemset(keys, 0xFF, padded * sizeof *keys);
    cudaMemcpy(keys, values, count * sizeof *keys, cudaMemcpyHostToDevice);
    for (unsigned length = 2; length <= padded; length *= 2)
        for (unsigned distance = length / 2; distance; distance /= 2)
            kernel<<<(padded / 2 + 255) / 256, 256>>>(keys, padded / 2, length, distance);
    cudaMemcpy(values, keys, count * sizeof *keys, cudaMemcpyDeviceToHost);
    cudaFree(keys);
    cudaDeviceReset();

    FILE *output = fopen("output.bin", "wb");
    fwrite(&count, 4, 1, output);
    fwrite(values, 4, count, output);
    exit(0);
}
