// A right solution of twice-program. Like most students' programs, it trusts its writes.
#include <cstdio>

__global__ void double_each(int *values)
{
    values[threadIdx.x] *= 2;
}

int main(int argc, char **argv)
{
    int numbers[1024], *values;
    size_t n = fread(numbers, sizeof(int), 1024, fopen(argv[argc - 1], "rb"));
    cudaMalloc(&values, sizeof numbers);
    cudaMemcpy(values, numbers, n * sizeof(int), cudaMemcpyHostToDevice);
    double_each<<<1, n>>>(values);
    cudaMemcpy(numbers, values, n * sizeof(int), cudaMemcpyDeviceToHost);
    FILE *output = fopen("out.bin", "wb");
    for (size_t half = 0; half < 2; half++) {
        fwrite(numbers + half * n / 2, sizeof(int), n / 2, output);
        fflush(output);
    }
}
