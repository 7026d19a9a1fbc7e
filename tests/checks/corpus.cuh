// Small programs for the emulator's checks, many to a binary. `corpus NAME...` runs some, and
// `corpus` lists them.
//
// A wrong program has one mistake. Its report must be of the given rule, hold the given words, and
// name each line whose comment has the program's name. A right one checks its own results.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

struct Program {
    const char *name, *rule, *words;
    void (*run)();
};

inline std::vector<Program> programs;

#define PROGRAM(name, rule, words)                                                                 \
    static void name();                                                                            \
    static const bool name##_is_listed = (programs.push_back({#name, rule, words, name}), true);   \
    static void name()
#define WRONG(name, rule, words) PROGRAM(name, #rule, words)
#define RIGHT(name) PROGRAM(name, "right", "")

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0 : (printf("line %d: not %s\n", __LINE__, #condition), exit(3)))

// Device memory that holds first, first + step, and so on, and is copied back when it is freed.
template <class T = int>
struct Array {
    explicit Array(size_t count, T first = 0, T step = 0) : values(count)
    {
        for (size_t i = 0; i < count; i++)
            values[i] = first + T(i) * step;
        cudaMalloc(&device, count * sizeof(T));
        cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    }

    ~Array()
    {
        at(0);
        cudaFree(device);
    }

    T at(size_t index)
    {
        cudaMemcpy(values.data(), device, values.size() * sizeof(T), cudaMemcpyDeviceToHost);
        return values[index];
    }

    operator T *()
    {
        return device;
    }

    T *device;
    std::vector<T> values;
};

__device__ inline int global_thread()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

int main(int count, char **names)
{
    for (const Program &program : programs) {
        if (count == 1)
            printf("%s %s %s\n", program.name, program.rule, program.words);
        for (int i = 1; i < count; i++) {
            if (strcmp(names[i], program.name) != 0)
                continue;
            if (count > 2)
                printf("program %s\n", program.name), fflush(stdout);
            program.run();
            EXPECT(cudaDeviceSynchronize() == cudaSuccess);
        }
    }
}
