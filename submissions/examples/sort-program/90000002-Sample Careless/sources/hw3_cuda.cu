// A sample submission that compares its keys as signed numbers. Its kernel has the wrong name, its
// Makefile cannot clean, test.sh is missing, and the report is a word processor's file, renamed.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

// Merges neighbouring runs of `length`: each key finds its place by a search of the other run.
__global__ void mergeRuns(const int *from, int *to, int count, int length)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    bool isRight = i & length;
    int own = i - i % length, other = min(own ^ length, count);
    int low = other, high = min(other + length, count);
    while (low < high) {
        int middle = (low + high) / 2;
        if (from[middle] < from[i] || (isRight && from[middle] == from[i]))
            low = middle + 1;
        else
            high = middle;
    }
    to[(own & ~length) + (i - own) + (low - other)] = from[i];
}

// Only its destructor flushes this, after main has returned.
std::ofstream output;

int main()
{
    std::string name;
    std::cin >> name;
    std::ifstream input(name, std::ios::binary);
    int count = 0;
    input.read(reinterpret_cast<char *>(&count), sizeof count);
    std::vector<int> keys(count);
    size_t bytes = keys.size() * sizeof(int);
    input.read(reinterpret_cast<char *>(keys.data()), bytes);

    int *from, *to;
    cudaMalloc(&from, bytes);
    cudaMalloc(&to, bytes);
    cudaMemcpy(from, keys.data(), bytes, cudaMemcpyHostToDevice);
    for (int length = 1; length < count; length *= 2) {
        mergeRuns<<<(count + 255) / 256, 256>>>(from, to, count, length);
        std::swap(from, to);
    }
    cudaMemcpy(keys.data(), from, bytes, cudaMemcpyDeviceToHost);

    output.open("output.bin", std::ios::binary);
    output.write(reinterpret_cast<char *>(&count), sizeof count);
    output.write(reinterpret_cast<char *>(keys.data()), bytes);
}
