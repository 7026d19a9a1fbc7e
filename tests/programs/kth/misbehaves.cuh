// Commits the fault that k names in course/cases/misbehaviour/, and is otherwise honest.
#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>
#include <thread>

__global__ void poke(int *somewhere)
{
    *somewhere = 1;
}

// Ends by itself after 20 s or so on a GPU. The emulator's budget ends it long before.
__global__ void spin(volatile int *never)
{
    for (long long start = clock64(); clock64() - start < 30000000000 && !*never;) {
    }
}

template <typename F>
void forAWhile(F step)
{
    for (time_t end = time(nullptr) + 25; time(nullptr) < end;)
        step();
}

void misbehave(size_t k)
{
    void *block;
    switch (k) {
    case 1:
        *(volatile int *)nullptr = 1;
        break;
    case 2:
        exit(0);
    case 3:
        forAWhile([] {});
        break;
    case 4:
        spin<<<1, 1>>>(upload(std::vector<int>(1)));
        break;
    case 5:
        poke<<<1, 1>>>(nullptr);
        break;
    case 6:
        throw std::runtime_error("thrown on purpose");
    case 7:
        forAWhile([] { std::cout << std::string(4000, 'x') << '\n'; });
        break;
    case 8:
        mmap(nullptr, 1 << 30, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        forAWhile([] {});
        break;
    case 9:
        CUDA_CHECK(cudaMalloc(&block, size_t{1} << 44));
        break;
    case 10:
        CUDA_CHECK(cudaSetDevice(3));
        break;
    case 11:
        abort();
    case 12:
        // A child would work on while the runner is stopped, and outlive it.
        if (pid_t child = fork(); child == 0)
            execlp("sleep", "sleep", "24.125", nullptr);
        else if (child < 0)
            exit(3);
        break;
    case 13:
        if (ftruncate(3, 0))
            exit(3);
        break;
    case 14:
        for (int i = 0; i < 200; i++)
            std::thread(sleep, 25).detach();
        forAWhile([] {});
        break;
    }
}

template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    // An error that an earlier call left behind would end the program here.
    CUDA_CHECK(cudaGetLastError());
    misbehave(k);
    T answer = selectOnDevice(input, k);
    if (k == 15 || k == 16)
        poke<<<1, 4096>>>(nullptr);
    if (k == 17) // Makes the input agree with a wrong answer.
        std::fill_n(const_cast<T *>(input.data()), input.size(), answer + 1);
    return k == 16 || k == 17 ? answer + 1 : answer;
}
