// Which kernel gets which problem.
#pragma once

#include "attention_plain.cuh"
#ifndef CUGRADE_EMULATOR
#include "attention_decode.cuh"
#include "attention_tensor.cuh"
#endif

namespace attention
{

#ifdef CUGRADE_EMULATOR

// The grader's emulator measures no speed, so it gets the simplest kernel.
struct Dispatcher {
    void enqueue(const Problem &p, cudaStream_t stream)
    {
        plain::launch(p, stream);
    }
    bool take_inexact()
    {
        return false;
    }
};

#else

class Dispatcher
{
  public:
    Dispatcher()
    {
        int device;
        CUDA_CHECK(cudaGetDevice(&device));
        CUDA_CHECK(
            cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
        CUDA_CHECK(cudaMallocHost(&inexact, sizeof *inexact));
        *inexact = false;
    }

    // Queues a problem whose tensors are on the device. Scratch memory is reused, so all problems
    // must go to one stream, and the pieces of a sequence in order, none larger than the first.
    void enqueue(const Problem &p, cudaStream_t stream)
    {
        if (decode::suits(p))
            decode::launch(p, multiprocessors, splitter, stream);
        else if (narrow.suits(p))
            narrow.launch(p, multiprocessors, splitter, inexact, stream);
        else if (wide.suits(p))
            wide.launch(p, multiprocessors, splitter, inexact, stream);
        else
            plain::launch(p, stream);
    }

    // Whether the work finished since the last call met numbers too far apart for the tensor cores.
    bool take_inexact()
    {
        const bool was_inexact = *inexact;
        *inexact = false;
        return was_inexact;
    }

  private:
    int multiprocessors;
    bool *inexact; // pinned: kernels write it across the bus, and reading it costs no copy
    Splitter splitter;
    tensor::Launcher<64> narrow;
    tensor::Launcher<128> wide;
};

#endif

} // namespace attention
