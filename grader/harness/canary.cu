// A program that is known to be right. If it does not compile or does not run, the machine is at
// fault, and a student's failure at that moment proves nothing.
#include "../tester/utils.h"

__global__ void mark(int *word)
{
    *word = 42;
}

int main()
{
    // Also asks for what grading needs: room on the device, and pinned memory.
    int *room;
    std::vector<int> pinned(1 << 16);
    CUDA_CHECK(cudaMalloc(&room, size_t{512} << 20));
    CUDA_CHECK(cudaHostRegister(pinned.data(), pinned.size() * sizeof(int), 0));
    mark<<<1, 1>>>(room);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(pinned.data(), room, sizeof(int), cudaMemcpyDeviceToHost));
    return pinned[0] != 42;
}
