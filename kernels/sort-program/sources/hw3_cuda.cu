// Your program. README.md has the full assignment; `make selfcheck` builds and tests it.
//
// Change whatever you like, but keep a __global__ function named `kernel`.
#include <cstdint>
#include <cstdio>

static uint32_t values[100000000];

__global__ void kernel(uint32_t *keys, uint32_t count)
{
    // TODO: one step of your sort, or all of it.
}

static void sort(uint32_t *keys, uint32_t count)
{
    // TODO: copy the keys to the device, sort them there, and copy them back.
}

int main(int argc, char **argv)
{
    FILE *input = argc == 2 ? fopen(argv[1], "rb") : nullptr;
    uint32_t count;
    if (!input || fread(&count, sizeof count, 1, input) != 1 ||
        count > sizeof values / sizeof *values ||
        fread(values, sizeof *values, count, input) != count) {
        fprintf(stderr, "usage: hw3_cuda FILE, where FILE holds a length and that many values\n");
        return 1;
    }

    sort(values, count);

    FILE *output = fopen("output.bin", "wb");
    if (!output || fwrite(&count, sizeof count, 1, output) != 1 ||
        fwrite(values, sizeof *values, count, output) != count || fclose(output)) {
        perror("output.bin");
        return 1;
    }
    return 0;
}
