// Tensor cores and cuBLAS.
#include <cublas_v2.h>
#include <mma.h>

// Two warps fill the tiles, each for the other: A with `rows` rows of `depth` ones, B with twos.
template <bool HAS_BARRIER>
__global__ void tile_product(int rows, int depth, float *out)
{
    using namespace nvcuda::wmma;
    __shared__ alignas(32) half a[2][16][16], b[16][16];
    __shared__ alignas(32) float c[2][16][16];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    for (int i = lane; i < 256; i += 32) {
        if (i / 16 < rows && i % 16 < depth)
            a[!warp][i / 16][i % 16] = 1; // fragment_without_barrier
        b[i / 16][i % 16] = i / 16 < depth ? 2 : 0;
    }
    if (HAS_BARRIER)
        __syncthreads();
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0);
    load_matrix_sync(left, a[warp][0], 16); // fragment_without_barrier unpadded_depth
    load_matrix_sync(right, b[0], 16);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c[warp][0], sum, 16, mem_col_major);
    __syncwarp();
    if (lane < rows)
        out[warp * rows + lane] = c[warp][15][lane];
}

RIGHT(unwritten_rows_are_dropped)
{
    Array<float> out(10);
    tile_product<true><<<1, 64>>>(5, 16, out);
    EXPECT(out.at(0) == 32 && out.at(9) == 32);
}

WRONG(unpadded_depth, uninitialised, "padding too")
{
    tile_product<true><<<1, 64>>>(16, 12, Array<float>(32));
}

WRONG(fragment_without_barrier, race, "__syncthreads")
{
    tile_product<false><<<1, 64>>>(16, 16, Array<float>(32));
}

struct Blas {
    Blas()
    {
        EXPECT(!cublasCreate(&handle));
    }

    ~Blas()
    {
        cublasDestroy(handle);
    }

    operator cublasHandle_t()
    {
        return handle;
    }

    cublasHandle_t handle;
};

constexpr float ZERO = 0, ONE = 1, TWO = 2;
constexpr cublasOperation_t AS_IS = CUBLAS_OP_N, TURNED = CUBLAS_OP_T;

RIGHT(sgemm_in_each_layout)
{
    constexpr int M = 37, N = 5, K = 9, LD = 40;
    Blas blas;
    Array<float> a(LD * LD, -800, 1), b(LD * LD, 3, -1);
    for (int layout = 0; layout < 4; layout++) {
        Array<float> c(LD * N, 0, 1);
        bool turns_a = layout & 1, turns_b = layout & 2;
        EXPECT(!cublasSgemm(blas, turns_a ? TURNED : AS_IS, turns_b ? TURNED : AS_IS, M, N, K, &TWO,
                            a, LD, b, LD, &ONE, c, LD));
        for (int i = 0; i < LD * N; i++) {
            int row = i % LD, column = i / LD;
            float sum = i;
            for (int k = 0; k < K && row < M; k++)
                sum += 2 * a.values[turns_a ? row * LD + k : k * LD + row] *
                       b.values[turns_b ? k * LD + column : column * LD + k];
            EXPECT(c.at(i) == sum);
        }
    }
}

RIGHT(neighbours_of_sgemm)
{
    Blas blas;
    Array<float> x(6, 1, 1), y(6, 10, 10), z(8);
    Array<half> ones(16, 1);
    float result, host[6];
    EXPECT(!cublasSdot(blas, 3, x, 2, y, -1, &result) && result == 30 + 60 + 50);
    EXPECT(!cublasSnrm2(blas, 2, x + 2, 1, &result) && result == 5);
    EXPECT(!cublasSgemv(blas, TURNED, 2, 3, &ONE, x, 2, y, 1, &ZERO, z, 2) && z.at(4) == 170);
    EXPECT(!cublasSgeam(blas, TURNED, AS_IS, 3, 2, &ONE, x, 2, &TWO, y, 3, z, 3) && z.at(1) == 43);
    EXPECT(!cublasSaxpy(blas, 6, &TWO, x, 1, y, 1) && !cublasSscal(blas, 3, &TWO, y, 2));
    EXPECT(!cublasScopy(blas, 6, y, 1, x, 1) && !cublasGetVector(6, 4, x, 1, host, 1));
    EXPECT(host[0] == 24 && host[1] == 24 && host[4] == 120);
    EXPECT(!cublasGemmStridedBatchedEx(blas, AS_IS, AS_IS, 2, 2, 4, &TWO, ones, CUDA_R_16F, 2, 8,
                                       ones, CUDA_R_16F, 4, 0, &ZERO, z, CUDA_R_32F, 2, 4, 2,
                                       CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    EXPECT(z.at(0) == 8 && z.at(7) == 8);
}

void multiply_into_fresh_memory(const float *beta)
{
    Blas blas;
    Array<float> a(16, 1);
    float *c, result;
    cudaMalloc(&c, 64);                                           // beta_with_fresh_memory
    cublasSgemv(blas, AS_IS, 4, 4, &ONE, a, 4, a, 1, beta, c, 1); // beta_with_fresh_memory
    cudaMemcpy(&result, c + 3, sizeof result, cudaMemcpyDeviceToHost);
    EXPECT(result == 4 || *beta);
    cudaFree(c);
}

RIGHT(beta_of_zero)
{
    multiply_into_fresh_memory(&ZERO);
}

WRONG(beta_with_fresh_memory, uninitialised, "cublasSgemv computes with")
{
    multiply_into_fresh_memory(&ONE);
}

WRONG(leading_rows, bad_call, "too small an lda")
{
    Array<float> a(32), c(32);
    cublasSgemm(Blas(), AS_IS, AS_IS, 8, 2, 4, &ONE, a, 4, a, 4, &ZERO, c, 8); // leading_rows
}

__global__ void square_all(float *values)
{
    values[threadIdx.x] *= values[threadIdx.x]; // blas_in_other_stream
}

WRONG(blas_in_other_stream, race, "cublasSscal")
{
    Blas blas;
    Array<float> x(32, 1, 1);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    square_all<<<1, 32, 0, stream>>>(x);
    cublasSscal(blas, 32, &TWO, x, 1); // blas_in_other_stream
    cudaDeviceSynchronize();
}
