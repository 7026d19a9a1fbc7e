// A wrong half GEMM. It knows only whole fragments of 16 x 16.
#include <mma.h>

__global__ void hgemm_kernel(const __half *a, const __half *b, float *c, int m, int n, int k)
{
    using namespace nvcuda::wmma;
    int row = blockIdx.y * 16, col = blockIdx.x * 16;
    if (row + 16 > m || col + 16 > n)
        return;
    fragment<matrix_a, 16, 16, 16, __half, row_major> from_a;
    fragment<matrix_b, 16, 16, 16, __half, row_major> from_b;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0);
    for (int depth = 0; depth + 16 <= k; depth += 16) {
        load_matrix_sync(from_a, a + row * k + depth, k);
        load_matrix_sync(from_b, b + depth * n + col, n);
        mma_sync(sums, from_a, from_b, sums);
    }
    store_matrix_sync(c + row * n + col, sums, n, mem_row_major);
}

void hgemm(const __half *a, const __half *b, float *c, int m, int n, int k)
{
    hgemm_kernel<<<dim3((n + 15) / 16, (m + 15) / 16), 32>>>(a, b, c, m, n, k);
}
