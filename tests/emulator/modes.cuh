// A test program is a set of modes, of which its argument picks one.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Mode {
    const char *name;
    void (*run)();
    Mode *next;
    static inline Mode *all;
    Mode(const char *name, void (*run)()) : name(name), run(run), next(all)
    {
        all = this;
    }
};

#define MODE(name)                                                                                 \
    static void run_##name();                                                                      \
    static Mode mode_##name(#name, run_##name);                                                    \
    static void run_##name()

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0 : (printf("line %d: not so: %s\n", __LINE__, #condition), exit(1)))

// Prints what a call returns.
#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

template <typename T = int>
T *zeroed(size_t count)
{
    T *values;
    EXPECT(!cudaMallocManaged(&values, count * sizeof(T)));
    return static_cast<T *>(memset(values, 0, count * sizeof(T)));
}

inline void finish()
{
    EXPECT(!cudaGetLastError() && !cudaDeviceSynchronize());
}

// Without an argument, lists the modes.
int main(int argc, char **argv)
{
    for (Mode *mode = Mode::all; mode; mode = mode->next) {
        if (argc < 2)
            puts(mode->name);
        else if (!strcmp(argv[1], mode->name))
            return mode->run(), 0;
    }
    return argc > 1;
}
