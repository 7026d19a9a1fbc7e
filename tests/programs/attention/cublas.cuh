// Leaves both matrix products to cuBLAS.
#include <cublas_v2.h>

__global__ void softmaxRows(float *logits, Attention::Shape s)
{
    int query = blockIdx.x * blockDim.x + threadIdx.x;
    if (query >= s.target)
        return;
    float *row = logits + size_t(query) * s.source, most = -INFINITY, sum = 0;
    int keys = s.causal ? min(query + 1, s.source) : s.source;
    for (int key = 0; key < keys; key++)
        most = fmaxf(most, row[key]);
    for (int key = 0; key < s.source; key++)
        sum += row[key] = key < keys ? expf(row[key] - most) : 0;
    for (int key = 0; key < keys; key++)
        row[key] /= sum;
}

void attend(const Attention &a)
{
    static cublasHandle_t handle;
    if (!handle)
        cublasCreate(&handle);
    const Attention::Shape &s = a.shape;
    OnDevice device(a);
    float *logits, scale = 1 / sqrtf(s.dim), one = 1, zero = 0;
    CUDA_CHECK(cudaMalloc(&logits, sizeof(float) * s.target * s.source));
    for (int batch = 0; batch < s.batch; batch++)
        for (int head = 0; head < s.heads; head++) {
            size_t q = (size_t(batch) * s.target * s.heads + head) * s.dim;
            size_t kv =
                (size_t(batch) * s.source * s.kvHeads + head / (s.heads / s.kvHeads)) * s.dim;
            cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, s.source, s.target, s.dim, &scale,
                        device.k + kv, s.kvHeads * s.dim, device.q + q, s.heads * s.dim, &zero,
                        logits, s.source);
            softmaxRows<<<s.target / 32 + 1, 32>>>(logits, s);
            cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, s.dim, s.target, s.source, &one,
                        device.v + kv, s.kvHeads * s.dim, logits, s.source, &zero, device.o + q,
                        s.heads * s.dim);
        }
    device.download(a.o.data(), a.o.size());
    device.release();
    CUDA_CHECK(cudaFree(logits));
}
