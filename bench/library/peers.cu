// The library's problems by CUB and cuBLAS, each with the problem's parameters. Scratch memory and
// the handle are made once, off the clock.
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cuda/std/functional>

#include "../tester/utils.h"

namespace
{

const float ONE = 1, ZERO = 0;
size_t scratch_bytes = size_t(1) << 28;

void *scratch()
{
    static void *memory;
    if (!memory)
        CUDA_CHECK(cudaMalloc(&memory, scratch_bytes));
    return memory;
}

cublasHandle_t handle()
{
    static cublasHandle_t made;
    if (!made)
        cublasCreate(&made);
    return made;
}

struct IsPositive {
    __device__ bool operator()(int x) const
    {
        return x > 0;
    }
};

} // namespace

// A failure leaves the output as it was, which the checker then rejects. cuBLAS takes matrices by
// columns, so it is given each product transposed.
extern "C" {

void transpose(const float *in, float *out, int rows, int cols)
{
    cublasSgeam(handle(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &ONE, in, cols, &ZERO, out, rows,
                out, rows);
}

void reduce_sum(const int *x, int *sum, int n)
{
    cub::DeviceReduce::Sum(scratch(), scratch_bytes, x, sum, n);
}

void exclusive_scan(const int *x, int *y, int n)
{
    cub::DeviceScan::ExclusiveSum(scratch(), scratch_bytes, x, y, n);
}

void histogram(const uint8_t *data, unsigned *counts, int n)
{
    cub::DeviceHistogram::HistogramEven(scratch(), scratch_bytes, data, counts, 257, 0, 256, n);
}

void keep_positive(const int *x, int *kept, int *count, int n)
{
    cub::DeviceSelect::If(scratch(), scratch_bytes, x, kept, count, n, IsPositive());
}

void merge_sorted(const int *a, const int *b, int *out, int m, int n)
{
    cub::DeviceMerge::MergeKeys(scratch(), scratch_bytes, a, m, b, n, out, cuda::std::less<>());
}

void radix_sort(const int *keys, int *sorted, int n)
{
    cub::DeviceRadixSort::SortKeys(scratch(), scratch_bytes, keys, sorted, n);
}

void sgemm(const float *a, const float *b, float *c, int m, int n, int k)
{
    cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &ONE, b, n, a, k, &ZERO, c, n);
}

void hgemm(const __half *a, const __half *b, float *c, int m, int n, int k)
{
    cublasGemmEx(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &ONE, b, CUDA_R_16F, n, a, CUDA_R_16F,
                 k, &ZERO, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

void gemv(const float *a, const float *x, float *y, int rows, int cols)
{
    cublasSgemv(handle(), CUBLAS_OP_T, cols, rows, &ONE, a, cols, x, 1, &ZERO, y, 1);
}

} // extern "C"
