// A solution of `twice` that does as a test tells it. The letters of the file FOLDER/script-N say
// what becomes of the calls with N elements, in whichever process. The last letter goes on.
//
//   .  right      w  wrong          p  wrong, as are all later calls in the process
//   h  hangs      n  takes 2.1 s    f  right, but frees its memory twice
//   c  crashes    s  stalls for 0.1 s
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

__global__ void double_each(int *values)
{
    values[threadIdx.x] *= 2;
}

// Also adds a byte to FOLDER/calls-N.
static char next_letter(int n)
{
    std::string script = ".";
    std::ifstream(FOLDER "/script-" + std::to_string(n)) >> script;
    std::ofstream calls(FOLDER "/calls-" + std::to_string(n), std::ios::app | std::ios::ate);
    size_t made = calls.tellp();
    calls << '.';
    return script[std::min(made, script.size() - 1)];
}

void twice(const int *in, int *out, int n)
{
    static bool is_spoilt;
    char letter = next_letter(n);
    // Timed calls are so long that they get one sample a round.
    usleep(letter == 'h' ? 20000000 : letter == 'n' ? 2100000 : n == 64 ? 20000 : 0);
    if (letter == 's')
        usleep(100000);
    if (letter == 'c')
        abort();
    is_spoilt |= letter == 'p';
    if (letter == 'w' || is_spoilt)
        return;
    int *values;
    cudaMalloc(&values, n * sizeof(int));
    cudaMemcpy(values, in, n * sizeof(int), cudaMemcpyHostToDevice);
    double_each<<<1, n>>>(values);
    cudaMemcpy(out, values, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(values);
    if (letter == 'f' && cudaFree(values) == cudaSuccess)
        out[0] = -1;
}
