// A wrong RMSNorm. It squares in the type of the input, and a half ends at 65,504.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <typename T>
__global__ void rmsnorm_kernel(const T *x, const T *weight, T *y, int rows, int cols, float epsilon)
{
    int row = blockIdx.x * 32 + threadIdx.x;
    if (row >= rows)
        return;
    x += row * cols;
    float sum = 0;
    for (int i = 0; i < cols; i++) {
        T square = float(x[i]) * float(x[i]);
        sum += float(square);
    }
    for (int i = 0; i < cols; i++)
        y[row * cols + i] = float(x[i]) * rsqrtf(sum / cols + epsilon) * float(weight[i]);
}

template <typename T>
void rmsnorm(const T *x, const T *weight, T *y, int rows, int cols, float epsilon)
{
    rmsnorm_kernel<<<(rows + 31) / 32, 32>>>(x, weight, y, rows, cols, epsilon);
}

template void rmsnorm<float>(const float *, const float *, float *, int, int, float);
template void rmsnorm<__half>(const __half *, const __half *, __half *, int, int, float);
template void rmsnorm<__nv_bfloat16>(const __nv_bfloat16 *, const __nv_bfloat16 *, __nv_bfloat16 *,
                                     int, int, float);
