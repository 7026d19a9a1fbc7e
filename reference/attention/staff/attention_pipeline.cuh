// The whole call: from host memory to host memory.
//
// The kernels are by now the least of it. At 2,048 queries and keys, in 8 heads of 128, the inputs
// take three times as long to go up as the output to come down, and either copy outlasts the
// arithmetic. But the bus carries both directions at once, and the GPU computes meanwhile. So we
// cut the queries into pieces and run three streams, like an assembly line:
//
//     uploads     K V Q0 Q1 Q2 Q3
//     kernels            0  1  2  3
//     downloads             O0 O1 O2 O3
//
// The call then costs the upload, plus the last piece's way through the other two stages. Copies
// overlap only from pinned memory; from ordinary memory the same code runs a stage at a time.
#pragma once

#include <algorithm>
#include <vector>

#include "attention_dispatch.cuh"

namespace attention
{

// Smaller pieces shorten the tail, but every copy leaves the bus idle for some microseconds.
constexpr size_t PIECE_BYTES = 1 << 20; // of Q
constexpr size_t MAX_PIECES = 16;       // give or take rounding
constexpr size_t LONG_KV_BYTES = 8 << 20;

// Some whole sequences of the batch, or some queries of one sequence: either is contiguous.
struct Piece {
    int first_sequence, sequences, first_query, queries;
};

inline std::vector<Piece> cut(const Shape &s)
{
    const size_t bytes = std::max(PIECE_BYTES, s.q_offset(s.batch) * sizeof(float) / MAX_PIECES);
    const int queries = std::max<size_t>(1, bytes / sizeof(float) / s.q_offset(0, 1));
    const int sequences = std::max(1, queries / s.queries);

    // With a short Q and long K and V there is little download to hide, and one cut does it all:
    // the other sequences are computed while the last one's keys arrive.
    if (sequences >= s.batch && s.batch > 1 && s.kv_offset(s.batch) * sizeof(float) > LONG_KV_BYTES)
        return {{0, s.batch - 1, 0, s.queries}, {s.batch - 1, 1, 0, s.queries}};

    std::vector<Piece> pieces;
    for (int b = 0; b < s.batch; b += sequences)
        for (int query = 0; query < s.queries; query += queries)
            pieces.push_back(
                {b, std::min(sequences, s.batch - b), query, std::min(queries, s.queries - query)});
    return pieces;
}

// A piece as a problem of its own.
inline Problem part_of(Problem p, const Piece &piece)
{
    const size_t q_at = p.q_offset(piece.first_sequence, piece.first_query);
    const size_t kv_at = p.kv_offset(piece.first_sequence);
    p.batch = piece.sequences;
    p.queries = piece.queries;
    p.first_query = piece.first_query;
    return {p, p.q + q_at, p.k + kv_at, p.v + kv_at, p.o + q_at};
}

class Pipeline
{
  public:
    Pipeline()
    {
        for (cudaStream_t *stream : {&uploads, &kernels, &downloads})
            CUDA_CHECK(cudaStreamCreate(stream));
        CUDA_CHECK(cudaEventCreateWithFlags(&computed, cudaEventDisableTiming));
    }

    // Solves a problem whose tensors are in host memory.
    void run(const Problem &host)
    {
        const size_t q_size = host.q_offset(host.batch), kv_size = host.kv_offset(host.batch);
        const Problem device = {host, q.reserve<float>(q_size), k.reserve<float>(kv_size),
                                v.reserve<float>(kv_size), o.reserve<float>(q_size)};
        const std::vector<Piece> pieces = cut(host);

        // Queue every upload first: the bus is the bottleneck, and must never wait for the CPU.
        for (size_t i = 0; i < pieces.size(); i++) {
            upload(part_of(device, pieces[i]), part_of(host, pieces[i]));
            CUDA_CHECK(cudaEventRecord(arrived(i), uploads));
        }
        for (size_t i = 0; i < pieces.size(); i++) {
            CUDA_CHECK(cudaStreamWaitEvent(kernels, arrived(i), 0));
            dispatcher.enqueue(part_of(device, pieces[i]), kernels);
            download(part_of(host, pieces[i]), part_of(device, pieces[i]));
        }
        CUDA_CHECK(cudaStreamSynchronize(downloads));

        if (dispatcher.take_inexact()) {
            plain::launch(device, kernels);
            download(host, device);
            CUDA_CHECK(cudaStreamSynchronize(downloads));
        }
    }

  private:
    static void copy(const float *to, const float *from, size_t count, cudaMemcpyKind kind,
                     cudaStream_t stream)
    {
        CUDA_CHECK(
            cudaMemcpyAsync(const_cast<float *>(to), from, count * sizeof(float), kind, stream));
    }

    // K and V travel with the first piece of their sequence.
    void upload(const Problem &to, const Problem &from)
    {
        if (to.first_query == 0) {
            copy(to.k, from.k, to.kv_offset(to.batch), cudaMemcpyHostToDevice, uploads);
            copy(to.v, from.v, to.kv_offset(to.batch), cudaMemcpyHostToDevice, uploads);
        }
        copy(to.q, from.q, to.q_offset(to.batch), cudaMemcpyHostToDevice, uploads);
    }

    // Fetches O once the kernels queued so far have finished.
    void download(const Problem &to, const Problem &from)
    {
        CUDA_CHECK(cudaEventRecord(computed, kernels));
        CUDA_CHECK(cudaStreamWaitEvent(downloads, computed, 0));
        copy(to.o, from.o, to.q_offset(to.batch), cudaMemcpyDeviceToHost, downloads);
    }

    cudaEvent_t arrived(size_t piece)
    {
        if (piece == arrivals.size())
            CUDA_CHECK(cudaEventCreateWithFlags(&arrivals.emplace_back(), cudaEventDisableTiming));
        return arrivals[piece];
    }

    Dispatcher dispatcher;
    Buffer q, k, v, o;
    cudaStream_t uploads, kernels, downloads;
    cudaEvent_t computed;
    std::vector<cudaEvent_t> arrivals;
};

} // namespace attention
