// Tensors in half. The call is bound by the bus, so what half gains is copies of half the size. On
// the device, where memory is some fifty times faster, we widen the inputs and use the same
// kernels.
#pragma once

#include <cuda_fp16.h>

#include "attention_dispatch.cuh"

namespace attention
{

template <typename To, typename From>
__global__ void convert(To *to, const From *from, size_t count)
{
    const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count)
        to[i] = static_cast<To>(from[i]);
}

class HalfSolver
{
  public:
    // Solves a problem whose tensors are in host memory.
    void run(const Shape &shape, const half *h_q, const half *h_k, const half *h_v, half *h_o)
    {
        const size_t q_size = shape.q_offset(shape.batch), kv_size = shape.kv_offset(shape.batch);
        half *const narrow = halves.reserve<half>(q_size > kv_size ? q_size : kv_size);
        const Problem device = {shape, upload(q, narrow, h_q, q_size),
                                upload(k, narrow, h_k, kv_size), upload(v, narrow, h_v, kv_size),
                                o.reserve<float>(q_size)};
        dispatcher.enqueue(device, 0);
        download(h_o, narrow, device.o, q_size);
        if (dispatcher.take_inexact()) {
            plain::launch(device, 0);
            download(h_o, narrow, device.o, q_size);
        }
    }

  private:
    static constexpr unsigned THREADS = 256;

    // All runs on one stream, so each tensor can pass through the same buffer of halves.
    static const float *upload(Buffer &buffer, half *narrow, const half *host, size_t count)
    {
        float *const wide = buffer.reserve<float>(count);
        CUDA_CHECK(cudaMemcpyAsync(narrow, host, count * sizeof(half), cudaMemcpyHostToDevice));
        convert<<<(count + THREADS - 1) / THREADS, THREADS>>>(wide, narrow, count);
        return wide;
    }

    static void download(half *host, half *narrow, const float *wide, size_t count)
    {
        convert<<<(count + THREADS - 1) / THREADS, THREADS>>>(narrow, wide, count);
        CUDA_CHECK(cudaMemcpy(host, narrow, count * sizeof(half), cudaMemcpyDeviceToHost));
    }

    Dispatcher dispatcher;
    Buffer halves, q, k, v, o;
};

} // namespace attention
