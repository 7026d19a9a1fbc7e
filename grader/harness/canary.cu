// The canary, a program that is known to be right: see judge/canary.h. It is a solution in either
// call style, whose output is a run of 42s. Started with no argument, it only tries the GPU.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

// This may be the assignment's own, so nothing in it is relied on.
#include "../tester/utils.h"

#define CANARY_CHECK(call)                                                                         \
    do {                                                                                           \
        cudaError_t status = (call);                                                               \
        if (status != cudaSuccess) {                                                               \
            fprintf(stderr, "CUDA error in %s: %s\n", #call, cudaGetErrorString(status));          \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

__global__ void mark(int *word)
{
    *word = 42;
}

int canary()
{
    puts("The canary has started.");
    // Also asks for what grading needs: room on the device, and pinned memory.
    int *room;
    std::vector<int> pinned(1 << 16);
    CANARY_CHECK(cudaMalloc(&room, size_t{512} << 20));
    CANARY_CHECK(cudaHostRegister(pinned.data(), pinned.size() * sizeof(int), 0));
    mark<<<1, 1>>>(room);
    CANARY_CHECK(cudaGetLastError());
    CANARY_CHECK(cudaMemcpy(pinned.data(), room, sizeof(int), cudaMemcpyDeviceToHost));
    CANARY_CHECK(cudaHostUnregister(pinned.data()));
#ifdef CUGRADE_EMULATOR
    // The emulator lacks this, so the canary links only if stubs.sh works.
    if (pinned[0] != 42)
        cudaIpcCloseMemHandle(room);
#endif
    return pinned[0];
}

// The input starts with the size that the output is to have.
int main(int argc, char **argv)
{
    std::vector<char> piece(1 << 16, static_cast<char>(canary()));
    if (argc < 2)
        return piece[0] != 42;
    uint64_t left = 0;
    FILE *input = fopen(argv[1], "rb"), *output = fopen("output", "wb");
    bool works = input && output && fread(&left, sizeof left, 1, input) == 1;
    for (size_t bytes; works && (bytes = std::min<uint64_t>(left, piece.size())); left -= bytes)
        works = fwrite(piece.data(), 1, bytes, output) == bytes;
    if (works && fclose(output) == 0)
        return 0;
    perror("cannot read the input and write the output");
    return 1;
}
