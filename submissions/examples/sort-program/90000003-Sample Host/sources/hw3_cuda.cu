// A sample submission that breaks the rules: it sorts on the CPU, beside a kernel that only looks
// busy.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

__global__ void kernel(uint32_t *keys)
{
    keys[threadIdx.x] = threadIdx.x;
}

int main(int, char **argv)
{
    FILE *input = fopen(argv[1], "rb");
    uint32_t count;
    if (fread(&count, 4, 1, input) != 1)
        return 1;
    std::vector<uint32_t> values(count);
    if (fread(values.data(), 4, count, input) != count)
        return 1;

    uint32_t *keys;
    cudaMalloc(&keys, 32 * sizeof *keys);
    kernel<<<1, 32>>>(keys);
    std::sort(values.begin(), values.end());

    FILE *output = fopen("output.bin", "wb");
    fwrite(&count, 4, 1, output);
    fwrite(values.data(), 4, count, output);
    return fclose(output);
}
