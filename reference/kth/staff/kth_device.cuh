// The host's side of a selection: what it keeps between calls, and the order of copies and passes.
#pragma once

#include <algorithm>

#include "../tester/utils.h"
#include "kth_select.cuh"

namespace kth
{

// Creating streams and pinning memory take longer than a whole selection, so they are done once.
class Selector
{
  public:
    Selector()
    {
        int device, multiprocessors;
        CUDA_CHECK(cudaGetDevice(&device));
        CUDA_CHECK(
            cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
        max_blocks = 2 * multiprocessors;
        CUDA_CHECK(cudaStreamCreate(&copies));
        CUDA_CHECK(cudaStreamCreate(&passes));
        CUDA_CHECK(cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming));
        CUDA_CHECK(cudaMalloc(&search, sizeof *search));
        CUDA_CHECK(cudaMallocHost(&answer, sizeof(uint32_t)));
    }

    // The k-th largest of n values in host memory, for 1 <= k <= n.
    //
    // The bus is 60 times slower than device memory, so the upload is nearly all of the time. A
    // large input goes up in two pieces, and the first pass counts the long one while the short one
    // is on its way. More pieces would hide no more, and each costs the bus a few microseconds.
    template <typename T>
    T select(const T *values, uint32_t n, uint32_t k)
    {
        const uint32_t head = n < MIN_SPLIT ? 0 : n / 16 * 15 / KEYS_PER_STEP * KEYS_PER_STEP;
        reserve(n);
        upload(values, 0, head > 0 ? head : n); // the bus gets going before anything else
        const Query<T> query = start<T>(data, n, k, passes);
        *query.answer = T(); // the last call's answer must never pass for this one's
        await_upload();
        if (head > 0) {
            launch<T, 0>(query, 0, head, passes);
            upload(values, head, n);
            await_upload();
        }
        finish(query, head, passes);
        CUDA_CHECK(cudaStreamSynchronize(passes));
        return *query.answer;
    }

    // Queues a selection among values already on the device. The answer is there, in host memory,
    // once the stream has drained.
    template <typename T>
    const T *enqueue(const T *d_values, uint32_t n, uint32_t k, cudaStream_t stream)
    {
        const Query<T> query = start<T>(d_values, n, k, stream);
        finish(query, 0, stream);
        return query.answer;
    }

  private:
    static constexpr uint32_t MIN_SPLIT = 1 << 23;

    void reserve(uint32_t n)
    {
        if (n <= capacity)
            return;
        CUDA_CHECK(cudaFree(data));
        CUDA_CHECK(cudaMalloc(&data, n * sizeof *data));
        capacity = n;
    }

    template <typename T>
    void upload(const T *values, uint32_t begin, uint32_t end)
    {
        CUDA_CHECK(cudaMemcpyAsync(data + begin, values + begin, (end - begin) * sizeof(T),
                                   cudaMemcpyHostToDevice, copies));
    }

    // Makes later passes wait for the uploads queued so far.
    void await_upload()
    {
        CUDA_CHECK(cudaEventRecord(arrived, copies));
        CUDA_CHECK(cudaStreamWaitEvent(passes, arrived, 0));
    }

    template <typename T>
    Query<T> start(const void *d_values, uint32_t n, uint32_t k, cudaStream_t stream)
    {
        static_assert(sizeof(T) == sizeof(uint32_t), "keys have 32 bits");
        CUDA_CHECK(cudaMemsetAsync(search, 0, sizeof *search, stream));
        return {static_cast<const uint32_t *>(d_values), n, k, search, static_cast<T *>(answer)};
    }

    // Queues the first pass from element `counted` on, and the other two.
    template <typename T>
    void finish(const Query<T> &query, uint32_t counted, cudaStream_t stream)
    {
        launch<T, 0>(query, counted, query.n, stream);
        launch<T, 1>(query, 0, query.n, stream);
        launch<T, 2>(query, 0, query.n, stream);
    }

    template <typename T, int PASS>
    void launch(const Query<T> &query, uint32_t begin, uint32_t end, cudaStream_t stream)
    {
        const uint32_t blocks = std::min((end - begin - 1) / KEYS_PER_STEP + 1, max_blocks);
        radix_pass<T, PASS><<<blocks, THREADS, 0, stream>>>(query, begin, end);
        CUDA_CHECK(cudaGetLastError());
    }

    uint32_t max_blocks;
    cudaStream_t copies, passes;
    cudaEvent_t arrived;
    Search *search;
    void *answer; // pinned, so the last pass writes it straight across the bus
    uint32_t *data = nullptr;
    uint32_t capacity = 0;
};

inline Selector &selector()
{
    static Selector instance;
    return instance;
}

} // namespace kth
